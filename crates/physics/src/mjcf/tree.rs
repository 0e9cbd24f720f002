//! The bodies, joints and geoms of `worldbody`, each where it stands in the world at `qpos0`.

use super::actuators::bounds;
use super::contacts::solver_params;
use super::defaults::Defaults;
use super::element::Element;
use super::geoms::Geom;
use super::limits::{MOST_BODIES, MOST_GEOMS, MOST_JOINTS};
use super::options::Options;
use super::pose;
use crate::geometry::{Pose, is_along_an_axis, normalized, rotate};
use crate::model::{Body, Inertia, Joint, JointKind};
use crate::refusal::Result;
use roxmltree::Node;

#[derive(Default)]
pub(super) struct Tree<'a> {
    pub bodies: Vec<Body>,
    /// Each body's element and pose.
    pub nodes: Vec<(Node<'a, 'a>, Pose)>,
    pub joints: Vec<Joint>,
    pub geoms: Vec<Geom<'a>>,
    /// Whether any joint does more than slide from its body's origin along one of the body's axes.
    has_general_joint: bool,
}

pub(super) fn check_room(element: &Element, taken: usize, most: usize, things: &str) -> Result<()> {
    if taken < most {
        Ok(())
    } else {
        Err(element.refusal(&format!("is past the limit of {most} {things}")))
    }
}

struct Reader<'a, 'b> {
    tree: Tree<'a>,
    defaults: &'b Defaults<'a>,
    options: &'b Options<'a>,
}

impl<'a> Tree<'a> {
    pub(super) fn read(
        root: &Element<'a>,
        defaults: &Defaults<'a>,
        options: &Options<'a>,
    ) -> Result<Self> {
        let world = Body { name: Some("world".to_owned()), ..Body::default() };
        let tree = Self {
            bodies: vec![world],
            nodes: vec![(root.node(), Pose::default())],
            ..Self::default()
        };
        let mut reader = Reader { tree, defaults, options };
        for section in root.children_named("worldbody") {
            reader.contents(&section, 0, &Pose::default(), None)?;
        }
        let mut tree = reader.tree;
        if tree.joints.is_empty() {
            return Err(root.refusal("has no joint, so nothing in it can move"));
        }
        if let Some(wanted) = options.total_mass {
            let factor = wanted / tree.bodies.iter().map(|body| body.inertia.mass).sum::<f64>();
            for Inertia { mass, moments, .. } in
                tree.bodies.iter_mut().map(|body| &mut body.inertia)
            {
                (*mass, *moments) = (*mass * factor, moments.map(|moment| moment * factor));
            }
        }
        Ok(tree)
    }

    pub(super) fn simple_slider(&self) -> Option<usize> {
        let index = self.joints[0].body;
        let body = &self.bodies[index];
        let is_simple = body.inertia.mass > 0.0
            && self.bodies[body.parent].parent == 0
            && self.bodies.iter().all(|other| other.parent != index)
            && self.joints.iter().all(|joint| joint.body == index)
            && body.inertia.has_frame(&self.nodes[index].1)
            && !self.has_general_joint;
        is_simple.then_some(index)
    }
}

