//! The links, and the bodies, joints and geoms that they move.

use super::{Planner, narrowed};
use crate::constraint::Softness;
use crate::fields::{Field, Per};
use crate::geometry::{Vec3, norm, sub};
use crate::mj_model::{GeomType, JointType};
use crate::model::Integrator;
use crate::quaternion::{Quat, UNTURNED, axes};
use evotab_math::bounds::Bounds;
use std::ops::Range;

/// A bit for each link.
pub(in crate::general) type Links = u128;

pub(in crate::general) struct Link {
    pub parent: usize,
    /// It and its ancestors, without the world.
    pub chain: Links,
    pub turns: bool,
    /// Whether its origin may differ from its parent's.
    pub is_shifted: bool,
    /// Whether it has no body, so that all that it carries is the next link.
    pub is_bare: bool,
    /// The link before its joint's rotation, whose velocity turns its axis.
    pub carrier: usize,
    pub friction: Softness,
}

/// How a frame is fixed to its body. Where MuJoCo takes one of these short cuts, it does not follow a
/// task's changes to that frame, and so neither does this engine.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::general) enum Attachment {
    AtBody,
    AtMass,
    Unturned,
    Anyhow,
}

/// A rotational inertia with two equal moments, such as a capsule's.
#[derive(Clone, Copy)]
pub(in crate::general) struct Spindle {
    /// The axis of the third moment, in the body's frame.
    pub axis: Vec3<f32>,
    pub across: f32,
    /// By how much the third moment is larger.
    pub extra: f32,
    /// Whether the centre of mass is the body's origin.
    pub is_centred: bool,
}

pub(in crate::general) struct Body {
    pub parent: usize,
    pub link: usize,
    pub joints: Range<usize>,
    pub mocap: Option<usize>,
    /// Whether its `body_quat` is a rotation at all.
    pub is_turned: bool,
    pub mass: Attachment,
    pub spindle: Option<Spindle>,
    /// The mass and the moments of a body that MuJoCo calls simple. Its mass matrix keeps those.
    pub simple: Option<[f32; 4]>,
    /// It and all that it carries.
    pub subtree: Range<usize>,
}

pub(in crate::general) struct Joint {
    pub kind: JointType,
    pub qpos: usize,
    pub dof: usize,
    pub qpos0: f32,
    pub axis: Vec3<f32>,
    pub anchor: Option<Vec3<f32>>,
    pub limit: Option<(Bounds, Softness)>,
    pub force_range: Option<Bounds>,
}

pub(in crate::general) struct Geom {
    pub kind: GeomType,
    pub body: usize,
    pub link: usize,
    pub attachment: Attachment,
    pub quat: Quat<f32>,
    pub size: Vec3<f32>,
    pub reach: f32,
}

