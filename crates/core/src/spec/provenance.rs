//! What the corrections mean for a spec that came from an earlier release's link or saved run.

use super::corrections::{Stake, VERSION, changes_since, explanation, rescoring, version_of};
use super::{Claim, Spec};
use crate::fingerprint::Fingerprint;
use evotab_text::error::{Error, Result};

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

    /// Why a run that reproduces its link may score otherwise than it once did.
    pub(crate) fn rescoring(&self, is_chosen_anew: bool) -> Option<String> {
        rescoring(self.claim_version, self, is_chosen_anew)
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
