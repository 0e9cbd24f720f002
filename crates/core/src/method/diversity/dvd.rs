//! Diversity via determinants: Parker-Holder, Pacchiano, Choromanski and Roberts, "Effective
//! diversity in population based reinforcement learning" (2020). The departures from their
//! code are listed in docs/methods.md.

use super::bandit::{Bandit, BanditRule};
use super::kernel::{Kernel, KernelConfig};
use super::members::{Compared, Decay, EMBEDDING, MEMBERS, PROBES, Spacing, size_of_members};
use super::members::{TRY_CHANGES, UPDATE};
use crate::method::evolution::adam::Adam;
use crate::method::paper::{NEURIPS, Paper};
use crate::method::persist::changing;
use crate::method::{Embedding, Learning, Method, MethodEntry, Outcome, Population, Size};
use crate::method::{learning_rate, pair_grads, pairs, sigma};
use crate::settings::{Setting, choice, config};
use evotab_math::matrix::norm;
use evotab_math::parallel;
use evotab_math::random::{Key, Purpose};
use evotab_math::stats::{best_index, larger, mean, standardised};
use serde::{Deserialize, Serialize};

choice! {
    enum BanditChoice {
        Off = "off",
        Paper = "paper",
        Release = "release",
    }
}

choice! {
    enum Leader {
        Mixed = "mixed",
        Reward = "reward",
    }
}

config! {
    struct Config {
        members: usize = MEMBERS,
        population: usize = pairs("200")
            .help("Candidates tried for each member in each iteration, in mirrored pairs."),
        sigma: f32 = sigma("0.1"),
        lr: f64 = learning_rate("0.05"),
        decay: Decay,
        lambda: f64 = Setting::real("Weight of diversity", 0.0, 1.0)
            .default("0.5")
            .help("0 follows reward alone, and 1 diversity alone."),
        leader: Leader = Setting::choice("The leader follows").help(
            "The member whose candidates earn most follows the same mix as the others, or reward alone.",
        ),
        bandit: BanditChoice = Setting::choice("Bandit")
            .help("Lets a bandit choose between 0 and lambda in each iteration, by the rule of the \
             paper or of its released code."),
        embedding: Compared = EMBEDDING.default("actions"),
        probes: Option<usize> = PROBES,
        kernel: KernelConfig,
    }
}

