//! The corrections that have changed released results, and the runs that each one touches.
//!
//! A link has the lowest version that is true of it, so one that no correction touches stays as
//! the first release wrote it.

use super::{Claim, Spec};
use crate::experiment::Experiment;
use crate::fingerprint::Fingerprint;
use evotab_text::error::{Cause, Error, Result};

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
                cases, and a loop over zip or enumerate of a list that grows. A truncated episode no longer counts as terminated, and ppo and trpo learn \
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

/// An error in the file or the model of an earlier release's link, which is not its sender's fault.
pub(crate) fn outdated(error: &Error) -> Error {
    let lead = "This was made by an earlier release of evotab, whose task this release refuses.";
    Error { diagnostics: [&[lead.into()], &error.diagnostics[..]].concat(), cause: Cause::Outdated }
}

impl Spec {
    /// The version of a link that vouches for this much of a run with this fingerprint.
    pub(super) fn version(&self, stake: Stake, fingerprint: Fingerprint) -> u32 {
        // A claim that is only passed on has not been checked by this release.
        let is_passed_on =
            stake == Stake::Training && self.claim == Claim::Fingerprint(fingerprint);
        let claimed = if is_passed_on { self.claim_version } else { VERSION };
        version_of(stake, &[self]).min(self.run_version).min(claimed)
    }

    /// Why this much of the run may differ from what its link says, if a correction touches it.
    pub fn correction(&self, stake: Stake) -> Option<String> {
        explanation(self.claim_version, stake, &[self])
    }

    /// Why a run that reproduces its link may score otherwise than it once did. `is_chosen_anew`
    /// says whether its best policy is one that the first version passed over.
    pub(crate) fn rescoring(&self, is_chosen_anew: bool) -> Option<String> {
        let counts = |it: &&Correction| match it.changes {
            Stake::Training => false,
            Stake::BestPolicy => is_chosen_anew,
            Stake::Score => true,
        };
        let words: Vec<_> = since(self.claim_version, Stake::Score, &[self])
            .filter(counts)
            .map(|it| it.words)
            .collect();
        let lead =
            "An earlier release of evotab gives this link the same training, but another score.";
        (!words.is_empty()).then(|| format!("{lead} {}", words.join(" ")))
    }

    /// Whether it is a saved run that was trained before a correction that touches it.
    pub fn predates(&self, stake: Stake) -> bool {
        changes_since(self.run_version, stake, &[self]).is_some()
    }

    /// What the user should know of such a run.
    pub fn provenance(&self) -> Option<String> {
        let changes = changes_since(self.run_version, Stake::Score, &[self])?;
        let advice = if self.predates(Stake::Training)
            && self.task.env.notices.objections.is_empty()
        {
            " Any further iterations use the corrected task, so the old and the new ones may not \
             add up to a run that its link reproduces. To get such a run, train it from the start."
        } else {
            ""
        };
        Some(format!(
            "This run was begun by an earlier release of evotab, and its policies and its history \
             are kept as they were. {changes}{advice}"
        ))
    }

    /// Refuses to find a saved run's past by training it again, if that may give another run.
    pub fn check_repeatable(&self) -> Result<()> {
        self.check_trainable()?;
        changes_since(self.run_version, Stake::Training, &[self]).map_or(Ok(()), |changes| {
            Err(Error::new(format!(
                "This run was begun by an earlier release of evotab, so training it again may not \
                 lead to the policies that it had then. {changes}"
            )))
        })
    }

    /// Refuses a task that is open only for its stored policy.
    pub fn check_trainable(&self) -> Result<()> {
        let lead = "This task cannot be trained, because it would not run as its author meant it to. A \
                    policy that an earlier release trained on it still plays and exports.";
        match &self.task.env.notices.objections[..] {
            [] => Ok(()),
            objections => Err(Error::listing([&[lead.into()], objections].concat())),
        }
    }
}
