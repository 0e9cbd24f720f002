//! What every chart is drawn on, and what it yields.

use super::backend::Svg;
use super::readout::Readout;
use super::theme::Theme;
use plotters::coord::Shift;
use plotters::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// plotters draws on whole units, so a pixel is this many of them and curves stay smooth.
pub(super) const FINE: f64 = 8.0;

pub(super) type Sheet<'a> = DrawingArea<Svg<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
/// A plot's horizontal and vertical extent, in the sheet's units.
pub(super) type Edges = (Range<i32>, Range<i32>);

/// A chart's size in pixels, and its colours.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Canvas {
    pub width: f64,
    pub height: f64,
    pub theme: Theme,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Figure {
    pub svg: String,
    /// The plot's left, top, right and bottom edges in pixels, for finding what was clicked.
    pub area: [f64; 4],
    pub readout: Readout,
}

impl Canvas {
    /// `draw` returns the plot's edges.
    pub(super) fn figure(
        self,
        readout: Readout,
        draw: impl FnOnce(&Sheet, Self) -> Drawn<Edges>,
    ) -> Figure {
        let usable =
            |size: f64| if size.is_finite() { size.clamp(140.0, 100_000.0).round() } else { 400.0 };
        let canvas = Self { width: usable(self.width), height: usable(self.height), ..self };
        let size = (fine(canvas.width) as u32, fine(canvas.height) as u32);
        let mut svg = String::new();
        let drawn = {
            let sheet = Svg(SVGBackend::with_string(&mut svg, size)).into_drawing_area();
            sheet.fill(&canvas.theme.paper()).and_then(|()| draw(&sheet, canvas))
        };
        let (x, y) = drawn.expect("writing to a string cannot fail");
        let fine_size = format!(r#"width="{}" height="{}""#, size.0, size.1);
        let real_size = format!(
            r#"width="{}" height="{}" stroke-linejoin="round""#,
            canvas.width, canvas.height
        );
        let area = [x.start, y.start, x.end, y.end].map(|edge| f64::from(edge) / FINE);
        Figure { svg: svg.replacen(&fine_size, &real_size, 1), area, readout }
    }
}

pub(super) fn fine(pixels: f64) -> i32 {
    (pixels * FINE) as i32
}

pub(super) fn stroke(colour: impl Color, pixels: f64) -> ShapeStyle {
    colour.stroke_width(fine(pixels) as u32)
}

/// Ten markers tell series apart where colours cannot: five shapes, filled and then hollow.
/// `at` is in the sheet's units, and `radius` is in pixels.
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
