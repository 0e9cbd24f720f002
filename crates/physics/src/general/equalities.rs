//! The rows of `connect`, `weld`, `joint` and `tendon` equalities.

use super::data::{Data, LinkState};
use super::plan::{Plan, narrowed};
use super::rows::{Between, Line, Place, Row, Tie};
use crate::constraint::Softness;
use crate::fields::Field;
use crate::geometry::{Vec3, add, cross, dot, scaled, sub};
use crate::mj_model::{EqualityType, MOST_TENDON_JOINTS, TendonPath};
use crate::quaternion::{Quat, inverse, product};
use crate::rigid::splat;
use evotab_math::lanes::{Bits, Lanes};

/// A point's acceleration if `qacc` is zero, less gravity.
#[inline(always)]
fn drift<L: Lanes>(link: &LinkState<L>, point: Vec3<L>) -> Vec3<L> {
    let arm = sub(point, link.origin);
    add(link.bias.at(arm), cross(link.vel.angular(), link.vel.at(arm)))
}

#[inline(always)]
fn pure<L: Lanes>([x, y, z]: Vec3<L>) -> Quat<L> {
    [L::splat(0.0), x, y, z]
}

/// A weld's error is the vector part of `before` `after`. This gives that of `before` `middle` `after`.
#[inline(always)]
fn sandwiched<L: Lanes>([before, after]: [Quat<L>; 2], middle: Quat<L>, scale: f32) -> Vec3<L> {
    let [_, x, y, z] = product(product(before, middle), after);
    scaled([x, y, z], L::splat(scale))
}

#[inline(always)]
fn push<L: Lanes>(
    data: &mut Data<L>,
    place: Place,
    mut line: Line<L>,
    (weight, spring): (L, L),
    lanes: L::Bits,
) {
    line.aref = line.aref + spring;
    data.rows.single.push(Row::pushing(place, line, weight, lanes).within(L::splat(f32::INFINITY)));
}

#[inline(always)]
fn between_bodies<L: Lanes>(
    plan: &Plan,
    data: &mut Data<L>,
    index: usize,
    is_weld: bool,
    lanes: L::Bits,
) {
    let ([moving, turning], one) = (&plan.equalities[index], L::splat(1.0));
    let [a, b, c, d, e, f, w, x, y, z, scale] = narrowed(plan.model.row(Field::EqData, index));
    let bodies = [plan.model.id(Field::EqObj1id, index), plan.model.id(Field::EqObj2id, index)];
    let anchors = if is_weld { [[d, e, f], [a, b, c]] } else { [[a, b, c], [d, e, f]] };
    let (first, second) = (data.bodies[bodies[0]], data.bodies[bodies[1]]);
    let points =
        [first.frame.transform(splat(anchors[0])), second.frame.transform(splat(anchors[1]))];
    let links = [plan.bodies[bodies[0]].link, plan.bodies[bodies[1]].link];
    if links[0] == links[1] {
        return;
    }
    let (own, other) = (data.links[links[0]], data.links[links[1]]);
    let between = Between::new([links[1], links[0]], [points[1], points[0]], &data.links);
    let relative = [L::splat(w), L::splat(x), L::splat(y), L::splat(z)];
    let ends = [inverse(second.quat), product(first.quat, relative)];
    let gap = sub(points[0], points[1]);
    let twist = sandwiched(ends, [one, one * 0.0, one * 0.0, one * 0.0], scale);
    let length = (dot(gap, gap) + dot(twist, twist)).sqrt();
    let rows = [data.rows.single.len(), data.rows.single.len() + if is_weld { 6 } else { 3 }];
    data.rows.ties.push(Tie { bodies, points, rows, pull: [L::splat(0.0); 3] });

    // Unlike a contact's, these rows allow for the acceleration that the velocities alone give.
    let (axes, drifts) = (
        super::data::Placed::<L>::world().frame.axes,
        sub(drift(&own, points[0]), drift(&other, points[1])),
    );
    for at in 0..3 {
        let mut line = between.pushing(axes[at], moving.b);
        line.aref = line.aref - drifts[at];
        push(data, between.place, line, moving.row_of_several(length, gap[at], one), lanes);
    }
    if !is_weld {
        return;
    }
    let (spins, half) = ([pure(own.vel.angular()), pure(other.vel.angular())], 0.5 * scale);
    let apart = pure(sub(own.vel.angular(), other.vel.angular()));
    let carried = sub(
        sandwiched(ends, product(apart, spins[0]), 0.5 * half),
        sandwiched(ends, product(spins[1], apart), 0.5 * half),
    );
    let drifts =
        add(carried, sandwiched(ends, pure(sub(own.bias.angular(), other.bias.angular())), half));
    let columns = [
        sandwiched(ends, pure(axes[0]), half),
        sandwiched(ends, pure(axes[1]), half),
        sandwiched(ends, pure(axes[2]), half),
    ];
    for at in 0..3 {
        let mut line = between.turning([columns[0][at], columns[1][at], columns[2][at]], turning.b);
        line.aref = line.aref - drifts[at];
        push(data, between.place, line, turning.row_of_several(length, twist[at], one), lanes);
    }
}

