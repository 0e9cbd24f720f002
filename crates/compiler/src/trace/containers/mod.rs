//! Tuples, lists, dictionaries and NumPy's arrays. They exist only while a file is traced: a tape
//! holds their numbers, and nothing of the containers themselves.

mod arrays;
mod bulk;
mod data;
mod dicts;
mod indexing;
mod sequences;
mod slices;
mod views;

pub use arrays::{Elements, kind_of};
pub use sequences::NEEDS_WINDOW;
