//! Where each body is, and how each link moves.

use super::data::{Data, LinkState, Placed};
use super::plan::{Attachment, Joint, Links, Plan};
use crate::algebra::Spatial;
use crate::fields::Field;
use crate::geometry::{Vec3, add, add_scaled, cross, scaled, sub};
use crate::mj_model::{JointType, Object};
use crate::quaternion::{Quat, about, product, unit};
use crate::rigid::splat;
use evotab_math::lanes::Lanes;

#[inline(always)]
fn rotated<L: Lanes>([w, x, y, z]: Quat<L>, vector: Vec3<L>) -> Vec3<L> {
    let twice = scaled(cross([x, y, z], vector), L::splat(2.0));
    add(add_scaled(vector, w, twice), cross([x, y, z], twice))
}

impl<L: Lanes> Data<L> {
    /// Moves a body by one of its joints, and places that joint's links.
    #[inline(always)]
    fn follow(&mut self, (index, joint): (usize, &Joint), pos: &mut Vec3<L>, quat: &mut Quat<L>) {
        let origin = match joint.anchor {
            Some(anchor) => add(*pos, rotated(*quat, splat(anchor))),
            None => *pos,
        };
        let (links, qpos) =
            (&mut self.links[joint.dof + 1..], self.arrays[Field::Qpos][joint.qpos] - joint.qpos0);
        if joint.kind == JointType::Ball {
            *quat = product(*quat, unit(self.arrays.at(Field::Qpos, joint.qpos)));
            for (link, axis) in links.iter_mut().zip(Placed::new(*quat, origin).frame.axes) {
                (link.origin, link.axis) = (origin, axis);
            }
        } else {
            (links[0].origin, links[0].axis) = (origin, rotated(*quat, splat(joint.axis)));
        }
        if joint.kind == JointType::Slide {
            *pos = add_scaled(*pos, qpos, links[0].axis);
            links[0].origin = *pos;
            return self.arrays.put_row(Field::Xanchor, index, origin);
        }
        if joint.kind == JointType::Hinge {
            *quat = product(*quat, about(splat(joint.axis), qpos));
        }
        if let Some(anchor) = joint.anchor {
            *pos = sub(origin, rotated(*quat, splat(anchor)));
        }
    }

    #[inline(always)]
    fn place_free(&mut self, joint: &Joint) -> Placed<L> {
        let origin = self.arrays.at(Field::Qpos, joint.qpos);
        let own = Placed::new(unit(self.arrays.at(Field::Qpos, joint.qpos + 3)), origin);
        let axes = [Placed::world().frame.axes, own.frame.axes];
        for (link, &axis) in self.links[joint.dof + 1..].iter_mut().zip(axes.as_flattened()) {
            (link.origin, link.axis) = (origin, axis);
        }
        own
    }

    /// A body's centre of mass and its principal axes.
    #[inline(always)]
    pub(super) fn inertial(&self, plan: &Plan, body: usize) -> Placed<L> {
        let (attachment, mut own) = (plan.bodies[body].mass, self.bodies[body]);
        if attachment != Attachment::AtBody {
            own.frame.pos = own.frame.transform(self.arrays.row(Field::BodyIpos, body));
        }
        if attachment == Attachment::Anyhow {
            own = Placed::new(
                product(own.quat, self.arrays.row(Field::BodyIquat, body)),
                own.frame.pos,
            );
        }
        own
    }

