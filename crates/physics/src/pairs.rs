//! Links that touch each other. Such a row joins two frames, so it is kept over the joints.

use super::frames::{Frame, each_mover};
use super::model::{Capsule, Model, Pair};
use super::rows::Pivoting;
use super::xy::Xy;
use evotab_math::lanes::{Bits, Lanes};
use std::array::from_fn;

/// The x, the y and the depth.
type Vector<L> = [L; 3];

/// Axes closer than this cross, and are pushed apart in depth.
const CROSSING: f32 = 1e-5;
/// Within this angle, MuJoCo gives two capsules two contacts.
const PARALLEL: f32 = 1e-4;

pub(super) struct Row<L: Lanes> {
    /// The row's acceleration for a unit of each joint's.
    pub jacobian: Vec<L>,
    pub weight: L,
    pub target: L,
    near: L::Bits,
    pub live: L::Bits,
}

/// Those that any lane is near.
pub(super) struct PairRows<L: Lanes> {
    pub rows: Vec<Row<L>>,
    centres: Vec<Centre<L>>,
}

#[derive(Clone)]
#[repr(align(64))]
struct Centre<L>(Xy<L>);

/// A point on each of two axes, in some lanes.
struct Meeting<L: Lanes> {
    points: [Vector<L>; 2],
    /// The normal, if the two are one point.
    otherwise: Vector<L>,
    lanes: L::Bits,
}

