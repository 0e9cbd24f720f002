//! A short play with random actions. It finds the ranges that a file does not state, and its first
//! failure. Ranges shape behaviour descriptors, so its steps and its draws must never change.

use super::lanes::Compiled;
use crate::env::{StepContext, StepResult};
use crate::space::{Actions, Axis};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{EpisodeRng, Key, Purpose};
use evotab_math::{Mask, Wide};
use evotab_tape::program::Program;

const STEPS: u32 = 200;
/// The picture needs only its rough size.
const DRAWN_EVERY: u32 = 10;

/// The least and the greatest finite value of each number.
#[derive(Default)]
pub(super) struct Probe {
    pub observations: Vec<[f32; 2]>,
    pub state: Vec<[f32; 2]>,
    pub drawn: Vec<[f32; 2]>,
    /// The instructions that loops repeat in a step.
    pub repeated: usize,
    /// The negative rewards of the worst lane, over as many steps as the horizon has.
    pub cost: f32,
    /// The mean size of a reward.
    pub reward: f32,
    pub overflows: bool,
}

fn widen(ranges: &mut Vec<[f32; 2]>, values: &[Wide]) {
    ranges.resize(values.len(), [f32::INFINITY, f32::NEG_INFINITY]);
    for ([low, high], value) in ranges.iter_mut().zip(values) {
        for own in (0..Wide::WIDTH).map(|lane| value.lane(lane)).filter(|it| it.abs() < 1e12) {
            (*low, *high) = (low.at_most(own), high.at_least(own));
        }
    }
}

/// The axis spans twice what random actions reach, since a trained policy goes further.
pub(super) fn axis(name: &str, [low, high]: [f32; 2]) -> Axis {
    let middle = if low <= high { (low + high) / 2.0 } else { 0.0 };
    let reach =
        if high - low > 1e-5 * middle.abs() { high - low } else { middle.abs().at_least(1.0) };
    Axis::new(name, middle - reach, middle + reach)
}

pub(super) fn probe(
    env: &mut dyn Compiled,
    program: &Program,
    actions: &Actions,
    horizon: u32,
) -> Probe {
    let (all, zero) = (Mask::splat(u32::MAX), Wide::splat(0.0));
    let rng = EpisodeRng::new(Key::new(0, Purpose::Probes), Mask::from_fn(|lane| lane as u32));
    let (mut context, mut over) = (StepContext { rng, steps: zero, horizon, live: all }, all);
    let (mut obs, mut action) =
        (vec![zero; program.observations.len()], vec![zero; actions.outputs()]);
    let (mut found, mut costs) = (Probe::default(), zero);
    for step in 0..STEPS {
        if over.any() {
            context.rng.episode =
                context.rng.episode.wrapping_add(over & Mask::splat(Wide::WIDTH as u32));
            (context.steps, context.rng.step) =
                (context.steps.masked(!over), context.rng.step & !over | over & Mask::splat(1));
            env.reset(over, &EpisodeRng::new(rng.key, context.rng.episode));
        }
        if step % DRAWN_EVERY == 0 {
            widen(&mut found.drawn, &env.draw());
        }
        actions.draw(context.rng.apart(0), &mut action);
        let StepResult { reward, terminated } = env.step(&action, &context);
        over = terminated.unwrap_or(Mask::splat(0)) | context.is_last();
        found.overflows |= (0..Wide::WIDTH).any(|lane| !reward.lane(lane).is_finite());
        costs = costs + reward.masked(reward.not_above(zero));
        let sizes =
            (0..Wide::WIDTH).map(|lane| reward.lane(lane).abs()).filter(|it| it.is_finite());
        found.reward += sizes.sum::<f32>() / (STEPS as f32 * Wide::WIDTH as f32);
        env.observe(&mut obs);
        env.conclude(all);
        widen(&mut found.observations, &obs);
        widen(&mut found.state, env.state());
        if env.has_failed() {
            break;
        }
        context = context.after(1);
    }
    let worst = (0..Wide::WIDTH).fold(0.0, |worst, lane| costs.lane(lane).at_most(worst));
    let cost = worst * horizon as f32 / STEPS as f32;
    Probe { repeated: env.repeated() / STEPS as usize, cost, ..found }
}
