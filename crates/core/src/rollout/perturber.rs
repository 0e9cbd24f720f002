//! Applies an episode's [`Conditions`]: it pushes the state, changes the observation or varies
//! the physics.

use super::StepLoop;
use super::conditions::{Conditions, Perturbation, Target};
use crate::env::{EnvSpec, StateSpace, VectorEnv};
use crate::policy::Actor;
use crate::space::Bounds;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;
use evotab_math::{Mask, Wide};

/// These streams of random numbers lie beside the environment's own.
const STAGE: u32 = 0;
const CHANCE: u32 = 1;
/// The streams for exploration start here.
pub(super) const EXPLORATION: u32 = 2;

pub(super) struct Perturber {
    conditions: Conditions,
    /// How many of the observations are the environment's own. Any others show the factors.
    senses: usize,
    state: StateSpace,
    /// Each episode has its own probability of a perturbation, because of the curriculum.
    probability: Wide,
    /// The two varied parameters are multiplied by these.
    pub factors: [Wide; 2],
    /// The adversary's gradient for each observation.
    grads: Vec<Wide>,
    /// The change to each coordinate of what is perturbed.
    change: Vec<Wide>,
    /// Room for the two observations of a central difference.
    nudged: [Vec<Wide>; 2],
}

impl Perturber {
    /// None if the episodes are played on the plain task.
    pub(super) fn new(env: &EnvSpec, conditions: Conditions) -> Option<Self> {
        let is_shown = env.physics.shows_parameters;
        let zeros = |count| vec![Wide::splat(0.0); count];
        let senses = env.observations.len() - if is_shown { 2 } else { 0 };
        (conditions.perturbation.is_some() || conditions.factors.is_some() || is_shown).then(|| {
            Self {
                conditions,
                senses,
                state: env.state.clone(),
                probability: Wide::splat(0.0),
                factors: [Wide::splat(1.0); 2],
                grads: zeros(env.observations.len()),
                change: Vec::new(),
                nudged: [zeros(senses), zeros(senses)],
            }
        })
    }

    /// This comes before the environment's own reset, which may read the varied parameters.
    pub(super) fn reset(&mut self, env: &mut dyn VectorEnv, lanes: Mask, rng: &EpisodeRng) {
        let first = self.conditions.factors.unwrap_or([1.0; 2]);
        for (factor, first) in self.factors.iter_mut().zip(first) {
            *factor = Wide::select(lanes, Wide::splat(first), *factor);
        }
        env.vary(self.factors);
        if let Some(how) = self.conditions.perturbation
            && let Some(stage) = rng.apart(STAGE).uniforms().next()
        {
            for lane in lanes.set_lanes() {
                self.probability.set_lane(lane, how.probability_for(stage.lane(lane)));
            }
        }
    }

    pub(super) fn memory(&mut self) -> impl Iterator<Item = &mut Wide> {
        self.factors.iter_mut().chain([&mut self.probability])
    }

    pub(super) fn observe(&self, env: &mut dyn VectorEnv, obs: &mut [Wide]) {
        let (senses, shown) = obs.split_at_mut(self.senses);
        env.observe(senses);
        shown.iter_mut().zip(self.factors).for_each(|(shown, factor)| *shown = factor - 1.0);
    }

    /// Perturbs the lanes whose turn it is before this step, and returns them.
    pub(super) fn perturb(
        &mut self,
        env: &mut dyn VectorEnv,
        actor: &mut dyn Actor,
        StepLoop { context, scaling, .. }: &StepLoop,
        obs: &mut [Wide],
    ) -> Mask {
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
        if !lanes.any() {
            return nobody;
        }
        let mut draws = draws.map(|draw| draw * 2.0 - 1.0);
        if how.target == Target::Dynamics {
            for (factor, draw) in self.factors.iter_mut().zip(&mut draws) {
                *factor = Wide::select(lanes, draw * how.range + 1.0, *factor);
            }
            self.observe(env, obs);
        }
        if how.needs_grads() {
            self.grads.fill(zero);
            actor.attack_grads(obs, scaling, &mut self.grads, context.live);
        }
        self.find_direction(env, &how);
        for change in &mut self.change {
            if !how.adversarial {
                *change = change.magnitude() * draws.next().unwrap_or(*change);
            }
            *change = if how.max_norm { change.sign() } else { *change } * how.strength;
        }
        self.apply(env, &how, lanes, obs);
        lanes
    }

    /// Puts in `change` the gradient for each perturbed coordinate, or 1 if no gradient is used.
    fn find_direction(&mut self, env: &mut dyn VectorEnv, how: &Perturbation) {
        /// The step of the central differences that lead from the observation back to the state.
        const NUDGE: f32 = 1.0 / 256.0;
        let (senses, pushed) = (self.senses, self.state.size - self.state.notes);
        self.change.clear();
        match how.target {
            Target::Process if !how.needs_grads() => self.change.resize(pushed, Wide::splat(1.0)),
            _ if !how.needs_grads() => self.change.resize(senses, Wide::splat(1.0)),
            Target::Observation => self.change.extend(&self.grads[..senses]),
            Target::Dynamics => self.change.extend(&self.grads[senses..]),
            Target::Process => {
                for index in 0..pushed {
                    let value = env.state()[index];
                    for (obs, by) in self.nudged.iter_mut().zip([NUDGE, -NUDGE]) {
                        env.state_mut()[index] = value + by;
                        env.observe(obs);
                    }
                    env.state_mut()[index] = value;
                    let [above, below] = &self.nudged;
                    let terms = (0..senses).map(|i| (above[i] - below[i]) * self.grads[i]);
                    self.change.push(sum(terms) * (0.5 / NUDGE));
                }
            }
        }
    }

    fn apply(
        &mut self,
        env: &mut dyn VectorEnv,
        how: &Perturbation,
        lanes: Mask,
        obs: &mut [Wide],
    ) {
        match how.target {
            Target::Observation => {
                for (obs, &change) in obs.iter_mut().zip(&self.change) {
                    *obs = Wide::select(lanes, *obs + change, *obs);
                }
                return;
            }
            Target::Process => {
                env.push(lanes, &self.change);
                if let Some(Bounds { low, high }) = self.state.track {
                    let position = &mut env.state_mut()[0];
                    let clamped = position.at_least(Wide::splat(low)).at_most(Wide::splat(high));
                    *position = Wide::select(lanes, clamped, *position);
                }
            }
            Target::Dynamics => {
                let changes = self.change.iter().filter(|_| how.adversarial);
                for (factor, &change) in self.factors.iter_mut().zip(changes) {
                    let moved = (*factor - 1.0 + change).within(Wide::splat(how.range)) + 1.0;
                    *factor = Wide::select(lanes, moved, *factor);
                }
                env.vary(self.factors);
            }
        }
        self.observe(env, obs);
    }
}
