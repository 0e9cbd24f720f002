//! A wrapper that pushes the state, misleads the senses or changes the physics.

use super::conditions::{Conditions, Perturbation, Target};
use crate::env::{EnvSpec, StepContext, StepResult, VectorEnv, Weakness};
use crate::space::Bounds;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};

/// The streams of random numbers beside the environment's.
const STAGE: u32 = 0;
const CHANCE: u32 = 1;
/// Those of exploration start here.
pub(super) const EXPLORATION: u32 = 2;

pub(super) struct Perturbed {
    inner: Box<dyn VectorEnv>,
    conditions: Conditions,
    /// How many of the observations are the inner environment's. Any others are the factors.
    senses: usize,
    /// How much of the state a push may change.
    pushed: usize,
    track: Option<Bounds>,
    /// Each lane's own probability of a perturbation.
    probability: Wide,
    factors: [Wide; 2],
    /// The gradient for each observation, and then the change to what is perturbed.
    grads: Vec<Wide>,
    change: Vec<Wide>,
    /// Room for two observations.
    nudged: [Vec<Wide>; 2],
}

impl Perturbed {
    /// The environment itself, if there is nothing to add to it.
    pub(super) fn around(
        inner: Box<dyn VectorEnv>,
        env: &EnvSpec,
        conditions: Conditions,
    ) -> Box<dyn VectorEnv> {
        if conditions.perturbation.is_none()
            && conditions.factors.is_none()
            && !env.physics.shows_parameters
        {
            return inner;
        }
        let zeros = vec![Wide::splat(0.0); env.observations.len()];
        let senses = zeros.len() - if env.physics.shows_parameters { 2 } else { 0 };
        Box::new(Self {
            inner,
            conditions,
            senses,
            pushed: env.state.size - env.state.notes,
            track: env.state.track,
            probability: Wide::splat(0.0),
            factors: [Wide::splat(1.0); 2],
            change: Vec::new(),
            nudged: [zeros[..senses].to_vec(), zeros[..senses].to_vec()],
            grads: zeros,
        })
    }

    /// Puts in `change` the gradient of each coordinate that is perturbed, or 1 if it plays no part.
    fn find_grads(&mut self, how: &Perturbation, obs: &[Wide], weakness: Weakness) {
        /// The step of the central differences that lead from the observation back to the state.
        const NUDGE: f32 = 1.0 / 256.0;
        let (senses, state_size) = (self.senses, self.pushed);
        self.change.clear();
        if !how.needs_grads() {
            let size = if how.target == Target::Process { state_size } else { senses };
            return self.change.resize(size, Wide::splat(1.0));
        }
        weakness(obs, &mut self.grads);
        match how.target {
            Target::Observation => self.change.extend(&self.grads[..senses]),
            Target::Dynamics => self.change.extend(&self.grads[senses..]),
            Target::Process => {
                for index in 0..state_size {
                    let value = self.inner.state()[index];
                    for (obs, by) in self.nudged.iter_mut().zip([NUDGE, -NUDGE]) {
                        self.inner.state_mut()[index] = value + by;
                        self.inner.observe(obs);
                    }
                    self.inner.state_mut()[index] = value;
                    let [above, below] = &self.nudged;
                    let terms = (0..senses).map(|i| (above[i] - below[i]) * self.grads[i]);
                    let sum = terms.fold(Wide::splat(0.0), |sum, term| sum + term);
                    self.change.push(sum * (0.5 / NUDGE));
                }
            }
        }
    }

    fn push_within_track(&mut self, lanes: Mask) {
        self.inner.push(lanes, &self.change);
        if let Some(Bounds { low, high }) = self.track {
            let position = &mut self.inner.state_mut()[0];
            let clamped = position.at_least(Wide::splat(low)).at_most(Wide::splat(high));
            *position = Wide::select(lanes, clamped, *position);
        }
    }

    /// `draws` are uniform on [-1, 1).
    fn strike(
        &mut self,
        how: &Perturbation,
        lanes: Mask,
        draws: &mut dyn Iterator<Item = Wide>,
        obs: &mut [Wide],
        weakness: Weakness,
    ) {
        if how.target == Target::Dynamics {
            for (factor, draw) in self.factors.iter_mut().zip(&mut *draws) {
                *factor = Wide::select(lanes, draw * how.range + 1.0, *factor);
            }
            self.observe(obs);
        }
        self.find_grads(how, obs, weakness);
        for change in &mut self.change {
            if !how.adversarial {
                *change = change.magnitude() * draws.next().unwrap_or(*change);
            }
            *change = if how.max_norm { change.sign() } else { *change } * how.strength;
        }
        match how.target {
            Target::Observation => {
                for (obs, &change) in obs.iter_mut().zip(&self.change) {
                    *obs = Wide::select(lanes, *obs + change, *obs);
                }
                return;
            }
            Target::Process => self.push_within_track(lanes),
            Target::Dynamics => {
                for (factor, &change) in
                    self.factors.iter_mut().zip(&self.change).filter(|_| how.adversarial)
                {
                    let moved = (*factor - 1.0 + change).within(Wide::splat(how.range)) + 1.0;
                    *factor = Wide::select(lanes, moved, *factor);
                }
                self.inner.vary(self.factors);
            }
        }
        self.observe(obs);
    }
}

impl VectorEnv for Perturbed {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        for (factor, first) in
            self.factors.iter_mut().zip(self.conditions.factors.unwrap_or([1.0; 2]))
        {
            *factor = Wide::select(lanes, Wide::splat(first), *factor);
        }
        self.inner.vary(self.factors);
        self.inner.reset(lanes, rng);
        if let Some((how, stage)) =
            self.conditions.perturbation.zip(rng.apart(STAGE).uniforms().next())
        {
            for lane in lanes.set_lanes() {
                self.probability.set_lane(lane, how.probability_for(stage.lane(lane)));
            }
        }
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        let (senses, shown) = obs.split_at_mut(self.senses);
        self.inner.observe(senses);
        shown.iter_mut().zip(self.factors).for_each(|(shown, factor)| *shown = factor - 1.0);
    }

    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        self.inner.step(action, context)
    }

    fn truncated(&self) -> Mask {
        self.inner.truncated()
    }

    fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) -> bool {
        self.factors.iter_mut().chain([&mut self.probability]).for_each(&mut *visit);
        self.inner.visit_memory(visit)
    }

    fn conclude(&mut self, lanes: Mask) {
        self.inner.conclude(lanes);
    }

    fn state(&self) -> &[Wide] {
        self.inner.state()
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        self.inner.state_mut()
    }

    fn perturb(&mut self, context: &StepContext, obs: &mut [Wide], weakness: Weakness) -> Mask {
        let (zero, nobody) = (Wide::splat(0.0), Mask::splat(0));
        let Some(how) = self.conditions.perturbation else { return nobody };
        let once = self.probability.not_above(zero)
            & self.probability.not_below(zero)
            & context.is_first();
        if !((once | self.probability.above(zero)) & context.live).any() {
            return nobody;
        }
        let mut draws = context.rng.apart(CHANCE).uniforms();
        let by_chance = draws.next().map_or(nobody, |draw| draw.below(self.probability));
        let lanes = (by_chance | once) & context.live;
        if lanes.any() {
            self.strike(&how, lanes, &mut draws.map(|draw| draw * 2.0 - 1.0), obs, weakness);
        }
        lanes
    }

    fn factors(&self) -> [Wide; 2] {
        self.factors
    }
}
