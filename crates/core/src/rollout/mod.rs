//! Plays episodes: in batches on lanes and threads, or one at a time with every step kept.

mod batch;
mod budget;
pub mod conditions;
mod episodes;
mod perturber;
mod probe;
mod queue;
mod record;
mod runner;
mod step_loop;
mod stepper;
mod task;
#[cfg(test)]
mod tests;
mod trace;
mod trajectory;
mod workers;

pub use batch::{Batch, GameScores, PolicyBatch};
pub use budget::Budget;
pub use conditions::Conditions;
pub use probe::probe_actions;
pub use record::Record;
pub use step_loop::{StepKernel, StepLoop};
pub use stepper::Stepper;
pub use task::Task;
pub use trace::{Trace, Transition, trace};
pub use trajectory::{Sampling, Trajectory};
