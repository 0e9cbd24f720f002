//! MuJoCo's integrators other than RK4 take some forces at the end of the time step h, and not at its
//! start. Let those forces fall by B for each unit of velocity. The velocity then changes at the rate
//! qacc + x, where
//!
//! ```text
//! (M + h B) x = −h B qacc
//! ```
//!
//! Damping adds only to a joint's or a link's own cost, so one articulated-body pass solves this. The
//! Coriolis forces do not, and are moved to the right side, where a few iterations find them.

use super::data::Data;
use super::plan::{Links, Plan};
use crate::algebra::Spatial;
use crate::fields::Field;
use crate::model::Integrator;
use evotab_math::lanes::Lanes;

const CORIOLIS_ITERATIONS: usize = 4;

/// Puts x in `trial`, for `only` these links. The forces in their rigid costs act on them too.
#[inline(always)]
fn correction<L: Lanes>(plan: &Plan, data: &mut Data<L>, only: Links) {
    let h = plan.opt.timestep as f32;
    for index in 1..plan.links.len() {
        let damping = data.damping[index] * h;
        data.tree.joints[index] = [
            data.arrays[Field::DofArmature][index - 1] + damping,
            -damping * data.motion.qacc[index],
        ];
    }
    if plan.opt.has_fluid() && plan.opt.integrator != Integrator::Euler {
        for (index, body) in
            plan.bodies.iter().enumerate().filter(|it| it.1.link != 0 && only >> it.1.link & 1 == 1)
        {
            for drag in &data.drags(plan, index) {
                let push = -drag.damping * h * drag.wrench.dot(&data.motion.links[body.link]);
                data.tree.add_row((&data.rigid, body.link), &drag.wrench, [drag.damping * h, push]);
            }
        }
    }
    data.tree.inward(plan, (&data.links, &data.rigid), only);
    data.tree.outward(plan, &data.links, &mut data.trial);
}

/// Puts in the rigid costs how the inertial forces change if the velocity changes for a time step. They
/// are quadratic in it, so a central difference is exact.
#[inline(always)]
fn coriolis_change<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let (only, count) = (plan.gyroscopic, plan.links.len() - 1);
    data.spare[0][..count].copy_from_slice(&data.arrays[Field::Qvel]);
    for way in [-0.5, 0.5] {
        for dof in 0..count {
            let rate = data.motion.qacc[dof + 1] + data.trial.qacc[dof + 1];
            data.arrays[Field::Qvel][dof] =
                data.spare[0][dof] + rate * (way * plan.opt.timestep as f32);
        }
        super::forward::inertial_forces(plan, data, only);
        for (link, (sum, cost)) in data.forces.iter_mut().zip(&data.rigid).enumerate() {
            if only >> link & 1 == 1 {
                *sum = if way < 0.0 { cost.force } else { cost.force.minus(sum) };
            }
        }
    }
    data.arrays[Field::Qvel].copy_from_slice(&data.spare[0][..count]);
    if plan.opt.has_fluid() {
        super::forward::inertial_forces(plan, data, only);
    }
    for (link, cost) in data.rigid.iter_mut().enumerate().filter(|it| only >> it.0 & 1 == 1) {
        cost.force = data.forces[link];
    }
}

/// Says whether `trial` now holds a correction to `qacc`.
#[inline(always)]
pub(super) fn correct<L: Lanes>(plan: &Plan, data: &mut Data<L>) -> bool {
    if plan.opt.integrator == Integrator::Euler
        && !(plan.has_eulerdamp && data.uses(Field::DofDamping))
    {
        return false;
    }
    // The forward pass has no more use for these forces, and its next one finds them anew.
    for (cost, link) in data.rigid.iter_mut().zip(&plan.links) {
        if !link.is_bare {
            cost.force = Spatial::zero();
        }
    }
    let passes = if plan.gyroscopic == 0 { 0 } else { CORIOLIS_ITERATIONS };
    for pass in 0..=passes {
        if pass > 0 {
            out_of_line!(coriolis_change(plan, data));
        }
        out_of_line!(correction(plan, data, if pass == 0 { Links::MAX } else { plan.gyroscopic }));
    }
    true
}
