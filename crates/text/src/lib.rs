//! What evotab says to people: its one error type, and how numbers, lists and tables are written.

pub mod digits;
pub mod error;
pub mod words;
