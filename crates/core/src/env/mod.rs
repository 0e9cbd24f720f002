//! Environments. Each file holds one: its settings, physics, behaviour descriptor and picture.

pub mod acrobot;
pub mod box2d;
pub mod cart_pole;
mod common;
pub mod compiled;
mod entry;
mod fixed;
pub mod game;
pub mod inverted_pendulum;
pub mod lqr;
pub mod maze;
mod motion;
pub mod mountain_car;
pub mod own;
pub mod pendulum;
pub mod point;
#[cfg(test)]
pub mod reservoirs;
pub mod robot;
mod spec;
pub mod swing_up;
mod vector;

pub use common::horizon;
use common::{PARAMETERS, Visibility, gravity, length, mass, strength};
pub use entry::{EnvEntry, Environment, Family};
use fixed::{Dynamics, Episode};
pub(crate) use spec::StateSpace;
pub use spec::{
    Descriptor, EnvSpec, EpisodeEnd, Interface, Notices, Observed, Parameter, RuntimeProblems,
    observed,
};
pub use vector::{Factory, StepContext, StepResult, VectorEnv};
