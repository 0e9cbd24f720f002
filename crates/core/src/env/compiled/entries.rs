//! The tasks of the templates in `crates/compiler/src/templates/`. A `source` may replace each.

use super::file::WRAPPER_TEMPLATE;
use crate::env::mountain_car::CONTINUOUS;
use crate::env::{EnvEntry, Family};
use evotab_text::error::Error;

/// A spec that sets none of a method's keys is raced. This method and preset are for one that does.
pub const PYTHON: EnvEntry = EnvEntry {
    id: "Python",
    title: "Your Gymnasium file",
    summary: "Paste, drop or write a gym.Env, and it trains here and travels in the link.",
    family: Family::Own,
    settings: &[],
    method: "es",
    preset: "policy=mlp&hidden=16&init=lecun&episodes=4&iterations=200&validation=64",
    make: |_| Err(Error::new("This task is made from its source.")),
};

pub const BALL_BEAM: EnvEntry = EnvEntry {
    id: "BallBeam",
    title: "Ball and beam",
    summary: "Tilt a beam so that the ball comes to rest on its mark.",
    ..PYTHON
};

pub const DRONE: EnvEntry = EnvEntry {
    id: "Drone",
    title: "Planar drone",
    summary: "Fly to a point on two rotors, and hover there.",
    ..PYTHON
};

pub const LANDER: EnvEntry = EnvEntry {
    id: "RocketLander",
    title: "Rocket lander",
    summary: "Set a rocket down on its pad, upright and gently, with one swivelling engine.",
    ..PYTHON
};

pub const WATER_TANK: EnvEntry = EnvEntry {
    id: "WaterTank",
    title: "Water tank",
    summary: "Hold the lower of two tanks at its level with a pump that fills the upper.",
    ..PYTHON
};

pub const GRID_WORLD: EnvEntry = EnvEntry {
    id: "GridWorld",
    title: "Grid world",
    summary: "Find the way to the goal from any square, past walls and a pit.",
    method: "snes",
    ..PYTHON
};

pub const SHAPED_CAR: EnvEntry = EnvEntry {
    id: WRAPPER_TEMPLATE,
    title: "Reward wrapper",
    summary: "The mountain car, paid for gaining energy long before it first sees the flag.",
    settings: CONTINUOUS.settings,
    preset: "policy=linear&episodes=4&iterations=60",
    make: CONTINUOUS.make,
    ..PYTHON
};

/// What the templates of robots share.
const ROBOT: EnvEntry = EnvEntry {
    method: "ars",
    preset: "policy=linear&squash=clip&episodes=1&iterations=200&validation=32&test=200",
    ..PYTHON
};

pub const QUADRUPED: EnvEntry = EnvEntry {
    id: "Quadruped",
    title: "Quadruped",
    summary: "Walk and turn at the commanded rates, whatever the load and the floor's friction.",
    method: "ppo",
    ..ROBOT
};

pub const ARM: EnvEntry = EnvEntry {
    id: "Arm",
    title: "Robot arm",
    summary: "Bring the tip of an arm to a target, and hold it there.",
    ..ROBOT
};

pub const QUADROTOR: EnvEntry = EnvEntry {
    id: "Quadrotor",
    title: "Quadrotor",
    summary: "Fly to a point on four rotors, and hover there.",
    ..ROBOT
};

pub const BALANCER: EnvEntry = EnvEntry {
    id: "Balancer",
    title: "Two-wheeled balancer",
    summary: "Stay upright on two wheels, and near the start.",
    ..ROBOT
};

pub const ANT_WALL: EnvEntry = EnvEntry {
    id: "AntWall",
    title: "Ant behind a wall",
    summary: "Ant is paid for going forwards, which leads it straight into a trap.",
    method: "nsra-es",
    ..ROBOT
};
