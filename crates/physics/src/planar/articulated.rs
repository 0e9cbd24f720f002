//! Minimises the sum of the links' and the joints' costs in time linear in the links, by
//! Featherstone's articulated-body algorithm.
//!
//! A link's acceleration is a + S α, where a is its parent's at the hinge, S is (0, 0, 1), and α is
//! its hinge's `qacc`, counted anticlockwise by the link's sign. Let K and f be the cost (`cost.rs`)
//! of the link with all its descendants, and let joint be its hinge's cost. Then
//!
//! ```text
//! U = K S      d = Sᵀ K S + joint.inertia      u = Sᵀ f + sign joint.force
//! α = (u − Uᵀ a) / d                     is the best α for a given a
//! K′ = K − U Uᵀ / d,  f′ = f − U u / d   is the cost that remains, which the parent takes on
//! ```
//!
//! The inward pass applies the last line from the leaves to the root. That leaves at most two
//! unknowns, the slides', which are solved directly. The outward pass then finds each α.

use super::cost::{JointCost, LinkAcc, LinkCost};
use super::data::{Data, DataBatch, Solution};
use super::model::{Hinge, Model};
use super::vec2::Vec2;
use evotab_math::lanes::Lanes;

/// `free` is u / d, and the other two are U / d.
#[derive(Clone, Copy)]
pub(super) struct HingeFactor<L> {
    pub free: L,
    pub linear: Vec2<L>,
    pub angular: L,
}

/// It overwrites the links' costs, and leaves the answer in the solution with this index.
#[inline(always)]
pub(super) fn solve<L: Lanes>(model: &Model, batch: &mut DataBatch<L>, solution: usize) {
    out_of_line!({
        inward(model, batch);
        for data in &mut *batch {
            let qacc = &mut data.solutions[solution].qacc;
            solve_slides(model, &data.link_costs[0], &data.joint_costs, qacc);
        }
        outward(
            model,
            batch,
            solution,
            #[inline(always)]
            |factor, a, _| factor.free - factor.linear.dot(a.linear) - factor.angular * a.angular,
        );
    });
}

#[inline(always)]
fn inward<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    for Hinge { link, parent, joint, sign, .. } in model.hinges().rev() {
        for data in &mut *batch {
            let (own, joint) = (data.link_costs[link], data.joint_costs[joint]);
            let per_d = L::splat(1.0) / (own.ww + joint.inertia);
            let u = own.torque + joint.force * sign;
            let (linear, angular) = (own.coupling.times(per_d), own.ww * per_d);
            data.factors[link] = HingeFactor { free: u * per_d, linear, angular };
            let remaining = LinkCost {
                xx: own.xx - linear.x * own.coupling.x,
                xy: own.xy - linear.x * own.coupling.y,
                yy: own.yy - linear.y * own.coupling.y,
                // The last column of K′ simplifies to U joint.inertia / d.
                coupling: linear.times(joint.inertia),
                ww: angular * joint.inertia,
                force: own.force - linear.times(u),
                torque: own.torque - angular * u,
            };
            data.link_costs[parent].add_at(data.links[link].arm, &remaining);
        }
    }
}

/// Completes a solution that has the slides' `qacc`. `alpha` gives a hinge's α, from its factor,
/// from a, and from the α that the solution already holds.
#[inline(always)]
pub(super) fn outward<L: Lanes>(
    model: &Model,
    batch: &mut DataBatch<L>,
    solution: usize,
    alpha: impl Fn(&HingeFactor<L>, LinkAcc<L>, L) -> L,
) {
    for data in &mut *batch {
        let Solution { qacc, link_acc } = &mut data.solutions[solution];
        link_acc[0].linear = model.along_slides(qacc);
    }
    for Hinge { link, parent, joint, sign, .. } in model.hinges() {
        for data in &mut *batch {
            let Data { solutions, links, factors, .. } = &mut **data;
            let Solution { qacc, link_acc } = &mut solutions[solution];
            let LinkAcc { linear, angular } = link_acc[parent];
            let linear = linear.plus_cross(angular, links[link].arm);
            let own = alpha(&factors[link], LinkAcc { linear, angular }, qacc[joint] * sign);
            qacc[joint] = own * sign;
            link_acc[link] = LinkAcc { linear, angular: angular + own };
        }
    }
}

/// U, d and u for a slide, whose S is its axis.
#[inline(always)]
fn slide_terms<L: Lanes>(
    axis: Vec2<f32>,
    root: &LinkCost<L>,
    joint: JointCost<L>,
) -> (Vec2<L>, L, L) {
    let axis = Vec2::splat(axis);
    let column = root.times_linear(axis);
    (column, column.dot(axis) + joint.inertia, root.force.dot(axis) + joint.force)
}

#[inline(always)]
fn solve_slides<L: Lanes>(
    model: &Model,
    root: &LinkCost<L>,
    joints: &[JointCost<L>],
    qacc: &mut [L],
) {
    match model.slides[..] {
        [only] => {
            let (_, d, u) = slide_terms(only, root, joints[0]);
            qacc[0] = u / d;
        }
        [first, second] => {
            let (column, d_0, u_0) = slide_terms(first, root, joints[0]);
            let (_, d_1, u_1) = slide_terms(second, root, joints[1]);
            let off_diagonal = column.dot(Vec2::splat(second));
            let per_determinant = L::splat(1.0) / (d_0 * d_1 - off_diagonal * off_diagonal);
            qacc[0] = (d_1 * u_0 - off_diagonal * u_1) * per_determinant;
            qacc[1] = (d_0 * u_1 - off_diagonal * u_0) * per_determinant;
        }
        _ => {}
    }
}
