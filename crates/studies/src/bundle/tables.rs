//! A study's figures as tidy tables, which keep numbers as numbers until they are written as CSV.

use crate::compare::contrast::in_a_table;
use crate::compare::findings::Findings;
use crate::compare::robustness::{Cell, Harm, Plan, Profile};
use crate::compare::study::Study;
use crate::compare::table::Row;
use crate::compare::{Job, letter};
use Datum::{Number, Text};
use evotab_core::settings::Value;
use evotab_math::inference::Estimate;
use evotab_text::words::csv;
use serde::Serialize;

const FIRST: &str =
    "arm,label,round,seed,checkpoint,iteration,steps,episodes,score,run_fingerprint";
const CELL_COLUMNS: [&str; 4] = ["test", "probability", "factor_1", "factor_2"];

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Datum {
    Text(String),
    Number(Option<f64>),
}

#[derive(Serialize)]
pub struct Dataset {
    columns: Vec<String>,
    rows: Vec<Vec<Datum>>,
}

impl Dataset {
    pub(super) fn csv(&self) -> String {
        let cell = |datum: &Datum| match datum {
            Datum::Text(text) => text.clone(),
            Datum::Number(number) => number.map(|it| it.to_string()).unwrap_or_default(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(cell).collect());
        csv([self.columns.clone()].into_iter().chain(rows))
    }
}

fn three_cells(estimate: Option<Estimate>) -> [Datum; 3] {
    let end = |side: usize| Some(estimate?.interval?[side]);
    [estimate.map(|estimate| estimate.value), end(0), end(1)].map(Number)
}

fn names(row: &Row, labels: &[String]) -> [Datum; 3] {
    let round = if row.fresh { "fresh" } else { "first" };
    [&letter(row.arm), &labels[row.arm], round].map(|name| Text(name.to_owned()))
}

/// `whose` ends the test's name.
fn described(cell: Cell, whose: &str) -> [Datum; 4] {
    let (name, numbers) = match cell {
        Cell::Nominal => ("unperturbed".to_owned(), [None; 3]),
        Cell::Perturbed(family, chance) => (family.name(), [Some(chance), None, None]),
        Cell::Grid([first, second]) => ("grid".to_owned(), [None, Some(first), Some(second)]),
    };
    let [chance, first, second] = numbers.map(Number);
    [Text(name + whose), chance, first, second]
}

impl Study {
    /// The tables that the bundle holds as CSV, each with its name.
    pub fn datasets(&self, findings: &Findings) -> Vec<(&'static str, Dataset)> {
        let Findings { rows, profiles, .. } = findings;
        match self.comparison.plan() {
            Some(plan) => self.robustness_tables(&plan, profiles),
            None => vec![("checkpoints", self.checkpoints(rows)), ("summary", self.summary(rows))],
        }
    }

    fn checkpoints(&self, rows: &[Row]) -> Dataset {
        let (labels, differences) = (self.comparison.labels(), self.comparison.differences());
        let (quantities, mut lines) = (self.quantities(), Vec::new());
        for row in rows {
            let values = &self.comparison.arms[row.arm].spec.values;
            let settings =
                differences.iter().map(|it| match (&it.values[row.arm], values.get(&it.key)) {
                    (None, _) => Number(None),
                    (_, Some(&Value::Whole(whole))) => Number(Some(whole.into())),
                    (_, Some(&Value::Real(real))) => Number(Some(real)),
                    (Some(word), _) => Text(in_a_table(word)),
                });
            let settings: Vec<Datum> = settings.collect();
            for (seed, run) in self.runs_of(row.arm, self.comparison.seeds_of(row.fresh)) {
                for (index, at) in run.checkpoints.iter().enumerate() {
                    let mut line = names(row, &labels).to_vec();
                    let counts =
                        [seed.into(), index as u64 + 1, at.iteration.into(), at.steps, at.episodes];
                    line.extend(counts.map(|count| Number(Some(count as f64))));
                    line.extend([Number(at.score), Text(run.run_fingerprint().to_owned())]);
                    line.extend_from_slice(&settings);
                    line.extend(quantities.iter().map(|it| Number(run.quantities.at(index, it))));
                    lines.push(line);
                }
            }
        }
        let mut header: Vec<String> = FIRST.split(',').map(str::to_owned).collect();
        let settings = differences.iter().map(|it| (&it.key, "_setting"));
        for (name, ending) in settings.chain(quantities.iter().map(|name| (name, "_now"))) {
            header.push(format!("{name}{}", if header.contains(name) { ending } else { "" }));
        }
        Dataset { columns: header, rows: lines }
    }

