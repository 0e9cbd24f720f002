//! Parameter-exploring policy gradients (Sehnke et al., 2010) on centred ranks, with the ClipUp
//! optimiser (Toklu, Liskowski and Srivastava, 2020).

use crate::method::paper::{PPSN, Paper, Venue};
use crate::method::{Decaying, Learning, Method, MethodEntry, Outcome, Population, Size};
use crate::method::{LR_DECAY, first_sigma, learning_rate, pairs};
use crate::method::{bounded_sigma, mean_sigma, pair_grads, scaled};
use crate::settings::{Setting, config};
use evotab_math::matrix::norm;
use evotab_math::random::Key;
use evotab_math::stats::centred_ranks;
use serde::{Deserialize, Serialize};

config! {
    struct Config {
        population: usize = pairs("64"),
        sigma: f32 = first_sigma("0.3"),
        lr: f64 = learning_rate("0.1").help("The length of an update; momentum can double it."),
        sigma_lr: f64 = Setting::real("Noise learning rate", 0.0, 10.0)
            .default("0.1")
            .help("How fast each weight's noise adapts."),
        momentum: f64 = Setting::real("Momentum", 0.0, 1.0)
            .default("0.9")
            .help("The share of the last update that carries on."),
        lr_decay: f64 = LR_DECAY,
    }
}

pub(crate) const PGPE: MethodEntry = MethodEntry {
    id: "pgpe",
    title: "PGPE with ClipUp",
    summary: "Learns how much noise each weight needs, and moves with momentum at a limited speed.",
    rule: &[
        (
            "θ_i = θ ± σ · ε_i",
            "Try `population` changes. Each weight has its own σ, at first `sigma`.",
        ),
        ("g = σ · mean(± u_i · ε_i)", "u is the rank of the return, from −½ to ½."),
        (
            "v ← `momentum` · v + `lr` · g / ‖g‖,  θ ← θ + v",
            "The speed is limited to twice the learning rate.",
        ),
        (
            "σ ← σ · (1 + `sigma-lr` · mean(u_i · (ε_i² − 1)))",
            "More noise where large changes paid, by at most 20%.",
        ),
    ],
    papers: &[
        Paper {
            authors: "Sehnke, Frank and Osendorfer, Christian and R{\\\"u}ckstie{\\ss}, Thomas and Graves, Alex and Peters, Jan and Schmidhuber, J{\\\"u}rgen",
            year: 2010,
            title: "Parameter-Exploring Policy Gradients",
            venue: Venue::Journal("Neural Networks"),
            doi: "10.1016/j.neunet.2009.12.004",
        },
        Paper {
            authors: "Toklu, Nihat Engin and Liskowski, Pawe{\\l} and Srivastava, Rupesh Kumar",
            year: 2020,
            title: "ClipUp: A Simple and Powerful Optimizer for Distribution-Based Policy Evolution",
            venue: PPSN,
            doi: "10.48550/arXiv.2008.02387",
        },
    ],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, _| Size::of_population(Config::read(values).population),
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        let mean = first(0);
        Box::new(Pgpe {
            sigma: vec![config.sigma; mean.len()],
            velocity: vec![0.0; mean.len()],
            mean,
            population: config.population,
            rate: Decaying::new(config.lr, config.lr_decay),
            sigma_rate: config.sigma_lr,
            momentum: config.momentum,
        })
    }),
};

/// The most that a weight's noise may change in an iteration, as a share of itself.
const LARGEST_CHANGE: f64 = 0.2;

#[derive(Serialize, Deserialize)]
struct Pgpe {
    #[serde(rename = "centre")]
    mean: Vec<f32>,
    sigma: Vec<f32>,
    velocity: Vec<f64>,
    population: usize,
    rate: Decaying,
    sigma_rate: f64,
    momentum: f64,
}

impl Pgpe {
    fn clip_up(&mut self, gradient: &[f32]) {
        let length = norm(gradient);
        let scale = if length > 0.0 { self.rate.value / length } else { 0.0 };
        for (velocity, &grad) in self.velocity.iter_mut().zip(gradient) {
            *velocity = self.momentum * *velocity + scale * f64::from(grad);
        }
        let (speed, limit) = (norm(&self.velocity), 2.0 * self.rate.value);
        let brake = if speed > limit { limit / speed } else { 1.0 };
        for (weight, velocity) in self.mean.iter_mut().zip(&mut self.velocity) {
            *velocity *= brake;
            *weight += *velocity as f32;
        }
    }
}

impl Method for Pgpe {
    fn means(&self) -> Vec<&[f32]> {
        vec![&self.mean]
    }

    fn ask(&mut self, key: Key) -> Population {
        Population::mirrored(key, &self.mean, &self.sigma, self.population)
    }

    fn noise_along(&self, direction: &[f32]) -> Option<Vec<f64>> {
        Some(scaled(direction, |index| self.sigma[index].into()))
    }

    fn tell(&mut self, outcome: &Outcome) {
        let ranks = centred_ranks(outcome.candidate_fitnesses());
        let mut gradient = outcome.noise.weighted_sum(0, pair_grads(&ranks));
        gradient.iter_mut().zip(&self.sigma).for_each(|(grad, sigma)| *grad *= sigma);
        self.clip_up(&gradient);
        let levels =
            ranks.as_chunks().0.iter().map(|[plus, minus]| (plus + minus) / ranks.len() as f64);
        let widening = outcome.noise.map(|noise| noise * noise - 1.0).weighted_sum(0, levels);
        for (sigma, grad) in self.sigma.iter_mut().zip(widening) {
            let change = (self.sigma_rate * f64::from(grad)).clamp(-LARGEST_CHANGE, LARGEST_CHANGE);
            *sigma = bounded_sigma(f64::from(*sigma) * (1.0 + change));
        }
        self.rate.decay();
    }

    fn readings(&self) -> Vec<(&'static str, f64)> {
        mean_sigma(&self.sigma)
    }
}
