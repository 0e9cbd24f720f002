//! One student's line of a class list.

use crate::error::Result;

pub(super) struct Entry {
    pub name: String,
    /// None if nothing was handed in.
    pub link: Option<Result<String>>,
}
