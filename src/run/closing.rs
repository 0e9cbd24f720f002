//! The end of a run: a last validation, and the test of the best policy.
//!
//! It works on copies, so a run that goes on afterwards is the same as one that never stopped.

use super::best::{BestPolicy, BestTracker, held_out};
use crate::digits::{significant, told_apart};
use crate::env::game::GameSpec;
use crate::experiment::Experiment;
use crate::math::random::Purpose;
use crate::math::stats::std_dev;
use crate::policy::Policy;
use crate::rollout::{Batch, Budget, Conditions, Standing};
use crate::words::listed;

/// Gives the latest policies their turn at validation, unless they have had it.
pub(crate) struct LastValidation {
    tracker: BestTracker,
    iteration: u32,
    batch: Option<Batch>,
}

pub(super) struct Closing {
    validation: LastValidation,
    testing: Option<Batch>,
    /// Random actions on the same episodes, for a task without a target.
    chance: Option<Batch>,
}

/// The best policy, and how it did on episodes that played no part in choosing it.
pub(crate) struct Evaluation {
    pub best: BestPolicy,
    /// The best policy of each member.
    pub members: Vec<BestPolicy>,
    /// None if no test episode was finite.
    pub mean_return: Option<f64>,
    pub standard_error: f64,
    pub diverged: usize,
    /// What the target is compared with. None if any test episode was not finite.
    pub score: Option<f64>,
    pub solved: bool,
    /// Only in a game.
    pub standing: Option<Standing>,
    pub shaped_return: Option<f64>,
    pub random_return: Option<f64>,
    pub error: Option<String>,
}

impl LastValidation {
    pub(super) fn new(
        spec: &Experiment,
        tracker: &BestTracker,
        latest: &[Policy],
        iteration: u32,
    ) -> Self {
        let batch =
            (tracker.validated != iteration).then(|| held_out(spec, latest, Purpose::Validation));
        Self { tracker: tracker.clone(), iteration, batch }
    }

    pub(crate) fn work(&mut self, spec: &Experiment, budget: &mut Budget) -> Option<&BestTracker> {
        let Some(batch) = &mut self.batch else { return Some(&self.tracker) };
        if self.tracker.work(spec, batch, self.iteration, budget) {
            self.batch = None;
        }
        None
    }
}

impl Closing {
    pub(super) fn new(validation: LastValidation) -> Self {
        Self { validation, testing: None, chance: None }
    }

    pub(super) fn work(&mut self, spec: &Experiment, budget: &mut Budget) -> Option<Evaluation> {
        let tracker = self.validation.work(spec, budget)?;
        let best = tracker.best()?;
        let test = || held_out(spec, std::slice::from_ref(&best.policy), Purpose::Test);
        let task = &spec.task;
        if task.game().is_none() && !spec.success().is_finite() {
            let at_random = Conditions { is_random: true, ..Conditions::default() };
            let chance = self
                .chance
                .get_or_insert_with(|| Batch::new(task, test().policies.under(at_random)));
            chance.play(task, budget).then_some(())?;
        }
        let batch = self.testing.get_or_insert_with(test);
        if !batch.play(&spec.task, budget) {
            return None;
        }
        let finite: Vec<f64> =
            batch.episodes_of(0).filter_map(|it| task.judged_return(it)).collect();
        let diverged = batch.policies.episodes - finite.len();
        let mean_return = batch.judged_returns(task).map(|scores| scores[0].0);
        let error = task.env.mishaps.failure.get().cloned();
        let standard_error = if finite.len() > 1 {
            std_dev(&finite) / (finite.len() as f64 - 1.0).sqrt()
        } else {
            0.0
        };
        let score = spec.scores(batch)[0];
        Some(Evaluation {
            best: best.clone(),
            members: tracker.kept.clone(),
            mean_return,
            standard_error,
            diverged,
            score,
            solved: error.is_none() && score.is_some_and(|score| score >= spec.success()),
            standing: batch.standing(task, 0),
            shaped_return: task.env.base_return.and_then(|_| Some(batch.mean_returns()?[0].0)),
            random_return: self.chance.as_ref().and_then(|it| Some(it.judged_returns(task)?[0].0)),
            error,
        })
    }
}

impl Evaluation {
    /// The result in words.
    pub(crate) fn verdict(&self, spec: &Experiment) -> String {
        if let Some(error) = &self.error {
            return format!("Stopped, since the file raised an exception. {error}");
        }
        let warning = spec.task.env.mishaps.warning.get().map(|it| format!(" {it}"));
        self.score_in_words(spec) + &warning.unwrap_or_default()
    }

    fn score_in_words(&self, spec: &Experiment) -> String {
        let episodes = spec.held_out().test;
        let Some(mean) = self.mean_return.filter(|_| self.diverged == 0) else {
            return format!(
                "Diverged. {} of {episodes} test episodes grew beyond any number. Less noise, a \
                 smaller learning rate or gentler physics may help.",
                self.diverged
            );
        };
        let outcome = if self.solved { "Solved" } else { "Not solved" };
        if let Some((game, standing)) = spec.task.game().zip(self.standing.as_ref()) {
            return game_verdict(spec, game, standing, outcome);
        }
        let [written, target] = told_apart([mean, spec.task.env.reward_threshold]);
        // Less than this is the rounding of sums, where every episode is the same.
        let error = if self.standard_error > 1e-6 * mean.abs() {
            format!(" ± {}", significant(self.standard_error))
        } else {
            String::new()
        };
        let score = match episodes {
            1 => format!("scores {written} in its test episode"),
            _ => format!("averages {written}{error} over {episodes} test episodes"),
        };
        let (own, shaped) = self.shaped_return.map_or(("", String::new()), |it| {
            (" in the task's own reward", format!(" Its shaped return is {}.", significant(it)))
        });
        match self.random_return.map(significant) {
            _ if spec.success().is_finite() => {
                format!("{outcome}. The best policy {score}{own}; the target is {target}.{shaped}")
            }
            Some(random) => {
                format!("The best policy {score}{own}; a random policy averages {random}.{shaped}")
            }
            None => format!("The best policy {score}{own}; a random policy diverges.{shaped}"),
        }
    }
}

fn game_verdict(spec: &Experiment, game: &GameSpec, standing: &Standing, outcome: &str) -> String {
    let over = match spec.held_out().test {
        1 => "In the end".to_owned(),
        episodes => format!("Over {episodes} test episodes"),
    };
    let [reached, most] = told_apart([standing.measure, game.limit().unwrap_or(f64::INFINITY)]);
    let [earned, least] = told_apart([standing.returns[0], spec.task.env.reward_threshold]);
    let returns = if game.is_common() {
        format!("every agent gets {earned}")
    } else {
        format!("the agents get {}", listed(standing.returns.iter().copied().map(significant)))
    };
    let measure = format!("the {} is {reached}", game.rules.measure.name);
    match (game.limit(), spec.task.env.reward_threshold.is_finite()) {
        (Some(_), _) => format!(
            "{outcome}. {over} {returns}, and {measure}; the target for that is at most {most}."
        ),
        (_, true) => {
            format!("{outcome}. {over} {measure}, and {returns}; the target for that is {least}.")
        }
        _ => format!("{over} {returns}, and {measure}. This game has no target."),
    }
}
