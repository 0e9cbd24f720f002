//! Charts over a task's two behaviour axes: what a search has found, and the path of learners.

use super::axes::{Axes, Plot, along, raised, range_of, safe_range};
use super::heat::{BAR_MARGIN, bands, colour_bar, only_score, shades};
use super::readout::Readout;
use super::sheet::{Canvas, Drawn, Figure, fine, stroke};
use super::text::{draw_lines, text};
use super::theme::{Theme, heat};
use evotab_core::render::scene::{Paint, Shape, Spot};
use evotab_core::run::history::History;
use evotab_core::run::showcase::BehaviourMap;
use evotab_core::spec::Spec;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

fn behaviour_axes(spec: &Spec) -> Axes<'_> {
    let [x, y] = spec.task.env.behaviour.map_axes();
    let margins = [8.0, BAR_MARGIN];
    Axes { x: range_of(x), y: range_of(y), x_name: &x.name, y_name: &y.name, margins }
}

/// Archive points or elite cells over the two behaviour axes, coloured by return, with the
/// walls where behaviour is a place. The vertical axis runs the way that the stage's does.
pub fn behaviour_map(spec: &Spec, map: &BehaviourMap, canvas: Canvas) -> Figure {
    let (mut axes, theme) = (behaviour_axes(spec), canvas.theme);
    let (x, y) = (axes.x.clone(), axes.y.clone());
    let scene = Some(spec.render().scene()).filter(|_| spec.has_map());
    let downwards = scene.as_ref().is_some_and(|scene| scene.y[0] > scene.y[1]);
    if downwards {
        axes.y = y.end..y.start;
    }
    let floor = spec.task.env.display.chart_floor;
    let scores = safe_range(map.marks.iter().map(|mark| raised(floor, mark.score)), 0.0);
    let spot = |shares: [f32; 2]| {
        let [across, up] = shares.map(|share| f64::from(share).clamp(0.0, 1.0));
        (along(&x, across), along(&y, up))
    };
    let mut readout = Readout::new([axes.x_name, axes.y_name, "return"]);
    let on_show = |[across, up]: [f32; 2]| {
        [across, if downwards { 1.0 - up } else { up }].map(|it| f64::from(it).clamp(0.0, 1.0))
    };
    for (member, &at) in (1..).zip(&map.members) {
        let (across, up) = spot(at);
        readout.add_named(format!("member {member}"), on_show(at), [Some(across), Some(up), None]);
    }
    for mark in map.marks.iter().step_by(Readout::stride(map.marks.len())) {
        readout.add(on_show(mark.at), [spot(mark.at).0, spot(mark.at).1, mark.score].map(Some));
    }
    canvas.figure(readout, |whole, canvas| {
        let aspect = (x.end - x.start) / (y.end - y.start);
        let sheet =
            if scene.is_some() { axes.shaped(whole, canvas, aspect) } else { whole.clone() };
        let area = axes.draw(&sheet, theme)?;
        for mark in &map.marks {
            let colour = shades(mark.score, &scores).0.filled();
            if let Some(side) = map.side {
                let cell = [mark.place % side, mark.place / side];
                let corner = |more: usize| spot(cell.map(|at| (at + more) as f32 / side as f32));
                let [a, b] = [0, 1].map(|more| area.map_coordinate(&corner(more)));
                let corners = [(a.0, a.1.min(b.1)), (b.0 + 2, a.1.max(b.1) + 2)];
                whole.draw(&Rectangle::new(corners, colour))?;
            } else {
                area.draw(&Circle::new(spot(mark.at), fine(2.8), colour))?;
            }
        }
        if map.side.is_none() {
            for &landing in &map.landings {
                area.draw(&Circle::new(spot(landing), fine(1.2), theme.muted().mix(0.5).filled()))?;
            }
        }
        scene.iter().try_for_each(|scene| landmarks(&area, &scene.shapes, theme))?;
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
    })
}

fn landmarks(area: &Plot, shapes: &[Shape], theme: Theme) -> Drawn {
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

/// The learners' path over agent 1's reward, for print, since the page draws it on the stage.
/// None unless the task is a two-player game on a square.
pub fn path_chart(spec: &Spec, history: &History, canvas: Canvas) -> Option<Figure> {
    spec.task.game().filter(|_| spec.task.env.behaviour.spatial)?;
    let surface = spec.render().scene().shapes.into_iter().find_map(|shape| match shape {
        Shape::Surface { values, .. } => Some(values),
        _ => None,
    });
    let values: Vec<f64> = surface.into_iter().flatten().map(f64::from).collect();
    let scale = safe_range(values.iter().copied(), 0.0);
    let axes = behaviour_axes(spec);
    Some(canvas.figure(Readout::default(), |whole, canvas| {
        let area = axes.draw(&axes.shaped(whole, canvas, 1.0), canvas.theme)?;
        let edges = area.get_pixel_range();
        if !values.is_empty() {
            bands(whole, &edges, &values, &|share| along(&scale, share), &heat)?;
            colour_bar(whole, &edges, &scale, canvas.theme)?;
        }
        for (member, path) in history.paths().into_iter().enumerate() {
            let (path, colour): (Vec<_>, _) =
                (path.into_iter().map(|[x, y]| (x, y)).collect(), canvas.theme.series(member));
            area.draw(&PathElement::new(path.clone(), stroke(WHITE, 3.5)))?;
            area.draw(&PathElement::new(path.clone(), stroke(colour, 1.75)))?;
            if let Some(&end) = path.last() {
                area.draw(&Circle::new(end, fine(7.0), WHITE.filled()))?;
                area.draw(&Circle::new(end, fine(5.5), colour.filled()))?;
            }
        }
        Ok(edges)
    }))
}
