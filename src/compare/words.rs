//! A comparison's table and conclusions as text, the same in the page, the terminal and the report.

use super::study::Study;
use super::table::Row;
use super::{Comparison, MOST_SHOWN};
use crate::digits::told_apart;
use crate::math::inference::Estimate;
use crate::words::{Table, grouped, listed};

/// With fewer, bootstrap intervals are much too narrow.
const ENOUGH_SEEDS: usize = 10;
pub(super) const NOTHING: &str = "–";

pub(super) fn bracketed(
    estimate: Option<Estimate>,
    write: impl Fn([f64; 3]) -> [String; 3],
) -> String {
    let Some(Estimate { value, interval }) = estimate else { return NOTHING.to_owned() };
    let [low, high] = interval.unwrap_or([value; 2]);
    let [value, low, high] = write([value, low, high]);
    if interval.is_some() { format!("{value} ({low} to {high})") } else { value }
}

pub(super) fn with_interval(estimate: Option<Estimate>) -> String {
    bracketed(estimate, told_apart)
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub(super) fn probability(estimate: Option<Estimate>) -> String {
    bracketed(estimate, |shares| shares.map(|share| format!("{share:.2}")))
}

impl Comparison {
    fn has_one_task(&self) -> bool {
        self.arms.iter().all(|arm| arm.spec.entry.id == self.arms[0].spec.entry.id)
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
                _ if seeds == 0 => NOTHING.to_owned(),
                (Some(steps), 0) => grouped(steps),
                (Some(steps), unsolved) => format!("{} ({unsolved} unsolved)", grouped(steps)),
                (None, unsolved) => format!("not reached ({unsolved} unsolved)"),
            };
            let [median, iqm] = [row.median, row.iqm].map(with_interval);
            let rate = bracketed(row.success, |shares| shares.map(percent));
            if self.arms[row.arm].threshold().is_infinite() {
                let nothing = || NOTHING.to_owned();
                return vec![label, "no target".to_owned(), nothing(), median, iqm, nothing()];
            }
            vec![label, format!("{solved} of {seeds}"), rate, median, iqm, steps]
        };
        Table::new(
            ["Arm", "Solved", "Success rate", "Median", "Interquartile mean", "Steps to solve"],
            rows.iter().zip(self.row_labels(rows)).map(cells),
        )
    }

    /// None for a single arm.
    pub(crate) fn beats_table(&self, rows: &[Row]) -> Option<Table> {
        let (labels, shown) = (self.labels(), self.shown_arms(rows));
        let cells = |(row, label): (&Row, &String)| {
            let chances = shown.iter().map(|&arm| probability(row.beats[arm]));
            [label.clone()].into_iter().chain(chances).collect()
        };
        let header = shown.iter().map(|&arm| format!("beats {}", labels[arm]));
        let header = ["Probability that".to_owned()].into_iter().chain(header);
        (labels.len() > 1).then(|| Table::new(header, rows.iter().zip(&labels).map(cells)))
    }

    /// None if the arms are alike.
    pub(crate) fn differences_table(&self) -> Option<Table> {
        let differences = self.differences();
        let cells = differences.iter().map(|difference| {
            let values = difference.values.iter().map(|value| value.as_deref().unwrap_or(NOTHING));
            [&*difference.key].into_iter().chain(values).map(str::to_owned).collect()
        });
        let header = ["Setting".to_owned()].into_iter().chain(self.labels());
        let table = Table::new(header, cells);
        let table = if self.arms.len() > MOST_SHOWN { table.transposed("Arm") } else { table };
        (!differences.is_empty()).then_some(table)
    }

    /// Of the arms that go by their task's own target, each once.
    pub(super) fn world_cautions(&self) -> Vec<String> {
        let arms = self.arms.iter().filter(|arm| arm.threshold.is_none());
        let cautions = arms.flat_map(|arm| arm.spec.world_cautions());
        cautions.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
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
        if !self.has_one_task() {
            cautions.push("The arms have different tasks, so their scores may not compare.".into());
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
            format!("{name}{lead} scores {}. This game has no target.", with_interval(row.iqm))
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
