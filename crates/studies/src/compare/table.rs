//! The statistics of a comparison's finished runs.

use super::quantities::BASE_RETURN;
use super::result::{Checkpoint, RunResult};
use super::study::Study;
use super::{Job, MOST_SHOWN};
use evotab_math::inference::{
    Estimate, bootstrapped, interquartile_mean, median, proportion, sorted, superiority,
};
use evotab_math::stats::{best_first, best_index, quantile, smaller};
use evotab_text::words::distinct;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The scores over the seeds at one checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Point {
    /// The median of the budget really used, which passes the checkpoint by part of an iteration.
    pub used: f64,
    pub quartiles: [f64; 3],
    /// The lowest, the 10th and the 90th percentile, and the highest.
    pub tails: [f64; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Seed {
    pub seed: u32,
    pub score: Option<f64>,
    pub solved: bool,
    /// Training steps at the first checkpoint that reached the threshold, if the last one did.
    pub steps_to_solve: Option<f64>,
}

/// How an arm did in the reward of the task beneath the wrapper. An arm without one has its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BaseReturns {
    /// Over the seeds that did not diverge.
    pub iqm: Option<Estimate>,
    /// The seeds that reach the base's target; none if no target applies.
    pub solved: Option<usize>,
}

/// One arm on one set of seeds. An estimate is none until there is a finite score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    pub arm: usize,
    /// Whether this is the winner on its fresh seeds.
    pub fresh: bool,
    pub median: Option<Estimate>,
    pub iqm: Option<Estimate>,
    pub solved: usize,
    pub diverged: usize,
    pub success: Option<Estimate>,
    /// The median over all seeds, an unsolved one counting as endless; none if that is endless.
    pub steps_to_solve: Option<f64>,
    /// The probability of beating each arm. Empty for fresh seeds.
    pub beats: Vec<Option<Estimate>>,
    pub curve: Vec<Point>,
    pub seeds: Vec<Seed>,
    /// Only in a study with a wrapper.
    pub base: Option<BaseReturns>,
}

/// The arms that figures draw, in their own order: all, or else those with the highest `merits`.
pub(crate) fn shown_among(merits: impl Iterator<Item = Option<f64>>) -> Vec<usize> {
    let mut arms = best_first(&Vec::from_iter(merits.map(|it| it.unwrap_or(f64::NEG_INFINITY))));
    arms.truncate(MOST_SHOWN);
    arms.sort_unstable();
    arms
}

impl super::Comparison {
    /// Whether its curve has further bands. Those of several arms would hide each other.
    pub fn shows_its_tails(&self) -> bool {
        self.arms.len() == 1 && self.seeds().len() >= 20
    }

    pub(crate) fn shown_arms(&self, rows: &[Row]) -> Vec<usize> {
        shown_among((0..self.arms.len()).map(|arm| Some(rows.get(arm)?.iqm?.value)))
    }
}

impl Study {
    /// The names of what any finished run's method measures.
    pub(crate) fn quantities(&self) -> Vec<String> {
        let runs = self.results.values();
        distinct(runs.flat_map(|run| &run.quantities.names)).into_iter().cloned().collect()
    }

    /// For each arm, the curve of this quantity over the first round's seeds.
    pub fn curves_of(&self, quantity: &str) -> Vec<Vec<Point>> {
        let curve = |arm: usize| {
            let runs = self.runs_of(arm, self.comparison.seeds());
            self.curve(&runs, &|run, index| run.quantities.at(index, quantity))
        };
        (0..self.comparison.arms.len()).map(curve).collect()
    }

    /// `value` gives a run's value at a checkpoint.
    fn curve(
        &self,
        runs: &[(u32, &RunResult)],
        value: &dyn Fn(&RunResult, usize) -> Option<f64>,
    ) -> Vec<Point> {
        let unit = self.comparison.unit();
        let point = |index: usize| {
            let values = sorted(runs.iter().filter_map(|(_, run)| value(run, index)));
            let used = sorted(runs.iter().map(|(_, run)| run.checkpoints[index].used(unit) as f64));
            let at = |fraction| quantile(&values, fraction);
            (!values.is_empty()).then(|| Point {
                used: median(&used),
                quartiles: [0.25, 0.5, 0.75].map(at),
                tails: [0.0, 0.1, 0.9, 1.0].map(at),
            })
        };
        (0..self.comparison.checkpoints()).filter_map(point).collect()
    }

    pub(crate) fn runs_of(&self, arm: usize, seeds: Range<u32>) -> Vec<(u32, &RunResult)> {
        seeds.filter_map(|seed| Some((seed, self.result(Job { arm, seed })?))).collect()
    }

