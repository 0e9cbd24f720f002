//! Every chart, as SVG, from the same code for the page and the command line.

mod actions;
mod agents;
mod axes;
mod backend;
mod behaviours;
mod comparison;
mod curves;
mod diversity;
mod field;
mod grids;
mod heat;
mod landscape;
mod legend;
mod line;
mod lines;
mod markers;
mod path;
pub mod png;
mod readout;
mod robustness;
mod sheet;
mod smoothing;
mod strips;
mod sweep;
#[cfg(test)]
mod tests;
mod theme;
mod wrapping;
mod x_axis;

pub use actions::action_map;
pub use axes::Canvas;
pub use behaviours::behaviour_map;
pub use comparison::{curves_height, last_scores, median_curves};
pub use curves::{Ghost, learning_curve};
pub use diversity::method_charts;
pub use grids::{grids, grids_height};
pub use landscape::landscape;
pub use path::path_chart;
pub use robustness::{damage, damage_labels, efforts, heat_scale, matrix, matrix_height, scan};
pub use strips::scores_height;
pub use sweep::sweep_chart;
pub use theme::Theme;
pub use x_axis::XAxis;
