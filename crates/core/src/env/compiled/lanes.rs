//! A compiled file as an environment, and the task that it may wrap.

use super::physics::{Physics, RobotsCalls};
use crate::env::{Factory, RuntimeProblems, StepContext, StepResult, VectorEnv};
use crate::policy::{Actor, FeedForward, Linear};
use crate::rollout::{StepKernel, StepLoop};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{EpisodeRng, Key, Purpose};
use evotab_math::{Mask, Wide};
use evotab_tape::code::{Code, FusedTape, Op, Tape};
use evotab_tape::double::Double;
use evotab_tape::machine::Machine;
use evotab_tape::program::Program;
use evotab_tape::register::Register;
use std::ops::Range;
use std::sync::Arc;

/// Keeps a behaviour's numbers from failing an episode that is otherwise sound.
const LARGEST: f32 = 1e30;
/// Copying the weights of a larger linear policy would cost more than it saves.
const MOST_COPIED_WEIGHTS: usize = 24;

#[derive(Clone)]
pub(super) struct Wrapped {
    pub factory: Factory,
    pub observations: usize,
    pub outputs: usize,
    pub horizon: u32,
}

struct BaseEnv {
    env: Box<dyn VectorEnv>,
    about: Wrapped,
    action: Vec<Wide>,
    /// Whether it is reset before each step, because its memory would otherwise depend on other lanes.
    forgets: bool,
}

/// A compiled file of either precision.
pub(super) trait Compiled: VectorEnv {
    /// The outputs of its `draw` tape.
    fn draw(&mut self) -> Vec<Wide>;
    /// The instructions that loops have repeated.
    fn repeated(&self) -> usize;
    fn has_failed(&self) -> bool;
}

/// A program, and what its tapes call.
#[derive(Clone)]
pub(super) struct Parts {
    pub program: Arc<Program>,
    pub wrapped: Option<Wrapped>,
    pub robot: Option<Arc<RobotsCalls>>,
}

pub(super) fn compiled(parts: Parts, problems: Arc<RuntimeProblems>) -> Box<dyn Compiled> {
    if parts.program.code.is_double {
        Box::new(CompiledEnv::<Double>::new(parts, problems))
    } else {
        Box::new(CompiledEnv::<Wide>::new(parts, problems))
    }
}

struct CompiledEnv<R> {
    program: Arc<Program>,
    machine: Machine<R>,
    /// The state in `f32`, which is what the rest of evotab reads and pushes.
    shown: Vec<Wide>,
    /// The state as the tapes left it, while others may have changed what is shown of it. A number
    /// that they leave alone, or put back, keeps all its digits.
    unpushed: Option<Vec<R>>,
    /// The lanes that the last step truncated, and did not terminate.
    truncated: Mask,
    is_varied: bool,
    inner: Option<BaseEnv>,
    physics: Option<Physics>,
    problems: Arc<RuntimeProblems>,
    /// Room for a fused loop's three buffers, and for a linear policy's biases and weights.
    room: [Vec<Wide>; 5],
}

impl BaseEnv {
    fn call(
        &mut self,
        op: Op,
        arguments: &[Wide],
        results: &mut Vec<Wide>,
        rng: &EpisodeRng,
        live: Mask,
    ) {
        if op == Op::BaseReset || op == Op::BaseStep && self.forgets {
            self.env.reset(live, rng);
        }
        if op == Op::BaseReset {
            return results.extend(self.env.state());
        }
        let (state, rest) = arguments.split_at(self.env.state().len());
        self.env.state_mut().copy_from_slice(state);
        let Some((&steps, action)) = rest.split_first() else {
            results.resize(self.about.observations, Wide::splat(0.0));
            return self.env.observe(results);
        };
        self.action[..action.len()].copy_from_slice(action);
        let rng = EpisodeRng {
            step: Mask::from_fn(|lane| (steps.lane(lane) as u32).wrapping_add(1)),
            ..*rng
        };
        let StepResult { reward, terminated } = self
            .env
            .step(&self.action, &StepContext { rng, steps, horizon: self.about.horizon, live });
        results.extend(self.env.state());
        results.extend([reward, Wide::splat(1.0).masked(terminated.unwrap_or(Mask::splat(0)))]);
    }
}

