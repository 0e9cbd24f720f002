//! MuJoCo's `invweight0`, which is the acceleration that a unit force gives at `qpos0`.
//!
//! With M the mass matrix, a joint's is its entry on the diagonal of M⁻¹. A body's is the mean of
//! the diagonal of J M⁻¹ Jᵀ, where J is the Jacobian of its centre of mass.

use crate::geometry::{IDENTITY, Vec3, cross, dot, sub};
use crate::model::{Body, Inertia, Joint, JointKind, Model};
use crate::refusal::Result;
use evotab_math::cholesky::{self, Triangle};

pub(crate) struct Invweight {
    /// There is one for each number of `qvel`.
    pub dofs: Vec<f64>,
    pub bodies: Vec<f64>,
}

pub(crate) const MOVES_NO_MASS: &str =
    "moves no mass of its own. Give its body a geom that weighs, or an <inertial>";

/// A degree of freedom, which slides along its axis or turns about it.
pub(crate) struct Dof {
    pub body: usize,
    pub anchor: Vec3,
    pub axis: Vec3,
    pub turns: bool,
    pub armature: f64,
}

fn dofs(&Joint { body, anchor, armature, kind, axis, .. }: &Joint) -> Vec<Dof> {
    let dof = |turns| move |axis| Dof { body, anchor, axis, turns, armature };
    match kind {
        JointKind::Free => [false, true].into_iter().flat_map(|it| IDENTITY.map(dof(it))).collect(),
        kind => vec![dof(kind == JointKind::Hinge)(axis)],
    }
}

/// For each degree of freedom, the velocity and the angular velocity that a unit of it gives a body.
fn jacobian(bodies: &[Body], dofs: &[Dof], own: usize) -> Vec<(Vec3, Vec3)> {
    let chain = std::iter::successors(Some(own), |&it| (it > 0).then(|| bodies[it].parent));
    let centre = bodies[own].inertia.pose.pos;
    let columns = dofs.iter().map(|&Dof { body, anchor, axis, turns, .. }| match turns {
        _ if !chain.clone().any(|ancestor| ancestor == body) => ([0.0; 3], [0.0; 3]),
        true => (cross(axis, sub(centre, anchor)), axis),
        false => (axis, [0.0; 3]),
    });
    columns.collect()
}

/// The mass matrix at `qpos0`.
pub(crate) struct MassMatrix {
    factor: Triangle,
    jacobians: Vec<Vec<(Vec3, Vec3)>>,
}

impl MassMatrix {
    /// `product` gives aᵀ I b for a body's rotational inertia I, and two angular velocities. It fails
    /// with the first degree of freedom that moves no mass of its own.
    pub(crate) fn of(
        bodies: &[Body],
        dofs: &[Dof],
        product: impl Fn(&Inertia, Vec3, Vec3) -> f64,
    ) -> std::result::Result<Self, usize> {
        let jacobians: Vec<_> = (0..bodies.len()).map(|it| jacobian(bodies, dofs, it)).collect();
        let mass = |a: usize, b: usize| {
            let of_bodies = bodies.iter().zip(&jacobians).map(|(body, own)| {
                body.inertia.mass * dot(own[a].0, own[b].0)
                    + product(&body.inertia, own[a].1, own[b].1)
            });
            of_bodies.sum::<f64>() + if a == b { dofs[a].armature } else { 0.0 }
        };
        let diagonal: Vec<f64> = (0..dofs.len()).map(|at| mass(at, at)).collect();
        let factored = |size| {
            let is_firm = |factor: &Triangle| {
                factor.diagonal().zip(&diagonal).all(|(root, whole)| root * root > 1e-7 * whole)
            };
            Triangle::from_fn(size, mass).cholesky().filter(is_firm)
        };
        let Some(factor) = factored(dofs.len()) else {
            let sizes: Vec<usize> = (1..dofs.len()).collect();
            return Err(sizes.partition_point(|&size| factored(size).is_some()));
        };
        Ok(Self { factor, jacobians })
    }

    /// The Jacobian of a body's point along a direction. `arm` leads there from its centre of mass.
    pub(crate) fn row_at(&self, body: usize, arm: Vec3, direction: Vec3) -> Vec<f64> {
        let along = |&(linear, angular): &(Vec3, Vec3)| {
            dot(direction, linear) + dot(direction, cross(angular, arm))
        };
        self.jacobians[body].iter().map(along).collect()
    }

    pub(crate) fn of_row(&self, row: Vec<f64>) -> f64 {
        cholesky::dot(&row, &self.factor.solve(row.clone()))
    }

    pub(crate) fn of_dof(&self, dof: usize) -> f64 {
        self.of_row((0..self.jacobians[0].len()).map(|at| f64::from(at == dof)).collect())
    }

    /// A body's invweight for a force, or for a torque if it `turns`.
    pub(crate) fn of_body(&self, body: usize, turns: bool) -> f64 {
        let part = |column: &(Vec3, Vec3)| if turns { column.1 } else { column.0 };
        let row = |axis: usize| self.jacobians[body].iter().map(|it| part(it)[axis]).collect();
        (0..3).map(|axis| self.of_row(row(axis))).sum::<f64>() / 3.0
    }
}

impl Invweight {
    /// `product` is that of [`MassMatrix::of`].
    pub(crate) fn of(model: &Model, product: impl Fn(&Inertia, Vec3, Vec3) -> f64) -> Result<Self> {
        let dofs: Vec<_> = model.joints.iter().flat_map(dofs).collect();
        let (nv, bodies) = (dofs.len(), 0..model.bodies.len());
        let matrix = MassMatrix::of(&model.bodies, &dofs, product).map_err(|dof| {
            model.joints[dof.saturating_sub(nv - model.joints.len())].source.refusal(MOVES_NO_MASS)
        })?;
        if let Some(slider) = model.simple_slider {
            // The short cut leaves out the armatures, and the directions in which it cannot move.
            let inverse = 1.0 / model.bodies[slider].inertia.mass;
            let bodies = bodies.map(|body| if body == slider { inverse } else { 0.0 }).collect();
            return Ok(Self { dofs: vec![inverse; nv], bodies });
        }
        let bodies = bodies.map(|body| matrix.of_body(body, false)).collect();
        Ok(Self { dofs: (0..nv).map(|dof| matrix.of_dof(dof)).collect(), bodies })
    }
}
