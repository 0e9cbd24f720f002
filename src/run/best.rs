//! Keeps a copy of each member's best policy, chosen on validation episodes.

use crate::experiment::Experiment;
use crate::experiment::table::HeldOut;
use crate::math::random::Purpose;
use crate::policy::Policy;
use crate::rollout::{Batch, Budget, Conditions, PolicyBatch};
use serde::{Deserialize, Serialize};

/// Training takes at least this many steps for each that validation takes.
const TRAINING_SHARE: u64 = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BestPolicy {
    pub policy: Policy,
    /// The mean validation return; minus infinity if an episode was not finite.
    pub score: f64,
    pub iteration: u32,
    pub member: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct BestTracker {
    /// One for each member, once there has been a validation.
    pub kept: Vec<BestPolicy>,
    pub steps: u64,
    /// The iteration whose policies were last validated.
    #[serde(rename = "seen")]
    pub validated: u32,
}

/// The same held-out episodes throughout a run, so that scores compare. Validation has all the
/// perturbations that training ever will, and the test has none.
pub(crate) fn held_out(spec: &Experiment, policies: &[Policy], purpose: Purpose) -> Batch {
    let HeldOut { validation, test } = spec.held_out();
    let episodes = if purpose == Purpose::Test { test } else { validation } as usize;
    let conditions = if purpose == Purpose::Test {
        Conditions::default()
    } else {
        spec.training_conditions(u32::MAX)
    };
    Batch::new(&spec.task, PolicyBatch::of(policies, spec.key(purpose), episodes).under(conditions))
}

impl BestTracker {
    /// Whether a validation fits its share even if every episode runs to the time limit.
    pub(super) fn is_due(&self, spec: &Experiment, members: usize, training_steps: u64) -> bool {
        // In a game a return depends on the others too, so the last policies are the result.
        if spec.task.game().is_some() {
            return false;
        }
        // An update from replay costs as much as hundreds of steps.
        if spec.method.agent().is_some() {
            return true;
        }
        let longest = u64::from(spec.held_out().validation) * u64::from(spec.task.horizon());
        (self.steps + longest * members as u64) * TRAINING_SHARE <= training_steps
    }

    /// Plays on in a validation batch, and judges it once it is complete.
    pub(super) fn work(
        &mut self,
        spec: &Experiment,
        batch: &mut Batch,
        iteration: u32,
        budget: &mut Budget,
    ) -> bool {
        if !batch.play(&spec.task, budget) {
            return false;
        }
        let scores = batch.mean_returns();
        for member in 0..batch.policies.len() {
            let sound = scores.as_ref().map(|scores| scores[member]).filter(|(_, failed)| !failed);
            let score = sound.map_or(f64::NEG_INFINITY, |(score, _)| score);
            let policy = batch.policies.policy(member);
            let rival = || BestPolicy { policy: policy.clone(), score, iteration, member };
            match self.kept.get_mut(member) {
                None => self.kept.push(rival()),
                // Of two equal scores the later has had more training behind it.
                Some(kept) if score >= kept.score && policy != kept.policy => *kept = rival(),
                Some(_) => {}
            }
        }
        self.steps += batch.steps(0..batch.policies.len());
        self.validated = iteration;
        true
    }

    pub(crate) fn best(&self) -> Option<&BestPolicy> {
        self.kept.iter().reduce(|best, other| if other.score > best.score { other } else { best })
    }
}
