//! Sensors. One that is not supported moves nothing, so it is refused only if the task reads it.

use super::Reader;
use crate::fields::{Field, Per, Slot};
use crate::mj_model::{GeomType, JointType, Object, Quantity, Sensor};
use crate::mjcf::element::Element;
use crate::mjcf::schema::lists;
use crate::refusal::Result;

/// The sensors that are not supported, by how many numbers they have.
const UNSUPPORTED: [(usize, &str); 4] = [
    (
        1,
        "clock tendonpos tendonvel tendonactuatorfrc jointlimitpos jointlimitvel \
         jointlimitfrc tendonlimitpos tendonlimitvel tendonlimitfrc distance insidesite e_potential \
         e_kinetic",
    ),
    (2, "camprojection"),
    (3, "subtreeangmom normal"),
    (6, "fromto"),
];

impl Reader<'_> {
    /// None for a camera, of which nothing is read.
    fn object(&self, element: &Element, [kind, name]: [&str; 2]) -> Result<Option<Object>> {
        Ok(Some(match element.choice(kind, &["body", "xbody", "geom", "site", "camera"])? {
            "body" => Object::Inertial(self.find(element, name, Per::Body)?),
            "xbody" => Object::Body(self.find(element, name, Per::Body)?),
            "geom" => Object::Geom(self.find(element, name, Per::Geom)?),
            "site" => Object::Site(self.find(element, name, Per::Site)?),
            _ => return Ok(None),
        }))
    }

    fn frame_sensor(&self, element: &Element, quantity: Quantity) -> Result<(Sensor, usize)> {
        let own = self.object(element, ["objtype", "objname"])?;
        let other = element
            .text("refname")
            .map(|_| self.object(element, ["reftype", "refname"]))
            .transpose()?;
        let sensor = match (own, other) {
            (None, _) | (_, Some(None)) => Sensor::Unsupported,
            (Some(own), other) => Sensor::Frame(quantity, own, other.flatten()),
        };
        Ok((sensor, if quantity == Quantity::Quat { 4 } else { 3 }))
    }

    /// Rays do not meet meshes and height fields here, and materials, which can hide a geom, are not read.
    fn rays_are_exact(&self) -> bool {
        let is_clear = |it: &Element| it.all("rgba", [1.0; 4]).is_ok_and(|it| it[3] == 0.0);
        let is_plain = |(geom, element): (usize, &Element)| match is_clear(element) {
            true => element.text("material").is_none(),
            false => ![GeomType::Mesh, GeomType::HeightField].contains(&self.model.geom_type(geom)),
        };
        self.geoms.iter().enumerate().all(is_plain) && !self.listed("asset").iter().any(is_clear)
    }

    /// Gives it with the count of its numbers.
    fn sensor(&self, element: &Element) -> Result<(Sensor, usize)> {
        let copy = |field, index, count| (Sensor::Copy(Slot::new(field, index)), count);
        let of_joint = |field, address| {
            Ok(copy(field, self.model.id(address, self.find_scalar_joint(element, "joint")?), 1))
        };
        let of_actuator =
            |field| Ok(copy(field, self.find(element, "actuator", Per::Actuator)?, 1));
        let ball = |address| match self.find(element, "joint", Per::Joint)? {
            joint if self.model.joint_type(joint) == JointType::Ball => {
                Ok(self.model.id(address, joint))
            }
            _ => Err(element.bad("joint", "which is no ball joint")),
        };
        let (site, body) =
            (|| self.find(element, "site", Per::Site), || self.find(element, "body", Per::Body));
        let local = |quantity| Ok((Sensor::Local(quantity, site()?), 3));
        let frame = |quantity| self.frame_sensor(element, quantity);
        match element.tag() {
            "jointpos" => of_joint(Field::Qpos, Field::JntQposadr),
            "jointvel" => of_joint(Field::Qvel, Field::JntDofadr),
            "jointactuatorfrc" => of_joint(Field::QfrcActuator, Field::JntDofadr),
            "actuatorpos" => of_actuator(Field::ActuatorLength),
            "actuatorvel" => of_actuator(Field::ActuatorVelocity),
            "actuatorfrc" => of_actuator(Field::ActuatorForce),
            "ballquat" => Ok((Sensor::BallQuat(ball(Field::JntQposadr)?), 4)),
            "ballangvel" => Ok(copy(Field::Qvel, ball(Field::JntDofadr)?, 3)),
            "subtreecom" => Ok(copy(Field::SubtreeCom, 3 * body()?, 3)),
            "subtreelinvel" => Ok((Sensor::SubtreeLinVel(body()?), 3)),
            "touch" => Ok((Sensor::Touch(site()?), 1)),
            "gyro" => local(Quantity::AngVel),
            "velocimeter" => local(Quantity::LinVel),
            "accelerometer" => local(Quantity::LinAcc),
            "magnetometer" => local(Quantity::Magnetic),
            "force" => local(Quantity::Force),
            "torque" => local(Quantity::Torque),
            "framepos" => frame(Quantity::Pos),
            "framequat" => frame(Quantity::Quat),
            "framexaxis" => frame(Quantity::Axis(0)),
            "frameyaxis" => frame(Quantity::Axis(1)),
            "framezaxis" => frame(Quantity::Axis(2)),
            "framelinvel" => frame(Quantity::LinVel),
            "frameangvel" => frame(Quantity::AngVel),
            "framelinacc" => frame(Quantity::LinAcc),
            "frameangacc" => frame(Quantity::AngAcc),
            "user" => {
                Ok((Sensor::Unsupported, (element.amount("dim", 1.0)? as usize).clamp(1, 200)))
            }
            "contact" if element.text("data").is_none_or(|it| it.trim() == "found") => {
                Ok((Sensor::Unsupported, (element.amount("num", 1.0)? as usize).clamp(1, 200)))
            }
            // Without its size, the places of the later sensors in `sensordata` would be wrong.
            "rangefinder" if element.nearest(&["data", "camera"]).is_none() => Ok((
                if self.rays_are_exact() { Sensor::Range(site()?) } else { Sensor::Unsupported },
                1,
            )),
            tag => match UNSUPPORTED.iter().find(|it| lists(it.1, tag)) {
                Some(&(count, _)) => Ok((Sensor::Unsupported, count)),
                None => Err(element.refusal(
                    "is a sensor that is not supported. Take it out if the task does not read it",
                )),
            },
        }
    }

    pub(super) fn read_sensors(&mut self) -> Result<()> {
        for element in self.listed("sensor") {
            let (mut sensor, count) = match self.sensor(&element) {
                Ok(found) => found,
                Err(refusal) => {
                    self.pass_over(Err(refusal))?;
                    continue;
                }
            };
            if element.nearest(&["delay", "interval", "nsample"]).is_some() {
                sensor = Sensor::Unsupported;
            }
            self.add_other(Per::Sensor, &element)?;
            let first = self.model.count(Per::SensorNumber);
            self.model.push(Field::SensorAdr, &[first as f64]);
            self.model.push(Field::SensorDim, &[count as f64]);
            self.model.push(Field::SensorCutoff, &[element.amount("cutoff", 0.0)?]);
            self.model.sensors.push(sensor);
        }
        Ok(())
    }
}
