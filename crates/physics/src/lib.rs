//! Robots with MuJoCo's physics (Todorov, Erez and Tassa, 2012), one robot in each lane. Whatever
//! MuJoCo has a name for has that name here.
//!
//! [`mjcf`] reads a file into a [`model::Model`], which is three-dimensional and suits any engine.
//! A task simulates it through [`Engine`]. Behind that are [`planar`] and [`spatial`], whose
//! comments explain the method.
//!
//! A user's own `MujocoEnv` sees much more of MuJoCo. [`mjcf::compiled`] reads its model into an
//! [`mj_model::MjModel`], which has MuJoCo's arrays, and [`general`] simulates that.

/// Runs work as a function of its own, which is compiled for the instructions of the lanes `L`.
/// Whatever it calls must be `#[inline(always)]`, or that would be compiled without them.
macro_rules! out_of_line {
    ($work:expr) => {
        L::out_of_line(
            #[inline(always)]
            || $work,
        )
    };
}

/// Repeats a statement for each index of a spatial vector. LLVM would leave nested loops rolled up.
macro_rules! each_of_six {
    (|$index:ident| $body:expr) => {
        each_of_six!($index, $body, 0 1 2 3 4 5)
    };
    ($index:ident, $body:expr, $($value:literal)*) => {{
        $({
            let $index: usize = $value;
            $body;
        })*
    }};
}

#[macro_use]
mod widths;

mod actuation;
mod algebra;
mod capsules;
mod constraint;
mod engine;
pub mod fields;
mod fixed_vec;
pub mod general;
pub mod geometry;
pub mod impulse;
mod invweight;
pub mod mesh;
pub mod mj_model;
pub mod mjcf;
pub mod model;
mod multipliers;
mod narrow;
pub mod planar;
mod polytope;
mod quaternion;
mod refusal;
mod rigid;
pub mod shortcut;
mod simulation;
pub mod spatial;

pub use engine::Engine;
pub use multipliers::{Multipliers, Param};
pub use simulation::{BodyOutputs, Simulation, StepOutputs};
