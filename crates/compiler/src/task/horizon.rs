//! Finds a file's own time limit by interval analysis, however the file counts its steps.
//!
//! The graph of `step` is run on intervals that cover all actions and all draws, on the assumption
//! that the episode goes on. The step in which that assumption fails is the limit.

use super::Episode;
use crate::graph::{ANY, Def, Graph, Id, Interval, Loop, NORMAL, Phi, TRUTH, UNIFORM};
use evotab_tape::code::Op;
use evotab_tape::program::{ActionSpace, LONGEST_HORIZON};
use rustc_hash::{FxHashMap, FxHashSet};

/// A file that sets no limit of its own gets this one.
pub const DEFAULT_HORIZON: u32 = 500;
/// A limit of up to this many steps is searched for with `MOST_WORK` operations on intervals, and a
/// later one with `LESSER_WORK`.
const PROMISED: u32 = 100_000;
const MOST_WORK: usize = 60_000_000;
const LESSER_WORK: usize = 5_000_000;
/// After these steps, state whose interval has only widened is dropped, as it is no counter.
const PRUNINGS: [u32; 3] = [4, 64, 1024];

/// What a file's own code says of the length of its episodes.
#[derive(Clone, Copy)]
pub enum StepBound {
    /// No episode is longer.
    AtMost(u32),
    /// A counter that only some steps add to can end an episode after this many steps, but no sooner.
    Soonest(u32),
    Nothing,
}

#[derive(Clone, Copy)]
enum Instruction {
    Node(Id),
    /// Both have the loop's index. `Again` also has the index of the loop's first instruction.
    Enter(usize),
    Again(usize, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Scenario {
    /// The intervals cover every start, action and draw.
    Every,
    /// Each draw of `reset` is fixed at this fraction of its range.
    FromStart(f64),
    /// Each integer moves as far from its initial value as it can, and none is set back.
    Fastest,
}

struct Interpreter<'a> {
    graph: &'a Graph,
    episode: &'a Episode,
    loops: Vec<&'a Loop>,
    scenario: Scenario,
    intervals: Vec<Interval>,
    /// The values that boolean nodes must have if the episode goes on.
    facts: Vec<Option<bool>>,
    work: usize,
}

impl Interpreter<'_> {
    fn at(&self, id: Id) -> Interval {
        self.intervals[id.0 as usize]
    }

    fn flags(&self) -> [Id; 2] {
        [self.episode.step.outputs[1], self.episode.step.outputs[2]]
    }

    fn phis(&self, ids: &[Id]) -> Vec<Phi> {
        ids.iter().filter_map(|&it| self.graph.phi(it)).collect()
    }

