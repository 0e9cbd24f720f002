//! The robots that move in three dimensions, on a free joint.

mod picture;
mod rules;
mod tasks;
#[cfg(test)]
mod tests;

pub use tasks::{ANT, HUMANOID, STANDUP};
