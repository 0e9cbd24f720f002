//! Where each link is, how it moves, and what its own inertia costs.

use super::data::Data;
use super::model::{Link, Mass, Model};
use crate::algebra::{Spatial, Symmetric};
use crate::geometry::{add, add_scaled, cross, scaled, sub};
use crate::multipliers::Multipliers;
use crate::rigid::{Frame, PlacedMass, outer, splat};
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;

/// Gives unit length to the quaternion of a `qpos` that starts with a free joint.
#[inline(always)]
pub(crate) fn normalize_quaternion<L: Lanes>(qpos: &mut [L]) {
    let [w, x, y, z] = [qpos[3], qpos[4], qpos[5], qpos[6]];
    let scale = L::splat(1.0) / ((w * w + x * x) + (y * y + z * z)).sqrt();
    qpos[3..7].copy_from_slice(&[w * scale, x * scale, y * scale, z * scale]);
}

impl<L: Lanes> Frame<L> {
    /// The root's frame, from a `qpos` whose quaternion has unit length.
    #[inline(always)]
    pub(super) fn of_root(qpos: &[L]) -> Self {
        Self::turned([qpos[3], qpos[4], qpos[5], qpos[6]], [L::splat(0.0); 3])
    }

    #[inline(always)]
    pub(super) fn of_child(&self, link: &Link, qpos: L) -> Self {
        let (sin, cos) = sin_cos(qpos - link.qpos0);
        let (x, y) = (self.rotate(splat(link.axes[0])), self.rotate(splat(link.axes[1])));
        let turned = [add_scaled(scaled(x, cos), sin, y), sub(scaled(y, cos), scaled(x, sin))];
        let pos = match link.anchor {
            Some(anchor) => self.transform(splat(anchor)),
            None => self.pos,
        };
        Self { axes: [turned[0], turned[1], cross(x, y)], pos }
    }
}

#[derive(Clone, Copy)]
pub(super) struct LinkState<L> {
    pub frame: Frame<L>,
    /// The motion of a unit turn of its hinge, which is MuJoCo's `cdof`.
    pub axis: Spatial<L>,
    pub vel: Spatial<L>,
    /// Its acceleration if `qacc` is zero, less gravity.
    bias: Spatial<L>,
}

impl<L: Lanes> LinkState<L> {
    pub(super) fn blank() -> Self {
        let (none, zero) = ([L::splat(0.0); 3], Spatial::zero());
        Self { frame: Frame { axes: [none; 3], pos: none }, axis: zero, vel: zero, bias: zero }
    }

    #[inline(always)]
    fn of_child(&self, link: &Link, qpos: L, qvel: L) -> Self {
        let frame = self.frame.of_child(link, qpos);
        let axis = Spatial::new(frame.axes[2], cross(frame.pos, frame.axes[2]));
        let (own, angvel) = (axis.times(qvel), self.vel.angular());
        let linear = add(cross(angvel, own.linear()), cross(self.vel.linear(), own.angular()));
        let bias = self.bias.plus(&Spatial::new(cross(angvel, own.angular()), linear));
        Self { frame, axis, vel: self.vel.plus(&own), bias }
    }
}

impl Mass {
    #[inline(always)]
    pub(super) fn placed<L: Lanes>(&self, frame: &Frame<L>, all: &Multipliers<L>) -> PlacedMass<L> {
        let (times, (first, second)) = (all[self.multiplier], self.thin_axes);
        let mut lack = outer(frame.rotate(splat(first)));
        if let Some(second) = second {
            lack = lack.plus(&outer(frame.rotate(splat(second))));
        }
        let round = Spatial::new([L::splat(self.largest_moment); 3], [L::splat(0.0); 3]);
        let inertia = Symmetric(round.minus(&lack).times(times).0);
        PlacedMass { mass: times * self.mass, centre: frame.transform(splat(self.centre)), inertia }
    }
}

#[inline(always)]
pub(super) fn position_and_velocity<L: Lanes>(model: &Model, data: &mut Data<L>) {
    let Data { state, links, .. } = data;
    let (frame, linvel) = (Frame::of_root(&state.root), state.qvel.root.linear());
    let angvel = frame.rotate(state.qvel.root.angular());
    let bias = Spatial::new([L::splat(0.0); 3], sub(cross(linvel, angvel), splat(model.gravity)));
    links[0] = LinkState { frame, axis: Spatial::zero(), vel: Spatial::new(angvel, linvel), bias };
    for (index, link) in model.links.iter().enumerate().skip(1) {
        links[index] =
            links[link.parent].of_child(link, state.angles[index], state.qvel.hinges[index]);
    }
}

#[inline(always)]
pub(super) fn rigid_costs<L: Lanes>(model: &Model, data: &mut Data<L>) {
    for ((link, state), cost) in model.links.iter().zip(&data.links).zip(&mut data.rigid) {
        if let Some(mass) = &link.mass {
            *cost = mass.placed(&state.frame, &data.multipliers).cost(&state.vel, &state.bias);
        }
    }
}