    /// Gives the nodes that `terminated` and `truncated` depend on, sorted, within `is_followed`.
    fn backward_slice(&self, is_followed: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut found, mut worklist) = (FxHashSet::default(), self.flags().to_vec());
        while let Some(id) = worklist.pop() {
            let def = &self.graph[id].def;
            if self.graph[id].known.is_some() || !is_followed(id) || !found.insert(id) {
                continue;
            }
            if let Def::Apply(..) | Def::Gather(..) | Def::Lookup(..) = def {
                worklist.extend(self.graph.operands(def));
            }
            if let Some(phi) = self.graph.phi(id) {
                worklist.extend([phi.initial, phi.next]);
                let loops = self.loops.iter().filter(|it| it.nodes.contains(&id));
                worklist.extend(loops.map(|it| it.again));
            }
        }
        let mut nodes: Vec<Id> = found.into_iter().collect();
        nodes.sort_unstable();
        nodes
    }

    fn program(&self, nodes: &[Id]) -> Vec<Instruction> {
        // At one node, the inner loops end first, and then the outer ones begin first.
        let mut events: Vec<_> =
            nodes.iter().map(|&id| (id, 2, 0, Instruction::Node(id))).collect();
        for (place, own) in self.loops.iter().enumerate() {
            if own.phis.iter().any(|it| nodes.binary_search(it).is_ok()) {
                events.push((own.nodes.start, 1, usize::MAX - place, Instruction::Enter(place)));
                events.push((own.nodes.end, 0, place, Instruction::Again(place, 0)));
            }
        }
        events.sort_unstable_by_key(|it| (it.0, it.1, it.2));
        let mut starts = FxHashMap::default();
        let linked =
            |(index, (.., instruction)): (usize, (Id, u8, usize, Instruction))| match instruction {
                Instruction::Enter(place) => (starts.insert(place, index + 1), instruction).1,
                Instruction::Again(place, _) => Instruction::Again(place, starts[&place]),
                node => node,
            };
        events.into_iter().enumerate().map(linked).collect()
    }

    fn evaluate(&mut self, id: Id) -> Interval {
        match self.graph[id].def {
            Def::Apply(Op::Select, [holds, a, b])
                if self.scenario == Scenario::Fastest
                    && self.at(holds) == TRUTH
                    && self.graph[a].known.is_some() != self.graph[b].known.is_some() =>
            {
                self.at(if self.graph[a].known.is_some() { b } else { a })
            }
            Def::Apply(op, [a, b, c]) => Interval::of(op, [self.at(a), self.at(b), self.at(c)]),
            Def::Gather(index, list) => {
                let (items, Interval { low, high }) =
                    (&self.graph.lists[list as usize], self.at(index));
                let place = |bound: f64| (bound as usize).min(items.len() - 1);
                let items = &items[place(low)..=place(high)];
                self.work += items.len();
                items.iter().map(|&it| self.at(it)).reduce(Interval::joined).unwrap_or(ANY)
            }
            Def::Lookup(index, table) => {
                let numbers = &self.graph.tables[table as usize].0;
                let at = |place: f64| numbers[(place as usize).min(numbers.len() - 1)];
                self.at(index).value().map_or(ANY, |place| Interval::point(at(place)))
            }
            Def::Random(op, _) => {
                let all = if op == Op::Uniform { UNIFORM } else { NORMAL };
                match self.scenario {
                    Scenario::FromStart(share) if id < self.episode.first_of_step => {
                        Interval::point(all.low + share * (all.high - all.low))
                    }
                    _ => all,
                }
            }
            Def::Action(index) => match &self.episode.spaces.actions {
                ActionSpace::Discrete(count) => Interval { low: 0.0, high: (count - 1) as f64 },
                ActionSpace::Box(bounds) => Interval::hull(&bounds[index as usize].map(f64::from)),
                _ => ANY,
            },
            _ => self.at(id),
        }
    }

    fn set_all(&mut self, phis: &[Phi], to: impl Fn(&Self, &Phi) -> Interval) -> bool {
        let values: Vec<Interval> = phis.iter().map(|it| to(self, it)).collect();
        self.work += phis.len();
        let mut is_changed = false;
        for (own, value) in phis.iter().zip(values) {
            is_changed |=
                std::mem::replace(&mut self.intervals[own.node.0 as usize], value) != value;
        }
        is_changed
    }

    /// Gives whether any boolean has changed, or `None` if a fact is contradicted.
    fn run(&mut self, program: &[Instruction]) -> Option<bool> {
        let (mut next, mut is_changed) = (0, false);
        while let Some(&instruction) = program.get(next) {
            (next, self.work) = (next + 1, self.work + 1);
            match instruction {
                Instruction::Node(id) => {
                    let mut found = self.evaluate(id);
                    if self.graph[id].is_bool {
                        found = if found.value().is_some() { found } else { TRUTH };
                        if let Some(fact) = self.facts[id.0 as usize] {
                            let fact = Interval::point(u8::from(fact).into());
                            found = found.contains(fact).then_some(fact)?;
                        }
                        is_changed |= found != self.at(id);
                    }
                    self.intervals[id.0 as usize] = found;
                }
                Instruction::Enter(place) => {
                    self.set_all(&self.phis(&self.loops[place].phis), |this, it| {
                        this.at(it.initial)
                    });
                }
                Instruction::Again(place, start) => {
                    let (own, again) =
                        (self.loops[place], self.at(self.loops[place].again).value());
                    // A loop with an unsure number of iterations may leave any value in its phis.
                    let is_sure = again == Some(1.0) && self.work < MOST_WORK;
                    let to = |this: &Self, it: &Phi| {
                        if is_sure { this.at(it.next) } else { this.graph.interval(it.node, 0) }
                    };
                    if again != Some(0.0) && self.set_all(&self.phis(&own.phis), to) {
                        next = start;
                    }
                }
            }
        }
        Some(is_changed)
    }

    /// Adds what follows from a boolean's value to `assumed`. It fails on a contradiction.
    fn assume(&self, id: Id, holds: bool, assumed: &mut FxHashMap<Id, bool>) -> Option<()> {
        let mut worklist = vec![(id, holds)];
        while let Some((id, holds)) = worklist.pop() {
            let truth = |id| assumed.get(&id).copied().or(self.at(id).value().map(|it| it != 0.0));
            if truth(id) == Some(!holds) {
                return None;
            }
            if assumed.contains_key(&id) || !self.graph[id].is_bool {
                continue;
            }
            match self.graph[id].def {
                Def::Apply(Op::Not, [a, ..]) => worklist.push((a, !holds)),
                Def::Apply(op @ (Op::And | Op::Or), [a, b, _]) => {
                    let needs_both = (op == Op::And) == holds;
                    let is_needed = |other| needs_both || truth(other) == Some(!holds);
                    worklist.extend(is_needed(b).then_some((a, holds)));
                    worklist.extend(is_needed(a).then_some((b, holds)));
                }
                Def::Apply(Op::Select, [condition, then, otherwise]) => {
                    for (is_taken, arm, other) in
                        [(true, then, otherwise), (false, otherwise, then)]
                    {
                        if truth(condition) == Some(is_taken) || truth(other) == Some(!holds) {
                            worklist.extend([(condition, is_taken), (arm, holds)]);
                        }
                    }
                }
                _ => {}
            }
            assumed.insert(id, holds);
        }
        Some(())
    }

    /// Gives what must hold if the episode neither terminates nor truncates, or `None` if it must.
    fn facts_if_continuing(&self) -> Option<FxHashMap<Id, bool>> {
        let mut assumed = FxHashMap::default();
        self.flags().into_iter().try_for_each(|flag| self.assume(flag, false, &mut assumed))?;
        Some(assumed)
    }

    /// The nodes whose intervals may still change, if only these `counters` of the state do.
    fn changing(&self, nodes: &[Id], counters: &[Phi]) -> Vec<Id> {
        let mut changing: FxHashSet<Id> = counters.iter().map(|it| it.node).collect();
        let state: FxHashSet<&Id> = self.episode.phis.iter().collect();
        for &id in nodes {
            let def = &self.graph[id].def;
            let is_lost = |it: Id| !changing.contains(&it) && self.at(it) == ANY;
            use Op::{Add, Equal, Less, LessEqual, Mul, Sub};
            let changes = match (def, self.graph.phi(id)) {
                (_, Some(phi)) => !state.contains(&id) && !is_lost(phi.initial),
                (Def::Apply(Add | Sub | Mul | Less | LessEqual | Equal, operands), _)
                    if operands.iter().copied().any(is_lost) =>
                {
                    false
                }
                _ => self.graph.operands(def).any(|it| changing.contains(&it)),
            };
            changing.extend(changes.then_some(id));
        }
        self.backward_slice(|id| changing.contains(&id))
    }

    fn next_value(&self, phi: &Phi) -> Interval {
        let (next, first) = (self.at(phi.next), self.at(phi.initial).low);
        if self.scenario != Scenario::Fastest || phi.is_real || self.graph[phi.node].is_bool {
            return next;
        }
        Interval::point(if next.high - first >= first - next.low { next.high } else { next.low })
    }

    /// The step that ends the episode, if one of the first `most` does.
    fn last_step(&mut self, scenario: Scenario, most: u32) -> Option<u32> {
        let all = (0..self.graph.next_id().0).map(|id| self.graph.interval(Id(id), 0));
        (self.scenario, self.intervals, self.work) = (scenario, all.collect(), 0);
        let Some(facts) = self.facts_if_continuing() else { return Some(1) };
        self.facts = vec![None; self.intervals.len()];
        // A node in a loop has another value in each iteration, so no fact holds of it.
        let is_once = |id: &Id| {
            *id >= self.episode.first_of_step && self.loops.iter().all(|it| !it.nodes.contains(id))
        };
        for (id, holds) in facts.into_iter().filter(|it| is_once(&it.0)) {
            self.facts[id.0 as usize] = Some(holds);
        }

        let nodes = self.backward_slice(|_| true);
        let (of_reset, of_step) =
            nodes.split_at(nodes.partition_point(|&it| it < self.episode.first_of_step));
        let (whole, mut counters) = (self.program(of_step), self.phis(&self.episode.phis));
        counters.retain(|it| of_step.binary_search(&it.node).is_ok());
        self.run(&self.program(of_reset));
        // A phi's initial value may be a select that comes after `reset` but before the phis.
        let before =
            of_step.partition_point(|&it| counters.first().is_some_and(|first| it < first.node));
        self.run(&self.program(&of_step[..before]));
        self.set_all(&counters, |this, it| this.at(it.initial));
        let mut program = whole.clone();
        for step in 1..=most {
            let prunes = PRUNINGS.contains(&(step - 1));
            if prunes {
                let is_spread = |it: &mut Phi| {
                    self.at(it.node).value().is_none()
                        && self.at(it.node).contains(self.at(it.initial))
                };
                let spread: Vec<Phi> = counters.extract_if(.., is_spread).collect();
                self.set_all(&spread, |this, it| this.graph.interval(it.node, 0));
            }
            match self.run(if prunes { &whole } else { &program }) {
                Some(is_changed)
                    if !is_changed && step > 1 || self.facts_if_continuing().is_some() => {}
                _ => return Some(step),
            }
            if prunes {
                let nodes = self.changing(of_step, &counters);
                counters.retain(|it| nodes.binary_search(&it.node).is_ok());
                program = self.program(&nodes);
            }
            let is_promised = step <= PROMISED && scenario != Scenario::Fastest;
            if !self.set_all(&counters, Self::next_value)
                || self.work > if is_promised { MOST_WORK } else { LESSER_WORK }
            {
                break;
            }
        }
        None
    }
}

