//! Planar robots with MuJoCo's physics (Todorov, Erez and Tassa, 2012), a robot in each lane.
//!
//! MuJoCo's acceleration minimises a convex, piecewise quadratic cost (Todorov, 2014), so any
//! solver that converges gives its answer. docs/robots.md describes this one.

mod actuators;
mod blocks;
mod dense;
mod few;
mod floor;
pub(crate) mod frames;
mod group;
mod integrate;
mod limits;
pub(crate) mod mjcf;
pub(crate) mod model;
mod pairs;
mod rows;
pub(crate) mod scales;
mod simulation;
mod solver;
mod sweep;
pub(crate) mod xy;

pub(crate) use simulation::{Aftermath, Simulation};
