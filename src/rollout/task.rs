//! An environment and an architecture behind one interface, whatever their sizes.

use super::kernel::World;
use super::worlds::{BuiltIn, Worlds};
use super::{Conditions, Match, PolicyBatch, Record, Transition, general};
use crate::env::handles::Handles;
use crate::env::scene::{Scene, Shape, Spot, body_spot};
use crate::env::{Axis, Blueprint, Ending, Env, Info, Tick};
use crate::error::Result;
use crate::math::elementary::wrap_angle;
use crate::math::lanes::{Lanes, Row};
use crate::math::random::{EpisodeRng, Key, Purpose};
use crate::math::{Narrow, Wide};
use crate::policy::Architecture;
use crate::settings::Values;
use std::sync::Arc;

pub(crate) trait Task: Send + Sync {
    fn architecture(&self) -> &Architecture;
    fn horizon(&self) -> u32;
    fn record_size(&self) -> usize;

    /// Plays the lineup's episodes from the `first` on, as many as `records` has room for.
    fn play(&self, policies: &PolicyBatch, first: usize, records: &mut [f32]);
    /// Starts the episodes that `rng` names. The first of them is this `episode` of `key`.
    fn worlds(&self, key: Key, episode: u32, rng: &EpisodeRng<Narrow>) -> Box<dyn Worlds>;
    /// How many of those worlds' lanes are in use.
    fn lanes(&self) -> usize;
    fn observe(&self, state: &[f32]) -> Vec<f32>;

    /// The mean return that solves it; infinity if none does.
    fn target(&self) -> f64;
    fn axes(&self) -> [Axis; 2];
    fn behaviour(&self, ending: &Ending) -> [f32; 2];

    fn observations(&self) -> usize {
        self.architecture().inputs()
    }

    /// If several agents play.
    fn game(&self) -> Option<&Match> {
        None
    }

    fn agents(&self) -> usize {
        self.architecture().agents().len()
    }

    /// The places of the two varied parameters among the environment's settings.
    fn varied(&self) -> Option<[usize; 2]> {
        None
    }

    fn shows_parameters(&self) -> bool {
        false
    }

    /// Whether the state can be pushed. Among walls it cannot, since a push might cross one.
    fn can_be_pushed(&self) -> bool {
        false
    }

    /// Which way a push moves the body in the scene, given the state before it.
    fn drift(&self, _step: &Transition, _before: &[f32]) -> Option<Spot> {
        None
    }

    /// One step from any state, if the state can be set.
    #[cfg(test)]
    fn step_from(&self, _state: &[f32], _action: &[f32], _tick: Tick<f32>) -> Option<Transition> {
        None
    }

    fn possible_returns(&self) -> [f64; 2] {
        [f64::NEG_INFINITY, f64::INFINITY]
    }

    fn chart_floor(&self) -> Option<f64> {
        None
    }

    fn caution(&self) -> Option<&'static str> {
        None
    }

    fn scene(&self) -> Scene {
        Scene::default()
    }

    /// The moving parts, this far through a step.
    fn figure(&self, _step: &Transition, _fraction: f32) -> Vec<Shape> {
        Vec::new()
    }

    fn position(&self, _state: &[f32]) -> Option<Spot> {
        None
    }

    /// If a person can push its body and steer it.
    fn handles(&self) -> Option<Handles> {
        None
    }

    fn admits(&self, _state: &[f32]) -> bool {
        true
    }

    /// How many of the environment's first settings are physical parameters.
    fn physical_parameters(&self) -> usize {
        0
    }

    /// Roughly how many multiplications a step takes.
    fn step_cost(&self) -> u64 {
        // Physics costs about as much as this many weights for each observation.
        const PHYSICS: usize = 30;
        (self.architecture().connections() + PHYSICS * self.observations()) as u64
    }

    /// Whether a behaviour is a spot in the scene.
    fn is_spatial(&self) -> bool {
        self.position(&[]).is_some()
    }
}

/// Fills up with zeros, which a discrete action needs.
fn row<R: Row<f32>>(values: &[f32]) -> R {
    R::from_fn(|index| values.get(index).copied().unwrap_or(0.0))
}

impl<E: Env> Task for World<E> {
    fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    fn horizon(&self) -> u32 {
        self.horizon
    }

    fn record_size(&self) -> usize {
        Record::size(E::State::<f32>::LEN, self.observations())
    }

