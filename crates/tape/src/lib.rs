//! Tapes: a user's Python as code for lanes. `python/` writes them, and a machine runs them.

pub mod code;
pub mod double;
pub mod machine;
pub mod program;
pub mod register;
mod single;
