//! What may set an episode apart from the plain task: perturbations after Mandlekar et al.,
//! "Adversarially robust policy learning" (2017), other physics, and a policy that explores.

use crate::settings::{Setting, Values};
use serde::{Deserialize, Serialize};

const ANY: &[&str] = &["process", "observation", "dynamics"];

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::choice("perturb", "Perturb", &["none", "process", "observation", "dynamics"])
        .help("In training, push the state, mislead the senses, or change two physical parameters."),
    Setting::choice("attack", "Direction", &["random", "adversarial"])
        .only_when("perturb", ANY)
        .help("By chance, or along the gradient that most changes what the policy does."),
    Setting::choice("norm", "Size", &["max", "gradient"])
        .only_when("perturb", ANY)
        .help("The strength itself in each coordinate, or the strength times the gradient."),
    Setting::real("strength", "Strength", 0.0, 1000.0)
        .default("0.05")
        .only_when("perturb", ANY)
        .help("In the units of what is perturbed; for a parameter, as a share of it."),
    Setting::real("probability", "Probability", 0.0, 1.0)
        .default("0.1")
        .only_when("perturb", ANY)
        .help("The chance of a perturbation before each step. 0 means just one, at the start."),
    Setting::real("range", "Range", 0.0, 0.95)
        .default("0.5")
        .only_when("perturb", &["dynamics"])
        .help("The share by which each parameter may be off, up or down."),
    Setting::whole("stages", "Curriculum stages", 0, 100)
        .default("0")
        .only_when("perturb", ANY)
        .help("Start unperturbed, and rise to the probability in this many stages. 0 is no curriculum."),
    Setting::whole("stage-length", "Stage length", 1, 1_000_000)
        .default("10")
        .only_when("perturb", ANY)
        .help("The iterations after which the next stage joins the earlier ones."),
    Setting::real("worst", "Worst share", 0.001, 1.0)
        .default("1")
        .only_when("perturb", ANY)
        .help("Learn from only this share of the episodes, the worst (EPOpt). It needs many episodes."),
    Setting::whole("worst-after", "Worst share after", 0, 1_000_000)
        .default("0")
        .only_when("perturb", ANY)
        .help("The iterations that first learn from all episodes."),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Target {
    Process,
    Observation,
    Dynamics,
}

impl Target {
    pub(crate) const ALL: [Self; 3] = [Self::Process, Self::Observation, Self::Dynamics];

    pub(crate) fn id(self) -> &'static str {
        ANY[self as usize]
    }
}

/// Unperturbed episodes, then one perturbation at the start, then `stages` rising probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Curriculum {
    pub stages: u32,
    /// How many of all those an episode is drawn from.
    pub open: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Perturbation {
    pub target: Target,
    pub adversarial: bool,
    /// Whether each coordinate moves by the strength, and not by that times its slope.
    pub max_norm: bool,
    pub strength: f32,
    /// Zero stands for once, before the first step.
    pub probability: f32,
    pub range: f32,
    pub curriculum: Option<Curriculum>,
}

impl Perturbation {
    /// What a run's settings ask for in the iteration with this index.
    pub(crate) fn in_training(values: &Values, index: u32) -> Option<Self> {
        let target = Target::ALL.into_iter().find(|target| values.is("perturb", target.id()))?;
        let number = |key| values.get(key).map_or(0.0, |value| value.number() as f32);
        let stages = values.whole("stages");
        let open = || (index / values.whole("stage-length")).min(stages + 1) + 1;
        Some(Self {
            target,
            adversarial: values.is("attack", "adversarial"),
            max_norm: values.is("norm", "max"),
            strength: number("strength"),
            probability: number("probability"),
            range: number("range"),
            curriculum: (stages > 0).then(|| Curriculum { stages, open: open() }),
        })
    }

    /// An episode's own probability, given a uniform number; negative if it is left alone.
    pub(super) fn probability_for(&self, draw: f32) -> f32 {
        let Some(Curriculum { stages, open }) = self.curriculum else { return self.probability };
        let stage = ((draw * open as f32) as u32).min(open - 1).checked_sub(1);
        stage.map_or(-1.0, |stage| self.probability * stage as f32 / stages as f32)
    }

    /// Whether it looks at the policy's gradient.
    pub(super) fn needs_grads(&self) -> bool {
        self.adversarial || !self.max_norm && self.target != Target::Dynamics
    }
}

/// The default is the plain task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    pub perturbation: Option<Perturbation>,
    /// What the two varied parameters are multiplied by.
    pub factors: Option<[f32; 2]>,
    /// If actions are drawn from the policy's distribution: a number that names the draws.
    pub exploring: Option<u32>,
}

impl Conditions {
    /// Roughly how many times as long a step takes as on the plain task.
    pub(crate) fn slowdown(&self) -> u64 {
        match self.perturbation {
            Some(perturbation) if perturbation.needs_grads() => 5,
            _ if *self == Self::default() => 1,
            _ => 2,
        }
    }
}
