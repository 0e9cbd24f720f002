//! Gymnasium's Box2D tasks (Towers et al., 2024), on the impulse engine.

mod entries;
mod env;
mod figure;
mod lander;
mod pictures;
#[cfg(test)]
mod recordings;
mod terrain;
#[cfg(test)]
mod tests;
mod walker;

pub(crate) use entries::{CONTINUOUS_LANDER, HARDCORE_WALKER, LANDER, WALKER};
