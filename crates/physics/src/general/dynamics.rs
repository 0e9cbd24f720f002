//! The links' inertias, and the forces that come from no constraint and no actuator.

use super::data::{Data, Placed};
use super::plan::{Links, Plan, Spindle};
use crate::algebra::{Spatial, Symmetric};
use crate::fields::Field;
use crate::geometry::{Vec3, add, cross, dot, scaled, sub};
use crate::mj_model::JointType;
use crate::quaternion::{inverse, product, rotation_vector, unit};
use crate::rigid::{PlacedMass, outer, splat};
use evotab_math::lanes::{Bits, Lanes};
use std::f32::consts::PI;

#[inline(always)]
fn placed_mass<L: Lanes>(
    place: &Placed<L>,
    origin: Vec3<L>,
    mass: L,
    moments: Vec3<L>,
) -> PlacedMass<L> {
    let [x, y, z] = place.frame.axes;
    let inertia = outer(x)
        .times(moments[0])
        .plus(&outer(y).times(moments[1]))
        .plus(&outer(z).times(moments[2]));
    PlacedMass { mass, centre: sub(place.frame.pos, origin), inertia: Symmetric(inertia.0) }
}

/// The drag along or about one of a body's principal axes, in MuJoCo's model of it as a box.
#[derive(Clone, Copy)]
pub(super) struct Drag<L> {
    pub wrench: Spatial<L>,
    force: L,
    /// How the force falls as the velocity grows.
    pub damping: L,
}

impl<L: Lanes> Data<L> {
    /// A body's mass, with its centre measured from this origin.
    #[inline(always)]
    pub(super) fn mass_of(&self, plan: &Plan, body: usize, origin: Vec3<L>) -> PlacedMass<L> {
        let (mass, moments) =
            (self.arrays[Field::BodyMass][body], self.arrays.row(Field::BodyInertia, body));
        placed_mass(&self.inertial(plan, body), origin, mass, moments)
    }

    /// The same in fewer operations, for a body that is as easy to turn about all axes across one.
    #[inline(always)]
    fn mass_of_spindle(&self, body: usize, spindle: Spindle, origin: Vec3<L>) -> PlacedMass<L> {
        let (frame, Spindle { axis, across, extra, is_centred }) =
            (&self.bodies[body].frame, spindle);
        let mut inertia = outer(frame.rotate(splat(axis))).times(L::splat(extra)).0;
        for own in &mut inertia[..3] {
            *own = *own + across;
        }
        let mut centre = sub(frame.pos, origin);
        if !is_centred {
            centre = add(centre, frame.rotate(self.arrays.row(Field::BodyIpos, body)));
        }
        PlacedMass { mass: self.arrays[Field::BodyMass][body], centre, inertia: Symmetric(inertia) }
    }

    #[inline(always)]
    pub(super) fn drags(&self, plan: &Plan, body: usize) -> [Drag<L>; 6] {
        let (link, frame, zero) =
            (&self.links[plan.bodies[body].link], self.inertial(plan, body).frame, L::splat(0.0));
        let (mass, [a, b, c]) =
            (self.arrays[Field::BodyMass][body], self.arrays.row(Field::BodyInertia, body));
        let mut sides = [b + c - a, a + c - b, a + b - c];
        for side in &mut sides {
            *side = (side.at_least(L::splat(1e-15)) / mass * 6.0)
                .sqrt()
                .masked(mass.above(L::splat(1e-15)));
        }
        let (viscosity, density) = (plan.opt.viscosity as f32, plan.opt.density as f32);
        let (diameter, centre) =
            ((sides[0] + sides[1] + sides[2]) / 3.0, sub(frame.pos, link.origin));
        let mut all = [Drag { wrench: Spatial::zero(), force: zero, damping: zero }; 6];
        for (at, drag) in all.iter_mut().enumerate() {
            let (axis, [own, b, c]) =
                (frame.axes[at % 3], [sides[at % 3], sides[(at + 1) % 3], sides[(at + 2) % 3]]);
            let (wrench, viscous, dense) = if at < 3 {
                let fourths = (b * b) * (b * b) + (c * c) * (c * c);
                (
                    Spatial::new(axis, [zero; 3]),
                    diameter * diameter * diameter * PI,
                    own * fourths / 64.0,
                )
            } else {
                (Spatial::force_at(centre, axis), diameter * (3.0 * PI), b * c * 0.5)
            };
            let speed =
                wrench.dot(&link.vel) - dot(wrench.linear(), self.arrays.row(Field::Wind, 0));
            let (viscous, dense) = (viscous * viscosity, dense * density * speed.magnitude());
            *drag = Drag {
                wrench,
                force: -(viscous + dense) * speed,
                damping: viscous + dense + dense,
            };
        }
        all
    }

