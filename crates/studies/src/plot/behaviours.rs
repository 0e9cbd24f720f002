//! The map of the behaviours that a search has found.

use super::axes::{Axes, Canvas, Figure, Plot, safe_range, stroke, text};
use super::heat::{BAR_MARGIN, colour_bar, only_score};
use super::readout::Readout;
use super::sheet::{Drawn, fine};
use super::theme::{Theme, heat};
use super::wrapping::draw_lines;
use evotab_core::render::scene::{Paint, Shape, Spot};
use evotab_core::run::showcase::BehaviourMap;
use evotab_core::spec::Spec;
use evotab_math::stats::larger;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

/// Archive points or elite cells over the two behaviour axes, coloured by return, with the
/// walls where behaviour is a place. The vertical axis runs the way that the stage's does.
pub fn behaviour_map(spec: &Spec, map: &BehaviourMap, canvas: Canvas) -> Figure {
    let (task, theme) = (&spec.task, canvas.theme);
    let [x, y] =
        task.env.behaviour.map_axes().map(|axis| f64::from(axis.low)..f64::from(axis.high));
    let scene = Some(spec.render().scene()).filter(|_| spec.has_map());
    let downwards = scene.as_ref().is_some_and(|scene| scene.y[0] > scene.y[1]);
    let floor = task.env.display.chart_floor.unwrap_or(f64::NEG_INFINITY);
    let scores = safe_range(map.marks.iter().map(|mark| larger(floor, mark.score)), 0.0);
    let spot = |[a, b]: [f32; 2]| {
        let along = |range: &Range<f64>, share: f32| {
            range.start + (range.end - range.start) * f64::from(share).clamp(0.0, 1.0)
        };
        (along(&x, a), along(&y, b))
    };
    let mut readout = Readout::new(
        task.env.behaviour.map_axes().map(|axis| axis.name.as_str()).into_iter().chain(["return"]),
    );
    let on_show = |[across, up]: [f32; 2]| {
        [across, if downwards { 1.0 - up } else { up }].map(|it| f64::from(it).clamp(0.0, 1.0))
    };
    for (member, &at) in (1..).zip(&map.members) {
        readout.add_named(
            format!("member {member}"),
            on_show(at),
            [Some(spot(at).0), Some(spot(at).1), None],
        );
    }
    for mark in map.marks.iter().step_by(Readout::stride(map.marks.len())) {
        readout.add(on_show(mark.at), [spot(mark.at).0, spot(mark.at).1, mark.score].map(Some));
    }
    let figure = canvas.figure(|whole, canvas| {
        let [x_name, y_name] = task.env.behaviour.map_axes().map(|axis| axis.name.as_str());
        let y_shown = if downwards { y.end..y.start } else { y.clone() };
        let axes = Axes { x: x.clone(), y: y_shown, x_name, y_name, margins: [8.0, BAR_MARGIN] };
        let aspect = (x.end - x.start) / (y.end - y.start);
        let sheet =
            if scene.is_some() { axes.shaped(whole, canvas, aspect) } else { whole.clone() };
        let plot = axes.draw(&sheet, theme)?;
        let area = plot.plotting_area();
        for mark in &map.marks {
            let colour = heat((mark.score - scores.start) / (scores.end - scores.start)).filled();
            match map.side {
                Some(side) => {
                    let corner = |more: usize| {
                        spot(
                            [mark.place % side, mark.place / side]
                                .map(|i| (i + more) as f32 / side as f32),
                        )
                    };
                    let (a, b) = (area.map_coordinate(&corner(0)), area.map_coordinate(&corner(1)));
                    whole.draw(&Rectangle::new(
                        [(a.0, a.1.min(b.1)), (b.0 + 2, a.1.max(b.1) + 2)],
                        colour,
                    ))?;
                }
                None => area.draw(&Circle::new(spot(mark.at), fine(2.8), colour))?,
            }
        }
        if map.side.is_none() {
            for &landing in &map.landings {
                area.draw(&Circle::new(spot(landing), fine(1.2), theme.muted().mix(0.5).filled()))?;
            }
        }
        scene.iter().try_for_each(|scene| landmarks(&plot, &scene.shapes, theme))?;
        for (member, &at) in map.members.iter().enumerate() {
            area.draw(&Circle::new(spot(at), fine(7.0), theme.paper().filled()))?;
            area.draw(&Circle::new(spot(at), fine(5.5), theme.series(member).filled()))?;
        }
        let edges = area.get_pixel_range();
        if let Some(score) = only_score(map.marks.iter().map(|mark| Some(mark.score))) {
            let lines = ["return".to_owned(), "of all:".to_owned(), score];
            let place = (edges.0.end + fine(14.0), edges.1.start + fine(6.0));
            draw_lines(whole, &lines, &text(theme.muted(), HPos::Left), place)?;
        } else if !map.marks.is_empty() {
            colour_bar(whole, &edges, &scores, theme)?;
        }
        Ok(edges)
    });
    figure.reading(readout)
}

fn landmarks(plot: &Plot, shapes: &[Shape], theme: Theme) -> Drawn {
    let area = plot.plotting_area();
    let wide = |spot: &Spot| (f64::from(spot[0]), f64::from(spot[1]));
    let path = |spots: &[Spot]| spots.iter().map(wide).collect::<Vec<_>>();
    shapes.iter().try_for_each(|shape| match shape {
        Shape::Line { points, paint: Paint::Wall, .. } => {
            area.draw(&PathElement::new(path(points), stroke(theme.ink(), 1.75)))
        }
        Shape::Polygon { points, paint: Paint::Wall } => {
            area.draw(&Polygon::new(path(points), theme.ink().filled()))
        }
        Shape::Disc { centre, paint: Paint::Goal, .. } => {
            area.draw(&Circle::new(wide(centre), fine(9.0), stroke(theme.goal(), 2.0)))
        }
        _ => Ok(()),
    })
}
