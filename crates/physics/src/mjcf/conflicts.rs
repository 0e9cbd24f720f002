//! Parts of a model that are known one by one, but leave open what was meant.
//! MuJoCo refuses nearly all of them too.

use super::element::Element;
use super::pose::ORIENTATIONS;
use crate::refusal::Result;
use evotab_text::error::quoted;
use std::collections::BTreeSet;

/// Each range, and the switch that says whether it applies.
const RANGES: [(&str, &str); 3] =
    [("range", "limited"), ("ctrlrange", "ctrllimited"), ("forcerange", "forcelimited")];

fn check_one_of(element: &Element, keys: &str) -> Result<()> {
    for layer in element.layers() {
        let mut given = keys.split(' ').filter(|key| layer.has_attribute(*key));
        if let Some((first, second)) = given.next().zip(given.next()) {
            let why = format!("has both {first} and {second}. Take one of them out");
            return Err(Element::bare(*layer).refusal(&why));
        }
    }
    Ok(())
}

fn check_geom(geom: &Element) -> Result<()> {
    for key in ["group", "contype", "conaffinity", "priority"] {
        if geom.text(key).is_some_and(|it| it.contains('.')) {
            return Err(geom.bad(key, "but takes a whole number"));
        }
    }
    if geom.text("fromto").is_none() {
        return Ok(());
    }
    if geom.all("pos", [0.0; 3])? != [0.0; 3] {
        return Err(geom.bad("pos", "but fromto places the geom too. Take one of them out"));
    }
    if geom.text("type").is_none_or(|it| it.trim() == "sphere") {
        return Err(geom.refusal("is a sphere, which takes no fromto. Add type=\"capsule\""));
    }
    Ok(())
}

fn check_ranges(element: &Element, has_autolimits: bool) -> Result<()> {
    for (range, switch) in RANGES {
        let is_open = element.choice(switch, &["auto", "true", "false"])? == "auto";
        if is_open && !has_autolimits && element.all(range, [0.0; 2])? != [0.0; 2] {
            let why = format!("but autolimits is false, so {switch} must say whether it applies");
            return Err(element.bad(range, &why));
        }
    }
    Ok(())
}

/// A later section does not reach a class, except that in MuJoCo its gains may leak past a motor.
fn check_servo(servo: &Element, known: &[Element]) -> Result<()> {
    let own = servo.text("class").filter(|class| *class != "main");
    if own.is_none() || !servo.layers().iter().any(|it| it.has_tag_name("motor")) {
        return Ok(());
    }
    let defaults = known.iter().filter(|it| it.tag() == "default");
    let later = defaults.skip_while(|it| it.text("class") != own);
    let sections = later.filter(|it| it.text("class").is_none_or(|class| class == "main"));
    let is_actuator = |it: &Element| ["motor", "position"].contains(&it.tag());
    sections.flat_map(Element::children).find(is_actuator).map_or(Ok(()), |late| {
        Err(late.refusal(&format!(
            "comes after the class {}, so it is unclear whether that class's servos inherit from \
             it. Move this <default> above the one that holds the class",
            quoted(own.unwrap_or_default())
        )))
    })
}

/// `known` are all the elements that are read.
pub(super) fn check(known: &[Element]) -> Result<()> {
    let compiler = known.iter().find(|it| it.tag() == "compiler");
    let has_autolimits = compiler.and_then(|it| it.text("autolimits")) != Some("false");
    let mut names = BTreeSet::new();
    for element in known {
        check_one_of(element, &format!("{ORIENTATIONS} fullinertia"))?;
        check_one_of(element, "diaginertia fullinertia")?;
        check_ranges(element, has_autolimits)?;
        let (tag, key) = (element.tag(), if element.tag() == "default" { "class" } else { "name" });
        let name = element.text(key).filter(|it| !it.is_empty() && (key, *it) != ("class", "main"));
        let is_looked_up = ["default", "body", "joint"].contains(&tag);
        if is_looked_up && name.is_some_and(|name| !names.insert((tag, name))) {
            return Err(element.bad(key, &format!("which an earlier <{tag}> has too")));
        }
        if let Some(second) = element.children_named("inertial").nth(1) {
            return Err(second.refusal("is its body's second, but a body has only one"));
        }
        match tag {
            "geom" => check_geom(element)?,
            "position" => check_servo(element, known)?,
            _ => {}
        }
    }
    Ok(())
}
