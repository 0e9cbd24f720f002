//! Kinematics: where each frame is, and how it moves.

use super::model::{Hinge, Model};
use super::xy::Xy;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;

#[derive(Clone, Copy)]
pub struct Frame<L> {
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
    #[inline(always)]
    pub fn still() -> Self {
        let (zero, none) = (L::splat(0.0), Xy::zero());
        let (angle, sin, cos) = (zero, zero, L::splat(1.0));
        Self { angle, sin, cos, arm: none, at: none, speed: none, spin: zero, pull: none }
    }

    #[inline(always)]
    pub fn turned(&self, local: Xy<f32>) -> Xy<L> {
        Xy { x: self.cos * local.x - self.sin * local.y, y: self.rise(local) }
    }

    /// The y of [`Self::turned`].
    #[inline(always)]
    pub(super) fn rise(&self, local: Xy<f32>) -> L {
        self.sin * local.x + self.cos * local.y
    }

    #[inline(always)]
    pub fn place_of(&self, local: Xy<f32>) -> Xy<L> {
        self.at + self.turned(local)
    }
}

/// Turns a link's frame, whose joint is so far from rest.
#[inline(always)]
pub(super) fn turn<L: Lanes>(frames: &mut [Frame<L>], hinge: Hinge, by: L) {
    let angle = frames[hinge.parent].angle + by * hinge.sign;
    let frame = &mut frames[hinge.frame];
    (frame.angle, (frame.sin, frame.cos)) = (angle, sin_cos(angle));
}

/// Sets the rest of a frame that has been turned, whose joint has this speed.
#[inline(always)]
pub(super) fn carry<L: Lanes>(frames: &mut [Frame<L>], hinge: Hinge, rate: L) {
    let parent = frames[hinge.parent];
    let (frame, arm) = (&mut frames[hinge.frame], parent.turned(hinge.anchor));
    (frame.arm, frame.at) = (arm, parent.at + arm);
    frame.speed = parent.speed.carried(parent.spin, arm);
    frame.pull = parent.pull + arm.times(parent.spin * parent.spin);
    frame.spin = parent.spin + rate * hinge.sign;
}

/// Where the carriage is.
#[inline(always)]
pub(super) fn carriage<L: Lanes>(model: &Model, positions: &[L]) -> Xy<L> {
    let mut at = Xy::splat(model.origin);
    for ((&slide, joint), &position) in model.slides.iter().zip(&model.joints).zip(positions) {
        at = at + Xy::splat(slide).times(position - joint.rest);
    }
    at
}

/// Sets the frames of a robot that stands still, and gives the carriage's x.
#[inline(always)]
pub fn place<L: Lanes>(model: &Model, positions: &[L], frames: &mut [Frame<L>]) -> L {
    let Xy { x, y } = carriage(model, positions);
    frames[0].at.y = y;
    for hinge in model.hinges() {
        turn(frames, hinge, positions[hinge.joint] - model.joints[hinge.joint].rest);
        carry(frames, hinge, L::splat(0.0));
    }
    x
}

/// The carriage's speed or acceleration, from the joints'.
#[inline(always)]
pub(super) fn along_slides<L: Lanes>(model: &Model, joints: &[L]) -> Xy<L> {
    let mut sum = Xy::zero();
    for (&slide, &rate) in model.slides.iter().zip(joints) {
        sum = sum + Xy::splat(slide).times(rate);
    }
    sum
}

/// Calls `visit` with each joint that moves this place of a frame, and the speed and the spin that
/// a unit of that joint's speed gives it.
#[inline(always)]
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
