//! What ties parts of the tree together: contact pairs and equalities.

use super::Reader;
use super::frames::Placement;
use crate::fields::{Field, Per};
use crate::mj_model::{EqualityType, MOST_TENDON_JOINTS, TendonPath};
use crate::mjcf::contacts::solver_params;
use crate::mjcf::element::Element;
use crate::mjcf::limits::compiled::MOST_GEOMS;
use crate::mjcf::schema::lists;
use crate::quaternion::exactly_unit;
use crate::refusal::Result;

impl Reader<'_> {
    /// The indices of what two attributes name, in rising order.
    fn find_both(&self, element: &Element, keys: [&str; 2], per: Per) -> Result<[usize; 2]> {
        let [a, b] = [self.find(element, keys[0], per)?, self.find(element, keys[1], per)?];
        Ok([a.min(b), a.max(b)])
    }

    fn add_pair(&mut self, element: &Element) -> Result<()> {
        let [first, second] = self.find_both(element, ["geom1", "geom2"], Per::Geom)?;
        let (solver, gap) = (solver_params(element, "")?, element.amount("gap", 0.0)?);
        let condim = element.choice("condim", &["3", "1", "4", "6"])?.as_bytes()[0] - b'0';
        let friction = element.numbers("friction", [1.0, 1.0, 0.005, 0.0001, 0.0001])?;
        self.add_named(Per::Pair, element, MOST_GEOMS)?;
        self.model.push(Field::PairGeom1, &[first as f64]);
        self.model.push(Field::PairGeom2, &[second as f64]);
        self.model.push(Field::PairDim, &[condim.into()]);
        self.model.push(Field::PairSolref, &solver.solref);
        self.model.push(Field::PairSolimp, &solver.solimp);
        self.model.push(Field::PairMargin, &[solver.margin]);
        self.model.push(Field::PairGap, &[gap]);
        self.model.push(Field::PairFriction, &friction);
        Ok(())
    }

    pub(super) fn read_contacts(&mut self) -> Result<()> {
        // MuJoCo numbers the pairs in the order of their bodies.
        let mut all = self.listed("contact");
        all.sort_by_cached_key(|it| {
            let geoms = it
                .text("geom1")
                .and_then(|_| self.find_both(it, ["geom1", "geom2"], Per::Geom).ok());
            geoms.map(|both| both.map(|geom| self.model.id(Field::GeomBodyid, geom)))
        });
        for element in all {
            let outcome = match element.tag() {
                "exclude" => self
                    .find_both(&element, ["body1", "body2"], Per::Body)
                    .map(|bodies| _ = self.model.excluded.insert(bodies)),
                "pair" => self.add_pair(&self.defaults.apply(&element, None)?),
                _ => Ok(()),
            };
            self.pass_over(outcome)?;
        }
        Ok(())
    }

    /// A hinge or a slide, by its name.
    pub(super) fn find_scalar_joint(&self, element: &Element, key: &str) -> Result<usize> {
        let joint = self.find(element, key, Per::Joint)?;
        match self.model.joint_type(joint).sizes() {
            [1, 1] => Ok(joint),
            _ => Err(element.bad(key, "which is neither a hinge nor a slide")),
        }
    }

    /// The two bodies of a `connect` or a `weld`, and its `eq_data`. Sites are turned into their bodies.
    fn between_bodies(
        &self,
        element: &Element,
        kind: EqualityType,
    ) -> Result<([usize; 2], Vec<f64>)> {
        let (bodies, anchors, relative) = if element.text("site1").is_some() {
            let sites =
                [self.find(element, "site1", Per::Site)?, self.find(element, "site2", Per::Site)?];
            let [first, second] = sites.map(|it| Placement {
                pos: self.model.row(Field::SitePos, it),
                quat: self.model.row(Field::SiteQuat, it),
            });
            (
                sites.map(|it| self.model.id(Field::SiteBodyid, it)),
                [first.pos, second.pos],
                first.compose(&second.inverse()).quat,
            )
        } else {
            let other = element.text("body2").map(|_| self.find(element, "body2", Per::Body));
            let bodies = [self.find(element, "body1", Per::Body)?, other.unwrap_or(Ok(0))?];
            let relative = self.frames[bodies[0]].inverse().compose(&self.frames[bodies[1]]);
            let anchor = element.all("anchor", [0.0; 3])?;
            match element.all("relpose", [0.0; 7])? {
                _ if kind == EqualityType::Connect => {
                    (bodies, [anchor, relative.inverse().pose().transform(anchor)], relative.quat)
                }
                [_, _, _, 0.0, 0.0, 0.0, 0.0] => {
                    (bodies, [relative.pose().transform(anchor), anchor], relative.quat)
                }
                [x, y, z, quat @ ..] => (bodies, [[x, y, z], anchor], exactly_unit(quat)),
            }
        };
        let scale = [element.number("torquescale", 1.0)?];
        // MuJoCo marks a weld whose pose it has taken from `qpos0`.
        let is_derived =
            element.text("site1").is_none() && element.all("relpose", [0.0; 7])?[3..] == [0.0; 4];
        let data = match kind {
            EqualityType::Connect => [anchors.as_flattened(), &[0.0; 4], &[1.0]].concat(),
            _ => [&anchors[1][..], &anchors[0], &relative, &scale, &[is_derived.into()]].concat(),
        };
        Ok((bodies, data))
    }

    /// A fixed tendon by its name, if a row has room for its joints. Those are taken from the room.
    fn find_fixed_tendon(&self, element: &Element, key: &str, room: &mut usize) -> Result<usize> {
        let tendon = self.find_tendon(element, key)?;
        match &self.model.tendons[tendon].path {
            TendonPath::Joints(all) if all.len() <= *room => *room -= all.len(),
            _ => {
                let why = format!(
                    "but an equality takes only <fixed> tendons, with at most {MOST_TENDON_JOINTS} joints in all"
                );
                return Err(element.bad(key, &why));
            }
        }
        Ok(tendon)
    }

    /// The two joints or tendons of an equality, and its `eq_data`.
    fn between_numbers(&mut self, element: &Element) -> Result<([f64; 2], Vec<f64>)> {
        let is_of_joints = element.tag() == "joint";
        let keys = if is_of_joints { ["joint1", "joint2"] } else { ["tendon1", "tendon2"] };
        let is_known =
            |key| keys.contains(&key) || lists("name class active solref solimp polycoef", key);
        let unknown = element.node().attributes().filter(|it| !is_known(it.name()));
        self.refusals.extend(unknown.map(|it| element.bad(it.name(), "which is not supported")));
        let mut room = MOST_TENDON_JOINTS;
        let mut find = |key| match is_of_joints {
            true => self.find_scalar_joint(element, key),
            false => self.find_fixed_tendon(element, key, &mut room),
        };
        let (first, second) = (find(keys[0])?, element.text(keys[1]).map(|_| find(keys[1])));
        let objects = [first as f64, second.transpose()?.map_or(-1.0, |it| it as f64)];
        let factors = element.numbers("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
        Ok((objects, [&factors[..], &[0.0; 5], &[1.0]].concat()))
    }

    fn add_equality(&mut self, element: &Element, kind: EqualityType) -> Result<()> {
        let (objects, data) = if matches!(kind, EqualityType::Joint | EqualityType::Tendon) {
            self.between_numbers(element)?
        } else {
            self.between_bodies(element, kind)
                .map(|(bodies, data)| (bodies.map(|it| it as f64), data))?
        };
        let solver = solver_params(element, "")?;
        let is_active = element.choice("active", &["true", "false"])? == "true";
        self.add_other(Per::Equality, element)?;
        self.model.push(Field::EqType, &[f64::from(kind as u8)]);
        self.model.push(Field::EqObj1id, &objects[..1]);
        self.model.push(Field::EqObj2id, &objects[1..]);
        self.model.push(Field::EqActive0, &[is_active.into()]);
        self.model.push(Field::EqSolref, &solver.solref);
        self.model.push(Field::EqSolimp, &solver.solimp);
        self.model.push(Field::EqData, &data);
        Ok(())
    }

    pub(super) fn read_equalities(&mut self) -> Result<()> {
        for element in self.listed("equality") {
            if let Some(kind) = EqualityType::WORDS.iter().position(|it| *it == element.tag()) {
                let element = self.defaults.apply(&element, None)?;
                let outcome = self.add_equality(&element, EqualityType::ALL[kind]);
                self.pass_over(outcome)?;
            }
        }
        Ok(())
    }
}