    /// What a run that diverged counts as at each checkpoint: the lowest score of the first round.
    fn floors(&self) -> Vec<Option<f64>> {
        let seeds = self.comparison.seeds();
        let runs = || self.results.iter().filter(|(job, _)| seeds.contains(&job.seed));
        (0..self.comparison.checkpoints())
            .map(|index| runs().filter_map(|(_, run)| run.checkpoints[index].score).reduce(smaller))
            .collect()
    }

    /// The arm with the highest interquartile mean; of equals, the first.
    pub(super) fn leader(&self) -> usize {
        let floor = self.floors().pop().flatten();
        let merit = |arm| {
            let runs = self.runs_of(arm, self.comparison.seeds());
            let scores = sorted(runs.iter().filter_map(|(_, run)| run.last().score.or(floor)));
            if scores.is_empty() { f64::NEG_INFINITY } else { interquartile_mean(&scores) }
        };
        best_index(&(0..self.comparison.arms.len()).map(merit).collect::<Vec<_>>())
    }

    /// A row for each arm, and then one for the winner's fresh seeds.
    pub(crate) fn table(&self) -> Vec<Row> {
        let floors = self.floors();
        let arms = 0..self.comparison.arms.len();
        let mut rows: Vec<Row> = arms.map(|arm| self.row(arm, false, &floors)).collect();
        let ranked = |row: &Row| {
            sorted(row.seeds.iter().map(|seed| seed.score.unwrap_or(f64::NEG_INFINITY)))
        };
        let samples: Vec<Vec<f64>> = rows.iter().map(ranked).collect();
        for (row, own) in rows.iter_mut().zip(&samples) {
            let against = |(arm, other): (usize, &Vec<f64>)| {
                (arm != row.arm && !own.is_empty() && !other.is_empty())
                    .then(|| superiority(own, other))
            };
            row.beats = samples.iter().enumerate().map(against).collect();
        }
        rows.extend(self.rescored().map(|arm| self.row(arm, true, &floors)));
        rows
    }

    fn row(&self, arm: usize, fresh: bool, floors: &[Option<f64>]) -> Row {
        let comparison = &self.comparison;
        let runs = self.runs_of(arm, comparison.seeds_of(fresh));
        let score = |run: &RunResult, index: usize| run.checkpoints[index].score.or(floors[index]);
        let threshold = comparison.arms[arm].threshold();
        let seeds: Vec<Seed> =
            runs.iter().map(|(seed, run)| Seed::new(*seed, run, threshold)).collect();
        let last = sorted(runs.iter().filter_map(|(_, run)| score(run, floors.len() - 1)));
        let estimates =
            (!last.is_empty()).then(|| bootstrapped(&last, [median, interquartile_mean]));
        let solved = seeds.iter().filter(|seed| seed.solved).count();
        let solving = sorted(seeds.iter().filter_map(|seed| seed.steps_to_solve));
        let middle = [seeds.len().saturating_sub(1) / 2, seeds.len() / 2].map(|at| solving.get(at));
        Row {
            arm,
            fresh,
            median: estimates.map(|both| both[0]),
            iqm: estimates.map(|both| both[1]),
            solved,
            diverged: seeds.iter().filter(|seed| seed.score.is_none()).count(),
            success: (!seeds.is_empty() && threshold.is_finite())
                .then(|| proportion(solved, seeds.len())),
            steps_to_solve: middle[0].zip(middle[1]).map(|(low, high)| (low + high) / 2.0),
            beats: Vec::new(),
            curve: self.curve(&runs, &score),
            seeds,
            base: comparison.has_wrapper().then(|| self.base_returns(arm, &runs)),
        }
    }

    fn base_returns(&self, arm: usize, runs: &[(u32, &RunResult)]) -> BaseReturns {
        let (spec, last) = (&self.comparison.arms[arm].spec, self.comparison.checkpoints() - 1);
        let returns = sorted(runs.iter().filter_map(|(_, run)| {
            if spec.is_wrapped() { run.quantities.at(last, BASE_RETURN) } else { run.last().score }
        }));
        let target = Some(spec.success()).filter(|target| target.is_finite());
        BaseReturns {
            iqm: (!returns.is_empty()).then(|| bootstrapped(&returns, [interquartile_mean])[0]),
            solved: target.map(|target| returns.iter().filter(|it| **it >= target).count()),
        }
    }
}

impl Seed {
    fn new(seed: u32, run: &RunResult, threshold: f64) -> Self {
        let reaches = |at: &Checkpoint| at.score.is_some_and(|score| score >= threshold);
        let solved = reaches(run.last());
        let first = run.checkpoints.iter().find(|at| solved && reaches(at));
        let steps_to_solve = first.map(|at| at.steps as f64);
        Self { seed, score: run.last().score, solved, steps_to_solve }
    }
}
