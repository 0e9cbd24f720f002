//! What a person does to an episode on show, and how that is drawn. Nothing here reaches a run.

mod hand;
mod performer;

pub use hand::Hand;
pub use performer::{Performer, action_names};
