//! Returns over a grid of two physical parameters, with the worlds that failed crossed out.

use super::heat::{colour_bar, shades};
use super::readout::Readout;
use super::robustness::scale_over;
use super::sheet::{Canvas, Drawn, Figure, Sheet, fine, stroke};
use super::text::{LINE, draw_lines, overhang, text, wrapped};
use super::theme::Theme;
use crate::compare::robustness::{GRID_SIDE, Profile, falls_short, grid_factor};
use crate::compare::{Arm, Comparison};
use evotab_math::stats::{larger, smaller};
use evotab_text::digits::{significant, typeset};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// Pixels round a grid: left, top, right and bottom.
const MARGINS: [f64; 4] = [42.0, 22.0 + LINE, 4.0, 36.0];
const BAR_ROOM: f64 = 58.0;
/// A narrower figure has its grids below each other.
const TWO_ABREAST: f64 = 350.0;

/// The grids are as large as the width allows. Lengths are in pixels.
struct GridLayout {
    abreast: usize,
    rows: f64,
    side: f64,
    top: f64,
}

impl GridLayout {
    fn new(width: f64, labels: &[String], arms: &[usize]) -> Self {
        let abreast = if width < TWO_ABREAST { 1 } else { arms.len().min(2) };
        let side = (width - BAR_ROOM) / abreast as f64 - MARGINS[0] - MARGINS[2];
        let shown: Vec<String> = arms.iter().map(|&arm| labels[arm].clone()).collect();
        let top = MARGINS[1] + overhang(&shown, side + MARGINS[0]);
        Self { abreast, rows: arms.len().div_ceil(abreast) as f64, side, top }
    }
}

pub(super) fn grids_height(width: f64, study: &Comparison, arms: &[usize]) -> f64 {
    let GridLayout { rows, side, top, .. } = GridLayout::new(width, &study.labels(), arms);
    larger(140.0, (top + side + MARGINS[3]) * rows)
}

fn factor_names(arm: &Arm) -> [String; 2] {
    let names = arm.spec.task.env.physics.varied_names().unwrap_or_default();
    names.map(|name| format!("× {}", name.to_lowercase()))
}

/// These arms' returns over the two varied parameters. The figure's area is the last one's cells.
pub fn grids(study: &Comparison, profiles: &[Profile], arms: &[usize], canvas: Canvas) -> Figure {
    let places = study.plan().map_or(0..0, |plan| plan.grid());
    let (scale, labels) = (scale_over(study, profiles, places.clone()), study.labels());
    let mut readout = Readout::default();
    if let Some(&arm) = arms.last()
        && let Some(profile) = profiles.get(arm)
    {
        let [across, up] = factor_names(&study.arms[arm]);
        readout = Readout::new([&across, &up, "return"]);
        for (cell, found) in profile.cells[places.clone()].iter().enumerate() {
            let place = [cell % GRID_SIDE, cell / GRID_SIDE];
            let [across, up] = place.map(|it| Some(grid_factor(it)));
            let at = place.map(|it| (it as f64 + 0.5) / GRID_SIDE as f64);
            readout.add(at, [across, up, found.map(|it| it[0])]);
        }
    }
    canvas.figure(readout, |sheet, Canvas { width, height, theme }| {
        let [left, _, right, bottom] = MARGINS;
        let GridLayout { abreast, rows, side: widest, top } = GridLayout::new(width, &labels, arms);
        let side = smaller(widest, height / rows - top - bottom);
        let spare = (width - BAR_ROOM - (left + side + right) * abreast as f64) / 2.0;
        let mut edges = (0..0, 0..0);
        for (index, &arm) in arms.iter().enumerate() {
            let x = spare + left + (index % abreast) as f64 * (left + side + right);
            let y = top + (index / abreast) as f64 * (top + side + bottom);
            let cells = profiles.get(arm).map_or(&[][..], |profile| &profile.cells[places.clone()]);
            let (grid, threshold) =
                (GridPlot { corner: [x, y], side, theme }, study.arms[arm].threshold());
            grid.draw_cells(sheet, cells, &scale, threshold)?;
            let mut title = wrapped(&labels[arm], widest + left);
            let judged = profiles.get(arm).filter(|it| it.grid.is_some() && threshold.is_finite());
            title.push(judged.map_or_else(String::new, |it| {
                let mark = if it.failed_cells > 0 { "×: " } else { "" };
                format!("{mark}{} below {}", it.failed_cells, typeset(&significant(threshold)))
            }));
            grid.draw_words(sheet, &title, factor_names(&study.arms[arm]))?;
            edges = (fine(x)..fine(x + side), fine(y)..fine(y + side));
            if index + 1 == abreast {
                colour_bar(sheet, &edges, &scale, theme)?;
            }
        }
        Ok(edges)
    })
}

