//! Values shown as colours: the colour bar, and bands between contour lines over a plot's area.

use super::axes::share;
use super::axes::tick_label;
use super::backend::text_width;
use super::sheet::{Drawn, Edges, Sheet, fine};
use super::text::{TEXT_SIZE, text};
use super::theme::{Theme, heat};
use contour::ContourBuilder;
use evotab_math::stats::larger;
use evotab_text::digits::{significant, told_apart, typeset};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// A score's colour on this scale, and a colour for text that is legible on it.
pub(super) fn shades(score: f64, scale: &Range<f64>) -> (RGBColor, RGBColor) {
    let share = share(score, scale);
    (heat(share), if share > 0.55 { BLACK } else { WHITE })
}

/// The score as text, if all scores are equal. A scale would then show scores that nobody has.
pub(super) fn only_score(mut scores: impl Iterator<Item = Option<f64>>) -> Option<String> {
    let first = scores.next()??;
    scores.all(|score| score == Some(first)).then(|| typeset(&significant(first)))
}

/// Pixels to keep free for a bar.
pub(super) const BAR_MARGIN: f64 = 66.0;

/// Draws the scale of returns to the right of a plot with these edges.
pub(super) fn colour_bar(sheet: &Sheet, edges: &Edges, scores: &Range<f64>, theme: Theme) -> Drawn {
    named_bar(sheet, edges, scores, theme, ("return", &heat))
}

pub(super) fn named_bar(
    sheet: &Sheet,
    (x, y): &Edges,
    scores: &Range<f64>,
    theme: Theme,
    (name, palette): (&str, &dyn Fn(f64) -> RGBColor),
) -> Drawn {
    const STEPS: i32 = 32;
    let near = |score: f64| if scores.end - scores.start < 20.0 { score } else { score.round() };
    let [low, high] = told_apart([scores.start, scores.end].map(near))
        .map(|text| text.parse().map(tick_label).unwrap_or_default());
    // The bar moves nearer to the plot where the sheet's edge would cut a long number.
    let width = 14.0 + TEXT_SIZE * larger(text_width(&low), text_width(&high));
    let left =
        (sheet.dim_in_pixel().0 as i32 - fine(width)).clamp(x.end + fine(2.0), x.end + fine(14.0));
    let (top, bottom) = (y.start + fine(20.0), y.end);
    for step in 0..STEPS {
        let edge = |step: i32| bottom - (bottom - top) * step / STEPS;
        let colour = palette(f64::from(step) / f64::from(STEPS - 1)).filled();
        let corners = [(left, edge(step + 1) - 2), (left + fine(8.0), edge(step))];
        sheet.draw(&Rectangle::new(corners, colour))?;
    }
    let style = text(theme.muted(), HPos::Left);
    sheet.draw_text(name, &style, (left, y.start + fine(6.0)))?;
    sheet.draw_text(&high, &style, (left + fine(12.0), top + fine(6.0)))?;
    sheet.draw_text(&low, &style, (left + fine(12.0), bottom - fine(6.0)))
}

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

/// `level` and `palette` take a share of the scale.
pub(super) fn bands(
    sheet: &Sheet,
    edges: &Edges,
    values: &[f64],
    level: &dyn Fn(f64) -> f64,
    palette: &dyn Fn(f64) -> RGBColor,
) -> Drawn {
    const BANDS: u8 = 15;
    let corners = [(edges.0.start, edges.1.start), (edges.0.end, edges.1.end)];
    sheet.draw(&Rectangle::new(corners, palette(0.0).filled()))?;
    (1..BANDS).map(f64::from).try_for_each(|band| {
        let level = level(band / f64::from(BANDS));
        fill_above(sheet, edges, values, level, palette(band / f64::from(BANDS - 1)))
    })
}
