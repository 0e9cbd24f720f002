//! Every chart, as SVG, from the same code for the page and the command line.

mod actions;
mod axes;
mod backend;
mod behaviours;
mod comparison;
mod curves;
mod grids;
mod heat;
mod landscape;
mod legend;
mod lines;
mod methods;
pub mod png;
mod print;
mod readout;
mod robustness;
mod sheet;
mod smoothing;
mod strips;
mod sweep;
#[cfg(test)]
mod tests;
mod text;
mod theme;

pub use actions::action_map;
pub use behaviours::{behaviour_map, path_chart};
pub use comparison::{last_scores, median_curves};
pub use curves::{Ghost, XAxis, learning_curve};
pub use grids::grids;
pub use landscape::landscape;
pub use methods::method_charts;
pub(crate) use print::figures;
pub use robustness::{efforts, heat_scale, scan};
pub use sheet::Canvas;
pub use sweep::sweep_chart;
pub use theme::Theme;
