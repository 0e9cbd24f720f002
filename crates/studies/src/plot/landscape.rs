//! One iteration on the landscape of returns.

use super::axes::{Axes, along, safe_range, share};
use super::heat::{BAR_MARGIN, bands, colour_bar, grid_place, only_score};
use super::readout::Readout;
use super::sheet::{Canvas, Drawn, Figure, Sheet, fine, stroke};
use super::text::text;
use super::theme::heat;
use evotab_core::run::landscape::{Landscape, Place, PlacedCandidate};
use evotab_core::spec::Spec;
use evotab_math::stats::{best_first, larger};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// The step's colour stands out from every colour of the heat scale.
const STEP: RGBColor = RGBColor(255, 61, 113);
const NIGHT: RGBColor = RGBColor(20, 24, 33);
/// A narrower chart has no room for a colour bar.
const NARROW: f64 = 420.0;
const MOST_NUMBERED: usize = 16;

type Pixel = (i32, i32);

/// The outline that lies two standard deviations from a mean with this covariance.
fn ellipse([x, y]: Place, [xx, xy, yy]: [f64; 3]) -> impl Iterator<Item = Place> {
    let across = xx.sqrt();
    let shear = if across > 0.0 { xy / across } else { 0.0 };
    let up = larger(0.0, yy - shear * shear).sqrt();
    (0..=64).map(move |step| {
        let (sin, cos) = libm::sincos(f64::from(step) * std::f64::consts::TAU / 64.0);
        [x + 2.0 * across * cos, y + 2.0 * (shear * cos + up * sin)]
    })
}

/// Draws a line with a dark edge, so that it shows on every colour.
fn edged(sheet: &Sheet, path: Vec<Pixel>, colour: RGBColor, width: f64) -> Drawn {
    sheet.draw(&PathElement::new(path.clone(), stroke(NIGHT.mix(0.55), width + 1.5)))?;
    sheet.draw(&PathElement::new(path, stroke(colour, width)))
}

fn arrow(sheet: &Sheet, from: Pixel, to: Pixel) -> Drawn {
    if from == to {
        return Ok(());
    }
    let angle = libm::atan2((to.1 - from.1).into(), (to.0 - from.0).into());
    let barb = |turn: f64| {
        let (sin, cos) = libm::sincos(angle + turn);
        (to.0 - fine(9.0 * cos), to.1 - fine(9.0 * sin))
    };
    edged(sheet, vec![from, to, barb(0.5), to, barb(-0.5)], STEP, 2.5)
}

/// The better half is light and the worse dark. Among many, the better are also larger.
fn dot(sheet: &Sheet, at: Pixel, rank: usize, population: usize, numbered: bool) -> Drawn {
    let (inside, edge) =
        if 2 * rank <= population.max(2) { (WHITE, NIGHT) } else { (NIGHT, WHITE) };
    let radius = if numbered { 8.5 } else { 3.6 - 2.2 * rank as f64 / population as f64 };
    sheet.draw(&Circle::new(at, fine(radius + 0.75), edge.mix(0.8).filled()))?;
    sheet.draw(&Circle::new(at, fine(radius), inside.filled()))?;
    if numbered {
        sheet.draw_text(&rank.to_string(), &text(edge, HPos::Center), at)?;
    }
    Ok(())
}

fn readout(found: &Landscape, [x, y]: &[Range<f64>; 2]) -> Readout {
    let mut readout = Readout::new(found.names.iter().map(String::as_str).chain(["return"]));
    for PlacedCandidate { at, score, rank } in &found.samples {
        let name = format!("candidate ranked {rank} of {}", found.population);
        let shares = [share(at[0], x), share(at[1], y)];
        readout.add_named(name, shares, [Some(at[0]), Some(at[1]), *score]);
    }
    for (index, &score) in found.returns.iter().enumerate() {
        let at = grid_place(index, found.returns.len().isqrt());
        let [across, up] =
            [0, 1].map(|axis| Some(found.centre[axis] + found.reach * (2.0 * at[axis] - 1.0)));
        readout.add(at, [across, up, score]);
    }
    readout
}

