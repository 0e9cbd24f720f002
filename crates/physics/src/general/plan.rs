//! What the engine works out once from a model.

use crate::constraint::{Softness, SolverParams};
use crate::fields::{Field, Per};
use crate::geometry::{Vec3, norm, sub};
use crate::mj_model::{
    GeomPair, GeomType, JointType, MjModel, ON_JOINT, ON_TENDON, Tendon, TendonPath,
};
use crate::mjcf::mixed;
use crate::model::{ContactParams, Integrator, Opt};
use crate::quaternion::{Quat, UNTURNED};
use evotab_math::bounds::Bounds;
use std::ops::Range;

/// A bit for each link.
pub(super) type Links = u128;

pub(super) struct Link {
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
pub(super) enum Attachment {
    AtBody,
    AtMass,
    Unturned,
    Anyhow,
}

pub(super) struct Body {
    pub parent: usize,
    pub link: usize,
    pub joints: Range<usize>,
    pub mocap: Option<usize>,
    pub mass: Attachment,
    /// The mass and the moments of a body that MuJoCo calls simple. Its mass matrix keeps those.
    pub simple: Option<[f32; 4]>,
    /// It and all that it carries.
    pub subtree: Range<usize>,
}

pub(super) struct Joint {
    pub kind: JointType,
    pub qpos: usize,
    pub dof: usize,
    pub qpos0: f32,
    pub axis: Vec3<f32>,
    pub anchor: Option<Vec3<f32>>,
    pub limit: Option<(Bounds, Softness)>,
    pub force_range: Option<Bounds>,
}

pub(super) struct Geom {
    pub kind: GeomType,
    pub body: usize,
    pub link: usize,
    pub attachment: Attachment,
    pub quat: Quat<f32>,
    pub size: Vec3<f32>,
    pub reach: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Friction {
    /// The larger of these two geoms' coefficients.
    OfGeoms([usize; 2]),
    OfPair(usize),
}

pub(super) struct Pair {
    pub geoms: [usize; 2],
    pub condim: usize,
    pub friction: Friction,
    pub softness: Softness,
    /// Contacts are listed up to this distance, which is the margin and the gap together.
    pub range: f32,
}

pub(super) enum Transmission {
    /// Each degree of freedom, with its place in `qpos`, the column of `gear` that applies, and a factor.
    Dofs(Vec<(usize, Option<usize>, usize, f32)>),
    Site(usize),
}

pub(super) struct Actuator {
    pub transmission: Transmission,
    pub ctrl_range: Option<Bounds>,
    pub act: Option<(usize, crate::mj_model::Dynamics)>,
    pub act_range: Option<Bounds>,
    pub has_affine_gain: bool,
    pub has_bias: bool,
    pub is_force_limited: bool,
    /// Whether the integrator takes its damping at the end of the time step.
    pub is_implicit: bool,
    /// The place in `qpos` of the ball joint that it turns.
    pub ball: Option<usize>,
}

/// A model that is ready to be simulated.
pub struct Plan {
    pub model: MjModel,
    pub(super) opt: Opt,
    pub(super) is_elliptic: bool,
    pub(super) has_gravity: bool,
    pub(super) has_frictionloss: bool,
    pub(super) has_limits: bool,
    pub(super) has_eulerdamp: bool,
    pub(super) has_multiccd: bool,
    pub(super) links: Vec<Link>,
    pub(super) bodies: Vec<Body>,
    pub(super) joints: Vec<Joint>,
    pub(super) geoms: Vec<Geom>,
    pub(super) sites: Vec<Attachment>,
    pub(super) actuators: Vec<Actuator>,
    /// The tendons that exert a force, each with the softness of its limits.
    pub(super) tendons: Vec<(Tendon, Softness)>,
    /// The softness of each equality's positions, and of its rotations.
    pub(super) equalities: Vec<[Softness; 2]>,
    /// The first `ground_pairs` have a plane or a height field.
    pub(super) pairs: Vec<Pair>,
    pub(super) ground_pairs: usize,
    /// The geoms of all pairs.
    pub(super) touching: Vec<usize>,
    /// The links whose Coriolis forces the integrator takes implicitly.
    pub(super) gyroscopic: Links,
}

pub(super) fn narrowed<const N: usize>(numbers: [f64; N]) -> [f32; N] {
    numbers.map(|it| it as f32)
}

struct Planner<'a> {
    model: &'a MjModel,
    opt: Opt,
}

impl Planner<'_> {
    fn is(&self, field: Field, at: usize) -> bool {
        self.model[field][at] != 0.0
    }

    fn range(&self, [switch, range]: [Field; 2], at: usize) -> Option<Bounds> {
        let [low, high] = narrowed(self.model.row(range, at));
        self.is(switch, at).then_some(Bounds { low, high })
    }

    fn params(&self, [solref, solimp]: [Field; 2], at: usize, margin: f64) -> SolverParams {
        SolverParams {
            solref: self.model.row(solref, at),
            solimp: self.model.row(solimp, at),
            margin,
        }
    }