/// An equality's polynomial without its constant, and its slope.
#[inline(always)]
fn polynomial<L: Lanes>([_, b, c, d, e]: [f32; 5], x: L) -> [L; 2] {
    [(((x * e + d) * x + c) * x + b) * x, ((x * (4.0 * e) + 3.0 * d) * x + 2.0 * c) * x + b]
}

/// The first joint is a polynomial of the second, both measured from `qpos0`.
#[inline(always)]
fn between_joints<L: Lanes>(
    plan: &Plan,
    data: &mut Data<L>,
    index: usize,
    softness: &Softness,
    lanes: L::Bits,
) {
    let (factors, one) = (narrowed(plan.model.row(Field::EqData, index)), L::splat(1.0));
    let first = &plan.joints[plan.model.id(Field::EqObj1id, index)];
    let mut pos = data.arrays[Field::Qpos][first.qpos] - first.qpos0 - factors[0];
    let (mut place, mut entry, mut vel) =
        (Place::Joint(first.dof + 1), L::splat(0.0), data.arrays[Field::Qvel][first.dof]);
    if plan.model[Field::EqObj2id][index] >= 0.0 {
        let second = &plan.joints[plan.model.id(Field::EqObj2id, index)];
        let x = data.arrays[Field::Qpos][second.qpos] - second.qpos0;
        let [rise, slope] = polynomial(factors, x);
        (pos, entry) = (pos - rise, -slope);
        (place, vel) = (
            Place::Joints([first.dof as u8 + 1, second.dof as u8 + 1, 0, 0, 0, 0]),
            vel + entry * data.arrays[Field::Qvel][second.dof],
        );
    }
    push(
        data,
        place,
        Line::at_joints([one, entry], vel * -softness.b),
        softness.row(pos, one),
        lanes,
    );
}

/// The same for the lengths of two fixed tendons.
#[inline(always)]
fn between_tendons<L: Lanes>(
    plan: &Plan,
    data: &mut Data<L>,
    index: usize,
    softness: &Softness,
    lanes: L::Bits,
) {
    let (model, zero, one) = (&plan.model, L::splat(0.0), L::splat(1.0));
    let sides = [Field::EqObj1id, Field::EqObj2id].map(|field| {
        match &model.tendons[model.id(field, index)].path {
            TendonPath::Joints(all) if model[field][index] >= 0.0 => &all[..],
            _ => &[],
        }
    });
    let mut lengths = [zero; 2];
    for (length, side) in lengths.iter_mut().zip(sides) {
        for &(joint, share) in side {
            let joint = &plan.joints[joint];
            *length = *length + (data.arrays[Field::Qpos][joint.qpos] - joint.qpos0) * share as f32;
        }
    }
    let factors = narrowed(model.row(Field::EqData, index));
    let [rise, slope] = polynomial(factors, lengths[1]);
    let (mut links, mut line) = ([0; MOST_TENDON_JOINTS], Line::at_joints([zero; 2], zero));
    for (at, &(joint, share)) in sides.into_iter().flatten().enumerate() {
        let dof = plan.joints[joint].dof;
        let entry = if at < sides[0].len() { one } else { -slope } * share as f32;
        (links[at], line.wrench.0[at]) = (dof as u8 + 1, entry);
        line.aref = line.aref - entry * data.arrays[Field::Qvel][dof] * softness.b;
    }
    push(
        data,
        Place::Joints(links),
        line,
        softness.row(lengths[0] - factors[0] - rise, one),
        lanes,
    );
}

#[inline(always)]
pub(super) fn add_rows<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    for (index, [softness, _]) in plan.equalities.iter().enumerate() {
        let lanes = data.arrays[Field::EqActive][index].above(L::splat(0.0)) & data.live;
        match EqualityType::ALL[plan.model.id(Field::EqType, index)] {
            _ if !lanes.any() => {}
            EqualityType::Joint => between_joints(plan, data, index, softness, lanes),
            EqualityType::Tendon => between_tendons(plan, data, index, softness, lanes),
            kind => between_bodies(plan, data, index, kind == EqualityType::Weld, lanes),
        }
    }
}
