//! Text that is broken into lines, so that no label is cut off.

use super::backend::text_width;
use super::sheet::{Drawn, Sheet, TEXT_SIZE, fine};
use plotters::prelude::TextStyle;

/// The height of a line, in pixels.
pub(super) const LINE: f64 = 14.0;

/// At spaces, and within a word that is too long for a line by itself.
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

/// Downwards from the first line's place.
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
