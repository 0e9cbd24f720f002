//! One run of a comparison, scored at each checkpoint as if it ended there.

use super::quantities::Quantities;
use super::result::{Checkpoint, RunResult};
use super::robustness::Probe;
use super::{Comparison, Job, mean_of_all};
use evotab_core::experiment::table::MOST_ITERATIONS;
use evotab_core::policy::Policy;
use evotab_core::rollout::{Batch, Budget};
use evotab_core::run::Run;
use evotab_core::run::best::held_out;
use evotab_core::run::closing::LastValidation;
use evotab_math::random::Purpose;
use evotab_math::stats::smaller;

enum Stage {
    Training,
    Choosing(LastValidation),
    Testing(Batch, Vec<Policy>),
}

struct Training {
    run: Run,
    stage: Stage,
    checkpoints: Vec<Checkpoint>,
    quantities: Quantities,
    /// The policies last tested. The episodes never change, so neither would their score.
    tested: Vec<Policy>,
    /// Under a wrapper, their score in the reward of the base task.
    base_score: Option<f64>,
}

enum TrialPhase {
    Training(Box<Training>),
    Probing(Box<Probe>),
}

pub(super) struct Trial {
    pub job: Job,
    phase: TrialPhase,
}

impl Trial {
    /// An agent that is already `trained` goes straight to its tests.
    pub fn new(comparison: &Comparison, job: Job, trained: Option<&RunResult>) -> Self {
        let phase = match trained {
            Some(result) => TrialPhase::Probing(Box::new(Probe::new(result.clone()))),
            None => TrialPhase::Training(Box::new(Training::new(comparison, job))),
        };
        Self { job, phase }
    }

    pub fn share_done(&self, comparison: &Comparison) -> f64 {
        match (&self.phase, comparison.plan()) {
            (TrialPhase::Training(training), None) => training.share_done(comparison),
            (TrialPhase::Training(training), Some(_)) => training.share_done(comparison) / 2.0,
            (TrialPhase::Probing(probe), plan) => {
                let spec = &comparison.arms[self.job.arm].spec;
                0.5 + plan.map_or(0.0, |plan| probe.share_done(&plan, spec)) / 2.0
            }
        }
    }

    pub fn work(&mut self, comparison: &Comparison, budget: &mut Budget) -> Option<RunResult> {
        match &mut self.phase {
            TrialPhase::Training(training) => {
                let result = training.work(comparison, budget)?;
                if comparison.plan().is_none() {
                    return Some(result.with_quantities(std::mem::take(&mut training.quantities)));
                }
                let trained = result.with_policy(training.tested.pop()?, training.run.repertoire());
                *self = Self::new(comparison, self.job, Some(&trained));
                None
            }
            TrialPhase::Probing(probe) => probe.work(comparison, self.job, budget),
        }
    }
}

impl Training {
    fn new(comparison: &Comparison, job: Job) -> Self {
        let run = Run::forgetful(comparison.arms[job.arm].spec.with_run(job.seed, MOST_ITERATIONS));
        Self {
            run,
            stage: Stage::Training,
            checkpoints: Vec::new(),
            quantities: Quantities::default(),
            tested: Vec::new(),
            base_score: None,
        }
    }

    fn used(&self, comparison: &Comparison) -> u64 {
        Checkpoint::of(&self.run, None).used(comparison.unit())
    }

    /// The checkpoints that training has reached.
    fn due(&self, comparison: &Comparison) -> usize {
        let (budget, count) =
            (u64::from(comparison.training().budget), comparison.checkpoints() as u64);
        let reached = (self.used(comparison) * count / budget).min(count);
        if self.run.iteration == MOST_ITERATIONS { count as usize } else { reached as usize }
    }

    fn share_done(&self, comparison: &Comparison) -> f64 {
        smaller(1.0, self.used(comparison) as f64 / f64::from(comparison.training().budget))
    }

    fn work(&mut self, comparison: &Comparison, budget: &mut Budget) -> Option<RunResult> {
        while self.checkpoints.len() < comparison.checkpoints() {
            if budget.is_spent() {
                return None;
            }
            self.step(comparison, budget);
        }
        Some(RunResult::new(comparison, self.run.link(), std::mem::take(&mut self.checkpoints)))
    }

    fn step(&mut self, comparison: &Comparison, budget: &mut Budget) {
        let is_due = self.due(comparison) > self.checkpoints.len();
        let spec = &self.run.spec;
        match &mut self.stage {
            Stage::Training if is_due => self.stage = Stage::Choosing(self.run.last_validation()),
            Stage::Training => self.run.work(self.run.iteration + 1, budget),
            Stage::Choosing(validation) => {
                let Some(tracker) = validation.work(spec, budget) else { return };
                let chosen: Vec<Policy> = if comparison.scores_the_mean() {
                    tracker.kept.iter().map(|kept| kept.policy.clone()).collect()
                } else {
                    tracker.best().iter().map(|kept| kept.policy.clone()).collect()
                };
                if let Some(last) = self.checkpoints.last().filter(|_| chosen == self.tested) {
                    self.record(comparison, last.score);
                } else {
                    self.stage = Stage::Testing(held_out(spec, &chosen, Purpose::Test), chosen);
                }
            }
            Stage::Testing(batch, chosen) => {
                if batch.play(&spec.task, budget) {
                    let score = mean_of_all(spec.scores(batch));
                    self.base_score = mean_of_all(spec.base_scores(batch));
                    self.tested = std::mem::take(chosen);
                    self.record(comparison, score);
                }
            }
        }
    }

    /// One iteration may pass several checkpoints.
    fn record(&mut self, comparison: &Comparison, score: Option<f64>) {
        self.checkpoints.resize(self.due(comparison), Checkpoint::of(&self.run, score));
        self.quantities.extend_to(self.checkpoints.len(), &self.run, self.base_score);
        self.stage = Stage::Training;
    }
}
