//! Leaves out a project's files that the run never opened, and its tables' columns that it never read.
//! A robot's model loses what is only for looks.

use super::{Coverage, LEFT_OUT};
use crate::heap::Kind;
use crate::project::cells::{Column, Contents, columns, is_missing};
use crate::project::sheet::{Form, Sheet};
use evotab_physics::mjcf::compiled::without_looks;
use evotab_tape::project::{File, files, is_binary, is_model, joined};

/// The other columns may have shown how this one's numbers are spelled, so they are made plain.
fn plainly(cell: &str, column: &Column, row: usize) -> String {
    match (&column.contents, column.numbers[row]) {
        (_, value) if cell.parse() == Ok(value) || is_missing(cell) => cell.to_owned(),
        (Contents::Numbers(Kind::Int), value) => value.to_string(),
        (Contents::Numbers(Kind::Float), value) => format!("{value:e}"),
        _ => cell.to_owned(),
    }
}

/// The lines above the first row stay as they are, and so do empty cells.
fn with_only(file: &File, (sheet, form): (Sheet, &Form), kept: &[usize]) -> String {
    let head = file.text.split_inclusive('\n').take(sheet.rows[0].line as usize - 1);
    let (mut builder, all) = (csv::WriterBuilder::new(), columns(&sheet, file.path, form));
    let mut writer =
        builder.delimiter(sheet.separator).from_writer(head.collect::<String>().into_bytes());
    for (index, &row) in sheet.rows.iter().enumerate() {
        let cells = all.iter().enumerate().map(|(place, column)| match sheet.cell(row, place) {
            cell if kept.contains(&place) || is_missing(cell) => plainly(cell, column, index),
            _ => LEFT_OUT.to_owned(),
        });
        writer.write_record(cells).expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).trim_end().to_owned()
}

/// Of the forms in which a table is read, the one with the most rows is followed.
fn with_read_columns(index: usize, file: &File, coverage: &Coverage) -> Option<String> {
    let mut forms: Vec<&Form> =
        coverage.tables.iter().filter(|it| it.0 == index).map(|it| &it.1).collect();
    forms.dedup();
    let sheets =
        forms.into_iter().filter_map(|form| Some((Sheet::read(file.text, form).ok()?, form)));
    let (sheet, form) = sheets.min_by_key(|it| it.0.rows[0].line)?;
    let read: Vec<usize> =
        coverage.columns_read.iter().filter(|it| it.0 == index).map(|it| it.1).collect();
    (read.len() < sheet.width).then(|| with_only(file, (sheet, form), &read))
}

pub fn without_unread_data(source: &str, coverage: &Coverage, keeps_arrays: bool) -> String {
    let is_kept = |(index, file): &(usize, File)| {
        let is_read = || coverage.columns_read.iter().any(|it| it.0 == *index);
        coverage.opened.contains(index) && (keeps_arrays || !is_binary(file.path) || is_read())
    };
    let less = |index, file: &File| match is_model(file.path) {
        true => without_looks(file.text),
        false => with_read_columns(index, file, coverage),
    };
    let all = files(source).into_iter().enumerate().filter(is_kept);
    let all: Vec<_> = all.map(|(index, file)| (file, less(index, &file))).collect();
    joined(all.iter().map(|(file, less)| (file.path, less.as_deref().unwrap_or(file.text))))
}
