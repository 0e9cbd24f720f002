//! The four tasks' settings and entries.

use super::env::{LanderEnv, WalkerEnv};
use super::figure::{BODY, STEPS_PER_SECOND};
use super::lander::{self, Lander, TOUCHDOWN_IN_STATE};
use super::pictures::{LanderPicture, WalkerPicture};
use super::terrain::{self, Terrain};
use super::walker::{self, RAYS, Walker};
use crate::env::{
    Descriptor, EnvEntry, EnvSpec, Environment, Family, Observed, PARAMETERS, VectorEnv,
    Visibility, horizon, observed, strength,
};
use crate::settings::{Role, Setting, Values, config, defaults};
use crate::space::{Actions, Axis};
use std::sync::Arc;

config! {
    struct LanderConfig {
        gravity: f32 = Setting::real("Gravity", -12.0, 0.0)
            .default("-10")
            .role(Role::Varied)
            .help("In m/s². It is negative, as in Gymnasium, because it pulls downwards."),
        main_engine_power: f32 = strength("Main engine", "13")
            .role(Role::Varied)
            .help("The strength of the engine that lifts the lander."),
        side_engine_power: f32 =
            strength("Side engines", "0.6").help("The strength of the engines that tilt the lander."),
        enable_wind: bool = Setting::switch("Wind", false)
            .help("Whether gusts push and turn the lander while it is in the air."),
        wind_power: Option<f32> = Setting::real("Wind power", 0.0, 100.0)
            .default("15")
            .only_when("enable-wind", &["on"])
            .help("The wind's strongest push in newtons. Gymnasium recommends at most 20."),
        turbulence_power: Option<f32> = Setting::real("Turbulence", 0.0, 10.0)
            .default("1.5")
            .only_when("enable-wind", &["on"])
            .help("The wind's strongest torque in newton metres. Gymnasium recommends at most 2."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("1000"),
    }
}

config! {
    struct WalkerConfig {
        motors_torque: f32 = strength("Motors", "80")
            .role(Role::Varied)
            .help("The most torque at each hip and knee, in newton metres."),
        friction: f32 = Setting::real("Friction", 0.0, 10.0)
            .default("1")
            .role(Role::Varied)
            .help("What the usual friction between the walker and the ground is multiplied by."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("1600"),
    }
}

pub(crate) const LANDER: EnvEntry = EnvEntry {
    id: "LunarLander-v3",
    title: "Lunar lander",
    summary: "Fire one engine at a time to land gently between the flags.",
    family: Family::Box2d,
    settings: LanderConfig::SETTINGS,
    method: "cma-es",
    preset: "policy=linear&filter=off&episodes=8&iterations=100&validation=32",
    make: |values| Ok(make_lander(values, false)),
};

pub(crate) const CONTINUOUS_LANDER: EnvEntry = EnvEntry {
    id: "LunarLanderContinuous-v3",
    title: "Lunar lander, continuous",
    summary: "Throttle the engines to land gently between the flags.",
    make: |values| Ok(make_lander(values, true)),
    ..LANDER
};

pub(crate) const WALKER: EnvEntry = EnvEntry {
    id: "BipedalWalker-v3",
    title: "Bipedal walker",
    summary: "Walk to the end of uneven ground without falling, and with little effort.",
    family: Family::Box2d,
    settings: WalkerConfig::SETTINGS,
    method: "ppo",
    preset: "policy=linear&episodes=2&iterations=300&validation=16&test=200",
    make: |values| Ok(make_walker(values, terrain::meadow)),
};

pub(crate) const HARDCORE_WALKER: EnvEntry = EnvEntry {
    id: "BipedalWalkerHardcore-v3",
    title: "Bipedal walker, hardcore",
    summary: "Walk over stumps, pits and stairs without falling.",
    settings: defaults!(WalkerConfig, horizon = "2000"),
    make: |values| Ok(make_walker(values, terrain::obstacle_course)),
    ..WALKER
};

/// Fills in what the two tasks have in common.
fn complete(spec: &mut EnvSpec, state_size: usize, parameters: Visibility, target: f64) {
    (spec.state.size, spec.state.notes) = (state_size, state_size - BODY);
    spec.physics.shows_parameters = parameters == Visibility::Shown;
    spec.scoring.reward_threshold = target;
    spec.scoring.threshold_is_fixed = true;
    spec.display.step_seconds = 1.0 / STEPS_PER_SECOND;
}

fn make_lander(values: &Values, is_continuous: bool) -> Environment {
    let config = LanderConfig::read(values);
    let observations = observed(&[
        ("x", 0.5),
        ("height", 1.0),
        ("x velocity", 0.5),
        ("vertical velocity", 0.5),
        ("angle", 0.3),
        ("angular velocity", 0.3),
        ("right leg down", 1.0),
        ("left leg down", 1.0),
    ]);
    let behaviour = vec![
        Descriptor::final_state(TOUCHDOWN_IN_STATE, Axis::within("x at touchdown", 1.0)),
        Descriptor::final_state(
            TOUCHDOWN_IN_STATE + 1,
            Axis::new("velocity at touchdown", -3.0, 0.0),
        ),
    ];
    let actions = if is_continuous { Actions::within(1.0, 2) } else { Actions::Discrete(4) };
    let mut spec = EnvSpec::new(observations, actions, behaviour, config.horizon);
    complete(&mut spec, lander::STATE, config.parameters, 200.0);
    spec.step_cost = 10_000;
    spec.display.chart_floor = Some(-400.0);

    let wind = config.wind_power.zip(config.turbulence_power);
    let conditions = lander::Conditions {
        gravity: config.gravity,
        main_engine: config.main_engine_power,
        side_engine: config.side_engine_power,
        wind: wind.filter(|_| config.enable_wind).map(<[f32; 2]>::from),
    };
    let model = lander::model();
    let picture = LanderPicture { model: model.clone(), is_continuous };
    let factory = Arc::new(move || -> Box<dyn VectorEnv> {
        Box::new(LanderEnv { task: Lander::new(model.clone(), conditions), is_continuous })
    });
    Environment { spec, factory, render: Some(Arc::new(picture)) }
}

fn make_walker(values: &Values, terrain: Terrain) -> Environment {
    let config = WalkerConfig::read(values);
    let mut observations = observed(&[
        ("hull angle", 0.3),
        ("hull angular velocity", 0.05),
        ("x velocity", 0.3),
        ("vertical velocity", 0.1),
    ]);
    let mut behaviour = Vec::new();
    for leg in ["far", "near"] {
        let parts = ["hip", "hip velocity", "knee", "knee velocity", "foot down"];
        observations.extend(parts.map(|part| Observed::unit(format!("{leg} {part}"))));
        let axis = Axis::new(format!("{leg} foot's time on the ground"), 0.0, 1.0);
        behaviour.push(Descriptor::mean_observation(observations.len() - 1, axis));
    }
    observations.extend((1..=RAYS).map(|ray| Observed::unit(format!("ray {ray}"))));
    let mut spec = EnvSpec::new(observations, Actions::within(1.0, 4), behaviour, config.horizon);
    complete(&mut spec, walker::STATE, config.parameters, 300.0);
    spec.step_cost = 40_000;

    let conditions =
        walker::Conditions { terrain, torque: config.motors_torque, friction: config.friction };
    let model = walker::model();
    let picture = WalkerPicture { model: model.clone(), terrain };
    let factory = Arc::new(move || -> Box<dyn VectorEnv> {
        Box::new(WalkerEnv { task: Walker::new(model.clone(), conditions) })
    });
    Environment { spec, factory, render: Some(Arc::new(picture)) }
}
