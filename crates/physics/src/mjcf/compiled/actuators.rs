//! Actuators. Each kind is a short way to write a `general` one, whose force is
//!
//! ```text
//! (gainprm · [1, length, velocity]) input + biasprm · [1, length, velocity]
//! ```

use super::Reader;
use crate::fields::{Field, Per};
use crate::invweight::MassMatrix;
use crate::mj_model::{Dynamics, ON_JOINT, ON_SITE, ON_TENDON, TendonPath};
use crate::mjcf::defaults::ACTUATORS;
use crate::mjcf::element::Element;
use crate::refusal::Result;

#[derive(Clone, Copy)]
struct Gains<'a> {
    /// The element that they were written with.
    tag: &'a str,
    gain: [f64; 10],
    bias: [f64; 10],
    dynprm: [f64; 10],
    has_affine_gain: bool,
    has_bias: bool,
    dynamics: Dynamics,
}

/// Some degrees of freedom, each with the moment of a unit of force on it.
type Moments = Vec<(usize, f64)>;

const FIRST_ONLY: [f64; 10] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
const MOTOR: Gains = Gains {
    tag: "general",
    gain: FIRST_ONLY,
    bias: [0.0; 10],
    dynprm: FIRST_ONLY,
    has_affine_gain: false,
    has_bias: false,
    dynamics: Dynamics::None,
};

/// `earlier` has the gains of each class above it. A short way inherits only from its own kind and
/// from `general`, whereas `general` inherits from any.
fn gains_of<'a>(layer: &Element<'a>, earlier: &[Gains<'a>]) -> Result<Gains<'a>> {
    let tag = layer.tag();
    let suits = |it: &&Gains| {
        tag == "general"
            || it.tag == tag
            || it.tag == "general" && it.has_affine_gain == (tag == "damper")
    };
    let (base, mut own) = (*earlier.iter().rfind(suits).unwrap_or(&MOTOR), Gains { tag, ..MOTOR });
    match tag {
        "general" => {
            own.gain = layer.numbers("gainprm", base.gain)?;
            own.bias = layer.numbers("biasprm", base.bias)?;
            own.dynprm = layer.numbers("dynprm", base.dynprm)?;
            own.has_affine_gain =
                layer.index("gaintype", &["fixed", "affine"], base.has_affine_gain.into())? == 1;
            own.has_bias = layer.index("biastype", &["none", "affine"], base.has_bias.into())? == 1;
            own.dynamics =
                Dynamics::ALL[layer.index("dyntype", Dynamics::WORDS, base.dynamics as usize)?];
        }
        "position" | "intvelocity" => {
            let kp = layer.amount("kp", base.gain[0])?;
            // A positive number in the place of −kv stands for a damping ratio.
            let damping = match layer.nearest(&["kv", "dampratio"]) {
                Some("kv") => -layer.amount("kv", 0.0)?,
                Some(key) => layer.amount(key, 0.0)?,
                None => base.bias[2],
            };
            (own.gain[0], own.bias[1], own.bias[2], own.has_bias) = (kp, -kp, damping, true);
            let lag = layer.amount(
                "timeconst",
                if base.dynamics == Dynamics::FilterExact { base.dynprm[0] } else { 0.0 },
            )?;
            if tag == "intvelocity" {
                own.dynamics = Dynamics::Integrator;
            } else if lag > 0.0 {
                (own.dynamics, own.dynprm[0]) = (Dynamics::FilterExact, lag);
            }
        }
        "velocity" => {
            let kv = layer.amount("kv", base.gain[0])?;
            (own.gain[0], own.bias[2], own.has_bias) = (kv, -kv, true);
        }
        "damper" => {
            (own.gain[0], own.gain[2]) = (0.0, -layer.amount("kv", -base.gain[2])?);
            own.has_affine_gain = true;
        }
        _ => {}
    }
    Ok(own)
}

fn gains<'a>(element: &Element<'a>) -> Result<Gains<'a>> {
    let (mut all, mut class) = (Vec::new(), None);
    for &layer in element.layers() {
        let own = gains_of(&Element::bare(layer), &all)?;
        // A class has one default for all actuators, and the outermost sections are all one class.
        let own_class = layer
            .parent()
            .map(|it| (it.tag_name().name(), it.attribute("class").unwrap_or("main")));
        if std::mem::replace(&mut class, own_class) == own_class {
            all.pop();
        }
        all.push(own);
    }
    Ok(all.pop().unwrap_or(MOTOR))
}

