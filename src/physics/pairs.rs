//! Links that touch each other. Such a row joins two frames, so it is kept over the joints.

use super::frames::{Frame, each_mover};
use super::model::{Capsule, Model, Pair};
use super::rows::Pivoting;
use super::xy::Xy;
use super::{Flags, Group};
use crate::math::lanes::{Bits, Lanes};
use crate::math::stats::sum;
use std::array::from_fn;

/// The x, the y and the depth.
type Vector = [Group; 3];

/// Axes closer than this cross, and are pushed apart in depth.
const CROSSING: f32 = 1e-5;
/// Within this angle, MuJoCo gives two capsules two contacts.
const PARALLEL: f32 = 1e-4;

pub(super) struct Row {
    /// The row's acceleration for a unit of each joint's.
    pub jacobian: Vec<Group>,
    pub weight: Group,
    pub target: Group,
    near: Flags,
    pub live: Flags,
}

/// Those that any lane is near.
#[derive(Default)]
pub(super) struct PairRows {
    pub rows: Vec<Row>,
    centres: Vec<Xy<Group>>,
}

/// A point on each of two axes, in some lanes.
struct Meeting {
    points: [Vector; 2],
    /// The normal, if the two are one point.
    otherwise: Vector,
    lanes: Flags,
}

fn dot(a: Vector, b: Vector) -> Group {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn plus(base: Vector, factor: Group, step: Vector) -> Vector {
    from_fn(|axis| base[axis] + factor * step[axis])
}

fn over(vector: Vector, divisor: Group) -> Vector {
    vector.map(|part| part / divisor)
}

fn cross(a: Vector, b: Vector) -> Vector {
    let term = |first: usize, second: usize| a[first % 3] * b[second % 3];
    from_fn(|axis| term(axis + 1, axis + 2) - term(axis + 2, axis + 1))
}

/// The nearest points of two segments, each given by its centre and half its length. Where they
/// are parallel, those at each end of their overlap; the flags say where.
fn nearest([(a, along_a), (b, along_b)]: [(Vector, Vector); 2]) -> ([[Vector; 2]; 2], Flags) {
    let (one, tiny) = (Group::splat(1.0), Group::splat(1e-30));
    let (apart, across) = (plus(b, -one, a), cross(along_a, along_b));
    let (aa, ab, bb) = (dot(along_a, along_a), dot(along_a, along_b), dot(along_b, along_b));
    let (ahead_a, ahead_b) = (dot(along_a, apart), dot(along_b, apart));
    let share = |part: Group, whole: Group| (part / whole.at_least(tiny)).within(one);
    let are_parallel = dot(across, across).below(aa * bb * (PARALLEL * PARALLEL));
    let on_a = share(dot(cross(apart, along_b), across), dot(across, across));
    let from = |on_a: Group| {
        let on_b = share(ab * on_a - ahead_b, bb);
        [plus(a, share(ab * on_b + ahead_a, aa), along_a), plus(b, on_b, along_b)]
    };
    ([from(Group::select(are_parallel, one, on_a)), from(-one)], are_parallel)
}

/// The two tangents that MuJoCo chooses.
fn tangents(model: &Model, normal: Vector) -> [Vector; 2] {
    let [y, z] = [1, 2].map(|axis| model.world_axes[axis].map(Group::splat));
    let is_across_y = dot(normal, y).magnitude().below(Group::splat(0.5));
    let hint = from_fn(|axis| Group::select(is_across_y, y[axis], z[axis]));
    let first = plus(hint, -dot(normal, hint), normal);
    let first = over(first, dot(first, first).sqrt());
    [first, cross(normal, first)]
}

impl PairRows {
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        model: &Model,
        frames: &[Frame<Group>],
        speeds: &[Group],
        lanes: Flags,
    ) {
        if model.pairs.is_empty() {
            return;
        }
        self.rows.clear();
        self.centres.resize(model.capsules.len(), Xy::zero());
        for (centre, capsule) in self.centres.iter_mut().zip(&model.capsules) {
            *centre = frames[capsule.frame].place_of(capsule.centre);
        }
        for pair in &model.pairs {
            let apart = self.centres[pair.capsules[1]] - self.centres[pair.capsules[0]];
            let close = apart.dot(apart).below(Group::splat(pair.reach)) & lanes;
            if close.any() {
                self.add(model, pair, frames, speeds, close);
            }
        }
    }

    #[inline(never)]
    fn add(
        &mut self,
        model: &Model,
        pair: &Pair,
        frames: &[Frame<Group>],
        speeds: &[Group],
        close: Flags,
    ) {
        let (points, are_parallel) = nearest(pair.capsules.map(|index| {
            let Capsule { frame, half, depths, .. } = model.capsules[index];
            let (centre, half) = (self.centres[index], frames[frame].turned(half));
            (
                [centre.x, centre.y, Group::splat(depths[0])],
                [half.x, half.y, Group::splat(depths[1])],
            )
        }));
        let fallback =
            |axis| [[0.0, 0.0, 1.0], model.world_axes[0]].map(|it| Group::splat(it[axis]));
        let otherwise =
            from_fn(|axis| Group::select(are_parallel, fallback(axis)[1], fallback(axis)[0]));
        for (points, lanes) in points.into_iter().zip([close, close & are_parallel]) {
            if lanes.any() {
                self.add_contact(
                    model,
                    pair,
                    (frames, speeds),
                    Meeting { points, otherwise, lanes },
                );
            }
        }
    }

    fn add_contact(
        &mut self,
        model: &Model,
        pair: &Pair,
        (frames, speeds): (&[Frame<Group>], &[Group]),
        meeting: Meeting,
    ) {
        let Meeting { points: [from, to], otherwise, lanes } = meeting;
        let (contact, one) = (&pair.contact, Group::splat(1.0));
        let [first, second] = pair.capsules.map(|index| &model.capsules[index]);
        let apart = plus(to, -one, from);
        let length = dot(apart, apart).sqrt();
        let distance = length - (first.radius + second.radius);
        let near = distance.below(Group::splat(contact.softness.margin)) & lanes;
        if !near.any() {
            return;
        }
        let (meet, normal) = (length.below(Group::splat(CROSSING)), over(apart, length));
        let normal = from_fn(|axis| Group::select(meet, otherwise[axis], normal[axis]));
        let [x, y, _] = plus(from, distance * 0.5 + first.radius, normal);
        let spread = contact.spread(Group::splat(contact.friction[0]));
        let (weight, resting) = contact.softness.at(distance - contact.softness.margin, spread);

        let mut add_row = |push: Vector, twist: Group| {
            let mut jacobian = vec![Group::splat(0.0); speeds.len()];
            for (capsule, sign) in [(first, -1.0), (second, 1.0)] {
                each_mover(model, frames, (capsule.frame, Xy { x, y }), |joint, speed, spin| {
                    let rate = speed.x * push[0] + speed.y * push[1] + twist * spin;
                    jacobian[joint] = jacobian[joint] + (rate * sign).masked(near);
                });
            }
            let target =
                (resting - product(&jacobian, speeds) * contact.softness.damping).masked(near);
            self.rows.push(Row { jacobian, weight, target, near, live: Flags::splat(0) });
        };
        if contact.condim == 1 {
            return add_row(normal, Group::splat(0.0));
        }
        let (tangents, [sliding, torsional, rolling]) = (tangents(model, normal), contact.friction);
        let twists = [normal[2] * torsional, tangents[0][2] * rolling, tangents[1][2] * rolling];
        for sign in [1.0, -1.0] {
            for tangent in tangents {
                add_row(plus(normal, Group::splat(sign * sliding), tangent), Group::splat(0.0));
            }
            for twist in twists.into_iter().take(usize::from(contact.condim - 3)) {
                add_row(normal, twist * sign);
            }
        }
    }

    /// Gives the lanes that have a live row.
    #[inline(always)]
    pub(super) fn choose(&mut self, accelerations: &[Group], pivoting: &mut Pivoting) -> Flags {
        self.rows.iter_mut().fold(Flags::splat(0), |any, row| {
            let wanted = product(&row.jacobian, accelerations).below(row.target) & row.near;
            pivoting.choose(&mut row.live, wanted);
            any | row.live
        })
    }
}

fn product(jacobian: &[Group], rates: &[Group]) -> Group {
    sum(jacobian.iter().zip(rates).map(|(&part, &rate)| part * rate))
}
