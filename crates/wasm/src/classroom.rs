//! Making a lesson's link, and marking homework.

use super::{Answer, from_js, parse, to_js};
use evotab_core::settings::pairs::{Pairs, encode_free_text};
use evotab_core::spec::{Claim, is_local};
use evotab_studies::homework::{
    Assignment, ColumnChoice, Marking, Roster, Sheet, marks_csv, marks_table, tally,
};
use evotab_text::error::quoted;
use evotab_text::words::Table;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// The keys and values of any link.
#[wasm_bindgen(js_name = pairsOf, unchecked_return_type = "Record<string, string>")]
pub fn pairs_of(link: &str) -> Answer {
    to_js(&Pairs::read(link)?.iter().collect::<BTreeMap<_, _>>())
}

/// The same run, shared or typed, with these fields for its title and its brief.
#[wasm_bindgen]
pub fn briefed(
    link: &str,
    #[wasm_bindgen(unchecked_param_type = "Record<string, string>")] fields: JsValue,
) -> Answer<String> {
    let mut pairs = Pairs::default();
    for (key, value) in from_js::<BTreeMap<String, String>>(fields)? {
        match value.trim() {
            "" => {}
            text if key == "title" || key == "prompt" => pairs.set(&key, &encode_free_text(text)),
            text => pairs.set(&key, &text.to_lowercase()),
        }
    }
    let spec = parse(link)?.briefed(&pairs)?;
    // Without a brief the link is for the teacher's own page, which keeps the whole of a file.
    let spec = if pairs.keys().next().is_some() { spec.shared() } else { spec };
    Ok(match spec.claim {
        Claim::Fingerprint(fingerprint) => spec.link(spec.iterations(), fingerprint),
        Claim::None | Claim::Edited => spec.typed(),
    })
}

#[derive(Serialize, tsify::Tsify)]
struct HomeworkRules {
    summary: String,
    fixed: String,
    edited: bool,
}

#[wasm_bindgen(js_name = describeAssignment, unchecked_return_type = "HomeworkRules")]
pub fn describe_assignment(link: &str) -> Answer {
    let assignment = Assignment::new(link)?;
    let (summary, fixed) = (assignment.summary(), assignment.fixed_settings());
    to_js(&HomeworkRules { summary, fixed, edited: assignment.claim() == Claim::Edited })
}

#[derive(Deserialize, tsify::Tsify)]
pub struct ClassList {
    text: String,
    choice: ColumnChoice,
}

fn sheets_of(list: Ts<ClassList>) -> Answer<Vec<Sheet>> {
    let ClassList { text, choice } = from_js(list)?;
    Sheet::all(&text, &choice)
}

/// How a list is read. Its columns are those of its first sheet, counted from 1.
#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Preview {
    /// A title for each column.
    columns: Vec<String>,
    names: Vec<usize>,
    /// None while the list is refused and the teacher has chosen no column.
    link: Option<usize>,
    /// The rows at which the students could start.
    first_rows: Vec<String>,
    header_rows: usize,
    summaries: Vec<String>,
    /// None if the list is refused.
    table: Option<Table>,
    /// The cautions, or why the list is refused.
    notices: Vec<String>,
}

#[wasm_bindgen(js_name = previewList, unchecked_return_type = "Preview")]
pub fn preview_list(list: Ts<ClassList>) -> Answer {
    const FURTHER_ROWS: usize = 10;
    let sheets = sheets_of(list)?;
    let (sheet, roster) = (&sheets[0], Roster::of(&sheets));
    let first_rows = sheet.rows.iter().take(sheet.header_rows + FURTHER_ROWS);
    to_js(&Preview {
        columns: (0..sheet.width()).map(|at| sheet.title(at)).collect(),
        names: sheet.names.iter().map(|at| at + 1).collect(),
        link: (roster.is_ok() || sheet.is_link_chosen).then_some(sheet.link + 1),
        first_rows: first_rows.map(|row| quoted(row.join(" ").trim())).collect(),
        header_rows: sheet.header_rows,
        summaries: sheets.iter().map(Sheet::summary).collect(),
        table: roster.as_ref().ok().map(Roster::preview),
        notices: roster.map_or_else(|why| vec![why.to_string()], |roster| roster.cautions),
    })
}

#[derive(Serialize, tsify::Tsify)]
struct MarkingReport {
    marked: usize,
    table: Table,
    links: Vec<Option<String>>,
    tally: String,
    /// Once every row is marked.
    csv: Option<String>,
}

#[wasm_bindgen]
pub struct MarkingWork(Marking);

#[wasm_bindgen]
impl MarkingWork {
    #[wasm_bindgen(constructor)]
    pub fn new(assignment: &str, list: Ts<ClassList>, threads: usize) -> Answer<MarkingWork> {
        let (assignment, roster) = (Assignment::new(assignment)?, Roster::of(&sheets_of(list)?)?);
        Ok(Self(Marking::new(assignment, roster, threads)))
    }

    /// Works for a moment, and says whether it is done.
    pub fn advance(&mut self) -> bool {
        self.0.advance()
    }

    /// `page` is the address to put before each link, with its #.
    #[wasm_bindgen(unchecked_return_type = "MarkingReport")]
    pub fn report(&self, page: &str) -> Answer {
        let (assignment, marks, (marked, all)) =
            (&self.0.assignment, self.0.marks(), self.0.progress());
        // A file leaves this computer, so the students' own addresses serve it better than a local one.
        let site = page.strip_suffix('#').filter(|site| !is_local(site));
        to_js(&MarkingReport {
            marked,
            table: marks_table(assignment, &marks),
            tally: tally(&marks),
            csv: (marked == all).then(|| marks_csv(assignment, &marks, site)),
            links: marks.into_iter().map(|mark| Some(format!("{page}{}", mark.link?))).collect(),
        })
    }
}
