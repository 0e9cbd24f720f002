//! Tasks that are Gymnasium files: a user's own, the templates, and wrappers round a built-in task.

pub mod compiler;
mod entries;
mod file;
mod lanes;
mod physics;
mod picture;
mod probe;
pub mod project;
mod robot_picture;
pub mod settings;
mod task;
#[cfg(test)]
mod tests;

pub use entries::{
    ANT_WALL, ARM, BALANCER, BALL_BEAM, DRONE, GRID_WORLD, LANDER, PYTHON, QUADROTOR, QUADRUPED,
    SHAPED_CAR, WATER_TANK,
};
pub use file::File;
pub use settings::{SOURCE, is_files_key, packed};
pub use task::actions_of;
