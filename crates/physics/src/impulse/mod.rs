//! A few jointed polygons on uneven ground, moved by sequential impulses as in Box2D 2.3 (Catto,
//! "Iterative Dynamics with Temporal Coherence", 2005). Each lane holds one such figure.
//!
//! A [`World`] takes a step in three stages. It finds where each body touches the ground, solves for
//! the velocities and then the positions, and lastly takes back any move that went into the ground.
//! The solver is most of the work, and runs on lanes. The other stages run a lane at a time, since
//! each lane has its own ground and most bodies are nowhere near it.
//!
//! Box2D's answer has often not converged after all its rounds, so a better solver would give other
//! motions. This one therefore takes the same rounds in the same order. It departs from Box2D in these ways:
//!
//! - A lane stops its rounds once they have all but ceased to change anything.
//! - A body's contacts are ordered from right to left, and not by when their bounding boxes met. If
//!   one touch ends just as another begins, the ending always counts as the later event.
//! - A body touches at most five pieces of ground, and has at most twelve impacts in a step.
//! - Bodies touch only the ground, and never bounce.

mod contact;
mod continuous;
mod ground;
mod impact;
mod joint;
mod manifold;
mod model;
mod plane;
mod polygon;
mod seating;
mod solver;
mod tolerances;
mod touches;
mod world;

pub use ground::{Bounds, Ground};
pub use joint::Motor;
pub use model::{Hinge, Model, Shape};
pub use plane::{Body, Rotation, Vec2};
pub use world::{Events, Inputs, World};
