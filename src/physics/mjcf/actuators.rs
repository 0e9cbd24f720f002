//! Motors and position servos.

use super::element::{Defaults, Element};
use super::limits::MOST_JOINTS;
use super::options::Options;
use super::tree::Tree;
use crate::error::Result;
use crate::physics::model::{Actuator, Integrator};
use crate::space::Bounds;

const READ: &str = "joint gear ctrlrange ctrllimited forcerange forcelimited kp kv";
const SKIPPED: &str = "name class group user lengthrange";
const IDLE: &[(&str, &str)] = &[("dampratio", "0"), ("timeconst", "0"), ("inheritrange", "0")];

pub(super) fn bounds([low, high]: [f64; 2]) -> Bounds {
    Bounds { low: low as f32, high: high as f32 }
}

fn actuator(element: &Element, tree: &Tree, options: &Options) -> Result<Actuator> {
    element.allow(&[READ, SKIPPED], IDLE)?;
    let name = element.text("joint").ok_or_else(|| element.refusal("names no joint"))?;
    let joint = tree.joints.iter().position(|joint| joint.element.name() == Some(name));
    let control = bounds(element.all("ctrlrange", [0.0; 2])?);
    if control.low >= control.high {
        return Err(
            element.refusal("needs a ctrlrange from low to high, which is the range of its action")
        );
    }
    let (kp, kv) = match element.tag() {
        "position" => (element.amount("kp", 1.0)?, element.amount("kv", 0.0)?),
        _ => (0.0, 0.0),
    };
    let force = element.range("forcerange", "forcelimited")?;
    if kv > 0.0 && force.is_some() && options.integrator == Integrator::ImplicitFast {
        return Err(element.bad("forcerange", "which beside kv needs the integrator Euler or RK4"));
    }
    Ok(Actuator {
        name: element.name().unwrap_or(name).to_owned(),
        joint: joint.ok_or_else(|| element.bad("joint", "but no joint has that name"))?,
        gear: element.numbers("gear", [1.0, 0.0, 0.0, 0.0, 0.0, 0.0])?[0] as f32,
        gain: if element.tag() == "position" { kp as f32 } else { 1.0 },
        kp: kp as f32,
        kv: kv as f32,
        control,
        force: bounds(force.unwrap_or([f64::NEG_INFINITY, f64::INFINITY])),
    })
}

pub(super) fn read<'a>(
    root: &Element<'a>,
    defaults: &Defaults<'a>,
    tree: &Tree,
    options: &Options,
) -> Result<Vec<Actuator>> {
    let mut all = Vec::new();
    for section in root.children_named("actuator") {
        section.allow_children(&["motor", "position"])?;
        for element in section.children() {
            if all.len() == MOST_JOINTS {
                return Err(
                    element.refusal(&format!("is past the limit of {MOST_JOINTS} actuators"))
                );
            }
            all.push(actuator(&defaults.apply(&element, None)?, tree, options)?);
        }
    }
    if all.is_empty() {
        Err(root.refusal("has no motor or position servo, so a policy has nothing to do"))
    } else {
        Ok(all)
    }
}
