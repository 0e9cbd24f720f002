//! The rows of the joints' limits and of their dry friction.

use super::data::Data;
use super::plan::{Joint, Plan};
use super::rows::{Between, Line, Place, Row};
use crate::constraint::Softness;
use crate::fields::Field;
use crate::geometry::scaled;
use crate::mj_model::JointType;
use crate::quaternion::{rotation_vector, split, unit};
use evotab_math::lanes::{Bits, Lanes};

/// A ball joint's limit is on the whole angle of its rotation, whatever the axis.
#[inline(always)]
fn ball_limit<L: Lanes>(
    plan: &Plan,
    data: &mut Data<L>,
    joint: &Joint,
    (most, softness): (f32, &Softness),
) {
    let ([x, y, z], angle) = split(rotation_vector(unit(data.arrays.at(Field::Qpos, joint.qpos))));
    let pos = L::splat(most - softness.margin) - angle;
    let lanes = pos.below(L::splat(0.0)) & data.live;
    if lanes.any() {
        let (first, last) = (joint.dof + 1, &data.links[joint.dof + 3]);
        let axes = [data.links[first].axis, data.links[first + 1].axis, last.axis];
        let axis = crate::rigid::Frame { axes, pos: last.origin }.rotate([x, y, z]);
        let between =
            Between::new([plan.links[first].parent, first + 2], [last.origin; 2], &data.links);
        let (mut line, (weight, spring)) = (
            between.turning(scaled(axis, L::splat(-1.0)), softness.b),
            softness.row(pos, L::splat(1.0)),
        );
        line.aref = line.aref + spring;
        data.rows.single.push(Row::pushing(between.place, line, weight, lanes));
    }
}

#[inline(always)]
pub(super) fn add_rows<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let has_friction = plan.has_frictionloss && data.uses(Field::DofFrictionloss);
    for (dof, link) in plan.links[1..].iter().enumerate().filter(|_| has_friction) {
        let largest = data.arrays[Field::DofFrictionloss][dof];
        let lanes = largest.above(zero) & data.live;
        if lanes.any() {
            let line =
                Line::at_joints([one, zero], data.arrays[Field::Qvel][dof] * -link.friction.b);
            let row =
                Row::pushing(Place::Joint(dof + 1), line, link.friction.row(zero, one).0, lanes);
            data.rows.single.push(row.within(largest.masked(lanes)));
        }
    }
    for joint in &plan.joints {
        let Some((range, softness)) = &joint.limit else { continue };
        if joint.kind == JointType::Ball {
            out_of_line!(ball_limit(plan, data, joint, (range.high, softness)));
            continue;
        }
        // A range that is narrower than its margins has both its limits at once.
        for (way, end) in [(1.0, range.low), (-1.0, range.high)] {
            let pos = (data.arrays[Field::Qpos][joint.qpos] - end) * way - softness.margin;
            let lanes = pos.below(zero) & data.live;
            if lanes.any() {
                let (weight, spring) = softness.row(pos, one);
                let aref = spring - data.arrays[Field::Qvel][joint.dof] * (way * softness.b);
                let line = Line::at_joints([L::splat(way), zero], aref);
                data.rows.single.push(Row::pushing(
                    Place::Joint(joint.dof + 1),
                    line,
                    weight,
                    lanes,
                ));
            }
        }
    }
}
