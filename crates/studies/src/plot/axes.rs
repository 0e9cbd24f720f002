//! A plot's ranges, ticks and axes.

use super::backend::Svg;
use super::sheet::{Canvas, Drawn, FINE, Sheet, fine, stroke};
use super::text::{LINE, draw_lines, text, wrapped};
use super::theme::Theme;
use evotab_core::space::Axis;
use evotab_math::stats::{larger, smaller};
use evotab_text::digits::typeset;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// Beyond this, plotters' tick layout may never return.
const LARGEST: f64 = 1e30;

/// The area within the axes, which is drawn on in the units of the data.
pub(super) type Plot<'a> = DrawingArea<Svg<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The one way to make an axis range: finite, bounded, ordered and never empty.
pub(super) fn safe_range(values: impl IntoIterator<Item = f64>, padding: f64) -> Range<f64> {
    let finite = values
        .into_iter()
        .filter(|value| value.is_finite())
        .map(|value| value.clamp(-LARGEST, LARGEST));
    let ends =
        finite.map(|value| (value, value)).reduce(|a, b| (smaller(a.0, b.0), larger(a.1, b.1)));
    let (low, high) = ends.unwrap_or((0.0, 1.0));
    let size = larger(low.abs(), high.abs());
    let flat = high - low <= larger(size * 1e-6, 1e-30);
    let margin = if flat {
        larger(size * 0.05, if size < 1e-20 { 1.0 } else { 0.0 })
    } else {
        (high - low) * padding
    };
    low - margin..high + margin
}

/// A range for these values, and its number of ticks if that is fixed. On paper the range ends at
/// ticks. On a screen it has this `padding` instead, so that it does not jump while a curve grows.
pub(super) fn ticked_range(
    values: impl IntoIterator<Item = f64>,
    padding: f64,
    theme: Theme,
) -> (Range<f64>, Option<usize>) {
    const MOST_STEPS: f64 = 6.0;
    /// Data may pass the last tick by this share of a step, as a run passes its budget.
    const SLACK: f64 = 0.1;
    if theme != Theme::Print {
        return (safe_range(values, padding), None);
    }
    let Range { start, end } = safe_range(values, 0.0);
    let ends = |step: f64| [(start / step + SLACK).floor(), (end / step - SLACK).ceil()];
    let unit = libm::pow(10.0, libm::log10((end - start) / MOST_STEPS).floor());
    let fits = |step: &f64| ends(*step)[1] - ends(*step)[0] <= MOST_STEPS;
    let step = [1.0, 2.0, 5.0, 10.0].map(|it| it * unit).into_iter().find(fits);
    let step = step.unwrap_or(20.0 * unit);
    // Rounding must not cost the ticks at the ends.
    let ([first, last], spare) = (ends(step), step * 1e-6);
    let range = smaller(start, first * step) - spare..larger(end, last * step) + spare;
    (range, Some((last - first) as usize + 1))
}

/// A task may have a floor, below which values would hide the differences between good runs.
pub(super) fn raised(floor: Option<f64>, value: f64) -> f64 {
    floor.map_or(value, |floor| larger(floor, value))
}

pub(super) fn range_of(axis: &Axis) -> Range<f64> {
    axis.low.into()..axis.high.into()
}

/// How far along a range a value lies, from 0 to 1.
pub(super) fn share(value: f64, range: &Range<f64>) -> f64 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}

/// The value that lies this share of the way along a range.
pub(super) fn along(range: &Range<f64>, share: f64) -> f64 {
    range.start + (range.end - range.start) * share
}

/// A short label for a tick: 0.25, 1500, 20k, 3.5M, 1e-6.
pub(super) fn tick_label(value: f64) -> String {
    let trimmed =
        |value: f64| format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').to_owned();
    let label = match value.abs() {
        ..1e-25 => "0".to_owned(),
        ..0.001 | 1e12.. => format!("{value:.1e}").replace(".0e", "e"),
        1e9.. => trimmed(value / 1e9) + "G",
        1e6.. => trimmed(value / 1e6) + "M",
        1e4.. => trimmed(value / 1e3) + "k",
        _ => trimmed(value),
    };
    typeset(&label)
}

