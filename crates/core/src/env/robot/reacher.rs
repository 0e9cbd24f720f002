//! An arm of two links that must touch a target.

use super::env::{Robot, Rules, State, sum_of_squares};
use super::picture::Scenery;
use super::settings::{Common, MOTOR, multiple, weight};
use crate::env::{Descriptor, EnvEntry, Environment, Family, StepResult, observed};
use crate::settings::{Role, Values, config, defaults};
use crate::space::Axis;
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_physics::{Param, StepOutputs, mjcf};
use evotab_text::error::Result;
use std::f32::consts::{PI, TAU};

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
/// As in Gymnasium, the target's x and y follow both angles in `qpos`, and have velocities in `qvel`.
const TARGET: usize = 2;
const FOREARM: usize = 2;

fn make(values: &Values) -> Result<Environment> {
    let (config, model) =
        (Reaching::read(values), mjcf::read(evotab_physics::mjcf::models::REACHER)?);
    let mut robot = Robot::new(model, config.common.clone(), [Param::Motor, Param::Damping])?;
    (robot.nq, robot.nv, robot.nuserdata) = (robot.nq + 2, robot.nv + 2, 2);
    robot.multipliers[Param::Motor] = config.motor;
    robot.multipliers[Param::Damping] = config.damping;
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
    Ok(robot.environment(config, spec, Scenery::Table { target: TARGET }))
}

/// Gymnasium sees the fingertip where the last forward pass had it. The `userdata` is how far each
/// angle was from `qpos` then, so that the fingertip follows when a push changes `qpos`.
fn target_to_fingertip(State { engine, qpos, userdata, .. }: &State) -> [Wide; 2] {
    let mut angles = [qpos[0], qpos[1]];
    engine.displace(&mut angles, userdata.iter().copied());
    let [x, y, _] = engine.site_xpos(&angles, FOREARM, [0.11, 0.0, 0.0]);
    [x - qpos[TARGET], y - qpos[TARGET + 1]]
}

impl Rules for Reaching {
    fn reset(&self, rng: &EpisodeRng, State { engine, qpos, qvel, .. }: State) {
        let noise = rng.symmetric();
        engine.displace(qpos, [noise[0] * 0.1, noise[1] * 0.1]);
        (qvel[0], qvel[1]) = (noise[2] * 0.005, noise[3] * 0.005);
        let mut further = rng.uniforms().skip(4);
        if let Some((area, turns)) = further.next().zip(further.next()) {
            let (radius, (sin, cos)) = (area.sqrt() * FURTHEST_TARGET, sin_cos(turns * TAU));
            (qpos[TARGET], qpos[TARGET + 1]) = (radius * cos, radius * sin);
        }
    }

    fn observe(&self, state: State, obs: &mut [Wide]) {
        let State { qpos, qvel, .. } = &state;
        ((obs[2], obs[0]), (obs[3], obs[1])) = (sin_cos(qpos[0]), sin_cos(qpos[1]));
        obs[4..8].copy_from_slice(&[qpos[TARGET], qpos[TARGET + 1], qvel[0], qvel[1]]);
        [obs[8], obs[9]] = target_to_fingertip(&state);
    }

    fn reward(&self, state: State, action: &[Wide], outputs: &StepOutputs) -> StepResult {
        for joint in 0..2 {
            state.userdata[joint] = outputs.forward_qpos[joint] - state.qpos[joint];
        }
        let [x, y] = target_to_fingertip(&state);
        let cost = (x * x + y * y).sqrt() * self.reward_dist_weight
            + sum_of_squares(action) * self.reward_control_weight;
        StepResult { reward: -cost, terminated: None }
    }
}