    /// `xfrc_applied`, about this origin.
    #[inline(always)]
    pub(super) fn applied_to(&self, plan: &Plan, body: usize, origin: Vec3<L>) -> Spatial<L> {
        let [x, y, z, i, j, k] = self.arrays.row(Field::XfrcApplied, body);
        let arm = sub(self.inertial(plan, body).frame.pos, origin);
        Spatial::new(add([i, j, k], cross(arm, [x, y, z])), [x, y, z])
    }
}

/// The force in each cost is that of gravity and of the link's own motion.
#[inline(always)]
pub(super) fn rigid_costs<L: Lanes>(plan: &Plan, data: &mut Data<L>, only: Links) {
    let is_reweighed = data.uses(Field::BodyMass) || data.uses(Field::BodyInertia);
    let is_reshaped = data.uses(Field::BodyInertia) || data.uses(Field::BodyIquat);
    for (index, body) in plan.bodies.iter().enumerate() {
        if body.link == 0 || only >> body.link & 1 == 0 {
            continue;
        }
        let link = &data.links[body.link];
        let mass = match body.spindle {
            Some(spindle) if !is_reshaped => data.mass_of_spindle(index, spindle, link.origin),
            _ => data.mass_of(plan, index, link.origin),
        };
        let (cost, own) = (mass.cost(&link.vel, &link.bias), &mut data.rigid[body.link]);
        if body.joints.is_empty() {
            own.add(&cost);
        } else {
            *own = cost;
        }
        // Such a body carries no other, so its link's inertia is all its own.
        if let (Some([mass, x, y, z]), true) = (body.simple, is_reweighed) {
            let mass =
                placed_mass(&data.bodies[index], link.origin, L::splat(mass), splat([x, y, z]));
            own.inertia = mass.cost(&link.vel, &link.bias).inertia;
        }
    }
}

/// Adds the forces of the fluid, of gravity compensation and of `xfrc_applied`.
#[inline(always)]
pub(super) fn body_forces<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let [is_pushed, is_compensated] =
        [data.uses(Field::XfrcApplied), data.uses(Field::BodyGravcomp)];
    if !is_pushed && !is_compensated && !plan.opt.has_fluid() {
        return;
    }
    for (index, body) in plan.bodies.iter().enumerate().filter(|it| it.1.link != 0) {
        let (origin, mut force) = (data.links[body.link].origin, data.rigid[body.link].force);
        if is_pushed {
            force = force.plus(&data.applied_to(plan, index, origin));
        }
        if is_compensated {
            let mass =
                data.arrays[Field::BodyMass][index] * data.arrays[Field::BodyGravcomp][index];
            let arm = sub(data.inertial(plan, index).frame.pos, origin);
            force = force.plus(&Spatial::force_at(arm, scaled(data.links[0].bias.linear(), mass)));
        }
        if plan.opt.has_fluid() {
            for drag in &data.drags(plan, index) {
                force = force.plus(&drag.wrench.times(drag.force));
            }
        }
        data.rigid[body.link].force = force;
    }
}

/// Starts `qfrc` from the springs, the dampers and `qfrc_applied`.
#[inline(always)]
pub(super) fn joint_forces<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let has_springs = data.uses(Field::JntStiffness);
    let Data { arrays, qfrc, damping, .. } = data;
    for dof in 0..plan.links.len() - 1 {
        damping[dof + 1] = arrays[Field::DofDamping][dof];
        qfrc[dof + 1] =
            arrays[Field::QfrcApplied][dof] - damping[dof + 1] * arrays[Field::Qvel][dof];
    }
    for (index, joint) in plan.joints.iter().enumerate().filter(|_| has_springs) {
        let (stiffness, own) = (arrays[Field::JntStiffness][index], &mut qfrc[joint.dof + 1..]);
        let straight = [3, 0, 1, 1][joint.kind as usize];
        for (at, qfrc) in (joint.qpos..).zip(&mut own[..straight]) {
            *qfrc = *qfrc - stiffness * (arrays[Field::Qpos][at] - arrays[Field::QposSpring][at]);
        }
        if joint.kind <= JointType::Ball && stiffness.magnitude().above(L::splat(0.0)).any() {
            let at = joint.qpos + straight;
            let turn = product(
                inverse(arrays.at(Field::QposSpring, at)),
                unit(arrays.at(Field::Qpos, at)),
            );
            for (qfrc, angle) in own[straight..].iter_mut().zip(rotation_vector(turn)) {
                *qfrc = *qfrc - stiffness * angle;
            }
        }
    }
}
