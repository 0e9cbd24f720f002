//! Contacts between two capsules of the robot. They have no friction, so each is one row.
//!
//! A humanoid has over a hundred pairs, of which few are close. So each pair keeps its *clearance*:
//! the gap beyond the margin when it was last measured, less the way that both capsules have come
//! since. A pair is measured again only when that is used up. This bound is a true one, also across
//! a reset or a change of lanes, so it changes no result.

use super::data::{Data, PerLink};
use super::kinematics::LinkState;
use super::model::{Links, Model};
use super::solver::Activity;
use crate::algebra::Spatial;
use crate::capsules::nearest;
use crate::fixed_vec::FixedVec;
use crate::geometry::{Vec3, add, add_scaled, dot, scaled, sub};
use crate::rigid::splat;
use evotab_math::lanes::{Bits, Lanes};

/// This much of a clearance is set aside for rounding.
const ROUNDING: f32 = 1e-4;
/// No clearance is wider, in metres. A robot that has blown up would leave one with too few digits.
const WIDEST: f32 = 2.0;

#[derive(Clone)]
#[repr(align(64))]
struct MovingCapsule<L> {
    centre: Vec3<L>,
    half: Vec3<L>,
    /// No point of it has moved further since the last forward pass.
    moved: L,
}

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct PairRow<L: Lanes> {
    /// Twice its pair's index. Parallel capsules have a second contact, which adds 1.
    pub slot: usize,
    pub links: [usize; 2],
    /// The hinges that carry either link.
    pub chains: Links,
    /// A unit force on the second link. The first link gets its opposite.
    pub wrench: Spatial<L>,
    pub efc_d: L,
    pub efc_aref: L,
    pub efc_force: L,
    /// The wrench as the inward pass leaves it at each hinge, and at the root.
    pub at_hinges: PerLink<L>,
    pub at_root: Spatial<L>,
}

pub(super) struct PairContacts<L: Lanes> {
    capsules: Box<[MovingCapsule<L>]>,
    clearances: Box<[L]>,
    due: FixedVec<usize>,
    /// There is one for each slot.
    pub activities: Box<[Activity<L, 1>]>,
    /// The first `count` are the contacts that are within their margin in any lane.
    rows: Vec<PairRow<L>>,
    count: usize,
    /// Room for the solver: the rows that are active in any lane, and their matrix.
    pub active: Vec<usize>,
    pub matrix: Vec<L>,
}

