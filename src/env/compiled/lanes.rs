//! A compiled file as an environment, and the task that it may wrap.

use crate::env::{Factory, Mishaps, Stepped, Tick, Totals, VectorEnv};
use crate::math::lanes::{Bits, Lanes};
use crate::math::random::{EpisodeRng, Key, Purpose};
use crate::math::{Mask, Wide};
use crate::policy::BatchedPolicy;
use crate::tape::code::{Code, Op, Tape, Turn};
use crate::tape::machine::{Machine, holds};
use crate::tape::program::Program;
use std::sync::Arc;

/// Keeps a behaviour's numbers from failing an episode that is otherwise sound.
const LARGEST: f32 = 1e30;
/// A linear policy with more is summed where it lies.
const MOST_COPIED_WEIGHTS: usize = 24;

#[derive(Clone)]
pub(super) struct Wrapped {
    pub factory: Factory,
    pub observations: usize,
    pub outputs: usize,
    pub horizon: u32,
}

struct Inner {
    env: Box<dyn VectorEnv>,
    about: Wrapped,
    action: Vec<Wide>,
    /// Whether it must forget its earlier steps, which other lanes would otherwise have a say in.
    forgets: bool,
}

pub(super) struct Compiled {
    program: Arc<Program>,
    pub machine: Machine,
    is_varied: bool,
    inner: Option<Inner>,
    mishaps: Arc<Mishaps>,
    /// For [`VectorEnv::play_fused`]: the policy's inputs, its outputs, and a linear one's weights.
    room: [Vec<Wide>; 3],
}

impl Inner {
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
        let Stepped { reward, terminated } =
            self.env.step(&self.action, &Tick { rng, steps, horizon: self.about.horizon, live });
        results.extend(self.env.state());
        results.extend([reward, Wide::splat(1.0).masked(terminated.unwrap_or(Mask::splat(0)))]);
    }
}

fn code_of(program: &Program, is_varied: bool) -> &Code {
    program.varied.as_ref().filter(|_| is_varied).map_or(&program.code, |it| &it.0)
}

/// Keeps the new state. Gives the rewards, and the lanes that terminate.
#[inline(always)]
fn finish_step(machine: &mut Machine, outputs: &[u32], is_last: Mask) -> (Wide, Mask) {
    let Machine { registers, failed, .. } = machine;
    let (reward, terminated) = (registers[outputs[0] as usize], registers[outputs[1] as usize]);
    // Some files report a failure as truncation, so only the time limit counts as one.
    let ends = holds(terminated) | holds(registers[outputs[2] as usize]) & !is_last;
    for (own, &output) in outputs[3..].iter().enumerate().filter(|it| it.0 != *it.1 as usize) {
        registers[own] = registers[output as usize];
    }
    (Wide::select(*failed, Wide::splat(f32::NAN), reward), ends | *failed)
}

/// In the order of a network's own sums.
#[inline(always)]
fn linear(mut rows: &[Wide], inputs: &[Wide], outputs: &mut [Wide]) {
    for output in outputs {
        let Some([bias, weights @ ..]) = rows.split_off(..inputs.len() + 1) else { return };
        let mut sum = *bias;
        for (&weight, &input) in weights.iter().zip(inputs) {
            sum = sum + weight * input;
        }
        *output = sum;
    }
}

impl Compiled {
    pub(super) fn new(
        program: Arc<Program>,
        wrapped: Option<Wrapped>,
        mishaps: Arc<Mishaps>,
    ) -> Self {
        let inner = wrapped.map(|about| Inner {
            env: (about.factory)(),
            action: vec![Wide::splat(0.0); about.outputs],
            forgets: !program.is_in_step,
            about,
        });
        Self {
            machine: Machine::new(&program.code),
            is_varied: false,
            program,
            inner,
            mishaps,
            room: Default::default(),
        }
    }

    /// Gives the registers, and those among them that hold the tape's outputs.
    fn run(
        &mut self,
        tape: fn(&Code) -> &Tape,
        rng: &EpisodeRng,
        live: Mask,
    ) -> (&mut [Wide], &[u32]) {
        let (code, inner) = (code_of(&self.program, self.is_varied), &mut self.inner);
        self.machine.run(code, tape(code), rng, live, &mut |op, arguments, results| {
            inner.iter_mut().for_each(|inner| inner.call(op, arguments, results, rng, live));
        });
        self.note_mishaps();
        (&mut self.machine.registers, &tape(code_of(&self.program, self.is_varied)).outputs)
    }

    fn note_mishaps(&mut self) {
        if self.machine.failure.or(self.machine.warning).is_some() {
            let message = |site: u32| self.program.sites[site as usize].to_string();
            self.mishaps.note(
                self.machine.failure.take().map(message),
                self.machine.warning.take().map(message),
            );
        }
    }

    /// For a tape that only looks at the state. It gives the same in every episode.
    pub(super) fn look(&mut self, tape: fn(&Code) -> &Tape, live: Mask) -> (&mut [Wide], &[u32]) {
        self.run(tape, &EpisodeRng::new(Key::new(0, Purpose::Rollout), Mask::splat(0)), live)
    }
}

