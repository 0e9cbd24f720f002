//! The engine for robots that move in three dimensions.
//!
//! A free joint moves the *root*, which is link 0. It carries a tree of hinges, each of which
//! rotates one more link. A [`Model`] is constant, and a `Data` holds all that changes. Read
//! `forward.rs` first, which lists the stages of a step, and then `solver.rs`.
//!
//! Every position is measured from the root, in the world's axes, and so is every spatial vector
//! (Featherstone, *Rigid Body Dynamics Algorithms*, 2008). So a pass along the tree transforms
//! nothing, and an `f32` keeps its digits however far the robot has run.

mod articulated;
mod data;
mod derive;
mod floor;
mod forward;
mod kinematics;
mod limits;
mod model;
mod pair_forces;
mod pairs;
mod sensors;
mod simulation;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use kinematics::normalize_quaternion;
pub use model::{Model, PlacedCapsule};
pub(crate) use simulation::Simulation;
