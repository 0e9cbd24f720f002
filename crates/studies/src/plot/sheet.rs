//! What charts are drawn on.

use super::backend::Svg;
use plotters::coord::Shift;
use plotters::prelude::*;

pub(super) type Sheet<'a> = DrawingArea<Svg<'a>, Shift>;

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub(super) const TEXT_SIZE: f64 = 12.0;

pub(super) fn fine(pixels: f64) -> i32 {
    (pixels * FINE) as i32
}

/// plotters draws on whole units, so a pixel is this many of them and curves stay smooth.
pub(super) const FINE: f64 = 8.0;
