//! Vectors in the plane of motion.

use evotab_math::lanes::Lanes;
use std::ops::{Add, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Xy<L> {
    pub x: L,
    pub y: L,
}

impl<L: Lanes> Xy<L> {
    #[inline(always)]
    pub fn splat(Xy { x, y }: Xy<f32>) -> Self {
        Self { x: L::splat(x), y: L::splat(y) }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat(Xy::default())
    }

    #[inline(always)]
    pub fn times(self, factor: L) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    /// The moment of a force at this arm.
    #[inline(always)]
    pub fn cross(self, force: Self) -> L {
        self.x * force.y - self.y * force.x
    }

    /// From the speed or acceleration of a frame's origin, to that of the point at this arm.
    #[inline(always)]
    pub fn carried(self, turning: L, arm: Self) -> Self {
        Self { x: self.x - turning * arm.y, y: self.y + turning * arm.x }
    }
}

impl<L: Lanes> Add for Xy<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<L: Lanes> Sub for Xy<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}
