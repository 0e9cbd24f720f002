//! The last scores of a sweep: against its one setting, or as a heat map over its two.

use super::axes::{Axes, raised, safe_range, share, ticked_range};
use super::backend::text_width;
use super::heat::{BAR_MARGIN, named_bar, shades};
use super::readout::Readout;
use super::sheet::{Canvas, Drawn, Edges, FINE, Figure, Sheet, fine, stroke};
use super::text::{LINE, TEXT_SIZE, text};
use super::theme::{Theme, heat};
use crate::compare::Comparison;
use crate::compare::sweep::Swept;
use crate::compare::table::Row;
use evotab_math::stats::larger;
use evotab_text::digits::{significant, typeset};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

/// The chart is blank if the arms are not a sweep.
pub fn sweep_chart(comparison: &Comparison, rows: &[Row], canvas: Canvas) -> Figure {
    let rows = &rows[..rows.len().min(comparison.arms.len())];
    match &comparison.sweep()[..] {
        [only] => against(comparison, only, rows, canvas),
        [across, up] => heat_map(comparison, [across, up], rows, canvas),
        _ => canvas.figure(Readout::default(), |_, _| Ok((0..0, 0..0))),
    }
}

impl Swept {
    /// An arm's middle, on an axis from 0 to 1.
    fn middle(&self, arm: usize) -> f64 {
        (self.places[arm] as f64 + 0.5) / self.levels.len() as f64
    }

    fn setting(&self, arm: usize) -> String {
        format!("{}={}", self.key, self.levels[self.places[arm]])
    }

    /// The width of the widest level, in pixels.
    fn widest(&self) -> f64 {
        self.levels.iter().map(|level| text_width(level) * TEXT_SIZE).fold(0.0, larger)
    }

    /// As many levels as fit, each this many pixels long, along an axis between these ends.
    fn ticks(&self, (from, to): (i32, i32), pixels: f64) -> Vec<(i32, String)> {
        let pitch = f64::from(to - from) / self.levels.len() as f64;
        let stride = (pixels * FINE / larger(1.0, pitch.abs())).ceil() as usize;
        let tick = |(index, level): (usize, &String)| {
            let label = if self.is_numeric { typeset(level) } else { level.clone() };
            (from + (pitch * (index as f64 + 0.5)) as i32, label)
        };
        self.levels.iter().enumerate().step_by(stride.max(1)).map(tick).collect()
    }

    fn draw_below(&self, sheet: &Sheet, (x, y): &Edges, theme: Theme) -> Drawn {
        for (at, level) in self.ticks((x.start, x.end), self.widest() + 4.0) {
            let mark = [(at, y.end), (at, y.end + fine(3.0))];
            sheet.draw(&PathElement::new(mark, stroke(theme.axis(), 0.75)))?;
            let style = text(theme.muted(), HPos::Center);
            sheet.draw_text(&level, &style, (at, y.end + fine(12.0)))?;
        }
        Ok(())
    }
}

fn against(comparison: &Comparison, swept: &Swept, rows: &[Row], canvas: Canvas) -> Figure {
    let (threshold, floor) = (comparison.common_threshold(), comparison.chart_floor());
    let scores = || rows.iter().flat_map(|row| &row.seeds).filter_map(|seed| seed.score);
    let floor = floor.filter(|floor| scores().any(|score| score < *floor));
    let raised = |score: f64| raised(floor, score);
    let (y, ticks) = ticked_range(scores().chain(threshold).map(raised), 0.06, canvas.theme);
    let y_name = comparison.score_name() + floor.map_or("", |_| ", cut off below");
    let mut estimates: Vec<_> = rows.iter().filter_map(|row| Some((row.arm, row.iqm?))).collect();
    estimates.sort_by_key(|(arm, _)| swept.places[*arm]);
    let mut readout = Readout::new(["interquartile mean"]);
    for (arm, estimate) in &estimates {
        let at = [swept.middle(*arm), share(estimate.value, &y)];
        readout.add_named(swept.setting(*arm), at, [Some(estimate.value)]);
    }
    canvas.figure(readout, |sheet, Canvas { theme, .. }| {
        let axes =
            Axes { x: 0.0..1.0, y, x_name: &swept.key, y_name: &y_name, margins: [10.0, 12.0] };
        let (area, colour) = (axes.draw_ticked(sheet, theme, [Some(0), ticks])?, theme.series(0));
        let at = |arm: usize, score: f64| (swept.middle(arm), raised(score));
        if let Some(level) = threshold.map(raised) {
            let (ends, style) = ([(0.0, level), (1.0, level)], stroke(theme.ink(), 1.0));
            area.draw(&DashedPathElement::new(ends, fine(6.0), fine(4.0), style))?;
        }
        for row in rows {
            for score in row.seeds.iter().filter_map(|seed| seed.score) {
                area.draw(&Circle::new(at(row.arm, score), fine(1.75), colour.mix(0.35).filled()))?;
            }
        }
        if swept.is_numeric {
            let path: Vec<_> = estimates.iter().map(|(arm, it)| at(*arm, it.value)).collect();
            area.draw(&PathElement::new(path, stroke(colour, 1.5)))?;
        }
        for (arm, estimate) in &estimates {
            let bar = estimate.interval.unwrap_or([estimate.value; 2]).map(|end| at(*arm, end));
            area.draw(&PathElement::new(bar, stroke(theme.ink(), 1.5)))?;
            area.draw(&Circle::new(at(*arm, estimate.value), fine(3.0), theme.ink().filled()))?;
        }
        swept.draw_below(sheet, &area.get_pixel_range(), theme)?;
        Ok(area.get_pixel_range())
    })
}

