//! Environments. Each file holds one: its settings, physics, behaviour descriptor and picture.

pub(crate) mod acrobot;
mod cart;
pub(crate) mod cart_pole;
pub(crate) mod game;
pub(crate) mod handles;
pub(crate) mod inverted_pendulum;
pub(crate) mod lqr;
pub(crate) mod maze;
mod motion;
pub(crate) mod mountain_car;
pub(crate) mod pendulum;
pub(crate) mod point;
pub(crate) mod scene;
pub(crate) mod swing_up;

use crate::error::Result;
use crate::math::lanes::{Lanes, Row};
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::{Setting, Values};
use handles::Handles;
use scene::{Scene, Shape};
use serde::Serialize;

/// The kinds of environment, as they are grouped for people.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Control,
    Deceptive,
    Differential,
    Matrix,
    Crowd,
}

impl Family {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Control => "Control",
            Self::Deceptive => "Traps and mazes",
            Self::Differential => "Games on a surface",
            Self::Matrix => "Games with a payoff table",
            Self::Crowd => "Games of many agents",
        }
    }

    pub(crate) fn is_game(self) -> bool {
        matches!(self, Self::Differential | Self::Matrix | Self::Crowd)
    }
}

/// What is known of an environment before it has settings.
#[derive(Debug)]
pub(crate) struct Info {
    pub id: &'static str,
    pub title: &'static str,
    pub family: Family,
    /// The task in a sentence, for a newcomer.
    pub summary: &'static str,
    /// Each observation's name, and the size that is typical of it.
    pub observation: &'static [(&'static str, f32)],
    /// The physical parameters in the order of [`Env::Physics`], then any others and `horizon`.
    pub settings: &'static [Setting],
    /// The method that does best here.
    pub method: &'static str,
    /// Settings that suit every method here, as a spec.
    pub hints: &'static str,
    /// How long a step lasts on the stage.
    pub step_seconds: f32,
}

/// An environment's entry in the registry.
pub(crate) struct Blueprint<E> {
    pub info: Info,
    pub build: fn(&Values) -> Result<E>,
}

/// The moment at which a step is taken.
#[derive(Clone, Copy)]
pub(crate) struct Tick<L: Lanes> {
    pub rng: EpisodeRng<L>,
    /// Whether the time limit ends the episode after this step.
    pub last: bool,
}

pub(crate) struct Step<L: Lanes> {
    pub reward: L,
    /// The lanes whose episode ends here; none at all if only the time limit ends one.
    pub terminated: Option<L::Bits>,
}

/// What a finished episode leaves to describe its behaviour by.
pub(crate) struct Ending<'a> {
    pub state: &'a [f32],
    pub mean_observation: &'a [f32],
}

/// One of the two numbers that describe a behaviour.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Axis {
    pub name: &'static str,
    pub low: f32,
    pub high: f32,
}

/// Physics over lanes: an episode, with parameters of its own, in each.
pub(crate) trait Env: Clone + Send + Sync + 'static {
    type Physics<T: Copy + Send>: Row<T> + Send;
    type State<T: Copy + Send>: Row<T> + Send;
    type Observation<T: Copy>: Row<T>;
    /// One item for each output of the policy. A discrete action's index is in the first.
    type Action<T: Copy>: Row<T>;

    /// The two physical parameters that robustness is tried on, by their places in the physics.
    const VARIED: Option<[usize; 2]> = None;
    /// The range beyond which no push takes the state's first part, a position.
    const TRACK: Option<[f32; 2]> = None;
    /// The parts of the state that are angles kept within ±pi.
    const WRAPPED: &[usize] = &[];
    /// Whether only the time limit ends an episode. It affects nothing but speed.
    const FIXED_LENGTH: bool = false;

    fn physics(&self) -> Self::Physics<f32>;
    fn actions(&self) -> Actions;
    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> Self::State<L>;
    fn observe<L: Lanes>(&self, state: &Self::State<L>) -> Self::Observation<L>;
    fn step<L: Lanes>(
        &self,
        physics: &Self::Physics<L>,
        state: &mut Self::State<L>,
        action: &Self::Action<L>,
        tick: Tick<L>,
    ) -> Step<L>;

    /// The mean return at which the task counts as solved.
    fn target(&self, horizon: u32) -> f64;
    /// No return lies outside these.
    fn possible_returns(&self, horizon: f64) -> [f64; 2];

    fn axes(&self) -> [Axis; 2];
    fn behaviour(&self, ending: &Ending) -> [f32; 2];

    /// The parts of the picture that stand still.
    fn scene(&self) -> Scene;
    /// The parts that move.
    fn figure(&self, state: &Self::State<f32>, action: &Self::Action<f32>) -> Vec<Shape>;

    fn handles(&self) -> Handles;

    /// Whether a hand may put the body there.
    fn admits(&self, _state: &Self::State<f32>) -> bool {
        true
    }

    /// Where the body is in the scene, if the behaviour is its final position there.
    fn position(&self, _state: &Self::State<f32>) -> Option<[f32; 2]> {
        None
    }

    /// Where a chart should stop, if bad policies' returns would dwarf all the others.
    fn chart_floor(&self, _horizon: u32) -> Option<f64> {
        None
    }

    /// Something about these settings that the user should know before training.
    fn caution(&self) -> Option<&'static str> {
        None
    }
}

pub(crate) const fn horizon(default: &'static str) -> Setting {
    Setting::whole("horizon", "Time limit", 1, 10_000)
        .default(default)
        .help("The most steps in an episode.")
}

/// For an environment with [`Env::VARIED`].
const PARAMETERS: Setting =
    Setting::choice("parameters", "Varied parameters", &["hidden", "shown"])
        .help("Whether the policy also sees by what share the two varied parameters are off.");

const fn gravity(default: &'static str) -> Setting {
    Setting::real("gravity", "Gravity", 0.0, 100.0).default(default).help("In m/s².")
}

const fn mass(key: &'static str, label: &'static str, default: &'static str) -> Setting {
    Setting::real(key, label, 0.001, 1000.0).default(default).help("In kilograms.")
}

const fn length(key: &'static str, label: &'static str, default: &'static str) -> Setting {
    Setting::real(key, label, 0.01, 100.0).default(default).help("In metres.")
}

const fn strength(key: &'static str, label: &'static str, default: &'static str) -> Setting {
    Setting::real(key, label, 0.0, 1000.0).default(default)
}
