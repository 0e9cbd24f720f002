//! Methods that also seek different behaviour.

mod archive;
mod bandit;
pub mod cma_mae;
pub mod dvd;
mod grid;
mod kernel;
pub mod map_elites;
mod members;
pub mod ns_es;
pub mod ns_ga;
#[cfg(test)]
mod tests;

pub use grid::Grid;