impl<'a> Reader<'a, '_> {
    fn joint(&mut self, element: &Element, body: usize, pose: &Pose) -> Result<()> {
        let Tree { bodies, joints, has_general_joint, .. } = &mut self.tree;
        check_room(element, joints.len(), MOST_JOINTS, "joints")?;
        let may_be_free = self.options.has_free_root && joints.is_empty();
        let types = &["hinge", "slide", "free"][..if may_be_free { 3 } else { 2 }];
        let (kind, unit) = match element.choice("type", types)? {
            "hinge" => (JointKind::Hinge, self.options.radians),
            "free" => (JointKind::Free, 1.0),
            _ => (JointKind::Slide, 1.0),
        };
        let (axis, pos) = (element.all("axis", [0.0, 0.0, 1.0])?, element.all("pos", [0.0; 3])?);
        *has_general_joint |=
            kind != JointKind::Slide || pos != [0.0; 3] || !is_along_an_axis(axis);
        let axis =
            normalized(axis).ok_or_else(|| element.bad("axis", "which gives no direction"))?;
        let limit = |range: [f64; 2]| {
            let (solver, range) = (solver_params(element, "limit")?, range.map(|end| end * unit));
            if 2.0 * solver.margin > range[1] - range[0] {
                return Err(element.bad("margin", "which is over half its range"));
            }
            Ok((bounds(range), solver))
        };
        let numbered = || format!("joint {}", joints.len() + 1);
        joints.push(Joint {
            name: element.name().map_or_else(numbered, str::to_owned),
            source: element.source(),
            body,
            kind,
            axis: rotate(&pose.rotation, axis),
            anchor: pose.transform(pos),
            qpos0: (element.number("ref", 0.0)? * unit) as f32,
            armature: element.amount("armature", 0.0)?,
            damping: element.amount("damping", 0.0)? as f32,
            stiffness: element.number("stiffness", 0.0)? as f32,
            springref: (element.number("springref", 0.0)? * unit) as f32,
            limit: element.range("range", "limited")?.map(limit).transpose()?,
        });
        bodies[body].weld = body;
        Ok(())
    }

    fn body(
        &mut self,
        element: &Element<'a>,
        parent: usize,
        parent_pose: &Pose,
        class: Option<&'a str>,
    ) -> Result<()> {
        let (index, weld) = (self.tree.bodies.len(), self.tree.bodies[parent].weld);
        check_room(element, index - 1, MOST_BODIES, "bodies")?;
        let local = pose::read(element, self.options)?;
        let (pose, class) = (parent_pose.compose(&local), element.text("childclass").or(class));
        let name = element.name().map(str::to_owned);
        self.tree.bodies.push(Body { name, parent, weld, pos: pose.pos, ..Body::default() });
        self.tree.nodes.push((element.node(), pose));
        for joint in element.children_named("joint") {
            self.joint(&self.defaults.apply(&joint, class)?, index, &pose)?;
        }
        self.contents(element, index, &pose, class)?;
        // MuJoCo gives a body without mass its own `pos` as the centre, so that offset counts twice.
        let massless = Inertia { pose: pose.compose(&local), ..Inertia::default() };
        self.tree.bodies[index].inertia = self.inertia(element, index, &pose)?.unwrap_or(massless);
        Ok(())
    }

    /// None if it has neither an `inertial` nor a geom that weighs.
    fn inertia(&self, element: &Element, body: usize, pose: &Pose) -> Result<Option<Inertia>> {
        let given = element.children_named("inertial").last();
        let given = given.map(|it| Inertia::read(&it, pose, self.options)).transpose()?;
        // What is fixed to the world weighs only in a total that is to be met.
        let is_idle = self.tree.bodies[body].weld == 0 && self.options.total_mass.is_none();
        let from_geoms = self.options.inertia_from_geoms;
        if is_idle || from_geoms == "false" || from_geoms == "auto" && given.is_some() {
            return Ok(given);
        }
        let geoms = self.tree.geoms.iter().filter(|geom| geom.body == body);
        let parts: Vec<_> = geoms
            .filter_map(|geom| geom.inertia(self.options).transpose())
            .collect::<Result<_>>()?;
        Ok(if parts.is_empty() { given } else { Some(Inertia::of_parts(&parts, &pose.rotation)) })
    }

    fn contents(
        &mut self,
        element: &Element<'a>,
        body: usize,
        pose: &Pose,
        class: Option<&'a str>,
    ) -> Result<()> {
        for geom in element.children_named("geom") {
            check_room(&geom, self.tree.geoms.len(), MOST_GEOMS, "geoms")?;
            let geom = self.defaults.apply(&geom, class)?;
            self.tree.geoms.push(Geom::read(geom, body, pose, self.options)?);
        }
        element.children_named("body").try_for_each(|child| self.body(&child, body, pose, class))
    }
}
