//! The reward-following methods on a user's own objective.

mod record;
mod settings;

use crate::experiment::table::RunConfig;
use crate::method::{Method, Outcome};
use crate::policy::Filter;
use crate::rollout::PolicyBatch;
use crate::settings::setting;
use evotab_math::matrix::Matrix;
use evotab_math::random::{Key, Purpose};
use evotab_math::stats::{larger, smaller};
use evotab_text::error::{Error, Result};
use record::BestSoFar;
use settings::Settings;

/// Maximises any function of a vector, by asking for candidates and being told their scores.
/// The units of neither matter, as long as `sigma` is about the distance to search.
///
/// ```
/// # use {evotab_core::run::Optimizer, evotab_text::error::Error};
/// let mut optimizer = Optimizer::new("algo=cma-es&seed=1&sigma=0.5", &[0.0; 4])?;
/// while !optimizer.converged() {
///     let score = |x: &Vec<f32>| -x.iter().map(|x| f64::from((x - 1.0) * (x - 1.0))).sum::<f64>();
///     let scores: Vec<f64> = optimizer.ask().iter().map(score).collect();
///     optimizer.tell(&scores)?;
/// }
/// assert!(optimizer.best().iter().all(|x| (x - 1.0).abs() < 1e-3));
/// # Ok::<(), Error>(())
/// ```
pub struct Optimizer {
    method: Box<dyn Method>,
    /// What the method's variables are multiplied by.
    unit: f32,
    key: Key,
    told: u32,
    /// The candidates that are out, and the noise that they were made from.
    asked: Option<(PolicyBatch, Matrix)>,
    current: Vec<f32>,
    record: BestSoFar,
}

/// Scales exactly to where a deviation is neither too large to square nor too small to count.
fn standardise(returns: &mut [f64]) {
    const EXPONENT: i32 = 300;
    let largest = returns.iter().map(|value| value.abs()).fold(0.0, larger);
    if largest > 0.0 {
        let shift = EXPONENT - libm::ilogb(largest);
        returns.iter_mut().for_each(|value| *value = libm::scalbn(*value, shift));
    }
}

/// A wasm module's memory is small, and running out of it would trap.
fn require_room(bytes: u64) -> Result<()> {
    /// For the other optimizers to go on working in.
    const SPARE: u64 = 8 << 20;
    let mut block = Vec::<u8>::new();
    let has_room = block.try_reserve_exact((bytes + SPARE) as usize).is_ok();
    std::hint::black_box(block);
    let advice = "There is no memory for another optimizer. Call free() on those that are done.";
    has_room.then_some(()).ok_or_else(|| Error::new(advice))
}

impl Optimizer {
    /// `settings` is a spec with `algo`, `seed` and that method's own keys. The method must
    /// be one that follows reward alone; the default is `cma-es`.
    pub fn new(settings: &str, start: &[f32]) -> Result<Self> {
        let Settings { entry, values, unit, bytes } = Settings::read(settings, start)?;
        if cfg!(target_arch = "wasm32") {
            require_room(bytes)?;
        }
        let build = entry.search().expect("the settings admit only searches");
        Ok(Self {
            method: build(&values, &|_| start.iter().map(|value| value / unit).collect()),
            unit,
            key: Key::new(values.typed(setting!(RunConfig::seed).key), Purpose::Perturbation),
            told: 0,
            asked: None,
            current: start.to_vec(),
            record: BestSoFar::new(start),
        })
    }

    /// The population, and after it the [current](Self::current) solution. Asking again
    /// before telling gives the same ones.
    pub fn ask(&mut self) -> Vec<Vec<f32>> {
        let key = self.key.iteration(self.told);
        let (policies, _) = self.asked.get_or_insert_with(|| {
            let population = self.method.ask_with_means(key);
            let policies = PolicyBatch {
                weights: population.candidates,
                members: population.members,
                scalings: vec![Filter::new(0).scaling().into()],
                key,
                episodes: 1,
                conditions: Default::default(),
            };
            (policies, population.noise)
        });
        let scaled = |row: &[f32]| row.iter().map(|value| value * self.unit).collect();
        policies.weights.rows().map(scaled).collect()
    }

    /// Takes a score for everything that was asked, in order. Higher is better, and a score
    /// that is not finite ranks last. After an error, the same candidates are still out.
    pub fn tell(&mut self, scores: &[f64]) -> Result<()> {
        let wanted = self.asked.as_ref().map(|(policies, _)| policies.len());
        let Some((policies, noise)) = self.asked.take_if(|_| wanted == Some(scores.len())) else {
            return Err(Error::new(match wanted {
                Some(wanted) => format!(
                    "tell needs {wanted} scores, one for each vector asked, not {}.",
                    scores.len()
                ),
                None => "tell needs an ask before it.".to_owned(),
            }));
        };
        let key = self.key.iteration(self.told);
        self.told += 1;
        let filled = |with| -> Vec<f64> {
            scores.iter().map(|&score| if score.is_finite() { score } else { with }).collect()
        };
        let fitnesses = filled(f64::NEG_INFINITY);
        self.record.take(&policies.weights, self.unit, &fitnesses);
        let Some(lowest) = scores.iter().copied().filter(|it| it.is_finite()).reduce(smaller)
        else {
            return Ok(());
        };
        let (mut returns, candidates) = (filled(lowest), scores.len() - 1);
        // The current solution's return stays as it is: it is compared with fitnesses across rounds.
        standardise(&mut returns[..candidates]);
        self.method.tell(&Outcome {
            key,
            iteration: self.told,
            policies: &policies,
            noise,
            candidates,
            returns,
            fitnesses,
            behaviours: Vec::new(),
            embeddings: Matrix::default(),
            agents_returns: Vec::new(),
        });
        self.current = self.method.means()[0].iter().map(|value| value * self.unit).collect();
        Ok(())
    }

    /// The method's present solution. It wanders off again when CMA-ES restarts.
    pub fn current(&self) -> &[f32] {
        &self.current
    }

    /// The vector with the highest score so far; before any, the start.
    pub fn best(&self) -> &[f32] {
        &self.record.best
    }

    /// The score of [`best`](Self::best), once a finite one was told.
    pub fn best_score(&self) -> Option<f64> {
        self.record.score
    }

    /// Whether the candidates have shrunk to a point or all scored alike since the last better
    /// score, or none came for 100 rounds and one more for each variable.
    pub fn converged(&self) -> bool {
        self.record.has_converged()
    }
}
