//! Finds the step by which a file has ended every episode, however it counts.
//!
//! `step` is run on intervals, which hold what any actions and any draws could give, on the
//! assumption that the episode goes on. The step in which that assumption fails is the limit.

use super::episode::Episode;
use super::graph::{Carried, Form, Graph, Id};
use super::intervals::{ANY, Interval, NORMAL, TRUTH, UNIFORM};
use super::tracer::Loop;
use evotab_tape::code::Op;
use evotab_tape::program::{ActionSpace, LONGEST_HORIZON};
use rustc_hash::{FxHashMap, FxHashSet};

/// For a file that sets no limit of its own.
pub(super) const USUAL_HORIZON: u32 = 500;
/// A limit of so many steps is looked for with all the work that is allowed, and a later one with
/// the lesser amount. Both count operations on intervals.
const PROMISED: u32 = 100_000;
const MOST_WORK: usize = 60_000_000;
const LESSER_WORK: usize = 5_000_000;
/// After these steps, whatever has only spread out is no longer followed. That is the physics.
const PRUNINGS: [u32; 3] = [4, 64, 1024];

/// What a file's own code says of the length of its episodes.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    /// No episode is longer.
    AtMost(u32),
    /// A count that only some steps add to can end an episode after so many.
    Soonest(u32),
    Nothing,
}

