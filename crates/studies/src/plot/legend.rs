//! The legend above a plot.

use super::backend::text_width;
use super::lines::{Line, Look, MARKER};
use super::sheet::{Canvas, Drawn, Sheet, draw_marker, fine};
use super::text::{LINE, TEXT_SIZE, draw_lines, text, wrapped};
use super::theme::Theme;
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

/// Where each label's key starts when they flow over as many rows as they need, and their height.
fn flowed<'a>(labels: impl Iterator<Item = &'a String>, canvas: Canvas) -> (Vec<(f64, f64)>, f64) {
    let (row, gap) = if canvas.theme == Theme::Print { (LINE, 4.0) } else { (ROW, 12.0) };
    let (mut x, mut y, mut places) = (LEFT, row / 2.0, Vec::new());
    for label in labels {
        let width = KEY + 5.0 + text_width(label) * TEXT_SIZE;
        if x > LEFT && x + width > canvas.width {
            (x, y) = (LEFT, y + row);
        }
        places.push((x, y));
        (x, y) = (x + width + gap, y + LINE * (label_lines(label, canvas.width).len() - 1) as f64);
    }
    (places, if x > LEFT { y + ROW } else { 8.0 })
}

/// What these labels take on paper, with a row to spare for a threshold's.
pub(super) fn legend_height(labels: &[String], width: f64) -> f64 {
    flowed(labels.iter(), Canvas { width, height: 0.0, theme: Theme::Print }).1 + LINE
}

/// Draws the labels, last first, and returns the height that they took.
pub(super) fn legend(sheet: &Sheet, canvas: Canvas, lines: &[Line]) -> Drawn<f64> {
    let listed = lines.iter().rev().filter(|line| !line.label.is_empty());
    let (places, height) = flowed(listed.clone().map(|line| &line.label), canvas);
    for (line, (x, y)) in listed.zip(places) {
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
            draw_marker(sheet, canvas.theme, series, at(KEY / 2.0, 0.0), MARKER)?;
        }
        let rows = label_lines(&line.label, canvas.width);
        draw_lines(sheet, &rows, &text(canvas.theme.muted(), HPos::Left), at(KEY + 5.0, 0.0))?;
    }
    Ok(evotab_math::stats::smaller(height, canvas.height - LEAST_PLOT))
}
