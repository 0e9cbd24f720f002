//! plotters' SVG backend, but measuring text itself. On wasm plotters would ask the document,
//! which a worker lacks and which would lay a chart out differently from the command line.

use plotters::prelude::SVGBackend;
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle};
use plotters_backend::{DrawingBackend, DrawingErrorKind};

pub(super) struct Svg<'a>(pub SVGBackend<'a>);

type Drawn = Result<(), DrawingErrorKind<std::io::Error>>;

/// A little more than the width of this text in a sans-serif face of unit size.
pub(super) fn text_width(text: &str) -> f64 {
    let width = |c| match c {
        'm' | 'w' | 'M' | 'W' | '%' => 0.95,
        _ if " .,:;'iljtfr".contains(c) => 0.38,
        '−' => 0.9,
        'A'..='Z' => 0.75,
        '\u{2e80}'.. => 1.05,
        _ => 0.62,
    };
    text.chars().map(width).sum()
}

impl DrawingBackend for Svg<'_> {
    type ErrorType = std::io::Error;

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<std::io::Error>> {
        Ok(((text_width(text) * style.size()) as u32, style.size() as u32))
    }

    fn get_size(&self) -> (u32, u32) {
        self.0.get_size()
    }

    fn ensure_prepared(&mut self) -> Drawn {
        self.0.ensure_prepared()
    }

    fn present(&mut self) -> Drawn {
        self.0.present()
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.0.draw_pixel(at, colour)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.0.draw_line(from, to, style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.0.draw_rect(from, to, style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        self.0.draw_path(path, style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.0.fill_polygon(corners, style)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        at: BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.0.draw_circle(at, radius, style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        // XML has no way to write these, not even escaped, and a reader refuses the whole file.
        let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        self.0.draw_text(&text.replace(is_unwritable, " "), style, at)
    }
}
