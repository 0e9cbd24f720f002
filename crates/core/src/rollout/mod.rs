//! Plays episodes: in batches on lanes and threads, or one at a time with every step kept.

mod batch;
mod budget;
pub mod conditions;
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

pub use batch::{Batch, GameScores};
pub use budget::Budget;
pub use conditions::Conditions;
pub use policies::PolicyBatch;
pub use probe::probe_actions;
pub use record::Record;
pub use sampling::Sampling;
pub use stepper::Stepper;
pub use task::Task;
pub use trace::{Trace, Transition, trace};
pub use trajectory::Trajectory;
