//! From the graph to tapes: the live nodes in the order of the source, each given a register.

use super::graph::{Form, Graph, Id};
use super::liveness::Needs;
use super::state::Plan;
use super::tracer::Phase;
use evotab_tape::code::{Code, FusedTape, Instruction, Op, Tape};
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer step gains nothing from a [`FusedTape`].
const LONGEST_FUSED: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Register(u32),
    /// By its number. It gets a register for as long as it is needed.
    Working(usize),
}

struct Draft {
    op: Op,
    to: Option<Place>,
    /// The first operands, and then any list.
    reads: Vec<Place>,
    /// The other operands.
    numbers: [u32; 2],
}

struct Emitter<'a> {
    graph: &'a Graph,
    varied: &'a [usize],
    code: Code,
    constants: FxHashMap<u64, u32>,
    tables: FxHashMap<u32, u32>,
    places: FxHashMap<Id, Place>,
    /// The nodes that only one other reads, which works them out in its own instruction.
    absorbed: FxHashSet<Id>,
    /// Each angle's sine and cosine, where they are needed.
    waves: FxHashMap<Id, [Option<Id>; 2]>,
    drafts: Vec<Draft>,
    working: usize,
}

impl Emitter<'_> {
    fn constant(&self, id: Id) -> Option<u64> {
        let is_varied =
            self.varied.iter().any(|&argument| self.graph[id].factors >> argument & 1 == 1);
        self.graph[id].known.filter(|_| !is_varied).map(|it| self.graph.held(it).to_bits())
    }

    fn place(&mut self, id: Id) -> Place {
        let Some(bits) = self.constant(id) else {
            // It may have been absorbed, or correct a clock and so come after its reader.
            self.node(id);
            return self.places[&id];
        };
        Place::Register(*self.constants.entry(bits).or_insert_with(|| {
            self.code.constants.push(bits);
            (self.code.first_constant() + self.code.constants.len() - 1) as u32
        }))
    }

    fn compute(&mut self, op: Op, reads: Vec<Place>, numbers: [u32; 2]) -> Place {
        self.working += 1;
        let to = Place::Working(self.working - 1);
        self.drafts.push(Draft { op, to: Some(to), reads, numbers });
        to
    }

    /// Finds what [`Self::combined`] needs to know of these nodes.
    fn survey(&mut self, nodes: &[Id]) {
        let (graph, mut readers) = (self.graph, FxHashMap::<Id, usize>::default());
        for operand in nodes.iter().flat_map(|&it| graph.operands(&graph[it].form)) {
            *readers.entry(operand).or_default() += 1;
        }
        (self.absorbed, self.waves) = Default::default();
        for &id in nodes {
            let (parts, inner) = match graph[id].form {
                Form::Apply(Op::Add, [a, b, _]) => ([a, b], Op::Mul),
                Form::Apply(Op::Min, [a, ..]) => ([a, a], Op::Max),
                Form::Apply(op @ (Op::Sin | Op::Cos), [angle, ..]) => {
                    self.waves.entry(angle).or_default()[usize::from(op == Op::Cos)] = Some(id);
                    continue;
                }
                _ => continue,
            };
            let is_own = |&it: &Id| {
                readers[&it] == 1
                    && graph.applied(inner, it).is_some()
                    && self.constant(it).is_none()
                    && !self.places.contains_key(&it)
            };
            let part = parts.into_iter().find(is_own);
            self.absorbed.extend(part);
        }
    }

    /// Emits one instruction for this node and another, if it can.
    fn combined(&mut self, id: Id) -> Option<()> {
        let Form::Apply(op, [a, b, _]) = self.graph[id].form else { return None };
        if let Op::Sin | Op::Cos = op {
            let [sin, cos] = self.waves.remove(&a)?;
            let (both, reads) = ([sin?, cos?], vec![self.place(a)]);
            let places = [(Op::SinCos, reads), (Op::Second, Vec::new())];
            let places = places.map(|(op, reads)| self.compute(op, reads, [0; 2]));
            self.places.extend(both.into_iter().zip(places));
            return Some(());
        }
        let (whole, inner) = match op {
            Op::Add => (Op::MulAdd, Op::Mul),
            Op::Min => (Op::Clip, Op::Max),
            _ => return None,
        };
        let [part, other] =
            if op == Op::Add && self.absorbed.contains(&b) { [b, a] } else { [a, b] };
        let [first, second, _] =
            self.graph.applied(inner, part).filter(|_| self.absorbed.contains(&part))?;
        let reads = [first, second, other].map(|it| self.place(it)).to_vec();
        let place = self.compute(whole, reads, [0; 2]);
        self.places.insert(id, place);
        Some(())
    }

    fn node(&mut self, id: Id) {
        if self.places.contains_key(&id) || self.combined(id).is_some() {
            return;
        }
        let (graph, form) = (self.graph, self.graph[id].form);
        let table = |list: u32| {
            graph.lists[list as usize]
                .iter()
                .map(|&it| self.constant(it))
                .collect::<Option<Vec<_>>>()
        };
        if let Form::Gather(index, list) = form
            && let Some(table) = table(list)
        {
            let number = *self.tables.entry(list).or_insert_with(|| {
                self.code.tables.push(table);
                self.code.tables.len() as u32 - 1
            });
            let reads = vec![self.place(index)];
            let place = self.compute(Op::Lookup, reads, [number, 0]);
            self.places.insert(id, place);
            return;
        }
        let reads = if let Form::Result(..) = form {
            Vec::new()
        } else {
            graph.operands(&form).map(|it| self.place(it)).collect()
        };
        let place = match form {
            Form::Factor(argument) => {
                let which = self.varied.iter().position(|&it| it == argument as usize).unwrap_or(0);
                Place::Register((self.code.first_factor() + which) as u32)
            }
            Form::Action(index) => Place::Register(self.code.state as u32 + index),
            Form::Apply(op, _) => self.compute(op, reads, [0; 2]),
            Form::Draw(op, number) => self.compute(op, reads, [number, 0]),
            Form::Gather(..) => self.compute(Op::Gather, reads, [0; 2]),
            Form::Result(_, index) => self.compute(Op::Result, reads, [index, 0]),
            Form::Call(op, ..) => {
                return self.drafts.push(Draft { op, to: None, reads, numbers: [0; 2] });
            }
            Form::Check(op, _, site) => {
                let reads = reads[..if op == Op::Check { 1 } else { 2 }].to_vec();
                return self.drafts.push(Draft { op, to: None, reads, numbers: [site, 0] });
            }
            Form::Const(_) | Form::Carried(_) | Form::Unknown(_) => return,
        };
        self.places.insert(id, place);
    }

    /// Emits the nodes before `end`, and the loops among them. Both lists are taken from the back.
    fn stretch(
        &mut self,
        phase: &Phase,
        needs: &Needs,
        nodes: &mut Vec<Id>,
        loops: &mut Vec<usize>,
        (end, outer): (Id, usize),
    ) {
        loop {
            let node = nodes.last().copied().filter(|&it| it < end);
            let is_due = |&place: &usize| {
                place < outer
                    && phase.loops[place].nodes.start <= node.unwrap_or(end)
                    && phase.loops[place].nodes.end <= end
            };
            let Some(place) = loops.last().copied().filter(is_due) else {
                let Some(id) = node else { return };
                nodes.pop();
                if !self.absorbed.contains(&id) {
                    self.node(id);
                }
                continue;
            };
            loops.pop();
            let own = &phase.loops[place];
            let carried: Vec<_> = own
                .carried
                .iter()
                .filter(|it| needs.nodes.contains(it))
                .filter_map(|&it| self.graph.carried_by(it))
                .collect();
            for own in &carried {
                let reads = vec![self.place(own.first)];
                let place = self.compute(Op::Copy, reads, [0; 2]);
                self.places.insert(own.node, place);
            }
            self.drafts.push(Draft { op: Op::Loop, to: None, reads: Vec::new(), numbers: [0; 2] });
            let start = self.drafts.len() as u32;
            self.stretch(phase, needs, nodes, loops, (own.nodes.end, place));
            let reads = vec![self.place(own.again)];
            let (again, mut nexts) = (self.compute(Op::Copy, reads, [0; 2]), Vec::new());
            for own in &carried {
                let reads = vec![again, self.place(own.next), self.place(own.node)];
                nexts.push(self.compute(Op::Select, reads, [0; 2]));
            }
            for (own, next) in carried.iter().zip(nexts) {
                self.drafts.push(Draft {
                    op: Op::Copy,
                    to: Some(self.places[&own.node]),
                    reads: vec![next],
                    numbers: [0; 2],
                });
            }
            self.drafts.push(Draft {
                op: Op::Again,
                to: None,
                reads: vec![again],
                numbers: [start, own.site],
            });
        }
    }

    fn begin(&mut self, state: &[Id]) {
        self.places =
            state.iter().zip(0..).map(|(&id, register)| (id, Place::Register(register))).collect();
    }

    /// `state` is what it reads. `first_kept` is where among its outputs the new state begins.
    fn draft(
        &mut self,
        phase: &Phase,
        tainted: &[bool],
        state: &[Id],
        first_kept: Option<usize>,
        is_wild: bool,
    ) -> (Vec<Draft>, Vec<Place>) {
        self.begin(state);
        let outputs = self.go_on(phase, tainted, state, first_kept, is_wild);
        (std::mem::take(&mut self.drafts), outputs)
    }

    fn draft_fused(&mut self, plan: &Plan, tainted: &[bool]) -> (usize, (Vec<Draft>, Vec<Place>)) {
        self.begin(&plan.state);
        let seen = self.go_on(&plan.observe, tainted, &plan.state, None, false);
        let step_start = self.drafts.len();
        let outputs = self.go_on(&plan.step, tainted, &plan.state, Some(3), false);
        (step_start, (std::mem::take(&mut self.drafts), [outputs, seen].concat()))
    }

    /// Adds to what has been drafted, and gives the outputs.
    fn go_on(
        &mut self,
        phase: &Phase,
        tainted: &[bool],
        state: &[Id],
        first_kept: Option<usize>,
        is_wild: bool,
    ) -> Vec<Place> {
        let given: FxHashSet<&Id> = state.iter().collect();
        let needs = Needs::of(self.graph, phase, tainted)
            .found(&mut |id| (self.constant(id).is_some() || given.contains(&id)).then_some(None));
        let mut nodes: Vec<Id> = needs
            .nodes
            .iter()
            .copied()
            .filter(|&it| self.constant(it).is_none() && !self.places.contains_key(&it))
            .collect();
        nodes.sort_unstable_by_key(|&id| std::cmp::Reverse(id));
        self.survey(&nodes);
        let mut loops: Vec<usize> = needs.looped.iter().copied().collect();
        loops.sort_unstable_by_key(|&place| {
            (std::cmp::Reverse(phase.loops[place].nodes.start), place)
        });
        for &id in state.iter().filter(|it| is_wild && needs.nodes.contains(it)) {
            let place = self.compute(Op::Decode, vec![self.places[&id]], [0; 2]);
            self.places.insert(id, place);
        }
        self.stretch(phase, &needs, &mut nodes, &mut loops, (self.graph.end(), usize::MAX));
        let mut outputs: Vec<Place> = phase.outputs.iter().map(|&it| self.place(it)).collect();
        for (own, output) in (0..).zip(&mut outputs[first_kept.unwrap_or(phase.outputs.len())..]) {
            if is_wild
                || matches!(*output, Place::Register(it) if it != own && (it as usize) < self.code.state)
            {
                *output = self.compute(
                    if is_wild { Op::Encode } else { Op::Copy },
                    vec![*output],
                    [0; 2],
                );
            }
        }
        outputs
    }

    /// For each working place, the instruction after which it is free.
    fn last_uses(&self, drafts: &[Draft], outputs: &[Place]) -> Vec<usize> {
        let (mut made, mut last) = (vec![usize::MAX; self.working], vec![0; self.working]);
        let ends: FxHashMap<usize, usize> = drafts
            .iter()
            .enumerate()
            .filter(|it| it.1.op == Op::Again)
            .map(|(end, it)| (it.numbers[0] as usize - 1, end))
            .collect();
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, draft) in drafts.iter().enumerate() {
            open.extend(ends.get(&index).map(|&end| (index, end)));
            for place in draft.reads.iter().chain(&draft.to) {
                let &Place::Working(own) = place else { continue };
                made[own] = made[own].min(index);
                // What was made before a loop is needed in each of its rounds.
                last[own] =
                    last[own].max(open.iter().find(|it| it.0 > made[own]).map_or(index, |it| it.1));
            }
            open.pop_if(|it| it.1 == index);
        }
        outputs.iter().for_each(|place| {
            if let Place::Working(own) = place {
                last[*own] = usize::MAX
            }
        });
        last
    }

    fn allocate(&mut self, (drafts, outputs): (Vec<Draft>, Vec<Place>)) -> Tape {
        let (last, first) = (
            self.last_uses(&drafts, &outputs),
            self.code.first_constant() + self.code.constants.len(),
        );
        let (mut registers, mut free, mut next) =
            (vec![None; self.working], Vec::new(), first as u32);
        let (mut ending, mut instructions) = (vec![Vec::new(); drafts.len()], Vec::new());
        let register = |registers: &[Option<u32>], place: &Place| match *place {
            Place::Register(own) => own,
            Place::Working(own) => registers[own].unwrap_or(0),
        };
        for (index, Draft { op, to, reads, numbers }) in drafts.into_iter().enumerate() {
            let mut operands: Vec<u32> = reads.iter().map(|it| register(&registers, it)).collect();
            free.append(&mut ending[index]);
            if let Some(Place::Working(own)) = to
                && registers[own].is_none()
            {
                let taken = free.pop().unwrap_or_else(|| (next, next += 1).0);
                registers[own] = Some(taken);
                ending
                    .get_mut(last[own].max(index + 1))
                    .into_iter()
                    .for_each(|all| all.push(taken));
            }
            if let Op::Gather | Op::BaseReset | Op::BaseStep | Op::BaseObserve = op {
                self.code.lists.push(operands.split_off(usize::from(op == Op::Gather)));
                operands.resize(1, 0);
                operands.push(self.code.lists.len() as u32 - 1);
            }
            operands.extend(numbers.into_iter().chain([0]));
            let to = if op == Op::Again {
                index as u32 + 1 - numbers[0]
            } else {
                to.map_or(0, |it| register(&registers, &it))
            };
            instructions.push(Instruction {
                op,
                to,
                operands: [operands[0], operands[1], operands[2]],
            });
        }
        self.code.registers = self.code.registers.max(next as usize);
        Tape { instructions, outputs: outputs.iter().map(|it| register(&registers, it)).collect() }
    }
}

