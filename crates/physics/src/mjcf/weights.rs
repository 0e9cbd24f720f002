//! MuJoCo's `invweight0`: how readily each joint and each body gives way to a force, at rest.

use super::plane::Plane;
use super::refusal::Result;
use super::space::{Vector, cross, dot, is_along_an_axis, plus};
use super::tree::{Joint, Tree};
use evotab_math::cholesky::{self, Triangle};

pub(super) struct InverseMasses {
    pub joints: Vec<f64>,
    pub bodies: Vec<f64>,
}

/// For each joint, the speed of a body's centre of mass and its spin under a unit of that joint's.
fn jacobian(tree: &Tree, plane: &Plane, body: usize) -> Vec<(Vector, f64)> {
    let line = std::iter::successors(Some(body), |&it| (it > 0).then(|| tree.bodies[it].parent));
    let centre = tree.bodies[body].inertia.pose.at;
    let columns = tree.joints.iter().map(|joint| match joint.hinge {
        _ if !line.clone().any(|carrier| carrier == joint.body) => ([0.0; 3], 0.0),
        Some((anchor, _)) => {
            (cross(joint.axis, plus(centre, -1.0, anchor)), dot(joint.axis, plane.normal()))
        }
        None => (joint.axis, 0.0),
    });
    columns.collect()
}

/// The body of a model that only slides, if MuJoCo finds it simple enough for a short cut.
fn simple_slider(tree: &Tree) -> Result<Option<usize>> {
    let index = tree.joints[0].body;
    let body = &tree.bodies[index];
    let mut is_simple = body.inertia.mass > 0.0
        && body.inertia.has_frame(&body.pose)
        && tree.bodies[body.parent].parent == 0
        && tree.bodies.iter().all(|other| other.parent != index);
    for Joint { element, hinge, .. } in &tree.joints {
        is_simple &= hinge.is_none()
            && element.all("pos", [0.0; 3])? == [0.0; 3]
            && is_along_an_axis(element.all("axis", [0.0, 0.0, 1.0])?);
    }
    Ok(is_simple.then_some(index))
}

impl InverseMasses {
    pub(super) fn of(tree: &Tree, plane: &Plane) -> Result<Self> {
        let jacobians: Vec<_> =
            (0..tree.bodies.len()).map(|body| jacobian(tree, plane, body)).collect();
        let armatures = tree.joints.iter().map(|joint| joint.element.amount("armature", 0.0));
        let armatures: Vec<f64> = armatures.collect::<Result<_>>()?;
        let entry = |a: usize, b: usize| {
            let of_bodies = tree.bodies.iter().zip(&jacobians).map(|(body, own)| {
                body.inertia.mass * dot(own[a].0, own[b].0)
                    + body.inertia.about(plane.normal()) * own[a].1 * own[b].1
            });
            of_bodies.sum::<f64>() + if a == b { armatures[a] } else { 0.0 }
        };
        let size = tree.joints.len();
        let factored = |size| {
            let is_firm = |factor: &Triangle| {
                factor.diagonal().enumerate().all(|(at, root)| root * root > 1e-7 * entry(at, at))
            };
            Triangle::from_fn(size, entry).cholesky().filter(is_firm)
        };
        let Some(factor) = factored(size) else {
            let joint =
                &tree.joints[(1..size).take_while(|&size| factored(size).is_some()).count()];
            return Err(joint.element.refusal(
                "moves no mass of its own. Give its body a geom that weighs, or an <inertial>",
            ));
        };
        if let Some(slider) = simple_slider(tree)? {
            // The short cut leaves out the armatures, and the directions in which it cannot move.
            let inverse = 1.0 / tree.bodies[slider].inertia.mass;
            let of_body = |body| if body == slider { inverse } else { 0.0 };
            let bodies = (0..tree.bodies.len()).map(of_body).collect();
            return Ok(Self { joints: vec![inverse; size], bodies });
        }
        let giving = |force: Vec<f64>| cholesky::dot(&force, &factor.solve(force.clone()));
        let of_body = |own: &Vec<(Vector, f64)>| {
            (0..3)
                .map(|axis| giving(own.iter().map(|column| column.0[axis]).collect()))
                .sum::<f64>()
                / 3.0
        };
        Ok(Self {
            joints: (0..size)
                .map(|joint| giving((0..size).map(|at| f64::from(at == joint)).collect()))
                .collect(),
            bodies: jacobians.iter().map(of_body).collect(),
        })
    }
}
