//! Marking homework: a class list is read, and each link in it is checked against the
//! assignment and trained again.

mod cells;
mod columns;
mod links;
#[cfg(test)]
mod list_tests;
mod mark;
mod marking;
mod roster;
mod rules;
#[cfg(test)]
mod tests;

pub use columns::{ColumnChoice, Sheet};
use mark::{Mark, Status};
pub use mark::{marks_csv, marks_table, tally};
pub use marking::Marking;
pub use roster::Roster;
pub use rules::Assignment;
