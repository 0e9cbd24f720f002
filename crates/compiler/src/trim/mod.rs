//! A file without what training does not need. That is all that a link or a report holds of it.
//!
//! `slice.rs` proposes what to leave out, from the names that the rest reads. The shorter file is
//! then compiled, and whatever proves to be needed after all is found by bisection and put back.

mod meaning;
mod needs;
mod reach;
mod slice;
pub(super) mod stand_ins;
mod text;

use super::notes::Reach;
use evotab_tape::program::Program;
use ruff_python_ast::ModModule;
use ruff_python_parser::Parsed;
use ruff_text_size::TextRange;
use slice::Slice;

pub(super) use meaning::are_alike;
pub(super) use text::essence;

/// A shorter text and what `compile` gave for it, if there is one. It fails if nothing can be left out
/// though something should be. `compile` gives nothing for a
/// text that is another task, and an error once it has done enough work.
pub(super) fn trimmed<T>(
    source: &str,
    parsed: &Parsed<ModModule>,
    (program, reach): (&Program, &Reach),
    compile: &mut dyn FnMut(&str) -> Result<Option<T>, ()>,
) -> Result<Option<(String, T)>, ()> {
    let slice = |kept: &[TextRange]| {
        Slice::of(source, parsed, program, reach, &kept.iter().copied().collect())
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
