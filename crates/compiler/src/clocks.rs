//! Numbers that go up or down by a fixed rule, as in `self.time += 0.1` or `self.steps += 1`.
//!
//! Whether thirty such steps reach 3.0 is a matter of rounding, on which `f32` and Python differ,
//! and a task's last reward often hangs on it. So a clock's ticks are counted too, and what is
//! decided by the clock is looked up by that count.

use super::graph::{Carried, Form, Graph, Id, ONE, ZERO, fold};
use evotab_tape::code::Op;
use rustc_hash::FxHashMap;

const LONGEST_FORMULA: usize = 64;
const MOST_WORK: usize = 4_000_000;

/// A node that is a function of one reading of a clock. The episode may choose that reading.
#[derive(Clone, Copy, PartialEq)]
struct Timed {
    clock: Id,
    reading: Id,
}

struct Clocks<'a> {
    graph: &'a mut Graph,
    timed: FxHashMap<Id, Timed>,
    work: usize,
}

impl Clocks<'_> {
    fn timed_by(&self, id: Id) -> Option<Timed> {
        let form @ Form::Apply(op, _) = &self.graph[id].form else { return None };
        let unknown = |skipped| {
            let operands = self.graph.operands(form).skip(skipped);
            operands.filter(|&it| self.graph[it].known.is_none()).map(|it| self.timed.get(&it))
        };
        let first = *unknown(usize::from(*op == Op::Select)).next().or(unknown(0).next())??;
        if unknown(0).all(|it| it == Some(&first)) {
            return Some(first);
        }
        let is_choice =
            *op == Op::Select && unknown(1).all(|it| it.is_some_and(|it| it.clock == first.clock));
        is_choice.then_some(Timed { reading: id, ..first })
    }

    /// The arms of a choice between readings.
    fn arms(&self, id: Id) -> Option<[Id; 3]> {
        self.timed.get(&id).filter(|it| it.reading == id).and(self.graph.applied(Op::Select, id))
    }

    /// What the clock becomes when it ticks.
    fn tick(&mut self, id: Id, clock: Id) -> Option<Id> {
        self.work = self.work.checked_sub(100)?;
        match self.arms(id) {
            Some([_, then, otherwise]) => self.tick(then, clock).or(self.tick(otherwise, clock)),
            None => (id != clock && self.timed.get(&id)?.reading == clock).then_some(id),
        }
    }

    /// The ticks behind a reading, given those of some.
    fn count(&mut self, id: Id, given: &[(Id, Id)]) -> Option<Id> {
        self.work = self.work.checked_sub(100)?;
        if let Some(&(_, count)) = given.iter().find(|it| it.0 == id) {
            return Some(count);
        }
        let [condition, then, otherwise] = self.arms(id)?;
        let (then, otherwise) = (self.count(then, given)?, self.count(otherwise, given)?);
        Some(self.graph.select(condition, then, otherwise))
    }

    /// The node as a function of its reading, with every result rounded by `round`.
    fn function(&self, id: Id, round: fn(f64) -> f64) -> Option<(usize, Formula)> {
        let (reading, mut nodes, mut next) = (self.timed[&id].reading, vec![id], 0);
        while let Some(&own) = nodes.get(next) {
            if let (Form::Apply(_, operands), None, true) =
                (self.graph[own].form, self.graph[own].known, own != reading)
            {
                operands.iter().for_each(|it| nodes.extend((!nodes.contains(it)).then_some(it)));
            }
            next = Some(next + 1).filter(|it| *it < LONGEST_FORMULA)?;
        }
        nodes.sort_unstable();
        let place = |id: Id| nodes.partition_point(|it| *it < id);
        let steps = nodes.iter().filter_map(|&own| match self.graph[own].form {
            Form::Apply(op, operands) if own != reading && self.graph[own].known.is_none() => {
                Some((place(own), op, operands.map(place)))
            }
            _ => None,
        });
        let values = nodes.iter().map(|&it| round(self.graph[it].known.unwrap_or(0.0))).collect();
        let (steps, input) = (steps.collect::<Vec<_>>(), place(reading));
        Some((steps.len(), Formula { values, steps, input, round }))
    }

    /// For each count of ticks, in Python's numbers and in ours.
    fn readings(&mut self, tick: Id, first: f64, ticks: usize) -> Option<[Vec<f64>; 2]> {
        let [exact, ours] = ROUNDINGS.map(|round| {
            let (cost, mut formula) = self.function(tick, round)?;
            self.work = self.work.checked_sub(cost * ticks)?;
            let all = std::iter::successors(Some(round(first)), |&it| Some(formula.of(it)));
            Some(all.take(ticks + 1).collect())
        });
        Some([exact?, ours?])
    }

    /// Python's values, and whether ours ever jump at another count.
    fn table(&mut self, id: Id, readings: &[Vec<f64>; 2]) -> Option<(Vec<f64>, bool)> {
        let [exact, ours] = [0, 1].map(|side| {
            let (cost, mut formula) = self.function(id, ROUNDINGS[side])?;
            self.work = self.work.checked_sub(cost * readings[side].len())?;
            Some(readings[side].iter().map(|&it| formula.of(it)).collect::<Vec<_>>())
        });
        let divisor = self.graph.applied(Op::Mod, id).and_then(|it| self.graph[it[1]].known);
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
        let is_before = self.graph.with(Op::Less, count, change as f64);
        self.graph.select(is_before, first, last)
    }

    /// Gives the counter if it needs one, and the arguments that its tables depend on.
    fn correct(&mut self, clock: Carried, jumps: &[Id], ticks: usize) -> Option<(Id, u32)> {
        let tick = self.tick(clock.next, clock.node)?;
        let may_round = |id| self.function(id, ROUNDINGS[0]).is_some_and(|it| it.1.has_fractions());
        let jumps: Vec<Id> =
            jumps.iter().copied().filter(|&it| clock.is_real || may_round(it)).collect();
        jumps.first()?;
        let readings = self.readings(tick, self.graph[clock.first].known?, ticks)?;
        let tables: Vec<_> =
            jumps.iter().filter_map(|&it| Some((it, self.table(it, &readings)?))).collect();
        tables.iter().find(|it| it.1.1)?;
        let counter = self.graph.carry(false, false);
        let later = self.graph.binary(Op::Add, counter, ONE);
        let given = [(clock.node, counter), (tick, later), (clock.first, ZERO)];
        let next = self.count(clock.next, &given)?;
        self.graph.carried.last_mut()?.next = next;
        let mut factors = self.graph[tick].factors | self.graph[clock.first].factors;
        for (id, (table, _)) in tables {
            let Some(count) = self.count(self.timed[&id].reading, &given) else { continue };
            let found = self.looked_up(count, &table);
            self.graph.nodes[id.0 as usize].form = Form::Apply(Op::Copy, [found, ZERO, ZERO]);
            factors |= self.graph[id].factors;
        }
        Some((counter, factors))
    }
}

