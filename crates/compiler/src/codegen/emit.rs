//! Instruction selection. Each live node becomes an instruction, in the order of the source, and
//! some pairs of nodes share one.

use super::registers::{Operand, VirtualInstruction, VirtualTape};
use super::state::TapePlan;
use crate::graph::{Def, Graph, Id, Liveness, Loop, Phi, Region};
use evotab_tape::code::{Code, FusedTape, Op, PhysicsCall, Tape};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// A longer step gains nothing from a [`FusedTape`].
const LONGEST_FUSED: usize = 1000;

struct Emitter<'a> {
    graph: &'a Graph,
    plan: &'a TapePlan,
    varied: &'a [usize],
    /// Whether the state may hold an infinity, and so passes through `Encode` and `Decode`.
    encodes_state: bool,
    code: Code,
    constants: FxHashMap<u64, u32>,
    /// The code's table for each of the graph's lists, and for each of its tables of data.
    tables: FxHashMap<u32, u32>,
    data: FxHashMap<u32, u32>,
    tape: VirtualTape,
    /// Where the current tape has the nodes that it has computed so far.
    emitted: FxHashMap<Id, Operand>,
    /// These nodes have only one reader, whose `MulAdd` or `Clip` computes them too.
    absorbed: FxHashSet<Id>,
    /// The live sine and cosine of each angle.
    sin_cos: FxHashMap<Id, [Option<Id>; 2]>,
}

