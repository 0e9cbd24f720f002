//! The joints' accelerations in one state, by Newton's method on the set of live rows.
//!
//! A lane whose rows have settled gets the same bits from every further round, and a row that a
//! lane is not near adds zero. So no lane depends on its neighbours.

use super::blocks::{Block, JointCost};
use super::floor::Touches;
use super::frames::{self, Frame};
use super::limits::Limits;
use super::model::{Integrator, Model};
use super::pairs::PairRows;
use super::rows::Pivoting;
use super::scales::{Scale, Scales};
use super::sweep::{Accelerations, Sweep};
use super::xy::Xy;
use super::{Flags, Group, dense};
use crate::math::lanes::{Bits, Lanes};
use crate::space::Bounds;

/// Nearly all lanes settle within the first so many rounds. Later ones change one row at a time.
const BOLD_ROUNDS: u32 = 6;
const MOST_ROUNDS: u32 = 24;

pub(super) struct Solver {
    pub scales: Scales<Group>,
    pub controls: Vec<Group>,
    /// The others touch nothing, and so cost no rounds.
    pub lanes: Flags,
    /// The last answer, from which the next search starts.
    pub found: Accelerations,
    pub limits: Limits,
    pub touches: Touches,
    pairs: PairRows,
    frames: Vec<Frame<Group>>,
    torso: usize,
    /// Without any row, and then with the live ones.
    free: (Vec<Block>, Vec<JointCost>),
    bound: (Vec<Block>, Vec<JointCost>),
    sweep: Sweep,
}

#[inline(always)]
fn clamped(value: Group, Bounds { low, high }: Bounds) -> Group {
    value.at_least(Group::splat(low)).at_most(Group::splat(high))
}

impl Solver {
    pub(super) fn new(model: &Model) -> Self {
        let (zero, frame) = (Group::splat(0.0), Frame::still());
        let costs = (
            vec![Block::of(&model.links[0], &frame, zero); model.links.len()],
            vec![JointCost { inertia: zero, force: zero }; model.joints.len()],
        );
        Self {
            scales: Scales([Group::splat(1.0); 6]),
            controls: vec![zero; model.actuators.len()],
            lanes: Flags::splat(0),
            found: Accelerations::zero(model),
            limits: Limits::default(),
            touches: Touches::default(),
            pairs: PairRows::default(),
            frames: vec![frame; model.links.len()],
            torso: model.torso(),
            free: costs.clone(),
            bound: costs,
            sweep: Sweep::new(model),
        }
    }

    #[inline(always)]
    fn find_free_costs(&mut self, model: &Model, positions: &[Group], speeds: &[Group]) {
        let Self { free: (blocks, costs), frames, scales, .. } = self;
        for (index, ((block, link), frame)) in
            blocks.iter_mut().zip(&model.links).zip(&*frames).enumerate()
        {
            let scale = if index == self.torso { Scale::TorsoMass } else { Scale::LimbMass };
            *block = Block::of(link, frame, scales[scale]);
        }
        for drag in &model.drags {
            blocks[drag.frame].add_drag(drag, &frames[drag.frame], scales[Scale::Drag]);
        }
        let states = positions.iter().zip(speeds);
        for ((cost, joint), (&position, &speed)) in costs.iter_mut().zip(&model.joints).zip(states)
        {
            let spring = (position - joint.spring_rest) * -joint.stiffness;
            let force = spring - scales[Scale::Damping] * joint.damping * speed;
            *cost = JointCost { inertia: Group::splat(joint.armature), force };
        }
        for (actuator, &control) in model.actuators.iter().zip(&self.controls) {
            let (joint, gear) = (actuator.joint, actuator.gear);
            let mut force = clamped(control, actuator.control) * actuator.gain;
            if actuator.kp != 0.0 || actuator.kv != 0.0 {
                force =
                    force - (positions[joint] * actuator.kp + speeds[joint] * actuator.kv) * gear;
            }
            let force = clamped(force, actuator.force) * gear * scales[Scale::Motor];
            costs[joint].force = costs[joint].force + force;
        }
    }

    /// Leaves the answer in `found`.
    #[inline(never)]
    pub(super) fn accelerate(&mut self, model: &Model, positions: &[Group], speeds: &[Group]) {
        frames::place(model, positions, &mut self.frames);
        frames::set_moving(model, speeds, &mut self.frames);
        self.find_free_costs(model, positions, speeds);
        let Self { limits, touches, pairs, frames, found, free, bound: (blocks, costs), .. } = self;
        limits.find(model, positions, speeds, self.lanes);
        touches.find(model, frames, self.scales[Scale::Friction], self.lanes);
        pairs.find(model, frames, speeds, self.lanes);
        for round in 0..MOST_ROUNDS {
            let mut pivoting = Pivoting::new(round >= BOLD_ROUNDS);
            limits.choose(&found.joints, &mut pivoting);
            touches.choose(&found.frames, &mut pivoting);
            let joined = pairs.choose(&found.joints, &mut pivoting);
            if round > 0 && !pivoting.moved.any() {
                return;
            }
            copy_in_line(free, blocks, costs);
            limits.add_to(costs);
            touches.add_to(blocks);
            let whole =
                joined.any().then(|| dense::solve(model, frames, (blocks, costs), &pairs.rows));
            self.sweep.solve(model, frames, (blocks, costs), found);
            if let Some(whole) = whole {
                for (joint, own) in found.joints.iter_mut().zip(whole) {
                    *joint = Group::select(joined, own, *joint);
                }
                found.spread(model, frames, |_, _, own| own);
            }
        }
    }

    /// After [`Self::accelerate`]: what taking the damping implicitly takes off each acceleration.
    pub(super) fn find_damping(&mut self, model: &Model, taken_off: &mut Accelerations) {
        let (blocks, costs) = &mut self.free;
        for block in blocks.iter_mut() {
            (block.force, block.torque) = (Xy::zero(), Group::splat(0.0));
        }
        for (cost, joint) in costs.iter_mut().zip(&model.joints) {
            cost.force = self.scales[Scale::Damping] * joint.damping;
        }
        for servo in model.actuators.iter().filter(|_| model.integrator == Integrator::ImplicitFast)
        {
            let damping = self.scales[Scale::Motor] * (servo.kv * servo.gear * servo.gear);
            costs[servo.joint].force = costs[servo.joint].force + damping;
        }
        for (cost, &acceleration) in costs.iter_mut().zip(&self.found.joints) {
            let inertia = cost.force * model.timestep;
            *cost = JointCost { inertia: cost.inertia + inertia, force: inertia * acceleration };
        }
        self.sweep.solve(model, &self.frames, (blocks, costs), taken_off);
    }
}

/// Adding zero keeps this from becoming a `memory.copy`, which is a slow call in shared memory.
#[inline(always)]
fn copy_in_line(
    free: &(Vec<Block>, Vec<JointCost>),
    blocks: &mut [Block],
    costs: &mut [JointCost],
) {
    for (to, from) in blocks.iter_mut().zip(&free.0) {
        let Block { xx, yy, coupling, ww, force, torque, .. } = *from;
        *to = Block { xx, xy: Group::splat(0.0), yy, coupling, ww, force, torque };
    }
    for (to, from) in costs.iter_mut().zip(&free.1) {
        *to = JointCost { inertia: from.inertia + 0.0, force: from.force };
    }
}
