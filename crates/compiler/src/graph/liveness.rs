//! Liveness analysis. A node is live if an output depends on it, or a check that must be made. Dead
//! nodes get no instruction, and poison in them is no error.

use super::{Def, Graph, Id, Loop, Region};
use rustc_hash::{FxHashMap, FxHashSet};

/// Gives, for each node, whether it depends on poison.
pub fn poisoned(graph: &Graph, regions: &[&Region]) -> Vec<bool> {
    let mut users: Vec<(Id, Id)> = Vec::new();
    let mut found: Vec<Id> = Vec::new();
    for (id, node) in (0..).map(Id).zip(&graph.nodes).filter(|it| it.1.known.is_none()) {
        found.extend(matches!(node.def, Def::Poison(_)).then_some(id));
        let operands = graph.operands(&node.def).filter(|&it| graph[it].known.is_none());
        users.extend(operands.map(|operand| (operand, id)));
    }
    users.extend(graph.phis.iter().flat_map(|it| [(it.initial, it.node), (it.next, it.node)]));
    let loops = regions.iter().flat_map(|it| &it.loops);
    users.extend(loops.flat_map(|own| own.phis.iter().map(|&it| (own.again, it))));
    users.sort_unstable();
    let mut is_poisoned = vec![false; graph.nodes.len()];
    while let Some(id) = found.pop() {
        if !std::mem::replace(&mut is_poisoned[id.0 as usize], true) {
            let first = users.partition_point(|it| it.0 < id);
            found.extend(users[first..].iter().take_while(|it| it.0 == id).map(|it| it.1));
        }
    }
    is_poisoned
}

/// Gives all nodes, known or not, that the regions' outputs and the `others` depend on.
pub fn dependencies(graph: &Graph, regions: &[&Region], others: &[Id]) -> FxHashSet<Id> {
    let loops: Vec<Loop> = regions.iter().flat_map(|it| it.loops.clone()).collect();
    let worklist = regions.iter().flat_map(|it| &it.outputs).chain(others).copied().collect();
    let (checks, nodes, live_loops) = Default::default();
    let roots = Liveness { graph, loops: &loops, checks, nodes, live_loops, worklist };
    roots.propagate(&|_| false, &|_| None).nodes
}

pub struct Liveness<'a> {
    graph: &'a Graph,
    pub loops: &'a [Loop],
    checks: FxHashMap<Id, Vec<Id>>,
    pub nodes: FxHashSet<Id>,
    /// These are indices into `loops`.
    pub live_loops: FxHashSet<usize>,
    worklist: Vec<Id>,
}

impl<'a> Liveness<'a> {
    /// Starts from the outputs, checks and loops of a region. Poisoned checks are left out.
    pub fn of(graph: &'a Graph, region: &'a Region, is_poisoned: &[bool]) -> Self {
        let (mut worklist, mut checks) =
            (region.outputs.clone(), FxHashMap::<Id, Vec<Id>>::default());
        for check in region.checks.iter().filter(|it| !is_poisoned[it.node.0 as usize]) {
            let list = check.needed_by.map_or(&mut worklist, |it| checks.entry(it).or_default());
            list.push(check.node);
        }
        // A loop without a live result is kept, since it may never end, and that must be reported.
        let live_loops: FxHashSet<usize> = (0..region.loops.len())
            .filter(|&it| !is_poisoned[region.loops[it].again.0 as usize])
            .collect();
        worklist.extend(live_loops.iter().map(|&it| region.loops[it].again));
        Self {
            graph,
            loops: &region.loops,
            checks,
            nodes: FxHashSet::default(),
            live_loops,
            worklist,
        }
    }

    /// Marks all that is live. The search does not look at the operands of a node that `is_leaf`.
    /// It goes on at the node that `next_of` gives for that leaf, if there is one.
    pub fn propagate(
        mut self,
        is_leaf: &dyn Fn(Id) -> bool,
        next_of: &dyn Fn(Id) -> Option<Id>,
    ) -> Self {
        while let Some(id) = self.worklist.pop() {
            if !self.nodes.insert(id) {
                continue;
            }
            self.worklist.extend(self.checks.get(&id).into_iter().flatten());
            if is_leaf(id) {
                self.worklist.extend(next_of(id));
                continue;
            }
            let def = &self.graph[id].def;
            self.worklist.extend(self.graph.operands(def));
            if let Def::Phi(place) = def {
                let phi = self.graph.phis[*place as usize];
                self.worklist.extend([phi.initial, phi.next]);
            }
            if let Def::Phi(_) | Def::Random(..) = def {
                for (place, own) in
                    self.loops.iter().enumerate().filter(|it| it.1.nodes.contains(&id))
                {
                    self.worklist.extend(self.live_loops.insert(place).then_some(own.again));
                }
            }
        }
        self
    }
}
