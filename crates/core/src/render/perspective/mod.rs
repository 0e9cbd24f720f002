//! Pictures in three dimensions.

pub(crate) mod camera;
pub(crate) mod figure;
pub(crate) mod floor;
pub(crate) mod solids;
