//! Minimises the sum of the frames' and the joints' costs, in time linear in the links: once from
//! the leaves to the root and once back, as in Featherstone's articulated-body algorithm.

use super::Group;
use super::blocks::{Acceleration, Block, JointCost};
use super::frames::{Frame, along_slides};
use super::model::Model;
use super::xy::Xy;
use crate::math::lanes::Lanes;

/// A hinge's best acceleration is `free`, less these shares of its parent's at the hinge.
#[derive(Clone, Copy)]
struct Response {
    free: Group,
    linear: Xy<Group>,
    angular: Group,
}

#[derive(Clone)]
pub(super) struct Accelerations {
    pub joints: Vec<Group>,
    pub frames: Vec<Acceleration>,
}

impl Accelerations {
    pub(super) fn zero(model: &Model) -> Self {
        let zero = Group::splat(0.0);
        let still = Acceleration { linear: Xy::zero(), angular: zero };
        Self { joints: vec![zero; model.joints.len()], frames: vec![still; model.links.len()] }
    }

    /// Fills both from the slides' accelerations, and each hinge's as `turning` gives it.
    #[inline(always)]
    pub(super) fn spread(
        &mut self,
        model: &Model,
        frames: &[Frame<Group>],
        turning: impl Fn(usize, Acceleration, Group) -> Group,
    ) {
        self.frames[0].linear = along_slides(model, &self.joints);
        let hinges = model.links[1..].iter().zip(&mut self.joints[model.slides.len()..]);
        for (index, ((link, joint), frame)) in (1..).zip(hinges.zip(&frames[1..])) {
            let Acceleration { linear, angular } = self.frames[link.parent];
            let linear = linear.carried(angular, frame.arm);
            let own = turning(index, Acceleration { linear, angular }, *joint * link.sign);
            *joint = own * link.sign;
            self.frames[index] = Acceleration { linear, angular: angular + own };
        }
    }
}

pub(super) struct Sweep(Vec<Response>);

impl Sweep {
    pub(super) fn new(model: &Model) -> Self {
        let zero = Group::splat(0.0);
        Self(vec![Response { free: zero, linear: Xy::zero(), angular: zero }; model.links.len()])
    }

    /// It uses up the blocks.
    #[inline(never)]
    pub(super) fn solve(
        &mut self,
        model: &Model,
        frames: &[Frame<Group>],
        (blocks, costs): (&mut [Block], &[JointCost]),
        found: &mut Accelerations,
    ) {
        for (index, link) in model.links.iter().enumerate().skip(1).rev() {
            let (own, cost) = (blocks[index], costs[model.hinge_of(index)]);
            let per_inertia = Group::splat(1.0) / (own.ww + cost.inertia);
            let drive = own.torque + cost.force * link.sign;
            let (linear, angular) = (own.coupling.times(per_inertia), own.ww * per_inertia);
            self.0[index] = Response { free: drive * per_inertia, linear, angular };
            let left = Block {
                xx: own.xx - linear.x * own.coupling.x,
                xy: own.xy - linear.x * own.coupling.y,
                yy: own.yy - linear.y * own.coupling.y,
                coupling: linear.times(cost.inertia),
                ww: angular * cost.inertia,
                force: own.force - linear.times(drive),
                torque: own.torque - angular * drive,
            };
            blocks[link.parent].add_at(frames[index].arm, &left);
        }
        solve_slides(model, &blocks[0], costs, &mut found.joints);
        found.spread(model, frames, |index, parent, _| {
            let Response { free, linear, angular } = self.0[index];
            free - linear.dot(parent.linear) - angular * parent.angular
        });
    }
}

#[inline(always)]
fn solve_slides(model: &Model, carriage: &Block, costs: &[JointCost], found: &mut [Group]) {
    let along = |slide: usize| {
        let axis = Xy::splat(model.slides[slide]);
        let resisting = carriage.resisting(axis);
        let inertia = resisting.dot(axis) + costs[slide].inertia;
        (resisting, inertia, carriage.force.dot(axis) + costs[slide].force)
    };
    match model.slides[..] {
        [_] => {
            let (_, inertia, force) = along(0);
            found[0] = force / inertia;
        }
        [_, second] => {
            let ((resisting, inertia_0, force_0), (_, inertia_1, force_1)) = (along(0), along(1));
            let shared = resisting.dot(Xy::splat(second));
            let per_determinant = Group::splat(1.0) / (inertia_0 * inertia_1 - shared * shared);
            found[0] = (inertia_1 * force_0 - shared * force_1) * per_determinant;
            found[1] = (inertia_0 * force_1 - shared * force_0) * per_determinant;
        }
        _ => {}
    }
}