impl Emitter<'_> {
    /// The node's bits, if it is known and depends on no varied argument.
    fn constant(&self, id: Id) -> Option<u64> {
        let is_varied = self.varied.iter().any(|&it| self.graph[id].factors >> it & 1 == 1);
        self.graph[id].known.filter(|_| !is_varied).map(|it| self.graph.in_precision(it).to_bits())
    }

    fn operand(&mut self, id: Id) -> Operand {
        let Some(bits) = self.constant(id) else {
            // An absorbed node has been skipped, and one from `induction.rs` follows its reader.
            self.emit_node(id);
            return self.emitted[&id];
        };
        Operand::Register(*self.constants.entry(bits).or_insert_with(|| {
            self.code.constants.push(bits);
            (self.code.first_constant() + self.code.constants.len() - 1) as u32
        }))
    }

    fn push(&mut self, op: Op, to: Option<Operand>, reads: &[Operand], immediates: [u32; 2]) {
        let reads = reads.to_vec();
        self.tape.instructions.push(VirtualInstruction { op, to, reads, immediates });
    }

    /// Adds an instruction whose result goes to a new virtual register.
    fn compute(&mut self, op: Op, reads: &[Operand], immediate: u32) -> Operand {
        let to = Operand::Virtual(self.tape.virtuals);
        self.tape.virtuals += 1;
        self.push(op, Some(to), reads, [immediate, 0]);
        to
    }

    fn define(&mut self, id: Id, op: Op, operands: &[Id], immediate: u32) {
        let reads: Vec<Operand> = operands.iter().map(|&it| self.operand(it)).collect();
        let result = self.compute(op, &reads, immediate);
        self.emitted.insert(id, result);
    }

    fn find_pairs(&mut self, nodes: &[Id]) {
        let (graph, mut readers) = (self.graph, FxHashMap::<Id, usize>::default());
        for operand in nodes.iter().flat_map(|&it| graph.operands(&graph[it].def)) {
            *readers.entry(operand).or_default() += 1;
        }
        (self.absorbed, self.sin_cos) = Default::default();
        for &id in nodes {
            let (parts, inner) = match graph[id].def {
                Def::Apply(Op::Add, [a, b, _]) => ([a, b], Op::Mul),
                Def::Apply(Op::Min, [a, ..]) => ([a, a], Op::Max),
                Def::Apply(op @ (Op::Sin | Op::Cos), [angle, ..]) => {
                    self.sin_cos.entry(angle).or_default()[usize::from(op == Op::Cos)] = Some(id);
                    continue;
                }
                _ => continue,
            };
            let is_pending = |it| self.constant(it).is_none() && !self.emitted.contains_key(&it);
            let has_one_reader = |it| readers[&it] == 1 && graph.operands_of(inner, it).is_some();
            let part = parts.into_iter().find(|&it| has_one_reader(it) && is_pending(it));
            self.absorbed.extend(part);
        }
    }

    /// Emits one instruction for this node and another. It gives `None` if the node is in no pair.
    fn emit_pair(&mut self, id: Id) -> Option<()> {
        let Def::Apply(op, [a, b, _]) = self.graph[id].def else { return None };
        let (whole, inner, part, other) = match op {
            Op::Sin | Op::Cos => {
                let [Some(sin), Some(cos)] = self.sin_cos.remove(&a)? else { return None };
                self.define(sin, Op::SinCos, &[a], 0);
                self.define(cos, Op::Second, &[], 0);
                return Some(());
            }
            Op::Add if self.absorbed.contains(&b) => (Op::MulAdd, Op::Mul, b, a),
            Op::Add if self.absorbed.contains(&a) => (Op::MulAdd, Op::Mul, a, b),
            Op::Min if self.absorbed.contains(&a) => (Op::Clip, Op::Max, a, b),
            _ => return None,
        };
        let [first, second, _] = self.graph.operands_of(inner, part)?;
        self.define(id, whole, &[first, second, other], 0);
        Some(())
    }

    /// The number of the constant table with this list's items, if they are all constants.
    fn table(&mut self, list: u32) -> Option<u32> {
        let items = self.graph.lists[list as usize].iter().map(|&it| self.constant(it));
        let table = items.collect::<Option<_>>()?;
        Some(*self.tables.entry(list).or_insert_with(|| {
            self.code.tables.push(table);
            self.code.tables.len() as u32 - 1
        }))
    }

    fn emit_node(&mut self, id: Id) {
        if self.emitted.contains_key(&id) || self.emit_pair(id).is_some() {
            return;
        }
        let def = self.graph[id].def;
        let operands: Vec<Id> = self.graph.operands(&def).collect();
        match def {
            Def::Factor(argument) => {
                let which = self.varied.iter().position(|&it| it == argument as usize).unwrap_or(0);
                self.emitted
                    .insert(id, Operand::Register((self.code.first_factor() + which) as u32));
            }
            Def::Action(index) => {
                self.emitted.insert(id, Operand::Register(self.code.state as u32 + index));
            }
            Def::Apply(op, _) => self.define(id, op, &operands, 0),
            Def::Random(op, number) => self.define(id, op, &[], number),
            Def::Result(_, index) => self.define(id, Op::Result, &[], index),
            Def::Gather(index, list) => match self.table(list) {
                Some(table) => self.define(id, Op::Lookup, &[index], table),
                None => self.define(id, Op::Gather, &operands, 0),
            },
            Def::Lookup(index, table) => {
                let table = *self.data.entry(table).or_insert_with(|| {
                    let numbers = self.graph.tables[table as usize].0.iter();
                    let bits = numbers.map(|&it| self.graph.in_precision(it).to_bits());
                    self.code.tables.push(bits.collect());
                    self.code.tables.len() as u32 - 1
                });
                self.define(id, Op::Lookup, &[index], table)
            }
            Def::Call(op, ..) | Def::Check(op, ..) => {
                let reads: Vec<Operand> = operands.iter().map(|&it| self.operand(it)).collect();
                let site = if let Def::Check(.., site) | Def::Call(Op::Physics, _, site) = def {
                    site
                } else {
                    0
                };
                self.push(op, None, if op == Op::Check { &reads[..1] } else { &reads }, [site, 0]);
            }
            Def::Const(_) | Def::Phi(_) | Def::Poison(_) => {}
        }
    }

    /// Emits the nodes before `end`, and the loops among them that are nested in the loop `outer`.
    /// Both lists are stacks, whose last item is next.
    fn emit_range(
        &mut self,
        live: &Liveness,
        nodes: &mut Vec<Id>,
        loops: &mut Vec<usize>,
        (end, outer): (Id, usize),
    ) {
        loop {
            let node = nodes.last().copied().filter(|&it| it < end);
            let is_due = |&mut index: &mut usize| {
                let range = &live.loops[index].nodes;
                index < outer && range.start <= node.unwrap_or(end) && range.end <= end
            };
            let Some(index) = loops.pop_if(is_due) else {
                let Some(id) = node else { return };
                nodes.pop();
                if !self.absorbed.contains(&id) {
                    self.emit_node(id);
                }
                continue;
            };
            let Loop { nodes: range, phis, again, site } = &live.loops[index];
            let phis = phis.iter().filter(|it| live.nodes.contains(it));
            let phis: Vec<Phi> = phis.filter_map(|&it| self.graph.phi(it)).collect();
            phis.iter().for_each(|phi| self.define(phi.node, Op::Copy, &[phi.initial], 0));
            self.push(Op::Loop, None, &[], [0; 2]);
            let start = self.tape.instructions.len() as u32;
            self.emit_range(live, nodes, loops, (range.end, index));
            let again = self.operand(*again);
            // One phi may read another, so all next values are computed before any is copied.
            let (again, mut nexts) = (self.compute(Op::Copy, &[again], 0), Vec::new());
            for phi in &phis {
                let reads = [again, self.operand(phi.next), self.operand(phi.node)];
                nexts.push(self.compute(Op::Select, &reads, 0));
            }
            for (phi, next) in phis.iter().zip(nexts) {
                self.push(Op::Copy, Some(self.emitted[&phi.node]), &[next], [0; 2]);
            }
            self.push(Op::Again, None, &[again], [start, *site]);
        }
    }

    /// Adds a region to the current tape. Its outputs from `first_state` on are the new state.
    fn emit_region(&mut self, region: &Region, state: &[Id], first_state: Option<usize>) {
        let inputs: FxHashSet<&Id> = state.iter().collect();
        let is_leaf = |id| self.constant(id).is_some() || inputs.contains(&id);
        let live =
            Liveness::of(self.graph, region, &self.plan.is_poisoned).propagate(&is_leaf, &|_| None);
        let mut nodes: Vec<Id> = live.nodes.iter().copied().collect();
        nodes.retain(|&it| self.constant(it).is_none() && !self.emitted.contains_key(&it));
        nodes.sort_unstable_by_key(|&id| Reverse(id));
        self.find_pairs(&nodes);
        let mut loops: Vec<usize> = live.live_loops.iter().copied().collect();
        loops.sort_unstable_by_key(|&index| (Reverse(region.loops[index].nodes.start), index));
        let encodes = self.encodes_state;
        for &id in state.iter().filter(|it| encodes && live.nodes.contains(it)) {
            self.define(id, Op::Decode, &[id], 0);
        }
        self.emit_range(&live, &mut nodes, &mut loops, (self.graph.next_id(), usize::MAX));
        let mut outputs: Vec<Operand> = region.outputs.iter().map(|&it| self.operand(it)).collect();
        for (own, output) in (0..).zip(&mut outputs[first_state.unwrap_or(region.outputs.len())..])
        {
            // The state is overwritten in place, so no part of it may be read from another part.
            let is_moved = matches!(*output, Operand::Register(it) if it != own && (it as usize) < self.code.state);
            if encodes || is_moved {
                *output = self.compute(if encodes { Op::Encode } else { Op::Copy }, &[*output], 0);
            }
        }
        self.tape.outputs.splice(..0, outputs);
    }

    /// Starts a tape whose first registers hold this state.
    fn begin(&mut self, state: &[Id]) {
        self.emitted = state.iter().copied().zip((0..).map(Operand::Register)).collect();
    }

    fn emit_tape(
        &mut self,
        region: &Region,
        state: &[Id],
        first_state: Option<usize>,
    ) -> VirtualTape {
        self.begin(state);
        self.emit_region(region, state, first_state);
        std::mem::take(&mut self.tape)
    }
}

