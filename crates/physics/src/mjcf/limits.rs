//! How large a model may be.

pub const LONGEST: usize = 1_000_000;
pub const MOST_JOINTS: usize = 32;
pub(super) const MOST_GEOMS: usize = 96;
pub(super) const MOST_BODIES: usize = 96;
pub(super) const MOST_NODES: u32 = 30_000;

/// These hold for a model that a task of the user's own loads.
pub mod compiled {
    pub const MOST_DOFS: usize = 120;
    pub const MOST_BODIES: usize = 256;
    pub const MOST_GEOMS: usize = 1024;
    /// It holds for sites, actuators, sensors and keyframes, each on their own.
    pub const MOST_OTHERS: usize = 256;
    pub const MOST_PAIRS: usize = 30_000;
    pub const MOST_FILES: usize = 64;
}
