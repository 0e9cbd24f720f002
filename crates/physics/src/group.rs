//! The robots in the lanes of one register.
//!
//! A link's figures wait for its parent's or its children's. So the engine takes each link in
//! several groups in turn, and the processor works on one while another waits.

use super::blocks::{Acceleration, Block, JointCost, Response};
use super::floor::Touches;
use super::frames::Frame;
use super::limits::Limits;
use super::mjcf::MOST_JOINTS;
use super::model::Model;
use super::pairs::PairRows;
use super::scales::Scales;
use super::xy::Xy;
use evotab_math::lanes::{Bits, Lanes};

// With fixed sizes, one check of an index serves every group.
pub(super) type ForJoints<T> = [T; MOST_JOINTS];
pub(super) type ForFrames<T> = [T; MOST_JOINTS + 1];

/// Those that are worked on together. Their order changes no result.
pub(super) type Groups<L> = [Box<Group<L>>];

#[derive(Clone, Copy)]
pub(super) struct State<L> {
    pub position: L,
    pub speed: L,
}

pub(super) struct Accelerations<L> {
    pub joints: ForJoints<L>,
    pub frames: ForFrames<Acceleration<L>>,
}

/// Like all that a time step writes, it fills whole cache lines, which no other thread then shares.
#[repr(align(64))]
pub(super) struct Group<L: Lanes> {
    /// Its place in the block of lanes.
    pub index: usize,
    /// The live ones. The others touch nothing, and so cost no rounds.
    pub lanes: L::Bits,
    pub scales: Scales<L>,
    /// For each actuator: the force that its control asks for.
    pub asked: ForJoints<L>,
    /// At the start of a time step, and as the solver sees them.
    pub states: ForJoints<State<L>>,
    pub positions: ForJoints<L>,
    pub speeds: ForJoints<L>,
    /// How far the first joint has moved, with all the digits that its position lacks.
    pub advance: L,
    /// Of each joint's speed and acceleration, through the stages of Runge and Kutta's method.
    pub sums: ForJoints<[L; 2]>,
    pub frames: ForFrames<Frame<L>>,
    /// Of the springs, dampers and actuators.
    pub forces: ForJoints<L>,
    pub limits: Limits<L>,
    pub touches: Touches<L>,
    pub pairs: PairRows<L>,
    pub blocks: ForFrames<Block<L>>,
    pub costs: ForJoints<JointCost<L>>,
    pub responses: ForFrames<Response<L>>,
    /// The last answer, from which the next search starts, and what implicit damping takes off it.
    pub accelerations: [Accelerations<L>; 2],
}

pub(super) const FOUND: usize = 0;
pub(super) const DAMPED: usize = 1;

impl<L: Lanes> Group<L> {
    pub(super) fn new(model: &Model, index: usize) -> Self {
        let zero = L::splat(0.0);
        let still = Acceleration { linear: Xy::zero(), angular: zero };
        Self {
            index,
            lanes: L::Bits::splat(0),
            scales: Scales([zero; _]),
            asked: [zero; _],
            states: [State { position: zero, speed: zero }; _],
            positions: [zero; _],
            speeds: [zero; _],
            advance: zero,
            sums: [[zero; _]; _],
            frames: [Frame::still(); _],
            forces: [zero; _],
            limits: Limits::new(model),
            touches: Touches::new(model),
            pairs: PairRows::NONE,
            blocks: [Block::zero(); _],
            costs: [JointCost { inertia: zero, force: zero }; _],
            responses: [Response { free: zero, linear: Xy::zero(), angular: zero }; _],
            accelerations: [(); 2]
                .map(|()| Accelerations { joints: [zero; _], frames: [still; _] }),
        }
    }
}

/// Moves the groups that pass the test to the front, and gives those.
#[inline(always)]
pub(super) fn those<L: Lanes>(
    groups: &mut Groups<L>,
    mut passes: impl FnMut(&mut Group<L>) -> bool,
) -> &mut Groups<L> {
    let mut count = 0;
    for index in 0..groups.len() {
        let passed = passes(&mut groups[index]);
        groups.swap(count, index);
        count += usize::from(passed);
    }
    &mut groups[..count]
}