fn code_of(program: &Program, is_varied: bool) -> &Code {
    program.varied.as_ref().filter(|_| is_varied).map_or(&program.code, |it| &it.0)
}

#[inline(always)]
fn load_action<R: Register>(machine: &mut Machine<R>, code: &Code, action: &[Wide]) {
    for (own, &given) in machine.registers[code.state..][..code.action].iter_mut().zip(action) {
        *own = R::widened(given);
    }
}

/// Reads a step's results from these registers, and moves the new state to the first registers.
#[inline(always)]
fn finish_step<R: Register>(
    machine: &mut Machine<R>,
    outputs: &[u32],
    context: &StepContext,
    truncated: &mut Mask,
) -> StepResult {
    let Machine { registers, failed, .. } = machine;
    let reward = registers[outputs[0] as usize].narrowed();
    let terminated = registers[outputs[1] as usize].holds() | *failed;
    *truncated = registers[outputs[2] as usize].holds() & !context.is_last() & !terminated;
    for (own, &output) in outputs[3..].iter().enumerate().filter(|it| it.0 != *it.1 as usize) {
        for part in 0..R::PARTS {
            let value = registers[output as usize].part(part);
            registers[own].set_part(part, value);
        }
    }
    let reward = Wide::select(*failed, Wide::splat(f32::NAN), reward);
    StepResult { reward, terminated: Some(terminated | *truncated) }
}

/// The fused tape, which observes, pauses for the actor and then steps.
struct FusedKernel<'a, R> {
    machine: &'a mut Machine<R>,
    code: &'a Code,
    fused: &'a FusedTape,
    /// The registers that hold the step's results, and those that hold the observation.
    outputs: &'a [u32],
    observed: &'a [u32],
    truncated: &'a mut Mask,
}

impl<R: Register> FusedKernel<'_, R> {
    /// A function for each kind of actor, because together they run out of registers.
    #[inline(never)]
    fn play(
        mut self,
        mut actor: impl Actor,
        step_loop: &mut StepLoop,
        buffers: [&mut [Wide]; 3],
        most: u32,
    ) -> (u32, Mask) {
        step_loop.run(&mut self, &mut actor, buffers, most)
    }

    #[inline(always)]
    fn run(&mut self, range: Range<usize>, context: &StepContext) {
        let instructions = &self.fused.tape.instructions[..range.end];
        let (rng, no_base) = (|| context.rng, &mut |_, _: &[Wide], _: &mut Vec<Wide>| ());
        self.machine.run_from(self.code, instructions, range.start, rng, context.live, no_base);
    }
}

impl<R: Register> StepKernel for FusedKernel<'_, R> {
    #[inline(always)]
    fn observe(&mut self, obs: &mut [Wide], context: &StepContext) {
        if self.fused.step_start > 0 {
            self.run(0..self.fused.step_start, context);
        }
        for (own, &register) in obs.iter_mut().zip(self.observed) {
            *own = self.machine.registers[register as usize].narrowed();
        }
    }

    #[inline(always)]
    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        load_action(self.machine, self.code, action);
        self.run(self.fused.step_start..self.fused.tape.instructions.len(), context);
        finish_step(self.machine, self.outputs, context, self.truncated)
    }
}

