//! Meshes and height fields.
//!
//! MuJoCo collides a mesh as its convex hull, and needs only a few integrals of the rest. So a file
//! of many megabytes is boiled down to a [`Digest`] when it joins a project, and links carry that.

mod digest;
mod files;
mod hull;
mod support;
mod terrain;

pub use digest::{Digest, Weighing};
pub use files::{ENDINGS, digested};
pub use hull::Hull;
pub(crate) use terrain::MOST_POINTS;
pub use terrain::{Elevations, HeightField};
