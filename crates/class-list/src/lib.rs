//! A class list's file as text: plain text, a workbook, or a course site's zip.
//! It needs nothing else of the crate, so that the page can load it apart.

mod submissions;
mod workbook;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// Also of what is read from a zip.
pub const LARGEST_FILE: u64 = 64 << 20;
const SHEET_BREAK: &str = "\n\x0c\n";
const SAVE_AS: &str = "Save it from the spreadsheet as .xlsx or as \"CSV UTF-8\".";

type Result<T> = std::result::Result<T, String>;
/// Paths in a zip, each with its bytes if it is of a kind that we read.
type Zipped = Vec<(String, Option<Vec<u8>>)>;

#[derive(Default)]
pub struct List {
    pub text: String,
    pub cautions: Vec<String>,
}

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&&*ending.to_lowercase()))
}

fn tab_separated<Cells: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = Cells>,
) -> String {
    let mut table =
        csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(Vec::new());
    rows.into_iter()
        .for_each(|row| table.write_record(row).expect("writing to memory cannot fail"));
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into_owned()
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("The file is damaged: {cause}.")
}

/// Reading every part of a workbook here also bounds what it can swell to.
fn files_in(zip: &[u8]) -> Result<Zipped> {
    const READ: [&str; 8] = ["csv", "tsv", "xlsx", "txt", "html", "htm", "xml", "rels"];
    let (mut archive, mut left) =
        (ZipArchive::new(Cursor::new(zip)).map_err(damaged)?, LARGEST_FILE);
    let mut files = Zipped::new();
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let path = file.mangled_name().map_err(damaged)?.to_string_lossy().replace('\\', "/");
        if file.is_dir() || path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
        {
            continue;
        }
        let mut bytes = has_ending(&path, &READ).then(Vec::new);
        if let Some(bytes) = &mut bytes {
            let size = file.take(left + 1).read_to_end(bytes).map_err(damaged)? as u64;
            let too_large = || format!("The file unpacks to over {} MiB.", LARGEST_FILE >> 20);
            left = left.checked_sub(size).ok_or_else(too_large)?;
        }
        files.push((path, bytes));
    }
    files.sort();
    Ok(files)
}

impl List {
    fn decoded(&mut self, bytes: &[u8]) -> String {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        if !encoding.name().starts_with("UTF") && !text.is_ascii() && self.cautions.is_empty() {
            self.cautions.push(format!(
                "The file does not say which alphabet it is in, so names with accents or other \
                 letters may be wrong. It was read as {}. Save it as \"CSV UTF-8\", or give the .xlsx.",
                encoding.name()
            ));
        }
        text.into_owned()
    }

    fn table(&mut self, bytes: &[u8], may_be_archive: bool) -> Result<String> {
        if !bytes.starts_with(b"PK\x03\x04") {
            let text = self.decoded(bytes);
            if text.contains('\0') || text.starts_with("%PDF") {
                return Err(format!("The list is not text. {SAVE_AS}"));
            }
            return Ok(text);
        }
        let files = files_in(bytes)?;
        let has = |start: &str| files.iter().any(|(path, _)| path.starts_with(start));
        if has("xl/workbook.xml") {
            return workbook::sheets(bytes).map(|sheets| sheets.join(SHEET_BREAK)).map_err(damaged);
        }
        if !may_be_archive || ["[Content_Types].xml", "mimetype", "Index/"].into_iter().any(has) {
            return Err(format!("This kind of document is not read. {SAVE_AS}"));
        }
        let is_table = |path: &str| has_ending(path, &["csv", "tsv", "xlsx"]);
        if files.iter().any(|(path, _)| submissions::owner(path).is_some() && !is_table(path))
            || !files.iter().any(|it| is_table(&it.0))
        {
            return Ok(submissions::table(&files, self));
        }
        let tables = files.iter().filter(|it| is_table(&it.0)).flat_map(|it| &it.1);
        let sheets: Result<Vec<_>> = tables.map(|bytes| self.table(bytes, false)).collect();
        Ok(sheets?.join(SHEET_BREAK))
    }
}

pub fn unpacked(bytes: &[u8]) -> Result<List> {
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!("The file is over {} MiB.", LARGEST_FILE >> 20));
    }
    let mut list = List::default();
    list.text = list.table(bytes, true)?;
    Ok(list)
}
