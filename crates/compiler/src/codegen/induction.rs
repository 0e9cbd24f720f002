//! Corrects induction variables, such as `self.time += 0.1`, in single precision.
//!
//! Whether thirty such steps reach 3.0 depends on rounding, in which `f32` and Python differ, and a
//! task's last reward often depends on that. So this pass adds an exact counter of the updates, and
//! replaces each comparison or rounding of the variable by a table that the counter indexes.

use crate::graph::{Def, Graph, Id, ONE, Phi, ZERO, fold};
use evotab_tape::code::Op;
use rustc_hash::FxHashMap;

const LONGEST_FORMULA: usize = 64;
const MOST_WORK: usize = 4_000_000;

/// Marks a node that depends only on one version of an induction variable. A version is the
/// variable's phi, or a select between other versions.
#[derive(Clone, Copy, PartialEq)]
struct Derived {
    variable: Id,
    version: Id,
}

struct Corrector<'a> {
    graph: &'a mut Graph,
    derived: FxHashMap<Id, Derived>,
    work: usize,
}

impl Corrector<'_> {
    fn derivation(&self, id: Id) -> Option<Derived> {
        let def @ Def::Apply(op, _) = &self.graph[id].def else { return None };
        let dynamic = |skipped| {
            let operands = self.graph.operands(def).skip(skipped);
            operands.filter(|&it| self.graph[it].known.is_none()).map(|it| self.derived.get(&it))
        };
        let first = *dynamic(usize::from(*op == Op::Select)).next().or(dynamic(0).next())??;
        if dynamic(0).all(|it| it == Some(&first)) {
            return Some(first);
        }
        let is_choice = *op == Op::Select
            && dynamic(1).all(|it| it.is_some_and(|it| it.variable == first.variable));
        is_choice.then_some(Derived { version: id, ..first })
    }

    /// Gives the operands of a version that is a select.
    fn arms(&self, id: Id) -> Option<[Id; 3]> {
        self.derived.get(&id).filter(|it| it.version == id)?;
        self.graph.operands_of(Op::Select, id)
    }

    /// Finds the node that computes the variable's next value, in the steps that update it.
    fn update(&mut self, id: Id, variable: Id) -> Option<Id> {
        self.work = self.work.checked_sub(100)?;
        match self.arms(id) {
            Some([_, then, otherwise]) => {
                self.update(then, variable).or(self.update(otherwise, variable))
            }
            None => (id != variable && self.derived.get(&id)?.version == variable).then_some(id),
        }
    }

    /// Builds the number of updates behind a version, from the `given` numbers of some versions.
    fn count(&mut self, id: Id, given: &[(Id, Id)]) -> Option<Id> {
        self.work = self.work.checked_sub(100)?;
        if let Some(&(_, count)) = given.iter().find(|it| it.0 == id) {
            return Some(count);
        }
        let [condition, then, otherwise] = self.arms(id)?;
        let (then, otherwise) = (self.count(then, given)?, self.count(otherwise, given)?);
        Some(self.graph.select(condition, then, otherwise))
    }

    /// Gives the node as a formula of its version, with the formula's cost.
    fn function(&self, id: Id, round: fn(f64) -> f64) -> Option<(usize, Formula)> {
        let (version, mut nodes, mut next) = (self.derived[&id].version, vec![id], 0);
        while let Some(&own) = nodes.get(next) {
            if let (Def::Apply(_, operands), None, true) =
                (self.graph[own].def, self.graph[own].known, own != version)
            {
                operands.iter().for_each(|it| nodes.extend((!nodes.contains(it)).then_some(it)));
            }
            next = Some(next + 1).filter(|it| *it < LONGEST_FORMULA)?;
        }
        nodes.sort_unstable();
        let place = |id: Id| nodes.partition_point(|it| *it < id);
        let steps = nodes.iter().filter_map(|&own| match self.graph[own].def {
            Def::Apply(op, operands) if own != version && self.graph[own].known.is_none() => {
                Some((place(own), op, operands.map(place)))
            }
            _ => None,
        });
        let values = nodes.iter().map(|&it| round(self.graph[it].known.unwrap_or(0.0))).collect();
        let (steps, input) = (steps.collect::<Vec<_>>(), place(version));
        Some((steps.len(), Formula { values, steps, input, round }))
    }

    /// Gives the variable's value after each number of updates, in `f64` and in `f32`.
    fn values(&mut self, update: Id, first: f64, updates: usize) -> Option<[Vec<f64>; 2]> {
        let [exact, ours] = ROUNDINGS.map(|round| {
            let (cost, mut formula) = self.function(update, round)?;
            self.work = self.work.checked_sub(cost * updates)?;
            let all = std::iter::successors(Some(round(first)), |&it| Some(formula.of(it)));
            Some(all.take(updates + 1).collect())
        });
        Some([exact?, ours?])
    }

    /// Gives the node's values in `f64`, and whether those in `f32` ever jump at another update.
    fn table(&mut self, id: Id, values: &[Vec<f64>; 2]) -> Option<(Vec<f64>, bool)> {
        let [exact, ours] = [0, 1].map(|side| {
            let (cost, mut formula) = self.function(id, ROUNDINGS[side])?;
            self.work = self.work.checked_sub(cost * values[side].len())?;
            Some(values[side].iter().map(|&it| formula.of(it)).collect::<Vec<_>>())
        });
        let divisor = self.graph.operands_of(Op::Mod, id).and_then(|it| self.graph[it[1]].known);
        let (exact, jump) = (exact?, divisor.unwrap_or(1.0).abs());
        let differs = exact.iter().zip(ours?).any(|(a, b)| (a - b).abs() > jump / 2.0);
        Some((exact, differs))
    }

    fn looked_up(&mut self, count: Id, table: &[f64]) -> Id {
        let items: Vec<Id> = table.iter().map(|&it| self.graph.constant(it)).collect();
        let (first, last) = (items[0], items[items.len() - 1]);
        let change = items.iter().take_while(|it| **it == first).count();
        if items[change..].iter().any(|it| *it != last) {
            return self.graph.gather(count, items);
        }
        let is_before = self.graph.with_const(Op::Less, count, change as f64);
        self.graph.select(is_before, first, last)
    }

    /// Gives the new counter, if the variable needs one.
    fn correct(&mut self, variable: Phi, thresholds: &[Id], updates: usize) -> Option<Id> {
        let update = self.update(variable.next, variable.node)?;
        let may_round = |id| self.function(id, ROUNDINGS[0]).is_some_and(|it| it.1.has_fractions());
        let thresholds: Vec<Id> =
            thresholds.iter().copied().filter(|&it| variable.is_real || may_round(it)).collect();
        thresholds.first()?;
        let values = self.values(update, self.graph[variable.initial].known?, updates)?;
        let tables: Vec<_> =
            thresholds.iter().filter_map(|&it| Some((it, self.table(it, &values)?))).collect();
        tables.iter().find(|it| it.1.1)?;
        let counter = self.graph.add_phi(false, false);
        let later = self.graph.binary(Op::Add, counter, ONE);
        let given = [(variable.node, counter), (update, later), (variable.initial, ZERO)];
        let next = self.count(variable.next, &given)?;
        self.graph.phis.last_mut()?.next = next;
        let mut factors = self.graph[update].factors | self.graph[variable.initial].factors;
        for (id, (table, _)) in tables {
            let Some(count) = self.count(self.derived[&id].version, &given) else { continue };
            let found = self.looked_up(count, &table);
            self.graph.nodes[id.0 as usize].def = Def::Apply(Op::Copy, [found, ZERO, ZERO]);
            factors |= self.graph[id].factors;
        }
        self.graph.specialised |= factors;
        Some(counter)
    }
}

