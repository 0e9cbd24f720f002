//! A line chart with a band, a target and a legend.

use super::axes::{Axes, Canvas, Figure, ticked_range};
use super::legend::legend;
use super::line::{Line, Look, MARKER};
use super::markers::draw_marker;
use super::readout::{Readout, share};
use super::sheet::fine;
use evotab_math::stats;
use evotab_math::stats::larger;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

pub(super) struct LineChart<'a> {
    /// Drawn in this order, and listed in the legend in reverse.
    pub lines: Vec<Line>,
    pub x_name: &'a str,
    pub y_name: &'a str,
    /// The horizontal axis runs from zero to at least here.
    pub x_end: f64,
    /// Values that the vertical axis takes in.
    pub y_includes: Vec<f64>,
    /// The vertical axis goes no lower unless every value does.
    pub floor: Option<f64>,
    /// A level, and its name.
    pub target: Option<(f64, String)>,
}

impl LineChart<'_> {
    pub(super) fn figure(mut self, canvas: Canvas) -> Figure {
        let (x, x_ticks) = ticked_range(
            self.lines.iter().flat_map(|line| &line.points).map(|p| p.0).chain([0.0, self.x_end]),
            0.0,
            canvas.theme,
        );
        if let Some((level, label)) = self.target.take() {
            let points = vec![(x.start, level), (x.end, level)];
            // One of many series has nearly the goal's colour.
            let has_series = self.lines.iter().any(|line| matches!(line.look, Look::Marked(_)));
            let colour = if has_series { canvas.theme.ink() } else { canvas.theme.goal() };
            self.lines.insert(0, Line { label, points, colour, look: Look::Dashed });
        }
        let solid =
            self.lines.iter().filter(|line| line.look != Look::Band).flat_map(|line| &line.points);
        let levels = solid.map(|point| point.1).chain(self.y_includes.iter().copied());
        let (y, y_ticks) = ticked_range(
            levels.map(|level| self.floor.map_or(level, |floor| larger(floor, level))),
            0.06,
            canvas.theme,
        );
        let readout = self.readout(&x);
        let figure = canvas.figure(|sheet, canvas| {
            let top = legend(sheet, canvas, &self.lines)?;
            let axes =
                Axes { x, y, x_name: self.x_name, y_name: self.y_name, margins: [top, 18.0] };
            let plot = axes.draw_ticked(sheet, canvas.theme, [x_ticks, y_ticks])?;
            let (area, mut markers) = (plot.plotting_area(), Vec::new());
            for line in &self.lines {
                let inside = |&(x, y): &(f64, f64)| {
                    (x.clamp(axes.x.start, axes.x.end), y.clamp(axes.y.start, axes.y.end))
                };
                let (path, style): (Vec<_>, _) =
                    (line.points.iter().map(inside).collect(), line.style());
                if let Look::Marked(series) = line.look {
                    // Staggered, so that lines which coincide still show each one's markers.
                    let gap = (path.len() / 5).max(1);
                    let spots = path.iter().rev().skip(series % gap).step_by(gap);
                    markers.extend(spots.map(|spot| (series, area.map_coordinate(spot))));
                }
                match (line.look, path.len()) {
                    (_, 0) => {}
                    (Look::Band, _) => area.draw(&Polygon::new(path, style))?,
                    (_, 1) => area.draw(&Circle::new(path[0], fine(2.5), style.filled()))?,
                    (Look::Dashed, _) => {
                        area.draw(&DashedPathElement::new(path, fine(6.0), fine(4.0), style))?
                    }
                    _ => area.draw(&PathElement::new(path, style))?,
                }
            }
            for (series, at) in markers {
                draw_marker(sheet, canvas.theme, series, at, MARKER)?;
            }
            Ok(area.get_pixel_range())
        });
        figure.reading(readout)
    }

    /// At each place that any line has, every line's latest value.
    fn readout(&self, x: &std::ops::Range<f64>) -> Readout {
        let is_data = |line: &&Line| {
            !matches!(line.look, Look::Band | Look::Dashed) && !line.points.is_empty()
        };
        let lines: Vec<&Line> = self.lines.iter().rev().filter(is_data).collect();
        let names =
            lines.iter().map(|line| if line.label.is_empty() { self.y_name } else { &line.label });
        let mut readout = Readout::new([self.x_name].into_iter().chain(names)).along_x();
        let end = |line: &Line| line.points[line.points.len() - 1].0;
        let mut places: Vec<f64> =
            lines.iter().flat_map(|line| &line.points).map(|at| at.0).collect();
        stats::sort(&mut places);
        places.dedup();
        for &place in places.iter().rev().step_by(Readout::stride(places.len())).rev() {
            let latest = |line: &&Line| {
                let index = line.points.partition_point(|point| point.0 <= place).checked_sub(1)?;
                (place <= end(line)).then(|| line.points[index].1)
            };
            readout.add(
                [share(place, x), 0.0],
                [Some(place)].into_iter().chain(lines.iter().map(latest)),
            );
        }
        readout
    }
}
