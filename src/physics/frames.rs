//! Kinematics: where each frame is, and how it moves.

use super::model::Model;
use super::xy::Xy;
use crate::math::elementary::sin_cos;
use crate::math::lanes::Lanes;

#[derive(Clone, Copy)]
pub(crate) struct Frame<L> {
    angle: L,
    sin: L,
    cos: L,
    /// From its parent's hinge to its own.
    pub arm: Xy<L>,
    /// The x is measured from the carriage, so that a long run costs it no digits.
    pub at: Xy<L>,
    pub speed: Xy<L>,
    pub spin: L,
    /// Gravity, less the acceleration that the spins alone give its hinge.
    pub pull: Xy<L>,
}

impl<L: Lanes> Frame<L> {
    pub(crate) fn still() -> Self {
        let (zero, none) = (L::splat(0.0), Xy::zero());
        let (angle, sin, cos) = (zero, zero, L::splat(1.0));
        Self { angle, sin, cos, arm: none, at: none, speed: none, spin: zero, pull: none }
    }

    #[inline(always)]
    pub(crate) fn turned(&self, local: Xy<f32>) -> Xy<L> {
        Xy { x: self.cos * local.x - self.sin * local.y, y: self.rise(local) }
    }

    /// The y of [`Self::turned`].
    #[inline(always)]
    pub(super) fn rise(&self, local: Xy<f32>) -> L {
        self.sin * local.x + self.cos * local.y
    }

    #[inline(always)]
    pub(crate) fn place_of(&self, local: Xy<f32>) -> Xy<L> {
        self.at + self.turned(local)
    }
}

/// Sets each frame's angle, arm and place, and gives the carriage's x.
#[inline(always)]
pub(crate) fn place<L: Lanes>(model: &Model, positions: &[L], frames: &mut [Frame<L>]) -> L {
    let mut carriage = Xy::splat(model.origin);
    for ((&slide, joint), &position) in model.slides.iter().zip(&model.joints).zip(positions) {
        carriage = carriage + Xy::splat(slide).times(position - joint.rest);
    }
    frames[0].at.y = carriage.y;
    let hinges = model.joints.iter().zip(positions).skip(model.slides.len());
    for (index, (link, (joint, &position))) in (1..).zip(model.links[1..].iter().zip(hinges)) {
        let parent = &frames[link.parent];
        let angle = parent.angle + (position - joint.rest) * link.sign;
        let arm = parent.turned(link.anchor);
        let (at, frame) = (parent.at + arm, &mut frames[index]);
        (frame.sin, frame.cos) = sin_cos(angle);
        (frame.angle, frame.arm, frame.at) = (angle, arm, at);
    }
    carriage.x
}

/// Sets the rest, for frames that have been placed.
#[inline(always)]
pub(super) fn set_moving<L: Lanes>(model: &Model, speeds: &[L], frames: &mut [Frame<L>]) {
    frames[0].speed = along_slides(model, speeds);
    frames[0].pull = Xy::splat(model.gravity);
    let spins = &speeds[model.slides.len()..];
    for (index, (link, &own)) in (1..).zip(model.links[1..].iter().zip(spins)) {
        let Frame { speed, spin, pull, .. } = frames[link.parent];
        let frame = &mut frames[index];
        frame.speed = speed.carried(spin, frame.arm);
        frame.pull = pull + frame.arm.times(spin * spin);
        frame.spin = spin + own * link.sign;
    }
}

/// The carriage's speed or acceleration, from the joints'.
#[inline(always)]
pub(super) fn along_slides<L: Lanes>(model: &Model, joints: &[L]) -> Xy<L> {
    let terms = model.slides.iter().zip(joints);
    terms.fold(Xy::zero(), |sum, (&slide, &rate)| sum + Xy::splat(slide).times(rate))
}

/// Calls `visit` with each joint that moves this place of a frame, and the speed and the spin that
/// a unit of that joint's speed gives it.
pub(super) fn each_mover<L: Lanes>(
    model: &Model,
    frames: &[Frame<L>],
    (frame, place): (usize, Xy<L>),
    mut visit: impl FnMut(usize, Xy<L>, f32),
) {
    for (joint, &slide) in model.slides.iter().enumerate() {
        visit(joint, Xy::splat(slide), 0.0);
    }
    for carrier in model.chain(frame) {
        let sign = model.links[carrier].sign;
        let speed = Xy::zero().carried(L::splat(sign), place - frames[carrier].at);
        visit(model.hinge_of(carrier), speed, sign);
    }
}
