//! A comparison: several specs, its arms, each trained over the same seeds on the same budget.
//! A robustness study is one too, whose trained policies then go through more tests.

pub(crate) mod contrast;
mod edit;
pub mod findings;
mod link;
mod manuscript;
mod quantities;
pub mod ready;
mod references;
pub mod result;
pub mod robustness;
pub mod study;
pub(crate) mod sweep;
pub mod table;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;
mod words;

use evotab_core::experiment::table::MOST_ITERATIONS;
use evotab_core::settings::config::Choice;
use evotab_core::settings::{Kind, Setting, Value, Values, choice, config, setting};
use evotab_core::spec::brief::{BudgetUnit, UNIT};
use evotab_core::spec::{Claim, LONGEST_TITLE, LinkKind, Spec};
use evotab_math::stats::mean;
use std::ops::Range;

pub(crate) const MOST_ARMS: usize = 100;
/// More arms than this could not be told apart in a figure, or read across a table.
pub const MOST_SHOWN: usize = 10;

config! {
    pub struct TrainingConfig {
        seeds: u32 = Setting::whole("Seeds", 1, 1000)
            .default("20")
            .help("How many runs each arm gets. All arms have the same seeds."),
        first_seed: u32 = Setting::whole("First seed", 0, u32::MAX - 2000)
            .default("1")
            .help("The seeds count up from here. Tune on some seeds, and report on others."),
        budget: u32 = Setting::whole("Budget", 1, u32::MAX)
            .default("1000000")
            .help("Each run ends with the iteration in which its training reaches this much."),
        unit: BudgetUnit = UNIT,
    }
}

choice! {
    pub enum Score {
        Best = "best",
        Mean = "mean",
    }
}

config! {
    pub struct CheckpointsConfig {
        checkpoints: usize = Setting::whole("Checkpoints", 1, 100)
            .default("20")
            .help("How often a run is scored, at even shares of the budget."),
        score: Score = Setting::choice("Score")
            .help("The test return of the best member's best policy, or the mean over the members."),
        rescore: bool = Setting::switch("Score the winner again", false)
            .help("The best of many arms is partly lucky, so it is trained again on fresh seeds."),
    }
}

/// The settings of the study as a whole.
pub fn settings_of(kind: LinkKind) -> impl Iterator<Item = &'static Setting> + Clone {
    TrainingConfig::SETTINGS.iter().chain(if kind == LinkKind::Robustness {
        robustness::TestsConfig::SETTINGS
    } else {
        CheckpointsConfig::SETTINGS
    })
}

/// Each arm has its own threshold, since arms may be in different worlds.
pub const THRESHOLD: Setting = Setting::real("Success threshold", -1e12, 1e12)
    .named("threshold")
    .default("target")
    .help("A seed succeeds if its last score is at least this. The default is the task's target.");

pub const FIGURE_WIDTH: Setting = Setting::whole("Width in mm", 60, 300)
    .named("figure-width")
    .default("85")
    .help("The width of the exported figures. Their text stays at 8 points.");

const LONGEST_LABEL: usize = 60;

pub const TEXTS: [Setting; 3] = [
    Setting::new("Title", Kind::Text { longest: LONGEST_TITLE })
        .named("title")
        .help("The heading of the page and of the report."),
    Setting::new("Budget axis", Kind::Text { longest: LONGEST_LABEL })
        .named("x-label")
        .help("Another name for the axis of the budget."),
    Setting::new("Score axis", Kind::Text { longest: LONGEST_LABEL })
        .named("y-label")
        .help("Another name for the axis of the score."),
];

#[derive(Clone, Debug)]
pub struct Arm {
    /// Its seed and iterations have no meaning.
    pub spec: Spec,
    /// None follows the task's target.
    threshold: Option<f64>,
    label: Option<String>,
}

impl Arm {
    fn of(spec: Spec) -> Self {
        Self { spec: spec.alone(), threshold: None, label: None }
    }

    pub(crate) fn threshold(&self) -> f64 {
        self.threshold.unwrap_or_else(|| self.spec.score_target())
    }

    /// The threshold as a link spells it.
    pub(crate) fn spelled_threshold(&self) -> String {
        let level = Some(self.threshold()).filter(|level| level.is_finite());
        level.map_or(THRESHOLD.default.to_owned(), |level| Value::Real(level).to_string())
    }
}

/// What affects only how a comparison is shown.
#[derive(Clone, Debug)]
pub struct Presentation {
    pub title: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub figure_width: u32,
    /// The paper's experiment that it names. [`Comparison::ready`] says whether it is that one.
    pub ready: Option<ready::Ready>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub kind: LinkKind,
    pub values: Values,
    pub arms: Vec<Arm>,
    pub presentation: Presentation,
    pub claim: Claim,
}

/// One run of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Job {
    pub seed: u32,
    pub arm: usize,
}

impl std::fmt::Display for Job {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}-{}", letter(self.arm), self.seed)
    }
}

/// An arm's name, which prefixes its keys in a link: `a` to `z`, and then `aa`, `ab` and so on.
pub fn letter(arm: usize) -> String {
    let places = (arm / 26).checked_sub(1).into_iter().chain([arm % 26]);
    places.map(|place| char::from(b'a' + place as u8)).collect()
}

/// The most that a whole run takes of a budget in this unit.
pub(crate) fn most_used(spec: &Spec, unit: &str) -> f64 {
    match unit {
        "steps" => spec.most_steps(),
        "episodes" => spec.most_steps() / f64::from(spec.task.horizon()),
        _ => spec.iterations().into(),
    }
}

/// None if there are no scores, or if one of them diverged.
fn mean_of_all(scores: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let scores: Vec<f64> = scores.into_iter().collect::<Option<_>>()?;
    (!scores.is_empty()).then(|| mean(&scores))
}

