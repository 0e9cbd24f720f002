//! A finished run's result in words, the same in every front end.

use super::closing::Evaluation;
use crate::env::game::GameSpec;
use crate::experiment::Experiment;
use crate::rollout::GameScores;
use evotab_text::digits::{significant, told_apart};
use evotab_text::words::{grouped, listed};

const AGAINST_DIVERGING: &str = "Less noise, a smaller learning rate or gentler physics may help.";

impl Evaluation {
    /// Whether it succeeded or failed; none where no target decides that. A wrapper may ask for
    /// something else than its base does, so missing the base's target is no failure.
    pub fn outcome(&self, spec: &Experiment) -> Option<bool> {
        let has_failed = self.error.is_some() || self.diverged > 0;
        (self.solved || has_failed || spec.score_target().is_finite()).then_some(self.solved)
    }

    pub fn verdict(&self, spec: &Experiment) -> String {
        if let Some(error) = &self.error {
            return format!("Stopped, since the file raised an exception. {error}");
        }
        let env = &spec.task.env;
        let untrained = (self.best.iteration == 0).then(|| {
            "That is the first, untrained policy: no later one did as well on validation."
                .to_owned()
        });
        let unstable = (self.last_diverged && self.diverged == 0).then(|| {
            format!("The run's last policy diverged on validation episodes. {AGAINST_DIVERGING}")
        });
        let sentences = [self.score_in_words(spec)]
            .into_iter()
            .chain(self.base_in_words(spec))
            .chain(untrained)
            .chain(unstable)
            .chain(self.cut.filter(|cut| *cut > 0).map(|cut| cut_in_words(spec, cut)))
            .chain(env.notices.remarks.iter().cloned())
            .chain(env.notices.runtime.warning.get().map(ToString::to_string));
        sentences.collect::<Vec<_>>().join(" ")
    }

    fn score_in_words(&self, spec: &Experiment) -> String {
        let episodes = spec.held_out().test;
        let Some(mean) = self.mean_return else {
            return format!(
                "Diverged. {} of {episodes} test episodes grew beyond any number. \
                 {AGAINST_DIVERGING}",
                self.diverged
            );
        };
        let outcome = match self.outcome(spec) {
            Some(true) => "Solved. ",
            Some(false) => "Not solved. ",
            None => "",
        };
        if let Some((game, standing)) = spec.task.game().zip(self.standing.as_ref()) {
            return outcome.to_owned() + &game_verdict(spec, game, standing);
        }
        let [written, target] = told_apart([mean, spec.return_target()]);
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
        let reward = if spec.is_wrapped() { ", in the wrapper's reward" } else { "" };
        let measure = match self.random_return.map(significant) {
            _ if spec.return_target().is_finite() => format!("the target is {target}"),
            Some(random) => format!("a random policy averages {random}"),
            None => "a random policy diverges".to_owned(),
        };
        format!("{outcome}The best policy {score}{reward}; {measure}.")
    }

    fn base_in_words(&self, spec: &Experiment) -> Option<String> {
        let [earned, target] = told_apart([self.base_return?, spec.success()]);
        let target = spec.success().is_finite().then(|| format!(", whose target is {target}"));
        let (base, target) = (spec.base_name(), target.unwrap_or_default());
        Some(format!("It gets {earned} in the reward of the base task, {base}{target}."))
    }
}

fn cut_in_words(spec: &Experiment, cut: usize) -> String {
    let (horizon, episodes) = (spec.task.horizon(), spec.held_out().test);
    format!(
        "The task sets no time limit, so evotab cut {cut} of {episodes} test episodes after {} \
         steps. To allow more steps, raise the setting horizon, as in horizon={}.",
        grouped(horizon.into()),
        2 * u64::from(horizon)
    )
}

fn game_verdict(spec: &Experiment, game: &GameSpec, standing: &GameScores) -> String {
    let over = match spec.held_out().test {
        1 => "In the end".to_owned(),
        episodes => format!("Over {episodes} test episodes"),
    };
    let [reached, most] = told_apart([standing.measure, game.limit().unwrap_or(f64::INFINITY)]);
    let [earned, least] = told_apart([standing.returns[0], spec.task.env.scoring.reward_threshold]);
    let returns = if game.is_common() {
        format!("every agent gets {earned}")
    } else {
        format!("the agents get {}", listed(standing.returns.iter().copied().map(significant)))
    };
    let measure = format!("the {} is {reached}", game.rules.measure.name);
    match (game.limit(), spec.task.env.scoring.reward_threshold.is_finite()) {
        (Some(_), _) => {
            format!("{over} {returns}, and {measure}; the target for that is at most {most}.")
        }
        (_, true) => {
            format!("{over} {measure}, and {returns}; the target for that is {least}.")
        }
        _ => format!("{over} {returns}, and {measure}. This game has no target."),
    }
}
