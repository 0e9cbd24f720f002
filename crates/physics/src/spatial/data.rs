//! All that changes during a step, after MuJoCo's `mjData`, for the robots in one register's lanes.

use super::articulated::{HingeFactor, RootFactor};
use super::floor::FloorContacts;
use super::kinematics::LinkState;
use super::limits::LimitRow;
use super::model::{Links, Model};
use super::pairs::PairContacts;
use crate::algebra::{LinkCost, Spatial};
use crate::mjcf::MOST_JOINTS;
use crate::multipliers::Multipliers;
use evotab_math::lanes::{Bits, Lanes};

// With a fixed size, one check of an index serves all of these arrays.
pub(super) type PerLink<T> = [T; MOST_JOINTS];

/// The numbers of `qvel` or of `qacc`.
#[derive(Clone, Copy)]
pub(super) struct Rates<L> {
    /// Its angular part is in the root's own axes.
    pub root: Spatial<L>,
    /// The first is unused, so that a link's hinge has the link's index.
    pub hinges: PerLink<L>,
}

#[derive(Clone, Copy)]
pub(super) struct State<L> {
    /// The free joint's part of `qpos`, but with x and y measured from where the step began.
    pub root: [L; 7],
    pub angles: PerLink<L>,
    pub qvel: Rates<L>,
}

/// Like all that a time step writes, it fills whole cache lines, which no other thread then shares.
#[repr(align(64))]
pub(super) struct Data<L: Lanes> {
    /// The lanes with an episode in them. The others get no rows, and so cost no iterations.
    pub live: L::Bits,
    pub multipliers: Multipliers<L>,
    /// For each actuator, the part of its force that depends only on `ctrl`.
    pub ctrl_force: PerLink<L>,
    /// The state at the start of the time step.
    pub start: State<L>,
    /// The state that the forward pass sees, which moves on in the later stages of RK4.
    pub state: State<L>,
    /// The weighted sums of each hinge's `qvel` and `qacc` over the stages of RK4.
    pub rk4_sums: PerLink<[L; 2]>,
    pub links: PerLink<LinkState<L>>,
    pub qfrc_actuator: PerLink<L>,
    /// What each link's own inertia costs, and the same of all that a hinge carries.
    pub rigid: PerLink<LinkCost<L>>,
    pub carried: PerLink<LinkCost<L>>,
    pub factors: PerLink<HingeFactor<L>>,
    pub root_factor: RootFactor<L>,
    pub limits: PerLink<LimitRow<L>>,
    /// The links whose limit is within its margin in any lane.
    pub limited: Links,
    pub floor: FloorContacts<L>,
    pub pairs: PairContacts<L>,
    pub qacc: Rates<L>,
    /// The acceleration that `qacc` gives each link, which is its Jacobian times `qacc`.
    pub link_acc: PerLink<Spatial<L>>,
}

impl<L: Lanes> Rates<L> {
    #[inline(always)]
    pub(super) fn zero() -> Self {
        Self { root: Spatial::zero(), hinges: [L::splat(0.0); _] }
    }
}

impl<L: Lanes> Data<L> {
    pub(super) fn new(model: &Model) -> Self {
        let zero = L::splat(0.0);
        let state = State { root: [zero; _], angles: [zero; _], qvel: Rates::zero() };
        Self {
            live: L::Bits::splat(0),
            multipliers: Multipliers([zero; _]),
            ctrl_force: [zero; _],
            start: state,
            state,
            rk4_sums: [[zero; _]; _],
            links: [LinkState::blank(); _],
            qfrc_actuator: [zero; _],
            rigid: [LinkCost::zero(); _],
            carried: [LinkCost::zero(); _],
            factors: [HingeFactor { inverse: zero, free: zero, column: Spatial::zero() }; _],
            root_factor: RootFactor(LinkCost::zero()),
            limits: [LimitRow::blank(); _],
            limited: 0,
            floor: FloorContacts::new(model),
            pairs: PairContacts::new(model),
            qacc: Rates::zero(),
            link_acc: [Spatial::zero(); _],
        }
    }
}

/// The indices of some links, from the root outwards.
#[inline(always)]
pub(super) fn each_link(mut links: Links) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let link = (links != 0).then_some(links.trailing_zeros() as usize)?;
            links &= links - 1;
            Some(link % MOST_JOINTS)
        },
    )
}