/// Nothing that the plan needs may be unknown. The `varied` arguments keep their factors.
pub(super) fn emit(
    graph: &Graph,
    plan: &Plan,
    tainted: &[bool],
    action: usize,
    varied: &[usize],
) -> Code {
    let code =
        Code { state: plan.state.len(), action, is_double: graph.is_double, ..Code::default() };
    let (constants, tables, places, absorbed, waves, drafts) = Default::default();
    let mut emitter = Emitter {
        graph,
        varied,
        code,
        constants,
        tables,
        places,
        absorbed,
        waves,
        drafts,
        working: 0,
    };
    let is_wild =
        plan.reset.outputs.iter().chain(&plan.step.outputs[3..]).any(|&it| graph[it].is_wild);
    let drafts = [
        emitter.draft(&plan.reset, tainted, &[], Some(0), is_wild),
        emitter.draft(&plan.step, tainted, &plan.state, Some(3), is_wild),
        emitter.draft(&plan.observe, tainted, &plan.state, None, is_wild),
        emitter.draft(&plan.describe, tainted, &plan.state, None, is_wild),
        emitter.draft(&plan.draw, tainted, &plan.state, None, is_wild),
    ];
    let is_fused = varied.is_empty() && !is_wild && drafts[1].0.len() <= LONGEST_FUSED;
    let fused = is_fused.then(|| emitter.draft_fused(plan, tainted));
    let [reset, step, observe, describe, draw] = drafts.map(|it| emitter.allocate(it));
    let fused = fused
        .map(|(step_start, drafted)| FusedTape { tape: emitter.allocate(drafted), step_start });
    Code { reset, step, observe, describe, draw, fused, ..emitter.code }
}