/// Ticks are found by adding up steps, which leaves the one at zero a little off.
pub(super) fn tick_labels(range: &Range<f64>) -> impl Fn(&f64) -> String + use<> {
    let noise = 1e-9 * (range.end - range.start).abs();
    move |value| tick_label(if value.abs() < noise { 0.0 } else { *value })
}

/// A plot's ranges and what they measure.
pub(super) struct Axes<'a> {
    pub x: Range<f64>,
    pub y: Range<f64>,
    pub x_name: &'a str,
    pub y_name: &'a str,
    /// Pixels kept free above the plot and to its right.
    pub margins: [f64; 2],
}

/// Pixels to the left of a plot and below it.
const LABEL_ROOM: [f64; 2] = [62.0, 40.0];

impl Axes<'_> {
    /// The middle part of the sheet, in which the plot is `aspect` times as wide as it is high.
    pub(super) fn shaped<'a>(&self, sheet: &Sheet<'a>, canvas: Canvas, aspect: f64) -> Sheet<'a> {
        let width = canvas.width - LABEL_ROOM[0] - self.margins[1];
        let height = canvas.height - LABEL_ROOM[1] - self.margins[0];
        let spare = [width - height * aspect, height - width / aspect];
        let [aside, above] = spare.map(|spare| fine(larger(0.0, spare) / 2.0));
        sheet.margin(above, above, aside, aside)
    }

    pub(super) fn draw<'a>(&self, sheet: &Sheet<'a>, theme: Theme) -> Drawn<Plot<'a>> {
        self.draw_ticked(sheet, theme, [None; 2])
    }

    /// With at most these many `ticks` on each axis, or else as many as fit.
    pub(super) fn draw_ticked<'a>(
        &self,
        sheet: &Sheet<'a>,
        theme: Theme,
        ticks: [Option<usize>; 2],
    ) -> Drawn<Plot<'a>> {
        let (whole_width, whole_height) = sheet.dim_in_pixel();
        let [across, down] = [whole_width, whole_height].map(|length| f64::from(length) / FINE);
        let y_name = wrapped(self.y_name, down - self.margins[0] - 2.0 * LINE);
        let left = LABEL_ROOM[0] + LINE * (y_name.len() - 1) as f64;
        let x_name = wrapped(self.x_name, across - left + self.margins[1]);
        let below = LABEL_ROOM[1] + LINE * (x_name.len() - 1) as f64;
        let mut plot = ChartBuilder::on(sheet)
            .margin_top(fine(self.margins[0]))
            .margin_right(fine(self.margins[1]))
            .y_label_area_size(fine(left))
            .x_label_area_size(fine(below))
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let (width, height) = plot.plotting_area().dim_in_pixel();
        let words = text(theme.muted(), HPos::Center);
        plot.configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(stroke(theme.grid(), 1.0))
            .axis_style(stroke(theme.axis(), 0.75))
            .set_all_tick_mark_size(fine(3.0))
            .x_labels(ticks[0].unwrap_or((width as i32 / fine(52.0)).clamp(3, 10) as usize))
            .y_labels(ticks[1].unwrap_or((height as i32 / fine(30.0)).clamp(3, 9) as usize))
            .x_label_formatter(&tick_labels(&self.x))
            .y_label_formatter(&tick_labels(&self.y))
            .label_style(words.clone())
            .draw()?;
        let middle = [fine(left) + width as i32 / 2, fine(self.margins[0]) + height as i32 / 2];
        draw_lines(sheet, &x_name, &words, (middle[0], fine(down - below + LABEL_ROOM[1] - 8.0)))?;
        let upright = words.transform(FontTransform::Rotate270);
        for (row, line) in (0..).zip(&y_name) {
            sheet.draw_text(line, &upright, (fine(8.0) + row * fine(LINE), middle[1]))?;
        }
        Ok(plot.plotting_area().clone())
    }
}
