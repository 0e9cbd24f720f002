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

pub(crate) use actions::action_map;
pub(crate) use axes::Frame;
pub(crate) use behaviours::behaviour_map;
pub(crate) use comparison::{curves_height, last_scores, median_curves};
pub(crate) use curves::{Ghost, learning_curve};
pub(crate) use diversity::method_charts;
pub(crate) use grids::{grids, grids_height};
pub(crate) use landscape::landscape;
pub(crate) use path::path_chart;
pub(crate) use robustness::{
    damage, damage_labels, efforts, heat_scale, matrix, matrix_height, scan,
};
pub(crate) use strips::scores_height;
pub(crate) use sweep::sweep_chart;
pub(crate) use theme::Theme;
pub(crate) use x_axis::XAxis;
