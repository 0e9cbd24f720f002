//! Vectors, rotations and rigid bodies in the plane.

use super::tolerances::{MAX_ROTATION, MAX_TRANSLATION};
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2<L = f32> {
    pub x: L,
    pub y: L,
}

impl<L: Lanes> Vec2<L> {
    #[inline(always)]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn splat(Vec2 { x, y }: Vec2) -> Self {
        Self::new(L::splat(x), L::splat(y))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.lane(lane), self.y.lane(lane))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> L {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(super) fn unit(self) -> Self {
        self * (L::splat(1.0) / self.length())
    }

    /// The vector after a quarter turn clockwise.
    #[inline(always)]
    pub(super) fn clockwise(self) -> Self {
        Self::new(self.y, -self.x)
    }

    #[inline(always)]
    pub(super) fn select(mask: L::Bits, set: Self, clear: Self) -> Self {
        Self::new(L::select(mask, set.x, clear.x), L::select(mask, set.y, clear.y))
    }
}

impl<L: Lanes> Add for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lanes> Sub for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Lanes> Mul<L> for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<L: Lanes> Neg for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

#[derive(Clone, Copy)]
pub struct Rotation<L = f32> {
    pub sin: L,
    pub cos: L,
}

impl<L: Lanes> Rotation<L> {
    #[inline(always)]
    pub fn new(angle: L) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self { sin, cos }
    }

    #[inline(always)]
    pub fn turn(self, Vec2 { x, y }: Vec2<L>) -> Vec2<L> {
        Vec2::new(self.cos * x - self.sin * y, self.sin * x + self.cos * y)
    }

    #[inline(always)]
    pub(super) fn turn_back(self, Vec2 { x, y }: Vec2<L>) -> Vec2<L> {
        Vec2::new(self.cos * x + self.sin * y, self.cos * y - self.sin * x)
    }
}

/// Where a body is, in the form that places its points quickly.
#[derive(Clone, Copy)]
pub(super) struct Frame<L = f32> {
    pub centre: Vec2<L>,
    pub rotation: Rotation<L>,
}

impl<L: Lanes> Frame<L> {
    #[inline(always)]
    pub fn to_world(self, local: Vec2<L>) -> Vec2<L> {
        self.centre + self.rotation.turn(local)
    }

    #[inline(always)]
    pub fn to_local(self, point: Vec2<L>) -> Vec2<L> {
        self.rotation.turn_back(point - self.centre)
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Frame {
        let Rotation { sin, cos } = &self.rotation;
        let rotation = Rotation { sin: sin.lane(lane), cos: cos.lane(lane) };
        Frame { centre: self.centre.lane(lane), rotation }
    }
}

/// The reciprocals of a body's mass and of its moment of inertia.
#[derive(Clone, Copy)]
pub(super) struct Mobility<L = f32> {
    pub linear: L,
    pub angular: L,
}

impl<L: Lanes> Mobility<L> {
    #[inline(always)]
    pub fn splat(Mobility { linear, angular }: Mobility) -> Self {
        Self { linear: L::splat(linear), angular: L::splat(angular) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Body<L = f32> {
    /// The centre of mass.
    pub centre: Vec2<L>,
    pub angle: L,
    pub velocity: Vec2<L>,
    /// The angular velocity, anticlockwise.
    pub spin: L,
}

impl<L: Lanes> Body<L> {
    #[inline(always)]
    pub fn from_numbers([x, y, angle, along, up, spin]: [L; 6]) -> Self {
        Self { centre: Vec2::new(x, y), angle, velocity: Vec2::new(along, up), spin }
    }

    #[inline(always)]
    pub fn numbers(&self) -> [L; 6] {
        [self.centre.x, self.centre.y, self.angle, self.velocity.x, self.velocity.y, self.spin]
    }

    #[inline(always)]
    pub(super) fn frame(&self) -> Frame<L> {
        Frame { centre: self.centre, rotation: Rotation::new(self.angle) }
    }

    /// Moves on at its velocity, which is first cut to what one step allows.
    #[inline(always)]
    pub(super) fn advance(&mut self, seconds: f32) {
        let one = L::splat(1.0);
        let (distance, turn) = (self.velocity.length() * seconds, self.spin.magnitude() * seconds);
        self.velocity = self.velocity * (L::splat(MAX_TRANSLATION) / distance).at_most(one);
        self.spin = self.spin * (L::splat(MAX_ROTATION) / turn).at_most(one);
        self.centre = self.centre + self.velocity * L::splat(seconds);
        self.angle = self.angle + self.spin * seconds;
    }
}
