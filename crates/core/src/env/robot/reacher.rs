//! An arm of two links that must touch a target.

use super::lanes::{Robot, Rules, squared, tip};
use super::picture::{Picture, Scenery};
use super::settings::{Common, MOTOR, multiple, weight};
use crate::env::{Descriptor, EnvEntry, Environment, Family, StepResult, observed};
use crate::settings::{Role, Values, config, defaults};
use crate::space::Axis;
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_physics::model::Model;
use evotab_physics::scales::Scale;
use evotab_physics::xy::Xy;
use evotab_physics::{Aftermath, mjcf};
use evotab_text::error::Result;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

config! {
    struct Reaching {
        reward_dist_weight: f32 = weight("Cost of distance", "1", "For each metre from the fingertip to the target."),
        reward_control_weight: f32 = weight("Cost of effort", "1", "Times the sum of the squared actions."),
        motor: f32 = MOTOR.role(Role::Varied),
        damping: f32 = multiple("Damping", 0.0, "Times the model's, in both joints.").role(Role::Varied),
        common: Common,
    }
}

pub const REACHER: EnvEntry = EnvEntry {
    id: "Reacher-v5",
    title: "Reacher",
    summary: "Bring the tip of a two-link arm to a target, with little effort.",
    family: Family::Robot,
    settings: defaults!(Reaching, frame_skip = "2", horizon = "50"),
    method: "ppo",
    preset: "policy=mlp&hidden=8&squash=clip&init=small&sigma=0.03&population=46&episodes=12&iterations=1200&validation=128&test=1000&floor=-50",
    make,
};

const FURTHEST_TARGET: f32 = 0.2;
/// The state has both angles and the target's x and y, and then the speeds of those four.
const TARGET: usize = 2;
const SPINS: usize = 4;
/// The notes: how far the integrator's last stage, where Gymnasium sees the fingertip, was from each angle.
const LAGS: usize = 8;

#[derive(Clone)]
struct Reach(Reaching, Arc<Model>);

fn make(values: &Values) -> Result<Environment> {
    let (config, model) = (Reaching::read(values), mjcf::read(include_str!("models/reacher.xml"))?);
    let mut robot = Robot::new(model, config.common.clone(), [Scale::Motor, Scale::Damping]);
    (robot.coordinates, robot.notes) = (SPINS, 2);
    robot.scales[Scale::Motor] = config.motor;
    robot.scales[Scale::Damping] = config.damping;
    let observations = observed(&[
        ("cos shoulder", 1.0),
        ("cos elbow", 1.0),
        ("sin shoulder", 1.0),
        ("sin elbow", 1.0),
        ("target x", 0.2),
        ("target y", 0.2),
        ("shoulder velocity", 4.0),
        ("elbow velocity", 4.0),
        ("tip from target, x", 0.2),
        ("tip from target, y", 0.2),
    ]);
    let behaviour = vec![
        Descriptor::final_state(0, Axis::within("final shoulder angle", PI)),
        Descriptor::final_state(1, Axis::within("final elbow angle", PI)),
    ];
    let mut spec = robot.spec(observations, behaviour);
    spec.scoring.reward_threshold = -5.0;
    spec.display.chart_floor = Some(-30.0);
    let rules = Reach(config, robot.model.clone());
    Ok(robot.environment(rules, spec, Picture::new(&robot, Scenery::Table { target: TARGET })))
}

impl Reach {
    fn miss(&self, state: &[Wide]) -> Xy<Wide> {
        let angles = [state[0] + state[LAGS], state[1] + state[LAGS + 1]];
        tip(&self.1, &angles, Xy { x: 0.11, y: 0.0 })
            - Xy { x: state[TARGET], y: state[TARGET + 1] }
    }
}

impl Rules for Reach {
    fn start(&self, rng: &EpisodeRng, state: &mut [Wide]) {
        let [shoulder, elbow, shoulder_spin, elbow_spin] = rng.symmetric();
        (state[0], state[1]) = (shoulder * 0.1, elbow * 0.1);
        (state[SPINS], state[SPINS + 1]) = (shoulder_spin * 0.005, elbow_spin * 0.005);
        let mut further = rng.uniforms().skip(4);
        if let Some((area, turn)) = further.next().zip(further.next()) {
            let (radius, (sin, cos)) = (area.sqrt() * FURTHEST_TARGET, sin_cos(turn * TAU));
            (state[TARGET], state[TARGET + 1]) = (radius * cos, radius * sin);
        }
    }

    fn observe(&self, state: &[Wide], obs: &mut [Wide]) {
        ((obs[2], obs[0]), (obs[3], obs[1])) = (sin_cos(state[0]), sin_cos(state[1]));
        (obs[4], obs[5]) = (state[TARGET], state[TARGET + 1]);
        (obs[6], obs[7]) = (state[SPINS], state[SPINS + 1]);
        Xy { x: obs[8], y: obs[9] } = self.miss(state);
    }

    fn judge(&self, state: &mut [Wide], action: &[Wide], after: &Aftermath) -> StepResult {
        (state[LAGS], state[LAGS + 1]) =
            (after.last_stage[0] - state[0], after.last_stage[1] - state[1]);
        let miss = self.miss(state);
        let cost = miss.dot(miss).sqrt() * self.0.reward_dist_weight
            + squared(action) * self.0.reward_control_weight;
        StepResult { reward: -cost, terminated: None }
    }
}
