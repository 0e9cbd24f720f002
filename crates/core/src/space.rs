//! What an environment accepts, and the ranges that its quantities are drawn over.

use evotab_math::Wide;
pub use evotab_math::bounds::Bounds;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use serde::Serialize;

/// One agent's action space.
#[derive(Clone, Debug, PartialEq)]
pub enum Actions {
    /// One of this many choices.
    Discrete(usize),
    /// A number within each of these bounds.
    Box(Vec<Bounds>),
    /// This many numbers of any size.
    Unbounded(usize),
    /// This many shares that sum to 1.
    Simplex(usize),
}

impl Actions {
    /// This many numbers, each within `bound` of zero.
    pub fn within(bound: f32, count: usize) -> Self {
        Self::Box(vec![Bounds { low: -bound, high: bound }; count])
    }

    /// Of the policy.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Box(bounds) => bounds.len(),
            Self::Discrete(count) | Self::Unbounded(count) | Self::Simplex(count) => *count,
        }
    }

    pub fn is_discrete(&self) -> bool {
        matches!(self, Self::Discrete(_))
    }

    /// The numbers in an action, of which a choice has one.
    pub fn numbers(&self) -> usize {
        if self.is_discrete() { 1 } else { self.outputs() }
    }

    /// Names for those.
    pub fn numbered(&self) -> Vec<String> {
        match self.numbers() {
            1 => vec!["action".to_owned()],
            count => (0..count).map(|index| format!("action {index}")).collect(),
        }
    }

    /// Empty unless it is a box.
    pub fn bounds(&self) -> &[Bounds] {
        if let Self::Box(bounds) = self { bounds } else { &[] }
    }

    /// At random, as Gymnasium's `sample` does. A choice is left in the first item.
    pub fn draw(&self, rng: EpisodeRng, action: &mut [Wide]) {
        for (own, (uniform, normal)) in action.iter_mut().zip(rng.uniforms().zip(rng.normals())) {
            *own = match self {
                Self::Discrete(count) => {
                    Wide::gather(&|lane| (uniform.lane(lane) * *count as f32).floor())
                }
                Self::Box(_) => uniform * 2.0 - 1.0,
                Self::Unbounded(_) | Self::Simplex(_) => normal,
            };
        }
        self.rescale(action);
    }

    /// Brings one or more agents' actions from within ±1 to their bounds, if they have any.
    #[inline(always)]
    pub(crate) fn rescale<L: Lanes>(&self, actions: &mut [L]) {
        for (action, bounds) in actions.iter_mut().zip(self.bounds().iter().cycle()) {
            *action = bounds.rescale(*action);
        }
    }
}

/// A quantity, with the range that is worth a look.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Axis {
    pub name: String,
    pub low: f32,
    pub high: f32,
}

impl Axis {
    pub fn new(name: impl Into<String>, low: f32, high: f32) -> Self {
        Self { name: name.into(), low, high }
    }

    pub fn within(name: impl Into<String>, reach: f32) -> Self {
        Self::new(name, -reach, reach)
    }

    /// The value at this share of it.
    pub fn at(&self, share: f32) -> f32 {
        self.low + share * (self.high - self.low)
    }

    pub fn angle(name: impl Into<String>) -> Self {
        Self::within(name, std::f32::consts::PI)
    }
}
