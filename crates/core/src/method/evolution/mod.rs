//! Methods that follow reward alone.

pub(super) mod adam;
pub mod ars;
pub(super) mod cma;
pub mod cma_es;
pub mod es;
pub mod ga;
pub mod pgpe;
pub mod random;
pub mod sep_cma_es;
pub mod snes;
