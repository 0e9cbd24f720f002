//! Tapes are compiled Python: code over registers, with one episode in each SIMD
//! lane. The crate `evotab-compiler` writes them, and a `Machine` runs them.

pub mod code;
pub mod double;
pub mod machine;
pub mod program;
pub mod project;
pub mod register;
mod single;
