//! A strip for each group: a marker for each of its values, over an estimate with its interval.

use super::axes::{raised, share, tick_labels, ticked_range};
use super::readout::Readout;
use super::sheet::{Canvas, Figure, draw_marker, fine, stroke};
use super::text::{LINE, draw_lines, overhang, text, wrapped};
use evotab_math::inference::Estimate;
use evotab_math::stats::larger;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

const AXIS_ROOM: f64 = 40.0;
const STRIP: f64 = 48.0;
/// The width that a label cannot use.
const ASIDE: f64 = 16.0;

pub(super) struct Strip {
    pub label: String,
    pub series: usize,
    pub values: Vec<f64>,
    pub estimate: Option<Estimate>,
    /// Drawn as a dashed line.
    pub level: Option<f64>,
}

pub(super) fn scores_height(width: f64, labels: &[String]) -> f64 {
    let strip = STRIP + overhang(labels, width - ASIDE);
    larger(140.0, AXIS_ROOM + LINE + 8.0 + strip * labels.len() as f64)
}

/// How far down its strip a value is. Steps of the golden ratio spread any number evenly.
fn scattered(order: usize) -> f64 {
    0.42 + 0.3 * (order as f64 * 0.618_034).fract()
}

/// The axis goes no lower than the `floor`.
pub(super) fn strips(strips: &[Strip], name: &str, floor: Option<f64>, canvas: Canvas) -> Figure {
    let values =
        || strips.iter().flat_map(|strip| strip.values.iter().chain(&strip.level)).copied();
    let floor = floor.filter(|floor| values().any(|value| value < *floor));
    let ends = strips.iter().filter_map(|strip| strip.estimate?.interval).flatten();
    let shown = values().chain(ends).map(|value| raised(floor, value));
    let (x, ticks) = ticked_range(shown, 0.05, canvas.theme);
    let labels: Vec<String> = strips.iter().map(|strip| strip.label.clone()).collect();
    let above = overhang(&labels, larger(140.0, canvas.width) - ASIDE);
    let lowered = |down: f64| (above + STRIP * down) / (above + STRIP);
    let mut readout = Readout::new([name]);
    for (index, strip) in strips.iter().enumerate() {
        for (order, &value) in strip.values.iter().enumerate() {
            let up = 1.0 - (index as f64 + lowered(scattered(order))) / strips.len() as f64;
            readout.add_named(strip.label.clone(), [share(value, &x), up], [Some(value)]);
        }
    }
    canvas.figure(readout, |sheet, Canvas { theme, width, height }| {
        let name =
            wrapped(&format!("{name}{}", floor.map_or("", |_| ", cut off below")), width - ASIDE);
        let below = LINE * (name.len() - 1) as f64;
        let place = (fine(width / 2.0), fine(height - below - 8.0));
        draw_lines(sheet, &name, &text(theme.muted(), HPos::Center), place)?;
        let mut plot = ChartBuilder::on(sheet)
            .margin_left(fine(14.0))
            .margin_right(fine(18.0))
            .x_label_area_size(fine(AXIS_ROOM + below))
            .build_cartesian_2d(x.clone(), 0.0..strips.len().max(1) as f64)?;
        plot.configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(stroke(theme.grid(), 1.0))
            .axis_style(stroke(theme.axis(), 0.75))
            .set_all_tick_mark_size(fine(3.0))
            .x_labels(ticks.unwrap_or((width as usize / 60).clamp(3, 10)))
            .x_label_formatter(&tick_labels(&x))
            .label_style(text(theme.muted(), HPos::Center))
            .draw()?;
        let area = plot.plotting_area();
        for (index, strip) in strips.iter().enumerate() {
            let top = (strips.len() - index) as f64;
            let at = |value: f64, down: f64| {
                area.map_coordinate(&(value.clamp(x.start, x.end), top - lowered(down)))
            };
            if let Some(level) = strip.level {
                let (ends, style) = ([at(level, 0.35), at(level, 1.0)], stroke(theme.ink(), 1.0));
                sheet.draw(&DashedPathElement::new(ends, fine(4.0), fine(3.0), style))?;
            }
            let (label, ink) =
                (wrapped(&strip.label, width - ASIDE), text(theme.ink(), HPos::Left));
            draw_lines(sheet, &label, &ink, at(x.start, 0.2 - above / STRIP))?;
            for (order, &value) in strip.values.iter().enumerate() {
                draw_marker(sheet, theme, strip.series, at(value, scattered(order)), 2.0)?;
            }
            if let Some(Estimate { value, interval }) = strip.estimate {
                let bar = interval.unwrap_or([value; 2]).map(|end| at(end, 0.87));
                sheet.draw(&PathElement::new(bar, stroke(theme.ink(), 2.0)))?;
                sheet.draw(&Circle::new(at(value, 0.87), fine(3.0), theme.ink().filled()))?;
            }
        }
        Ok(area.get_pixel_range())
    })
}
