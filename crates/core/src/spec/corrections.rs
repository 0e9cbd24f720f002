//! The corrections that have changed released results, and the runs that each one touches.
//!
//! A link has the lowest version that is true of it, so one that no correction touches stays as
//! the first release wrote it.

use crate::experiment::Experiment;
use evotab_text::error::{Cause, Error};

pub const FIRST_VERSION: u32 = 1;
/// That of the latest correction.
pub const VERSION: u32 = CORRECTIONS[CORRECTIONS.len() - 1].version;

/// How much of a run something vouches for. Each includes the one before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Stake {
    /// The fingerprint, which is all that a plain link has.
    Training,
    /// The best policy too, as a link with `weights` or a saved run holds it.
    BestPolicy,
    /// That policy's score too, which is part of a study's fingerprint.
    Score,
}

struct Correction {
    /// The first version whose results have it.
    version: u32,
    changes: Stake,
    touches: fn(&Experiment) -> bool,
    /// What has changed, for someone who holds an older result.
    words: &'static str,
}

const CORRECTIONS: [Correction; 4] = [
    Correction {
        version: 2,
        changes: Stake::Training,
        touches: |run| run.file.is_some(),
        words: "A Python file now runs more exactly as it does in Python itself, which may change \
                its time limit, its top-level code, its data from a fixed seed and NumPy's edge \
                cases. A truncated episode no longer counts as terminated, and ppo and trpo learn \
                from episodes in which only a reward was not finite.",
    },
    Correction {
        version: 2,
        changes: Stake::Training,
        touches: Experiment::has_own_model,
        words: "An edited robot model is now read more exactly as MuJoCo reads it, which may \
                change its defaults, its masses, its contacts and its drag.",
    },
    Correction {
        version: 2,
        changes: Stake::BestPolicy,
        touches: |run| run.task.game().is_none(),
        words: "The best policy is now chosen among the first policies and the peaks of the \
                training curve too, so it may be an earlier one that does better on validation.",
    },
    Correction {
        version: 2,
        changes: Stake::Score,
        touches: |run| run.task.env.scoring.base_return.is_some(),
        words: "Under a wrapper, the score is now the wrapper's reward, and not the base task's.",
    },
];

/// The corrections after this version that touch any of these runs.
fn since<'a>(
    version: u32,
    stake: Stake,
    runs: &'a [&Experiment],
) -> impl Iterator<Item = &'static Correction> + 'a {
    CORRECTIONS.iter().filter(move |it| {
        it.version > version && it.changes <= stake && runs.iter().any(|run| (it.touches)(run))
    })
}

/// The version under which this release writes a result of these runs.
pub fn version_of(stake: Stake, runs: &[&Experiment]) -> u32 {
    since(FIRST_VERSION, stake, runs).map(|it| it.version).max().unwrap_or(FIRST_VERSION)
}

/// What has changed for these runs since this version, if anything has.
pub fn changes_since(version: u32, stake: Stake, runs: &[&Experiment]) -> Option<String> {
    let words: Vec<_> = since(version, stake, runs).map(|it| it.words).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// Why a link of this version may come out differently, if a correction touches it.
pub fn explanation(version: u32, stake: Stake, runs: &[&Experiment]) -> Option<String> {
    changes_since(version, stake, runs).map(|changes| {
        format!(
            "This link was made by an earlier release of evotab, and cannot be verified here, \
             because a correction has changed results of its kind. {changes}"
        )
    })
}

/// Why a run whose training is as its link says may have had another score under that version.
/// `is_chosen_anew` says whether its best policy is one that the first version passed over.
pub(super) fn rescoring(version: u32, run: &Experiment, is_chosen_anew: bool) -> Option<String> {
    let counts = |it: &&Correction| match it.changes {
        Stake::Training => false,
        Stake::BestPolicy => is_chosen_anew,
        Stake::Score => true,
    };
    let words: Vec<_> =
        since(version, Stake::Score, &[run]).filter(counts).map(|it| it.words).collect();
    let lead = "An earlier release of evotab gives this link the same training, but another score.";
    (!words.is_empty()).then(|| format!("{lead} {}", words.join(" ")))
}

/// An error in the file or the model of an earlier release's link, which is not its sender's fault.
pub(crate) fn outdated(error: &Error) -> Error {
    let lead = "This was made by an earlier release of evotab, whose task this release refuses.";
    Error { diagnostics: [&[lead.into()], &error.diagnostics[..]].concat(), cause: Cause::Outdated }
}
