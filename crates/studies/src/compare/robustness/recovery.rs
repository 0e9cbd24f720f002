//! A damaged robot looks in its map for a gait that still works: Cully, Clune, Tarapore and
//! Mouret, "Robots that can adapt like animals" (2015). They try a few gaits on a real robot, by
//! Bayesian optimisation. Here a trial is cheap, so every gait gets one.

use super::plan::{Damages, Plan};
use super::tested::{Recovery, test_key};
use crate::compare::{Arm, Job};
use evotab_core::env::robot::damage::{Damage, DamageConfig};
use evotab_core::method::Elite;
use evotab_core::policy::Policy;
use evotab_core::rollout::{Batch, Budget, PolicyBatch};
use evotab_core::settings::config::Choice;
use evotab_core::settings::pairs::Pairs;
use evotab_core::settings::setting;
use evotab_core::spec::Spec;
use evotab_math::random::{Key, Purpose};
use evotab_math::stats::best_first;

/// Each round's validation episodes, and how many gaits it leaves.
pub(super) const ROUNDS: [(usize, usize); 2] = [(1, 16), (8, 1)];

/// One motor, damaged in one way.
pub struct Injury {
    pub name: String,
    damage: Damage,
    motor: usize,
}

impl Plan {
    pub fn has_damage(&self) -> bool {
        self.config.test_damage != Damages::None
    }

    /// Empty unless the task is a robot that can be damaged.
    pub(crate) fn injuries(&self, spec: &Spec) -> Vec<Injury> {
        let wanted = self.config.test_damage;
        let kinds = [Damage::Weak, Damage::Locked].into_iter();
        let kinds = kinds.filter(|kind| wanted == Damages::Both || wanted.id() == kind.id());
        let can_be_damaged = spec.values.get(setting!(DamageConfig::damage).key).is_some();
        let motors = can_be_damaged.then(|| spec.render().handles()).flatten();
        let motors = motors.map_or_else(Vec::new, |handles| handles.actions);
        let mut injuries = Vec::new();
        for damage in kinds {
            for (motor, name) in (1..).zip(&motors) {
                injuries.push(Injury { name: format!("{name} {}", damage.id()), damage, motor });
            }
        }
        injuries
    }
}

impl Injury {
    pub(super) fn done_to(&self, arm: &Arm) -> Option<Spec> {
        let mut changes = Pairs::default();
        changes.set(setting!(DamageConfig::damage).key, self.damage.id());
        changes.set(setting!(DamageConfig::damaged_motor).key, &self.motor.to_string());
        arm.with_all(&changes).ok()
    }
}

pub(super) struct Recovering {
    world: Option<Spec>,
    /// The gaits that are still in the running.
    gaits: Vec<Elite>,
    round: usize,
    batch: Option<Batch>,
}

impl Recovering {
    pub(super) fn new(injury: &Injury, arm: &Arm, repertoire: &[Elite]) -> Self {
        let round = if repertoire.is_empty() { ROUNDS.len() } else { 0 };
        Self { world: injury.done_to(arm), gaits: repertoire.to_vec(), round, batch: None }
    }

    pub(super) fn work(
        &mut self,
        (plan, job): (&Plan, Job),
        champion: &Policy,
        budget: &mut Budget,
    ) -> Option<Recovery> {
        let Some(world) = &self.world else { return Some(Recovery::default()) };
        loop {
            let round = ROUNDS.get(self.round);
            let batch = self.batch.get_or_insert_with(|| {
                let mut policies = Vec::from_iter(self.gaits.iter().map(|it| it.policy.clone()));
                policies.extend(round.is_none().then(|| champion.clone()));
                let validation =
                    Key::new(job.seed, Purpose::Validation).iteration(self.round as u32);
                let (key, episodes) =
                    round.map_or((test_key(job), plan.episodes()), |it| (validation, it.0));
                Batch::new(&world.task, PolicyBatch::of(&policies, key, episodes))
            });
            if budget.is_spent() || !batch.play(&world.task, budget) {
                return None;
            }
            let mut scores = world.scores(&self.batch.take()?);
            let Some(&(_, kept)) = round else {
                let (champion, recovered) = (scores.pop().flatten(), scores.pop().flatten());
                return Some(Recovery { champion, gait: self.gaits.pop(), recovered });
            };
            let merits = Vec::from_iter(scores.iter().map(|it| it.unwrap_or(f64::NEG_INFINITY)));
            let best = best_first(&merits).into_iter().take(kept);
            self.gaits = best.map(|place| self.gaits[place].clone()).collect();
            self.round += 1;
        }
    }
}