const ROUNDINGS: [fn(f64) -> f64; 2] = [|it| it, |it| (it as f32).into()];

struct Formula {
    values: Vec<f64>,
    /// Each step has the index in `values` of its result, and those of its operands.
    steps: Vec<(usize, Op, [usize; 3])>,
    input: usize,
    round: fn(f64) -> f64,
}

impl Formula {
    fn has_fractions(&self) -> bool {
        self.values.iter().any(|it| it.fract() != 0.0)
    }

    fn of(&mut self, input: f64) -> f64 {
        self.values[self.input] = input;
        for &(to, op, operands) in &self.steps {
            self.values[to] = (self.round)(fold(op, operands.map(|it| self.values[it])));
        }
        self.values[self.values.len() - 1]
    }
}

/// Adds the new counters to `phis`. The tables cover this many `updates`.
pub fn correct_induction_variables(graph: &mut Graph, phis: &mut Vec<Id>, updates: usize) {
    let all = phis.iter().filter_map(|&it| graph.phi(it));
    let all: Vec<Phi> =
        all.filter(|it| it.is_double && graph[it.initial].known.is_some()).collect();
    let derived =
        all.iter().map(|it| (it.node, Derived { variable: it.node, version: it.node })).collect();
    let (mut thresholds, end) = (FxHashMap::<Id, Vec<Id>>::default(), graph.next_id());
    let mut corrector = Corrector { graph, derived, work: MOST_WORK };
    for id in (all.first().map_or(end, |it| it.node).0..end.0).map(Id) {
        let Some(derived) = corrector.derivation(id) else { continue };
        corrector.derived.insert(id, derived);
        use Op::*;
        if let Def::Apply(Less | LessEqual | Equal | Not | Floor | Round | Mod, [a, b, _]) =
            corrector.graph[id].def
            && [a, b].iter().any(|&it| !corrector.graph[it].is_bool)
        {
            thresholds.entry(derived.variable).or_default().push(id);
        }
    }
    phis.extend(
        all.iter().filter_map(|it| corrector.correct(*it, thresholds.get(&it.node)?, updates)),
    );
}
