//! A model with MuJoCo's own arrays, in `f64`, as a user's task sees it.

use crate::constraint::SolverParams;
use crate::fields::{FIELDS, Field, Per, Role, Slot, Stage};
use crate::geometry::{Vec3, norm};
use crate::mesh::{HeightField, Hull};
use evotab_math::stats::larger;
use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// `data.contact` lists at most this many contacts. The physics itself has no such limit.
pub const MOST_LISTED_CONTACTS: usize = 64;

/// Declares one of MuJoCo's enumerations, with the words that MJCF has for it in MuJoCo's order.
macro_rules! numbered {
    ($name:ident { $($variant:ident $word:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const WORDS: &[&str] = &[$($word),*];
        }
    };
}

numbered!(JointType { Free "free", Ball "ball", Slide "slide", Hinge "hinge" });
numbered!(GeomType {
    Plane "plane", HeightField "hfield", Sphere "sphere", Capsule "capsule", Ellipsoid "ellipsoid",
    Cylinder "cylinder", Box "box", Mesh "mesh"
});
numbered!(Dynamics { None "none", Integrator "integrator", Filter "filter", FilterExact "filterexact" });
numbered!(EqualityType { Connect "connect", Weld "weld", Joint "joint", Tendon "tendon" });

/// MuJoCo's numbers for what an actuator acts on.
pub(crate) const ON_JOINT: f64 = 0.0;
pub(crate) const ON_TENDON: f64 = 3.0;
pub(crate) const ON_SITE: f64 = 4.0;

/// Something with a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Object {
    /// A body's centre of mass and its principal axes.
    Inertial(usize),
    Body(usize),
    Geom(usize),
    Site(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Pos,
    Quat,
    Axis(usize),
    LinVel,
    AngVel,
    LinAcc,
    AngAcc,
    Magnetic,
    Force,
    Torque,
}

#[derive(Clone, Copy, Debug)]
pub enum Sensor {
    /// It copies numbers from this place on.
    Copy(Slot),
    BallQuat(usize),
    /// A quantity in the world's axes, or else relative to the second object.
    Frame(Quantity, Object, Option<Object>),
    /// A quantity in a site's own axes.
    Local(Quantity, usize),
    Touch(usize),
    Range(usize),
    SubtreeLinVel(usize),
    /// A model may have it, but its task may not read it.
    Unsupported,
}

/// A row of a constraint has room for this many.
pub(crate) const MOST_TENDON_JOINTS: usize = 6;

#[derive(Clone, Debug)]
pub(crate) enum TendonPath {
    /// Each joint has a coefficient.
    Joints(Vec<(usize, f64)>),
    Sites([usize; 2]),
    /// It passes more sites, or wraps round geoms.
    Winding,
}

#[derive(Clone, Debug)]
pub(crate) struct Tendon {
    pub path: TendonPath,
    pub range: Option<[f64; 2]>,
    pub limit: SolverParams,
    pub invweight: f64,
    pub stiffness: f64,
    /// Its spring is at rest between these lengths.
    pub slack: [f64; 2],
    pub damping: f64,
}

impl Tendon {
    pub fn is_idle(&self) -> bool {
        self.range.is_none() && self.stiffness == 0.0 && self.damping == 0.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct MjModel {
    pub name: String,
    arrays: Vec<Vec<f64>>,
    /// The names of the bodies, the joints and so on. What has no name has an empty one.
    names: Vec<Vec<String>>,
    /// A mesh that is only for looks may be missing.
    pub meshes: Vec<Option<Arc<Hull>>>,
    pub height_fields: Vec<HeightField>,
    pub(crate) excluded: BTreeSet<[usize; 2]>,
    pub(crate) tendons: Vec<Tendon>,
    pub sensors: Vec<Sensor>,
    /// The flags that the model disables.
    pub(crate) disabled: Vec<&'static str>,
    /// How its steps knowingly differ from MuJoCo's, each in a sentence.
    pub departures: Vec<String>,
}

impl Index<Field> for MjModel {
    type Output = Vec<f64>;

    fn index(&self, field: Field) -> &Vec<f64> {
        &self.arrays[field as usize]
    }
}

impl IndexMut<Field> for MjModel {
    fn index_mut(&mut self, field: Field) -> &mut Vec<f64> {
        &mut self.arrays[field as usize]
    }
}

impl JointType {
    /// Its numbers in `qpos` and in `qvel`.
    pub fn sizes(self) -> [usize; 2] {
        [[7, 6], [4, 3], [1, 1], [1, 1]][self as usize]
    }
}

impl GeomType {
    /// The radius of a sphere round a geom of this size.
    pub fn reach(self, [a, b, c]: Vec3) -> f64 {
        match self {
            Self::Plane => 0.0,
            Self::Sphere => a,
            Self::Capsule => a + b,
            Self::Cylinder => norm([a, b, 0.0]),
            Self::Ellipsoid => larger(a, larger(b, c)),
            _ => norm([a, b, c]),
        }
    }
}

/// Two geoms that can touch. MuJoCo's order is by their types.
pub(crate) struct GeomPair {
    pub geoms: [usize; 2],
    /// Its place among the `pair` elements, if it is one.
    pub explicit: Option<usize>,
}

impl MjModel {
    pub(crate) fn empty() -> Self {
        let names = vec![Vec::new(); Per::Contact as usize + 1];
        Self { arrays: vec![Vec::new(); FIELDS.len()], names, ..Self::default() }
    }

    pub fn names(&self, per: Per) -> &[String] {
        &self.names[per as usize]
    }

    pub fn rename(&mut self, per: Per, names: impl Iterator<Item = String>) {
        self.names[per as usize].iter_mut().zip(names).for_each(|(own, name)| *own = name);
    }

    /// The robot's first joint. A scene may hold loose objects too, so the robot is the tree with the
    /// most actuators, and then with the most joints.
    pub fn root_joint(&self) -> Option<usize> {
        let tree = |bodies: Field, at: f64| {
            self[Field::BodyRootid].get(*self[bodies].get(at as usize)? as usize)
        };
        let kinds =
            self[Field::ActuatorTrntype].iter().zip(self[Field::ActuatorTrnid].iter().step_by(2));
        let actuated = kinds.map(|(&kind, &at)| match kind as usize {
            0 | 1 => tree(Field::JntBodyid, at),
            4 => tree(Field::SiteBodyid, at),
            _ => None,
        });
        let jointed =
            (0..self[Field::JntBodyid].len()).map(|joint| tree(Field::JntBodyid, joint as f64));
        let weight = |own| {
            (
                actuated.clone().filter(|it| *it == own).count(),
                jointed.clone().filter(|it| *it == own).count(),
            )
        };
        jointed.clone().enumerate().rev().max_by_key(|it| weight(it.1)).map(|it| it.0)
    }

    /// Gives the new one's index.
    pub(crate) fn add_named(&mut self, per: Per, name: Option<&str>) -> usize {
        self.names[per as usize].push(name.unwrap_or_default().to_owned());
        self.names(per).len() - 1
    }

    /// Adds a row, and fills the columns that it lacks with zeros.
    pub(crate) fn push(&mut self, field: Field, row: &[f64]) {
        let length = self[field].len() + field.about().columns.max(row.len());
        self[field].extend(row);
        self[field].resize(length, 0.0);
    }

    pub fn count(&self, per: Per) -> usize {
        match per {
            Per::One => 1,
            Per::Qpos => self[Field::Qpos0].len(),
            Per::Dof => self[Field::DofBodyid].len(),
            Per::Act => self[Field::ActuatorActadr].iter().filter(|it| **it >= 0.0).count(),
            Per::Mocap => self[Field::BodyMocapid].iter().filter(|it| **it >= 0.0).count(),
            Per::SensorNumber => self[Field::SensorDim].iter().sum::<f64>() as usize,
            Per::Contact => MOST_LISTED_CONTACTS,
            named => self.names(named).len(),
        }
    }

    /// An array's shape in Python.
    pub fn shape(&self, field: Field) -> Vec<usize> {
        let (about, rows) = (field.about(), self.count(field.about().per));
        match (about.per, about.columns) {
            (Per::One, 0) => Vec::new(),
            (Per::One, columns) => vec![columns],
            (_, 0) => vec![rows],
            (Per::Key, _) => vec![rows, self[field].len() / rows.max(1)],
            (_, columns) => vec![rows, columns],
        }
    }

    /// Gives the data's arrays the values that `mj_resetData` does.
    pub(crate) fn add_data(&mut self) {
        for about in FIELDS {
            if let Role::State(_) | Role::Input(_) | Role::Output(_) = about.role {
                self[about.field] = vec![0.0; self.shape(about.field).iter().product()];
            }
        }
        self[Field::Qpos] = self[Field::Qpos0].clone();
        self[Field::EqActive] = self[Field::EqActive0].clone();
        let is_mocap = |&body: &usize| self[Field::BodyMocapid][body] >= 0.0;
        let mocap: Vec<usize> = (0..self.count(Per::Body)).filter(is_mocap).collect();
        let places = mocap.iter().flat_map(|&it| self.row::<3>(Field::BodyPos, it)).collect();
        let turns = mocap.iter().flat_map(|&it| self.row::<4>(Field::BodyQuat, it)).collect();
        (self[Field::MocapPos], self[Field::MocapQuat]) = (places, turns);
    }

    /// The first numbers of a row.
    pub fn row<const N: usize>(&self, field: Field, row: usize) -> [f64; N] {
        std::array::from_fn(|at| self[field][row * field.about().columns.max(1) + at])
    }

    /// A number that is an index or a count.
    pub fn id(&self, field: Field, at: usize) -> usize {
        self[field][at] as usize
    }

    pub fn joint_type(&self, joint: usize) -> JointType {
        JointType::ALL[self.id(Field::JntType, joint)]
    }

    pub fn geom_type(&self, geom: usize) -> GeomType {
        GeomType::ALL[self.id(Field::GeomType, geom)]
    }

    pub fn hull_of(&self, geom: usize) -> Option<&Arc<Hull>> {
        let is_mesh = self.geom_type(geom) == GeomType::Mesh;
        self.meshes.get(self.id(Field::GeomDataid, geom)).filter(|_| is_mesh)?.as_ref()
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        let is_constraint = ["contact", "limit", "frictionloss", "equality"].contains(&flag);
        !self.disabled.contains(&flag) && (!is_constraint || self.has("constraint"))
    }

    /// Whether a joint moves this body.
    pub fn moves(&self, body: usize) -> bool {
        self[Field::BodyDofnum][self.id(Field::BodyWeldid, body)] > 0.0
    }

    /// Whether each of the joints that change a tendon's length carries the next. MuJoCo's implicit
    /// integrators take any other tendon's damping explicitly.
    pub(crate) fn is_on_one_branch(&self, path: &TendonPath) -> bool {
        let bodies: Vec<usize> = match path {
            TendonPath::Joints(all) => {
                all.iter().map(|it| self.id(Field::JntBodyid, it.0)).collect()
            }
            TendonPath::Sites(all) => {
                all.iter().map(|&it| self.id(Field::SiteBodyid, it)).collect()
            }
            TendonPath::Winding => Vec::new(),
        };
        let welds = || bodies.iter().map(|&it| self.id(Field::BodyWeldid, it));
        let parent = |&it: &usize| (it > 0).then(|| self.id(Field::BodyParentid, it));
        let branch: Vec<usize> = std::iter::successors(welds().max(), parent).collect();
        welds().all(|it| !self.moves(it) || branch.contains(&it))
    }

    /// The sensor that a number of `sensordata` belongs to.
    pub fn sensor_at(&self, number: usize) -> usize {
        self[Field::SensorAdr].partition_point(|&start| start as usize <= number) - 1
    }

    /// The stage after which an output is known, or from which an input matters.
    pub fn stage_of(&self, slot: Slot) -> Stage {
        if slot.field() == Field::Sensordata {
            return match self.sensors[self.sensor_at(slot.index())] {
                Sensor::Copy(source) => self.stage_of(source),
                Sensor::Frame(quantity, ..) | Sensor::Local(quantity, _) => match quantity {
                    Quantity::LinVel | Quantity::AngVel => Stage::Velocity,
                    Quantity::LinAcc | Quantity::AngAcc | Quantity::Force | Quantity::Torque => {
                        Stage::Force
                    }
                    _ => Stage::Position,
                },
                Sensor::SubtreeLinVel(_) => Stage::Velocity,
                Sensor::Touch(_) => Stage::Force,
                Sensor::BallQuat(_) | Sensor::Range(_) | Sensor::Unsupported => Stage::Position,
            };
        }
        match slot.field().about().role {
            Role::Parameter(own) | Role::Input(own) | Role::State(own) | Role::Output(own) => own,
            _ => Stage::Position,
        }
    }

    fn may_touch(&self, [a, b]: [usize; 2]) -> bool {
        let bits = |field, geom| self[field][geom] as i64;
        let likes = |a, b| bits(Field::GeomContype, a) & bits(Field::GeomConaffinity, b) != 0;
        let bodies = [a, b].map(|geom| self.id(Field::GeomBodyid, geom));
        let [first, second] = bodies.map(|body| self.id(Field::BodyWeldid, body));
        let carries = |parent, child| {
            parent != 0 && parent == self.id(Field::BodyWeldid, self.id(Field::BodyParentid, child))
        };
        (likes(a, b) || likes(b, a))
            && first != second
            && !(self.has("filterparent") && (carries(first, second) || carries(second, first)))
            && !self.excluded.contains(&bodies)
    }

    /// All pairs of geoms that can touch, by their bodies.
    pub(crate) fn geom_pairs(&self) -> Vec<GeomPair> {
        let geoms = if self.has("contact") { self.count(Per::Geom) } else { 0 };
        let explicit = (0..self.count(Per::Pair)).filter(|_| geoms > 0).map(|pair| GeomPair {
            geoms: [Field::PairGeom1, Field::PairGeom2].map(|it| self.id(it, pair)),
            explicit: Some(pair),
        });
        let mut all: Vec<_> = explicit.collect();
        let given: BTreeSet<_> = all.iter().map(|it| it.geoms).collect();
        let others = (0..geoms).flat_map(|a| (a + 1..geoms).map(move |b| [a, b]));
        let others = others.filter(|&it| self.may_touch(it) && !given.contains(&it));
        all.extend(others.map(|geoms| GeomPair { geoms, explicit: None }));
        let bodies = |pair: &GeomPair| pair.geoms.map(|geom| self.id(Field::GeomBodyid, geom));
        all.retain(|pair| bodies(pair).iter().any(|&body| self.moves(body)));
        all.sort_by_key(bodies);
        for GeomPair { geoms, .. } in &mut all {
            if self.geom_type(geoms[0]) > self.geom_type(geoms[1]) {
                geoms.reverse();
            }
        }
        all.retain(|pair| self.geom_type(pair.geoms[1]) > GeomType::HeightField);
        all
    }

    /// A text that is the same for two models if they move alike and have the same names.
    pub fn essence(&self) -> String {
        let mut own = self.clone();
        let touching: BTreeSet<usize> = self.geom_pairs().iter().flat_map(|it| it.geoms).collect();
        own.meshes = touching.iter().map(|&geom| self.hull_of(geom).cloned()).collect();
        let is_idle =
            |geom: &usize| self.geom_type(*geom) == GeomType::Mesh && !touching.contains(geom);
        for geom in (0..self.count(Per::Geom)).filter(is_idle) {
            for field in [Field::GeomPos, Field::GeomQuat, Field::GeomSize, Field::GeomRbound] {
                let columns = field.about().columns.max(1);
                own[field][geom * columns..][..columns].fill(0.0);
            }
        }
        format!("{own:?}")
    }
}
