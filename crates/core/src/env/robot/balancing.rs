//! One pole, or two, on a cart.

use super::env::{Robot, Rules, State, add_reset_noise};
use super::picture::Scenery;
use super::settings::{Common, EARTHS_GRAVITY, GRAVITY, MOTOR, RESET_NOISE, multiple, weight};
use crate::env::{Descriptor, EnvEntry, Environment, Family, StepResult, observed};
use crate::settings::{Role, Values, config, defaults};
use crate::space::Axis;
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_physics::{Param, StepOutputs, mjcf};
use evotab_text::error::Result;

config! {
    struct Balancing {
        reset_noise_scale: f32 = RESET_NOISE,
        gravity: f32 = GRAVITY,
        motor: f32 = MOTOR,
        cart_mass: f32 = multiple("Cart mass", 0.01, "Times the model's.").role(Role::Varied),
        pole_mass: f32 = multiple("Pole mass", 0.01, "Times the model's.").role(Role::Varied),
        common: Common,
    }
}

config! {
    struct TwoPoles {
        healthy_reward: f32 = weight("Bonus for health", "10", "For each step that ends with the tip above 1 m."),
        balancing: Balancing,
    }
}

pub const PENDULUM: EnvEntry = EnvEntry {
    id: "InvertedPendulum-v5",
    title: "Inverted pendulum (MuJoCo)",
    summary: "Keep a pole upright on a cart, with MuJoCo's own physics.",
    family: Family::Robot,
    settings: defaults!(Balancing, reset_noise_scale = "0.01", frame_skip = "2"),
    method: "cma-es",
    preset: "policy=linear&squash=clip&sigma=0.1&population=30&episodes=2&iterations=30&validation=16&test=100",
    make: make_single,
};

pub const DOUBLE_PENDULUM: EnvEntry = EnvEntry {
    id: "InvertedDoublePendulum-v5",
    title: "Inverted double pendulum",
    summary: "Balance one pole on top of another, by pushing the cart under them.",
    family: Family::Robot,
    settings: defaults!(TwoPoles, frame_skip = "5"),
    method: "cma-es",
    preset: "policy=linear&squash=clip&bias=none&filter=off&sigma=0.3&population=30&episodes=8&iterations=150&validation=64&test=100",
    make: make_double,
};

impl Balancing {
    fn robot(&self, mjcf: &str) -> Result<Robot> {
        let mut model = mjcf::read(mjcf)?;
        model.scale_gravity(self.gravity / EARTHS_GRAVITY);
        let mut robot =
            Robot::new(model, self.common.clone(), [Param::TorsoMass, Param::LimbMass])?;
        robot.multipliers[Param::TorsoMass] = self.cart_mass;
        robot.multipliers[Param::LimbMass] = self.pole_mass;
        robot.multipliers[Param::Motor] = self.motor;
        Ok(robot)
    }
}

fn behaviour() -> Vec<Descriptor> {
    vec![
        Descriptor::final_state(0, Axis::within("final position", 1.0)),
        Descriptor::final_state(1, Axis::within("final angle", 0.6)),
    ]
}

fn make_single(values: &Values) -> Result<Environment> {
    let config = Balancing::read(values);
    let (robot, horizon) =
        (config.robot(evotab_physics::mjcf::models::PENDULUM)?, config.common.horizon);
    let observations = observed(&[
        ("position", 0.5),
        ("angle", 0.1),
        ("velocity", 1.0),
        ("angular velocity", 1.0),
    ]);
    let mut spec = robot.spec(observations, behaviour());
    spec.scoring.reward_threshold = f64::from(horizon * 95) / 100.0;
    spec.scoring.threshold_is_fixed = false;
    spec.scoring.return_range = [0.0, horizon.into()];
    Ok(robot.environment(config, spec, Scenery::Rail))
}

impl Rules for Balancing {
    fn reset(&self, rng: &EpisodeRng, state: State) {
        add_reset_noise(rng, state, self.reset_noise_scale, false);
    }

    fn observe(&self, State { qpos, qvel, .. }: State, obs: &mut [Wide]) {
        obs[..4].copy_from_slice(&[qpos[0], qpos[1], qvel[0], qvel[1]]);
    }

    fn reward(&self, state: State, _: &[Wide], _: &StepOutputs) -> StepResult {
        let fallen = state.qpos[1].magnitude().above(Wide::splat(0.2));
        StepResult { reward: Wide::splat(1.0).masked(!fallen), terminated: Some(fallen) }
    }
}

fn make_double(values: &Values) -> Result<Environment> {
    let config = TwoPoles::read(values);
    let robot = Robot {
        nuserdata: 1,
        ..config.balancing.robot(evotab_physics::mjcf::models::DOUBLE_PENDULUM)?
    };
    let observations = observed(&[
        ("position", 0.5),
        ("sin lower angle", 0.2),
        ("sin upper angle", 0.2),
        ("cos lower angle", 1.0),
        ("cos upper angle", 1.0),
        ("velocity", 1.0),
        ("lower angular velocity", 2.0),
        ("upper angular velocity", 2.0),
        ("force of the rail's end", 10.0),
    ]);
    let mut spec = robot.spec(observations, behaviour());
    spec.scoring.reward_threshold = 9100.0;
    Ok(robot.environment(config, spec, Scenery::Rail))
}

/// The `userdata` is the force of the rail's end on the cart.
impl Rules for TwoPoles {
    fn reset(&self, rng: &EpisodeRng, state: State) {
        add_reset_noise(rng, state, self.balancing.reset_noise_scale, true);
    }

    fn observe(&self, State { qpos, qvel, userdata, .. }: State, obs: &mut [Wide]) {
        obs[0] = qpos[0];
        ((obs[1], obs[3]), (obs[2], obs[4])) = (sin_cos(qpos[1]), sin_cos(qpos[2]));
        for (seen, value) in obs[5..].iter_mut().zip(qvel.iter().chain(&*userdata)) {
            *seen = value.within(Wide::splat(10.0));
        }
    }

    fn reward(&self, state: State, _: &[Wide], outputs: &StepOutputs) -> StepResult {
        const UPPER_POLE: usize = 3;
        let State { engine, qvel, userdata, .. } = state;
        userdata[0] = outputs.limit_force;
        let [x, _, z] = engine.site_xpos(&outputs.forward_qpos, UPPER_POLE, [0.0, 0.0, 0.6]);
        let fallen = z.not_above(Wide::splat(1.0));
        let dist_penalty = x * x * 0.01 + (z - 2.0) * (z - 2.0);
        let vel_penalty = qvel[1] * qvel[1] * 1e-3 + qvel[2] * qvel[2] * 5e-3;
        let bonus = Wide::splat(self.healthy_reward).masked(!fallen);
        StepResult { reward: bonus - dist_penalty - vel_penalty, terminated: Some(fallen) }
    }
}