    fn play(&self, policies: &PolicyBatch, first: usize, records: &mut [f32]) {
        if self.shows_parameters || policies.conditions != Conditions::default() {
            general::play(self, policies, first, records);
        } else if E::FIXED_LENGTH {
            self.play_on::<Wide>(policies, first, records);
        } else {
            self.play_on::<Narrow>(policies, first, records);
        }
    }

    fn worlds(&self, _: Key, _: u32, rng: &EpisodeRng<Narrow>) -> Box<dyn Worlds> {
        Box::new(BuiltIn::new(&self.env, rng))
    }

    fn lanes(&self) -> usize {
        Narrow::WIDTH
    }

    fn varied(&self) -> Option<[usize; 2]> {
        E::VARIED
    }

    fn shows_parameters(&self) -> bool {
        self.shows_parameters
    }

    fn can_be_pushed(&self) -> bool {
        !self.is_spatial()
    }

    fn drift(&self, step: &Transition, before: &[f32]) -> Option<Spot> {
        // A push may change only a speed, which takes a step or two to show.
        let later = |state: &[f32]| {
            let (mut state, action) = (row(state), row(&step.action));
            let tick =
                Tick { rng: EpisodeRng::<f32>::new(Key::new(0, Purpose::Rollout), 0), last: false };
            (0..2).for_each(|_| _ = self.env.step(&self.env.physics(), &mut state, &action, tick));
            body_spot(&self.env.figure(&state, &action))
        };
        let (pushed, left_alone) = (later(&step.state)?, later(before)?);
        Some([pushed[0] - left_alone[0], pushed[1] - left_alone[1]]).filter(|by| *by != [0.0; 2])
    }

    #[cfg(test)]
    fn step_from(&self, state: &[f32], action: &[f32], tick: Tick<f32>) -> Option<Transition> {
        let mut next = row(state);
        let step = self.env.step(&self.env.physics(), &mut next, &row(action), tick);
        Some(Transition {
            observation: self.observe(state),
            reward: step.reward,
            next_state: next.as_ref().to_vec(),
            terminated: step.terminated.is_some_and(|mask| mask != 0),
            ..Transition::default()
        })
    }

    fn observe(&self, state: &[f32]) -> Vec<f32> {
        let mut obs = self.env.observe::<f32>(&row(state)).as_ref().to_vec();
        obs.resize(self.observations(), 0.0);
        obs
    }

    fn target(&self) -> f64 {
        self.env.target(self.horizon)
    }

    fn possible_returns(&self) -> [f64; 2] {
        self.env.possible_returns(self.horizon.into())
    }

    fn chart_floor(&self) -> Option<f64> {
        self.env.chart_floor(self.horizon)
    }

    fn caution(&self) -> Option<&'static str> {
        self.env.caution()
    }

    fn axes(&self) -> [Axis; 2] {
        self.env.axes()
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        self.env.behaviour(ending)
    }

    fn scene(&self) -> Scene {
        self.env.scene()
    }

    fn figure(&self, step: &Transition, fraction: f32) -> Vec<Shape> {
        let state = E::State::from_fn(|index| {
            let change = step.next_state[index] - step.state[index];
            let change = if E::WRAPPED.contains(&index) { wrap_angle(change) } else { change };
            step.state[index] + fraction * change
        });
        self.env.figure(&state, &row(&step.action))
    }

    fn position(&self, state: &[f32]) -> Option<Spot> {
        self.env.position(&row(state))
    }

    fn handles(&self) -> Option<Handles> {
        Some(self.env.handles())
    }

    fn admits(&self, state: &[f32]) -> bool {
        self.env.admits(&row(state))
    }

    fn physical_parameters(&self) -> usize {
        E::Physics::<f32>::LEN
    }
}

/// A [`Blueprint`] of any environment, for the registry.
pub(crate) trait Environment: Sync {
    fn info(&self) -> &Info;
    fn task(&self, values: &Values) -> Result<Arc<dyn Task>>;
}

impl<E: Env> Environment for Blueprint<E> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn task(&self, values: &Values) -> Result<Arc<dyn Task>> {
        let env = (self.build)(values)?;
        let shows_parameters = values.is("parameters", "shown");
        let inputs = World::<E>::OBSERVATIONS + if shows_parameters { 2 } else { 0 };
        let architecture = Architecture::new(values, inputs, E::Action::<f32>::LEN, env.actions());
        Ok(Arc::new(World {
            env,
            horizon: values.whole("horizon"),
            shows_parameters,
            architecture,
        }))
    }
}
