//! The tree of bodies, with their joints.

use super::Reader;
use super::frames::Placement;
use crate::fields::{Field, Per};
use crate::geometry::normalized;
use crate::mj_model::JointType;
use crate::mjcf::contacts::solver_params;
use crate::mjcf::element::Element;
use crate::mjcf::limits::compiled::{MOST_BODIES, MOST_DOFS};
use crate::mjcf::tree::check_room;
use crate::quaternion::UNTURNED;
use crate::refusal::Result;

const DEEPEST_FRAME: usize = 16;

/// A child of a body, with the `frame` elements round it worked in.
struct Child<'a> {
    element: Element<'a>,
    frame: Placement,
    class: Option<&'a str>,
}

/// MuJoCo gives the address -1 to what is not there.
fn address(first: usize, count: usize) -> f64 {
    if count == 0 { -1.0 } else { first as f64 }
}

impl<'a> Reader<'a> {
    fn gather(&self, outer: Child<'a>, depth: usize, all: &mut Vec<Child<'a>>) -> Result<()> {
        check_room(&outer.element, depth, DEEPEST_FRAME, "frames inside each other")?;
        let class = outer.element.text("childclass").or(outer.class);
        for element in outer.element.children() {
            if element.tag() == "frame" {
                let frame = outer.frame.compose(&Placement::read(&element, &self.options)?);
                self.gather(Child { element, frame, class }, depth + 1, all)?;
            } else {
                all.push(Child { element, frame: outer.frame, class });
            }
        }
        Ok(())
    }

    fn add_joint(&mut self, element: Element<'a>, body: usize, local: &Placement) -> Result<()> {
        let joint = self.add_other(Per::Joint, &element)?;
        let usual = if element.tag() == "freejoint" { JointType::Free } else { JointType::Hinge };
        let kind = JointType::ALL[element.index("type", JointType::WORDS, usual as usize)?];
        let (dof, [_, dofs]) = (self.model.count(Per::Dof), kind.sizes());
        check_room(&element, dof + dofs - 1, MOST_DOFS, "degrees of freedom")?;
        let is_free = kind == JointType::Free;
        let mut siblings = (0..joint).filter(|&it| self.model.id(Field::JntBodyid, it) == body);
        if is_free && self.model[Field::BodyParentid][body] != 0.0
            || siblings.any(|it| is_free || self.model.joint_type(it) == JointType::Free)
        {
            return Err(element.refusal(
                "cannot be here: a free joint is the only joint of a body directly in <worldbody>",
            ));
        }
        let unit = if kind == JointType::Slide { 1.0 } else { self.options.radians };
        let (qpos0, spring) = match kind {
            JointType::Free => ([&local.pos[..], &local.quat].concat(), None),
            JointType::Ball => (UNTURNED.to_vec(), None),
            _ => (
                vec![element.number("ref", 0.0)? * unit],
                Some([element.number("springref", 0.0)? * unit]),
            ),
        };
        let axis = if dofs == 1 { element.all("axis", [0.0, 0.0, 1.0])? } else { [0.0, 0.0, 1.0] };
        let axis =
            normalized(axis).ok_or_else(|| element.bad("axis", "which gives no direction"))?;
        // MuJoCo lets a ball joint be limited to no angle at all, which holds it softly.
        let is_held = kind == JointType::Ball
            && element.text("limited") == Some("true")
            && element.all("range", [0.0; 2])? == [0.0; 2];
        let is_limited = is_held || !is_free && element.range("range", "limited")?.is_some();
        let force_range =
            element.range("actuatorfrcrange", "actuatorfrclimited")?.filter(|_| dofs == 1);
        let (limit, friction) =
            (solver_params(&element, "limit")?, solver_params(&element, "friction")?);
        let first_qpos = self.model.count(Per::Qpos) as f64;
        for (field, row) in [
            (Field::JntType, &[f64::from(kind as u8)][..]),
            (Field::JntBodyid, &[body as f64]),
            (Field::JntQposadr, &[first_qpos]),
            (Field::JntDofadr, &[dof as f64]),
            (Field::Qpos0, &qpos0),
            (Field::QposSpring, spring.as_ref().map_or(&qpos0[..], |it| it)),
            (Field::JntPos, &if is_free { [0.0; 3] } else { element.all("pos", [0.0; 3])? }),
            (Field::JntAxis, &axis),
            (Field::JntLimited, &[is_limited.into()]),
            (
                Field::JntRange,
                &element.all("range", [0.0; 2])?.map(|it| if is_limited { it * unit } else { it }),
            ),
            (Field::JntMargin, &[limit.margin]),
            (Field::JntSolref, &limit.solref),
            (Field::JntSolimp, &limit.solimp),
            (Field::JntStiffness, &[element.number("stiffness", 0.0)?]),
            (Field::JntActfrclimited, &[force_range.is_some().into()]),
            (Field::JntActfrcrange, &force_range.unwrap_or_default()),
        ] {
            self.model.push(field, row);
        }
        for _ in 0..dofs {
            self.model.push(Field::DofBodyid, &[body as f64]);
            self.model.push(Field::DofJntid, &[joint as f64]);
            self.model.push(Field::DofArmature, &[element.amount("armature", 0.0)?]);
            self.model.push(Field::DofDamping, &[element.amount("damping", 0.0)?]);
            self.model.push(Field::DofFrictionloss, &[element.amount("frictionloss", 0.0)?]);
            self.model.push(Field::DofSolref, &friction.solref);
            self.model.push(Field::DofSolimp, &friction.solimp);
        }
        self.joints.push(element);
        Ok(())
    }

