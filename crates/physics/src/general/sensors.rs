//! `sensordata`.

use super::data::{Data, Placed};
use super::outputs::{Wanted, subtree_centres};
use super::plan::{Plan, narrowed};
use super::rays::inside;
use super::rows::moved_wrench;
use super::solver;
use crate::algebra::Spatial;
use crate::fields::{Field, Stage};
use crate::geometry::{Vec3, add, add_scaled, cross, dot, scaled, sub, unrotate};
use crate::mj_model::{GeomType, Object, Quantity, Sensor};
use crate::quaternion::{Quat, inverse, product, unit};
use evotab_math::lanes::Lanes;

impl<L: Lanes> Data<L> {
    /// The normal forces of the contacts of a site's body whose outward normals meet the site.
    #[inline(always)]
    fn touch(&self, plan: &Plan, site: usize) -> L {
        let ((Placed { frame, .. }, body), mut sum) =
            (self.place_of(plan, Object::Site(site)), L::splat(0.0));
        let (kind, size) = (
            GeomType::ALL[plan.model.id(Field::SiteType, site)],
            narrowed(plan.model.row(Field::SiteSize, site)),
        );
        for contact in self.collisions.contacts.iter() {
            let Some(side) =
                plan.pairs[contact.pair].geoms.iter().position(|&it| plan.geoms[it].body == body)
            else {
                continue;
            };
            let outwards = scaled(contact.frame[0], L::splat(if side == 0 { 1.0 } else { -1.0 }));
            let ray = [
                unrotate(&frame.axes, sub(contact.pos, frame.pos)),
                unrotate(&frame.axes, outwards),
            ];
            let force = dot(self.contact_wrench(plan, contact).linear(), contact.frame[0]);
            sum = sum + force.masked(inside(kind, size, ray).is_some() & contact.lanes);
        }
        sum
    }

    /// The wrench with which its parent holds a body and all that this carries, about a point.
    #[inline(always)]
    fn holding_wrench(&self, plan: &Plan, body: usize, point: Vec3<L>) -> Spatial<L> {
        let (subtree, mut sum) = (&plan.bodies[body].subtree, Spatial::zero());
        for own in subtree.clone() {
            let index = plan.bodies[own].link;
            let (link, acc) =
                (&self.links[index], self.links[index].bias.plus(&self.motion.links[index]));
            let inertial = self.mass_of(plan, own, link.origin).cost(&link.vel, &acc).force;
            sum = sum.minus(&moved_wrench(&inertial, link.origin, point));
        }
        self.external_forces(
            plan,
            #[inline(always)]
            |own, wrench, at| {
                if subtree.contains(&own) {
                    sum = sum.minus(&moved_wrench(&wrench, at, point));
                }
            },
        );
        sum
    }

    /// A quantity other than a quaternion, in the world's axes.
    #[inline(always)]
    fn vector(&self, plan: &Plan, quantity: Quantity, (own, body): &(Placed<L>, usize)) -> Vec3<L> {
        out_of_line!({
            let index = plan.bodies[*body].link;
            let (link, arm) = (&self.links[index], sub(own.frame.pos, self.links[index].origin));
            let acc = link.bias.plus(&self.motion.links[index]);
            match quantity {
                Quantity::Pos | Quantity::Quat => own.frame.pos,
                Quantity::Axis(axis) => own.frame.axes[axis],
                Quantity::LinVel => link.vel.at(arm),
                Quantity::AngVel => link.vel.angular(),
                Quantity::LinAcc => add(acc.at(arm), cross(link.vel.angular(), link.vel.at(arm))),
                Quantity::AngAcc => acc.angular(),
                Quantity::Magnetic => self.arrays.row(Field::Magnetic, 0),
                Quantity::Force | Quantity::Torque => {
                    let wrench = self.holding_wrench(plan, *body, own.frame.pos);
                    if quantity == Quantity::Force { wrench.linear() } else { wrench.angular() }
                }
            }
        })
    }

