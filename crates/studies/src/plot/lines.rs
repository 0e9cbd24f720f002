//! A line chart with a band, a target and a legend.

use super::axes::{Axes, raised, share, ticked_range};
use super::legend::legend;
use super::readout::Readout;
use super::sheet::{Canvas, Figure, draw_marker, fine, stroke};
use evotab_math::stats;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

/// The radius of a marker, in pixels.
pub(super) const MARKER: f64 = 3.0;

type Points = Vec<(f64, f64)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Bold,
    Thin,
    Hair,
    Dashed,
    /// With the markers of this series.
    Marked(usize),
    /// A filled outline, which does not stretch the vertical axis.
    Band,
    /// In a legend only: the colour of a region.
    Patch,
}

pub(super) struct Line {
    /// A line with an empty label is left out of the legend.
    pub label: String,
    pub points: Points,
    pub colour: RGBColor,
    pub look: Look,
}

impl Line {
    pub(super) fn new(
        label: impl Into<String>,
        points: Points,
        colour: RGBColor,
        look: Look,
    ) -> Self {
        Self { label: label.into(), points, colour, look }
    }

    pub(super) fn style(&self) -> ShapeStyle {
        match self.look {
            Look::Bold => stroke(self.colour, 2.0),
            Look::Marked(_) => stroke(self.colour, 1.5),
            Look::Thin | Look::Dashed => stroke(self.colour, 1.25),
            Look::Hair => stroke(self.colour, 0.75),
            Look::Band => self.colour.mix(0.16).filled(),
            Look::Patch => self.colour.filled(),
        }
    }
}

/// The points at which both columns have a value.
pub(super) fn points(x: &[Option<f64>], y: &[Option<f64>]) -> Points {
    x.iter().zip(y).filter_map(|(x, y)| x.zip(*y)).collect()
}

#[derive(Default)]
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
        let theme = canvas.theme;
        let places = self.lines.iter().flat_map(|line| &line.points).map(|point| point.0);
        let (x, x_ticks) = ticked_range(places.chain([0.0, self.x_end]), 0.0, theme);
        if let Some((level, label)) = self.target.take() {
            let points = vec![(x.start, level), (x.end, level)];
            // One of many series has nearly the goal's colour.
            let has_series = self.lines.iter().any(|line| matches!(line.look, Look::Marked(_)));
            let colour = if has_series { theme.ink() } else { theme.goal() };
            self.lines.insert(0, Line { label, points, colour, look: Look::Dashed });
        }
        let solid =
            self.lines.iter().filter(|line| line.look != Look::Band).flat_map(|line| &line.points);
        let levels = solid.map(|point| point.1).chain(self.y_includes.iter().copied());
        let (y, y_ticks) = ticked_range(levels.map(|level| raised(self.floor, level)), 0.06, theme);
        canvas.figure(self.readout(&x), |sheet, canvas| {
            let top = legend(sheet, canvas, &self.lines)?;
            let axes =
                Axes { x, y, x_name: self.x_name, y_name: self.y_name, margins: [top, 18.0] };
            let area = axes.draw_ticked(sheet, theme, [x_ticks, y_ticks])?;
            let mut markers = Vec::new();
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
                draw_marker(sheet, theme, series, at, MARKER)?;
            }
            Ok(area.get_pixel_range())
        })
    }

    /// At each place that any line has, every line's latest value.
    fn readout(&self, x: &std::ops::Range<f64>) -> Readout {
        let is_data = |line: &&Line| {
            !matches!(line.look, Look::Band | Look::Dashed) && !line.points.is_empty()
        };
        let lines: Vec<&Line> = self.lines.iter().rev().filter(is_data).collect();
        let names =
            lines.iter().map(|line| if line.label.is_empty() { self.y_name } else { &line.label });
        let mut readout = Readout::new([self.x_name].into_iter().chain(names));
        readout.along_x = true;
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
            let values = [Some(place)].into_iter().chain(lines.iter().map(latest));
            readout.add([share(place, x), 0.0], values);
        }
        readout
    }
}