pub const DVD: MethodEntry = MethodEntry {
    id: "dvd",
    title: "DvD",
    summary: "Several policies learn together, rewarded too for the volume that their behaviours span.",
    rule: &[
        TRY_CHANGES,
        (
            "D_i = det K",
            "K holds the similarities within team i, one candidate from each member. D is their squared volume.",
        ),
        (
            "u_i = (1 − `lambda`) · z(R_i) + `lambda` · z(D_i)",
            "z standardises the return R and the diversity. If `leader` is reward, the member that earns most leaves diversity out.",
        ),
        UPDATE,
    ],
    papers: &[Paper {
        authors: "Parker-Holder, Jack and Pacchiano, Aldo and Choromanski, Krzysztof and Roberts, Stephen",
        year: 2020,
        title: "Effective Diversity in Population Based Reinforcement Learning",
        venue: NEURIPS,
        doi: "10.48550/arXiv.2002.00632",
    }],
    settings: Config::SETTINGS,
    presets: &[
        ("tuned", "tuned", ""),
        (
            "paper",
            "as in the paper",
            "members=5&population=200&episodes=1&sigma=0.1&lr=0.05&sigma-decay=0&lr-decay=0\
             &lambda=0.5&leader=mixed&bandit=paper\
             &embedding=actions&probes=20&scale=raw&kernel=rbf&kernel-length=1&starts=fixed\
             &policy=mlp&hidden=16x16&bias=hidden&init=small&filter=on",
        ),
    ],
    control: Some("es"),
    size: |values, _| {
        let Config { members, population, embedding, probes, .. } = Config::read(values);
        let embedding = Some(embedding.embedding(probes, true));
        Size { embedding, ..size_of_members(members, members, population) }
    },
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        let rule = match config.bandit {
            BanditChoice::Off => None,
            BanditChoice::Paper => Some(BanditRule::Paper),
            BanditChoice::Release => Some(BanditRule::Release),
        };
        let members = config.members;
        Box::new(Dvd {
            members: (0..members).map(|member| Adam::new(first(member))).collect(),
            population: config.population,
            sigma: config.sigma,
            rate: config.lr,
            decay: config.decay,
            spares_leader: config.leader == Leader::Reward,
            lambda: if members > 1 { config.lambda } else { 0.0 },
            bandit: rule.map(Bandit::new),
            embedding: config.embedding.embedding(config.probes, true),
            kernel: Kernel::new(&config.kernel),
            lambda_used: 0.0,
            diversity: 0.0,
            spacing: Spacing::default(),
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct Dvd {
    members: Vec<Adam>,
    population: usize,
    sigma: f32,
    rate: f64,
    #[serde(default)]
    decay: Decay,
    lambda: f64,
    #[serde(default)]
    spares_leader: bool,
    bandit: Option<Bandit>,
    /// It is here only because saved runs have it. A run reads the entry's [`Size`].
    embedding: Embedding,
    kernel: Kernel,
    lambda_used: f64,
    diversity: f64,
    #[serde(serialize_with = "changing")]
    spacing: Spacing,
}

impl Dvd {
    fn choose_lambda(&mut self, outcome: &Outcome) -> f64 {
        let Some(bandit) = &mut self.bandit else { return self.lambda };
        // The means have just played, so this is the return that the last update led to.
        bandit.observe(mean(outcome.mean_returns()));
        let seeks = bandit.choose(&mut outcome.key.purpose(Purpose::Bandit).stream(0));
        if seeks { self.lambda } else { 0.0 }
    }

    /// For each index, the standardised diversity of the members' candidates with that index.
    fn diversity_scores(&self, outcome: &Outcome) -> Vec<f64> {
        const SHARE: usize = 16;
        let mut volumes = vec![0.0; self.population];
        if self.lambda_used == 0.0 {
            return volumes;
        }
        parallel::fill(&mut volumes, SHARE, |share, volumes| {
            for (index, volume) in (share * SHARE..).zip(volumes) {
                let team = (index..outcome.candidates).step_by(self.population);
                if !team.clone().any(|candidate| outcome.failed(candidate)) {
                    let rows: Vec<_> =
                        team.map(|candidate| outcome.embeddings.row(candidate)).collect();
                    *volume = self.kernel.determinant(&rows);
                }
            }
        });
        // Determinants can be so small that the guard against a zero standard deviation would drown them.
        let largest = volumes.iter().copied().fold(f64::MIN_POSITIVE, larger);
        standardised(&volumes.iter().map(|volume| volume / largest).collect::<Vec<_>>())
    }
}

impl Method for Dvd {
    fn is_sound(&self) -> bool {
        self.spacing.is_sound(self.members.len())
            && self.bandit.as_ref().is_none_or(Bandit::is_sound)
    }

    fn means(&self) -> Vec<&[f32]> {
        self.members.iter().map(|member| member.weights.as_slice()).collect()
    }

    fn ask(&mut self, key: Key) -> Population {
        let mut population = Population::default();
        for (index, member) in self.members.iter().enumerate() {
            let sigma = vec![self.sigma; member.weights.len()];
            population.add_mirrored(key, index, &member.weights, &sigma, self.population);
        }
        population
    }

    fn tell(&mut self, outcome: &Outcome) {
        self.spacing = Spacing::of(outcome);
        self.diversity = self.kernel.determinant(&outcome.embeddings(outcome.means()));
        self.lambda_used = self.choose_lambda(outcome);
        let diversity = self.diversity_scores(outcome);
        let by_member = outcome.returns[..outcome.candidates].chunks(self.population);
        let earned: Vec<f64> = by_member.clone().map(mean).collect();
        let leader = self.spares_leader.then(|| best_index(&earned));
        let mut joint = Vec::new();
        for (member, returns) in by_member.enumerate() {
            let lambda = if leader == Some(member) { 0.0 } else { self.lambda_used };
            let mix =
                |(reward, diversity): (f64, &f64)| (1.0 - lambda) * reward + lambda * diversity;
            let scores: Vec<f64> =
                standardised(returns).into_iter().zip(&diversity).map(mix).collect();
            let first_pair = member * self.population / 2;
            joint.extend(outcome.noise.weighted_sum(first_pair, pair_grads(&scores)));
        }
        // Adam cancels any constant factor; this gives every iteration the same say.
        let scale = (1.0 / (norm(&joint) / joint.len() as f64 + 1e-8)) as f32;
        joint.iter_mut().for_each(|grad| *grad *= scale);
        for (member, gradient) in self.members.iter_mut().zip(joint.chunks(outcome.noise.columns()))
        {
            member.climb(gradient, self.rate, 0.0);
        }
        self.decay.apply(&mut self.sigma, &mut self.rate);
    }

    fn readings(&self) -> Vec<(&'static str, f64)> {
        let mut readings = self.spacing.readings();
        readings.extend([("determinant", self.diversity), ("lambda", self.lambda_used)]);
        if let Some(bandit) = &self.bandit {
            let names = ["reward_alpha", "reward_beta", "diversity_alpha", "diversity_beta"];
            readings.extend(names.into_iter().zip(bandit.posteriors.into_iter().flatten()));
        }
        readings
    }

    fn distances(&self) -> &[f64] {
        &self.spacing.distances
    }
}
