//! Search methods ask for candidates to be tried and are told the outcome; `gradient` and
//! `agents` learn from episodes' steps. None sees an environment, and everything maximises.

pub(crate) mod agents;
mod champion;
pub(crate) mod coevolution;
pub(crate) mod diversity;
pub(crate) mod evolution;
pub(crate) mod gradient;
mod outcome;
pub(crate) mod persist;
#[cfg(test)]
mod tests;

use crate::math::matrix::Matrix;
use crate::math::random::Key;
use crate::settings::{Kind, Setting, Values};
pub(crate) use outcome::{Elite, Outcome};
use serde::{Deserialize, Serialize};

/// A method's entry in the registry.
#[derive(Debug)]
pub(crate) struct MethodEntry {
    pub id: &'static str,
    pub title: &'static str,
    /// The idea in a sentence, for a newcomer.
    pub summary: &'static str,
    /// Its update line by line, as a formula and in words. A setting's key stands in backticks,
    /// and an underscore makes the next character a subscript.
    pub rule: Rule,
    pub settings: &'static [Setting],
    /// What the `preset` key may name: its value, its label, and the spec that it stands for.
    pub presets: &'static [(&'static str, &'static str, &'static str)],
    /// For a method that seeks different behaviour: its nearest relative that follows reward alone.
    pub control: Option<&'static str>,
    /// What a run will need for this many parameters, known before anything is allocated.
    pub size: fn(&Values, u64) -> Size,
    pub learning: Learning,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Learning {
    /// By trying candidates.
    Search(Build),
    /// From whole episodes of one policy that explores.
    OnPolicy(gradient::BuildOnPolicy),
    /// From single steps, each agent for itself.
    Agents(agents::AgentKind),
}

pub(crate) type Rule = &'static [(&'static str, &'static str)];
type Build = fn(&Values, FirstWeights) -> Box<dyn Method>;

impl MethodEntry {
    /// None if it has no candidates.
    pub(crate) fn search(&self) -> Option<Build> {
        if let Learning::Search(build) = self.learning { Some(build) } else { None }
    }

    pub(crate) fn follows_policy_gradient(&self) -> bool {
        matches!(self.learning, Learning::OnPolicy(_))
    }

    pub(crate) fn agent(&self) -> Option<agents::AgentKind> {
        if let Learning::Agents(kind) = self.learning { Some(kind) } else { None }
    }
}

/// Gives each member the weights to start from.
pub(crate) type FirstWeights<'a> = &'a dyn Fn(usize) -> Vec<f32>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub members: u64,
    /// In one iteration, over all members.
    pub candidates: u64,
    /// What the method keeps beyond a few vectors for each member.
    pub stored_bytes: u64,
    /// Multiplications in an update, beyond a few for each candidate's weights.
    pub update_cost: u64,
    pub most_parameters: u64,
}

impl Size {
    const ONE_POLICY: Self = Self {
        members: 1,
        candidates: 1,
        stored_bytes: 0,
        update_cost: 0,
        most_parameters: 100_000,
    };

    /// Roughly the multiplications that an iteration takes besides playing episodes.
    pub(crate) fn overhead(&self, parameters: u64) -> u64 {
        const LOGGING: u64 = 20_000;
        const FOR_EACH_WEIGHT: u64 = 100;
        LOGGING + FOR_EACH_WEIGHT * self.candidates * parameters + self.update_cost
    }

    fn of_population(values: &Values, _parameters: u64) -> Self {
        Self { candidates: values.whole("population").into(), ..Self::ONE_POLICY }
    }
}

/// A vector that stands for what a policy does, so that policies can be near or far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Embedding {
    /// The environment's own two numbers.
    Behaviour,
    FinalState,
    MeanState,
    /// Actions in this many visited states, drawn anew each iteration or only in the first.
    Actions {
        probes: usize,
        redraw: bool,
    },
}

/// The candidates of one iteration.
#[derive(Default)]
pub(crate) struct Population {
    pub candidates: Matrix,
    /// The member that each candidate belongs to.
    pub members: Vec<usize>,
    /// The method's own random draws, which come back with the outcome.
    pub noise: Matrix,
}

impl Population {
    fn of_one(candidates: Matrix, noise: Matrix) -> Self {
        Self { members: vec![0; candidates.len()], candidates, noise }
    }

    /// Adds pairs `mean ± sigma * noise`, the plus before the minus.
    fn add_mirrored(&mut self, key: Key, member: usize, mean: &[f32], sigma: &[f32], count: usize) {
        let noise = key.member(member).normal_rows(count / 2, mean.len());
        // The trainer adds the centre as one more row.
        let mut candidates = Matrix::with_capacity(count + 1, mean.len());
        for row in noise.rows() {
            let terms = mean.iter().zip(sigma).zip(row);
            candidates.push(terms.clone().map(|((mean, sigma), noise)| mean + sigma * noise));
            candidates.push(terms.map(|((mean, sigma), noise)| mean - sigma * noise));
        }
        self.candidates.append(candidates);
        self.noise.append(noise);
        self.members.extend(std::iter::repeat_n(member, count));
    }

