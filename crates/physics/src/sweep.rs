//! Minimises the sum of the frames' and the joints' costs, in time linear in the links: once from
//! the leaves to the root and once back, as in Featherstone's articulated-body algorithm.

use super::blocks::{Acceleration, Block, JointCost, Response};
use super::frames::along_slides;
use super::group::{Accelerations, Group, Groups};
use super::model::{Hinge, Model};
use super::xy::Xy;
use evotab_math::lanes::Lanes;

/// It uses up the blocks, and leaves the answer in the accelerations with this index.
#[inline(always)]
pub(super) fn solve<L: Lanes>(model: &Model, groups: &mut Groups<L>, answer: usize) {
    L::out_of_line(
        #[inline(always)]
        || {
            to_the_root(model, groups);
            for group in &mut *groups {
                let found = &mut group.accelerations[answer].joints;
                solve_slides(model, &group.blocks[0], &group.costs, found);
            }
            to_the_leaves(
                model,
                groups,
                answer,
                #[inline(always)]
                |response, parent, _| {
                    response.free
                        - response.linear.dot(parent.linear)
                        - response.angular * parent.angular
                },
            );
        },
    );
}

#[inline(always)]
fn to_the_root<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    for Hinge { frame, parent, joint, sign, .. } in model.hinges().rev() {
        for group in &mut *groups {
            let (own, cost) = (group.blocks[frame], group.costs[joint]);
            let per_inertia = L::splat(1.0) / (own.ww + cost.inertia);
            let drive = own.torque + cost.force * sign;
            let (linear, angular) = (own.coupling.times(per_inertia), own.ww * per_inertia);
            group.responses[frame] = Response { free: drive * per_inertia, linear, angular };
            let left = Block {
                xx: own.xx - linear.x * own.coupling.x,
                xy: own.xy - linear.x * own.coupling.y,
                yy: own.yy - linear.y * own.coupling.y,
                coupling: linear.times(cost.inertia),
                ww: angular * cost.inertia,
                force: own.force - linear.times(drive),
                torque: own.torque - angular * drive,
            };
            group.blocks[parent].add_at(group.frames[frame].arm, &left);
        }
    }
}

/// Completes an answer from the slides' accelerations, and each hinge's as `turning` gives it.
#[inline(always)]
pub(super) fn to_the_leaves<L: Lanes>(
    model: &Model,
    groups: &mut Groups<L>,
    answer: usize,
    turning: impl Fn(&Response<L>, Acceleration<L>, L) -> L,
) {
    for group in &mut *groups {
        let Accelerations { joints, frames } = &mut group.accelerations[answer];
        frames[0].linear = along_slides(model, joints);
    }
    for Hinge { frame, parent, joint, sign, .. } in model.hinges() {
        for group in &mut *groups {
            let Group { accelerations, frames, responses, .. } = &mut **group;
            let found = &mut accelerations[answer];
            let Acceleration { linear, angular } = found.frames[parent];
            let linear = linear.carried(angular, frames[frame].arm);
            let carried = Acceleration { linear, angular };
            let own = turning(&responses[frame], carried, found.joints[joint] * sign);
            found.joints[joint] = own * sign;
            found.frames[frame] = Acceleration { linear, angular: angular + own };
        }
    }
}

/// Along a slide: the carriage's resistance, its inertia, and the force on it.
#[inline(always)]
fn along<L: Lanes>(slide: Xy<f32>, carriage: &Block<L>, cost: JointCost<L>) -> (Xy<L>, L, L) {
    let axis = Xy::splat(slide);
    let resisting = carriage.resisting(axis);
    (resisting, resisting.dot(axis) + cost.inertia, carriage.force.dot(axis) + cost.force)
}

#[inline(always)]
fn solve_slides<L: Lanes>(
    model: &Model,
    carriage: &Block<L>,
    costs: &[JointCost<L>],
    found: &mut [L],
) {
    match model.slides[..] {
        [only] => {
            let (_, inertia, force) = along(only, carriage, costs[0]);
            found[0] = force / inertia;
        }
        [first, second] => {
            let (resisting, inertia_0, force_0) = along(first, carriage, costs[0]);
            let (_, inertia_1, force_1) = along(second, carriage, costs[1]);
            let shared = resisting.dot(Xy::splat(second));
            let per_determinant = L::splat(1.0) / (inertia_0 * inertia_1 - shared * shared);
            found[0] = (inertia_1 * force_0 - shared * force_1) * per_determinant;
            found[1] = (inertia_0 * force_1 - shared * force_0) * per_determinant;
        }
        _ => {}
    }
}