    fn link_of(&self, body: usize) -> usize {
        let weld = self.model.id(Field::BodyWeldid, body);
        self.model.id(Field::BodyDofadr, weld) + self.model.id(Field::BodyDofnum, weld)
    }

    fn attachment(&self, [pos, quat]: [Field; 2], at: usize, body: usize) -> Attachment {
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

    fn body(&self, index: usize) -> Body {
        let model = self.model;
        let first = model.id(Field::BodyJntadr, index);
        let is_outside = |&other: &usize| model.id(Field::BodyParentid, other) < index;
        let count = model.count(Per::Body);
        let [x, y, z] = model.row(Field::BodyInertia, index);
        Body {
            parent: model.id(Field::BodyParentid, index),
            link: self.link_of(index),
            joints: first..first + model.id(Field::BodyJntnum, index),
            mocap: (model[Field::BodyMocapid][index] >= 0.0)
                .then(|| model.id(Field::BodyMocapid, index)),
            mass: self.attachment([Field::BodyIpos, Field::BodyIquat], index, index),
            simple: self
                .is(Field::BodySimple, index)
                .then(|| narrowed([model[Field::BodyMass][index], x, y, z])),
            subtree: index..(index + 1..count).find(is_outside).unwrap_or(count),
        }
    }

    fn joint(&self, index: usize) -> Joint {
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

    fn links(&self) -> Vec<Link> {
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

    fn geom(&self, index: usize) -> Geom {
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

    fn invweight(&self, bodies: [usize; 2], turns: bool) -> f64 {
        bodies
            .iter()
            .map(|body| self.model[Field::BodyInvweight0][2 * body + usize::from(turns)])
            .sum()
    }

    fn pair(&self, GeomPair { geoms, explicit }: GeomPair) -> Pair {
        let model = self.model;
        let of_geom = |geom: usize| {
            let solver = self.params(
                [Field::GeomSolref, Field::GeomSolimp],
                geom,
                model[Field::GeomMargin][geom],
            );
            let condim = model.id(Field::GeomCondim, geom) as u8;
            (ContactParams { condim, friction: [0.0; 3], solver }, model[Field::GeomPriority][geom])
        };
        let (condim, solver, gap, friction) = if let Some(pair) = explicit {
            let solver = self.params(
                [Field::PairSolref, Field::PairSolimp],
                pair,
                model[Field::PairMargin][pair],
            );
            (
                model.id(Field::PairDim, pair),
                solver,
                model[Field::PairGap][pair],
                Friction::OfPair(pair),
            )
        } else {
            let [first, second] = geoms.map(of_geom);
            let counted =
                [geoms[usize::from(first.1 < second.1)], geoms[usize::from(first.1 <= second.1)]];
            let (own, gap) =
                (mixed(first, second), geoms.iter().map(|&it| model[Field::GeomGap][it]).sum());
            (own.condim.into(), own.solver, gap, Friction::OfGeoms(counted))
        };
        let invweight = self.invweight(geoms.map(|it| model.id(Field::GeomBodyid, it)), false);
        let softness = Softness::new(&solver, invweight, &self.opt);
        Pair {
            geoms,
            condim: condim.clamp(1, 6),
            friction,
            softness,
            range: (solver.margin + gap) as f32,
        }
    }

    fn actuator(&self, index: usize) -> Actuator {
        let (model, target) = (self.model, self.model.id(Field::ActuatorTrnid, 2 * index));
        let (dof, qpos) =
            (|it| model.id(Field::JntDofadr, it), |it| model.id(Field::JntQposadr, it));
        let path = (model[Field::ActuatorTrntype][index] == ON_TENDON)
            .then(|| &model.tendons[target].path);
        let transmission = match (model[Field::ActuatorTrntype][index], path) {
            (ON_JOINT, _) => {
                let count = model.joint_type(target).sizes()[1];
                Transmission::Dofs(
                    (0..count)
                        .map(|at| (dof(target) + at, (count == 1).then(|| qpos(target)), at, 1.0))
                        .collect(),
                )
            }
            (_, Some(TendonPath::Joints(joints))) => Transmission::Dofs(
                joints
                    .iter()
                    .map(|&(joint, share)| (dof(joint), Some(qpos(joint)), 0, share as f32))
                    .collect(),
            ),
            _ => Transmission::Site(target),
        };
        let dynamics = crate::mj_model::Dynamics::ALL[model.id(Field::ActuatorDyntype, index)];
        Actuator {
            transmission,
            ctrl_range: self
                .range([Field::ActuatorCtrllimited, Field::ActuatorCtrlrange], index)
                .filter(|_| model.has("clampctrl")),
            act: (model[Field::ActuatorActadr][index] >= 0.0)
                .then(|| (model.id(Field::ActuatorActadr, index), dynamics)),
            act_range: self.range([Field::ActuatorActlimited, Field::ActuatorActrange], index),
            has_affine_gain: self.is(Field::ActuatorGaintype, index),
            has_bias: self.is(Field::ActuatorBiastype, index),
            is_force_limited: self.is(Field::ActuatorForcelimited, index),
            is_implicit: matches!(
                self.opt.integrator,
                Integrator::Implicit | Integrator::ImplicitFast
            ) && path.is_none_or(|it| model.is_on_one_branch(it)),
            ball: (model[Field::ActuatorTrntype][index] == ON_JOINT
                && model.joint_type(target) == JointType::Ball)
                .then(|| qpos(target)),
        }
    }

    fn equality(&self, index: usize) -> [Softness; 2] {
        let model = self.model;
        let objects = [Field::EqObj1id, Field::EqObj2id].map(|it| model[it][index]);
        let of_joint =
            |joint: &f64| model[Field::DofInvweight0][model.id(Field::JntDofadr, *joint as usize)];
        let invweight =
            |turns| match crate::mj_model::EqualityType::ALL[model.id(Field::EqType, index)] {
                crate::mj_model::EqualityType::Joint => {
                    objects.iter().filter(|it| **it >= 0.0).map(of_joint).sum()
                }
                _ => self.invweight(objects.map(|it| it as usize), turns),
            };
        let params = self.params([Field::EqSolref, Field::EqSolimp], index, 0.0);
        [false, true].map(|turns| Softness::new(&params, invweight(turns), &self.opt))
    }

    /// `implicitfast` takes them only for a free body that carries no other joint.
    fn gyroscopic(&self, links: &[Link], bodies: &[Body]) -> Links {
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

impl Plan {
    /// The error is a sentence. It comes only if a task has changed what can touch.
    pub fn new(model: MjModel) -> Result<Self, String> {
        use Integrator::{Euler, Implicit, ImplicitFast, Rk4};
        let number = |field: Field| model[field][0];
        let opt = Opt {
            timestep: number(Field::Timestep),
            integrator: *[Euler, Rk4, Implicit, ImplicitFast]
                .get(model.id(Field::Integrator, 0))
                .ok_or("The task chooses an integrator that is not supported.")?,
            gravity: model.row(Field::Gravity, 0),
            density: number(Field::Density),
            viscosity: number(Field::Viscosity),
            impratio: number(Field::Impratio),
        };
        let own = Planner { model: &model, opt };
        let all = |per| 0..model.count(per);
        let (links, bodies): (_, Vec<_>) =
            (own.links(), all(Per::Body).map(|it| own.body(it)).collect());
        let mut pairs: Vec<_> = model.geom_pairs().into_iter().map(|it| own.pair(it)).collect();
        let is_ground = |pair: &Pair| model.geom_type(pair.geoms[0]) <= GeomType::HeightField;
        pairs.sort_by_key(|pair| !is_ground(pair));
        let mut touching: Vec<usize> = pairs.iter().flat_map(|it| it.geoms).collect();
        touching.sort_unstable();
        touching.dedup();
        if touching
            .iter()
            .any(|&it| model.geom_type(it) == GeomType::Mesh && model.hull_of(it).is_none())
        {
            return Err("The task lets a mesh touch that the model has only for its looks. Set its contype in the model.".into());
        }
        let site = |it| {
            own.attachment([Field::SitePos, Field::SiteQuat], it, model.id(Field::SiteBodyid, it))
        };
        Ok(Self {
            opt,
            is_elliptic: own.is(Field::Cone, 0),
            has_gravity: model.has("gravity"),
            has_frictionloss: model.has("frictionloss"),
            has_limits: model.has("limit"),
            has_eulerdamp: model.has("eulerdamp"),
            has_multiccd: model.has("multiccd"),
            gyroscopic: own.gyroscopic(&links, &bodies),
            joints: all(Per::Joint).map(|it| own.joint(it)).collect(),
            geoms: all(Per::Geom).map(|it| own.geom(it)).collect(),
            sites: all(Per::Site).map(site).collect(),
            actuators: all(Per::Actuator).map(|it| own.actuator(it)).collect(),
            tendons: model
                .tendons
                .iter()
                .filter(|it| !it.is_idle())
                .map(|it| (it.clone(), Softness::new(&it.limit, it.invweight, &opt)))
                .collect(),
            equalities: all(Per::Equality)
                .filter(|_| model.has("equality"))
                .map(|it| own.equality(it))
                .collect(),
            ground_pairs: pairs.partition_point(is_ground),
            links,
            bodies,
            pairs,
            touching,
            model,
        })
    }

    /// Roughly the multiplications in one time step.
    pub fn step_cost(&self) -> u64 {
        let passes = if self.opt.integrator == Integrator::Rk4 { 8 } else { 3 };
        passes * (100 * self.links.len() + 20 * self.touching.len() + 2 * self.pairs.len()) as u64
    }
}
