//! `rollout`: a saved policy's episodes, step by step.

use super::export::read_policy;
use super::files::{self, RUN_FILE};
use super::reporting::{CliResult, print_json, warn};
use evotab_core::export::TrainedPolicy;
use evotab_core::policy::Policy;
use evotab_core::rollout::{Conditions, trace};
use evotab_core::run::checkpoint::spec_of;
use evotab_core::spec::Spec;
use evotab_math::random::{Key, Purpose};
use evotab_session::native::blame;
use serde::Serialize;
use std::io::Write;
use std::path::Path;

#[derive(Serialize)]
#[serde(untagged)]
enum PrintedAction<'a> {
    Index(u32),
    Numbers(&'a [f32]),
}

#[derive(Serialize)]
struct PrintedStep<'a> {
    episode: u32,
    t: usize,
    state: &'a [f32],
    obs: &'a [f32],
    action: PrintedAction<'a>,
    reward: f32,
    /// Each agent's, in a game. `reward` is their mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    rewards: Option<&'a [f32]>,
    next_state: &'a [f32],
    terminated: bool,
    truncated: bool,
}

/// The task of the policy that was read from this path, and its weights as that task plays them.
/// A policy for a user's own file or model finds its task in the saved run beside it.
pub(super) fn with_its_task(path: &Path, exported: &TrainedPolicy) -> CliResult<(Spec, Policy)> {
    let found = exported.on_its_task().or_else(|error| {
        let saved = files::read(&path.with_file_name(RUN_FILE)).ok();
        let beside = saved.and_then(|file| spec_of(&file).ok());
        exported.on_task(beside.filter(|run| exported.is_from(run)).ok_or(error)?)
    });
    Ok(found.map_err(|error| blame(path, error))?)
}

pub(super) fn rollout(path: &Path, episodes: u32, seed: u32, out: &mut dyn Write) -> CliResult {
    let exported = read_policy(path, None, None)?;
    let (spec, policy) = with_its_task(path, &exported)?;
    spec.check_trainable().unwrap_or_else(warn);
    let discrete = spec.task.architecture().head.actions.is_discrete();
    let key = Key::new(seed, Purpose::Rollout);
    for episode in 0..episodes {
        let steps = trace(&spec.task, &policy, key, episode, Conditions::default());
        for (t, step) in steps.enumerate() {
            if !step.is_finite() {
                warn(format!("Episode {episode} diverged at step {t}, and ends there."));
                break;
            }
            let game = spec.task.game();
            let [state, next_state] = [&step.state, &step.next_state].map(|all| {
                game.map_or(&all[..all.len() - spec.task.env.state.notes], |game| game.world(all))
            });
            let action = exported.as_the_task_takes(step.action.clone());
            let line = PrintedStep {
                episode,
                t,
                state,
                obs: &step.observation,
                action: if discrete {
                    PrintedAction::Index(action[0] as u32)
                } else {
                    PrintedAction::Numbers(&action)
                },
                reward: step.reward,
                rewards: game.map(|game| game.rewards(&step.next_state)),
                next_state,
                terminated: step.terminated,
                truncated: step.truncated,
            };
            print_json(&line, out)?;
        }
    }
    Ok(())
}