impl Reader<'_> {
    /// Gives MuJoCo's `trntype` and `trnid`, and the moment on each degree of freedom if that is constant.
    fn transmission(&self, element: &Element, gear: [f64; 6]) -> Result<(f64, usize, Moments)> {
        let dof = |joint| self.model.id(Field::JntDofadr, joint);
        if element.text("site").is_some() {
            return Ok((ON_SITE, self.find(element, "site", Per::Site)?, Vec::new()));
        }
        if element.text("tendon").is_none() {
            let joint = self.find(element, "joint", Per::Joint)?;
            let moments = (dof(joint)..).zip(gear).take(self.model.joint_type(joint).sizes()[1]);
            return Ok((ON_JOINT, joint, moments.collect()));
        }
        let tendon = self.find_tendon(element, "tendon")?;
        let TendonPath::Joints(joints) = &self.model.tendons[tendon].path else {
            return Err(element.bad("tendon", "but only a <fixed> tendon may carry an actuator"));
        };
        let moments = joints.iter().map(|&(joint, share)| (dof(joint), share * gear[0]));
        Ok((ON_TENDON, tendon, moments.collect()))
    }

    fn add_actuator(&mut self, element: &Element, matrix: &MassMatrix) -> Result<()> {
        let (mut own, gear) =
            (gains(element)?, element.numbers("gear", [1.0, 0.0, 0.0, 0.0, 0.0, 0.0])?);
        let (kind, target, moments) = self.transmission(element, gear)?;
        let is_scalar_joint = kind == ON_JOINT && moments.len() == 1;
        let feels = |at: usize| {
            own.has_bias && own.bias[at] != 0.0 || own.has_affine_gain && own.gain[at] != 0.0
        };
        if feels(1) && kind == ON_JOINT && !is_scalar_joint {
            return Err(element
                .refusal("is a position servo on a ball or a free joint, which is not supported"));
        }
        let is_implicit = match kind {
            ON_TENDON => self.damps_implicitly(&self.model.tendons[target].path),
            _ => self.is_implicit(),
        };
        if feels(2) && is_implicit && moments.len() != 1 {
            return Err(element.refusal(
                "damps several degrees of freedom at once, which needs the integrator Euler or RK4",
            ));
        }
        let is_servo = own.has_bias && !own.has_affine_gain && own.gain[0] == -own.bias[1];
        if is_servo && own.bias[2] > 0.0 {
            if kind == ON_SITE {
                return Err(
                    element.refusal("has a damping ratio at a site, which is not supported")
                );
            }
            let mut row = vec![0.0; self.model.count(Per::Dof)];
            moments.iter().for_each(|&(dof, moment)| row[dof] = moment);
            let invweight = matrix.of_row(row);
            own.bias[2] *=
                if invweight > 0.0 { -2.0 * (own.gain[0] / invweight).sqrt() } else { 0.0 };
        }
        let mut ranges = [element.all("ctrlrange", [0.0; 2])?, element.all("actrange", [0.0; 2])?];
        let share = element.amount("inheritrange", 0.0)?;
        let inherits = is_servo
            && share > 0.0
            && element.nearest(&["ctrlrange", "inheritrange"]) != Some("ctrlrange");
        if inherits {
            let [low, high] =
                if is_scalar_joint { self.model.row(Field::JntRange, target) } else { [0.0; 2] };
            if low >= high {
                return Err(element
                    .bad("inheritrange", "but it acts on no hinge or slide that has a range"));
            }
            let (middle, reach) = (f64::midpoint(low, high), 0.5 * (high - low) * share);
            ranges[usize::from(own.dynamics == Dynamics::Integrator)] =
                [middle - reach, middle + reach];
        }
        let is_limited = |key, [low, high]: [f64; 2]| match element
            .choice(key, &["auto", "true", "false"])?
        {
            "false" => Ok(0.0),
            "auto" if [low, high] == [0.0; 2] => Ok(0.0),
            _ if low < high => Ok(1.0),
            _ => Err(element.refusal(&format!("is {key}, so it needs a range from low to high"))),
        };
        let limited = [is_limited("ctrllimited", ranges[0])?, is_limited("actlimited", ranges[1])?];
        let is_force_limited = element.range("forcerange", "forcelimited")?.is_some();
        let act =
            if own.dynamics == Dynamics::None { -1.0 } else { self.model.count(Per::Act) as f64 };
        let force_range = element.all("forcerange", [0.0; 2])?;
        self.add_other(Per::Actuator, element)?;
        for (field, row) in [
            (Field::ActuatorTrntype, &[kind][..]),
            (Field::ActuatorTrnid, &[target as f64, -1.0]),
            (Field::ActuatorDyntype, &[f64::from(own.dynamics as u8)]),
            (Field::ActuatorGaintype, &[own.has_affine_gain.into()]),
            (Field::ActuatorBiastype, &[own.has_bias.into()]),
            (Field::ActuatorActadr, &[act]),
            (Field::ActuatorGear, &gear),
            (Field::ActuatorGainprm, &own.gain),
            (Field::ActuatorBiasprm, &own.bias),
            (Field::ActuatorDynprm, &own.dynprm),
            (Field::ActuatorCtrllimited, &limited[..1]),
            (Field::ActuatorCtrlrange, &ranges[0]),
            (Field::ActuatorActlimited, &limited[1..]),
            (Field::ActuatorActrange, &ranges[1]),
            (Field::ActuatorForcelimited, &[is_force_limited.into()]),
            (Field::ActuatorForcerange, &force_range),
        ] {
            self.model.push(field, row);
        }
        Ok(())
    }

    pub(super) fn read_actuators(&mut self, matrix: &MassMatrix) -> Result<()> {
        for element in self.listed("actuator").iter().filter(|it| ACTUATORS.contains(&it.tag())) {
            let outcome = self.add_actuator(&self.defaults.apply(element, None)?, matrix);
            self.pass_over(outcome)?;
        }
        Ok(())
    }
}
