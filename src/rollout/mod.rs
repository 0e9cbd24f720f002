//! Plays episodes: in batches on lanes and threads, or one at a time with every step kept.

mod batch;
mod budget;
pub(crate) mod conditions;
mod episodes;
mod perturbed;
mod policies;
mod probe;
mod queue;
mod record;
mod runner;
mod sampling;
mod stepper;
mod task;
#[cfg(test)]
mod tests;
mod trace;
mod trajectory;
mod worker;
mod workers;

pub(crate) use batch::{Batch, Standing};
pub(crate) use budget::Budget;
pub(crate) use conditions::Conditions;
pub(crate) use policies::PolicyBatch;
pub(crate) use probe::probe_actions;
pub(crate) use record::Record;
pub(crate) use sampling::Sampling;
pub(crate) use stepper::Stepper;
pub(crate) use task::Task;
pub(crate) use trace::{Trace, Transition, trace};
pub(crate) use trajectory::Trajectory;