/// Without the step, the chart shows the candidates before the method's update.
pub fn landscape(spec: &Spec, found: &Landscape, with_step: bool, canvas: Canvas) -> Figure {
    let ranges =
        found.centre.map(|centre| safe_range([centre - found.reach, centre + found.reach], 0.0));
    let floor = spec.task.env.display.chart_floor.unwrap_or(f64::NEG_INFINITY);
    let highest = found.returns.iter().flatten().copied().fold(f64::NEG_INFINITY, larger);
    let floor = if highest > floor { floor } else { f64::NEG_INFINITY };
    let scale = safe_range(found.returns.iter().flatten().map(|&score| larger(floor, score)), 0.0);
    let level =
        |score: &Option<f64>| score.map_or(scale.start, |it| it.clamp(scale.start, scale.end));
    let values: Vec<f64> = found.returns.iter().map(level).collect();
    let ([x, y], [x_name, y_name]) = (ranges.clone(), &found.names);
    let flat = only_score(found.returns.iter().copied());
    let has_bar = canvas.width >= NARROW && flat.is_none();
    let above = if flat.is_some() { 24.0 } else { 8.0 };
    let axes =
        Axes { x, y, x_name, y_name, margins: [above, if has_bar { BAR_MARGIN } else { 12.0 }] };
    canvas.figure(readout(found, &ranges), |whole, canvas| {
        let area = axes.draw(&axes.shaped(whole, canvas, 1.0), canvas.theme)?;
        let edges = area.get_pixel_range();
        let pixel = |at: Place| {
            let [x, y] = [0, 1].map(|axis| at[axis].clamp(ranges[axis].start, ranges[axis].end));
            area.map_coordinate(&(x, y))
        };
        let inside = |at: &&Place| (0..2).all(|axis| ranges[axis].contains(&at[axis]));
        bands(whole, &edges, &values, &|share| along(&scale, share), &heat)?;
        let recent = [&found.from].into_iter().chain(found.path.iter().rev()).take_while(inside);
        edged(whole, recent.copied().map(pixel).collect(), STEP, 1.25)?;
        if let Some(noise) = found.noise[0] {
            edged(whole, ellipse(found.from, noise).map(pixel).collect(), WHITE, 1.25)?;
        }
        // Numbers need room, which a tight cluster lacks.
        let from = pixel(found.from);
        let pixels = found.samples.iter().map(|it| pixel(it.at));
        let gaps = pixels.map(|at| (at.0 - from.0).abs().max((at.1 - from.1).abs()));
        let numbered = found.population <= MOST_NUMBERED && gaps.max() > Some(fine(30.0));
        let ranks: Vec<f64> = found.samples.iter().map(|sample| sample.rank as f64).collect();
        for sample in best_first(&ranks).into_iter().map(|index| &found.samples[index]) {
            dot(whole, pixel(sample.at), sample.rank, found.population, numbered)?;
        }
        if let Some(noise) = found.noise[1].filter(|_| with_step) {
            let outline: Vec<_> = ellipse(found.to, noise).map(pixel).collect();
            let style = stroke(STEP, 1.75);
            whole.draw(&DashedPathElement::new(outline, fine(5.0), fine(4.0), style))?;
        }
        whole.draw(&Circle::new(from, fine(5.5), WHITE.filled()))?;
        whole.draw(&Circle::new(from, fine(4.0), STEP.filled()))?;
        if with_step {
            arrow(whole, from, pixel(found.to))?;
        }
        if let Some(score) = &flat {
            let place = ((edges.0.start + edges.0.end) / 2, edges.1.start - fine(12.0));
            let note = format!("Every policy here scores {score}.");
            whole.draw_text(&note, &text(canvas.theme.ink(), HPos::Center), place)?;
        } else if has_bar {
            colour_bar(whole, &edges, &scale, canvas.theme)?;
        }
        Ok(edges)
    })
}
