//! The charts that only some methods and tasks have.

use super::curves::{XAxis, agent_lines};
use super::heat::shades;
use super::lines::{Line, LineChart, Look, points};
use super::readout::Readout;
use super::sheet::{Canvas, Figure, fine};
use super::text::text;
use evotab_core::run::history::History;
use evotab_core::spec::Spec;
use evotab_math::stats::larger;
use evotab_text::digits::significant;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use serde::Serialize;

/// An id, a title, the vertical axis, and columns of the history with their labels.
type ColumnChart =
    (&'static str, &'static str, &'static str, &'static [(&'static str, &'static str)]);

#[rustfmt::skip]
const READINGS: &[ColumnChart] = &[
    ("diversity", "Diversity", "distance",
     &[("min_distance", "closest pair"), ("mean_distance", "mean pair")]),
    ("volume", "Volume that the members span", "determinant", &[("determinant", "")]),
    ("lambda", "Weight of diversity", "lambda", &[("lambda", "")]),
    ("reward-weight", "Weight of reward", "weight", &[("reward_weight", "")]),
    ("novelty", "Novelty", "mean novelty", &[("novelty", "")]),
    ("coverage", "Coverage", "share of cells", &[("coverage", "")]),
    ("qd-score", "Quality and diversity", "QD score", &[("qd_score", "")]),
    ("kl", "Size of each update", "mean KL divergence", &[("kl", "")]),
    ("entropy", "Randomness of the actions", "entropy", &[("entropy", "")]),
];

/// An id, a title, the vertical axis, and what the agents' columns start with.
const AGENT_CHARTS: [(&str, &str, &str, &str); 4] = [
    ("agents", "Each agent of the best member", "return", "agent"),
    ("training-return", "Returns in training, with noise", "mean return", "mean_return"),
    ("q", "What the critics expect", "mean Q", "q_mean"),
    ("bellman-loss", "The critics' error", "Bellman loss", "bellman_loss"),
];

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodChart {
    pub id: &'static str,
    pub title: &'static str,
    pub figure: Figure,
}

/// A chart for each quantity that the run logs, for its members' distances and for its bandit.
pub fn method_charts(
    spec: &Spec,
    history: &History,
    distances: &[f64],
    x_axis: XAxis,
    canvas: Canvas,
) -> Vec<MethodChart> {
    let (x, theme, mut charts) = (x_axis.values(history), canvas.theme, Vec::new());
    let column = |name: &str| points(&x, &history.column(name));
    let empty = |y_name| x_axis.chart(spec, history, y_name);
    let mut add = |id, title, figure| charts.push(MethodChart { id, title, figure });
    if let Some(game) = spec.task.game() {
        let lines = vec![Line::new("", column("measure"), theme.series(0), Look::Bold)];
        let named = |most| (most, format!("target {} or less", significant(most)));
        let (measure, target) = (&game.rules.measure, game.limit().map(named));
        let chart = LineChart { lines, y_includes: vec![0.0], target, ..empty(measure.name) };
        add("measure", measure.title, chart.figure(canvas));
    }
    // With one member, the learning curve itself has a line for each agent.
    let skips_first = spec.members() == 1 || spec.task.game().is_none_or(|game| game.is_common());
    for (id, title, y_name, prefix) in AGENT_CHARTS.into_iter().skip(skips_first.into()) {
        let lines = agent_lines(spec, history, prefix, x_axis, theme);
        if !lines.is_empty() {
            add(id, title, LineChart { lines, ..empty(y_name) }.figure(canvas));
        }
    }
    if history.latest("updates").is_some_and(|updates| updates > 0.0) {
        let line = |(series, part): (usize, &str)| {
            Line::new(part, column(&format!("{part}_seconds")), theme.series(series), Look::Bold)
        };
        let parts = ["sampling", "training", "evaluating"].into_iter().enumerate().rev();
        let chart = LineChart { lines: parts.map(line).collect(), ..empty("seconds so far") };
        add("time", "Where the time goes", chart.figure(canvas));
    }
    for &(id, title, y_name, columns) in READINGS {
        if history.latest(columns[0].0).is_none() {
            continue;
        }
        // The last column is the main one.
        let line = |(index, &(name, label)): (usize, &(&str, &str))| match columns.len() - index {
            1 => Line::new(label, column(name), theme.series(0), Look::Bold),
            _ => Line::new(label, column(name), theme.muted(), Look::Thin),
        };
        let lines = columns.iter().enumerate().map(line).collect();
        let y_includes = if title.starts_with("Weight") { vec![0.0, 1.0] } else { vec![0.0] };
        add(id, title, LineChart { lines, y_includes, ..empty(y_name) }.figure(canvas));
    }
    if let Some(figure) = distance_matrix(distances, canvas) {
        add("distances", "Distances between members", figure);
    }
    if let Some(figure) = posteriors(history, canvas) {
        add("bandit", "The bandit's beliefs", figure);
    }
    charts
}

