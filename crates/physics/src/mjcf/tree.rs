//! The bodies, joints and geoms of `worldbody`, each where it stands in the world at rest.

use super::defaults::Defaults;
use super::element::Element;
use super::geoms::Geom;
use super::inertia::Inertia;
use super::limits::{MOST_BODIES, MOST_GEOMS, MOST_JOINTS};
use super::options::Options;
use super::refusal::Result;
use super::space::{Pose, Vector, turned, unit};
use roxmltree::Node;

pub(super) struct Body<'a> {
    pub node: Node<'a, 'a>,
    pub name: Option<&'a str>,
    pub pose: Pose,
    pub parent: usize,
    /// The nearest body with a joint, from itself upwards. It is 0 for what is fixed to the world.
    pub weld: usize,
    /// The engine's frame that it is part of, if it moves.
    pub frame: usize,
    pub inertia: Inertia,
}

pub(super) struct Joint<'a> {
    pub element: Element<'a>,
    pub body: usize,
    pub axis: Vector,
    /// For a hinge: its place, and the frame that carries it.
    pub hinge: Option<(Vector, usize)>,
}

pub(super) struct Tree<'a> {
    /// The world comes first.
    pub bodies: Vec<Body<'a>>,
    pub joints: Vec<Joint<'a>>,
    pub geoms: Vec<Geom<'a>>,
}

fn check_room(element: &Element, taken: usize, most: usize, things: &str) -> Result<()> {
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
        let world = Body {
            node: root.node(),
            name: Some("world"),
            pose: Pose::WORLD,
            parent: 0,
            weld: 0,
            frame: 0,
            inertia: Inertia::NONE,
        };
        let tree = Self { bodies: vec![world], joints: Vec::new(), geoms: Vec::new() };
        let mut reader = Reader { tree, defaults, options };
        for section in root.children_named("worldbody") {
            reader.contents(&section, 0, &Pose::WORLD, None)?;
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

    pub(super) fn slides(&self) -> usize {
        self.joints.iter().filter(|joint| joint.hinge.is_none()).count()
    }
}

impl<'a> Reader<'a, '_> {
    fn joint(&mut self, element: Element<'a>, body: usize, pose: &Pose) -> Result<()> {
        let (slides, Tree { bodies, joints, .. }) = (self.tree.slides(), &mut self.tree);
        check_room(&element, joints.len(), MOST_JOINTS, "joints")?;
        let is_slide = element.choice("type", &["hinge", "slide"])? == "slide";
        let axis = unit(element.all("axis", [0.0, 0.0, 1.0])?)
            .ok_or_else(|| element.bad("axis", "which gives no direction"))?;
        if is_slide
            && (slides == 2 || joints.iter().any(|it| it.hinge.is_some() || it.body != body))
        {
            return Err(element
                .refusal("is a slide, but only the first two joints may be, and in one body"));
        }
        let own = &mut bodies[body];
        if slides > 0 && own.weld == 0 {
            return Err(
                element.refusal("starts a second robot, which the first one's slides do not carry")
            );
        }
        let hinge =
            (!is_slide).then_some((pose.place_of(element.all("pos", [0.0; 3])?), own.frame));
        joints.push(Joint { element, body, axis: turned(&pose.turn, axis), hinge });
        (own.weld, own.frame) = (body, if is_slide { 0 } else { joints.len() - slides });
        Ok(())
    }

    fn body(
        &mut self,
        element: &Element<'a>,
        parent: usize,
        frame: &Pose,
        class: Option<&'a str>,
    ) -> Result<()> {
        let (index, above) = (self.tree.bodies.len(), &self.tree.bodies[parent]);
        check_room(element, index - 1, MOST_BODIES, "bodies")?;
        let local = Pose::read(element, self.options)?;
        let (pose, class) = (frame.carrying(&local), element.text("childclass").or(class));
        self.tree.bodies.push(Body {
            node: element.node(),
            name: element.name(),
            pose,
            parent,
            inertia: Inertia::NONE,
            ..*above
        });
        for joint in element.children_named("joint") {
            self.joint(self.defaults.apply(&joint, class)?, index, &pose)?;
        }
        self.contents(element, index, &pose, class)?;
        // MuJoCo gives a body without mass its own `pos` as the centre, so that offset counts twice.
        let massless = Inertia::massless(pose.carrying(&local));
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
        Ok(if parts.is_empty() { given } else { Some(Inertia::of_parts(&parts, &pose.turn)) })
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
            self.tree.geoms.push(Geom::read(
                self.defaults.apply(&geom, class)?,
                body,
                pose,
                self.options,
            )?);
        }
        element.children_named("body").try_for_each(|child| self.body(&child, body, pose, class))
    }
}