fn heat_map(comparison: &Comparison, swept: [&Swept; 2], rows: &[Row], canvas: Canvas) -> Figure {
    let scores: Vec<_> = rows.iter().filter_map(|row| Some((row.arm, row.iqm?.value))).collect();
    let floor = comparison.chart_floor().unwrap_or(f64::NEG_INFINITY);
    let scale = safe_range(scores.iter().map(|it| larger(floor, it.1)), 0.0);
    let best = scores.iter().copied().reduce(|best, it| if it.1 > best.1 { it } else { best });
    let mut readout = Readout::new(["interquartile mean"]);
    for &(arm, score) in &scores {
        let name = swept.map(|it| it.setting(arm)).join(" ");
        readout.add_named(name, swept.map(|it| it.middle(arm)), [Some(score)]);
    }
    canvas.figure(readout, |sheet, Canvas { width, height, theme }| {
        let [across, up] = swept;
        let left = (up.widest() + LINE + 10.0).clamp(0.0, width / 3.0);
        let edges = (fine(left)..fine(width - BAR_MARGIN), fine(4.0)..fine(height - 40.0));
        let (x, y) = &edges;
        let corners = |arm: usize| {
            [0, 1].map(|end| {
                let [right, above] =
                    swept.map(|it| (it.places[arm] + end) as f64 / it.levels.len() as f64);
                let (wide, high) = (f64::from(x.end - x.start), f64::from(y.end - y.start));
                (x.start + (right * wide) as i32, y.end - (above * high) as i32)
            })
        };
        sheet.draw(&Rectangle::new([(x.start, y.start), (x.end, y.end)], theme.grid().filled()))?;
        let short = |score: f64| {
            typeset(&if score.abs() < 100.0 { significant(score) } else { format!("{score:.0}") })
        };
        let widest = scores.iter().map(|it| text_width(&short(it.1))).fold(0.0, larger);
        for &(arm, score) in &scores {
            let ([from, to], (paper, ink)) = (corners(arm), shades(score, &scale));
            sheet.draw(&Rectangle::new([(from.0, to.1), (to.0, from.1)], paper.filled()))?;
            if to.0 - from.0 >= fine(widest * TEXT_SIZE) && from.1 - to.1 >= fine(LINE) {
                let middle = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
                sheet.draw_text(&short(score), &text(ink, HPos::Center), middle)?;
            }
        }
        if let Some([from, to]) = best.map(|(arm, _)| corners(arm)) {
            sheet.draw(&Rectangle::new([(from.0, to.1), (to.0, from.1)], stroke(BLACK, 1.5)))?;
        }
        across.draw_below(sheet, &edges, theme)?;
        for (at, level) in up.ticks((y.end, y.start), LINE) {
            let style = text(theme.muted(), HPos::Right);
            sheet.draw_text(&level, &style, (x.start - fine(5.0), at))?;
        }
        let words = text(theme.muted(), HPos::Center);
        sheet.draw_text(&across.key, &words, ((x.start + x.end) / 2, fine(height - 9.0)))?;
        let upright = words.transform(FontTransform::Rotate270);
        sheet.draw_text(&up.key, &upright, (fine(8.0), (y.start + y.end) / 2))?;
        named_bar(sheet, &edges, &scale, theme, ("score", &heat))?;
        Ok(edges)
    })
}