impl<R: Register> CompiledEnv<R> {
    fn new(Parts { program, wrapped, robot }: Parts, problems: Arc<RuntimeProblems>) -> Self {
        let inner = wrapped.map(|about| BaseEnv {
            env: (about.factory)(),
            action: vec![Wide::splat(0.0); about.outputs],
            forgets: !program.is_in_step,
            about,
        });
        Self {
            machine: Machine::new(&program.code),
            shown: vec![Wide::splat(0.0); program.code.state],
            unpushed: None,
            truncated: Mask::splat(0),
            is_varied: false,
            program,
            inner,
            physics: robot.map(Physics::new),
            problems,
            room: Default::default(),
        }
    }

    /// Gives the registers, and those among them that hold the tape's outputs.
    fn run(
        &mut self,
        tape: fn(&Code) -> &Tape,
        rng: &EpisodeRng,
        live: Mask,
    ) -> (&mut [R], &[u32]) {
        self.take_pushes();
        let Self { program, machine, inner, physics, is_varied, .. } = self;
        let code = code_of(program, *is_varied);
        machine.run(code, tape(code), rng, live, &mut |(op, number), arguments, results| match (
            op,
            &mut *physics,
            &mut *inner,
        ) {
            (Op::Physics, Some(own), _) => own.call((*is_varied, number), arguments, live, results),
            (_, _, Some(inner)) => inner.call(op, arguments, results, rng, live),
            _ => {}
        });
        self.report_problems();
        (&mut self.machine.registers, &tape(code_of(&self.program, self.is_varied)).outputs)
    }

    fn take_pushes(&mut self) {
        let all = self.machine.registers.iter_mut().zip(self.unpushed.iter().flatten());
        for ((own, unpushed), &shown) in all.zip(&self.shown) {
            let (before, after) = (unpushed.shown().to_bits(), shown.to_bits());
            *own = *unpushed;
            own.replace(
                Mask::from_flags(|lane| before.lane(lane) != after.lane(lane)),
                &R::widened(shown),
            );
        }
    }

    /// Brings the `f32` state up to date, after its registers have changed.
    fn show(&mut self) {
        self.unpushed = None;
        self.shown.iter_mut().zip(&self.machine.registers).for_each(|(own, it)| *own = it.shown());
    }

    fn report_problems(&mut self) {
        if self.machine.failure.or(self.machine.warning).is_some() {
            let message = |site: u32| self.program.sites[site as usize].clone();
            self.problems.note(
                self.machine.failure.take().map(message),
                self.machine.warning.take().map(message),
            );
        }
    }

    /// Runs a tape that only reads the state. Its random numbers are the same in every episode.
    fn look(&mut self, tape: fn(&Code) -> &Tape, live: Mask) -> (&mut [R], &[u32]) {
        self.run(tape, &EpisodeRng::new(Key::new(0, Purpose::Rollout), Mask::splat(0)), live)
    }
}

impl<R: Register> Compiled for CompiledEnv<R> {
    fn draw(&mut self) -> Vec<Wide> {
        // A picture that cannot be drawn stops no run.
        let failed = std::mem::replace(&mut self.machine.failed, Mask::splat(0));
        let problems = std::mem::take(&mut self.problems);
        let (registers, outputs) = self.look(|code| &code.draw, Mask::splat(u32::MAX));
        let drawn = outputs.iter().map(|&it| registers[it as usize].narrowed()).collect();
        (self.machine.failed, self.problems) = (failed, problems);
        drawn
    }

    fn repeated(&self) -> usize {
        self.machine.repeated
    }

    fn has_failed(&self) -> bool {
        self.machine.failed.any()
    }
}

