//! Curves for each agent, of a game or of a learner that acts step by step.

use super::XAxis;
use super::axes::Canvas;
use super::axes::MethodChart;
use super::line::{Line, Look, points};
use super::theme::Theme;
use evotab_core::run::history::History;
use evotab_core::spec::Spec;
use evotab_text::digits::significant;
use evotab_text::words::listed;

/// An id, a title, the vertical axis, and what the agents' columns start with.
const CHARTS: [(&str, &str, &str, &str); 4] = [
    ("agents", "Each agent of the best member", "return", "agent"),
    ("training-return", "Returns in training, with noise", "mean return", "mean_return"),
    ("q", "What the critics expect", "mean Q", "q_mean"),
    ("bellman-loss", "The critics' error", "Bellman loss", "bellman_loss"),
];

/// A line for each agent that has the column. Agents whose lines would coincide share one.
pub(super) fn agent_lines(
    spec: &Spec,
    history: &History,
    prefix: &str,
    x_axis: XAxis,
    theme: Theme,
) -> Vec<Line> {
    let (x, agents) = (x_axis.values(history), spec.task.env.agents());
    let curve = |agent| (agent, points(&x, &history.column(&format!("{prefix}_{agent}"))));
    let curves: Vec<_> = (1..=agents).map(curve).collect();
    let line = |(index, alike): (usize, &[(usize, Vec<_>)])| Line {
        label: match alike {
            _ if agents == 1 => String::new(),
            [(agent, _)] => format!("agent {agent}"),
            _ if alike.len() == agents => "every agent".to_owned(),
            _ => format!("agents {}", listed(alike.iter().map(|(agent, _)| agent.to_string()))),
        },
        points: alike[0].1.clone(),
        colour: theme.series(index),
        look: Look::Bold,
    };
    let lines = curves.chunk_by(|a, b| a.1 == b.1).enumerate().map(line);
    let mut lines: Vec<Line> = lines.filter(|line| !line.points.is_empty()).collect();
    lines.reverse();
    lines
}

pub(super) fn agent_charts(
    spec: &Spec,
    history: &History,
    x_axis: XAxis,
    canvas: Canvas,
) -> Vec<MethodChart> {
    let (x, theme, mut charts) = (x_axis.values(history), canvas.theme, Vec::new());
    let line = |label: &str, column: &str, series: usize| {
        let points = points(&x, &history.column(column));
        Line { label: label.to_owned(), points, colour: theme.series(series), look: Look::Bold }
    };
    if let Some(game) = spec.task.game() {
        let mut chart = x_axis.chart(spec, history, game.rules.measure.name);
        (chart.lines, chart.y_includes) = (vec![line("", "measure", 0)], vec![0.0]);
        chart.target =
            game.limit().map(|most| (most, format!("target {} or less", significant(most))));
        charts.push(MethodChart {
            id: "measure",
            title: game.rules.measure.title,
            figure: chart.figure(canvas),
        });
    }
    // With one member, the learning curve itself has a line for each agent.
    let is_common = spec.task.game().is_none_or(|game| game.is_common());
    for (id, title, y_name, prefix) in
        CHARTS.into_iter().skip(usize::from(spec.members() == 1 || is_common))
    {
        let mut chart = x_axis.chart(spec, history, y_name);
        chart.lines = agent_lines(spec, history, prefix, x_axis, theme);
        if !chart.lines.is_empty() {
            charts.push(MethodChart { id, title, figure: chart.figure(canvas) });
        }
    }
    if history.latest("updates").is_some_and(|updates| updates > 0.0) {
        let mut chart = x_axis.chart(spec, history, "seconds so far");
        let parts = ["sampling", "training", "evaluating"].into_iter().enumerate().rev();
        chart.lines =
            parts.map(|(series, part)| line(part, &format!("{part}_seconds"), series)).collect();
        charts.push(MethodChart {
            id: "time",
            title: "Where the time goes",
            figure: chart.figure(canvas),
        });
    }
    charts
}
