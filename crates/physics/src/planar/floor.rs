//! Contacts between spheres and the floor. Each edge of a friction pyramid is a row.
//!
//! Let e be the acceleration of the point of contact less its reference, with y upwards, and let
//! e_w be the same for the link's angle. Then the rows' J qacc − aref are
//!
//! ```text
//! e_y                  for an edge whose friction acts on no motion in the plane
//! e_y ± sliding e_x    for the two edges of sliding friction, with a condim of 3 or more
//! e_y ± rolling e_w    for the two edges of rolling friction, with a condim of 6
//! ```
//!
//! All have the same D. So the active ones add up to a [`LinkCost`] at the point of contact.

use super::cost::{LinkAcc, LinkCost};
use super::data::{Data, DataBatch};
use super::model::{Model, Sphere};
use super::vec2::Vec2;
use crate::constraint::ActiveSetUpdate;
use crate::multipliers::Param;
use evotab_math::lanes::{Bits, Lanes};

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct FloorContact<L: Lanes> {
    pub link: usize,
    /// The vector from the link's hinge to the point of contact.
    arm: Vec2<L>,
    efc_d: L,
    /// How many rows reduce to the normal, because their friction acts out of the plane.
    normal_rows: f32,
    aref: Vec2<L>,
    sliding: L,
    /// The rolling friction, if it has any, and the reference for the angular acceleration.
    rolling: Option<(L, L)>,
    pub in_margin: L::Bits,
    /// The normal rows share the first. The sliding edges come next, and then the rolling ones.
    active: [L::Bits; 5],
}

/// `normal_rows` for each `condim` from 1 to 6. MuJoCo has no `condim` of 2 or 5.
static NORMAL_ROWS: [f32; 6] = [1.0, 0.0, 2.0, 4.0, 0.0, 6.0];

#[inline(always)]
pub(super) fn collide<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    batch.iter_mut().for_each(|data| data.floor.clear());
    for sphere in &model.spheres {
        let link = sphere.link;
        for data in &mut *batch {
            collide_sphere(sphere, link, data);
        }
    }
}

/// Adds a contact if the sphere is within its margin in any lane.
#[inline(always)]
fn collide_sphere<L: Lanes>(sphere: &Sphere, index: usize, data: &mut Data<L>) {
    let (&Sphere { centre, radius, contact: ref params, .. }, link) = (sphere, &data.links[index]);
    let dist = link.transform(centre).y - radius;
    let in_margin = dist.below(L::splat(params.softness.margin)) & data.live;
    if !in_margin.any() {
        return;
    }
    let (contact, multiplier) = (data.floor.push_in_place(), data.multipliers[Param::Friction]);
    (contact.link, contact.in_margin, contact.active) = (index, in_margin, [L::Bits::splat(0); _]);
    contact.normal_rows = NORMAL_ROWS[usize::from(params.condim - 1)];
    // The point of contact is midway between the sphere's bottom and the floor.
    let mut arm = link.rotate(centre);
    arm.y = arm.y - (dist * 0.5 + radius);
    let sliding = multiplier * if params.condim == 1 { 0.0 } else { params.friction[0] };
    (contact.arm, contact.sliding) = (arm, sliding);
    let (efc_d, spring) = params.row(dist, sliding);
    let minus_b = L::splat(-params.softness.b);
    let damper = link.vel.plus_cross(link.angvel, arm).times(minus_b);
    contact.efc_d = efc_d;
    contact.aref = Vec2 { x: damper.x.masked(in_margin), y: (damper.y + spring).masked(in_margin) };
    contact.rolling = None;
    if params.condim == 6 {
        let aref = (link.angvel * minus_b).masked(in_margin);
        contact.rolling = Some((multiplier * params.friction[2], aref));
    }
}

impl<L: Lanes> FloorContact<L> {
    pub(super) fn blank() -> Self {
        let (zero, none) = (L::splat(0.0), L::Bits::splat(0));
        Self {
            link: 0,
            arm: Vec2::zero(),
            efc_d: zero,
            normal_rows: 0.0,
            aref: Vec2::zero(),
            sliding: zero,
            rolling: None,
            in_margin: none,
            active: [none; _],
        }
    }

    #[inline(always)]
    pub(super) fn update_active(&mut self, acc: &[LinkAcc<L>], update: &mut ActiveSetUpdate<L>) {
        let LinkAcc { linear, angular } = acc[self.link];
        let e = linear.plus_cross(angular, self.arm) - self.aref;
        let (active, in_margin) = (&mut self.active, self.in_margin);
        update.set(&mut active[0], e.y.below(L::splat(0.0)) & in_margin);
        let has_friction = self.normal_rows > 1.0;
        if has_friction {
            let tangential = self.sliding * e.x;
            update.set(&mut active[1], e.y.below(-tangential) & in_margin);
            update.set(&mut active[2], e.y.below(tangential) & in_margin);
        }
        if let Some((rolling, aref)) = self.rolling {
            update.set(&mut active[3], e.y.below(rolling * (aref - angular)) & in_margin);
            update.set(&mut active[4], e.y.below(rolling * (angular - aref)) & in_margin);
        }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, costs: &mut [LinkCost<L>]) {
        let &Self { efc_d, aref, sliding, ref active, .. } = self;
        let (plus, minus) = (efc_d.masked(active[1]), efc_d.masked(active[2]));
        let mut cost = LinkCost {
            xx: sliding * sliding * (plus + minus),
            xy: sliding * (plus - minus),
            yy: plus + minus + efc_d.masked(active[0]) * self.normal_rows,
            ..LinkCost::zero()
        };
        cost.force = cost.times_linear(aref);
        if let Some((rolling, aref_w)) = self.rolling {
            let (plus, minus) = (efc_d.masked(active[3]), efc_d.masked(active[4]));
            cost.yy = cost.yy + plus + minus;
            cost.coupling.y = rolling * (plus - minus);
            cost.ww = rolling * rolling * (plus + minus);
            cost.force.y = cost.force.y + (plus + minus) * aref.y + cost.coupling.y * aref_w;
            cost.torque = cost.coupling.y * aref.y + cost.ww * aref_w;
        }
        costs[self.link].add_at(self.arm, &cost);
    }
}
