//! Gymnasium's MuJoCo tasks (Towers et al., 2024), each as a model and its rules. The rules reach the
//! physics only through `Engine`. Only the picture knows that these robots are planar.

mod balancing;
pub mod damage;
mod env;
mod figure;
mod fit;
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
