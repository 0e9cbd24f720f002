//! How large a model may be.

pub const LONGEST: usize = 200_000;
pub const MOST_JOINTS: usize = 32;
pub(super) const MOST_GEOMS: usize = 96;
pub(super) const MOST_BODIES: usize = 96;
pub(super) const MOST_NODES: u32 = 3000;
