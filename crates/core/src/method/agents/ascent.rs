//! Gradient ascent on the mix itself: Singh, Kearns and Mansour, "Nash convergence of gradient
//! dynamics in general-sum games" (2000), with Zinkevich's (2003) projection for more actions.

use super::ddpg::DDPG;
use super::mixer::{MixUpdate, Mixer, unless_payoff_table};
use super::{AgentMethod, AgentShape, Pool, Reads, Tuning};
use crate::env::game::matrix::Payoffs;
use crate::method::paper::{Paper, Venue};
use crate::method::{Learning, MethodEntry};
use evotab_math::lanes::Lanes;
use evotab_math::random::Draw;
use serde::{Deserialize, Serialize};

pub(crate) const GRADIENT_ASCENT: MethodEntry = MethodEntry {
    id: "gradient-ascent",
    title: "Gradient ascent",
    summary: "Each agent shifts its mix towards whatever pays best against the other's mix right now.",
    rule: &[
        ("v(a) = Σ q(b) · payoff(a, b)", "What each action pays against the other's mix q."),
        ("p ← p + `ascent-rate` · v", "Then back to the nearest mix p that sums to 1."),
    ],
    papers: &[Paper {
        authors: "Singh, Satinder and Kearns, Michael and Mansour, Yishay",
        year: 2000,
        title: "Nash Convergence of Gradient Dynamics in General-Sum Games",
        venue: Venue::Conference("Conference on Uncertainty in Artificial Intelligence"),
        doi: "10.48550/arXiv.1301.3892",
    }],
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Ascent::agent(shape)),
        pool: Pool::Joint,
        passes: 0,
        reads: &[Reads::AscentRate],
        why_unsuited: unless_payoff_table,
    }),
    ..DDPG
};

/// It is the one learner that is told the payoffs.
#[derive(Serialize, Deserialize)]
struct Ascent {
    payoffs: Payoffs,
    agent: usize,
}

impl Ascent {
    /// It starts by leaning to a random action, since an even mix is often an equilibrium already.
    fn agent(sizes: &AgentShape) -> Mixer<Self> {
        let (mut draws, payoffs) = (sizes.key.stream(0), sizes.payoffs());
        let mut weights = vec![1.0; payoffs.size];
        weights[draws.index(payoffs.size)] += 1.0 + draws.uniform() as f32;
        let total: f32 = weights.iter().sum();
        let mix = weights.iter().map(|weight| weight / total).collect();
        Mixer::new(sizes, mix, Self { payoffs: payoffs.clone(), agent: sizes.agent })
    }
}

/// Moves to the nearest point whose parts are not negative and sum to 1.
pub(super) fn project(point: &mut [f32]) {
    // Shifting all parts alike changes nothing, and keeps a huge step from swallowing the 1.
    let largest = point.iter().copied().fold(f32::MIN, f32::at_least);
    point.iter_mut().for_each(|part| *part -= largest);
    let mut sorted = point.to_vec();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    let (mut total, mut shift) = (0.0, f32::MIN);
    for (count, part) in (1_u8..).zip(sorted) {
        total += part;
        shift = shift.at_least((total - 1.0) / f32::from(count));
    }
    point.iter_mut().for_each(|part| *part = (*part - shift).at_least(0.0));
}

impl MixUpdate for Ascent {
    const DRAWS: bool = false;

    fn revise(&mut self, mix: &mut [f32], [_, other]: [&[f32]; 2], _: f32, tuning: &Tuning) {
        let grads = self.payoffs.values(self.agent, other);
        mix.iter_mut().zip(grads).for_each(|(chance, grad)| *chance += tuning.ascent_rate() * grad);
        project(mix);
    }
}
