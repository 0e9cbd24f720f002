//! Constraints as rows. `constraint.rs` says where a row's D and aref come from.
//!
//! With the residual e = J qacc − aref, a row pushes with the force −D e, but within bounds. A limit or
//! an edge of a friction pyramid cannot pull, dry friction has a largest force each way, and an
//! equality has no bounds.

use super::data::{LinkState, Motion};
use crate::algebra::Spatial;
use crate::geometry::{Vec3, add, add_scaled, cross, dot, sub};
use crate::mj_model::MOST_TENDON_JOINTS;
use evotab_math::lanes::Lanes;

/// What a row acts on. Each number is a link's.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// The Jacobian's entries at these joints are the wrench's first numbers.
    Joint(usize),
    /// The places that are left over hold 0.
    Joints([u8; MOST_TENDON_JOINTS]),
    Link(usize),
    /// The wrench acts on the second, and its opposite on the first.
    Links([usize; 2]),
}

impl Place {
    /// Each of these joints' place in the wrench, and its link.
    #[inline(always)]
    pub fn joints(links: [u8; MOST_TENDON_JOINTS]) -> impl Iterator<Item = (usize, usize)> {
        links.into_iter().map(usize::from).take_while(|&it| it > 0).enumerate()
    }
}

/// The Jacobian and the reference acceleration of a row.
#[derive(Clone, Copy)]
pub(super) struct Line<L> {
    pub wrench: Spatial<L>,
    /// The wrench's torque about the first link's origin, for a row between two links.
    pub other_torque: Vec3<L>,
    pub aref: L,
}

#[derive(Clone, Copy)]
pub(super) struct Row<L> {
    pub place: Place,
    pub line: Line<L>,
    /// It is zero in the lanes that lack this row.
    pub weight: L,
    pub bounds: [L; 2],
    pub residual: L,
    /// How the residual changes on the way to the solver's next guess.
    pub change: L,
    pub force: L,
}

/// The rows of a contact with an elliptic cone, which act only together.
#[derive(Clone, Copy)]
pub(super) struct Cone<L> {
    pub first: usize,
    pub count: usize,
    pub mu: L,
}

/// An equality or a tendon between two bodies, which `cfrc_ext` counts. The second body feels the
/// opposite of what the first does, each at its own point.
#[derive(Clone, Copy)]
pub(super) struct Tie<L> {
    pub bodies: [usize; 2],
    pub points: [Vec3<L>; 2],
    /// Where its rows start and end.
    pub rows: [usize; 2],
    /// The force on the first body that comes from no row.
    pub pull: Vec3<L>,
}

/// A list that keeps its room, and is filled in place.
pub(super) struct Pool<T> {
    items: Vec<T>,
    count: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), count: 0 }
    }
}

impl<T: Copy> Pool<T> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn truncate(&mut self, count: usize) {
        self.count = self.count.min(count);
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        match self.items.get_mut(self.count) {
            Some(room) => *room = item,
            None => self.items.push(item),
        }
        self.count += 1;
    }
}

impl<T> std::ops::Deref for Pool<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.count]
    }
}

impl<T> std::ops::DerefMut for Pool<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.count]
    }
}

pub(super) struct Rows<L> {
    pub single: Pool<Row<L>>,
    pub of_cones: Pool<Row<L>>,
    pub cones: Pool<Cone<L>>,
    pub ties: Pool<Tie<L>>,
}

impl<L> Default for Rows<L> {
    fn default() -> Self {
        Self {
            single: Pool::default(),
            of_cones: Pool::default(),
            cones: Pool::default(),
            ties: Pool::default(),
        }
    }
}

impl<L: Lanes> Rows<L> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.single.clear();
        self.of_cones.clear();
        self.cones.clear();
        self.ties.clear();
    }
}

/// A point at which one link pushes another. Either may be the world.
pub(super) struct Between<L> {
    pub place: Place,
    /// The point as seen from each link's origin.
    arms: [Vec3<L>; 2],
    /// The point's velocity on the second link relative to the first, and likewise their rotation.
    motion: Spatial<L>,
    /// It is −1 if the second link is the world, so that the row acts on the first alone.
    sign: f32,
}

impl<L: Lanes> Between<L> {
    /// Each link may have a point of its own.
    #[inline(always)]
    pub fn new(links: [usize; 2], points: [Vec3<L>; 2], states: &[LinkState<L>]) -> Self {
        let (first, second) = (&states[links[0]], &states[links[1]]);
        let arms = [sub(points[0], first.origin), sub(points[1], second.origin)];
        let mut motion = Spatial::new(second.vel.angular(), second.vel.at(arms[1]));
        if links[0] != 0 {
            motion = motion.minus(&Spatial::new(first.vel.angular(), first.vel.at(arms[0])));
        }
        match links {
            [0, link] => Self { place: Place::Link(link), arms, motion, sign: 1.0 },
            [link, 0] => {
                Self { place: Place::Link(link), arms: [arms[1], arms[0]], motion, sign: -1.0 }
            }
            _ => Self { place: Place::Links(links), arms, motion, sign: 1.0 },
        }
    }

