//! Making a lesson's link, and marking homework.

use super::{Answer, from_js, parse, to_js, told};
use crate::homework::{Assignment, Mark, Marking, Roster, marks_csv, marks_table, tally};
use crate::settings::pairs::{Pairs, encode_free_text};
use crate::spec::{Claim, is_local};
use crate::words::Table;
use serde::Serialize;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

/// The keys and values of any link.
#[wasm_bindgen(js_name = pairsOf, unchecked_return_type = "Record<string, string>")]
pub fn pairs_of(link: &str) -> Answer {
    to_js(&Pairs::read(link).map_err(told)?.iter().collect::<BTreeMap<_, _>>())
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
    let spec = parse(link)?.briefed(&pairs).map_err(told)?;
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
    let assignment = Assignment::new(link).map_err(told)?;
    let (summary, fixed) = (assignment.summary(), assignment.fixed_settings());
    to_js(&HomeworkRules { summary, fixed, edited: assignment.claim() == Claim::Edited })
}

#[derive(Serialize, tsify::Tsify)]
struct Preview {
    table: Table,
    cautions: Vec<String>,
}

#[wasm_bindgen(js_name = previewList, unchecked_return_type = "Preview")]
pub fn preview_list(list: &str) -> Answer {
    let roster = Roster::read(list).map_err(told)?;
    to_js(&Preview { table: roster.preview(), cautions: roster.cautions })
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
    pub fn new(assignment: &str, list: &str, threads: usize) -> Answer<MarkingWork> {
        let (assignment, roster) = (Assignment::new(assignment), Roster::read(list));
        Ok(Self(Marking::new(assignment.map_err(told)?, roster.map_err(told)?, threads)))
    }

    /// Works for a moment, and says whether it is done.
    pub fn advance(&mut self) -> bool {
        self.0.advance()
    }

    /// `page` is the address to put before each link.
    #[wasm_bindgen(unchecked_return_type = "MarkingReport")]
    pub fn report(&self, page: &str) -> Answer {
        let (assignment, mut marks, (marked, all)) =
            (&self.0.assignment, self.0.marks(), self.0.progress());
        let with_page = |marks: &mut [Mark]| {
            marks.iter_mut().flat_map(|mark| &mut mark.link).for_each(|it| it.insert_str(0, page));
        };
        let mut exported = marks.clone();
        with_page(&mut marks);
        // A file leaves this computer, and an address that works only here stays out of it.
        if !is_local(page) {
            with_page(&mut exported);
        }
        to_js(&MarkingReport {
            marked,
            table: marks_table(assignment, &marks),
            tally: tally(&marks),
            csv: (marked == all).then(|| marks_csv(assignment, &exported)),
            links: marks.into_iter().map(|mark| mark.link).collect(),
        })
    }
}