/// The Beta density with these parameters.
pub(super) fn beta_density(a: f64, b: f64, x: f64) -> f64 {
    let scale = libm::lgamma(a + b) - libm::lgamma(a) - libm::lgamma(b);
    libm::exp(scale + (a - 1.0) * libm::log(x) + (b - 1.0) * libm::log(1.0 - x))
}

/// The bandit's posterior for each arm; none if the run has no bandit.
fn posteriors(history: &History, canvas: Canvas) -> Option<Figure> {
    let line = |series, arm: &str, label: &str| {
        let a = history.latest(&format!("{arm}_alpha"))?;
        let b = history.latest(&format!("{arm}_beta"))?;
        let chances = (0..200).map(|step| (f64::from(step) + 0.5) / 200.0);
        let points = chances.map(|x| (x, beta_density(a, b, x))).collect();
        Some(Line::new(label, points, canvas.theme.series(series), Look::Bold))
    };
    let lines = vec![line(0, "diversity", "with diversity")?, line(1, "reward", "reward alone")?];
    let (x_name, y_name, y_includes) = ("chance that an iteration improves", "belief", vec![0.0]);
    let chart = LineChart { lines, x_name, y_name, x_end: 1.0, y_includes, ..Default::default() };
    Some(chart.figure(canvas))
}

/// The distance between each two members; none unless there are two.
fn distance_matrix(distances: &[f64], canvas: Canvas) -> Option<Figure> {
    let members = Some(distances.len().isqrt()).filter(|members| *members > 1)?;
    let farthest = distances.iter().copied().fold(f64::MIN_POSITIVE, larger);
    let mut readout = Readout::new(["distance"]);
    for (place, &distance) in distances.iter().enumerate() {
        let [column, row] = [place % members, place / members];
        let [across, down] = [column, row].map(|it| (it as f64 + 0.5) / members as f64);
        if column != row {
            let name = format!("members {} and {}", row + 1, column + 1);
            readout.add_named(name, [across, 1.0 - down], [Some(distance)]);
        }
    }
    Some(canvas.figure(readout, |sheet, canvas| {
        const HEAD: f64 = 20.0;
        let cell = [canvas.width, canvas.height].map(|size| (size - HEAD - 4.0) / members as f64);
        let at =
            |column: f64, row: f64| (fine(HEAD + column * cell[0]), fine(HEAD + row * cell[1]));
        for member in 0..members {
            let (name, middle) = ((member + 1).to_string(), member as f64 + 0.5);
            let style = text(canvas.theme.series(member), HPos::Center);
            sheet.draw_text(&name, &style, (at(middle, 0.0).0, fine(HEAD / 2.0)))?;
            sheet.draw_text(&name, &style, (fine(HEAD / 2.0), at(0.0, middle).1))?;
        }
        for (place, &distance) in distances.iter().enumerate() {
            let (column, row) = ((place % members) as f64, (place / members) as f64);
            let (shade, ink) = shades(distance, &(0.0..farthest));
            let colour = if column == row { canvas.theme.grid() } else { shade };
            let corners = [at(column + 0.02, row + 0.03), at(column + 0.98, row + 0.97)];
            sheet.draw(&Rectangle::new(corners, colour.filled()))?;
            if column != row && cell[0] > 34.0 {
                let label = if distance < 100.0 {
                    format!("{distance:.2}")
                } else {
                    format!("{distance:.0e}")
                };

                sheet.draw_text(&label, &text(ink, HPos::Center), at(column + 0.5, row + 0.5))?;
            }
        }
        let (from, to) = (at(0.0, 0.0), at(members as f64, members as f64));
        Ok((from.0..to.0, from.1..to.1))
    }))
}
