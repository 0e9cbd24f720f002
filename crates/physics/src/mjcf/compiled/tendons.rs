//! Tendons that add up a few joints, or run straight between two sites. Any other must exert no force.

use super::Reader;
use crate::fields::{Field, Per};
use crate::geometry::{norm, normalized, sub};
use crate::invweight::MassMatrix;
use crate::mj_model::{MOST_TENDON_JOINTS, Tendon, TendonPath};
use crate::mjcf::contacts::solver_params;
use crate::mjcf::element::Element;
use crate::mjcf::limits::compiled::MOST_OTHERS;
use crate::mjcf::tree::check_room;
use crate::refusal::Result;

impl Reader<'_> {
    pub(super) fn find_tendon(&self, element: &Element, key: &str) -> Result<usize> {
        let name = element.text(key).ok_or_else(|| element.refusal(&format!("needs {key}")))?;
        let found = self.tendons.iter().position(|it| *it == name && !name.is_empty());
        found.ok_or_else(|| element.bad(key, "but no tendon has that name"))
    }

    fn path(&self, tendon: &Element) -> Result<TendonPath> {
        let parts: Vec<_> = tendon.children().collect();
        match &parts[..] {
            _ if tendon.tag() == "fixed" => {
                let mut joints: Vec<(usize, f64)> = Vec::new();
                for part in &parts {
                    let joint = self.find_scalar_joint(part, "joint")?;
                    if joints.iter().any(|it| it.0 == joint) {
                        return Err(part.bad("joint", "which this tendon has already"));
                    }
                    joints.push((joint, part.number("coef", 0.0)?));
                }
                Ok(TendonPath::Joints(joints))
            }
            [a, b] if a.tag() == "site" && b.tag() == "site" => Ok(TendonPath::Sites([
                self.find(a, "site", Per::Site)?,
                self.find(b, "site", Per::Site)?,
            ])),
            _ => Ok(TendonPath::Winding),
        }
    }

    /// Gives its length at `qpos_spring` if that is known, and its Jacobian at `qpos0`.
    fn at_rest(&self, path: &TendonPath, matrix: &MassMatrix) -> (Option<f64>, Vec<f64>) {
        let (model, mut row) = (&self.model, vec![0.0; self.model.count(Per::Dof)]);
        match path {
            TendonPath::Joints(joints) => {
                let mut length = 0.0;
                for &(joint, share) in joints {
                    row[model.id(Field::JntDofadr, joint)] = share;
                    length += share * model[Field::QposSpring][model.id(Field::JntQposadr, joint)];
                }
                (Some(length), row)
            }
            TendonPath::Sites(sites) => {
                let ends = sites.map(|site| {
                    let body = model.id(Field::SiteBodyid, site);
                    let pose = self.frames[body].pose();
                    let point = pose.transform(model.row(Field::SitePos, site));
                    (body, point, sub(point, pose.transform(model.row(Field::BodyIpos, body))))
                });
                let span = sub(ends[1].1, ends[0].1);
                let way = normalized(span).unwrap_or([1.0, 0.0, 0.0]);
                let [from, to] = ends.map(|(body, _, arm)| matrix.row_at(body, arm, way));
                let length = (model[Field::QposSpring] == model[Field::Qpos0]).then(|| norm(span));
                (length, to.iter().zip(from).map(|(to, from)| to - from).collect())
            }
            TendonPath::Winding => (None, row),
        }
    }

    fn tendon(&self, element: &Element, matrix: &MassMatrix) -> Result<Tendon> {
        let path = self.path(element)?;
        let (length, row) = self.at_rest(&path, matrix);
        let (stiffness, damping) =
            (element.number("stiffness", 0.0)?, element.number("damping", 0.0)?);
        let slack = match (&element.list("springlength")?[..], length) {
            _ if stiffness == 0.0 && damping == 0.0 => [0.0; 2],
            ([] | [-1.0] | [-1.0, -1.0], Some(length)) => [length; 2],
            ([] | [-1.0] | [-1.0, -1.0], None)
                if stiffness != 0.0 && element.children().count() == 2 =>
            {
                return Err(element.refusal("needs a springlength, since a joint has a springref"));
            }
            (&[0.0, high], _) if high > 0.0 && element.tag() == "spatial" => {
                return Err(
                    element.bad("springlength", "which makes a cable. That is not supported")
                );
            }
            (&[only], _) => [only; 2],
            (&[low, high], _) => [low, high],
            _ => [0.0; 2],
        };
        let own = Tendon {
            range: element.range("range", "limited")?,
            limit: solver_params(element, "limit")?,
            invweight: matrix.of_row(row.clone()),
            stiffness,
            slack,
            damping,
            path,
        };
        let why = match &own.path {
            _ if own.is_idle() => return Ok(own),
            TendonPath::Winding => {
                "has a limit, a spring or a damper, so it may only run straight between two sites"
                    .into()
            }
            TendonPath::Joints(all) if all.len() > MOST_TENDON_JOINTS => {
                format!(
                    "has a limit, a spring or a damper, so it may have at most {MOST_TENDON_JOINTS} joints"
                )
            }
            path if damping != 0.0 && self.damps_implicitly(path) => {
                "has a damper along one branch of the tree, which needs the integrator Euler or RK4"
                    .into()
            }
            _ => return Ok(own),
        };
        Err(element.refusal(&why))
    }

    pub(super) fn read_tendons(&mut self, matrix: &MassMatrix) -> Result<()> {
        for element in self.listed("tendon") {
            check_room(&element, self.tendons.len(), MOST_OTHERS, "tendons")?;
            let element = self.defaults.apply(&element, None)?;
            let outcome = self.tendon(&element, matrix).map(|tendon| {
                self.model.tendons.push(tendon);
                self.tendons.push(element.name().unwrap_or_default());
            });
            self.pass_over(outcome)?;
        }
        Ok(())
    }

    /// Whether MuJoCo would take a damper on this tendon at the end of the time step.
    pub(super) fn damps_implicitly(&self, path: &TendonPath) -> bool {
        self.is_implicit() && self.model.is_on_one_branch(path)
    }
}
