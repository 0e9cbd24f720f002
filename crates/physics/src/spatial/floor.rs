//! Contacts between spheres and the floor. Each of a friction pyramid's four edges is a row.
//!
//! An edge is z ± t or z ± s, where the level tangents t and s are square to each other and as
//! long as the coefficient of friction. A capsule's t follows its axis, as in MuJoCo. Let e be the
//! acceleration of the point of contact less its reference. Then a row's J qacc − aref is edge · e.
//! All rows have the same D, so the active ones add up to ½ eᵀ K e, where K = D Σ edge edgeᵀ.

use super::data::{Data, PerLink};
use super::kinematics::LinkState;
use super::model::{Model, Sphere};
use super::solver::Activity;
use crate::algebra::{LinkCost, Spatial, Symmetric, entry};
use crate::fixed_vec::FixedVec;
use crate::geometry::{Vec3, cross, scaled, sub};
use crate::multipliers::Param;
use crate::rigid::splat;
use evotab_math::lanes::{Bits, Lanes};

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct FloorContact<L: Lanes> {
    pub pos: Vec3<L>,
    tangent: [L; 2],
    efc_d: L,
    aref: Vec3<L>,
    pub activity: Activity<L, 4>,
}

pub(super) struct FloorContacts<L: Lanes> {
    /// Each sphere has one, whether it touches or not.
    pub all: Box<[FloorContact<L>]>,
    /// The link and the sphere of each contact that is within its margin in any lane.
    pub touching: FixedVec<(usize, usize)>,
    /// Where each link's contacts start and end in `touching`.
    spans: PerLink<(usize, usize)>,
}

impl<L: Lanes> FloorContacts<L> {
    pub(super) fn new(model: &Model) -> Self {
        let (zero, count) = (L::splat(0.0), model.spheres.len());
        let activity = Activity::none();
        let blank = FloorContact {
            pos: [zero; _],
            tangent: [zero; _],
            efc_d: zero,
            aref: [zero; _],
            activity,
        };
        let touching = FixedVec::with_capacity(count, (0, 0));
        Self { all: vec![blank; count].into(), touching, spans: [(0, 0); _] }
    }

    #[inline(always)]
    pub(super) fn of_link(&self, link: usize) -> &[(usize, usize)] {
        &self.touching[self.spans[link].0..self.spans[link].1]
    }
}

#[inline(always)]
pub(super) fn collide<L: Lanes>(model: &Model, data: &mut Data<L>) {
    let Data { floor, links, state, live, multipliers, .. } = data;
    floor.touching.clear();
    for (index, (link, own)) in model.links.iter().zip(&*links).enumerate() {
        let ([x, y, z], first) = (&own.frame.axes, floor.touching.len());
        let height = (state.root[2] - model.floor) + own.frame.pos[2];
        for at in link.spheres.clone() {
            let (sphere, contact) = (&model.spheres[at], &mut floor.all[at]);
            let [a, b, c] = sphere.centre;
            let dist = (x[2] * a + y[2] * b) + (z[2] * c + (height - sphere.radius));
            let in_margin = dist.below(L::splat(sphere.contact.softness.margin)) & *live;
            contact.activity.enter(in_margin);
            if in_margin.any() {
                contact.make_rows(sphere, own, dist, multipliers[Param::Friction]);
                *floor.touching.push_in_place() = (index, at);
            }
        }
        floor.spans[index] = (first, floor.touching.len());
    }
}

impl<L: Lanes> FloorContact<L> {
    #[inline(always)]
    fn make_rows(&mut self, sphere: &Sphere, link: &LinkState<L>, dist: L, multiplier: L) {
        // The point of contact is midway between the sphere's bottom and the floor.
        self.pos = link.frame.transform(splat(sphere.centre));
        self.pos[2] = self.pos[2] - (dist * 0.5 + sphere.radius);
        let friction = multiplier * sphere.contact.friction[0];
        self.tangent = [friction, L::splat(0.0)];
        if let Some(axis) = sphere.axis {
            let [x, y, _] = link.frame.rotate(splat(axis));
            // The tiny addition gives an upright capsule the world's x.
            let x = x + 1e-15;
            let scale = friction / (x * x + y * y).sqrt();
            self.tangent = [x * scale, y * scale];
        }
        let (efc_d, spring) = sphere.contact.row(dist, friction);
        let [x, y, z] = scaled(link.vel.at(self.pos), L::splat(-sphere.contact.softness.b));
        let in_margin = self.activity.in_margin;
        self.efc_d = efc_d;
        self.aref = [x.masked(in_margin), y.masked(in_margin), (z + spring).masked(in_margin)];
    }

    /// The lanes in which each edge should be active.
    #[inline(always)]
    pub(super) fn falls_short(&self, link_acc: &Spatial<L>) -> [L::Bits; 4] {
        let ([x, y, z], [tx, ty]) = (sub(link_acc.at(self.pos), self.aref), self.tangent);
        let (along, across) = (tx * x + ty * y, tx * y - ty * x);
        [z.below(-along), z.below(along), z.below(-across), z.below(across)]
    }

    /// The matrix K of the active edges.
    #[inline(always)]
    fn stiffness(&self) -> Symmetric<L> {
        let ([x, y], efc_d, active) = (self.tangent, self.efc_d, &self.activity.active);
        let [a, b] = [efc_d.masked(active[0]), efc_d.masked(active[1])];
        let [c, d] = [efc_d.masked(active[2]), efc_d.masked(active[3])];
        let ([along, across], [ahead, aside]) = ([a + b, c + d], [a - b, c - d]);
        let (xx, yy) = (x * x, y * y);
        Symmetric([
            along * xx + across * yy,
            along * yy + across * xx,
            along + across,
            (along - across) * (x * y),
            ahead * x - aside * y,
            ahead * y + aside * x,
        ])
    }

    /// Moves the cost at the point of contact to the origin, and adds it to its link's.
    #[inline(always)]
    pub(super) fn add_to(&self, cost: &mut LinkCost<L>) {
        let (stiffness, pos) = (self.stiffness(), self.pos);
        let rows = stiffness.rows();
        let moments = [cross(pos, rows[0]), cross(pos, rows[1]), cross(pos, rows[2])];
        each_of_six!(|row| {
            let linear = match row {
                0..3 => [moments[0][row], moments[1][row], moments[2][row]],
                _ => rows[row % 3],
            };
            let whole = Spatial::force_at(pos, linear);
            each_of_six!(|column| if column >= row {
                let at = entry(row, column);
                cost.inertia[at] = cost.inertia[at] + whole.0[column];
            });
        });
        cost.force = cost.force.plus(&Spatial::force_at(pos, stiffness.times(self.aref)));
    }

    /// The force that the floor puts on the link, once the solver is done.
    #[inline(always)]
    pub(super) fn force(&self, link_acc: &Spatial<L>) -> Vec3<L> {
        self.stiffness().times(sub(self.aref, link_acc.at(self.pos)))
    }
}
