//! A manifold as a constraint: the ground may push but not pull, and grips by Coulomb's friction.
//!
//! A point that a lane does not have gets no mass. Its impulses are then zero, so the lane's result
//! is the same whether or not a neighbour makes the solver visit that point.

use super::manifold::{Located, Manifold};
use super::plane::{Body, Mobility, Vec2};
use super::tolerances::{LINEAR_SLOP, MAX_LINEAR_CORRECTION, SKINS};
use evotab_math::lanes::{Bits, Lanes};

/// Two points are too nearly one to be solved together if their matrix's condition is worse.
const MAX_CONDITION: f32 = 1000.0;

/// One direction at one point.
#[derive(Clone, Copy)]
struct Row<L> {
    /// The moment of a unit impulse about the body's centre, and the spin that it gives.
    moment: L,
    spin: L,
    mass: L,
}

impl<L: Lanes> Row<L> {
    #[inline(always)]
    fn new(arm: Vec2<L>, direction: Vec2<L>, mobility: Mobility<L>, lanes: L::Bits) -> Self {
        let moment = arm.cross(direction).masked(lanes);
        let spin = mobility.angular * moment;
        Self {
            moment,
            spin,
            mass: (L::splat(1.0) / (mobility.linear + spin * moment)).masked(lanes),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Contact<L: Lanes> {
    manifold: Manifold<L>,
    mobility: Mobility<L>,
    friction: L,
    normal: Vec2<L>,
    /// The velocity that a unit impulse along the normal gives.
    push: Vec2<L>,
    normals: [Row<L>; 2],
    tangents: [Row<L>; 2],
    /// The matrix that couples two points' pushes, and its inverse, as their entries 11, 12 and 22.
    coupling: [L; 3],
    inverse: [L; 3],
    is_pair: L::Bits,
    has_pairs: bool,
    /// Each point's impulses so far, along the normal and along the face.
    pub impulses: [[L; 2]; 2],
}

impl<L: Lanes> Contact<L> {
    #[inline(always)]
    pub fn new(manifold: Manifold<L>, body: &Body<L>, mobility: Mobility<L>, friction: L) -> Self {
        let (frame, half, zero) = (body.frame(), L::splat(0.5), L::splat(0.0));
        let (a, b) = (manifold.locate(0, frame), manifold.locate(1, frame));
        // An impulse acts halfway between the two shapes.
        let (normal, arms) = (a.normal, [a.arm - a.offset * half, b.arm - b.offset * half]);
        let first = Row::new(arms[0], normal, mobility, manifold.has(0));
        let second = Row::new(arms[1], normal, mobility, manifold.has(1));
        let k11 = mobility.linear + first.spin * first.moment;
        let k12 = mobility.linear + first.spin * second.moment;
        let k22 = mobility.linear + second.spin * second.moment;
        let determinant = k11 * k22 - k12 * k12;
        let is_pair = manifold.has(1) & (k11 * k11).below(determinant * MAX_CONDITION);
        let scale = (L::splat(1.0) / determinant).masked(is_pair);
        Self {
            manifold,
            mobility,
            friction,
            normal,
            push: normal * mobility.linear,
            normals: [first, second],
            tangents: [
                Row::new(arms[0], normal.clockwise(), mobility, manifold.has(0)),
                Row::new(arms[1], normal.clockwise(), mobility, is_pair),
            ],
            coupling: [k11, k12, k22],
            inverse: [k22 * scale, -k12 * scale, k11 * scale],
            is_pair,
            has_pairs: is_pair.any(),
            impulses: [[zero; 2]; 2],
        }
    }

    /// Applies the last step's impulses, which are usually close to this step's.
    #[inline(always)]
    pub fn warm_start(&mut self, body: &mut Body<L>, [first, second]: [[L; 2]; 2]) {
        self.impulses = [first, [second[0].masked(self.is_pair), second[1].masked(self.is_pair)]];
        for point in 0..2 {
            let [push, grip] = self.impulses[point];
            body.velocity = body.velocity + self.push * push + self.push.clockwise() * grip;
            body.spin =
                body.spin + self.normals[point].spin * push + self.tangents[point].spin * grip;
        }
    }

    #[inline(always)]
    fn grip(&mut self, point: usize, velocity: &mut Vec2<L>, spin: &mut L) {
        let (row, [push, old]) = (&self.tangents[point], self.impulses[point]);
        let slip = velocity.cross(self.normal) + row.moment * *spin;
        let new = (old - row.mass * slip).within(self.friction * push);
        let change = new - old;
        self.impulses[point][1] = new;
        *velocity = Vec2::new(velocity.x + self.push.y * change, velocity.y - self.push.x * change);
        *spin = *spin + row.spin * change;
    }

    /// The pushes at both points at once. Taken in turn, they would rock the body.
    #[inline(always)]
    fn push_pair(&self, speeds: [L; 2]) -> [L; 2] {
        let ([k11, k12, k22], [i11, i12, i22]) = (self.coupling, self.inverse);
        let ([[old_a, _], [old_b, _]], zero) = (self.impulses, L::splat(0.0));
        // These are the speeds at which the points would sink without any push.
        let a = k11 * old_a + k12 * old_b - speeds[0];
        let b = k12 * old_a + k22 * old_b - speeds[1];
        let both = [i11 * a + i12 * b, i12 * a + i22 * b];
        let needs_both = both[0].at_most(both[1]).not_below(zero);
        let only_a = (self.normals[0].mass * a).at_least(zero);
        let only_b = (self.normals[1].mass * b).at_least(zero);
        let is_a_enough = (k12 * only_a).not_below(b);
        [
            L::select(needs_both, both[0], only_a.masked(is_a_enough)),
            L::select(needs_both, both[1], only_b.masked(!is_a_enough)),
        ]
    }

    #[inline(always)]
    pub fn solve_velocity(&mut self, body: &mut Body<L>) {
        let (mut velocity, mut spin) = (body.velocity, body.spin);
        self.grip(0, &mut velocity, &mut spin);
        if self.has_pairs {
            self.grip(1, &mut velocity, &mut spin);
        }
        let ([first, second], [[old_a, _], [old_b, _]]) = (&self.normals, self.impulses);
        let rise = velocity.dot(self.normal);
        let speed = rise + first.moment * spin;
        let alone = (old_a - first.mass * speed).at_least(L::splat(0.0));
        if self.has_pairs {
            let [a, b] = self.push_pair([speed, rise + second.moment * spin]);
            let (a, b) = (L::select(self.is_pair, a, alone), b.masked(self.is_pair));
            body.velocity = velocity + self.push * ((a - old_a) + (b - old_b));
            body.spin = spin + first.spin * (a - old_a) + second.spin * (b - old_b);
            (self.impulses[0][0], self.impulses[1][0]) = (a, b);
        } else {
            body.velocity = velocity + self.push * (alone - old_a);
            body.spin = spin + first.spin * (alone - old_a);
            self.impulses[0][0] = alone;
        }
    }

    #[inline(always)]
    pub fn solve_position(&self, body: &mut Body<L>, share: f32, lanes: L::Bits) -> L {
        separate(&self.manifold, self.mobility, body, share, lanes)
    }
}

/// Moves the body out by this share of each point's overlap, and returns the deepest that it found.
#[inline(always)]
pub fn separate<L: Lanes>(
    manifold: &Manifold<L>,
    mobility: Mobility<L>,
    body: &mut Body<L>,
    share: f32,
    lanes: L::Bits,
) -> L {
    let mut deepest = L::splat(0.0);
    for point in 0..2 {
        let lanes = lanes & manifold.has(point);
        if !lanes.any() {
            break;
        }
        let Located { arm, normal, distance, .. } = manifold.locate(point, body.frame());
        let overlap = (L::splat(SKINS) - distance).masked(lanes);
        deepest = deepest.at_least(overlap);
        let wanted = ((overlap - LINEAR_SLOP) * share).at_least(L::splat(0.0));
        let row = Row::new(arm, normal, mobility, lanes);
        let impulse = wanted.at_most(L::splat(MAX_LINEAR_CORRECTION)) * row.mass;
        body.centre = body.centre + normal * (mobility.linear * impulse);
        body.angle = body.angle + row.spin * impulse;
    }
    deepest
}
