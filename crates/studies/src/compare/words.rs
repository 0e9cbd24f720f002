//! A comparison's table and conclusions as text, the same in the page, the terminal and the report.

use super::contrast::in_a_table;
use super::study::Study;
use super::table::Row;
use super::{Arm, Comparison, MOST_SHOWN};
use evotab_core::settings::pairs::ARGUMENT;
use evotab_math::inference::Estimate;
use evotab_text::digits::told_apart;
use evotab_text::words::TableCell::{self, Plain, WithAside};
use evotab_text::words::{Table, distinct, grouped, listed};

/// With fewer seeds, bootstrap intervals are much too narrow.
const ENOUGH_SEEDS: usize = 10;
const NOTHING: &str = "–";

pub(super) fn nothing() -> TableCell {
    NOTHING.into()
}

pub(super) fn bracketed(
    estimate: Option<Estimate>,
    write: impl Fn([f64; 3]) -> [String; 3],
) -> TableCell {
    let Some(Estimate { value, interval }) = estimate else { return nothing() };
    let [low, high] = interval.unwrap_or([value; 2]);
    let [value, low, high] = write([value, low, high]);
    if interval.is_some() { WithAside(value, format!("{low} to {high}")) } else { Plain(value) }
}

pub(super) fn with_interval(estimate: Option<Estimate>) -> TableCell {
    bracketed(estimate, told_apart)
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub(super) fn probability(estimate: Option<Estimate>) -> TableCell {
    bracketed(estimate, |shares| shares.map(|share| format!("{share:.2}")))
}

impl Comparison {
    fn has_one_task(&self) -> bool {
        let first = &self.arms[0].spec;
        let is_same = |Arm { spec, .. }: &Arm| {
            spec.task_name() == first.task_name() && spec.has_source_of(first)
        };
        // A wrapper's arguments are mostly the weights of its reward.
        let is_reweighted = || self.differences().iter().any(|it| it.key.starts_with(ARGUMENT));
        self.arms.iter().all(is_same) && !(self.has_wrapper() && is_reweighted())
    }

    pub(crate) fn row_labels(&self, rows: &[Row]) -> Vec<String> {
        let labels = self.labels();
        let label = |row: &Row| {
            format!("{}{}", labels[row.arm], if row.fresh { ", fresh seeds" } else { "" })
        };
        rows.iter().map(label).collect()
    }

    pub(crate) fn results_table(&self, rows: &[Row]) -> Table {
        let cells = |(row, label): (&Row, String)| {
            let (seeds, solved) = (row.seeds.len(), row.solved);
            let steps = match (row.steps_to_solve, seeds - solved) {
                _ if seeds == 0 => nothing(),
                (Some(steps), 0) => Plain(grouped(steps)),
                (steps, unsolved) => WithAside(
                    steps.map_or("not reached".to_owned(), grouped),
                    format!("{unsolved} unsolved"),
                ),
            };
            let [median, iqm] = [row.median, row.iqm].map(with_interval);
            let rate = bracketed(row.success, |shares| shares.map(percent));
            if self.arms[row.arm].threshold().is_infinite() {
                return vec![label.into(), "no target".into(), nothing(), median, iqm, nothing()];
            }
            vec![Plain(label), Plain(format!("{solved} of {seeds}")), rate, median, iqm, steps]
        };
        let mut table = Table::new(
            ["Arm", "Solved", "Success rate", "Median", "Interquartile mean", "Steps to solve"],
            rows.iter().zip(self.row_labels(rows)).map(cells),
        );
        if self.has_wrapper() {
            table.header.extend(["Base's return", "Base's target reached"].map(str::to_owned));
        }
        for (cells, row) in table.rows.iter_mut().zip(rows) {
            let Some(base) = &row.base else { continue };
            let solved =
                base.solved.map(|solved| Plain(format!("{solved} of {}", row.seeds.len())));
            cells.extend([with_interval(base.iqm), solved.unwrap_or("no target".into())]);
        }
        table
    }

    /// None for a single arm.
    pub(crate) fn beats_table(&self, rows: &[Row]) -> Option<Table> {
        let (labels, shown) = (self.labels(), self.shown_arms(rows));
        let cells = |(row, label): (&Row, &String)| {
            let chances = shown.iter().map(|&arm| probability(row.beats[arm]));
            [Plain(label.clone())].into_iter().chain(chances).collect()
        };
        let header = shown.iter().map(|&arm| format!("beats {}", labels[arm]));
        let header = ["Probability that".to_owned()].into_iter().chain(header);
        (labels.len() > 1).then(|| Table::new(header, rows.iter().zip(&labels).map(cells)))
    }

    /// None if the arms are alike.
    pub fn differences_table(&self) -> Option<Table> {
        let differences = self.differences();
        let cells = differences.iter().map(|difference| {
            let values = difference.values.iter().map(|value| value.as_deref().unwrap_or(NOTHING));
            [&*difference.key].into_iter().chain(values).map(in_a_table).collect()
        });
        let header = ["Setting".to_owned()].into_iter().chain(self.labels());
        let table = Table::new(header, cells);
        let table = if self.arms.len() > MOST_SHOWN { table.transposed("Arm") } else { table };
        (!differences.is_empty()).then_some(table)
    }

    /// What there is to say of the arms' tasks and their targets, each once.
    pub(super) fn world_cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        let why = if self.has_wrapper() {
            "The arms may be paid different rewards, so their scores may not compare. The base's \
             returns are beside them."
        } else {
            "The arms have different tasks, so their scores may not compare."
        };
        cautions.extend((!self.has_one_task()).then(|| why.to_owned()));
        for Arm { spec, threshold, .. } in &self.arms {
            if threshold.is_none() {
                cautions.extend(spec.world_cautions().iter().map(ToString::to_string));
            }
            cautions.extend(spec.check_trainable().err().map(|why| why.to_string()));
            cautions.extend(spec.task.env.notices.remarks.iter().cloned());
            if spec.task.env.scoring.horizon_is_imposed && !spec.horizon_is_a_ceiling() {
                let (name, horizon) = (spec.task_name(), spec.task.horizon());
                cautions.push(format!(
                    "{name} sets no time limit, so evotab cuts its episodes at horizon={horizon} \
                     steps. To allow more steps, set a higher horizon."
                ));
            }
        }
        distinct(cautions)
    }

    /// What makes the table less than it seems.
    pub(crate) fn cautions(&self, rows: &[Row]) -> Vec<String> {
        let mut cautions = Vec::new();
        if self.seeds().len() < ENOUGH_SEEDS {
            cautions.push(format!(
                "With fewer than {ENOUGH_SEEDS} seeds, the intervals of the median and the \
                 interquartile mean are too narrow."
            ));
        }
        cautions.extend(self.world_cautions());
        let budget = f64::from(self.training().budget);
        for (row, label) in rows.iter().zip(self.row_labels(rows)) {
            if let Some(end) = row.curve.last().filter(|end| end.used > 1.1 * budget) {
                let (used, unit) = (grouped(end.used), self.unit());
                cautions.push(format!(
                    "{label} used {used} {unit}, well over the budget, since a run ends only \
                     with a whole iteration."
                ));
            }
            if row.diverged > 0 {
                cautions.push(format!(
                    "{label} diverged in {} of its seeds. They count as the lowest score of any run.",
                    row.diverged
                ));
            }
        }
        cautions
    }
}

