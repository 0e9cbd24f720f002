//! The arrays of `mjData` that a forward pass leaves. Only those that the task reads are worked out.
//! Those that start with `c` are in the world's axes, about the centre of mass of their body's tree.

use super::articulated::{along, passed_up};
use super::collision::Contact;
use super::data::{Data, Fields, Placed, includes};
use super::kinematics::shifted;
use super::plan::Plan;
use super::rows::{Place, Row, moved_wrench, total_wrench};
use super::solver;
use crate::algebra::Spatial;
use crate::fields::{Field, Slot, Stage};
use crate::geometry::{Vec3, add_scaled, scaled, sub, unrotate};
use crate::mj_model::{JointType, MOST_LISTED_CONTACTS, MjModel, Object, Sensor};
use crate::quaternion::{inverse, unit};
use crate::rigid::Frame;
use evotab_math::lanes::{Bits, Lanes};

/// What a call has to work out.
pub(super) struct Wanted {
    pub stage: Stage,
    fields: Fields,
    /// The bodies, geoms and sites whose frames are read.
    frames: Vec<Object>,
    pub sensors: Vec<usize>,
}

pub(super) fn note(fields: &mut Fields, field: Field) {
    fields[field as usize / 64] |= 1 << (field as usize % 64);
}

impl Wanted {
    pub(super) fn of(model: &MjModel, outputs: &[Slot]) -> Self {
        let stage = outputs.iter().map(|&it| model.stage_of(it)).max().unwrap_or(Stage::Position);
        let mut own =
            Self { stage, fields: Fields::default(), frames: Vec::new(), sensors: Vec::new() };
        for slot in outputs {
            let row = slot.index() / slot.field().about().columns.max(1);
            note(&mut own.fields, slot.field());
            match slot.field() {
                Field::Xpos | Field::Xquat | Field::Xmat => own.frames.push(Object::Body(row)),
                Field::Xipos | Field::Ximat => own.frames.push(Object::Inertial(row)),
                Field::GeomXpos | Field::GeomXmat => own.frames.push(Object::Geom(row)),
                Field::SiteXpos | Field::SiteXmat => own.frames.push(Object::Site(row)),
                Field::Sensordata => own.sensors.push(model.sensor_at(row)),
                _ => {}
            }
            own.frames.dedup();
            own.sensors.dedup();
        }
        let copies_centre = |&it: &usize| matches!(model.sensors[it], Sensor::Copy(slot) if slot.field() == Field::SubtreeCom);
        if own.has_any([Field::Cinert, Field::Cvel, Field::CfrcExt])
            || own.sensors.iter().any(copies_centre)
        {
            note(&mut own.fields, Field::SubtreeCom);
        }
        own
    }

    #[inline(always)]
    pub(super) fn has(&self, field: Field) -> bool {
        includes(&self.fields, field)
    }

    #[inline(always)]
    fn has_any<const N: usize>(&self, fields: [Field; N]) -> bool {
        fields.iter().any(|&it| self.has(it))
    }
}

impl<L: Lanes> Data<L> {
    /// The wrench that some rows put on the second of their two sides, about a point.
    #[inline(always)]
    fn wrench_of(&self, rows: &[Row<L>], second_link: usize, point: Vec3<L>) -> Spatial<L> {
        let Some(&Row { place: Place::Link(link) | Place::Links([_, link]), .. }) = rows.first()
        else {
            return Spatial::zero();
        };
        let wrench = moved_wrench(&total_wrench(rows), self.links[link].origin, point);
        if link == second_link { wrench } else { Spatial::zero().minus(&wrench) }
    }

    /// The wrench on a contact's second geom, about the point of contact. It is zero in the other lanes.
    #[inline(always)]
    pub(super) fn contact_wrench(&self, plan: &Plan, contact: &Contact<L>) -> Spatial<L> {
        let pair = &plan.pairs[contact.pair];
        let rows = if plan.is_elliptic && pair.condim > 1 {
            &self.rows.of_cones
        } else {
            &self.rows.single
        };
        let own = &rows[contact.rows[0]..contact.rows[1]];
        self.wrench_of(own, plan.geoms[pair.geoms[1]].link, contact.pos).masked(contact.lanes)
    }