    fn summary(&self, rows: &[Row]) -> Dataset {
        let (labels, arms) = (self.comparison.labels(), 0..self.comparison.arms.len());
        let line = |row: &Row| {
            let counts =
                [row.seeds.len(), row.solved, row.diverged].map(|n| Number(Some(n as f64)));
            let beats = arms.clone().map(|arm| row.beats.get(arm).copied().flatten());
            let estimates = [row.success, row.median, row.iqm].into_iter().chain(beats);
            let estimates = estimates.chain(row.base.as_ref().map(|base| base.iqm));
            let first = names(row, &labels).into_iter().chain(counts);
            let first = first.chain([Number(row.steps_to_solve)]);
            first.chain(estimates.flat_map(three_cells)).collect()
        };
        let estimates = ["success", "median", "iqm"].map(str::to_owned).into_iter();
        let estimates = estimates.chain(arms.clone().map(|arm| format!("beats_{}", letter(arm))));
        let estimates = estimates.chain(self.comparison.has_wrapper().then(|| "base_iqm".into()));
        let first = "arm,label,round,seeds,solved,diverged,steps_to_solve".split(',');
        let three = |name| ["", "_low", "_high"].map(|end| format!("{name}{end}"));
        let header = first.map(str::to_owned).chain(estimates.flat_map(three));
        Dataset { columns: header.collect(), rows: rows.iter().map(line).collect() }
    }

    fn robustness_tables(&self, plan: &Plan, profiles: &[Profile]) -> Vec<(&'static str, Dataset)> {
        let (mut by_agent, mut by_cell, mut by_test) = (Vec::new(), Vec::new(), Vec::new());
        let (labels, cells) = (self.comparison.labels(), plan.cells());
        for (arm, (label, profile)) in labels.iter().zip(profiles).enumerate() {
            let line = |rest: &[&[Datum]]| {
                [&[letter(arm), label.clone()].map(Text), &rest.concat()[..]].concat()
            };
            let applicable = || (0..cells.len()).filter(|&at| profile.cells[at].is_some());
            for (seed, agent) in self.agents(arm) {
                // An agent from a file has a seed of its own.
                let seed = self.result(Job { arm, seed }).and_then(|it| it.seed().parse().ok());
                let mut add = |test: [Datum; 4], value| {
                    by_agent.push(line(&[&[Number(seed)], &test, &[Number(value)]]));
                };
                for (scores, whose) in
                    [(&agent.scores, ""), (&agent.base_scores, ", base's return")]
                {
                    for at in applicable().filter(|&at| at < scores.len()) {
                        add(described(cells[at], whose), scores[at]);
                    }
                }
                let named = |name: String| [Text(name), Number(None), Number(None), Number(None)];
                if agent.effort.is_some() {
                    add(named("control effort".to_owned()), agent.effort);
                }
                for (Harm { name, .. }, recovery) in profile.harms.iter().zip(&agent.recoveries) {
                    add(named(format!("{name}, champion")), recovery.champion);
                    if recovery.gait.is_some() {
                        add(named(format!("{name}, best gait")), recovery.recovered);
                    }
                }
            }
            for at in applicable() {
                let summary = [0, 1].map(|part| Number(profile.cells[at].map(|it| it[part])));
                by_cell.push(line(&[&described(cells[at], ""), &summary]));
            }
            let mut add = |name: &str, estimate| {
                by_test.push(line(&[&[Text(name.to_owned())], &three_cells(estimate)]));
            };
            for (family, &estimate) in plan.families.iter().zip(&profile.families) {
                add(&family.name(), estimate);
            }
            add("unperturbed", profile.nominal);
            add("grid", profile.grid);
            add("control effort", profile.effort);
            for Harm { name, champion, gait, .. } in &profile.harms {
                add(&format!("{name}, champion"), *champion);
                add(&format!("{name}, best gait"), *gait);
            }
        }
        let dataset = |header: &[&[&str]], rows| {
            let header = ["arm", "label"].into_iter().chain(header.concat());
            Dataset { columns: header.map(str::to_owned).collect(), rows }
        };

        vec![
            ("agents", dataset(&[&["seed"], &CELL_COLUMNS, &["mean"]], by_agent)),
            ("cells", dataset(&[&CELL_COLUMNS, &["mean", "std"]], by_cell)),
            ("summary", dataset(&[&["test", "mean", "mean_low", "mean_high"]], by_test)),
        ]
    }
}
