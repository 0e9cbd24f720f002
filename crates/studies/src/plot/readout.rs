//! A chart's numbers, for the page to read out under the pointer and to a screen reader.

use serde::Serialize;

/// More rows would take longer to hand over than to draw.
const MOST_ROWS: usize = 3000;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Readout {
    columns: Vec<String>,
    /// Whether a row stands for a whole vertical line, as on a curve.
    pub(super) along_x: bool,
    /// Row after row: its place as shares of the plot from the bottom left, and then a number for
    /// each column, NaN where it has none.
    numbers: Vec<f64>,
    /// A name for each row. The rows after the last name have none.
    names: Vec<String>,
}

impl Readout {
    pub(super) fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub(super) fn add(&mut self, at: [f64; 2], values: impl IntoIterator<Item = Option<f64>>) {
        if self.numbers.len() < MOST_ROWS * (2 + self.columns.len()) {
            self.numbers
                .extend(at.into_iter().chain(values.into_iter().map(|it| it.unwrap_or(f64::NAN))));
        }
    }

    /// Named rows must come first.
    pub(super) fn add_named(
        &mut self,
        name: String,
        at: [f64; 2],
        values: impl IntoIterator<Item = Option<f64>>,
    ) {
        self.names.push(name);
        self.add(at, values);
    }

    /// The step that keeps this many rows within half of the limit.
    pub(super) fn stride(rows: usize) -> usize {
        rows.div_ceil(MOST_ROWS / 2).max(1)
    }
}
