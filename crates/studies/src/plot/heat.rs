//! What charts share that show returns as colours.

use super::Theme;
use super::axes::{text, tick_label};
use super::backend::text_width;
use super::field::Edges;
use super::sheet::{Drawn, Sheet, TEXT_SIZE, fine};
use super::theme::heat;
use evotab_math::stats::larger;
use evotab_text::digits::{significant, told_apart, typeset};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// A score's colour on this scale, and a colour for text that is legible on it.
pub(super) fn shades(score: f64, scale: &Range<f64>) -> (RGBColor, RGBColor) {
    let share = (score - scale.start) / (scale.end - scale.start);
    (heat(share), if share > 0.55 { BLACK } else { WHITE })
}

/// The score in words, if all of these are one. A scale would then show scores that nobody has.
pub(super) fn only_score(mut scores: impl Iterator<Item = Option<f64>>) -> Option<String> {
    let first = scores.next()??;
    scores.all(|score| score == Some(first)).then(|| typeset(&significant(first)))
}

/// Pixels to keep free for a bar.
pub(super) const BAR_MARGIN: f64 = 66.0;

/// Of returns, to the right of a plot with these edges.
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
        sheet.draw(&Rectangle::new(
            [(left, edge(step + 1) - 2), (left + fine(8.0), edge(step))],
            colour,
        ))?;
    }
    let style = text(theme.muted(), HPos::Left);
    sheet.draw_text(name, &style, (left, y.start + fine(6.0)))?;
    sheet.draw_text(&high, &style, (left + fine(12.0), top + fine(6.0)))?;
    sheet.draw_text(&low, &style, (left + fine(12.0), bottom - fine(6.0)))
}
