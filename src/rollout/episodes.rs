//! The general loop: a pack of episodes under any [`Conditions`], one step at a time. On the
//! plain task it gives the same bits as the kernel, which is faster.

use super::conditions::{Conditions, Perturbation, Target};
use super::player::Player;
use super::worlds::{Mask, Worlds};
use super::{PolicyBatch, Task};
use crate::env::Tick;
use crate::math::Narrow;
use crate::math::lanes::{Bits, Lanes};
use crate::math::random::EpisodeRng;

/// The streams of luck beside the environment's. Those of exploration come after them.
const STAGE: u32 = 0;
const CHANCE: u32 = 1;
const EXPLORATION: u32 = 2;

pub(super) fn is_set(mask: Mask, lane: usize) -> bool {
    Narrow::splat(1.0).masked(mask).lane(lane) > 0.0
}

pub(super) struct Episodes {
    pub worlds: Box<dyn Worlds>,
    pub player: Player,
    conditions: Conditions,
    rng: EpisodeRng<Narrow>,
    /// Each lane's own probability of a perturbation.
    probability: Narrow,
    shows_parameters: bool,
    horizon: u32,
    /// The steps taken.
    pub t: u32,
    pub alive: Mask,
    pub factors: [Narrow; 2],
    /// What the policy last saw.
    pub obs: Vec<Narrow>,
    /// The slope for each thing seen, and then the change to what is perturbed.
    grads: Vec<Narrow>,
    change: Vec<Narrow>,
    /// Room for a state and two observations.
    scratch: [Vec<Narrow>; 3],
}

