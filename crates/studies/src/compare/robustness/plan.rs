//! The worlds that each agent is tested in, its cells.

use evotab_core::rollout::Conditions;
use evotab_core::rollout::conditions::{Norm, Perturbation, Target};
use evotab_core::settings::config::Choice;
use evotab_core::settings::{Setting, Values, choice, config};
use evotab_core::spec::Spec;

const ANY: &[&str] = &["all", "process", "observation", "dynamics"];

choice! {
    pub enum Perturbs {
        All = "all",
        Process = "process",
        Observation = "observation",
        Dynamics = "dynamics",
        None = "none",
    }
}

choice! {
    pub enum Directions {
        Both = "both",
        Random = "random",
        Adversarial = "adversarial",
    }
}

choice! {
    pub enum Acting {
        Likeliest = "likeliest",
        Drawn = "drawn",
    }
}

choice! {
    pub enum Damages {
        None = "none",
        Both = "both",
        Weak = "weak",
        Locked = "locked",
    }
}

config! {
    pub struct TestsConfig {
        test_perturb: Perturbs = Setting::choice("Perturb")
            .help("What the tests perturb: the state, the senses, or two physical parameters."),
        test_attack: Option<Directions> = Setting::choice("Direction")
            .only_when("test-perturb", ANY)
            .help("An adversary uses the gradient of the policy that it is testing."),
        test_norm: Option<Norm> = Setting::choice("Size")
            .only_when("test-perturb", ANY)
            .help("The same for every policy, or as in the paper in proportion to its gradient."),
        test_strength: Option<f64> = Setting::real("Strength", 0.0, 1000.0)
            .default("0.05")
            .only_when("test-perturb", &["all", "process", "observation"])
            .help("In the units of the state or of the observation."),
        test_dynamics_strength: Option<f64> = Setting::real("Strength on dynamics", 0.0, 1000.0)
            .default("0.5")
            .only_when("test-perturb", &["all", "dynamics"])
            .help("How far an adversary moves the parameters that were drawn, as a share of them."),
        test_probability: Option<f64> = Setting::real("Highest probability", 0.001, 1.0)
            .default("0.5")
            .only_when("test-perturb", ANY)
            .help("The chance of a perturbation before each step, in the hardest test."),
        test_levels: Option<u32> = Setting::whole("Probabilities", 2, 21)
            .default("6")
            .only_when("test-perturb", ANY)
            .help("How many are tried, evenly from 0, which means just one perturbation at the start."),
        grid: bool = Setting::switch("Grid of worlds", true)
            .help("Tries the two varied parameters from half to one and a half times their settings."),
        test_damage: Damages = Setting::choice("Damage")
            .help("Weakens or locks each motor of a running robot in turn. A method with a map then looks there for a gait that still works."),
        test_episodes: usize = Setting::whole("Episodes in each test", 1, 10_000)
            .default("100")
            .help("Every arm and test has the same start states."),
        test_actions: Acting = Setting::choice("Actions")
            .help("Whether a policy of trpo or ppo acts as it is exported, or with the noise that it explores with."),
    }
}

pub const GRID_SIDE: usize = 11;
/// The share by which the parameters are off at most, in the grid and when perturbed.
const RANGE: f32 = 0.5;

/// The episodes that it takes to choose a gait from a map of the usual size.
const CHOOSING_EPISODES: usize = 500;

pub(crate) fn grid_factor(place: usize) -> f64 {
    (place + 5) as f64 / 10.0
}

/// One kind of perturbation, which is tried at each probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attack {
    pub(super) target: Target,
    pub(super) adversarial: bool,
}

impl Attack {
    pub fn name(self) -> String {
        format!("{} {}", if self.adversarial { "adversarial" } else { "random" }, self.target.id())
    }

    pub(crate) fn not_applicable(self, spec: &Spec) -> Option<&'static str> {
        spec.not_applicable(self.target, self.adversarial)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Nominal,
    /// With its probability.
    Perturbed(Attack, f64),
    /// With the two parameters' factors.
    Grid([f64; 2]),
}

pub struct Plan {
    pub config: TestsConfig,
    pub families: Vec<Attack>,
    pub probabilities: Vec<f64>,
    /// Its settings as text.
    pub tests: String,
}