/// Gives each call of the physics its outputs, which are the slots of the results that follow it.
fn with_calls(mut tape: Tape, graph: &Graph, code: &mut Code) -> Tape {
    let groups = tape.instructions.chunk_by_mut(|_, next| next.op == Op::Result);
    for (call, results) in
        groups.filter_map(<[_]>::split_first_mut).filter(|it| it.0.op == Op::Physics)
    {
        let slots = results
            .iter_mut()
            .zip(0..)
            .map(|(own, at)| std::mem::replace(&mut own.operands[0], at));
        let own = PhysicsCall {
            outputs: slots.collect(),
            ..graph.calls[call.operands[2] as usize].clone()
        };
        call.operands[2] = code.calls.len() as u32;
        code.calls.push(own);
    }
    tape
}

/// No live node of the plan may be poison. The `varied` arguments keep their factors as inputs.
pub fn emit(graph: &Graph, plan: &TapePlan, action: usize, varied: &[usize]) -> Code {
    let (state, is_double) = (&plan.state, graph.is_double);
    let mut stored = plan.reset.outputs.iter().chain(&plan.step.outputs[3..]);
    let mut emitter = Emitter {
        graph,
        plan,
        varied,
        encodes_state: stored.any(|&it| graph[it].may_be_infinite),
        code: Code { state: state.len(), action, is_double, ..Code::default() },
        constants: FxHashMap::default(),
        tables: FxHashMap::default(),
        data: FxHashMap::default(),
        tape: VirtualTape::default(),
        emitted: FxHashMap::default(),
        absorbed: FxHashSet::default(),
        sin_cos: FxHashMap::default(),
    };
    let reset = emitter.emit_tape(&plan.reset, &[], Some(0));
    let step = emitter.emit_tape(&plan.step, state, Some(3));
    let [observe, describe, draw] =
        [&plan.observe, &plan.describe, &plan.draw].map(|it| emitter.emit_tape(it, state, None));
    let is_short = step.instructions.len() <= LONGEST_FUSED
        && step.instructions.iter().all(|it| it.op != Op::Physics);
    let step_start = (is_short && varied.is_empty() && !emitter.encodes_state).then(|| {
        emitter.begin(state);
        emitter.emit_region(&plan.observe, state, None);
        let step_start = emitter.tape.instructions.len();
        emitter.emit_region(&plan.step, state, Some(3));
        step_start
    });
    let Emitter { mut code, tape, .. } = emitter;
    let mut finished = |tape: VirtualTape| with_calls(tape.allocate(&mut code), graph, &mut code);
    let [reset, step, observe, describe, draw] =
        [reset, step, observe, describe, draw].map(&mut finished);
    let fused = step_start.map(|step_start| FusedTape { tape: finished(tape), step_start });
    Code { reset, step, observe, describe, draw, fused, ..code }
}
