//! Charts of the methods that seek different behaviour.

use super::XAxis;
use super::agents::agent_charts;
use super::axes::MethodChart;
use super::axes::{Canvas, Figure, text};
use super::line::{Line, Look, points};
use super::lines::LineChart;
use super::readout::Readout;
use super::sheet::fine;
use super::theme::heat;
use evotab_core::run::history::History;
use evotab_core::spec::Spec;
use evotab_math::stats::larger;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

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

/// A chart for each quantity that the method logs, its members' distances and its bandit.
pub fn method_charts(
    spec: &Spec,
    history: &History,
    distances: &[f64],
    x_axis: XAxis,
    canvas: Canvas,
) -> Vec<MethodChart> {
    let x = x_axis.values(history);
    let logged = READINGS.iter().filter(|reading| history.latest(reading.3[0].0).is_some());
    let chart = |&(id, title, y_name, columns): &ColumnChart| {
        let mut chart = x_axis.chart(spec, history, y_name);
        for (index, (column, label)) in columns.iter().enumerate() {
            let main = index + 1 == columns.len();
            let (colour, look) = if main {
                (canvas.theme.series(0), Look::Bold)
            } else {
                (canvas.theme.muted(), Look::Thin)
            };
            chart.lines.push(Line {
                label: (*label).to_owned(),
                points: points(&x, &history.column(column)),
                colour,
                look,
            });
        }
        chart.y_includes = if title.starts_with("Weight") { vec![0.0, 1.0] } else { vec![0.0] };
        MethodChart { id, title, figure: chart.figure(canvas) }
    };
    let others = [
        ("distances", "Distances between members", distance_matrix(distances, canvas)),
        ("bandit", "The bandit's beliefs", posteriors(history, canvas)),
    ];
    let others = others
        .into_iter()
        .filter_map(|(id, title, figure)| Some(MethodChart { id, title, figure: figure? }));
    agent_charts(spec, history, x_axis, canvas)
        .into_iter()
        .chain(logged.map(chart))
        .chain(others)
        .collect()
}

/// The Beta density with these parameters.
pub(super) fn beta_density(a: f64, b: f64, x: f64) -> f64 {
    let scale = libm::lgamma(a + b) - libm::lgamma(a) - libm::lgamma(b);
    libm::exp(scale + (a - 1.0) * libm::log(x) + (b - 1.0) * libm::log(1.0 - x))
}

/// What the bandit believes of each arm; none if the run has no bandit.
fn posteriors(history: &History, canvas: Canvas) -> Option<Figure> {
    let mut lines = Vec::new();
    for (index, (arm, label)) in
        [("diversity", "with diversity"), ("reward", "reward alone")].into_iter().enumerate()
    {
        let (a, b) =
            (history.latest(&format!("{arm}_alpha"))?, history.latest(&format!("{arm}_beta"))?);
        let points = (0..200)
            .map(|step| (f64::from(step) + 0.5) / 200.0)
            .map(|x| (x, beta_density(a, b, x)));
        lines.push(Line {
            label: label.to_owned(),
            points: points.collect(),
            colour: canvas.theme.series(index),
            look: Look::Bold,
        });
    }
    let (x_name, y_name) = ("chance that an iteration improves", "belief");
    Some(
        LineChart {
            lines,
            x_name,
            y_name,
            x_end: 1.0,
            y_includes: vec![0.0],
            floor: None,
            target: None,
        }
        .figure(canvas),
    )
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
            readout.add_named(
                format!("members {} and {}", row + 1, column + 1),
                [across, 1.0 - down],
                [Some(distance)],
            );
        }
    }
    let figure = canvas.figure(|sheet, canvas| {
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
            let (column, row, share) =
                ((place % members) as f64, (place / members) as f64, distance / farthest);
            let colour = if column == row { canvas.theme.grid() } else { heat(share) };
            sheet.draw(&Rectangle::new(
                [at(column + 0.02, row + 0.03), at(column + 0.98, row + 0.97)],
                colour.filled(),
            ))?;
            if column != row && cell[0] > 34.0 {
                let label = if distance < 100.0 {
                    format!("{distance:.2}")
                } else {
                    format!("{distance:.0e}")
                };
                let ink = if share > 0.55 { BLACK } else { WHITE };
                sheet.draw_text(&label, &text(ink, HPos::Center), at(column + 0.5, row + 0.5))?;
            }
        }
        let (from, to) = (at(0.0, 0.0), at(members as f64, members as f64));
        Ok((from.0..to.0, from.1..to.1))
    });
    Some(figure.reading(readout))
}