fn letters() -> impl Iterator<Item = String> {
    (0..MOST_ARMS).map(letter)
}

fn arm_named(name: &str) -> Option<usize> {
    letters().position(|letter| letter == name)
}

impl Comparison {
    pub fn training(&self) -> TrainingConfig {
        TrainingConfig::read(&self.values)
    }

    /// None in a robustness study.
    fn checkpoints_config(&self) -> Option<CheckpointsConfig> {
        CheckpointsConfig::read_if_present(&self.values)
    }

    /// Whether a run's score is the mean over its members, and not the best one's.
    pub(crate) fn scores_the_mean(&self) -> bool {
        self.checkpoints_config().is_some_and(|it| it.score == Score::Mean)
    }

    /// None unless it is a robustness study.
    pub fn plan(&self) -> Option<robustness::Plan> {
        (self.kind == LinkKind::Robustness).then(|| robustness::Plan::new(&self.values))
    }

    fn set_budget(&mut self, budget: u32) {
        self.values.set(setting!(TrainingConfig::budget).key, Value::Whole(budget));
    }

    pub fn seeds(&self) -> Range<u32> {
        let first = self.training().first_seed;
        first..first + self.training().seeds
    }

    /// The seeds on which the winner is scored again; empty if it is not.
    pub fn fresh_seeds(&self) -> Range<u32> {
        let seeds = self.seeds();
        let rescored =
            self.checkpoints_config().is_some_and(|it| it.rescore) && self.arms.len() > 1;
        seeds.end..seeds.end + if rescored { seeds.len() as u32 } else { 0 }
    }

    pub(crate) fn seeds_of(&self, fresh: bool) -> Range<u32> {
        if fresh { self.fresh_seeds() } else { self.seeds() }
    }

    pub fn runs(&self) -> usize {
        self.arms.len() * self.seeds().len() + self.fresh_seeds().len()
    }

    /// Whether any arm is scored in a wrapper's reward.
    pub(crate) fn has_wrapper(&self) -> bool {
        self.arms.iter().any(|arm| arm.spec.is_wrapped())
    }

    /// Whether any arm has a threshold.
    fn has_threshold(&self) -> bool {
        self.arms.iter().any(|arm| arm.threshold().is_finite())
    }

    /// The threshold, if all arms have one and the same.
    pub fn common_threshold(&self) -> Option<f64> {
        let first = self.arms[0].threshold();
        (first.is_finite() && self.arms.iter().all(|arm| arm.threshold() == first)).then_some(first)
    }

    pub(crate) fn unit(&self) -> &'static str {
        self.training().unit.id()
    }

    /// A robustness study scores a run only at its end.
    fn checkpoints(&self) -> usize {
        self.checkpoints_config().map_or(1, |it| it.checkpoints)
    }

    /// The job with this name, if some outcome of the comparison needs it.
    pub fn job(&self, name: &str) -> Option<Job> {
        let (arm, seed) = name.split_once('-')?;
        let arm = arm_named(arm).filter(|arm| *arm < self.arms.len())?;
        seed.parse().ok().filter(|seed| self.has_seed(*seed)).map(|seed| Job { arm, seed })
    }

    fn has_seed(&self, seed: u32) -> bool {
        (self.seeds().start..self.fresh_seeds().end).contains(&seed)
    }

    /// What all arms may cost together, at most: training steps, and seconds on one thread.
    pub fn cost(&self) -> (f64, f64) {
        let runs_an_arm = self.runs() as f64 / self.arms.len() as f64;
        let one_run = |arm: &Arm| {
            let iterations = f64::from(self.training().budget) / self.iteration_size(arm);
            let spec = arm.spec.with_run(0, (iterations.ceil() as u32).min(MOST_ITERATIONS));
            let scoring = spec.scoring_seconds(self.tested(arm)) * self.checkpoints() as f64;
            let probing = self.plan().map_or(0.0, |plan| plan.most_seconds(&spec));
            (spec.most_steps(), spec.most_seconds() + scoring + probing)
        };
        self.arms.iter().map(one_run).fold((0.0, 0.0), |(steps, seconds), cost| {
            (steps + cost.0 * runs_an_arm, seconds + cost.1 * runs_an_arm)
        })
    }

    /// The policies that are tested at a checkpoint.
    fn tested(&self, arm: &Arm) -> u64 {
        if self.scores_the_mean() { arm.spec.members() } else { 1 }
    }

    /// How many runs are trained at once, and the memory that they may need together.
    pub fn room(&self, threads: usize, memory: u64) -> (usize, u64) {
        let needs = self.arms.iter().map(|arm| arm.spec.forgetful_memory(self.tested(arm)));
        let largest = needs.max().unwrap_or(1);
        // The other half is for the results, and in the page for the single run.
        let at_once = (memory / 2 / largest).clamp(1, threads as u64);
        let kept = |arm: &Arm| {
            let agent = |plan: robustness::Plan| {
                40 * (plan.cells().len() + arm.spec.task.architecture().parameters())
            };
            3000 + (400 + 16 * arm.spec.members() as usize) * self.checkpoints()
                + self.plan().map_or(0, agent)
        };
        let results = self.runs() as u64 * self.arms.iter().map(kept).max().unwrap_or(0) as u64;
        (at_once as usize, at_once * largest + results)
    }

    /// The most that one iteration takes of the budget.
    fn iteration_size(&self, arm: &Arm) -> f64 {
        most_used(&arm.spec.with_run(0, 1), self.unit())
    }

    /// The budget that lets the first arm run as long as its spec does.
    fn usual_budget(&self) -> u32 {
        (self.iteration_size(&self.arms[0]) * f64::from(self.arms[0].spec.iterations())) as u32
    }
}
