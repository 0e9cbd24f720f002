//! Ten markers, which tell series apart where colours cannot.

use super::Theme;
use super::axes::stroke;
use super::sheet::{Drawn, Sheet, fine};
use plotters::prelude::*;

/// Five shapes, filled and then hollow. `at` is in the sheet's units, and `radius` in pixels.
pub(super) fn draw_marker(
    sheet: &Sheet,
    theme: Theme,
    series: usize,
    at: (i32, i32),
    radius: f64,
) -> Drawn {
    let colour = theme.series(series);
    let inside = if series % 10 < 5 { colour } else { theme.paper() };
    let corners: &[(f64, f64)] = match series % 5 {
        0 => {
            sheet.draw(&Circle::new(at, fine(radius), inside.filled()))?;
            return sheet.draw(&Circle::new(at, fine(radius), stroke(colour, 1.0)));
        }
        1 => &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
        2 => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
        3 => &[(0.0, -1.3), (1.1, 0.0), (0.0, 1.3), (-1.1, 0.0)],
        _ => &[(0.0, 1.3), (1.2, -0.9), (-1.2, -0.9)],
    };
    let place = |(x, y): &(f64, f64)| (at.0 + fine(x * radius), at.1 + fine(y * radius));
    let outline: Vec<_> = corners.iter().chain(&corners[..2]).map(place).collect();
    sheet.draw(&Polygon::new(outline.clone(), inside.filled()))?;
    sheet.draw(&PathElement::new(outline, stroke(colour, 1.0)))
}
