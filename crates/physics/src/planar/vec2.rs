//! Vectors in the plane of motion.

use evotab_math::lanes::Lanes;
use std::ops::{Add, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2<L> {
    pub x: L,
    pub y: L,
}

impl<L: Lanes> Vec2<L> {
    #[inline(always)]
    pub(super) fn splat(Vec2 { x, y }: Vec2<f32>) -> Self {
        Self { x: L::splat(x), y: L::splat(y) }
    }

    #[inline(always)]
    pub(super) fn zero() -> Self {
        Self::splat(Vec2::default())
    }

    #[inline(always)]
    pub(super) fn times(self, factor: L) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    /// The moment of a force at this arm.
    #[inline(always)]
    pub(super) fn cross(self, force: Self) -> L {
        self.x * force.y - self.y * force.x
    }

    /// Adds angular × arm, which takes a velocity or an acceleration to the end of the arm.
    #[inline(always)]
    pub(super) fn plus_cross(self, angular: L, arm: Self) -> Self {
        Self { x: self.x - angular * arm.y, y: self.y + angular * arm.x }
    }
}

impl<L: Lanes> Add for Vec2<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<L: Lanes> Sub for Vec2<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}