    /// The line of a force on the second link. Its aref is that of a damper with this coefficient.
    #[inline(always)]
    pub fn pushing(&self, force: Vec3<L>, damping: f32) -> Line<L> {
        let own = crate::geometry::scaled(force, L::splat(self.sign));
        let aref = dot(force, self.motion.linear()) * -damping;
        Line {
            wrench: Spatial::force_at(self.arms[1], own),
            other_torque: cross(self.arms[0], own),
            aref,
        }
    }

    /// The same for a torque.
    #[inline(always)]
    pub fn turning(&self, torque: Vec3<L>, damping: f32) -> Line<L> {
        let own = crate::geometry::scaled(torque, L::splat(self.sign));
        let aref = dot(torque, self.motion.angular()) * -damping;
        Line { wrench: Spatial::new(own, [L::splat(0.0); 3]), other_torque: own, aref }
    }
}

impl<L: Lanes> Line<L> {
    #[inline(always)]
    pub fn at_joints(entries: [L; 2], aref: L) -> Self {
        let zero = L::splat(0.0);
        Self {
            wrench: Spatial::new([entries[0], entries[1], zero], [zero; 3]),
            other_torque: [zero; 3],
            aref,
        }
    }

    #[inline(always)]
    pub fn plus(&self, scale: L, other: &Self) -> Self {
        Self {
            wrench: self.wrench.plus(&other.wrench.times(scale)),
            other_torque: add_scaled(self.other_torque, scale, other.other_torque),
            aref: self.aref + scale * other.aref,
        }
    }

    /// The wrench about the first link's origin.
    #[inline(always)]
    pub fn on_other(&self) -> Spatial<L> {
        Spatial::new(self.other_torque, self.wrench.linear())
    }

    #[inline(always)]
    pub fn residual(&self, place: Place, motion: &Motion<L>) -> L {
        let acceleration = match place {
            Place::Joint(link) => self.wrench.0[0] * motion.qacc[link],
            Place::Joints(links) => {
                let mut sum = L::splat(0.0);
                for (at, link) in Place::joints(links) {
                    sum = sum + self.wrench.0[at] * motion.qacc[link];
                }
                sum
            }
            Place::Link(link) => self.wrench.dot(&motion.links[link]),
            Place::Links([a, b]) => {
                self.wrench.dot(&motion.links[b]) - self.on_other().dot(&motion.links[a])
            }
        };
        acceleration - self.aref
    }
}

impl<L: Lanes> Row<L> {
    /// A row that cannot pull. In the other lanes it is all zeros, whatever those held.
    #[inline(always)]
    pub fn pushing(place: Place, line: Line<L>, weight: L, lanes: L::Bits) -> Self {
        let (zero, [x, y, z]) = (L::splat(0.0), line.other_torque);
        let other_torque = [x.masked(lanes), y.masked(lanes), z.masked(lanes)];
        let line =
            Line { wrench: line.wrench.masked(lanes), other_torque, aref: line.aref.masked(lanes) };
        let bounds = [zero, L::splat(f32::INFINITY)];
        Self {
            place,
            line,
            weight: weight.masked(lanes),
            bounds,
            residual: zero,
            change: zero,
            force: zero,
        }
    }

    #[inline(always)]
    pub fn within(self, largest: L) -> Self {
        Self { bounds: [-largest, largest], ..self }
    }

    /// The force at this residual, and the lanes in which that is between its bounds.
    #[inline(always)]
    pub fn response(&self, residual: L) -> (L, L::Bits) {
        let (force, [low, high]) = (-self.weight * residual, self.bounds);
        (force.at_least(low).at_most(high), force.above(low) & force.below(high))
    }
}

/// The whole wrench that some rows with one place put on it, about the origin of `place`'s last link.
#[inline(always)]
pub(super) fn total_wrench<L: Lanes>(rows: &[Row<L>]) -> Spatial<L> {
    let mut sum = Spatial::zero();
    for row in rows {
        sum = sum.plus(&row.line.wrench.times(row.force));
    }
    sum
}

/// The same wrench about another point.
#[inline(always)]
pub(super) fn moved_wrench<L: Lanes>(
    wrench: &Spatial<L>,
    from: Vec3<L>,
    to: Vec3<L>,
) -> Spatial<L> {
    Spatial::new(add(wrench.angular(), cross(sub(from, to), wrench.linear())), wrench.linear())
}
