//! The settings that every run has, and the whole table for one environment and method.

use super::Spec;
use crate::env::Info;
use crate::method::MethodEntry;
use crate::method::agents::{self, settings::Circumstances};
use crate::policy::{self, Actions};
use crate::rollout::conditions;
use crate::settings::Setting;

pub(crate) const MOST_ITERATIONS: u32 = 10_000_000;

pub(crate) const SEED: Setting = Setting::whole("seed", "Seed", 0, u32::MAX)
    .default("0")
    .help("Decides every random draw of the run.");

pub(crate) const ITERATIONS: Setting =
    Setting::whole("iterations", "Iterations", 1, MOST_ITERATIONS)
        .default("100")
        .help("How far to train. A longer run begins exactly like a shorter one.");

pub(crate) const RUN: &[Setting] = &[SEED, ITERATIONS];

pub(crate) const SCORING: &[Setting] = &[
    Setting::whole("episodes", "Episodes", 1, 1024)
        .default("1")
        .help("Episodes that each candidate plays; all play the same ones. For trpo and ppo, the fewest in a batch."),
    Setting::choice("starts", "Training episodes", &["random", "fixed"])
        .help("New start states and noise in each iteration, or the same ones throughout."),
    VALIDATION,
    TEST,
];

const VALIDATION: Setting = Setting::whole("validation", "Validation episodes", 1, 10_000)
    .default("64")
    .help("Held-out episodes on which the best policy is chosen, or an epoch is evaluated.");

const TEST: Setting = Setting::whole("test", "Test episodes", 1, 100_000)
    .default("1000")
    .help("Further episodes on which the chosen policy is scored at the end.");

/// The tables in the order of a link, each under its heading.
pub(crate) fn groups(env: &Info, method: &MethodEntry) -> [(&'static str, &'static [Setting]); 6] {
    let (policy, scoring, robustness): (&[_], &[_], &[_]) = match method.agent() {
        Some(_) => (&[policy::HIDDEN], &[VALIDATION, TEST], &[]),
        None if env.family.is_game() => (policy::GAME_SETTINGS, SCORING, &[]),
        None => (policy::SETTINGS, SCORING, conditions::SETTINGS),
    };
    [
        ("Run", RUN),
        ("Method", method.settings),
        ("Policy", policy),
        ("Scoring", scoring),
        ("World", env.settings),
        ("Robustness", robustness),
    ]
}

pub(super) fn settings(
    env: &Info,
    method: &MethodEntry,
) -> impl Iterator<Item = &'static Setting> + use<> {
    groups(env, method).into_iter().flat_map(|(_, settings)| settings)
}

/// Why a setting would have no effect, beyond what its own `only_when` says. It completes
/// "does not apply".
pub(super) fn why_idle(key: &str, spec: &Spec) -> Option<&'static str> {
    let (values, actions, game) =
        (&spec.values, spec.task.architecture().head.actions, spec.task.game());
    let one_shot = game.is_some_and(|game| game.rules.one_shot);
    let shares = matches!(actions, Actions::Shares(_));
    let is = |key, number| values.get(key).is_some_and(|value| value.number() == number);
    match key {
        "memory" if one_shot => Some("to a game of one round"),
        "team" if game.is_some_and(|game| game.rules.teams.len() == spec.task.agents()) => {
            Some("where each agent is on its own side")
        }
        _ if spec.method.agent().is_some() => {
            agents::settings::why_idle(key, &spec.kinds(), Circumstances { one_shot, shares })
        }
        "squash" if shares => Some("to shares of several moves"),
        "squash" if !matches!(actions, Actions::Bounded(_)) => Some("to actions with no range"),
        "std" | "std-from" if actions == Actions::Discrete => Some("to a choice between actions"),
        "norm" | "strength"
            if values.is("perturb", "dynamics") && values.is("attack", "random") =>
        {
            Some("to random dynamics, which are drawn from the whole range")
        }
        "stage-length" if is("stages", 0.0) => Some("while stages is 0"),
        "worst-after" if is("worst", 1.0) => Some("while worst is 1"),
        _ => None,
    }
}
