//! The tendons' springs, dampers and limits.

use super::data::Data;
use super::plan::Plan;
use super::rows::{Between, Line, Place, Row, Tie};
use crate::fields::Field;
use crate::geometry::{scaled, sub};
use crate::mj_model::{MOST_TENDON_JOINTS, Object, TendonPath};
use crate::quaternion::split;
use evotab_math::lanes::{Bits, Lanes};

/// Gives a tendon's length and its Jacobian, as a line whose aref is minus its velocity.
/// One between two sites also gets a tie, which pulls with a unit of force for now.
#[inline(always)]
fn measure<L: Lanes>(
    plan: &Plan,
    data: &mut Data<L>,
    path: &TendonPath,
) -> Option<(L, Place, Line<L>)> {
    let zero = L::splat(0.0);
    match path {
        TendonPath::Joints(joints) => {
            let (mut length, mut line) = (zero, Line::at_joints([zero; 2], zero));
            let mut links = [0; MOST_TENDON_JOINTS];
            for (at, &(joint, share)) in joints.iter().enumerate() {
                let (joint, share) = (&plan.joints[joint], share as f32);
                (links[at], line.wrench.0[at]) = (joint.dof as u8 + 1, L::splat(share));
                length = length + data.arrays[Field::Qpos][joint.qpos] * share;
                line.aref = line.aref - data.arrays[Field::Qvel][joint.dof] * share;
            }
            Some((length, Place::Joints(links), line))
        }
        &TendonPath::Sites([from, to]) => {
            let (from, to) =
                (data.place_of(plan, Object::Site(from)), data.place_of(plan, Object::Site(to)));
            let links = [plan.bodies[from.1].link, plan.bodies[to.1].link];
            let points = [from.0.frame.pos, to.0.frame.pos];
            let (way, length) = split(sub(points[1], points[0]));
            let between = Between::new(links, points, &data.links);
            if links[0] == links[1] {
                return None;
            }
            let (bodies, points) = ([to.1, from.1], [points[1], points[0]]);
            data.rows.ties.push(Tie { bodies, points, rows: [0; 2], pull: way });
            Some((length, between.place, between.pushing(way, 1.0)))
        }
        TendonPath::Winding => None,
    }
}

#[inline(always)]
fn exert<L: Lanes>(data: &mut Data<L>, place: Place, line: &Line<L>, force: L) {
    let wrench = line.wrench.times(force);
    match place {
        Place::Joint(link) => data.qfrc[link] = data.qfrc[link] + wrench.0[0],
        Place::Joints(links) => {
            for (at, link) in Place::joints(links) {
                data.qfrc[link] = data.qfrc[link] + wrench.0[at];
            }
        }
        Place::Link(link) => data.rigid[link].force = data.rigid[link].force.plus(&wrench),
        Place::Links([a, b]) => {
            data.rigid[a].force = data.rigid[a].force.minus(&line.on_other().times(force));
            data.rigid[b].force = data.rigid[b].force.plus(&wrench);
        }
    }
}

#[inline(always)]
pub(super) fn add_forces_and_rows<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let zero = L::splat(0.0);
    for (tendon, softness) in &plan.tendons {
        let Some((length, place, line)) = measure(plan, data, &tendon.path) else { continue };
        let [low, high] = [L::splat(tendon.slack[0] as f32), L::splat(tendon.slack[1] as f32)];
        let spring = (length.at_least(low).at_most(high) - length) * tendon.stiffness as f32;
        let (force, first) = (spring + line.aref * tendon.damping as f32, data.rows.single.len());
        exert(data, place, &line, force);
        let ends = tendon.range.filter(|_| plan.has_limits).into_iter().flatten();
        for (way, end) in [1.0, -1.0].into_iter().zip(ends) {
            let pos = (length - end as f32) * way - softness.margin;
            let lanes = pos.below(zero) & data.live;
            if lanes.any() {
                let (weight, spring) = softness.row(pos, L::splat(1.0));
                let mut own = Line::at_joints([zero; 2], zero).plus(L::splat(way), &line);
                own.aref = own.aref * softness.b + spring;
                data.rows.single.push(Row::pushing(place, own, weight, lanes));
            }
        }
        if let (TendonPath::Sites(_), Some(tie)) = (&tendon.path, data.rows.ties.last_mut()) {
            (tie.rows, tie.pull) = ([first, data.rows.single.len()], scaled(tie.pull, force));
        }
    }
}
