//! The learners' path over a two-player game's rewards, for print. The page draws it on the stage.

use super::axes::{Axes, Canvas, Figure, safe_range, stroke};
use super::field::{bands, evenly};
use super::heat::{BAR_MARGIN, colour_bar};
use super::sheet::fine;
use super::theme::heat;
use evotab_core::render::scene::Shape;
use evotab_core::run::history::History;
use evotab_core::spec::Spec;
use plotters::prelude::*;

/// The colours, if any, are agent 1's reward. None unless it is a two-player game on a square.
pub fn path_chart(spec: &Spec, history: &History, canvas: Canvas) -> Option<Figure> {
    spec.task.game().filter(|_| spec.task.env.behaviour.spatial)?;
    let surface = spec.render().scene().shapes.into_iter().find_map(|shape| match shape {
        Shape::Surface { values, .. } => Some(values),
        _ => None,
    });
    let values: Vec<f64> = surface.into_iter().flatten().map(f64::from).collect();
    let scale = safe_range(values.iter().copied(), 0.0);
    let [x, y] =
        spec.task.env.behaviour.map_axes().map(|axis| f64::from(axis.low)..f64::from(axis.high));
    let [x_name, y_name] = spec.task.env.behaviour.map_axes().map(|axis| axis.name.as_str());
    let axes = Axes { x, y, x_name, y_name, margins: [8.0, BAR_MARGIN] };
    Some(canvas.figure(|whole, canvas| {
        let sheet = axes.shaped(whole, canvas, 1.0);
        let plot = axes.draw(&sheet, canvas.theme)?;
        let area = plot.plotting_area();
        let edges = area.get_pixel_range();
        if !values.is_empty() {
            bands(whole, &edges, &values, &evenly(&scale), &heat)?;
            colour_bar(whole, &edges, &scale, canvas.theme)?;
        }
        for (member, path) in history.paths().into_iter().enumerate() {
            let (path, colour): (Vec<_>, _) =
                (path.into_iter().map(|[x, y]| (x, y)).collect(), canvas.theme.series(member));
            area.draw(&PathElement::new(path.clone(), stroke(WHITE, 3.5)))?;
            area.draw(&PathElement::new(path.clone(), stroke(colour, 1.75)))?;
            for &end in path.last().into_iter() {
                area.draw(&Circle::new(end, fine(7.0), WHITE.filled()))?;
                area.draw(&Circle::new(end, fine(5.5), colour.filled()))?;
            }
        }
        Ok(edges)
    }))
}