impl Study {
    /// What the finished table says, in sentences.
    pub(crate) fn conclusion(&self, rows: &[Row]) -> String {
        let (labels, leader) = (self.comparison.labels(), self.leader());
        let (name, row) = (&labels[leader], &rows[leader]);
        if row.iqm.is_none() {
            return "Every run diverged. Less noise or a smaller learning rate may help."
                .to_owned();
        }
        let rivals = |ahead: bool| {
            // With fewer seeds, equal arms separate completely one time in ten or more.
            let can_tell = row.seeds.len() >= 4 && self.comparison.has_one_task();
            let is_ahead =
                |beats: &Estimate| can_tell && beats.interval.is_some_and(|[low, _]| low > 0.5);
            let fits = |(label, beats): (&String, &Option<Estimate>)| {
                (is_ahead(beats.as_ref()?) == ahead).then(|| label.clone())
            };
            let found: Vec<String> = labels.iter().zip(&row.beats).filter_map(fits).collect();
            match found.len() {
                ..MOST_SHOWN => listed(found.into_iter()),
                count => format!("{count} other arms"),
            }
        };
        let (solved, seeds) = (row.solved, row.seeds.len());
        let is_level = |other: &Row| other.iqm.map(|it| it.value) == row.iqm.map(|it| it.value);
        let lead = match rows[..labels.len()].iter().filter(|other| is_level(other)).count() {
            _ if labels.len() == 1 => "",
            1 => " has the highest interquartile mean, and",
            _ => " shares the highest interquartile mean, and",
        };
        let mut sentences = vec![if self.comparison.arms[leader].threshold().is_finite() {
            format!("{name}{lead} solved {solved} of {seeds} seeds.")
        } else {
            let spec = &self.comparison.arms[leader].spec;
            let score = format!("{name}{lead} scores {}", with_interval(row.iqm));
            match row.base.as_ref().filter(|_| spec.is_wrapped()) {
                Some(base) => format!(
                    "{score} in the wrapper's reward, and {} in that of {}.",
                    with_interval(base.iqm),
                    spec.base_name()
                ),
                None => format!("{score}. {} has no target.", spec.task_name()),
            }
        }];
        let [beaten, close] = [true, false].map(rivals);
        if !beaten.is_empty() {
            sentences.push(format!("It beats {beaten} more often than chance would explain."));
        }
        if !close.is_empty() {
            sentences.push(format!("These seeds do not show that it is better than {close}."));
        }
        if let Some(again) = rows.iter().find(|row| row.fresh) {
            let score = with_interval(again.iqm);
            sentences.push(format!("On fresh seeds it scores {score}: report that figure."));
        }
        sentences.join(" ")
    }
}
