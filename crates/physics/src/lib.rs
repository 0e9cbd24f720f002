//! Robots with MuJoCo's physics (Todorov, Erez and Tassa, 2012), one robot in each lane. Whatever
//! MuJoCo has a name for has that name here.
//!
//! [`mjcf`] reads a file into a [`model::Model`], which is three-dimensional and suits any engine.
//! A task simulates it through [`Engine`]. Behind that is [`planar`], whose comment explains the method.

mod constraint;
mod engine;
pub mod mjcf;
pub mod model;
mod multipliers;
pub mod planar;
mod refusal;
mod spatial;

pub use engine::{Engine, StepOutputs};
pub use multipliers::{Multipliers, Param};
pub use planar::Simulation;
