//! Vectors, rotations and poses in three dimensions.

use std::ops::{Add, Mul, Sub};

pub type Vec3<T = f64> = [T; 3];
/// A rotation matrix by columns, which are where it takes the x, y and z axes.
pub type Rotation = [Vec3; 3];

pub const IDENTITY: Rotation = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// An `f64` while a model is built, and lanes while it is simulated.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Real for T {}

#[inline(always)]
pub fn dot<T: Real>(a: Vec3<T>, b: Vec3<T>) -> T {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub fn cross<T: Real>(a: Vec3<T>, b: Vec3<T>) -> Vec3<T> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub fn add_scaled<T: Real>(a: Vec3<T>, scale: T, b: Vec3<T>) -> Vec3<T> {
    [a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]]
}

#[inline(always)]
pub fn add<T: Real>(a: Vec3<T>, b: Vec3<T>) -> Vec3<T> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub fn sub<T: Real>(a: Vec3<T>, b: Vec3<T>) -> Vec3<T> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub fn scaled<T: Real>(vector: Vec3<T>, scale: T) -> Vec3<T> {
    [vector[0] * scale, vector[1] * scale, vector[2] * scale]
}

pub fn norm(vector: Vec3) -> f64 {
    dot(vector, vector).sqrt()
}

pub fn normalized(vector: Vec3) -> Option<Vec3> {
    let length = norm(vector);
    (length > 1e-12).then(|| vector.map(|part| part / length))
}

pub fn is_along_an_axis(direction: Vec3) -> bool {
    direction.iter().filter(|part| part.abs() > 1e-9).count() == 1
}

pub fn rotate(rotation: &Rotation, vector: Vec3) -> Vec3 {
    (0..3).fold([0.0; 3], |sum, axis| add_scaled(sum, vector[axis], rotation[axis]))
}

/// The reverse of [`rotate`].
#[inline(always)]
pub fn unrotate<T: Real>(rotation: &[Vec3<T>; 3], vector: Vec3<T>) -> Vec3<T> {
    [dot(rotation[0], vector), dot(rotation[1], vector), dot(rotation[2], vector)]
}

/// The rotation by `inner` and then by `outer`.
pub fn compose(outer: &Rotation, inner: &Rotation) -> Rotation {
    inner.map(|axis| rotate(outer, axis))
}

/// The rotation about a unit axis, by Rodrigues's formula.
pub fn axis_angle(axis: Vec3, angle: f64) -> Rotation {
    let (sin, cos) = libm::sincos(angle);
    IDENTITY.map(|it| {
        let across = add_scaled(it.map(|part| part * cos), sin, cross(axis, it));
        add_scaled(across, (1.0 - cos) * dot(axis, it), axis)
    })
}

/// The least rotation that takes z to this unit vector.
pub fn z_to(z: Vec3) -> Rotation {
    let axis = cross(IDENTITY[2], z);
    axis_angle(normalized(axis).unwrap_or(IDENTITY[0]), libm::atan2(norm(axis), z[2]))
}

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub pos: Vec3,
    pub rotation: Rotation,
}

impl Default for Pose {
    fn default() -> Self {
        Self { pos: [0.0; 3], rotation: IDENTITY }
    }
}

impl Pose {
    pub fn transform(&self, local: Vec3) -> Vec3 {
        add_scaled(self.pos, 1.0, rotate(&self.rotation, local))
    }

    pub(crate) fn compose(&self, local: &Self) -> Self {
        Self { pos: self.transform(local.pos), rotation: compose(&self.rotation, &local.rotation) }
    }
}
