//! Decides which nodes are the episode's state, and derives the observation from that state.

use crate::graph::{Def, Graph, Id, Liveness, Phi, Region, ZERO};
use crate::task::Episode;
use evotab_tape::code::Op;
use evotab_tape::program::Base;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;

/// The region for each tape, and the state that the tapes share.
pub struct TapePlan {
    /// The state is the live phis of `step`, and the values from `reset` that later code reads.
    pub state: Vec<Id>,
    /// How many leading numbers of the state a person's push, or a perturbation, may change.
    pub pushed: usize,
    pub sees_as_base: bool,
    pub reset: Region,
    pub step: Region,
    pub observe: Region,
    pub describe: Region,
    pub draw: Region,
    pub live: FxHashSet<Id>,
    pub is_poisoned: Vec<bool>,
}

impl Graph {
    fn add_state(&mut self, first: Id, next: Option<Id>, phis: &mut Vec<Id>) -> Id {
        let node = self.add_phi(false, false);
        if let Some(own) = self.phis.last_mut() {
            (own.initial, own.next) = (first, next.unwrap_or(node));
        }
        phis.push(node);
        node
    }

    fn are_close(&self, a: Id, b: Id) -> bool {
        let is_near = |(a, b): (f64, f64)| (a - b).abs() <= 1e-7 * b.abs();
        self.unrounded(a) == self.unrounded(b)
            || self[a].known.zip(self[b].known).is_some_and(is_near)
    }

    /// Rewrites each observation as a function of the state, so that a push by the user shows at
    /// once. An observation that cannot be rewritten becomes part of the state.
    fn observations(
        &mut self,
        pairs: &[(Id, Id)],
        first_of_step: Id,
        phis: &mut Vec<Id>,
    ) -> Vec<Id> {
        const DEPTH: usize = 12;
        let all: Vec<Phi> = phis.iter().filter_map(|&it| self.phi(it)).collect();
        let by_next: FxHashMap<Id, Id> = all.iter().rev().map(|it| (it.next, it.node)).collect();
        let is_invariant = |graph: &Self, id: Id| id < first_of_step || graph[id].known.is_some();
        let as_state = |graph: &Self, id| {
            if is_invariant(graph, id) { Some(id) } else { by_next.get(&id).copied() }
        };
        let at_first = |graph: &Self, id| {
            if is_invariant(graph, id) { Some(id) } else { graph.phi(id).map(|it| it.initial) }
        };
        let mut done = [FxHashMap::default(), FxHashMap::default()];
        let observation = |&(first, next): &(Id, Id)| {
            // The policy is given `f32` in any case, so a last rounding makes no difference.
            let given = if by_next.contains_key(&next) { next } else { self.unrounded(next) };
            let derived = self.substitute(given, &as_state, &mut done[0], DEPTH);
            let derived = derived.filter(|&it| {
                self.substitute(it, &at_first, &mut done[1], DEPTH)
                    .is_some_and(|it| self.are_close(it, first))
            });
            derived.unwrap_or_else(|| self.add_state(first, Some(next), phis))
        };
        pairs.iter().map(observation).collect()
    }
}

impl TapePlan {
    pub fn new(
        graph: &mut Graph,
        episode: &mut Episode,
        mut is_poisoned: Vec<bool>,
        base: Option<&Base>,
    ) -> Self {
        let (mut reset, mut step) = (take(&mut episode.reset), take(&mut episode.step));
        let (mut phis, boundary) = (episode.phis.clone(), episode.first_of_step);
        // The observation may move to a tape of its own, but its checks must stay in this one.
        for region in [&mut reset, &mut step] {
            let needed =
                Liveness::of(graph, region, &is_poisoned).propagate(&|_| false, &|_| None).nodes;
            let checks = region.checks.iter_mut().filter(|it| needed.contains(&it.node));
            checks.for_each(|it| it.needed_by = None);
        }
        let pairs: Vec<(Id, Id)> =
            reset.outputs.iter().copied().zip(step.outputs.split_off(3)).collect();
        let (seen, shown) = pairs.split_at(episode.spaces.observations.len().min(pairs.len()));

        // The wrapped task's state comes first, as its picture and its descriptors expect.
        let mut state = Vec::new();
        for &(first, next) in shown {
            let is_it = |id: &Id| {
                graph.phi(*id).is_some_and(|it| (it.initial, it.next) == (first, next))
                    && !state.contains(id)
            };
            let known = phis.iter().copied().find(is_it);
            state.push(known.unwrap_or_else(|| graph.add_state(first, Some(next), &mut phis)));
        }
        let observe =
            Region { outputs: graph.observations(seen, boundary, &mut phis), ..Region::default() };
        let (mut describe, draw) = (take(&mut episode.behaviour.0), take(&mut episode.drawing.0));
        let is_passed_on = |(&id, index): (&Id, u32)| matches!(graph[id].def, Def::Result(call, own) if own == index && matches!(graph[call].def, Def::Call(Op::BaseObserve, ..)));
        let sees_as_base = base.is_some_and(|it| it.observations == seen.len())
            && observe.outputs.iter().zip(0..).all(is_passed_on);
        if describe.outputs.is_empty() && !sees_as_base {
            describe.outputs.clone_from(&observe.outputs);
        }
        let described: Vec<Id> =
            describe.outputs.iter().map(|_| graph.add_state(ZERO, None, &mut Vec::new())).collect();
        is_poisoned.resize(graph.nodes.len(), false);

        let phis: FxHashSet<Id> = phis.into_iter().collect();
        let is_kept = |id: Id| graph[id].known.is_none() && (id < boundary || phis.contains(&id));
        let step_phi = |id: Id| graph.phi(id).filter(|_| id >= boundary);
        let next_of = |id: Id| step_phi(id).map(|it| it.next);
        let liveness = |region: &Region, next_of: &dyn Fn(Id) -> Option<Id>| {
            Liveness::of(graph, region, &is_poisoned).propagate(&is_kept, next_of).nodes
        };
        let mut live = FxHashSet::default();
        for region in [&observe, &describe, &draw] {
            live.extend(liveness(region, &|_| None));
        }
        let flags = step.outputs.len();
        step.outputs.extend(live.iter().copied().filter(|&it| is_kept(it)).chain(state.clone()));
        live.extend(liveness(&step, &next_of));

        let mut own: Vec<Id> =
            live.iter().copied().filter(|&it| is_kept(it) && !state.contains(&it)).collect();
        let is_pushed = |id: Id| base.is_none() && step_phi(id).is_some_and(|it| it.is_real);
        own.sort_unstable_by_key(|&id| (!is_pushed(id), id));
        let pushed = own.iter().filter(|&&it| is_pushed(it)).count();
        state.extend(own.into_iter().chain(described));
        step.outputs.truncate(flags);
        step.outputs.extend(state.iter().map(|&id| next_of(id).unwrap_or(id)));
        reset.outputs = state.iter().map(|&id| step_phi(id).map_or(id, |it| it.initial)).collect();
        // To `reset`, nothing is state yet, so all that its outputs depend on is live.
        live.extend(
            Liveness::of(graph, &reset, &is_poisoned).propagate(&|_| false, &|_| None).nodes,
        );
        Self {
            state,
            pushed,
            sees_as_base,
            reset,
            step,
            observe,
            describe,
            draw,
            live,
            is_poisoned,
        }
    }
}
