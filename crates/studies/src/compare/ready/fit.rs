//! Whether a study is the experiment that it names, and is large enough to test its claims.

use super::{Ready, Test};
use crate::compare::Comparison;
use evotab_text::words::grouped;

/// With fewer seeds, no claim counts as tested.
const FEWEST_SEEDS: usize = 5;
/// To time a run, this many checkpoints must come before the paper's count of episodes.
const FEWEST_EARLY_CHECKPOINTS: u64 = 4;

impl Comparison {
    /// The paper's experiment whose claims it tests. Only the seeds, the budget and the number of
    /// checkpoints may differ from the design.
    pub fn ready(&self) -> Option<Ready> {
        let ready = self.presentation.ready?;
        let design: Self = ready.spec(false).parse().ok()?;
        let scoring = |it: &Self| (it.unit(), it.scores_the_mean());
        (self.has_subject_of(&design) && scoring(self) == scoring(&design)).then_some(ready)
    }

    /// Why no result of this size could test the claims, if none could.
    pub(in crate::compare) fn too_small_for(&self, ready: Ready) -> Option<String> {
        if self.seeds().len() < FEWEST_SEEDS {
            return Some(format!(
                "The claims count as not tested with fewer than {FEWEST_SEEDS} seeds."
            ));
        }
        let is_timed = ready.design.claims.iter().any(|it| matches!(it.1, Test::IsAsQuick(_)));
        let gap = u64::from(self.training().budget) / self.checkpoints() as u64;
        let widest = u64::from(ready.robot.episodes) / FEWEST_EARLY_CHECKPOINTS;
        (is_timed && gap > widest).then(|| {
            format!(
                "The claims count as not tested, since checkpoints {} episodes apart cannot show \
                 which arm is sooner. Lower the budget or raise checkpoints, until they are at \
                 most {} apart.",
                grouped(gap as f64),
                grouped(widest as f64)
            )
        })
    }

    /// Why it will give no verdict on the claims that it names, as far as is known before training.
    pub fn forewarning(&self) -> Option<String> {
        let named = self.presentation.ready?;
        let Some(ready) = self.ready() else {
            return Some(format!(
                "The claims of {} are left out, since this study's task, arms, threshold or \
                 scoring are not that experiment's. Only its seeds, budget and checkpoints may \
                 differ.",
                named.name()
            ));
        };
        let too_little = ready.robot.too_little;
        let doubt = (self.training().budget <= too_little).then(|| {
            format!(
                "The claims will probably count as not tested: in our runs, {} {} were too \
                 few for {} to reach the task's target. The full size, {}, has more.",
                grouped(too_little.into()),
                self.unit(),
                self.labels()[ready.design.baseline],
                ready.name() + super::FULL
            )
        });
        self.too_small_for(ready).or(doubt)
    }
}
