//! Plays episodes: in batches on lanes and threads, or one at a time with every step kept.

mod batch;
pub(crate) mod conditions;
mod episodes;
mod game;
mod general;
mod hand;
mod kernel;
pub(crate) mod own;
mod player;
mod probe;
mod record;
mod stepper;
mod task;
#[cfg(test)]
mod tests;
mod trace;
mod worlds;

pub(crate) use batch::{Batch, Budget, PolicyBatch};
pub(crate) use conditions::Conditions;
pub(crate) use game::{Match, Standing};
pub(crate) use general::{Trajectory, sample};
pub(crate) use hand::Hand;
pub(crate) use probe::probe_actions;
pub(crate) use record::Record;
pub(crate) use stepper::Stepper;
pub(crate) use task::{Environment, Task};
pub(crate) use trace::{Trace, Transition, trace};