#[derive(Clone, Copy)]
enum Instruction {
    Node(Id),
    /// Both have the loop's place. The second also has where its round begins.
    Enter(usize),
    Again(usize, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Outlook {
    /// Every start, action and draw.
    Sure,
    /// One start, whose draws all lie at this share of their ranges.
    FromStart(f64),
    /// Each whole number moves as far from its first value as it can, and none is set back.
    Hasty,
}

struct Interpreter<'a> {
    graph: &'a Graph,
    episode: &'a Episode,
    loops: Vec<&'a Loop>,
    outlook: Outlook,
    intervals: Vec<Interval>,
    /// The truth values that an episode which goes on is sure to have.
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

    fn carried(&self, ids: &[Id]) -> Vec<Carried> {
        ids.iter().filter_map(|&it| self.graph.carried_by(it)).collect()
    }

    /// The nodes that the flags depend on, in order, as far as `is_followed` allows.
    fn cone(&self, is_followed: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut found, mut waiting) = (FxHashSet::default(), self.flags().to_vec());
        while let Some(id) = waiting.pop() {
            let form = &self.graph[id].form;
            if self.graph[id].known.is_some() || !is_followed(id) || !found.insert(id) {
                continue;
            }
            if let Form::Apply(..) | Form::Gather(..) = form {
                waiting.extend(self.graph.operands(form));
            }
            if let Some(carried) = self.graph.carried_by(id) {
                waiting.extend([carried.first, carried.next]);
                waiting.extend(
                    self.loops.iter().filter(|it| it.nodes.contains(&id)).map(|it| it.again),
                );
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
            if own.carried.iter().any(|it| nodes.binary_search(it).is_ok()) {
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
        match self.graph[id].form {
            Form::Apply(Op::Select, [holds, a, b])
                if self.outlook == Outlook::Hasty
                    && self.at(holds) == TRUTH
                    && self.graph[a].known.is_some() != self.graph[b].known.is_some() =>
            {
                self.at(if self.graph[a].known.is_some() { b } else { a })
            }
            Form::Apply(op, [a, b, c]) => Interval::of(op, [self.at(a), self.at(b), self.at(c)]),
            Form::Gather(index, list) => {
                let (items, Interval { low, high }) =
                    (&self.graph.lists[list as usize], self.at(index));
                let place = |bound: f64| (bound as usize).min(items.len() - 1);
                let items = &items[place(low)..=place(high)];
                self.work += items.len();
                items.iter().map(|&it| self.at(it)).reduce(Interval::joined).unwrap_or(ANY)
            }
            Form::Draw(op, _) => {
                let all = if op == Op::Uniform { UNIFORM } else { NORMAL };
                match self.outlook {
                    Outlook::FromStart(share) if id < self.episode.first_of_step => {
                        Interval::point(all.low + share * (all.high - all.low))
                    }
                    _ => all,
                }
            }
            Form::Action(index) => match &self.episode.spaces.actions {
                ActionSpace::Discrete(count) => Interval { low: 0.0, high: (count - 1) as f64 },
                ActionSpace::Box(bounds) => Interval::round(&bounds[index as usize].map(f64::from)),
                _ => ANY,
            },
            _ => self.at(id),
        }
    }

    fn set_all(&mut self, carried: &[Carried], to: impl Fn(&Self, &Carried) -> Interval) -> bool {
        let values: Vec<Interval> = carried.iter().map(|it| to(self, it)).collect();
        self.work += carried.len();
        let mut is_changed = false;
        for (own, value) in carried.iter().zip(values) {
            is_changed |=
                std::mem::replace(&mut self.intervals[own.node.0 as usize], value) != value;
        }
        is_changed
    }

    /// None if a fact fails. Otherwise, whether any truth value has changed.
    fn run(&mut self, program: &[Instruction]) -> Option<bool> {
        let (mut next, mut is_changed) = (0, false);
        while let Some(&instruction) = program.get(next) {
            (next, self.work) = (next + 1, self.work + 1);
            match instruction {
                Instruction::Node(id) => {
                    let mut found = self.evaluate(id);
                    if self.graph[id].is_truth {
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
                    self.set_all(&self.carried(&self.loops[place].carried), |this, it| {
                        this.at(it.first)
                    });
                }
                Instruction::Again(place, start) => {
                    let (own, again) =
                        (self.loops[place], self.at(self.loops[place].again).value());
                    // A loop whose rounds are not sure may leave anything.
                    let is_sure = again == Some(1.0) && self.work < MOST_WORK;
                    let to = |this: &Self, it: &Carried| {
                        if is_sure { this.at(it.next) } else { this.graph.interval(it.node, 0) }
                    };
                    if again != Some(0.0) && self.set_all(&self.carried(&own.carried), to) {
                        next = start;
                    }
                }
            }
        }
        Some(is_changed)
    }

    /// Adds what follows from this truth value to `assumed`. None if that contradicts itself.
    fn assume(&self, id: Id, holds: bool, assumed: &mut FxHashMap<Id, bool>) -> Option<()> {
        let mut waiting = vec![(id, holds)];
        while let Some((id, holds)) = waiting.pop() {
            let truth = |id| assumed.get(&id).copied().or(self.at(id).value().map(|it| it != 0.0));
            if truth(id) == Some(!holds) {
                return None;
            }
            if assumed.contains_key(&id) || !self.graph[id].is_truth {
                continue;
            }
            match self.graph[id].form {
                Form::Apply(Op::Not, [a, ..]) => waiting.push((a, !holds)),
                Form::Apply(op @ (Op::And | Op::Or), [a, b, _]) => {
                    let needs_both = (op == Op::And) == holds;
                    let is_needed = |other| needs_both || truth(other) == Some(!holds);
                    waiting.extend(
                        [(a, b), (b, a)]
                            .iter()
                            .filter(|it| is_needed(it.1))
                            .map(|it| (it.0, holds)),
                    );
                }
                Form::Apply(Op::Select, [condition, then, otherwise]) => {
                    for (is_taken, arm, other) in
                        [(true, then, otherwise), (false, otherwise, then)]
                    {
                        if truth(condition) == Some(is_taken) || truth(other) == Some(!holds) {
                            waiting.extend([(condition, is_taken), (arm, holds)]);
                        }
                    }
                }
                _ => {}
            }
            assumed.insert(id, holds);
        }
        Some(())
    }

    /// What holds if neither flag does. None if one must.
    fn going_on(&self) -> Option<FxHashMap<Id, bool>> {
        let mut assumed = FxHashMap::default();
        self.flags().into_iter().try_for_each(|flag| self.assume(flag, false, &mut assumed))?;
        Some(assumed)
    }

    /// The nodes whose intervals may still change, if only these `counters` of the state do.
    fn changing(&self, nodes: &[Id], counters: &[Carried]) -> Vec<Id> {
        let mut changing: FxHashSet<Id> = counters.iter().map(|it| it.node).collect();
        let state: FxHashSet<&Id> = self.episode.carried.iter().collect();
        for &id in nodes {
            let form = &self.graph[id].form;
            let is_lost = |it: Id| !changing.contains(&it) && self.at(it) == ANY;
            let changes = match (form, self.graph.carried_by(id)) {
                (_, Some(carried)) => !state.contains(&id) && !is_lost(carried.first),
                (
                    Form::Apply(
                        Op::Add | Op::Sub | Op::Mul | Op::Less | Op::LessEqual | Op::Equal,
                        operands,
                    ),
                    _,
                ) if operands.iter().copied().any(is_lost) => false,
                _ => self.graph.operands(form).any(|it| changing.contains(&it)),
            };
            changing.extend(changes.then_some(id));
        }
        self.cone(|id| changing.contains(&id))
    }

    fn next_value(&self, carried: &Carried) -> Interval {
        let (next, first) = (self.at(carried.next), self.at(carried.first).low);
        if self.outlook != Outlook::Hasty || carried.is_real || self.graph[carried.node].is_truth {
            return next;
        }
        Interval::point(if next.high - first >= first - next.low { next.high } else { next.low })
    }

    /// The step that ends the episode, if one of the first `most` does.
    fn last_step(&mut self, outlook: Outlook, most: u32) -> Option<u32> {
        let all = (0..self.graph.end().0).map(|id| self.graph.interval(Id(id), 0));
        (self.outlook, self.intervals, self.work) = (outlook, all.collect(), 0);
        let Some(facts) = self.going_on() else { return Some(1) };
        self.facts = vec![None; self.intervals.len()];
        // What a loop computes has another value in each round.
        let is_once = |id: &Id| {
            *id >= self.episode.first_of_step && self.loops.iter().all(|it| !it.nodes.contains(id))
        };
        facts
            .into_iter()
            .filter(|it| is_once(&it.0))
            .for_each(|(id, holds)| self.facts[id.0 as usize] = Some(holds));

        let nodes = self.cone(|_| true);
        let (of_reset, of_step) =
            nodes.split_at(nodes.partition_point(|&it| it < self.episode.first_of_step));
        let (whole, mut counters) = (self.program(of_step), self.carried(&self.episode.carried));
        counters.retain(|it| of_step.binary_search(&it.node).is_ok());
        self.run(&self.program(of_reset));
        // A first value may be a choice among those of `reset`, which is made before the state is.
        let before =
            of_step.partition_point(|&it| counters.first().is_some_and(|first| it < first.node));
        self.run(&self.program(&of_step[..before]));
        self.set_all(&counters, |this, it| this.at(it.first));
        let mut program = whole.clone();
        for step in 1..=most {
            let prunes = PRUNINGS.contains(&(step - 1));
            if prunes {
                let is_spread = |it: &mut Carried| {
                    self.at(it.node).value().is_none()
                        && self.at(it.node).contains(self.at(it.first))
                };
                let spread: Vec<Carried> = counters.extract_if(.., is_spread).collect();
                self.set_all(&spread, |this, it| this.graph.interval(it.node, 0));
            }
            match self.run(if prunes { &whole } else { &program }) {
                Some(is_changed) if !is_changed && step > 1 || self.going_on().is_some() => {}
                _ => return Some(step),
            }
            if prunes {
                let nodes = self.changing(of_step, &counters);
                counters.retain(|it| nodes.binary_search(&it.node).is_ok());
                program = self.program(&nodes);
            }
            let is_promised = step <= PROMISED && outlook != Outlook::Hasty;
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
    /// It looks no further than `registered`, a limit that the file has in any case.
    pub(super) fn counted(&self, graph: &Graph, registered: Option<u32>) -> Counted {
        let mut interpreter = Interpreter {
            graph,
            episode: self,
            loops: self.reset.loops.iter().chain(&self.step.loops).collect(),
            outlook: Outlook::Sure,
            intervals: Vec::new(),
            facts: Vec::new(),
            work: 0,
        };
        let sure = interpreter.last_step(Outlook::Sure, registered.unwrap_or(LONGEST_HORIZON));
        if sure.is_some() || registered.is_some() {
            return sure.map_or(Counted::Nothing, Counted::AtMost);
        }
        let is_drawn =
            |id: &Id| *id < self.first_of_step && matches!(graph[*id].form, Form::Draw(..));
        if interpreter.cone(|_| true).iter().any(is_drawn) {
            // As in `self.steps == self.limit`. The file ends its own episodes, so room to spare costs nothing.
            let mut lasts = [0.5, 0.0, 1.0]
                .into_iter()
                .map(|share| interpreter.last_step(Outlook::FromStart(share), PROMISED));
            if let Some(longest) = lasts.try_fold(0, |longest, last| Some(last?.max(longest))) {
                return Counted::AtMost((2 * longest).max(USUAL_HORIZON));
            }
        }
        interpreter.last_step(Outlook::Hasty, PROMISED).map_or(Counted::Nothing, Counted::Soonest)
    }
}