impl Plan {
    pub(crate) fn new(values: &Values) -> Self {
        let config = TestsConfig::read(values);
        let both_ways = |&target| [false, true].map(|adversarial| Attack { target, adversarial });
        let is_chosen = |family: &Attack| {
            let direction =
                if family.adversarial { Directions::Adversarial } else { Directions::Random };
            (config.test_perturb == Perturbs::All || config.test_perturb.id() == family.target.id())
                && [Some(Directions::Both), Some(direction)].contains(&config.test_attack)
        };
        let (highest, levels) = config.test_probability.zip(config.test_levels).unwrap_or_default();
        let chance = |level| highest * f64::from(level) / f64::from(levels - 1);
        let probabilities = (0..levels).map(|level| (chance(level) * 1e6).round() / 1e6);
        let own = TestsConfig::SETTINGS
            .iter()
            .filter_map(|it| Some(format!("&{}={}", it.key, values.get(it.key)?)))
            // The first release's results lack the key, and have had the same tests.
            .filter(|part| part != "&test-damage=none");
        Self {
            families: Target::ALL.iter().flat_map(both_ways).filter(is_chosen).collect(),
            probabilities: probabilities.collect(),
            tests: own.collect(),
            config,
        }
    }

    /// The nominal cell, each family's cells, and the grid with its first parameter changing fastest.
    pub fn cells(&self) -> Vec<Cell> {
        let scan =
            |&family| self.probabilities.iter().map(move |&chance| Cell::Perturbed(family, chance));
        let grid = (0..self.grid().len())
            .map(|at| Cell::Grid([at % GRID_SIDE, at / GRID_SIDE].map(grid_factor)));
        [Cell::Nominal].into_iter().chain(self.families.iter().flat_map(scan)).chain(grid).collect()
    }

    /// The places of a family's cells.
    pub(crate) fn scan(&self, family: usize) -> std::ops::Range<usize> {
        let first = 1 + family * self.probabilities.len();
        first..first + self.probabilities.len()
    }

    pub fn grid(&self) -> std::ops::Range<usize> {
        let first = self.scan(self.families.len()).start;
        first..first + if self.config.grid { GRID_SIDE * GRID_SIDE } else { 0 }
    }

    pub(crate) fn episodes(&self) -> usize {
        self.config.test_episodes
    }

    pub fn draws_actions(&self) -> bool {
        self.config.test_actions == Acting::Drawn
    }

    /// None if the cell is not applicable to this arm.
    pub(crate) fn conditions(&self, cell: Cell, spec: &Spec) -> Option<Conditions> {
        let draws = self.draws_actions() && spec.method.follows_policy_gradient();
        let plain = Conditions { exploring: draws.then_some(0), ..Conditions::default() };
        match cell {
            Cell::Nominal => Some(plain),
            Cell::Grid(factors) => {
                spec.task.env.physics.varied_names()?;
                Some(Conditions { factors: Some(factors.map(|it| it as f32)), ..plain })
            }
            Cell::Perturbed(family, _) if family.not_applicable(spec).is_some() => None,
            Cell::Perturbed(Attack { target, adversarial }, probability) => {
                let strength = if target == Target::Dynamics {
                    self.config.test_dynamics_strength
                } else {
                    self.config.test_strength
                };
                let perturbation = Some(Perturbation {
                    target,
                    adversarial,
                    max_norm: self.config.test_norm? == Norm::Max,
                    strength: strength? as f32,
                    probability: probability as f32,
                    range: RANGE,
                    curriculum: None,
                });
                Some(Conditions { perturbation, ..plain })
            }
        }
    }

    /// A very rough estimate of one agent's tests on one thread.
    pub(crate) fn most_seconds(&self, spec: &Spec) -> f64 {
        let worlds = self.cells().into_iter().filter_map(|cell| self.conditions(cell, spec));
        let slowdowns = worlds.map(|world| world.slowdown());
        let damaged = self.injuries(spec).len() * (CHOOSING_EPISODES + 2 * self.episodes());
        spec.seconds_for(slowdowns.sum::<u64>() * self.episodes() as u64 + damaged as u64)
    }
}
