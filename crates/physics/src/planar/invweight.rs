//! MuJoCo's `invweight0`, which is the acceleration that a unit force gives at `qpos0`.
//!
//! With M the mass matrix, a joint's is its entry on the diagonal of M⁻¹. A body's is the mean of
//! the diagonal of J M⁻¹ Jᵀ, where J is the Jacobian of its centre of mass.

use super::plane::Plane;
use crate::model::{JointKind, Model};
use crate::refusal::Result;
use crate::spatial::{Vec3, cross, dot, sub};
use evotab_math::cholesky::{self, Triangle};

pub(super) struct Invweight {
    pub joints: Vec<f64>,
    pub bodies: Vec<f64>,
}

/// For each joint, the velocity and the angular velocity that a unit of its `qvel` gives a body.
fn jacobian(model: &Model, plane: &Plane, body: usize) -> Vec<(Vec3, f64)> {
    let chain = std::iter::successors(Some(body), |&it| (it > 0).then(|| model.bodies[it].parent));
    let centre = model.bodies[body].inertia.pose.pos;
    let columns = model.joints.iter().map(|joint| match joint.kind {
        _ if !chain.clone().any(|ancestor| ancestor == joint.body) => ([0.0; 3], 0.0),
        JointKind::Hinge => {
            (cross(joint.axis, sub(centre, joint.anchor)), dot(joint.axis, plane.normal()))
        }
        JointKind::Slide => (joint.axis, 0.0),
    });
    columns.collect()
}

impl Invweight {
    pub(super) fn of(model: &Model, plane: &Plane) -> Result<Self> {
        let (nv, bodies) = (model.nv(), 0..model.bodies.len());
        let jacobians: Vec<_> = bodies.clone().map(|body| jacobian(model, plane, body)).collect();
        let mass = |a: usize, b: usize| {
            let of_bodies = model.bodies.iter().zip(&jacobians).map(|(body, own)| {
                body.inertia.mass * dot(own[a].0, own[b].0)
                    + body.inertia.about(plane.normal()) * own[a].1 * own[b].1
            });
            of_bodies.sum::<f64>() + if a == b { model.joints[a].armature } else { 0.0 }
        };
        let factored = |size| {
            let is_firm = |factor: &Triangle| {
                factor.diagonal().enumerate().all(|(at, root)| root * root > 1e-7 * mass(at, at))
            };
            Triangle::from_fn(size, mass).cholesky().filter(is_firm)
        };
        let Some(factor) = factored(nv) else {
            let joint = &model.joints[(1..nv).take_while(|&size| factored(size).is_some()).count()];
            return Err(joint.source.refusal(
                "moves no mass of its own. Give its body a geom that weighs, or an <inertial>",
            ));
        };
        if let Some(slider) = model.simple_slider {
            // The short cut leaves out the armatures, and the directions in which it cannot move.
            let inverse = 1.0 / model.bodies[slider].inertia.mass;
            let bodies = bodies.map(|body| if body == slider { inverse } else { 0.0 }).collect();
            return Ok(Self { joints: vec![inverse; nv], bodies });
        }
        let of_row = |row: Vec<f64>| cholesky::dot(&row, &factor.solve(row.clone()));
        let of_joint = |joint| of_row((0..nv).map(|at| f64::from(at == joint)).collect());
        let of_body = |jacobian: &Vec<(Vec3, f64)>| {
            let row = |axis: usize| jacobian.iter().map(|column| column.0[axis]).collect();
            (0..3).map(row).map(of_row).sum::<f64>() / 3.0
        };
        let bodies = jacobians.iter().map(of_body).collect();
        Ok(Self { joints: (0..nv).map(of_joint).collect(), bodies })
    }
}
