//! The learning curve.

use super::agents::agent_lines;
use super::axes::{Canvas, Figure};
use super::line::{Line, Look, points};
use super::smoothing::{reach_for, smoothed};
use super::theme::mixed;
use super::x_axis::XAxis;
use evotab_core::run::history::History;
use evotab_core::spec::Spec;
use evotab_text::digits::{significant, typeset};
use serde::Deserialize;

const LEAST_ROOMY: f64 = 220.0;

/// An earlier run to compare with.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Ghost {
    pub label: String,
    pub history: History,
}

pub fn learning_curve(
    spec: &Spec,
    history: &History,
    ghosts: &[Ghost],
    x_axis: XAxis,
    canvas: Canvas,
) -> Figure {
    let (theme, x) = (canvas.theme, x_axis.values(history));
    let column = |name: &str| points(&x, &history.column(name));
    let line =
        |label: &str, points, colour, look| Line { label: label.to_owned(), points, colour, look };
    let is_small = canvas.height < LEAST_ROOMY;
    let is_fitness = spec.method.search().is_some() && !is_small;
    let y_name = if is_fitness { "fitness (return)" } else { "return" };
    let mut chart = x_axis.chart(spec, history, y_name);
    for (age, ghost) in ghosts.iter().rev().enumerate().rev() {
        let curve = points(&x_axis.values(&ghost.history), &ghost.history.column("return"));
        let colour = mixed(theme.series([1, 3, 4][age % 3]), theme.paper(), 0.33);
        let curve = smoothed(&curve, reach_for(&curve));
        chart.lines.push(line(&ghost.label, curve, colour, Look::Thin));
    }
    let reach = if spec.task.game().is_none() { reach_for(&column("return")) } else { 0 };
    // A phone's chart has room to name only what cannot be guessed.
    let minor = |label| if is_small { "" } else { label };
    let members = history.columns.iter().filter(|name| name.starts_with("member_")).count();
    let off_mean = |by: f64| {
        let both = column("population_mean").into_iter().zip(column("population_std"));
        both.map(|((x, mean), (_, spread))| (x, mean + by * spread)).collect()
    };
    let (band_name, current, [low, high]): (_, _, [Vec<_>; 2]) = if spec.method.search().is_none() {
        ("± standard deviation", "mean of the episodes", [-1.0, 1.0].map(off_mean))
    } else {
        (
            "middle 80% of candidates",
            "current policy",
            ["population_p10", "population_p90"].map(column),
        )
    };
    let band = smoothed(&low, reach).into_iter().chain(smoothed(&high, reach).into_iter().rev());
    let band_colour = if members > 0 { theme.muted() } else { theme.series(0) };
    let (game, band): (_, Vec<_>) = (spec.task.game(), band.collect());
    // Among rivals, the spread of their mean return would say nothing of any one of them.
    let is_common = game.is_none_or(|game| game.is_common());
    if is_common && (spec.method.agent().is_none() || spec.held_out().validation > 1) {
        chart.lines.push(line(minor(band_name), band, band_colour, Look::Band));
    }
    if reach > 0 && members == 0 {
        let faint = mixed(theme.series(0), theme.paper(), 0.72);
        chart.lines.insert(0, line(minor("unsmoothed"), column("return"), faint, Look::Hair));
    }
    if game.is_none() {
        chart.lines.push(line(
            minor("best on validation"),
            column("best_validation"),
            theme.ink(),
            Look::Thin,
        ));
    }
    for member in (1..=members).rev() {
        let curve = smoothed(&column(&format!("member_{member}")), reach);
        chart.lines.push(line(
            &format!("member {member}"),
            curve,
            theme.series(member - 1),
            Look::Bold,
        ));
    }
    if members == 0 && game.is_some() {
        chart.lines.extend(agent_lines(spec, history, "agent", x_axis, theme));
    } else if members == 0 {
        let label = format!("{current}{}", if reach > 0 { ", smoothed" } else { "" });
        let curve = smoothed(&column("return"), reach);
        chart.lines.push(line(&label, curve, theme.series(0), Look::Bold));
    }
    // Under a wrapper a homework's target is for the base's return too, and not for this one.
    let homework =
        spec.brief.target.filter(|_| spec.scored_measure().is_none() && !spec.is_wrapped());
    let target = homework.unwrap_or_else(|| spec.return_target());
    if spec.is_wrapped() {
        chart.y_name = "wrapper's return";
    }
    chart
        .y_includes
        .extend(column("population_mean").iter().filter(|_| is_common).map(|point| point.1));
    if history.rows.is_empty() && ghosts.is_empty() {
        chart.y_includes.push(if target > 0.0 { 0.0 } else { 3.0 * target });
    }
    chart.floor = spec.task.env.display.chart_floor;
    if chart.floor.is_some_and(|floor| column("return").iter().any(|point| point.1 < floor)) {
        chart.y_name = "return, cut off at the bottom";
    }
    let named = || (target, format!("target {}", typeset(&significant(target))));
    chart.target = target.is_finite().then(named);
    chart.figure(canvas)
}
