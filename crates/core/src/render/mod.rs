//! Pictures of environments, and the handles that a person takes hold of. Training reads none of it.

pub mod cart;
pub mod handles;
pub(crate) mod perspective;
pub mod scene;

use evotab_math::elementary::wrap_angle;
use handles::Handles;
use scene::{Scene, Shape, Spot};
use std::ops::Range;
use std::sync::Arc;

/// A moment within a step.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub before: &'a [f32],
    pub after: &'a [f32],
    /// How far the step has come, from 0 to 1.
    pub fraction: f32,
    /// It is empty if no action is being taken.
    pub action: &'a [f32],
    /// The [`Render::camera`] that it is seen through, if that is not the figure's own.
    pub camera: Option<Spot>,
}

impl<'a> Moment<'a> {
    pub fn still(state: &'a [f32]) -> Self {
        Self { before: state, after: state, fraction: 0.0, action: &[], camera: None }
    }

    pub fn state(&self, index: usize) -> f32 {
        self.before[index] + self.fraction * (self.after[index] - self.before[index])
    }

    /// Interpolates an angle that is kept within ±pi, the short way round.
    pub(crate) fn wrapped_angle(&self, index: usize) -> f32 {
        self.before[index] + self.fraction * wrap_angle(self.after[index] - self.before[index])
    }

    pub fn action(&self, index: usize) -> f32 {
        self.action.get(index).copied().unwrap_or(0.0)
    }
}

pub trait Render: Send + Sync {
    /// The parts of the picture that stand still.
    fn scene(&self) -> Scene;
    /// The parts that move.
    fn figure(&self, moment: &Moment) -> Vec<Shape>;

    /// For a blank picture, the stage plots the observations, the action and the reward instead.
    fn is_blank(&self) -> bool {
        false
    }

    /// The spot at the scene's origin, if the picture follows the body. A picture in perspective
    /// gives a place on its floor, and draws round that spot what it sees when it looks there.
    fn camera(&self, _moment: &Moment) -> Option<Spot> {
        None
    }

    /// Whether a person can turn the camera round the figure.
    fn can_orbit(&self) -> bool {
        false
    }

    /// Turns the camera from its usual place, round the figure and upwards, by these radians.
    fn orbit(&self, _angles: [f32; 2]) {}

    /// A bit for each foot that is on the ground.
    fn stance(&self, _state: &[f32]) -> u32 {
        0
    }

    /// What passes by such a camera, in the scene's own places. `stances` has one for each step so far.
    fn surroundings(&self, _camera: Spot, _stances: &[u32]) -> Vec<Shape> {
        Vec::new()
    }

    /// None unless a person can push the body and steer it.
    fn handles(&self) -> Option<Handles> {
        None
    }

    /// Whether a hand may put the body there.
    fn admits(&self, _state: &[f32]) -> bool {
        true
    }

    /// Where the body is in the scene, if it leaves a trail there.
    fn position(&self, _state: &[f32]) -> Option<Spot> {
        None
    }
}

/// Stands in for the picture of an environment that has none.
pub struct Blank;

impl Render for Blank {
    fn scene(&self) -> Scene {
        Scene::default()
    }

    fn figure(&self, _: &Moment) -> Vec<Shape> {
        Vec::new()
    }

    fn is_blank(&self) -> bool {
        true
    }
}

/// Draws a task whose state is part of a larger one: under a wrapper, or behind a game's ledger.
pub(crate) struct InnerPicture {
    pub inner: Arc<dyn Render>,
    pub part: Range<usize>,
    /// Whether the policy's actions are those that the inner task takes.
    pub has_its_actions: bool,
}

impl InnerPicture {
    fn state<'a>(&self, state: &'a [f32]) -> &'a [f32] {
        &state[self.part.start..self.part.end.min(state.len())]
    }

    fn moment<'a>(&self, moment: &Moment<'a>) -> Moment<'a> {
        let [before, after] = [moment.before, moment.after].map(|state| self.state(state));
        let action = if self.has_its_actions { moment.action } else { &[] };
        Moment { before, after, action, ..*moment }
    }
}

impl Render for InnerPicture {
    fn scene(&self) -> Scene {
        self.inner.scene()
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        self.inner.figure(&self.moment(moment))
    }

    fn camera(&self, moment: &Moment) -> Option<Spot> {
        self.inner.camera(&self.moment(moment))
    }

    fn can_orbit(&self) -> bool {
        self.inner.can_orbit()
    }

    fn orbit(&self, angles: [f32; 2]) {
        self.inner.orbit(angles);
    }

    fn stance(&self, state: &[f32]) -> u32 {
        self.inner.stance(self.state(state))
    }

    fn surroundings(&self, camera: Spot, stances: &[u32]) -> Vec<Shape> {
        self.inner.surroundings(camera, stances)
    }

    fn handles(&self) -> Option<Handles> {
        self.inner.handles().filter(|_| self.has_its_actions)
    }

    fn admits(&self, state: &[f32]) -> bool {
        self.inner.admits(self.state(state))
    }

    fn position(&self, state: &[f32]) -> Option<Spot> {
        self.inner.position(self.state(state))
    }
}
