//! Planar robots with MuJoCo's physics (Todorov, Erez and Tassa, 2012), a robot in each lane.
//!
//! MuJoCo's acceleration minimises a convex, piecewise quadratic cost (Todorov, 2014), so any
//! solver that converges gives its answer. docs/robots.md describes this one.

mod blocks;
mod dense;
mod floor;
pub(crate) mod frames;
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

/// The lanes that are solved together. More hide the sweep's latency, but all of them wait for
/// the one with most contacts. No result depends on the number.
type Group = crate::math::Vector;
type Flags = <Group as crate::math::lanes::Lanes>::Bits;