#[inline(always)]
fn dot<L: Lanes>(a: Vector<L>, b: Vector<L>) -> L {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn plus<L: Lanes>(base: Vector<L>, factor: L, step: Vector<L>) -> Vector<L> {
    [base[0] + factor * step[0], base[1] + factor * step[1], base[2] + factor * step[2]]
}

#[inline(always)]
fn over<L: Lanes>(vector: Vector<L>, divisor: L) -> Vector<L> {
    [vector[0] / divisor, vector[1] / divisor, vector[2] / divisor]
}

#[inline(always)]
fn cross<L: Lanes>(a: Vector<L>, b: Vector<L>) -> Vector<L> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn share<L: Lanes>(part: L, whole: L) -> L {
    (part / whole.at_least(L::splat(1e-30))).within(L::splat(1.0))
}

/// The nearest points of two segments, each given by its centre and half its length. Where they
/// are parallel, those at each end of their overlap; the flags say where.
#[inline(always)]
fn nearest<L: Lanes>(
    [(a, along_a), (b, along_b)]: [(Vector<L>, Vector<L>); 2],
) -> ([[Vector<L>; 2]; 2], L::Bits) {
    let one = L::splat(1.0);
    let (apart, across) = (plus(b, -one, a), cross(along_a, along_b));
    let (aa, ab, bb) = (dot(along_a, along_a), dot(along_a, along_b), dot(along_b, along_b));
    let (ahead_a, ahead_b) = (dot(along_a, apart), dot(along_b, apart));
    let are_parallel = dot(across, across).below(aa * bb * (PARALLEL * PARALLEL));
    let on_a = share(dot(cross(apart, along_b), across), dot(across, across));
    let mut points = [[a, b]; 2];
    for (points, on_a) in points.iter_mut().zip([L::select(are_parallel, one, on_a), -one]) {
        let on_b = share(ab * on_a - ahead_b, bb);
        *points = [plus(a, share(ab * on_b + ahead_a, aa), along_a), plus(b, on_b, along_b)];
    }
    (points, are_parallel)
}

/// The two tangents that MuJoCo chooses.
#[inline(always)]
fn tangents<L: Lanes>(model: &Model, normal: Vector<L>) -> [Vector<L>; 2] {
    let [y, z] = [1, 2].map(|axis| model.world_axes[axis].map(L::splat));
    let is_across_y = dot(normal, y).magnitude().below(L::splat(0.5));
    let hint = from_fn(|axis| L::select(is_across_y, y[axis], z[axis]));
    let first = plus(hint, -dot(normal, hint), normal);
    let first = over(first, dot(first, first).sqrt());
    [first, cross(normal, first)]
}

impl<L: Lanes> PairRows<L> {
    pub(super) const NONE: Self = Self { rows: Vec::new(), centres: Vec::new() };

    #[inline(always)]
    pub(super) fn find(
        &mut self,
        model: &Model,
        frames: &[Frame<L>],
        speeds: &[L],
        lanes: L::Bits,
    ) {
        self.rows.clear();
        self.centres.resize(model.capsules.len(), Centre(Xy::zero()));
        for (centre, capsule) in self.centres.iter_mut().zip(&model.capsules) {
            centre.0 = frames[capsule.frame].place_of(capsule.centre);
        }
        for pair in &model.pairs {
            let apart = self.centres[pair.capsules[1]].0 - self.centres[pair.capsules[0]].0;
            let close = apart.dot(apart).below(L::splat(pair.reach)) & lanes;
            if close.any() {
                L::out_of_line(
                    #[inline(always)]
                    || self.add(model, pair, frames, speeds, close),
                );
            }
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        model: &Model,
        pair: &Pair,
        frames: &[Frame<L>],
        speeds: &[L],
        close: L::Bits,
    ) {
        let (points, are_parallel) = nearest(pair.capsules.map(
            #[inline(always)]
            |index| {
                let Capsule { frame, half, depths, .. } = model.capsules[index];
                let (centre, half) = (self.centres[index].0, frames[frame].turned(half));
                ([centre.x, centre.y, L::splat(depths[0])], [half.x, half.y, L::splat(depths[1])])
            },
        ));
        let fallback = |axis| [[0.0, 0.0, 1.0], model.world_axes[0]].map(|it| L::splat(it[axis]));
        let otherwise =
            from_fn(|axis| L::select(are_parallel, fallback(axis)[1], fallback(axis)[0]));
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

    #[inline(always)]
    fn add_contact(
        &mut self,
        model: &Model,
        pair: &Pair,
        (frames, speeds): (&[Frame<L>], &[L]),
        meeting: Meeting<L>,
    ) {
        let Meeting { points: [from, to], otherwise, lanes } = meeting;
        let (contact, one) = (&pair.contact, L::splat(1.0));
        let [first, second] = pair.capsules.map(|index| &model.capsules[index]);
        let apart = plus(to, -one, from);
        let length = dot(apart, apart).sqrt();
        let distance = length - (first.radius + second.radius);
        let near = distance.below(L::splat(contact.softness.margin)) & lanes;
        if !near.any() {
            return;
        }
        let (meet, normal) = (length.below(L::splat(CROSSING)), over(apart, length));
        let normal = from_fn(|axis| L::select(meet, otherwise[axis], normal[axis]));
        let [x, y, _] = plus(from, distance * 0.5 + first.radius, normal);
        let spread = contact.spread(L::splat(contact.friction[0]));
        let (weight, resting) = contact.softness.at(distance - contact.softness.margin, spread);

        let mut add_row = |push: Vector<L>, twist: L| {
            L::out_of_line(
                #[inline(always)]
                || {
                    let mut jacobian = vec![L::splat(0.0); speeds.len()];
                    for (capsule, sign) in [(first, -1.0), (second, 1.0)] {
                        each_mover(
                            model,
                            frames,
                            (capsule.frame, Xy { x, y }),
                            #[inline(always)]
                            |joint, speed, spin| {
                                let rate = speed.x * push[0] + speed.y * push[1] + twist * spin;
                                jacobian[joint] = jacobian[joint] + (rate * sign).masked(near);
                            },
                        );
                    }
                    let target = (resting - product(&jacobian, speeds) * contact.softness.damping)
                        .masked(near);
                    self.rows.push(Row { jacobian, weight, target, near, live: L::Bits::splat(0) });
                },
            )
        };
        if contact.condim == 1 {
            return add_row(normal, L::splat(0.0));
        }
        let (tangents, [sliding, torsional, rolling]) = (tangents(model, normal), contact.friction);
        let twists = [normal[2] * torsional, tangents[0][2] * rolling, tangents[1][2] * rolling];
        for sign in [1.0, -1.0] {
            for tangent in tangents {
                add_row(plus(normal, L::splat(sign * sliding), tangent), L::splat(0.0));
            }
            for twist in twists.into_iter().take(usize::from(contact.condim - 3)) {
                add_row(normal, twist * sign);
            }
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, accelerations: &[L], pivoting: &mut Pivoting<L>) {
        for row in &mut self.rows {
            let wanted = product(&row.jacobian, accelerations).below(row.target) & row.near;
            pivoting.choose(&mut row.live, wanted);
        }
    }

    /// The lanes that have a live row.
    #[inline(always)]
    pub(super) fn joined(&self) -> L::Bits {
        self.rows.iter().fold(L::Bits::splat(0), |any, row| any | row.live)
    }
}

#[inline(always)]
fn product<L: Lanes>(jacobian: &[L], rates: &[L]) -> L {
    let mut sum = L::splat(0.0);
    for (&part, &rate) in jacobian.iter().zip(rates) {
        sum = sum + part * rate;
    }
    sum
}
