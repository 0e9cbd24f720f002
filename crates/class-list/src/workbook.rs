//! The visible sheets of an `.xlsx`, each as tab-separated text.

use super::tab_separated;
use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use std::collections::BTreeMap;
use std::io::Cursor;

const MOST_COLUMNS: u32 = 500;
/// Far more than any class, and a bound on a sheet that repeats one long text.
const MOST_TEXT: usize = 32 << 20;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A cell may show a word, and have its link behind it.
fn with_link(shown: &mut String, behind: &str) {
    if behind.contains("env=") && !shown.contains("fp=") {
        let word = if shown.contains("env=") { "" } else { &**shown };
        *shown = format!("{behind} {word}").trim_end().to_owned();
    }
}

fn sheet(workbook: &mut Workbook, name: &str, size: &mut usize) -> Result<String, XlsxError> {
    let links = workbook.hyperlinks_by_sheet_name(name)?;
    let mut rows = BTreeMap::<u32, Vec<String>>::new();
    let mut cells = workbook.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell_with_formula()? {
        let ((row, column), mut text) = (cell.pos, Data::from(cell.value).to_string());
        let formula = cell.formula.unwrap_or_default();
        // A formula's texts have at most 255 characters, so a link is joined from several.
        with_link(&mut text, formula.replace("\"&\"", "").split('"').nth(1).unwrap_or_default());
        if text.is_empty() || column >= MOST_COLUMNS {
            continue;
        }
        *size += text.len() + column as usize;
        if *size > MOST_TEXT {
            return Err(XlsxError::Unexpected("far more text than a class list has"));
        }
        let row = rows.entry(row).or_default();
        row.resize(row.len().max(column as usize + 1), String::new());
        row[column as usize] = text;
    }
    for link in links {
        let (row, column) = link.range.start;
        let parts: Vec<String> = link.target.into_iter().chain(link.location).collect();
        if let Some(shown) = rows.get_mut(&row).and_then(|row| row.get_mut(column as usize)) {
            with_link(shown, &parts.join("#"));
        }
    }
    let width = rows.values().map(Vec::len).max().unwrap_or(0);
    rows.values_mut().for_each(|row| row.resize(width, String::new()));
    Ok(tab_separated(rows.into_values()))
}

pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<String>, XlsxError> {
    let (mut workbook, mut size) = (Xlsx::new(Cursor::new(bytes))?, 0);
    let mut shown = workbook.sheets_metadata().to_vec();
    shown.retain(|it| it.visible == SheetVisible::Visible && it.typ == SheetType::WorkSheet);
    shown.iter().map(|it| sheet(&mut workbook, &it.name, &mut size)).collect()
}
