//! A table of a study's figures, which keeps its numbers as numbers until it is written as CSV.

use evotab_text::words::csv;
use serde::Serialize;

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Datum {
    Text(String),
    Number(Option<f64>),
}

#[derive(Serialize)]
pub struct Dataset {
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Vec<Datum>>,
}

impl Dataset {
    pub(super) fn csv(&self) -> String {
        let cell = |datum: &Datum| match datum {
            Datum::Text(text) => text.clone(),
            Datum::Number(number) => number.map(|it| it.to_string()).unwrap_or_default(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        csv([self.columns.clone()].into_iter().chain(rows))
    }
}
