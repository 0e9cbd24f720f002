//! Planar robots with MuJoCo's physics (Todorov, Erez and Tassa, 2012), a robot in each lane.
//!
//! MuJoCo's acceleration minimises a convex, piecewise quadratic cost (Todorov, 2014), so any
//! solver that converges gives its answer. docs/robots.md describes this one.

mod actuators;
mod blocks;
mod dense;
mod few;
mod floor;
pub mod frames;
mod group;
mod integrate;
mod limits;
pub mod mjcf;
pub mod model;
mod pairs;
mod rows;
pub mod scales;
mod simulation;
mod solver;
mod sweep;
pub mod xy;

pub use simulation::{Aftermath, Simulation};
