//! The worlds that each agent is tested in, its cells.

use crate::compare::Comparison;
use crate::rollout::Conditions;
use crate::rollout::conditions::{Perturbation, Target};
use crate::run::Spec;
use crate::run::spec::LinkKind;
use crate::settings::{Setting, Values};

const ANY: &[&str] = &["all", "process", "observation", "dynamics"];

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::choice(
        "test-perturb",
        "Perturb",
        &["all", "process", "observation", "dynamics", "none"],
    )
    .help("What the tests perturb: the state, the senses, or two physical parameters."),
    Setting::choice("test-attack", "Direction", &["both", "random", "adversarial"])
        .only_when("test-perturb", ANY)
        .help("An adversary uses the gradient of the policy that it is testing."),
    Setting::choice("test-norm", "Size", &["max", "gradient"])
        .only_when("test-perturb", ANY)
        .help("The same for every policy, or as in the paper in proportion to its gradient."),
    Setting::real("test-strength", "Strength", 0.0, 1000.0)
        .default("0.05")
        .only_when("test-perturb", &["all", "process", "observation"])
        .help("In the units of the state or of the observation."),
    Setting::real("test-dynamics-strength", "Strength on dynamics", 0.0, 1000.0)
        .default("0.5")
        .only_when("test-perturb", &["all", "dynamics"])
        .help("How far an adversary moves the parameters that were drawn, as a share of them."),
    Setting::real("test-probability", "Highest probability", 0.001, 1.0)
        .default("0.5")
        .only_when("test-perturb", ANY)
        .help("The chance of a perturbation before each step, in the hardest test."),
    Setting::whole("test-levels", "Probabilities", 2, 21)
        .default("6")
        .only_when("test-perturb", ANY)
        .help("How many are tried, evenly from 0, which means just one perturbation at the start."),
    Setting::choice("grid", "Grid of worlds", &["on", "off"])
        .help("Tries the two varied parameters from half to one and a half times their settings."),
    Setting::whole("test-episodes", "Episodes in each test", 1, 10_000)
        .default("100")
        .help("Every arm and test has the same start states."),
    Setting::choice("test-actions", "Actions", &["likeliest", "drawn"]).help(
        "Whether a policy of trpo or ppo acts as it is exported, or with the noise that it explores with.",
    ),
];

pub(crate) const GRID_SIDE: usize = 11;
/// The share by which the parameters are off at most, in the grid and when perturbed.
const RANGE: f32 = 0.5;

pub(crate) fn grid_factor(place: usize) -> f64 {
    (place + 5) as f64 / 10.0
}

/// One kind of perturbation, which is tried at each probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attack {
    target: Target,
    adversarial: bool,
}

impl Attack {
    pub(crate) fn name(self) -> String {
        format!("{} {}", if self.adversarial { "adversarial" } else { "random" }, self.target.id())
    }

    pub(crate) fn not_applicable(self, spec: &Spec) -> Option<&'static str> {
        spec.not_applicable(self.target, self.adversarial)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    Nominal,
    /// With its probability.
    Perturbed(Attack, f64),
    /// With the two parameters' factors.
    Grid([f64; 2]),
}

pub(crate) struct Plan<'a> {
    values: &'a Values,
    pub families: Vec<Attack>,
    pub probabilities: Vec<f64>,
    pub has_grid: bool,
    /// Its settings as text.
    pub tests: String,
}

impl Comparison {
    /// None unless it is a robustness study.
    pub(crate) fn plan(&self) -> Option<Plan<'_>> {
        let values = Some(&self.values).filter(|_| self.kind == LinkKind::Robustness)?;
        let all = Target::ALL
            .into_iter()
            .flat_map(|target| [false, true].map(|adversarial| Attack { target, adversarial }));
        let is_chosen = |family: &Attack| {
            let attack = if family.adversarial { "adversarial" } else { "random" };
            ["all", family.target.id()].iter().any(|choice| values.is("test-perturb", choice))
                && ["both", attack].iter().any(|choice| values.is("test-attack", choice))
        };
        let levels = values.get("test-levels").map_or(0, |levels| levels.number() as u32);
        let probability = |level| {
            (values.real("test-probability") * f64::from(level) / f64::from(levels - 1) * 1e6)
                .round()
                / 1e6
        };
        let own =
            SETTINGS.iter().filter_map(|it| Some(format!("&{}={}", it.key, values.get(it.key)?)));
        Some(Plan {
            values,
            families: all.filter(is_chosen).collect(),
            probabilities: (0..levels).map(probability).collect(),
            has_grid: values.is("grid", "on"),
            tests: own.collect(),
        })
    }
}

impl Plan<'_> {
    /// The nominal one, each family's, and the grid's with the first parameter changing fastest.
    pub(crate) fn cells(&self) -> Vec<Cell> {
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

    pub(crate) fn grid(&self) -> std::ops::Range<usize> {
        let first = self.scan(self.families.len()).start;
        first..first + if self.has_grid { GRID_SIDE * GRID_SIDE } else { 0 }
    }

    pub(crate) fn episodes(&self) -> usize {
        self.values.count("test-episodes")
    }

    /// None if the cell is not applicable to this arm.
    pub(crate) fn conditions(&self, cell: Cell, spec: &Spec) -> Option<Conditions> {
        let draws =
            self.values.is("test-actions", "drawn") && spec.method.follows_policy_gradient();
        let plain = Conditions { exploring: draws.then_some(0), ..Conditions::default() };
        match cell {
            Cell::Nominal => Some(plain),
            Cell::Grid(factors) => spec
                .task
                .varied()
                .map(|_| Conditions { factors: Some(factors.map(|it| it as f32)), ..plain }),
            Cell::Perturbed(family @ Attack { target, adversarial }, probability) => {
                let strength = if target == Target::Dynamics {
                    "test-dynamics-strength"
                } else {
                    "test-strength"
                };
                let perturbation = Some(Perturbation {
                    target,
                    adversarial,
                    max_norm: self.values.is("test-norm", "max"),
                    strength: self.values.real(strength) as f32,
                    probability: probability as f32,
                    range: RANGE,
                    curriculum: None,
                });
                family
                    .not_applicable(spec)
                    .is_none()
                    .then_some(Conditions { perturbation, ..plain })
            }
        }
    }

    /// Very roughly, for one agent on one thread.
    pub(crate) fn most_seconds(&self, spec: &Spec) -> f64 {
        let slowdowns = self
            .cells()
            .into_iter()
            .filter_map(|cell| Some(self.conditions(cell, spec)?.slowdown()));
        spec.seconds_for(slowdowns.sum::<u64>() * self.episodes() as u64)
    }
}
