//! What an environment accepts, and the ranges that its quantities are drawn over.

use crate::math::Wide;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use serde::Serialize;

/// One agent's action space.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Actions {
    /// One of this many choices.
    Discrete(usize),
    /// A number within each of these bounds.
    Box(Vec<Bounds>),
    /// This many numbers of any size.
    Unbounded(usize),
    /// This many shares that sum to 1.
    Simplex(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Actions {
    /// This many numbers, each within `bound` of zero.
    pub(crate) fn within(bound: f32, count: usize) -> Self {
        Self::Box(vec![Bounds { low: -bound, high: bound }; count])
    }

    /// Of the policy.
    pub(crate) fn outputs(&self) -> usize {
        match self {
            Self::Box(bounds) => bounds.len(),
            Self::Discrete(count) | Self::Unbounded(count) | Self::Simplex(count) => *count,
        }
    }

    pub(crate) fn is_discrete(&self) -> bool {
        matches!(self, Self::Discrete(_))
    }

    /// The numbers in an action, of which a choice has one.
    pub(crate) fn numbers(&self) -> usize {
        if self.is_discrete() { 1 } else { self.outputs() }
    }

    /// Names for those.
    pub(crate) fn numbered(&self) -> Vec<String> {
        match self.numbers() {
            1 => vec!["action".to_owned()],
            count => (0..count).map(|index| format!("action {index}")).collect(),
        }
    }

    /// Empty unless it is a box.
    pub(crate) fn bounds(&self) -> &[Bounds] {
        if let Self::Box(bounds) = self { bounds } else { &[] }
    }

    /// At random, as Gymnasium's `sample` does. A choice is left in the first item.
    pub(crate) fn draw(&self, rng: EpisodeRng, action: &mut [Wide]) {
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

impl Bounds {
    pub(crate) fn middle(self) -> f32 {
        self.high * 0.5 + self.low * 0.5
    }

    pub(crate) fn radius(self) -> f32 {
        self.high * 0.5 - self.low * 0.5
    }

    #[inline(always)]
    pub(crate) fn rescale<L: Lanes>(self, unit: L) -> L {
        if self.low == -self.high {
            return unit * self.high;
        }
        // Rounding could otherwise carry an action just past its bound.
        let action = unit * self.radius() + self.middle();
        action.at_least(L::splat(self.low)).at_most(L::splat(self.high))
    }
}

/// A quantity, with the range that is worth a look.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub(crate) struct Axis {
    pub name: String,
    pub low: f32,
    pub high: f32,
}

impl Axis {
    pub(crate) fn new(name: impl Into<String>, low: f32, high: f32) -> Self {
        Self { name: name.into(), low, high }
    }

    pub(crate) fn within(name: impl Into<String>, reach: f32) -> Self {
        Self::new(name, -reach, reach)
    }

    /// The value at this share of it.
    pub(crate) fn at(&self, share: f32) -> f32 {
        self.low + share * (self.high - self.low)
    }

    pub(crate) fn angle(name: impl Into<String>) -> Self {
        Self::within(name, std::f32::consts::PI)
    }
}
