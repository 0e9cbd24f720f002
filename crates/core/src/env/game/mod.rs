//! Environments that several agents play at once.

pub mod beauty;
pub mod differential;
pub mod matrix;
mod particles;
mod rules;
pub mod spread;
mod square;
mod table;
pub mod tag;
#[cfg(test)]
mod tests;

pub use rules::{GameSpec, Goal, Measure};
use rules::{Rules, blind};
use table::{Game, REWARD, Reward};
