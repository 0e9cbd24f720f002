//! One iteration of a policy-gradient method: sample episodes, update, and update the filter.

use super::Spec;
use super::fingerprint::Fingerprint;
use super::learner::{Gain, Learned, Learner, common_entries};
use crate::math::stats::mean;
use crate::method::gradient::trpo::{Stepped, Trpo, Update};
use crate::method::persist::{Persist, Restored, require_fit};
use crate::policy::{Filter, Policy};
use crate::rollout::{Budget, Conditions, Lineup, Path, sample};

pub(super) struct Sampler {
    method: Trpo,
    filters: Vec<Filter>,
    /// The episodes of the iteration under way, and their steps.
    paths: Vec<Path>,
    steps: usize,
    /// A guess at the next episodes' length, which affects only how many are played in vain.
    usual_length: usize,
    update: Option<Update>,
}

fn finite(paths: &[Path]) -> Vec<&Path> {
    paths.iter().filter(|path| path.record().total_reward().is_some()).collect()
}

impl Sampler {
    pub(super) fn new(spec: &Spec) -> Self {
        Self {
            method: Trpo::new(&spec.values, spec.first_weights(0)),
            filters: vec![Filter::new(spec.task.observations())],
            paths: Vec::new(),
            steps: 0,
            usual_length: spec.task.horizon() as usize,
            update: None,
        }
    }

    /// Roughly how many more episodes the batch needs; 0 exactly when it is complete.
    fn lacking(&self, spec: &Spec) -> usize {
        let steps = spec.values.count("batch").saturating_sub(self.steps);
        steps
            .div_ceil(self.usual_length)
            .max(spec.values.count("episodes").saturating_sub(self.paths.len()))
    }

    /// The batch is the first episodes that complete it, however many were played at once.
    fn gather(&mut self, spec: &Spec, index: u32, budget: &mut Budget) {
        let conditions = Conditions { exploring: Some(index), ..spec.training_conditions(index) };
        let lineup = Lineup::of(&self.policies(), spec.training_key(index), i32::MAX as usize)
            .under(conditions);
        for path in sample(&*spec.task, &lineup, self.paths.len(), self.lacking(spec), budget) {
            if self.lacking(spec) > 0 {
                self.steps += path.rewards.len();
                self.paths.push(path);
            }
        }
        self.usual_length = self.steps.div_ceil(self.paths.len());
    }

    fn close(&mut self, spec: &Spec, before: Fingerprint, stepped: Stepped) -> Gain {
        let (paths, steps) =
            (std::mem::take(&mut self.paths), std::mem::take(&mut self.steps) as u64);
        self.update = None;
        if spec.values.is("filter", "on") {
            self.filters[0].merge(&super::trainer::tally(spec, paths.iter().map(Path::record)));
        }
        let returns: Vec<f64> =
            paths.iter().filter_map(|path| path.record().total_reward()).collect();
        let current = (!returns.is_empty()).then(|| mean(&returns));
        let mut entries = common_entries(current, &returns, paths.len() - returns.len());
        entries.extend([
            ("kl".into(), Some(stepped.divergence)),
            ("entropy".into(), stepped.entropy),
            ("backtracks".into(), Some(stepped.backtracks.into())),
        ]);
        let all = paths.iter().map(|path| path.record().canonical_return());
        let fingerprint = before.then(steps, all, &self.policies());
        Gain { steps, episodes: paths.len() as u64, fingerprint, entries }
    }
}

impl Learner for Sampler {
    fn policies(&self) -> Vec<Policy> {
        let policy = |filter: &Filter| Policy {
            weights: self.method.weights.clone(),
            scaling: filter.scaling().into(),
        };
        self.filters.iter().map(policy).collect()
    }

    fn work(
        &mut self,
        spec: &Spec,
        index: u32,
        before: Fingerprint,
        budget: &mut Budget,
    ) -> Option<Gain> {
        if self.lacking(spec) > 0 {
            self.gather(spec, index, budget);
            return None;
        }
        let paths = finite(&self.paths);
        let stepped = if paths.is_empty() {
            Stepped::default()
        } else {
            let begin =
                || self.method.begin(spec.task.architecture(), &paths, spec.worst_share(index));
            let update = self.update.get_or_insert_with(begin);
            self.method.work(update, &paths, budget)?
        };
        budget.spend(self.steps as u64 * spec.task.step_cost() + 20_000);
        Some(self.close(spec, before, stepped))
    }

    fn learned(&self) -> Learned<'static> {
        Learned {
            method: self.method.save().into(),
            filters: self.filters.clone(),
            ..Learned::default()
        }
    }

    fn take(&mut self, _: &Spec, learned: Learned) -> Restored {
        require_fit(learned.filters.len() == self.filters.len())?;
        self.filters = learned.filters;
        self.method.restore(&learned.method)
    }
}
