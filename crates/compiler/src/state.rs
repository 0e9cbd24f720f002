//! What an episode keeps from step to step, and how its observation follows from that.

use super::episode::Episode;
use super::graph::{Carried, Form, Graph, Id, ZERO};
use super::liveness::Needs;
use super::tracer::Phase;
use evotab_tape::code::Op;
use evotab_tape::program::Base;
use rustc_hash::{FxHashMap, FxHashSet};

/// The tapes to be, and the state that they share.
pub(super) struct Plan {
    /// Carried nodes, and nodes of `reset` that stay as they are.
    pub state: Vec<Id>,
    pub pushed: usize,
    pub sees_as_base: bool,
    pub reset: Phase,
    pub step: Phase,
    pub observe: Phase,
    pub describe: Phase,
    pub draw: Phase,
    /// All that training and the picture need.
    pub live: FxHashSet<Id>,
}

impl Graph {
    pub(super) fn carried_by(&self, id: Id) -> Option<Carried> {
        if let Form::Carried(place) = self[id].form {
            Some(self.carried[place as usize])
        } else {
            None
        }
    }

    fn keep(&mut self, first: Id, next: Option<Id>, carried: &mut Vec<Id>) -> Id {
        let node = self.carry(false, false);
        if let Some(own) = self.carried.last_mut() {
            (own.first, own.next) = (first, next.unwrap_or(node));
        }
        carried.push(node);
        node
    }

    fn are_close(&self, a: Id, b: Id) -> bool {
        self.unrounded(a) == self.unrounded(b)
            || self[a]
                .known
                .zip(self[b].known)
                .is_some_and(|(a, b)| (a - b).abs() <= 1e-7 * b.abs())
    }

    /// Each observation as a function of the state where it is one, so that a push shows at once.
    /// Any other is kept in the state.
    fn observations(
        &mut self,
        pairs: &[(Id, Id)],
        first_of_step: Id,
        carried: &mut Vec<Id>,
    ) -> Vec<Id> {
        const DEPTH: usize = 12;
        let all: Vec<Carried> = carried.iter().filter_map(|&it| self.carried_by(it)).collect();
        let by_next: FxHashMap<Id, Id> = all.iter().rev().map(|it| (it.next, it.node)).collect();
        let is_old = |graph: &Self, id: Id| id < first_of_step || graph[id].known.is_some();
        let as_state =
            |graph: &Self, id| if is_old(graph, id) { Some(id) } else { by_next.get(&id).copied() };
        let at_first = |graph: &Self, id| {
            if is_old(graph, id) { Some(id) } else { graph.carried_by(id).map(|it| it.first) }
        };
        let mut done = [FxHashMap::default(), FxHashMap::default()];
        let observation = |&(first, next): &(Id, Id)| {
            // The policy is given `f32` in any case.
            let given = if by_next.contains_key(&next) { next } else { self.unrounded(next) };
            let derived = self.rewritten(given, &as_state, &mut done[0], DEPTH);
            let derived = derived.filter(|&it| {
                self.rewritten(it, &at_first, &mut done[1], DEPTH)
                    .is_some_and(|it| self.are_close(it, first))
            });
            derived.unwrap_or_else(|| self.keep(first, Some(next), carried))
        };
        pairs.iter().map(observation).collect()
    }
}

impl Plan {
    pub(super) fn new(
        graph: &mut Graph,
        episode: &mut Episode,
        tainted: &mut Vec<bool>,
        base: Option<&Base>,
    ) -> Self {
        let (mut reset, mut step) =
            (std::mem::take(&mut episode.reset), std::mem::take(&mut episode.step));
        let (mut carried, boundary) = (episode.carried.clone(), episode.first_of_step);
        // An observation may be worked out anew from the state, but what it raises belongs to the step.
        for phase in [&mut reset, &mut step] {
            let needed = Needs::of(graph, phase, tainted).found(&mut |_| None).nodes;
            phase
                .watches
                .iter_mut()
                .filter(|it| needed.contains(&it.check))
                .for_each(|it| it.of = None);
        }
        let pairs: Vec<(Id, Id)> =
            reset.outputs.iter().copied().zip(step.outputs.split_off(3)).collect();
        let (seen, shown) = pairs.split_at(episode.spaces.observations.len().min(pairs.len()));

        // The wrapped task's state comes first, as its picture and its descriptors expect.
        let mut state = Vec::new();
        for &(first, next) in shown {
            let is_it = |id: &Id| {
                graph.carried_by(*id).is_some_and(|it| (it.first, it.next) == (first, next))
                    && !state.contains(id)
            };
            let known = carried.iter().copied().find(is_it);
            state.push(known.unwrap_or_else(|| graph.keep(first, Some(next), &mut carried)));
        }
        let observe =
            Phase { outputs: graph.observations(seen, boundary, &mut carried), ..Phase::default() };
        let (mut describe, draw) =
            (std::mem::take(&mut episode.behaviour.0), std::mem::take(&mut episode.drawing.0));
        let is_passed_on = |(&id, index): (&Id, u32)| matches!(graph[id].form, Form::Result(call, own) if own == index && matches!(graph[call].form, Form::Call(Op::BaseObserve, ..)));
        let sees_as_base = base.is_some_and(|it| it.observations == seen.len())
            && observe.outputs.iter().zip(0..).all(is_passed_on);
        if describe.outputs.is_empty() && !sees_as_base {
            describe.outputs.clone_from(&observe.outputs);
        }
        let described: Vec<Id> =
            describe.outputs.iter().map(|_| graph.keep(ZERO, None, &mut Vec::new())).collect();
        tainted.resize(graph.nodes.len(), false);

        let carried: FxHashSet<Id> = carried.into_iter().collect();
        let is_kept =
            |id: Id| graph[id].known.is_none() && (id < boundary || carried.contains(&id));
        let next_of = |id: Id| graph.carried_by(id).filter(|_| id >= boundary).map(|it| it.next);
        let mut live = FxHashSet::default();
        for phase in [&observe, &describe, &draw] {
            live.extend(
                Needs::of(graph, phase, tainted).found(&mut |id| is_kept(id).then_some(None)).nodes,
            );
        }
        let flags = step.outputs.len();
        step.outputs.extend(live.iter().copied().filter(|&it| is_kept(it)).chain(state.clone()));
        live.extend(
            Needs::of(graph, &step, tainted)
                .found(&mut |id| is_kept(id).then(|| next_of(id)))
                .nodes,
        );

        let mut own: Vec<Id> =
            live.iter().copied().filter(|&it| is_kept(it) && !state.contains(&it)).collect();
        let is_pushed = |id: Id| {
            base.is_none() && id >= boundary && graph.carried_by(id).is_some_and(|it| it.is_real)
        };
        own.sort_unstable_by_key(|&id| (!is_pushed(id), id));
        let pushed = own.iter().filter(|&&it| is_pushed(it)).count();
        state.extend(own.into_iter().chain(described));
        step.outputs.truncate(flags);
        step.outputs.extend(state.iter().map(|&id| next_of(id).unwrap_or(id)));
        reset.outputs = state
            .iter()
            .map(|&id| graph.carried_by(id).filter(|_| id >= boundary).map_or(id, |it| it.first))
            .collect();
        live.extend(Needs::of(graph, &reset, tainted).found(&mut |_| None).nodes);
        Self { state, pushed, sees_as_base, reset, step, observe, describe, draw, live }
    }
}
