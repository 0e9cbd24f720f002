//! All that changes during a step, after MuJoCo's `mjData`, for the robots in one register's lanes.

use super::articulated::Tree;
use super::collision::Collisions;
use super::coupling::Couplings;
use super::plan::Plan;
use super::rows::Rows;
use crate::algebra::{LinkCost, Spatial};
use crate::fields::{FIELDS, Field, Role, Slot};
use crate::geometry::Vec3;
use crate::quaternion::Quat;
use crate::rigid::Frame;
use evotab_math::lanes::{Bits, Lanes};
use std::ops::{Index, IndexMut};

/// MuJoCo's arrays, as far as they may differ from lane to lane.
pub(super) struct Arrays<L>([Box<[L]>; FIELDS.len()]);

impl<L> Index<Field> for Arrays<L> {
    type Output = [L];

    #[inline(always)]
    fn index(&self, field: Field) -> &[L] {
        &self.0[field as usize]
    }
}

impl<L> IndexMut<Field> for Arrays<L> {
    #[inline(always)]
    fn index_mut(&mut self, field: Field) -> &mut [L] {
        &mut self.0[field as usize]
    }
}

impl<L: Lanes> Arrays<L> {
    /// The numbers from this place on.
    #[inline(always)]
    pub fn at<const N: usize>(&self, field: Field, first: usize) -> [L; N] {
        let mut own = [L::splat(0.0); N];
        own.copy_from_slice(&self[field][first..][..N]);
        own
    }

    /// The first numbers of a row.
    #[inline(always)]
    pub fn row<const N: usize>(&self, field: Field, row: usize) -> [L; N] {
        self.at(field, row * field.about().columns)
    }

    #[inline(always)]
    pub fn put<const N: usize>(&mut self, field: Field, first: usize, numbers: [L; N]) {
        self[field][first..][..N].copy_from_slice(&numbers);
    }

    #[inline(always)]
    pub fn put_row<const N: usize>(&mut self, field: Field, row: usize, numbers: [L; N]) {
        self.put(field, row * N, numbers);
    }

    /// Lends an array out, so that it can be filled while the others are read.
    pub fn take(&mut self, field: Field) -> Box<[L]> {
        std::mem::take(&mut self.0[field as usize])
    }

    pub fn give_back(&mut self, field: Field, array: Box<[L]>) {
        self.0[field as usize] = array;
    }

    #[inline(always)]
    pub fn slot(&mut self, slot: Slot) -> &mut L {
        &mut self[slot.field()][slot.index()]
    }
}

/// A frame, with the quaternion that its axes came from.
#[derive(Clone, Copy)]
pub(super) struct Placed<L> {
    pub frame: Frame<L>,
    pub quat: Quat<L>,
}

impl<L: Lanes> Placed<L> {
    #[inline(always)]
    pub fn new(quat: Quat<L>, pos: Vec3<L>) -> Self {
        Self { frame: Frame::turned(quat, pos), quat }
    }

    #[inline(always)]
    pub fn world() -> Self {
        let zero = L::splat(0.0);
        Self::new([L::splat(1.0), zero, zero, zero], [zero; 3])
    }
}

#[derive(Clone, Copy)]
pub(super) struct LinkState<L> {
    pub origin: Vec3<L>,
    /// The way from its parent's origin to its own.
    pub offset: Vec3<L>,
    pub axis: Vec3<L>,
    pub vel: Spatial<L>,
    /// Its acceleration if `qacc` is zero, less gravity.
    pub bias: Spatial<L>,
}

/// A `qacc` by link, and the acceleration that it gives each link, which is the Jacobian times `qacc`.
pub(super) struct Motion<L> {
    pub qacc: Box<[L]>,
    pub links: Box<[Spatial<L>]>,
}

/// A bit for each field.
pub(super) type Fields = [u64; FIELDS.len().div_ceil(64)];

#[inline(always)]
pub(super) fn includes(fields: &Fields, field: Field) -> bool {
    fields[field as usize / 64] >> (field as usize % 64) & 1 == 1
}

#[repr(align(64))]
pub(super) struct Data<L: Lanes> {
    /// The lanes with an episode in them. The others get no rows, and so cost no iterations.
    pub live: L::Bits,
    pub arrays: Arrays<L>,
    /// The fields that are not all zero in the model, or that the task has changed.
    pub in_use: Fields,
    /// Whether this is the call's first pass, which also places what never moves.
    pub is_first_pass: bool,
    pub bodies: Box<[Placed<L>]>,
    pub links: Box<[LinkState<L>]>,
    /// What each link's own inertia and the forces on it cost.
    pub rigid: Box<[LinkCost<L>]>,
    /// For each link, the force at its joint, and how that falls with the joint's velocity.
    pub qfrc: Box<[L]>,
    pub damping: Box<[L]>,
    pub act_dot: Box<[L]>,
    pub collisions: Collisions<L>,
    pub rows: Rows<L>,
    pub couplings: Couplings<L>,
    pub tree: Tree<L>,
    pub motion: Motion<L>,
    /// The solver's next guess.
    pub trial: Motion<L>,
    /// Room for the integrators and the outputs.
    pub spare: [Box<[L]>; 7],
    pub forces: Box<[Spatial<L>]>,
}

pub(super) fn filled<T: Clone>(count: usize, blank: T) -> Box<[T]> {
    vec![blank; count].into()
}

impl<L: Lanes> Data<L> {
    pub(super) fn new(plan: &Plan) -> Self {
        let (zero, links, model) = (L::splat(0.0), plan.links.len(), &plan.model);
        let array = |index: usize| match FIELDS[index].role {
            Role::Structure | Role::Fixed | Role::Look => Box::default(),
            _ => model[FIELDS[index].field].iter().map(|&it| L::splat(it as f32)).collect(),
        };
        let (none, still) = ([zero; 3], Spatial::zero());
        let motion = || Motion { qacc: filled(links, zero), links: filled(links, still) };
        let acts = model[Field::Act].len();
        Self {
            live: L::Bits::splat(0),
            arrays: Arrays(std::array::from_fn(array)),
            in_use: Fields::default(),
            is_first_pass: true,
            bodies: filled(plan.bodies.len(), Placed::world()),
            links: filled(
                links,
                LinkState { origin: none, offset: none, axis: none, vel: still, bias: still },
            ),
            rigid: filled(links, LinkCost::zero()),
            qfrc: filled(links, zero),
            damping: filled(links, zero),
            act_dot: filled(acts, zero),
            collisions: Collisions::new(plan),
            rows: Rows::default(),
            couplings: Couplings::default(),
            tree: Tree::new(links),
            motion: motion(),
            trial: motion(),
            spare: std::array::from_fn(|_| filled(model[Field::Qpos].len().max(acts) + 1, zero)),
            forces: filled(links, still),
        }
    }

    #[inline(always)]
    pub(super) fn uses(&self, field: Field) -> bool {
        includes(&self.in_use, field)
    }
}
