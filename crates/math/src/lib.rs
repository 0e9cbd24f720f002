//! Arithmetic that gives the same bits on every target.

#[cfg(target_arch = "x86_64")]
pub mod avx;
pub mod bounds;
pub mod cholesky;
pub mod doubles;
pub mod elementary;
pub mod inference;
pub mod lanes;
pub mod matrix;
pub mod neighbours;
mod pack;
pub mod parallel;
pub mod random;
pub mod stats;
pub mod stopwatch;
mod threefry;

pub use pack::Vector;

/// The lanes that batches are played on. Four vectors in flight hide the latency of the
/// physics; no result depends on the number.
pub type Wide = pack::Pack<4>;
/// For each of a batch's lanes, a whole number or a flag.
pub type Mask = pack::PackBits<4>;
/// The samples of a gradient, one in each lane. Its width fixes the order of sums, and so the bits.
pub type Block = pack::Pack<8>;