    /// Adds the body that has just been named, and then those that it carries.
    fn add_body(
        &mut self,
        element: &Element<'a>,
        (parent, local): (usize, Placement),
        children: Vec<Child<'a>>,
    ) -> Result<()> {
        let (body, is_mocap) = (self.frames.len(), element.switch("mocap")?);
        let mocap = if is_mocap { self.model.count(Per::Mocap) as f64 } else { -1.0 };
        self.frames.push(self.frames.get(parent).map_or(local, |it| it.compose(&local)));
        self.model.push(Field::BodyParentid, &[parent as f64]);
        let first = [Per::Joint, Per::Dof, Per::Geom].map(|it| self.model.count(it));
        for Child { element, class, .. } in &children {
            match element.tag() {
                "joint" => self.add_joint(self.defaults.apply(element, *class)?, body, &local)?,
                "freejoint" => self.add_joint(element.clone(), body, &local)?,
                _ => {}
            }
        }
        let (joints, dofs) =
            (self.model.count(Per::Joint) - first[0], self.model.count(Per::Dof) - first[1]);
        if is_mocap && (parent != 0 || joints > 0) {
            return Err(element.bad(
                "mocap",
                "which only a body directly in <worldbody>, and without joints, may have",
            ));
        }
        let above = |field, is_own| if is_own { body as f64 } else { self.model[field][parent] };
        let weld = above(Field::BodyWeldid, joints > 0 || is_mocap || body == 0);
        for (field, row) in [
            (Field::BodyRootid, &[above(Field::BodyRootid, parent == 0)][..]),
            (Field::BodyWeldid, &[weld]),
            (Field::BodyMocapid, &[mocap]),
            (Field::BodyJntnum, &[joints as f64]),
            (Field::BodyJntadr, &[address(first[0], joints)]),
            (Field::BodyDofnum, &[dofs as f64]),
            (Field::BodyDofadr, &[address(first[1], dofs)]),
            (Field::BodyPos, &local.pos),
            (Field::BodyQuat, &local.quat),
            (Field::BodyGravcomp, &[element.number("gravcomp", 0.0)?]),
            (
                Field::BodySimple,
                &[f64::from(element.choice("simple", &["auto", "false"])? == "auto")],
            ),
        ] {
            self.model.push(field, row);
        }
        let (mut parts, is_weighed) = (Vec::new(), body != 0 && self.weighs_geoms(element));
        for Child { element, frame, class } in &children {
            match element.tag() {
                "geom" => parts.extend(self.add_geom(
                    self.defaults.apply(element, *class)?,
                    (body, frame),
                    is_weighed,
                )?),
                "site" => self.add_site(&self.defaults.apply(element, *class)?, (body, frame))?,
                _ => {}
            }
        }
        let geoms = self.model.count(Per::Geom) - first[2];
        self.model.push(Field::BodyGeomnum, &[geoms as f64]);
        self.model.push(Field::BodyGeomadr, &[address(first[2], geoms)]);
        self.add_mass(element, local, &parts)?;

        for Child { element, frame, class } in
            children.into_iter().filter(|it| it.element.tag() == "body")
        {
            self.add_named(Per::Body, &element, MOST_BODIES)?;
            let (local, mut own) =
                (frame.compose(&Placement::read(&element, &self.options)?), Vec::new());
            self.gather(
                Child { element: element.clone(), frame: Placement::NONE, class },
                0,
                &mut own,
            )?;
            self.add_body(&element, (body, local), own)?;
        }
        Ok(())
    }

    pub(super) fn read_bodies(&mut self) -> Result<()> {
        let mut children = Vec::new();
        for element in self.root.children_named("worldbody") {
            self.gather(Child { element, frame: Placement::NONE, class: None }, 0, &mut children)?;
        }
        self.model.add_named(Per::Body, Some("world"));
        self.add_body(&self.root.clone(), (0, Placement::NONE), children)?;
        if self.joints.is_empty() {
            // Its joints may be in a part that was refused, which is then the only cause to give.
            let own = self.root.refusal("has no joint, so nothing in it can move");
            return Err(self.refusals.pop().unwrap_or(own));
        }
        Ok(())
    }
}