    fn mirrored(key: Key, mean: &[f32], sigma: &[f32], count: usize) -> Self {
        let mut population = Self::default();
        population.add_mirrored(key, 0, mean, sigma, count);
        population
    }
}

pub(crate) trait Method: Send + persist::Persist {
    /// The current weights of each member. They play beside the candidates.
    fn means(&self) -> Vec<&[f32]>;
    /// Asking twice with one key must give the same candidates, for a resumed run does that.
    fn ask(&mut self, key: Key) -> Population;
    fn tell(&mut self, outcome: &Outcome);

    /// The candidates, and after them each member's centre.
    fn ask_with_means(&mut self, key: Key) -> Population {
        let mut population = self.ask(key);
        for (member, mean) in self.means().into_iter().enumerate() {
            population.candidates.push(mean.iter().copied());
            population.members.push(member);
        }
        population
    }

    /// After loading: whether the parts that change size during a run agree with the rest.
    fn is_sound(&self) -> bool {
        true
    }

    /// What the outcome must hold beyond returns. With an embedding come the behaviours.
    fn embedding(&self) -> Option<Embedding> {
        None
    }

    /// The method's own columns of the history: the same names after every iteration.
    fn readings(&self) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// If candidates are the centre plus a matrix times standard normal noise: the product of
    /// that matrix's transpose with this direction.
    fn noise_along(&self, _direction: &[f32]) -> Option<Vec<f64>> {
        None
    }

    /// The covariance of that noise along two directions: of the first, of both, of the second.
    fn noise_in_plane(&self, [first, second]: [&[f32]; 2]) -> Option<[f64; 3]> {
        let (a, b) = (self.noise_along(first)?, self.noise_along(second)?);
        let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum();
        Some([dot(&a, &a), dot(&a, &b), dot(&b, &b)])
    }

    /// The policies that the method remembers. Each keeps its place until it is replaced.
    fn archive(&self) -> &[Option<Elite>] {
        &[]
    }

    /// The cells along each axis, if the archive is a grid stored row by row.
    fn grid_side(&self) -> Option<usize> {
        None
    }

    /// The distances between the members' embeddings, row by row.
    fn distances(&self) -> &[f64] {
        &[]
    }
}

const LARGEST_POPULATION: u32 = 16_384;

const fn population(fewest: u32, default: &'static str) -> Setting {
    Setting::whole("population", "Population", fewest, LARGEST_POPULATION)
        .default(default)
        .help("Candidates tried in each iteration.")
}

const fn pairs(default: &'static str) -> Setting {
    Setting::new("population", "Population", Kind::Even { min: 2, max: LARGEST_POPULATION })
        .default(default)
        .help("Candidates tried in each iteration, in mirrored pairs.")
}

const fn sigma(default: &'static str) -> Setting {
    Setting::real("sigma", "Noise", 1e-6, 1000.0)
        .default(default)
        .help("The spread of the random change to each weight.")
}

const fn first_sigma(default: &'static str) -> Setting {
    sigma(default).help("The spread of the first changes to each weight; it then adapts.")
}

const fn learning_rate(default: &'static str) -> Setting {
    Setting::real("lr", "Step size", 0.0, 1000.0)
        .default(default)
        .help("How far the weights move in an iteration.")
}

const LR_DECAY: Setting = Setting::real("lr-decay", "Step size decay", 0.0, 1.0)
    .default("0")
    .help("The share of the step size that is lost after each iteration.");

const SIGMA_DECAY: Setting = Setting::real("sigma-decay", "Noise decay", 0.0, 1.0)
    .default("0")
    .help("The share of the noise that is lost after each iteration.");

/// A rate that loses a fixed share in each iteration, however many are asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Decaying {
    value: f64,
    kept: f64,
}

impl Decaying {
    /// Reads `key`, and its decay if the method has that setting.
    fn read(values: &Values, key: &str) -> Self {
        let decay = format!("{key}-decay");
        let lost = values.get(&decay).map_or(0.0, |_| values.real(&decay));
        Self { value: values.real(key), kept: 1.0 - lost }
    }

    fn decay(&mut self) {
        self.value *= self.kept;
    }
}

/// Keeps an adapted spread where `f32` candidates are finite and distinct from their centre.
fn bounded_sigma(sigma: f64) -> f32 {
    sigma.clamp(1e-12, 1e6) as f32
}

/// [`Method::noise_along`] where each weight has noise of its own.
fn scaled(direction: &[f32], sigma: impl Fn(usize) -> f64) -> Vec<f64> {
    direction.iter().enumerate().map(|(index, &part)| sigma(index) * f64::from(part)).collect()
}

fn mean_sigma(sigma: &[f32]) -> Vec<(&'static str, f64)> {
    vec![("sigma", sigma.iter().map(|&sigma| f64::from(sigma)).sum::<f64>() / sigma.len() as f64)]
}

/// Half the difference within each mirrored pair, over the number of pairs.
fn pair_grads(utilities: &[f64]) -> impl Iterator<Item = f64> {
    utilities.as_chunks().0.iter().map(|[plus, minus]| (plus - minus) / utilities.len() as f64)
}

/// The nearest whole share of `total`, but at least one.
fn share_of(total: usize, fraction: f64) -> usize {
    ((total as f64 * fraction + 0.5) as usize).max(1)
}
