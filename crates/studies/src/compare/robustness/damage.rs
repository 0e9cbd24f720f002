//! What damage did to an arm's agents, summed up over the seeds and put into words.

use super::plan::{Damages, Plan};
use super::recovery::ROUNDS;
use super::tested::Recovery;
use crate::compare::mean_of_all;
use crate::compare::study::Study;
use crate::compare::words::with_interval;
use evotab_math::inference::{Estimate, mean_estimate};
use serde::{Deserialize, Serialize};

/// The returns after one injury, or each agent's mean over all injuries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Harm {
    pub name: String,
    /// A return for each agent.
    pub champions: Vec<f64>,
    /// The same for their best gaits; empty without a map.
    pub gaits: Vec<f64>,
    pub champion: Option<Estimate>,
    pub gait: Option<Estimate>,
    /// The agents whose best gait beats their champion.
    pub wins: usize,
}

impl Harm {
    fn new(name: &str, champions: Vec<f64>, gaits: Vec<f64>) -> Self {
        Self {
            name: name.to_owned(),
            champion: mean_estimate(&champions),
            gait: mean_estimate(&gaits),
            wins: gaits.iter().zip(&champions).filter(|(gait, champion)| gait > champion).count(),
            champions,
            gaits,
        }
    }

    pub(crate) fn in_words(&self) -> String {
        let champion = format!("the champion scores {}", with_interval(self.champion));
        match self.gaits.len() {
            0 => champion,
            seeds => format!(
                "{champion} and the map's best gait {}, which is ahead in {} of {seeds} seeds",
                with_interval(self.gait),
                self.wins
            ),
        }
    }
}

impl Study {
    /// One for each injury, and then their mean. A test that diverged counts as the `floor`.
    pub(super) fn harms(&self, plan: &Plan, arm: usize, floor: Option<f64>) -> Vec<Harm> {
        let (agents, injuries) = (self.agents(arm), plan.injuries(&self.comparison.arms[arm].spec));
        let harm = |name: &str, places: std::ops::Range<usize>| {
            let each = |score: &dyn Fn(&Recovery) -> Option<f64>| {
                let own =
                    agents.iter().filter_map(|(_, agent)| agent.recoveries.get(places.clone()));
                own.filter_map(|all| mean_of_all(all.iter().map(score))).collect()
            };
            let gaits = each(&|it| it.gait.as_ref().and(it.recovered.or(floor)));
            Harm::new(name, each(&|it| it.champion.or(floor)), gaits)
        };
        let all = (!injuries.is_empty()).then(|| harm("mean of all", 0..injuries.len()));
        injuries.iter().enumerate().map(|(at, it)| harm(&it.name, at..at + 1)).chain(all).collect()
    }
}

impl Plan {
    /// For a methods paragraph.
    pub(super) fn damage_methods(&self) -> String {
        let how = match self.config.test_damage {
            Damages::None => return String::new(),
            Damages::Both => "weakened and locked",
            Damages::Weak => "weakened",
            Damages::Locked => "locked",
        };
        let [(_, finalists), (episodes, _)] = ROUNDS;
        format!(
            " After Cully et al. (2015), each motor in turn was {how}. Where a run had a map, every gait \
             in it played one validation episode on the damaged robot, the best {finalists} played \
             {episodes} more, and the best of those was tested beside the run's best policy."
        )
    }
}
