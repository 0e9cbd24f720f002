//! Leaves out a project's files that the run never opened, and its tables' columns that it never read.

use super::{Coverage, LEFT_OUT};
use crate::project::sheet::Sheet;
use evotab_tape::project::{File, files, is_binary, joined};

/// Gives a table with only the columns that were read, unless it is read in several forms.
fn with_read_columns(index: usize, file: &File, coverage: &Coverage) -> Option<String> {
    let mut forms = coverage.tables.iter().filter(|it| it.0 == index).map(|it| &it.1);
    let form = forms.next().filter(|first| forms.all(|it| it == *first))?;
    let read = coverage.columns_read.iter().filter(|it| it.0 == index);
    let (sheet, read) =
        (Sheet::read(file.text, form).ok()?, read.map(|it| it.1).collect::<Vec<_>>());
    (read.len() < sheet.width).then(|| sheet.with_only(file.text, &read, LEFT_OUT))
}

pub fn without_unread_data(source: &str, coverage: &Coverage, keeps_arrays: bool) -> String {
    let is_kept = |(index, file): &(usize, File)| {
        let is_read = || coverage.columns_read.iter().any(|it| it.0 == *index);
        coverage.opened.contains(index) && (keeps_arrays || !is_binary(file.path) || is_read())
    };
    let all = files(source).into_iter().enumerate().filter(is_kept);
    let all: Vec<_> =
        all.map(|(index, file)| (file, with_read_columns(index, &file, coverage))).collect();
    joined(all.iter().map(|(file, less)| (file.path, less.as_deref().unwrap_or(file.text))))
}
