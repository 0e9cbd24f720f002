//! The engine for any model that a user's task loads: several trees, all four kinds of joint, and all
//! shapes. It computes with MuJoCo's own arrays, so each lane may have its own masses and frictions.
//!
//! Each degree of freedom moves one *link*, and link 0 is the world. A ball joint is three links, of
//! which only the last has mass. Spatial vectors (Featherstone, *Rigid Body Dynamics Algorithms*, 2008)
//! are in the world's axes, each about its own link's origin. So a pass along the tree only shifts
//! them, and a small link far from the others keeps its digits in `f32`.
//!
//! A [`Plan`] is constant, and a `Data` holds all that changes. Read `forward.rs` first, which lists
//! the stages of a step, and then `solver.rs`.

mod actuation;
mod articulated;
mod collision;
mod cone;
mod contacts;
mod coupling;
mod data;
mod dynamics;
mod equalities;
mod forward;
mod implicit;
mod kinematics;
mod limits;
mod outputs;
mod plan;
mod rays;
mod rows;
mod sensors;
mod simulation;
mod solver;
mod tendons;

pub use plan::Plan;
pub use simulation::{Call, Simulation};
