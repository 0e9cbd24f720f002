//! What a trimmed file has in place of the parts that were left out.

/// Stands where code was that was never run.
pub(super) const RAISE: &str =
    "raise NotImplementedError('left out of the link; ask its sender for the whole file')";
/// Stands where a value was. It is unknown, so a task that came to need it would be refused.
pub(crate) const LEFT_OUT: &str = "LEFT_OUT";
pub(crate) const WHY_LEFT_OUT: &str = "This was left out of the link, because the run did not need it. \
                                       Ask the sender for the whole file.";