impl Planner<'_> {
    fn link_of(&self, body: usize) -> usize {
        let weld = self.model.id(Field::BodyWeldid, body);
        self.model.id(Field::BodyDofadr, weld) + self.model.id(Field::BodyDofnum, weld)
    }

    pub(super) fn attachment(&self, [pos, quat]: [Field; 2], at: usize, body: usize) -> Attachment {
        let model = self.model;
        let is_at = |other: Vec3| norm(sub(model.row(pos, at), other)) < 1e-6;
        let is_turned_as = |other: Quat| {
            let own: Quat = model.row(quat, at);
            [1.0, -1.0]
                .iter()
                .any(|sign| own.iter().zip(other).all(|(a, b)| (a - sign * b).abs() < 1e-6))
        };
        match is_turned_as(UNTURNED) {
            true if is_at([0.0; 3]) => Attachment::AtBody,
            true => Attachment::Unturned,
            false
                if pos != Field::BodyIpos
                    && is_at(model.row(Field::BodyIpos, body))
                    && is_turned_as(model.row(Field::BodyIquat, body)) =>
            {
                Attachment::AtMass
            }
            false => Attachment::Anyhow,
        }
    }

    fn spindle(&self, body: usize, attachment: Attachment) -> Option<Spindle> {
        let moments: Vec3 = self.model.row(Field::BodyInertia, body);
        let others = |axis: usize| [1, 2].map(|it| moments[(axis + it) % 3]);
        let axis =
            (0..3).find(|&it| (others(it)[0] - others(it)[1]).abs() <= 1e-9 * others(it)[0])?;
        let (quat, across) = (self.model.row(Field::BodyIquat, body), others(axis)[0]);
        // A thin rod's least moment would lose its digits as a difference from the others.
        (moments[axis] >= 1e-3 * across).then(|| Spindle {
            axis: narrowed(axes(quat, 1.0)[axis]),
            across: across as f32,
            extra: (moments[axis] - across) as f32,
            is_centred: attachment == Attachment::AtBody,
        })
    }

    pub(super) fn body(&self, index: usize) -> Body {
        let model = self.model;
        let first = model.id(Field::BodyJntadr, index);
        let is_outside = |&other: &usize| model.id(Field::BodyParentid, other) < index;
        let count = model.count(Per::Body);
        let [x, y, z] = model.row(Field::BodyInertia, index);
        let mass = self.attachment([Field::BodyIpos, Field::BodyIquat], index, index);
        Body {
            parent: model.id(Field::BodyParentid, index),
            link: self.link_of(index),
            joints: first..first + model.id(Field::BodyJntnum, index),
            mocap: (model[Field::BodyMocapid][index] >= 0.0)
                .then(|| model.id(Field::BodyMocapid, index)),
            is_turned: model.row(Field::BodyQuat, index) != UNTURNED,
            mass,
            spindle: self.spindle(index, mass),
            simple: self
                .is(Field::BodySimple, index)
                .then(|| narrowed([model[Field::BodyMass][index], x, y, z])),
            subtree: index..(index + 1..count).find(is_outside).unwrap_or(count),
        }
    }

    pub(super) fn joint(&self, index: usize) -> Joint {
        let model = self.model;
        let (qpos, dof) = (model.id(Field::JntQposadr, index), model.id(Field::JntDofadr, index));
        let params = self.params(
            [Field::JntSolref, Field::JntSolimp],
            index,
            model[Field::JntMargin][index],
        );
        let softness = Softness::new(&params, model[Field::DofInvweight0][dof], &self.opt);
        let limit =
            self.range([Field::JntLimited, Field::JntRange], index).filter(|_| model.has("limit"));
        Joint {
            kind: model.joint_type(index),
            qpos,
            dof,
            qpos0: model[Field::Qpos0][qpos] as f32,
            axis: narrowed(model.row(Field::JntAxis, index)),
            anchor: Some(narrowed(model.row(Field::JntPos, index))).filter(|it| *it != [0.0; 3]),
            limit: limit.map(|range| (range, softness)),
            force_range: self.range([Field::JntActfrclimited, Field::JntActfrcrange], index),
        }
    }

    pub(super) fn links(&self) -> Vec<Link> {
        let model = self.model;
        let friction = |dof| {
            let params = self.params([Field::DofSolref, Field::DofSolimp], dof, 0.0);
            Softness::new(&params, model[Field::DofInvweight0][dof], &self.opt)
        };
        let world = Link {
            parent: 0,
            chain: 0,
            turns: false,
            is_shifted: false,
            is_bare: false,
            carrier: 0,
            friction: friction(0),
        };
        let mut links = vec![world];
        for dof in 0..model.count(Per::Dof) {
            let (joint, body) = (model.id(Field::DofJntid, dof), model.id(Field::DofBodyid, dof));
            let (kind, within) = (model.joint_type(joint), dof - model.id(Field::JntDofadr, joint));
            let is_first = dof == model.id(Field::BodyDofadr, body);
            let parent =
                if is_first { self.link_of(model.id(Field::BodyParentid, body)) } else { dof };
            let shares_anchor = !is_first
                && [joint - usize::from(joint > 0), joint]
                    .iter()
                    .all(|&it| model.joint_type(it) != JointType::Slide)
                && model.row::<3>(Field::JntPos, joint)
                    == model.row(Field::JntPos, joint.max(1) - 1);
            links.push(Link {
                parent,
                chain: links[parent].chain | 1 << (dof + 1),
                turns: kind != JointType::Slide && (kind != JointType::Free || within >= 3),
                is_shifted: within == 0 && !shares_anchor && parent != 0,
                is_bare: self.link_of(body) != dof + 1,
                carrier: if within % 3 == 0 { parent } else { links[parent].carrier },
                friction: friction(dof),
            });
        }
        links
    }

    pub(super) fn geom(&self, index: usize) -> Geom {
        let (model, body) = (self.model, self.model.id(Field::GeomBodyid, index));
        let (kind, mut size) = (model.geom_type(index), model.row(Field::GeomSize, index));
        size[1] *= f64::from(kind != GeomType::Sphere);
        Geom {
            kind,
            body,
            link: self.link_of(body),
            attachment: self.attachment([Field::GeomPos, Field::GeomQuat], index, body),
            quat: narrowed(model.row(Field::GeomQuat, index)),
            size: narrowed(size),
            reach: kind.reach(size) as f32,
        }
    }

    /// `implicitfast` takes them only for a free body that carries no other joint.
    pub(super) fn gyroscopic(&self, links: &[Link], bodies: &[Body]) -> Links {
        let model = self.model;
        let is_alone = |body: &&Body| {
            body.joints.clone().any(|it| model.joint_type(it) == JointType::Free)
                && body.subtree.clone().all(|it| bodies[it].link == body.link)
        };
        match self.opt.integrator {
            Integrator::Implicit => Links::MAX,
            Integrator::ImplicitFast => {
                bodies.iter().filter(is_alone).fold(0, |all, it| all | links[it.link].chain)
            }
            _ => 0,
        }
    }
}
