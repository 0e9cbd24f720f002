//! What a tape needs. All else is dropped, and so is any problem in it.

use super::graph::{Form, Graph, Id};
use super::tracer::{Loop, Phase};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each node, whether anything unknown reaches it.
pub(super) fn tainted(graph: &Graph, loops: &[&Loop]) -> Vec<bool> {
    let mut users: Vec<(Id, Id)> = Vec::new();
    let mut found: Vec<Id> = Vec::new();
    for (id, node) in (0..).map(Id).zip(&graph.nodes).filter(|it| it.1.known.is_none()) {
        found.extend(matches!(node.form, Form::Unknown(_)).then_some(id));
        users.extend(
            graph
                .operands(&node.form)
                .filter(|&it| graph[it].known.is_none())
                .map(|operand| (operand, id)),
        );
    }
    users.extend(graph.carried.iter().flat_map(|it| [(it.first, it.node), (it.next, it.node)]));
    users.extend(loops.iter().flat_map(|own| own.carried.iter().map(|&it| (own.again, it))));
    users.sort_unstable();
    let mut is_tainted = vec![false; graph.nodes.len()];
    while let Some(id) = found.pop() {
        if !std::mem::replace(&mut is_tainted[id.0 as usize], true) {
            let first = users.partition_point(|it| it.0 < id);
            found.extend(users[first..].iter().take_while(|it| it.0 == id).map(|it| it.1));
        }
    }
    is_tainted
}

/// All that these phases' outputs and some other nodes depend on, whether it is known or not.
pub(super) fn behind(graph: &Graph, phases: &[&Phase], others: &[Id]) -> FxHashSet<Id> {
    let loops: Vec<Loop> = phases.iter().flat_map(|it| it.loops.clone()).collect();
    let waiting = phases.iter().flat_map(|it| &it.outputs).chain(others).copied().collect();
    let (watches, nodes, looped) = Default::default();
    Needs { graph, loops: &loops, watches, nodes, looped, waiting }.found(&mut |_| None).nodes
}

pub(super) struct Needs<'a> {
    graph: &'a Graph,
    loops: &'a [Loop],
    watches: FxHashMap<Id, Vec<Id>>,
    pub nodes: FxHashSet<Id>,
    /// The places of the loops that it has.
    pub looped: FxHashSet<usize>,
    waiting: Vec<Id>,
}

impl<'a> Needs<'a> {
    /// A check that depends on something unknown is left out, as a check of a window's size is.
    pub(super) fn of(graph: &'a Graph, phase: &'a Phase, is_tainted: &[bool]) -> Self {
        let (mut waiting, mut watches) =
            (phase.outputs.clone(), FxHashMap::<Id, Vec<Id>>::default());
        for watch in phase.watches.iter().filter(|it| !is_tainted[it.check.0 as usize]) {
            watch.of.map_or(&mut waiting, |of| watches.entry(of).or_default()).push(watch.check);
        }
        // A loop that gives nothing may still never end.
        let looped: FxHashSet<usize> = (0..phase.loops.len())
            .filter(|&it| !is_tainted[phase.loops[it].again.0 as usize])
            .collect();
        waiting.extend(looped.iter().map(|&it| phase.loops[it].again));
        Self { graph, loops: &phase.loops, watches, nodes: FxHashSet::default(), looped, waiting }
    }

    /// Adds all that is needed. `leaf` says where to stop, and may give another node that is needed.
    pub(super) fn found(mut self, leaf: &mut dyn FnMut(Id) -> Option<Option<Id>>) -> Self {
        while let Some(id) = self.waiting.pop() {
            if !self.nodes.insert(id) {
                continue;
            }
            self.waiting.extend(self.watches.get(&id).into_iter().flatten());
            if let Some(also) = leaf(id) {
                self.waiting.extend(also);
                continue;
            }
            let form = &self.graph[id].form;
            self.waiting.extend(self.graph.operands(form));
            if let Form::Carried(place) = form {
                let carried = self.graph.carried[*place as usize];
                self.waiting.extend([carried.first, carried.next]);
            }
            if let Form::Carried(_) | Form::Draw(..) = form {
                for (place, own) in
                    self.loops.iter().enumerate().filter(|it| it.1.nodes.contains(&id))
                {
                    self.waiting.extend(self.looped.insert(place).then_some(own.again));
                }
            }
        }
        self
    }
}