impl VectorEnv for Compiled {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.machine.failed = self.machine.failed & !lanes;
        let (registers, outputs) = self.run(|code| &code.reset, rng, lanes);
        for (own, &output) in outputs.iter().enumerate() {
            registers[own] = Wide::select(lanes, registers[output as usize], registers[own]);
        }
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        let (registers, outputs) = self.look(|code| &code.observe, Mask::splat(0));
        obs.iter_mut().zip(outputs).for_each(|(own, &output)| *own = registers[output as usize]);
    }

    fn step(&mut self, action: &[Wide], tick: &Tick) -> Stepped {
        let Code { state, action: size, .. } = self.program.code;
        self.machine.registers[state..][..size]
            .iter_mut()
            .zip(action)
            .for_each(|(own, given)| *own = *given);
        self.run(|code| &code.step, &tick.rng, tick.live);
        let outputs = &code_of(&self.program, self.is_varied).step.outputs;
        let (reward, ends) = finish_step(&mut self.machine, outputs, tick.is_last());
        Stepped { reward, terminated: Some(ends) }
    }

    fn play_fused(
        &mut self,
        policy: &mut BatchedPolicy,
        tick: &Tick,
        totals: &mut Totals,
        most: u32,
    ) -> Option<(u32, Mask)> {
        let Self { program, machine, room: [inputs, action, rows], .. } = self;
        let (code, zero) = (&program.code, Wide::splat(0.0));
        let Turn { tape, middle } =
            code.turn.as_ref().filter(|_| self.inner.is_none() && !self.is_varied)?;
        let ((network, solo), (outputs, seen)) =
            (policy.solo()?, tape.outputs.split_at(3 + code.state));
        inputs.resize(seen.len(), zero);
        action.resize(network.outputs(), zero);
        if network.is_linear() && inputs.len() * action.len() <= MOST_COPIED_WEIGHTS {
            network.copy_rows(rows);
        }
        // The state ends with the behaviour, which no step changes.
        let outputs = &outputs[..outputs.len() - code.describe.outputs.len()];
        let (mut taken, mut ended) = (0, Mask::splat(0));
        while taken < most && !ended.any() {
            let (rng, host) =
                (|| tick.after(taken).rng, &mut |_, _: &[Wide], _: &mut Vec<Wide>| ());
            if *middle > 0 {
                machine.run_from(code, &tape.instructions[..*middle], 0, rng, tick.live, host);
            }
            let sums = totals.offsets.iter_mut().zip(&mut totals.squares);
            let filters = solo.mean.iter().zip(solo.scale);
            for (((input, &register), (sum, squares)), (&mean, &scale)) in
                inputs.iter_mut().zip(seen).zip(sums).zip(filters)
            {
                let offset = machine.registers[register as usize] - mean;
                (*sum, *squares, *input) =
                    (*sum + offset, *squares + offset * offset, offset * scale);
            }
            if rows.is_empty() {
                network.forward(inputs, action, solo.active);
            } else {
                linear(rows, inputs, action);
            }
            solo.head.act(action);
            for (own, given) in
                machine.registers[code.state..][..code.action].iter_mut().zip(&*action)
            {
                *own = *given;
            }
            machine.run_from(code, &tape.instructions, *middle, rng, tick.live, host);
            let (reward, ends) = finish_step(machine, outputs, tick.after(taken).is_last());
            (totals.reward, ended, taken) = (totals.reward + reward, ends & tick.live, taken + 1);
        }
        self.note_mishaps();
        Some((taken, ended))
    }

    fn conclude(&mut self, lanes: Mask) {
        let state = self.program.code.state;
        let (registers, outputs) = self.look(|code| &code.describe, lanes);
        for (own, &output) in (state - outputs.len()..).zip(outputs) {
            let value = registers[output as usize];
            registers[own] = value.within(Wide::splat(LARGEST)).masked(value.not_above(value));
        }
    }

    fn state(&self) -> &[Wide] {
        &self.machine.registers[..self.program.code.state]
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.machine.registers[..self.program.code.state]
    }

    /// A tape takes all lanes along, so only a wrapped task can gain from this.
    fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) -> bool {
        let (code, machine) = (code_of(&self.program, self.is_varied), &mut self.machine);
        machine.registers[..code.state].iter_mut().for_each(&mut *visit);
        if self.is_varied {
            machine.registers[code.first_factor()..][..2].iter_mut().for_each(&mut *visit);
        }
        let mut failed = Wide::from_bits(machine.failed);
        visit(&mut failed);
        machine.failed = failed.to_bits();
        self.inner.as_mut().is_some_and(|inner| inner.env.visit_memory(visit))
    }

    fn vary(&mut self, factors: [Wide; 2]) {
        self.inner.iter_mut().for_each(|inner| inner.env.vary(factors));
        let Some((code, _)) = &self.program.varied else { return };
        if !std::mem::replace(&mut self.is_varied, true) {
            let before = std::mem::replace(&mut self.machine, Machine::new(code));
            self.machine.registers[..code.state].copy_from_slice(&before.registers[..code.state]);
        }
        self.machine.registers[code.first_factor()..][..2].copy_from_slice(&factors);
    }
}