const ROUNDINGS: [fn(f64) -> f64; 2] = [|it| it, |it| (it as f32).into()];

struct Formula {
    values: Vec<f64>,
    /// Each has the place of its result, and those of its operands.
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

/// Adds any counters to what is carried. Gives a bit for each argument that can now not be varied.
pub(super) fn correct(graph: &mut Graph, carried: &mut Vec<Id>, ticks: usize) -> u32 {
    let all = carried.iter().filter_map(|&it| graph.carried_by(it));
    let all: Vec<Carried> =
        all.filter(|it| it.is_double && graph[it.first].known.is_some()).collect();
    let timed =
        all.iter().map(|it| (it.node, Timed { clock: it.node, reading: it.node })).collect();
    let (mut jumps, end) = (FxHashMap::<Id, Vec<Id>>::default(), graph.end());
    let mut clocks = Clocks { graph, timed, work: MOST_WORK };
    for id in (all.first().map_or(end, |it| it.node).0..end.0).map(Id) {
        let Some(timed) = clocks.timed_by(id) else { continue };
        clocks.timed.insert(id, timed);
        use Op::*;
        if let Form::Apply(Less | LessEqual | Equal | Not | Floor | Round | Mod, [a, b, _]) =
            clocks.graph[id].form
            && [a, b].iter().any(|&it| !clocks.graph[it].is_truth)
        {
            jumps.entry(timed.clock).or_default().push(id);
        }
    }
    let corrected = all.iter().filter_map(|it| clocks.correct(*it, jumps.get(&it.node)?, ticks));
    corrected.fold(0, |pinned, (counter, factors)| {
        carried.push(counter);
        pinned | factors
    })
}
