//! What a file is read into.

/// Paths in a zip, each with its bytes if it is of a kind that we read.
pub(super) type Zipped = Vec<(String, Option<Vec<u8>>)>;

#[derive(Default)]
pub struct List {
    pub text: String,
    pub cautions: Vec<String>,
}

pub(super) fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&&*ending.to_lowercase()))
}

pub(super) fn tab_separated<Cells: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = Cells>,
) -> String {
    let mut table =
        csv::WriterBuilder::new().delimiter(b'\t').flexible(true).from_writer(Vec::new());
    rows.into_iter()
        .for_each(|row| table.write_record(row).expect("writing to memory cannot fail"));
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into_owned()
}
