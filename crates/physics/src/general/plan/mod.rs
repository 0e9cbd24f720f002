//! What the engine works out once from a model.

mod actuators;
mod constraints;
mod tree;

use crate::constraint::{Softness, SolverParams};
use crate::fields::{Field, Per};
use crate::mj_model::{GeomType, MjModel, Tendon};
use crate::model::{Integrator, Opt};
pub(super) use actuators::{Actuator, Transmission};
pub(super) use constraints::{Friction, Pair};
use evotab_math::bounds::Bounds;
pub(super) use tree::{Attachment, Body, Geom, Joint, Link, Links, Spindle};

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
    /// The most links on the way from the world to any one of them.
    pub(super) longest_chain: u32,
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
            longest_chain: links.iter().map(|it| it.chain.count_ones()).max().unwrap_or_default(),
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
