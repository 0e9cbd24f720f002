//! Whether a run or a study came out as its link claims.

use evotab_core::fingerprint::Fingerprint;
use evotab_core::run::Run;
use evotab_core::spec::Claim;
use evotab_studies::compare::study::Study;
use serde::Serialize;

pub const EDITED: &str =
    "This link was edited: its settings are not those that its fingerprint was taken from.";

/// Every field is none until the work is finished, and stays so if the link claims nothing.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Verification {
    pub reproduced: Option<bool>,
    /// The correction since the link's release that accounts for a different result.
    pub correction: Option<String>,
    /// How the result differs from the link's, in words.
    pub difference: Option<String>,
}

fn mismatch(thing: &str, claim: Claim, found: Fingerprint) -> Option<String> {
    let Claim::Fingerprint(claimed) = claim else { return None };
    (claimed != found).then(|| {
        format!("The {thing} came out differently: the link says {claimed}, and this gave {found}.")
    })
}

impl Verification {
    pub fn of_run(run: &Run) -> Self {
        let swapped = "The link's policy is not the one that its run trains.";
        let difference = (run.correction())
            .or_else(|| run.is_swapped().then(|| swapped.to_owned()))
            .or_else(|| run.evaluation().and(mismatch("run", run.spec.claim, run.fingerprint)));
        Self { reproduced: run.reproduced(), correction: run.correction(), difference }
    }

    pub fn of_study(study: &Study) -> Self {
        let difference = (study.correction())
            .or_else(|| mismatch("study", study.comparison.claim, study.fingerprint()?));
        Self { reproduced: study.reproduced(), correction: study.correction(), difference }
    }
}
