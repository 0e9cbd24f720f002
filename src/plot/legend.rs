//! The legend above a plot.

use super::axes::{Frame, text};
use super::backend::text_width;
use super::line::{Line, Look, MARKER};
use super::markers::draw_marker;
use super::sheet::{Drawn, Sheet, TEXT_SIZE, fine};
use super::wrapping::{LINE, draw_lines, wrapped};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const ROW: f64 = 18.0;
const KEY: f64 = 16.0;
const LEFT: f64 = 4.0;
/// The pixels that are left to a plot and its axis.
const LEAST_PLOT: f64 = 100.0;

fn label_lines(label: &str, width: f64) -> Vec<String> {
    wrapped(label, width - LEFT - KEY - 5.0)
}

/// The most that these labels take.
pub(super) fn legend_height(labels: &[String], width: f64) -> f64 {
    labels.iter().map(|label| ROW + LINE * (label_lines(label, width).len() - 1) as f64).sum()
}

/// Flows the labels, last first, over as many rows as they need, and returns the height that they took.
pub(super) fn legend(sheet: &Sheet, frame: Frame, lines: &[Line]) -> Drawn<f64> {
    let (mut x, mut y) = (LEFT, ROW / 2.0);
    for line in lines.iter().rev().filter(|line| !line.label.is_empty()) {
        let width = KEY + 5.0 + text_width(&line.label) * TEXT_SIZE;
        if x > LEFT && x + width > frame.width {
            (x, y) = (LEFT, y + ROW);
        }
        let at = |right: f64, down: f64| (fine(x + right), fine(y + down));
        let key = [at(0.0, 0.0), at(KEY, 0.0)];
        match line.look {
            Look::Band | Look::Patch => {
                sheet.draw(&Rectangle::new([at(0.0, -5.0), at(KEY, 5.0)], line.style()))?
            }
            Look::Dashed => {
                sheet.draw(&DashedPathElement::new(key, fine(6.0), fine(4.0), line.style()))?
            }
            _ => sheet.draw(&PathElement::new(key, line.style()))?,
        }
        if let Look::Marked(series) = line.look {
            draw_marker(sheet, frame.theme, series, at(KEY / 2.0, 0.0), MARKER)?;
        }
        let rows = label_lines(&line.label, frame.width);
        draw_lines(sheet, &rows, &text(frame.theme.muted(), HPos::Left), at(KEY + 5.0, 0.0))?;
        (x, y) = (x + width + 12.0, y + LINE * (rows.len() - 1) as f64);
    }
    Ok(if x > LEFT { crate::math::stats::smaller(y + ROW, frame.height - LEAST_PLOT) } else { 8.0 })
}