impl<R: Register> VectorEnv for CompiledEnv<R> {
    fn keep_failures_quiet(&mut self) {
        self.problems = Arc::default();
    }

    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.machine.failed = self.machine.failed & !lanes;
        let (registers, outputs) = self.run(|code| &code.reset, rng, lanes);
        for (own, &output) in outputs.iter().enumerate() {
            let first = registers[output as usize];
            registers[own].replace(lanes, &first);
        }
        self.show();
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        let (registers, outputs) = self.look(|code| &code.observe, Mask::splat(0));
        obs.iter_mut()
            .zip(outputs)
            .for_each(|(own, &output)| *own = registers[output as usize].narrowed());
    }

    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        load_action(&mut self.machine, &self.program.code, action);
        self.run(|code| &code.step, &context.rng, context.live);
        let outputs = &code_of(&self.program, self.is_varied).step.outputs;
        let result = finish_step(&mut self.machine, outputs, context, &mut self.truncated);
        self.show();
        result
    }

    fn truncated(&self) -> Mask {
        self.truncated
    }

    fn play_fused(
        &mut self,
        policy: FeedForward,
        step_loop: &mut StepLoop,
        most: u32,
    ) -> Option<(u32, Mask)> {
        self.take_pushes();
        let Self { program, machine, truncated, room, .. } = self;
        let code = &program.code;
        let fused = code.fused.as_ref().filter(|_| self.inner.is_none() && !self.is_varied)?;
        let (outputs, observed) = fused.tape.outputs.split_at(3 + code.state);
        // The state ends with the behaviour, which no step changes.
        let outputs = &outputs[..outputs.len() - code.describe.outputs.len()];
        let kernel = FusedKernel { machine, code, fused, outputs, observed, truncated };
        let (ins, outs) = (observed.len(), policy.network.outputs());
        let is_copied = policy.network.is_linear() && ins * outs <= MOST_COPIED_WEIGHTS;
        let sizes = [ins, ins, outs, outs, if is_copied { ins * outs } else { 0 }];
        room.iter_mut().zip(sizes).for_each(|(own, size)| own.resize(size, Wide::splat(0.0)));
        let [obs, inputs, action, biases, weights] = room;
        let buffers = [&mut obs[..], inputs, action];
        let played = if is_copied {
            kernel.play(Linear::new(policy, biases, weights), step_loop, buffers, most)
        } else {
            kernel.play(policy, step_loop, buffers, most)
        };
        self.report_problems();
        self.show();
        Some(played)
    }

    fn conclude(&mut self, lanes: Mask) {
        let state = self.program.code.state;
        let (registers, outputs) = self.look(|code| &code.describe, lanes);
        for (own, &output) in (state - outputs.len()..).zip(outputs) {
            let value = registers[output as usize].narrowed();
            registers[own] =
                R::widened(value.within(Wide::splat(LARGEST)).masked(value.not_above(value)));
        }
        self.show();
    }

    fn state(&self) -> &[Wide] {
        &self.shown
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        self.unpushed.get_or_insert_with(|| self.machine.registers[..self.shown.len()].to_vec());
        &mut self.shown
    }

    /// A tape takes all lanes along, so only a wrapped task or a robot can gain from this.
    fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) -> bool {
        self.take_pushes();
        let (code, machine) = (code_of(&self.program, self.is_varied), &mut self.machine);
        machine.registers[..code.state].iter_mut().for_each(|it| it.visit_words(visit));
        if self.is_varied {
            machine.registers[code.first_factor()..][..2]
                .iter_mut()
                .for_each(|it| it.visit_words(visit));
        }
        let mut failed = Wide::from_bits(machine.failed);
        visit(&mut failed);
        machine.failed = failed.to_bits();
        self.show();
        self.inner.as_mut().map_or(self.physics.is_some(), |inner| inner.env.visit_memory(visit))
    }

    fn vary(&mut self, factors: [Wide; 2]) {
        self.inner.iter_mut().for_each(|inner| inner.env.vary(factors));
        let Some((code, _)) = &self.program.varied else { return };
        if !std::mem::replace(&mut self.is_varied, true) {
            let before = std::mem::replace(&mut self.machine, Machine::new(code));
            self.machine.registers[..code.state].copy_from_slice(&before.registers[..code.state]);
        }
        self.machine.registers[code.first_factor()..][..2]
            .copy_from_slice(&factors.map(R::widened));
    }
}
