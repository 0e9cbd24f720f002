//! A chart's text, which is broken into lines so that no label is cut off.

use super::backend::text_width;
use super::sheet::{Drawn, FINE, Sheet, fine};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) const TEXT_SIZE: f64 = 12.0;
/// The height of a line, in pixels.
pub(super) const LINE: f64 = 14.0;

pub(super) fn text(colour: RGBColor, across: HPos) -> TextStyle<'static> {
    // The SVG backend divides a font's size by this.
    const SHRINK: f64 = 1.24;
    let font = ("system-ui, sans-serif", TEXT_SIZE * FINE * SHRINK).into_font();
    let color = colour.to_rgba().to_backend_color();
    TextStyle { font, color, pos: Pos::new(across, VPos::Center) }
}

/// Breaks at spaces, and within a word that is too long for a line by itself.
pub(super) fn wrapped(text: &str, pixels: f64) -> Vec<String> {
    let fits = |text: &str| text_width(text) * TEXT_SIZE <= pixels;
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.split(' ') {
        if !line.is_empty() && !fits(&format!("{line} {word}")) {
            lines.push(std::mem::take(&mut line));
        }
        line.extend((!line.is_empty()).then_some(' '));
        for letter in word.chars() {
            if !line.is_empty() && !fits(&format!("{line}{letter}")) {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
    }
    lines.push(line);
    lines
}

/// The pixels that the tallest of these texts needs beyond one line.
pub(super) fn overhang(texts: &[String], pixels: f64) -> f64 {
    LINE * texts.iter().map(|text| wrapped(text, pixels).len() - 1).max().unwrap_or(0) as f64
}

/// Draws downwards from the first line's place.
pub(super) fn draw_lines(
    sheet: &Sheet,
    lines: &[String],
    style: &TextStyle,
    (x, y): (i32, i32),
) -> Drawn {
    (0..)
        .zip(lines)
        .try_for_each(|(row, line)| sheet.draw_text(line, style, (x, y + row * fine(LINE))))
}
