//! The meaning of Python's statements and expressions, with one file for each kind.

mod attributes;
mod calls;
mod comprehensions;
mod expressions;
mod imports;
mod modules;
mod operators;
mod statements;

pub use calls::{Arguments, plain_parameters};
