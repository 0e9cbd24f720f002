//! Motors and position servos.

use super::defaults::Defaults;
use super::element::Element;
use super::limits::MOST_JOINTS;
use super::options::Options;
use super::tree::Tree;
use crate::model::{Actuator, Integrator};
use crate::refusal::Result;
use evotab_math::bounds::Bounds;

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

pub(super) fn bounds([low, high]: [f64; 2]) -> Bounds {
    Bounds { low: low as f32, high: high as f32 }
}

/// A servo's `kp` and `kv`. A motor clears those that its own class has set before it, and a
/// `dampratio` of 0 clears `kv`.
fn gains(servo: &Element) -> Result<(f64, f64)> {
    let servo = servo.cleared_by("motor");
    let has_kv = servo.nearest(&["kv", "dampratio"]) == Some("kv");
    Ok((servo.amount("kp", 1.0)?, if has_kv { servo.amount("kv", 0.0)? } else { 0.0 }))
}

fn actuator(element: &Element, tree: &Tree, options: &Options) -> Result<Actuator> {
    let name = element.text("joint").ok_or_else(|| element.refusal("names no joint"))?;
    let joint = tree.joints.iter().position(|joint| joint.source.name.as_deref() == Some(name));
    let ctrlrange = bounds(element.all("ctrlrange", [0.0; 2])?);
    if ctrlrange.low >= ctrlrange.high {
        return Err(
            element.refusal("needs a ctrlrange from low to high, which is the range of its action")
        );
    }
    let (kp, kv) = if element.tag() == "position" { gains(element)? } else { (0.0, 0.0) };
    let is_clamped = element.text("ctrllimited").is_none_or(|it| it.trim() != "false");
    let forcerange = element.range("forcerange", "forcelimited")?;
    if kv > 0.0 && forcerange.is_some() && options.opt.integrator == Integrator::ImplicitFast {
        return Err(element.bad("forcerange", "which beside kv needs the integrator Euler or RK4"));
    }
    Ok(Actuator {
        name: element.name().unwrap_or(name).to_owned(),
        joint: joint.ok_or_else(|| element.bad("joint", "but no joint has that name"))?,
        gear: element.numbers("gear", [1.0, 0.0, 0.0, 0.0, 0.0, 0.0])?[0] as f32,
        gain: if element.tag() == "position" { kp as f32 } else { 1.0 },
        kp: kp as f32,
        kv: kv as f32,
        ctrlrange,
        ctrl_clamp: if is_clamped { ctrlrange } else { bounds(UNBOUNDED) },
        forcerange: bounds(forcerange.unwrap_or(UNBOUNDED)),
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
        for element in section.children().filter(|it| ["motor", "position"].contains(&it.tag())) {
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