    /// Gives the frame of an object, and its body.
    #[inline(always)]
    pub(super) fn place_of(&self, plan: &Plan, object: Object) -> (Placed<L>, usize) {
        out_of_line!({
            let (body, attachment, pos, quat) = match object {
                Object::Body(body) => return (self.bodies[body], body),
                Object::Inertial(body) => return (self.inertial(plan, body), body),
                Object::Geom(at) => {
                    let (geom, [w, x, y, z]) = (&plan.geoms[at], plan.geoms[at].quat);
                    let quat = [L::splat(w), L::splat(x), L::splat(y), L::splat(z)];
                    (geom.body, geom.attachment, self.arrays.row(Field::GeomPos, at), quat)
                }
                Object::Site(at) => {
                    let (pos, quat) =
                        (self.arrays.row(Field::SitePos, at), self.arrays.row(Field::SiteQuat, at));
                    (plan.model.id(Field::SiteBodyid, at), plan.sites[at], pos, quat)
                }
            };
            let mut own = self.bodies[body];
            match attachment {
                Attachment::AtBody => {}
                Attachment::AtMass => own = self.inertial(plan, body),
                Attachment::Unturned => own.frame.pos = own.frame.transform(pos),
                Attachment::Anyhow => {
                    own = Placed::new(product(own.quat, quat), own.frame.transform(pos))
                }
            }
            (own, body)
        })
    }
}

#[inline(always)]
pub(super) fn positions<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    for index in 1..plan.bodies.len() {
        let body = &plan.bodies[index];
        if body.link == 0 && !data.is_first_pass {
            continue;
        }
        let joints = &plan.joints[body.joints.clone()];
        data.bodies[index] = if let Some(mocap) = body.mocap {
            Placed::new(
                unit(data.arrays.row(Field::MocapQuat, mocap)),
                data.arrays.row(Field::MocapPos, mocap),
            )
        } else if let [joint @ Joint { kind: JointType::Free, .. }] = joints {
            data.place_free(joint)
        } else {
            let parent = &data.bodies[body.parent];
            let mut pos = parent.frame.transform(data.arrays.row(Field::BodyPos, index));
            let mut quat = parent.quat;
            if body.is_turned || data.uses(Field::BodyQuat) {
                quat = unit(product(quat, data.arrays.row(Field::BodyQuat, index)));
            }
            for joint in body.joints.clone().zip(joints) {
                data.follow(joint, &mut pos, &mut quat);
            }
            Placed::new(quat, pos)
        };
    }
    for (index, link) in plan.links.iter().enumerate().filter(|it| it.1.is_shifted) {
        data.links[index].offset = sub(data.links[index].origin, data.links[link.parent].origin);
    }
}

/// The same motion, about a point that is this far from its origin.
#[inline(always)]
pub(super) fn shifted<L: Lanes>(motion: &Spatial<L>, offset: Vec3<L>) -> Spatial<L> {
    Spatial::new(motion.angular(), motion.at(offset))
}

/// Works out `only` these links, which must include their ancestors.
#[inline(always)]
pub(super) fn velocities<L: Lanes>(plan: &Plan, data: &mut Data<L>, only: Links) {
    let none = [L::splat(0.0); 3];
    let gravity = if plan.has_gravity { data.arrays.row(Field::Gravity, 0) } else { none };
    data.links[0].bias = Spatial::new(none, sub(none, gravity));
    for index in 1..plan.links.len() {
        if only >> index & 1 == 0 {
            continue;
        }
        let link = &plan.links[index];
        let (LinkState { mut vel, mut bias, .. }, LinkState { offset, axis, .. }) =
            (data.links[link.parent], data.links[index]);
        if link.is_shifted {
            (vel, bias) = (shifted(&vel, offset), shifted(&bias, offset));
        }
        let own = scaled(axis, data.arrays[Field::Qvel][index - 1]);
        // The three links of a ball joint have one origin, so only the angular part can differ.
        let (spin, [angular, linear]) =
            (cross(data.links[link.carrier].vel.angular(), own), [vel.angular(), vel.linear()]);
        let state = &mut data.links[index];
        if link.turns {
            state.bias = bias.plus(&Spatial::new(spin, cross(linear, own)));
            state.vel = Spatial::new(add(angular, own), linear);
        } else {
            state.bias = Spatial::new(bias.angular(), add(bias.linear(), spin));
            state.vel = Spatial::new(angular, add(linear, own));
        }
    }
}