    /// Calls `each` with a body, and a wrench from outside on it with the point that this is about.
    #[inline(always)]
    pub(super) fn external_forces(
        &self,
        plan: &Plan,
        mut each: impl FnMut(usize, Spatial<L>, Vec3<L>),
    ) {
        for body in (1..plan.bodies.len()).filter(|_| self.uses(Field::XfrcApplied)) {
            let origin = self.bodies[body].frame.pos;
            each(body, self.applied_to(plan, body, origin), origin);
        }
        for contact in self.collisions.contacts.iter() {
            let (wrench, [a, b]) =
                (self.contact_wrench(plan, contact), plan.pairs[contact.pair].geoms);
            let pos = Spatial::new(contact.pos, contact.pos).masked(contact.lanes).linear();
            each(plan.geoms[a].body, Spatial::zero().minus(&wrench), pos);
            each(plan.geoms[b].body, wrench, pos);
        }
        for tie in self.rows.ties.iter() {
            let side = usize::from(plan.bodies[tie.bodies[0]].link == 0);
            let (body, point) = (tie.bodies[side], tie.points[side]);
            let pull =
                Spatial::new([L::splat(0.0); 3], scaled(tie.pull, L::splat([1.0, -1.0][side])));
            let rows = &self.rows.single[tie.rows[0]..tie.rows[1]];
            let wrench = self.wrench_of(rows, plan.bodies[body].link, point).plus(&pull);
            each(body, wrench, point);
            each(tie.bodies[1 - side], Spatial::zero().minus(&wrench), tie.points[1 - side]);
        }
    }

    /// Adds to an array what each joint bears of `forces`, which it uses up.
    #[inline(always)]
    fn project_forces(&mut self, plan: &Plan, field: Field) {
        for (index, link) in plan.links.iter().enumerate().skip(1).rev() {
            let (state, force) = (&self.links[index], self.forces[index]);
            self.arrays[field][index - 1] =
                self.arrays[field][index - 1] + along(link, state, &force);
            self.forces[link.parent] =
                self.forces[link.parent].plus(&passed_up(link, state, force));
        }
    }
}

#[inline(always)]
pub(super) fn subtree_centres<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    data.arrays[Field::SubtreeCom].fill(L::splat(0.0));
    for (index, body) in plan.bodies.iter().enumerate().rev() {
        let (centre, mass) =
            (data.inertial(plan, index).frame.pos, data.arrays[Field::BodyMass][index]);
        let moment = add_scaled(data.arrays.row(Field::SubtreeCom, index), mass, centre);
        let above = crate::geometry::add(data.arrays.row(Field::SubtreeCom, body.parent), moment);
        data.arrays.put_row(Field::SubtreeCom, body.parent, above);
        // As in MuJoCo, the total is the model's own, even if the task has changed a mass.
        let total = plan.model[Field::BodySubtreemass][index] as f32;
        data.arrays.put_row(
            Field::SubtreeCom,
            index,
            if total < 1e-15 { centre } else { scaled(moment, L::splat(1.0 / total)) },
        );
    }
}

#[inline(always)]
fn frames<L: Lanes>(plan: &Plan, data: &mut Data<L>, wanted: &Wanted) {
    for &object in &wanted.frames {
        let (own, (row, [pos, mat])) = (
            data.place_of(plan, object).0,
            match object {
                Object::Body(row) => (row, [Field::Xpos, Field::Xmat]),
                Object::Inertial(row) => (row, [Field::Xipos, Field::Ximat]),
                Object::Geom(row) => (row, [Field::GeomXpos, Field::GeomXmat]),
                Object::Site(row) => (row, [Field::SiteXpos, Field::SiteXmat]),
            },
        );
        let [x, y, z] = own.frame.axes;
        data.arrays.put_row(pos, row, own.frame.pos);
        data.arrays.put_row(mat, row, [x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]]);
        if pos == Field::Xpos {
            data.arrays.put_row(Field::Xquat, row, own.quat);
        }
    }
    for (index, joint) in
        plan.joints.iter().enumerate().filter(|_| wanted.has_any([Field::Xanchor, Field::Xaxis]))
    {
        let link = data.links[joint.dof + if joint.kind <= JointType::Ball { 3 } else { 1 }];
        let mut axis = link.axis;
        // A ball joint's is its body's z axis before the joint has turned it.
        if joint.kind == JointType::Ball {
            let axes = [data.links[joint.dof + 1].axis, data.links[joint.dof + 2].axis, axis];
            let back = Placed::new(inverse(unit(data.arrays.at(Field::Qpos, joint.qpos))), axis);
            axis = Frame { axes, pos: link.origin }.rotate(back.frame.axes[2]);
        }
        data.arrays.put_row(Field::Xaxis, index, axis);
        if joint.kind != JointType::Slide {
            data.arrays.put_row(Field::Xanchor, index, link.origin);
        }
    }
}

#[inline(always)]
fn about_centres<L: Lanes>(plan: &Plan, data: &mut Data<L>, wanted: &Wanted) {
    subtree_centres(plan, data);
    for (index, body) in plan.bodies.iter().enumerate().skip(1) {
        let (centre, link) = (
            data.arrays.row(Field::SubtreeCom, plan.model.id(Field::BodyRootid, index)),
            &data.links[body.link],
        );
        if wanted.has(Field::Cvel) {
            data.arrays.put_row(Field::Cvel, index, shifted(&link.vel, sub(centre, link.origin)).0);
        }
        if wanted.has(Field::Cinert) {
            let mass = data.mass_of(plan, index, centre);
            let (inertia, [x, y, z]) = mass.about_origin();
            data.arrays.put(Field::Cinert, 10 * index, inertia.0);
            data.arrays.put(Field::Cinert, 10 * index + 6, [x, y, z, mass.mass]);
        }
    }
    if wanted.has(Field::CfrcExt) {
        let mut sums = data.arrays.take(Field::CfrcExt);
        sums.fill(L::splat(0.0));
        data.external_forces(
            plan,
            #[inline(always)]
            |body, wrench, point| {
                let centre =
                    data.arrays.row(Field::SubtreeCom, plan.model.id(Field::BodyRootid, body));
                for (sum, added) in sums[6 * body..]
                    .iter_mut()
                    .zip(moved_wrench(&wrench, point, centre).0)
                    .filter(|_| body != 0)
                {
                    *sum = *sum + added;
                }
            },
        );
        data.arrays.give_back(Field::CfrcExt, sums);
    }
}

