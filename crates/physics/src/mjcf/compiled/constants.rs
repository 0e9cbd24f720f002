//! What MuJoCo works out once, at `qpos0`. A task's later change of a mass leaves all this as it is.

use super::Reader;
use crate::fields::{Field, Per};
use crate::geometry::{IDENTITY, is_along_an_axis, rotate};
use crate::invweight::{Dof, MOVES_NO_MASS, MassMatrix};
use crate::mj_model::JointType;
use crate::model::{Body, Inertia};
use crate::refusal::Result;

impl Reader<'_> {
    fn dofs_of(&self, joint: usize) -> Vec<Dof> {
        let model = &self.model;
        let (body, first) = (model.id(Field::JntBodyid, joint), model.id(Field::JntDofadr, joint));
        let (pose, armature) = (self.frames[body].pose(), model[Field::DofArmature][first]);
        let anchor = pose.transform(model.row(Field::JntPos, joint));
        let dof = |turns| move |axis| Dof { body, anchor, axis, turns, armature };
        match model.joint_type(joint) {
            JointType::Free => {
                IDENTITY.map(dof(false)).into_iter().chain(pose.rotation.map(dof(true))).collect()
            }
            JointType::Ball => pose.rotation.map(dof(true)).into(),
            kind => vec![dof(kind == JointType::Hinge)(rotate(
                &pose.rotation,
                model.row(Field::JntAxis, joint),
            ))],
        }
    }

    /// MuJoCo's `body_simple` is 1 if the body's mass matrix is constant and diagonal, and 2 if it
    /// also only slides.
    fn simplicity(&self, body: usize) -> f64 {
        let (model, parent) = (&self.model, self.model.id(Field::BodyParentid, body));
        let joints =
            (0..model.count(Per::Joint)).filter(|&it| model.id(Field::JntBodyid, it) == body);
        let mut has_turned = false;
        for joint in joints.clone() {
            let is_plain = model.row(Field::JntPos, joint) == [0.0; 3]
                && is_along_an_axis(model.row(Field::JntAxis, joint));
            if has_turned || !is_plain {
                return 0.0;
            }
            has_turned = model.joint_type(joint) != JointType::Slide;
        }
        let is_simple = model[Field::BodySimple][body] > 0.0
            && self.mass_of(body).frame.is_none()
            && model[Field::BodyParentid][parent] == 0.0
            && !model.moves(parent)
            && (body == 0 || !model[Field::BodyParentid].contains(&(body as f64)));
        f64::from(is_simple) * if joints.count() > 0 && !has_turned { 2.0 } else { 1.0 }
    }

    pub(super) fn add_constants(&mut self) -> Result<MassMatrix> {
        let count = self.frames.len();
        if let Some(wanted) = self.options.total_mass {
            let factor = wanted / self.model[Field::BodyMass].iter().sum::<f64>();
            for field in [Field::BodyMass, Field::BodyInertia] {
                self.model[field].iter_mut().for_each(|it| *it *= factor);
            }
        }
        let mut totals = self.model[Field::BodyMass].clone();
        (1..count)
            .rev()
            .for_each(|body| totals[self.model.id(Field::BodyParentid, body)] += totals[body]);
        self.model[Field::BodySubtreemass] = totals;
        self.model[Field::BodySimple] = (0..count).map(|body| self.simplicity(body)).collect();

        let body = |index: usize| Body {
            parent: self.model.id(Field::BodyParentid, index),
            inertia: self.mass_of(index).within(&self.frames[index]),
            ..Body::default()
        };
        let bodies: Vec<Body> = (0..count).map(body).collect();
        let dofs: Vec<Dof> = (0..self.joints.len()).flat_map(|joint| self.dofs_of(joint)).collect();
        let matrix = MassMatrix::of(&bodies, &dofs, Inertia::product).map_err(|dof| {
            self.joints[self.model.id(Field::DofJntid, dof)].refusal(MOVES_NO_MASS)
        })?;
        let model = &mut self.model;
        let only_slides: Vec<bool> = model[Field::BodySimple].iter().map(|it| *it == 2.0).collect();
        for body in 0..count {
            let own = [false, true].map(|turns| matrix.of_body(body, turns));
            let short_cut = [1.0 / bodies[body].inertia.mass, 0.0];
            model.push(Field::BodyInvweight0, &if only_slides[body] { short_cut } else { own });
        }
        for joint in 0..self.joints.len() {
            let (first, [_, size]) =
                (model.id(Field::JntDofadr, joint), model.joint_type(joint).sizes());
            let body = model.id(Field::JntBodyid, joint);
            let own: Vec<f64> = (first..first + size).map(|dof| matrix.of_dof(dof)).collect();
            // The three directions of a translation, and those of a rotation, share their mean.
            for group in own.chunks(3) {
                let mean = group.iter().sum::<f64>() / group.len() as f64;
                let weight = if only_slides[body] { 1.0 / bodies[body].inertia.mass } else { mean };
                model.push(Field::DofInvweight0, &vec![weight; group.len()]);
            }
        }
        Ok(matrix)
    }
}