impl<L: Lanes> PairContacts<L> {
    pub(super) fn new(model: &Model) -> Self {
        let (zero, pairs) = (L::splat(0.0), model.pairs.len());
        let capsule = MovingCapsule { centre: [zero; 3], half: [zero; 3], moved: zero };
        Self {
            capsules: vec![capsule; model.capsules.len()].into(),
            clearances: vec![zero; pairs].into(),
            due: FixedVec::with_capacity(pairs, 0),
            activities: vec![Activity::none(); 2 * pairs].into(),
            rows: Vec::new(),
            count: 0,
            active: Vec::new(),
            matrix: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> &[PairRow<L>] {
        &self.rows[..self.count]
    }

    /// The rows, each slot's activity, and the solver's room.
    #[inline(always)]
    #[expect(clippy::type_complexity)]
    pub(super) fn parts(
        &mut self,
    ) -> (&mut [PairRow<L>], &mut [Activity<L, 1>], &mut Vec<usize>, &mut Vec<L>) {
        (&mut self.rows[..self.count], &mut self.activities, &mut self.active, &mut self.matrix)
    }

    /// Takes every row out of its margin.
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        for row in &self.rows[..self.count] {
            self.activities[row.slot] = Activity::none();
        }
        self.count = 0;
    }

    #[inline(always)]
    fn move_capsules(&mut self, model: &Model, links: &PerLink<LinkState<L>>) {
        for (own, capsule) in self.capsules.iter_mut().zip(&model.capsules) {
            let frame = &links[capsule.link].frame;
            let (centre, half) =
                (frame.transform(splat(capsule.centre)), frame.rotate(splat(capsule.half)));
            let (shift, turn) = (sub(centre, own.centre), sub(half, own.half));
            let [one_end, other] = [add(shift, turn), sub(shift, turn)];
            let moved = dot(one_end, one_end).at_least(dot(other, other)).sqrt();
            *own = MovingCapsule { centre, half, moved };
        }
    }

    #[inline(always)]
    fn find_due(&mut self, model: &Model, live: L::Bits) {
        self.due.clear();
        for (index, (pair, clearance)) in model.pairs.iter().zip(&mut self.clearances).enumerate() {
            let [a, b] = pair.capsules;
            *clearance = *clearance - (self.capsules[a].moved + self.capsules[b].moved);
            // A clearance that is not a number is due too.
            self.due.push_if(index, (!clearance.above(L::splat(ROUNDING)) & live).any());
        }
    }

    #[inline(always)]
    fn measure(
        &mut self,
        model: &Model,
        index: usize,
        links: &PerLink<LinkState<L>>,
        live: L::Bits,
    ) {
        let pair = &model.pairs[index];
        let [a, b] = pair.capsules;
        let (first, second) = (&model.capsules[a], &model.capsules[b]);
        let (a, b) = (&self.capsules[a], &self.capsules[b]);
        let (points, are_parallel) = nearest([(a.centre, a.half), (b.centre, b.half)]);
        for (end, [from, to]) in points.into_iter().enumerate() {
            let (slot, lanes) =
                (2 * index + end, if end == 0 { live } else { live & are_parallel });
            if end == 1 && !(lanes | self.activities[slot].in_margin).any() {
                break;
            }
            let apart = sub(to, from);
            let length = dot(apart, apart).sqrt().at_least(L::splat(1e-12));
            let dist = length - (first.radius + second.radius);
            let clearance = dist - pair.contact.softness.margin;
            if end == 0 {
                // Nearly parallel capsules are measured at an end, which may not be their nearest point.
                self.clearances[index] = clearance.at_most(L::splat(WIDEST)).masked(!are_parallel);
            }
            let in_margin = clearance.below(L::splat(0.0)) & lanes;
            self.activities[slot].enter(in_margin);
            if !in_margin.any() {
                continue;
            }
            let normal = scaled(apart, L::splat(1.0) / length);
            let wrench =
                Spatial::force_at(add_scaled(from, dist * 0.5 + first.radius, normal), normal);
            let parting = wrench.dot(&links[second.link].vel.minus(&links[first.link].vel));
            let (efc_d, spring) = pair.contact.row(dist, L::splat(0.0));
            let row = self.push_row();
            (row.slot, row.links) = (slot, [first.link, second.link]);
            row.chains = (model.links[first.link].chain | model.links[second.link].chain) & !1;
            (row.wrench, row.efc_d) = (wrench, efc_d);
            row.efc_aref = spring - parting * pair.contact.softness.b;
        }
    }

    /// Adds a row, which the caller must fill in.
    #[inline(always)]
    fn push_row(&mut self) -> &mut PairRow<L> {
        if self.count == self.rows.len() {
            out_of_line!(self.rows.push(PairRow::blank()));
        }
        self.count += 1;
        &mut self.rows[self.count - 1]
    }
}

impl<L: Lanes> PairRow<L> {
    #[inline(always)]
    fn blank() -> Self {
        let zero = L::splat(0.0);
        Self {
            slot: 0,
            links: [0; 2],
            chains: 0,
            wrench: Spatial::zero(),
            efc_d: zero,
            efc_aref: zero,
            efc_force: zero,
            at_hinges: [zero; _],
            at_root: Spatial::zero(),
        }
    }

    /// The lanes in which it should be active.
    #[inline(always)]
    pub(super) fn falls_short(&self, link_acc: &PerLink<Spatial<L>>) -> [L::Bits; 1] {
        let [first, second] = self.links;
        [self.wrench.dot(&link_acc[second].minus(&link_acc[first])).below(self.efc_aref)]
    }
}

#[inline(always)]
pub(super) fn collide<L: Lanes>(model: &Model, data: &mut Data<L>) {
    if model.pairs.is_empty() {
        return;
    }
    let Data { pairs, links, live, .. } = data;
    out_of_line!({
        pairs.move_capsules(model, links);
        pairs.find_due(model, *live);
    });
    // A pair that had a row has no clearance, so it is due, and its activity is brought up to date.
    pairs.count = 0;
    out_of_line!(for at in 0..pairs.due.len() {
        pairs.measure(model, pairs.due[at], links, *live);
    });
}