    #[inline(always)]
    fn frame_sensor(
        &self,
        plan: &Plan,
        quantity: Quantity,
        object: Object,
        reference: Option<Object>,
    ) -> Quat<L> {
        let own = self.place_of(plan, object);
        let mut vector = self.vector(plan, quantity, &own);
        let mut quat = own.0.quat;
        if let (Some(reference), false) =
            (reference, matches!(quantity, Quantity::LinAcc | Quantity::AngAcc))
        {
            let other = self.place_of(plan, reference);
            if !matches!(quantity, Quantity::Axis(_)) {
                vector = sub(vector, self.vector(plan, quantity, &other));
            }
            if quantity == Quantity::LinVel {
                let spin = self.vector(plan, Quantity::AngVel, &other);
                vector = add(vector, cross(sub(own.0.frame.pos, other.0.frame.pos), spin));
            }
            (vector, quat) =
                (unrotate(&other.0.frame.axes, vector), product(inverse(other.0.quat), quat));
        }
        if quantity == Quantity::Quat { quat } else { padded(vector) }
    }

    #[inline(always)]
    fn subtree_velocity(&self, plan: &Plan, body: usize) -> Vec3<L> {
        let mut momentum = [L::splat(0.0); 3];
        for own in plan.bodies[body].subtree.clone() {
            let velocity = self.vector(plan, Quantity::LinVel, &(self.inertial(plan, own), own));
            momentum = add_scaled(momentum, self.arrays[Field::BodyMass][own], velocity);
        }
        scaled(momentum, L::splat(1.0 / (plan.model[Field::BodySubtreemass][body] as f32 + 1e-15)))
    }
}

#[inline(always)]
fn padded<L: Lanes>([x, y, z]: Vec3<L>) -> Quat<L> {
    [x, y, z, L::splat(0.0)]
}

#[inline(always)]
pub(super) fn sense<L: Lanes>(plan: &Plan, data: &mut Data<L>, wanted: &Wanted) {
    if wanted.stage == Stage::Force {
        solver::find_forces(&mut data.rows);
    }
    if wanted.has(Field::SubtreeCom) {
        subtree_centres(plan, data);
    }
    for &index in &wanted.sensors {
        let (model, sensor) = (&plan.model, plan.model.sensors[index]);
        let (first, count) = (model.id(Field::SensorAdr, index), model.id(Field::SensorDim, index));
        let mut numbers = [L::splat(0.0); 4];
        match sensor {
            Sensor::Copy(slot) => numbers[..count]
                .copy_from_slice(&data.arrays[slot.field()][slot.index()..][..count]),
            Sensor::BallQuat(at) => numbers = unit(data.arrays.at(Field::Qpos, at)),
            Sensor::Frame(quantity, object, reference) => {
                numbers = data.frame_sensor(plan, quantity, object, reference)
            }
            Sensor::Local(quantity, site) => {
                let own = data.place_of(plan, Object::Site(site));
                numbers = padded(unrotate(&own.0.frame.axes, data.vector(plan, quantity, &own)));
            }
            Sensor::Touch(site) => numbers[0] = data.touch(plan, site),
            Sensor::Range(site) => numbers[0] = out_of_line!(data.range(plan, site)),
            Sensor::SubtreeLinVel(body) => numbers = padded(data.subtree_velocity(plan, body)),
            Sensor::Unsupported => continue,
        }
        let is_unit = matches!(
            sensor,
            Sensor::BallQuat(_) | Sensor::Frame(Quantity::Quat | Quantity::Axis(_), ..)
        );
        let cutoff =
            Some(model[Field::SensorCutoff][index] as f32).filter(|it| *it > 0.0 && !is_unit);
        for (own, number) in
            data.arrays[Field::Sensordata][first..][..count].iter_mut().zip(numbers)
        {
            *own = number.within(L::splat(cutoff.unwrap_or(f32::INFINITY)));
        }
    }
}
