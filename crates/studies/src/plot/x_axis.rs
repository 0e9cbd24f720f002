//! What a curve is drawn against.

use super::lines::LineChart;
use evotab_core::run::history::History;
use evotab_core::spec::Spec;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum XAxis {
    Iterations,
    Steps,
    Seconds,
}

impl XAxis {
    pub(super) fn values(self, history: &History) -> Vec<Option<f64>> {
        history.column(match self {
            Self::Iterations => "iteration",
            Self::Steps => "steps",
            Self::Seconds => "seconds",
        })
    }

    /// An empty chart that has this axis. Iterations are known ahead, so that axis stands still.
    pub(super) fn chart<'a>(
        self,
        spec: &Spec,
        history: &History,
        y_name: &'a str,
    ) -> LineChart<'a> {
        let unknown = if history.rows.is_empty() { 1.0 } else { 0.0 };
        let (x_name, x_end) = match self {
            Self::Iterations => ("iteration", spec.iterations().into()),
            Self::Steps => ("environment steps", unknown),
            Self::Seconds => ("seconds of training", unknown),
        };
        LineChart {
            lines: Vec::new(),
            x_name,
            y_name,
            x_end,
            y_includes: Vec::new(),
            floor: None,
            target: None,
        }
    }
}