impl Episode {
    /// The search stops at `registered`, a limit that the file has in any case.
    pub fn step_bound(&self, graph: &Graph, registered: Option<u32>) -> StepBound {
        let mut interpreter = Interpreter {
            graph,
            episode: self,
            loops: self.reset.loops.iter().chain(&self.step.loops).collect(),
            scenario: Scenario::Every,
            intervals: Vec::new(),
            facts: Vec::new(),
            work: 0,
        };
        let sure = interpreter.last_step(Scenario::Every, registered.unwrap_or(LONGEST_HORIZON));
        if sure.is_some() || registered.is_some() {
            return sure.map_or(StepBound::Nothing, StepBound::AtMost);
        }
        let is_drawn =
            |id: &Id| *id < self.first_of_step && matches!(graph[*id].def, Def::Random(..));
        if interpreter.backward_slice(|_| true).iter().any(is_drawn) {
            // The limit may be drawn in `reset`. Since the file ends its episodes, a margin is free.
            let mut lasts = [0.5, 0.0, 1.0]
                .into_iter()
                .map(|share| interpreter.last_step(Scenario::FromStart(share), PROMISED));
            if let Some(longest) = lasts.try_fold(0, |longest, last| Some(last?.max(longest))) {
                return StepBound::AtMost((2 * longest).max(DEFAULT_HORIZON));
            }
        }
        let soonest = interpreter.last_step(Scenario::Fastest, PROMISED);
        soonest.map_or(StepBound::Nothing, StepBound::Soonest)
    }
}
