//! A robot and the rules of its task, as an environment.

use super::settings::Common;
use crate::env::{
    Descriptor, EnvSpec, Environment, Observed, StepContext, StepResult, VectorEnv, Visibility,
};
use crate::render::Render;
use crate::space::Actions;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;
use evotab_math::{Mask, Wide};
use evotab_physics::frames::{self, Frame};
use evotab_physics::model::Model;
use evotab_physics::scales::{Scale, Scales};
use evotab_physics::xy::Xy;
use evotab_physics::{Aftermath, Simulation};
use std::sync::Arc;

/// The state is Gymnasium's `qpos`, its `qvel`, and then the task's notes.
pub(super) trait Rules: Clone + Send + Sync + 'static {
    /// Adds the noise to a state that is at rest.
    fn start(&self, rng: &EpisodeRng, state: &mut [Wide]);
    fn observe(&self, state: &[Wide], obs: &mut [Wide]);
    /// After the physics of a step. It brings the notes up to date.
    fn judge(&self, state: &mut [Wide], action: &[Wide], after: &Aftermath) -> StepResult;
}

#[derive(Clone)]
pub(super) struct Robot {
    pub model: Arc<Model>,
    pub common: Common,
    /// In `qpos`: the joints, and any that the task adds.
    pub coordinates: usize,
    pub notes: usize,
    pub scales: Scales<f32>,
    pub varied: [Scale; 2],
    /// Frames.
    pub feet: Vec<usize>,
    /// A joint.
    pub damaged: Option<usize>,
}

/// Gymnasium's start: uniform noise on every position, and uniform or normal on every speed.
pub(super) fn shake(
    rng: &EpisodeRng,
    [positions, speeds]: [&mut [Wide]; 2],
    scale: f32,
    is_normal: bool,
) {
    let add = |values: &mut [Wide], noise: &mut dyn Iterator<Item = Wide>| {
        values.iter_mut().zip(noise).for_each(|(value, noise)| *value = *value + noise * scale);
    };
    let mut uniforms = rng.uniforms().map(|unit| unit * 2.0 - 1.0);
    add(positions, &mut uniforms);
    // Normal numbers are made of the same words, so those that are used up are passed over.
    let mut normals = rng.normals().skip(positions.len().next_multiple_of(4));
    add(speeds, if is_normal { &mut normals } else { &mut uniforms });
}

pub(super) fn squared(action: &[Wide]) -> Wide {
    sum(action.iter().map(|&part| part * part))
}

/// Where a point of the last of a model's three frames is.
pub(super) fn tip(model: &Model, positions: &[Wide], local: Xy<f32>) -> Xy<Wide> {
    let mut frames = [Frame::still(); 3];
    let x = frames::place(model, positions, &mut frames);
    frames[2].place_of(local) + Xy { x, y: Wide::splat(0.0) }
}

pub(super) fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

impl Robot {
    pub(super) fn new(model: Model, common: Common, varied: [Scale; 2]) -> Self {
        let (coordinates, scales) = (model.joints.len(), Scales([1.0; 6]));
        Self {
            model: Arc::new(model),
            common,
            coordinates,
            notes: 0,
            scales,
            varied,
            feet: Vec::new(),
            damaged: None,
        }
    }

    pub(super) fn step_seconds(&self) -> f32 {
        self.model.timestep * self.common.frame_skip as f32
    }

    /// Each joint's position, and then each one's speed.
    pub(super) fn joint_observations(&self) -> Vec<Observed> {
        let names = || self.model.joints.iter().map(|joint| spoken(&joint.name));
        let speeds = names().map(|name| Observed { name: name + " velocity", scale: 4.0 });
        names().map(Observed::unit).chain(speeds).collect()
    }

    pub(super) fn spec(&self, observations: Vec<Observed>, behaviour: Vec<Descriptor>) -> EnvSpec {
        let actions = Actions::Box(self.model.actuators.iter().map(|it| it.control).collect());
        let mut spec = EnvSpec::new(observations, actions, behaviour, self.common.horizon);
        spec.state.size = 2 * self.coordinates + self.notes;
        spec.state.notes = self.notes;
        spec.step_cost = self.model.cost() * u64::from(self.common.frame_skip);
        spec.display.step_seconds = self.step_seconds();
        spec.physics.shows_parameters = self.common.parameters == Visibility::Shown;
        spec.scoring.threshold_is_fixed = true;
        spec
    }

    pub(super) fn environment(
        &self,
        rules: impl Rules,
        spec: EnvSpec,
        picture: impl Render + 'static,
    ) -> Environment {
        let robot = self.clone();
        let factory = Arc::new(move || -> Box<dyn VectorEnv> {
            let state = vec![Wide::splat(0.0); 2 * robot.coordinates + robot.notes];
            let mut simulation = Simulation::new(robot.model.clone(), robot.feet.clone());
            *simulation.scales() = Scales(robot.scales.0.map(Wide::splat));
            Box::new(RobotEnv {
                robot: robot.clone(),
                rules: rules.clone(),
                simulation,
                start: state.clone(),
                state,
            })
        });
        Environment { spec, factory, render: Some(Arc::new(picture)) }
    }
}

struct RobotEnv<R> {
    robot: Robot,
    rules: R,
    simulation: Simulation,
    state: Vec<Wide>,
    /// Room for another.
    start: Vec<Wide>,
}

impl<R: Rules> VectorEnv for RobotEnv<R> {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        let rests =
            self.robot.model.joints.iter().map(|joint| joint.rest).chain(std::iter::repeat(0.0));
        self.start.iter_mut().zip(rests).for_each(|(value, rest)| *value = Wide::splat(rest));
        self.rules.start(rng, &mut self.start);
        for (value, &start) in self.state.iter_mut().zip(&self.start) {
            *value = Wide::select(lanes, start, *value);
        }
        self.simulation.reset(lanes);
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        self.rules.observe(&self.state, obs);
    }

    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        let Robot { model, common, coordinates, .. } = &self.robot;
        let (positions, speeds) = self.state.split_at_mut(*coordinates);
        let joints = [positions, speeds].map(|all| &mut all[..model.joints.len()]);
        let after = self.simulation.step(joints, action, common.frame_skip, context.live);
        let StepResult { reward, terminated } = self.rules.judge(&mut self.state, action, after);
        StepResult {
            reward: Wide::select(after.blown_up, Wide::splat(f32::NAN), reward),
            terminated: Some(terminated.map_or(after.blown_up, |lanes| lanes | after.blown_up)),
        }
    }

    fn state(&self) -> &[Wide] {
        &self.state
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.state
    }

    fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) -> bool {
        self.state.iter_mut().chain(self.simulation.memory()).for_each(visit);
        true
    }

    fn vary(&mut self, factors: [Wide; 2]) {
        for (scale, factor) in self.robot.varied.into_iter().zip(factors) {
            self.simulation.scales()[scale] = factor * self.robot.scales[scale];
        }
    }
}