#[inline(always)]
fn joint_forces<L: Lanes>(plan: &Plan, data: &mut Data<L>, wanted: &Wanted) {
    if wanted.has(Field::QfrcConstraint) {
        let Data { forces, rows, arrays, .. } = data;
        let qfrc = &mut arrays[Field::QfrcConstraint];
        forces.fill(Spatial::zero());
        qfrc.fill(L::splat(0.0));
        for row in rows.single.iter().chain(rows.of_cones.iter()) {
            let wrench = row.line.wrench.times(row.force);
            match row.place {
                Place::Joint(link) => qfrc[link - 1] = qfrc[link - 1] + wrench.0[0],
                Place::Joints(links) => {
                    for (at, link) in Place::joints(links) {
                        qfrc[link - 1] = qfrc[link - 1] + wrench.0[at];
                    }
                }
                Place::Link(link) => forces[link] = forces[link].plus(&wrench),
                Place::Links([a, b]) => {
                    (forces[a], forces[b]) = (
                        forces[a].minus(&row.line.on_other().times(row.force)),
                        forces[b].plus(&wrench),
                    )
                }
            }
        }
        data.project_forces(plan, Field::QfrcConstraint);
    }
    if wanted.has(Field::QfrcBias) {
        super::forward::inertial_forces(plan, data, super::plan::Links::MAX);
        for (force, cost) in data.forces.iter_mut().zip(&data.rigid) {
            *force = Spatial::zero().minus(&cost.force);
        }
        data.arrays[Field::QfrcBias].fill(L::splat(0.0));
        data.project_forces(plan, Field::QfrcBias);
    }
}

const LISTED: [Field; 5] = [
    Field::ContactGeom,
    Field::ContactDist,
    Field::ContactPos,
    Field::ContactFrame,
    Field::ContactForce,
];

/// Lists each lane's own contacts without gaps.
#[inline(always)]
fn list_contacts<L: Lanes>(plan: &Plan, data: &mut Data<L>, wanted: &Wanted) {
    let (mut count, zero) = (L::splat(0.0), L::splat(0.0));
    for field in LISTED.into_iter().filter(|&it| wanted.has(it)) {
        data.arrays[field].fill(zero);
    }
    for index in 0..data.collisions.contacts.len() {
        let contact = data.collisions.contacts[index];
        let (wrench, [a, b]) =
            (data.contact_wrench(plan, &contact), plan.pairs[contact.pair].geoms);
        let force = Spatial::new(
            unrotate(&contact.frame, wrench.linear()),
            unrotate(&contact.frame, wrench.angular()),
        );
        let rows = [
            &[L::splat(a as f32), L::splat(b as f32)][..],
            &[contact.dist],
            &contact.pos,
            contact.frame.as_flattened(),
            &force.0,
        ];
        for place in 0..=index.min(MOST_LISTED_CONTACTS - 1) {
            let here = contact.lanes & (count - place as f32).magnitude().below(L::splat(0.5));
            for (field, row) in
                LISTED.into_iter().zip(rows).filter(|it| here.any() && wanted.has(it.0))
            {
                for (own, &new) in data.arrays[field][place * row.len()..].iter_mut().zip(row) {
                    *own = L::select(here, new, *own);
                }
            }
        }
        count = count + L::splat(1.0).masked(contact.lanes);
    }
    data.arrays[Field::Ncon][0] = count;
}

#[inline(always)]
pub(super) fn fill<L: Lanes>(plan: &Plan, data: &mut Data<L>, wanted: &Wanted) {
    frames(plan, data, wanted);
    if wanted.has_any(LISTED) || wanted.has_any([Field::CfrcExt, Field::QfrcConstraint]) {
        solver::find_forces(&mut data.rows);
    }
    if wanted.has(Field::SubtreeCom) {
        out_of_line!(about_centres(plan, data, wanted));
    }
    if wanted.has(Field::Qacc) {
        data.arrays[Field::Qacc].copy_from_slice(&data.motion.qacc[1..]);
    }
    out_of_line!(joint_forces(plan, data, wanted));
    if wanted.has_any(LISTED) || wanted.has(Field::Ncon) {
        out_of_line!(list_contacts(plan, data, wanted));
    }
}
