//! Program slicing. A link or a report holds only the part of a file that training needs.
//!
//! `slice.rs` proposes what to leave out, from the names that the rest reads. The shorter file is
//! then compiled, and whatever proves to be needed after all is found by bisection and put back.

mod coverage;
mod equivalence;
mod files;
mod needs;
mod slice;
mod text;

pub use coverage::Coverage;
pub use equivalence::are_equivalent;
pub use files::without_unread_data;
pub use text::code_hash;

use evotab_tape::program::Program;
use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;
use ruff_text_size::TextRange;
use slice::Slice;

/// This replaces code that was never traced.
pub const RAISE: &str =
    "raise NotImplementedError('left out of the link; ask its sender for the whole file')";
/// This replaces a value. It is poison, so a task that came to need it would be refused.
pub const LEFT_OUT: &str = "LEFT_OUT";
pub const WHY_LEFT_OUT: &str = "This was left out of the link, because the run did not need it. \
                                       Ask the sender for the whole file.";

/// Gives a shorter text and what `compile` gave for it, or `None` if there is nothing to cut. It
/// fails if no proposed slice is equivalent. `compile` gives `None` for a text that is another
/// task, and an error once its fuel has run out.
pub fn trimmed<T>(
    source: &str,
    parsed: &Parsed<ModModule>,
    (program, coverage): (&Program, &Coverage),
    compile: &mut dyn FnMut(&str) -> Result<Option<T>, ()>,
) -> Result<Option<(String, T)>, ()> {
    let slice = |kept: &[TextRange]| {
        Slice::of(source, parsed, program, coverage, &kept.iter().copied().collect())
    };
    let mut best = Err(());
    let mut works = |kept: &[TextRange]| {
        let text = text::written(source, parsed, &slice(kept));
        if text == source.trim_end() {
            best = Ok(None);
        } else {
            let Some(compiled) = compile(&text)? else { return Ok(false) };
            best = Ok(Some((text, compiled)));
        }
        Ok(true)
    };
    if works(&[]) == Ok(false) {
        // What is put back may bring more parts into view.
        let mut doubtful: Vec<TextRange> = Vec::new();
        loop {
            let mut more = slice(&doubtful).left_out;
            more.retain(|it| !doubtful.contains(it));
            if more.is_empty() {
                break;
            }
            doubtful.extend(more);
        }
        // A prefix of these is put back, so texts come last: they are the likeliest to be private.
        doubtful.sort_by_key(|&it| (source[it].contains(['"', '\'']), it.start(), it.len()));
        bisect(doubtful, &mut works).unwrap_or_default();
    }
    best
}

/// Tries ever fewer of these parts, of which at least one is needed. The last try that works has the fewest.
fn bisect(
    mut doubtful: Vec<TextRange>,
    works: &mut dyn FnMut(&[TextRange]) -> Result<bool, ()>,
) -> Result<(), ()> {
    let (mut needed, mut is_done) = (Vec::new(), !works(&doubtful)?);
    while !is_done {
        let mut too_few = 0;
        while doubtful.len() > too_few + 1 {
            let middle = too_few.midpoint(doubtful.len());
            if works(&[&needed, &doubtful[..middle]].concat())? {
                doubtful.truncate(middle);
            } else {
                too_few = middle;
            }
        }
        needed.extend(doubtful.pop());
        is_done = doubtful.is_empty() || works(&needed)?;
    }
    Ok(())
}
