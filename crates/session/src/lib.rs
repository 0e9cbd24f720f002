//! What the front ends do alike: they open a run or a study, advance it, and report its outcome.
//! A front end only converts these types, and does its own input and output.

#[cfg(not(target_arch = "wasm32"))]
pub mod native;
pub mod run;
pub mod study;
pub mod verification;
