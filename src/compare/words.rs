//! A comparison's table and conclusions as text, the same in the page, the terminal and the report.

use super::study::Study;
use super::table::Row;
use super::{Comparison, letter};
use crate::digits::told_apart;
use crate::experiment::table::HeldOut;
use crate::math::inference::{Estimate, RESAMPLES};
use crate::words::{Table, grouped, listed};

/// With fewer, bootstrap intervals are much too narrow.
const ENOUGH_SEEDS: usize = 10;
pub(super) const NOTHING: &str = "–";

fn bracketed(estimate: Option<Estimate>, write: impl Fn([f64; 3]) -> [String; 3]) -> String {
    let Some(Estimate { value, interval }) = estimate else { return NOTHING.to_owned() };
    let [low, high] = interval.unwrap_or([value; 2]);
    let [value, low, high] = write([value, low, high]);
    if interval.is_some() { format!("{value} ({low} to {high})") } else { value }
}

pub(super) fn with_interval(estimate: Option<Estimate>) -> String {
    bracketed(estimate, told_apart)
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn probability(estimate: Option<Estimate>) -> String {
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
        let labels = self.labels();
        let cells = |(row, label): (&Row, &String)| {
            [label.clone()].into_iter().chain(row.beats.iter().copied().map(probability)).collect()
        };
        let header = labels.iter().map(|label| format!("beats {label}"));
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
        (!differences.is_empty()).then(|| Table::new(header, cells))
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

    /// A paragraph for a paper.
    pub(crate) fn methods(&self) -> String {
        let (seeds, fresh, labels) = (self.seeds(), self.fresh_seeds(), self.labels());
        let distinct = |of: &dyn Fn(&super::Arm) -> String| {
            let all: Vec<String> = self.arms.iter().map(of).collect();
            let each = all.iter().enumerate().map(|(arm, it)| format!("{it} ({})", letter(arm)));
            if all.iter().all(|it| *it == all[0]) { all[0].clone() } else { listed(each) }
        };
        let episodes =
            |part: fn(HeldOut) -> u32| distinct(&|arm| grouped(part(arm.spec.held_out()).into()));
        let scored = if self.scores_the_mean() {
            "averaged over the best policy of each member"
        } else {
            "of its best policy so far"
        };
        let training = format!(
            "We trained {} on {} with evotab {}, with {} each. A run ended with the iteration in \
             which its training reached {} {}.",
            listed(labels.iter().cloned()),
            distinct(&|arm| arm.spec.entry.id.to_owned()),
            env!("CARGO_PKG_VERSION"),
            match seeds.len() {
                1 => format!("seed {}", seeds.start),
                count => format!("{count} seeds ({} to {})", seeds.start, seeds.end - 1),
            },
            grouped(self.training().budget.into()),
            self.unit(),
        );
        if let Some(plan) = self.plan() {
            return format!("{training} {}", self.robustness_methods(&plan));
        }
        let mut text = format!(
            "{training} At {} evenly spaced checkpoints, its score was the mean return over {} test \
             episodes, {scored}; policies were chosen on {} other episodes. A seed succeeded if its \
             last score was at least {}. Steps to solve are the median over all seeds of the first \
             checkpoint at that level, a seed that did not succeed counting as never. Curves show \
             the median and quartiles over the seeds. All intervals are at 95%: percentile bootstrap \
             with {RESAMPLES} resamples for the median and the interquartile mean (Agarwal et al., \
             2021), and Wilson's (1927) for the success rate.",
            self.checkpoints(),
            episodes(|it| it.test),
            episodes(|it| it.validation),
            distinct(&|arm| arm.threshold().to_string().replace("inf", "a level that was not set")),
        );
        if self.arms.iter().any(|arm| arm.spec.task.game().is_some()) {
            let score = |arm: &super::Arm| match arm.spec.scored_measure() {
                Some(name) => format!("minus the {name}"),
                None => "the mean of the agents' returns".to_owned(),
            };
            text += &format!(
                " In a game the policies tested were the latest, and the score was {}.",
                distinct(&score)
            );
        }
        if labels.len() > 1 {
            text += " The probability that one arm beats another is the share of all pairs of \
                     their seeds that it wins, ties counting half, with Newcombe's (2006) interval \
                     and no correction for multiple comparisons.";
        }
        if !fresh.is_empty() {
            text += &format!(
                " The arm with the highest interquartile mean was trained again on seeds {} to {}.",
                fresh.start,
                fresh.end - 1
            );
        }
        text
    }
}

impl Study {
    /// What the finished table says, in sentences.
    pub(crate) fn conclusion(&self, rows: &[Row]) -> String {
        let (labels, leader) = (self.comparison.labels(), self.leader());
        let (name, row) = (&labels[leader], &rows[leader]);
        if row.iqm.is_none() {
            return "Every run diverged. Less noise or a smaller step size may help.".to_owned();
        }
        let rivals = |ahead: bool| {
            // With fewer seeds, equal arms separate completely one time in ten or more.
            let can_tell = row.seeds.len() >= 4 && self.comparison.has_one_task();
            let is_ahead =
                |beats: &Estimate| can_tell && beats.interval.is_some_and(|[low, _]| low > 0.5);
            let fits = |(label, beats): (&String, &Option<Estimate>)| {
                (is_ahead(beats.as_ref()?) == ahead).then(|| label.clone())
            };
            listed(labels.iter().zip(&row.beats).filter_map(fits))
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