impl Episodes {
    /// `slots` count through the lineup's episodes, policy by policy.
    pub(super) fn new(
        task: &dyn Task,
        lineup: &PolicyBatch,
        slots: std::ops::Range<usize>,
    ) -> Self {
        let policies: Vec<usize> = slots.clone().map(|slot| slot / lineup.episodes).collect();
        let episode =
            |lane: usize| ((slots.start + lane).min(slots.end - 1) % lineup.episodes) as u32;
        let (rng, conditions) =
            (EpisodeRng::new(lineup.key, Mask::from_fn(episode)), lineup.conditions);
        let mut worlds = task.worlds(lineup.key, episode(0), &rng);
        let factors = conditions.factors.unwrap_or([1.0; 2]).map(Narrow::splat);
        worlds.vary(factors);
        let stage = rng.apart(STAGE).uniforms().next().unwrap_or(factors[0]);
        let probability =
            |lane| conditions.perturbation.map_or(-1.0, |it| it.probability_for(stage.lane(lane)));
        let obs = vec![Narrow::splat(0.0); task.observations()];
        Self {
            player: Player::new(task.architecture(), lineup, &policies),
            probability: Narrow::gather(&probability),
            shows_parameters: task.shows_parameters(),
            horizon: task.horizon(),
            t: 0,
            alive: Narrow::from_fn(|lane| lane as f32).below(Narrow::splat(slots.len() as f32)),
            grads: obs.clone(),
            change: Vec::new(),
            scratch: [worlds.state().to_vec(), obs.clone(), obs.clone()],
            worlds,
            conditions,
            rng,
            factors,
            obs,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.t == self.horizon || !self.alive.any()
    }

    fn observe(&self, obs: &mut [Narrow]) {
        self.worlds.observe(self.worlds.state(), obs);
        if let (true, [.., first, second]) = (self.shows_parameters, obs) {
            [*first, *second] = self.factors.map(|factor| factor - 1.0);
        }
    }

    fn look(&mut self) {
        let mut obs = std::mem::take(&mut self.obs);
        self.observe(&mut obs);
        self.obs = obs;
    }

    /// The last observation behind the filter, once the time is up; before that, nothing.
    pub(super) fn inputs_at_time_limit(&self) -> Vec<Narrow> {
        if self.t < self.horizon {
            return Vec::new();
        }
        let mut obs = self.obs.clone();
        self.observe(&mut obs);
        obs.iter().enumerate().map(|(index, &value)| self.player.filtered(index, value)).collect()
    }

    /// The first half of a step: perturbs, and looks. Gives the lanes that were perturbed.
    pub(super) fn prepare(&mut self) -> Mask {
        let (zero, nobody) = (Narrow::splat(0.0), Mask::splat(0));
        self.look();
        let Some(perturbation) = self.conditions.perturbation else { return nobody };
        let mut draws = self.rng.at(self.t).apart(CHANCE).uniforms();
        let once = self.probability.not_above(zero) & self.probability.not_below(zero);
        let by_chance = draws.next().map_or(nobody, |draw| draw.below(self.probability));
        let lanes = (by_chance | if self.t == 0 { once } else { nobody }) & self.alive;
        if lanes.any() {
            self.perturb(&perturbation, lanes, &mut draws.map(|draw| draw * 2.0 - 1.0));
        }
        lanes
    }

    /// `draws` are uniform on [-1, 1).
    fn perturb(
        &mut self,
        how: &Perturbation,
        lanes: Mask,
        draws: &mut dyn Iterator<Item = Narrow>,
    ) {
        if how.target == Target::Dynamics {
            for (factor, draw) in self.factors.iter_mut().zip(&mut *draws) {
                *factor = Narrow::select(lanes, draw * how.range + 1.0, *factor);
            }
            self.look();
        }
        self.find_grads(how);
        for change in &mut self.change {
            if !how.adversarial {
                *change = change.magnitude() * draws.next().unwrap_or(*change);
            }
            *change = if how.max_norm { change.sign() } else { *change } * how.strength;
        }
        match how.target {
            Target::Observation => {
                for (obs, &change) in self.obs.iter_mut().zip(&self.change) {
                    *obs = Narrow::select(lanes, *obs + change, *obs);
                }
                return;
            }
            Target::Process => self.worlds.push(lanes, &self.change),
            Target::Dynamics => {
                for (factor, &change) in
                    self.factors.iter_mut().zip(&self.change).filter(|_| how.adversarial)
                {
                    let moved = (*factor - 1.0 + change).within(Narrow::splat(how.range)) + 1.0;
                    *factor = Narrow::select(lanes, moved, *factor);
                }
                self.worlds.vary(self.factors);
            }
        }
        self.look();
    }

    /// Puts in `change` the slope of each coordinate that is perturbed, or 1 if it plays no part.
    fn find_grads(&mut self, how: &Perturbation) {
        /// The step of the central differences that lead from what is seen back to the state.
        const NUDGE: f32 = 1.0 / 256.0;
        let senses = self.obs.len() - if self.shows_parameters { 2 } else { 0 };
        let state = self.worlds.state();
        self.change.clear();
        if !how.needs_grads() {
            let size = if how.target == Target::Process { state.len() } else { senses };
            return self.change.resize(size, Narrow::splat(1.0));
        }
        self.player.weakness(&self.obs, &mut self.grads);
        match how.target {
            Target::Observation => self.change.extend(&self.grads[..senses]),
            Target::Dynamics => self.change.extend(&self.grads[senses..]),
            Target::Process => {
                let [nudged, above, below] = &mut self.scratch;
                for index in 0..state.len() {
                    nudged.copy_from_slice(state);
                    for (obs, by) in [(&mut *above, NUDGE), (&mut *below, -NUDGE)] {
                        nudged[index] = state[index] + by;
                        self.worlds.observe(nudged, obs);
                    }
                    let terms = (0..senses).map(|i| (above[i] - below[i]) * self.grads[i]);
                    let sum = terms.fold(Narrow::splat(0.0), |sum, term| sum + term);
                    self.change.push(sum * (0.5 / NUDGE));
                }
            }
        }
    }

    /// The second half: acts, and moves the worlds on. Gives the rewards.
    pub(super) fn advance(&mut self) -> Narrow {
        let rng = self.rng.at(self.t);
        let exploring = self.conditions.exploring.map(|name| rng.apart(EXPLORATION + name));
        self.player.act(&self.obs, exploring);
        self.move_on()
    }

    /// Takes the step with the player's action as it stands.
    pub(super) fn move_on(&mut self) -> Narrow {
        let rng = self.rng.at(self.t);
        self.t += 1;
        let step =
            self.worlds.step(&self.player.action, Tick { rng, last: self.t == self.horizon });
        self.alive = step.terminated.map_or(self.alive, |ended| self.alive & !ended);
        step.reward
    }
}
