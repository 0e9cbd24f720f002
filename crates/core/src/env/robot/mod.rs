//! Gymnasium's planar MuJoCo tasks (Towers et al., 2024), as models and rules for one engine.

mod balancing;
pub mod damage;
mod figure;
mod fit;
mod lanes;
mod picture;
mod reacher;
mod running;
mod settings;
pub mod source;
mod surroundings;
#[cfg(test)]
mod tests;

pub use balancing::{DOUBLE_PENDULUM, PENDULUM};
pub use reacher::REACHER;
#[cfg(target_arch = "wasm32")]
pub use running::mjcf_of;
pub use running::{CHEETAH, HOPPER, SWIMMER, WALKER};
#[cfg(not(target_arch = "wasm32"))]
pub use running::{USUAL_BASE, check_base};
