//! Environments. Each file holds one: its settings, physics, behaviour descriptor and picture.

mod common;
mod entry;
mod fixed;
pub(crate) mod game;
mod motion;
pub(crate) mod own;
#[cfg(test)]
pub(crate) mod reservoirs;
mod spec;
mod vector;

pub(crate) use common::horizon;
use common::{PARAMETERS, Visibility, gravity, length, mass, strength};
pub(crate) use entry::{EnvEntry, Environment, Family};
use fixed::Dynamics;
pub(crate) use spec::{Descriptor, Ending, EnvSpec, Interface, Mishaps, Observed, observed};
pub(crate) use vector::{Factory, Stepped, Tick, Totals, VectorEnv, Weakness};

crate::register::register!(EnvEntry {
    cart_pole: [CART_POLE],
    pendulum: [PENDULUM],
    acrobot: [ACROBOT],
    mountain_car: [DISCRETE, CONTINUOUS],
    swing_up: [SWING_UP],
    inverted_pendulum: [INVERTED_PENDULUM],
    lqr: [LQR],
    point: [ORIGINAL, WIDE],
    maze: [MEDIUM, HARD, DRAWN],
    robot: [HOPPER, CHEETAH, WALKER, SWIMMER, REACHER, PENDULUM, DOUBLE_PENDULUM],
    compiled: [PYTHON, BALL_BEAM, DRONE, LANDER, WATER_TANK, GRID_WORLD, SHAPED_CAR],
});
