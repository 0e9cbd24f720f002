//! A quantity over a plot's whole area, drawn as bands between its contour lines.

use super::sheet::{Drawn, Sheet};
use contour::ContourBuilder;
use plotters::prelude::*;
use std::ops::Range;

const BANDS: u8 = 15;

pub(super) type Edges = (Range<i32>, Range<i32>);

/// The shares of both axes at which a square grid has the value with this index.
pub(super) fn grid_place(index: usize, side: usize) -> [f64; 2] {
    [index % side, index / side].map(|place| place as f64 / (side - 1) as f64)
}

/// Colours where the values reach this level. They are finite, and are those of a square grid
/// that includes the edges, row by row from the bottom.
pub(super) fn fill_above(
    sheet: &Sheet,
    (x, y): &Edges,
    values: &[f64],
    level: f64,
    colour: RGBColor,
) -> Drawn {
    let side = values.len().isqrt();
    // The tracer has its values in the middle of their cells.
    let share = |at: f64| ((at - 0.5) / (side - 1) as f64).clamp(0.0, 1.0);
    let pixel = |(across, up): (f64, f64)| {
        let (width, height) = (f64::from(x.end - x.start), f64::from(y.end - y.start));
        (x.start + (share(across) * width) as i32, y.end - (share(up) * height) as i32)
    };
    let contours =
        ContourBuilder::new(side, side, true).contours(values, &[level]).unwrap_or_default();
    for region in contours.iter().flat_map(|contour| contour.geometry()) {
        let mut outline: Vec<_> = region.exterior().coords().map(|at| pixel(at.x_y())).collect();
        // A hole runs the other way round, so it stays empty when it is joined to the outline.
        for hole in region.interiors() {
            let start = outline[0];
            outline.extend(hole.coords().map(|at| pixel(at.x_y())).chain([start]));
        }
        sheet.draw(&Polygon::new(outline, colour.filled()))?;
    }
    Ok(())
}

/// The value at each share of this scale.
pub(super) fn evenly(scale: &Range<f64>) -> impl Fn(f64) -> f64 {
    |share| scale.start + (scale.end - scale.start) * share
}

/// `level` and `palette` take a share of the scale.
pub(super) fn bands(
    sheet: &Sheet,
    edges: &Edges,
    values: &[f64],
    level: &dyn Fn(f64) -> f64,
    palette: &dyn Fn(f64) -> RGBColor,
) -> Drawn {
    let corners = [(edges.0.start, edges.1.start), (edges.0.end, edges.1.end)];
    sheet.draw(&Rectangle::new(corners, palette(0.0).filled()))?;
    (1..BANDS).map(f64::from).try_for_each(|band| {
        let level = level(band / f64::from(BANDS));
        fill_above(sheet, edges, values, level, palette(band / f64::from(BANDS - 1)))
    })
}