struct GridPlot {
    /// The top left corner, in pixels.
    corner: [f64; 2],
    side: f64,
    theme: Theme,
}

impl GridPlot {
    /// Places count cells from the bottom left, and the shift is in pixels.
    fn at(&self, places: [f64; 2], shift: [f64; 2]) -> (i32, i32) {
        let [across, up] = places.map(|place| place * self.side / GRID_SIDE as f64);
        (fine(self.corner[0] + across + shift[0]), fine(self.corner[1] + self.side - up + shift[1]))
    }

    fn square(&self, cell: usize) -> [(i32, i32); 2] {
        let [x, y] = [cell % GRID_SIDE, cell / GRID_SIDE].map(|place| place as f64);
        [self.at([x, y + 1.0], [0.25; 2]), self.at([x + 1.0, y], [-0.25; 2])]
    }

    fn draw_cells(
        &self,
        sheet: &Sheet,
        cells: &[Option<[f64; 2]>],
        scale: &Range<f64>,
        threshold: f64,
    ) -> Drawn {
        let mean = |cell: usize| Some((*cells.get(cell)?)?[0]);
        let blank = (self.theme.grid(), self.theme.muted());
        let shades = |cell| mean(cell).map_or(blank, |mean| shades(mean, scale));
        for cell in 0..GRID_SIDE * GRID_SIDE {
            let (paper, ink) = shades(cell);
            sheet.draw(&Rectangle::new(self.square(cell), paper.filled()))?;
            if mean(cell).is_some_and(|mean| falls_short(mean, threshold)) {
                let middle = [cell % GRID_SIDE, cell / GRID_SIDE].map(|place| place as f64 + 0.5);
                sheet.draw_text("×", &text(ink, HPos::Center), self.at(middle, [0.0; 2]))?;
            }
        }
        let nominal = GRID_SIDE * GRID_SIDE / 2;
        let [(left, top), (right, bottom)] = self.square(nominal);
        let outline =
            [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)];
        sheet.draw(&PathElement::new(outline, stroke(shades(nominal).1, 1.25)))
    }

    fn draw_words(&self, sheet: &Sheet, title: &[String], [across, up]: [String; 2]) -> Drawn {
        let (muted, middle) = (text(self.theme.muted(), HPos::Center), GRID_SIDE as f64 / 2.0);
        let top = self.at([middle, GRID_SIDE as f64], [0.0, 3.0 - LINE * title.len() as f64]);
        draw_lines(sheet, title, &text(self.theme.ink(), HPos::Center), top)?;
        for place in [0, GRID_SIDE / 2, GRID_SIDE - 1] {
            let (tick, centre) = (grid_factor(place).to_string(), place as f64 + 0.5);
            sheet.draw_text(&tick, &muted, self.at([centre, 0.0], [0.0, 10.0]))?;
            sheet.draw_text(&tick, &muted, self.at([0.0, centre], [-13.0, 0.0]))?;
        }

        sheet.draw_text(&across, &muted, self.at([middle, 0.0], [0.0, 25.0]))?;
        let upright = muted.transform(FontTransform::Rotate270);
        sheet.draw_text(&up, &upright, self.at([0.0, middle], [-33.0, 0.0]))
    }
}
