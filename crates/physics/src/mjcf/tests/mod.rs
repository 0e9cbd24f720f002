mod strictness;
mod trimming;

use super::limits::MOST_GEOMS;
use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const LEG: &str = r#"<mujoco>
  <!-- TOP -->
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1"/>
    <body name="torso" pos="0 0 1">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="z" type="slide" axis="0 0 1"/>
      <geom size="0.1"/>
      <body name="leg">
        <joint name="hip" axis="0 1 0" range="-90 90"/>
        <geom type="capsule" fromto="0 0 0 0 0 -0.5" size="0.05"/>
        <!-- INSIDE -->
      </body>
    </body>
  </worldbody>
  <actuator><motor joint="hip" ctrlrange="-1 1"/></actuator>
</mujoco>"#;

const SECOND: &str = r#"<body pos="2 0 1"><joint axis="0 1 0"/><geom size="0.1"/></body>"#;

/// All of a model that reaches its steps, its picture and its names.
fn substance(model: Model) -> String {
    let moving = model.bodies.iter().filter(|body| body.weld != 0).map(|body| body.name.clone());
    let names: Vec<_> = moving.chain(model.joints.iter().map(|it| Some(it.name.clone()))).collect();
    format!("{names:?} {:?}", crate::Engine::new(model).unwrap().planar())
}

fn with(mark: &str, text: &str) -> String {
    LEG.replace(&format!("<!-- {mark} -->"), text)
}

#[test]
fn what_would_change_the_physics_is_refused_by_name_and_line() {
    for (mjcf, parts) in [
        (with("INSIDE", "<freejoint/>"), ["Line 12", "<freejoint>"]),
        (with("INSIDE", r#"<joint name="socket" type="ball"/>"#), ["\"socket\"", "\"ball\""]),
        (with("INSIDE", r#"<joint axis="1 0 0"/>"#), ["Line 12", "out of the plane"]),
        (with("INSIDE", r#"<joint type="slide" axis="1 0 0"/>"#), ["Line 12", "slide"]),
        (
            LEG.replace("</worldbody>", &format!("{SECOND}</worldbody>")),
            ["Line 15", "starts a second robot"],
        ),
        (with("INSIDE", r#"<geom type="box" size="1 1 1"/>"#), ["Line 12", "\"box\""]),
        (with("INSIDE", r#"<geom type="mesh" mesh="m" mass="0"/>"#), ["Line 12", "mesh"]),
        (with("INSIDE", r#"<geom size="0,1"/>"#), ["Line 12", "size=\"0,1\""]),
        (with("INSIDE", r#"<geom size="nan"/>"#), ["Line 12", "size"]),
        (with("INSIDE", r#"<geom size="1" pos="1 2"/>"#), ["pos", "takes 3 numbers"]),
        (with("INSIDE", r#"<geom size="1" class="toe"/>"#), ["Line 12", "\"toe\""]),
        (
            with("INSIDE", r#"<body><joint name="idle" axis="0 1 0"/></body>"#),
            ["\"idle\"", "no mass"],
        ),
        (
            with("TOP", r#"<default><joint frictionloss="1"/></default>"#),
            ["Line 2", "frictionloss"],
        ),
        (with("TOP", "<tendon><fixed/></tendon>"), ["Line 2", "<fixed>"]),
        (with("TOP", "<equality><weld/></equality>"), ["Line 2", "<weld>"]),
        (with("TOP", r#"<option cone="elliptic"/>"#), ["Line 2", "elliptic"]),
        (with("TOP", r#"<option><flag contact="disable"/></option>"#), ["<flag>", "contact"]),
        (with("TOP", r#"<include file="arm.xml"/>"#), ["Line 2", "\"arm.xml\""]),
        (
            with("TOP", r#"<worldbody><geom name="rock" size="1"/></worldbody>"#),
            ["\"rock\"", "fixed to the world"],
        ),
        (LEG.replace(r#"joint="hip""#, r#"joint="knee""#), ["Line 16", "\"knee\""]),
        (LEG.replace(r#" ctrlrange="-1 1""#, ""), ["Line 16", "ctrlrange"]),
        (LEG.replace("</body>\n    </body>", "</body>"), ["not well-formed", "14:"]),
        ("<html/>".to_owned(), ["<html>", "<mujoco>"]),
    ] {
        let refusal = read(&mjcf).unwrap_err().to_string();
        assert!(parts.iter().all(|part| refusal.contains(part)), "{parts:?}: {refusal}");
    }
}

#[test]
fn looks_and_sensors_change_nothing() {
    let plain = substance(read(LEG).unwrap());
    let top = r#"<asset><mesh name="m" file="m.stl"/></asset><visual/><tendon/><sensor><jointpos joint="hip"/></sensor>"#;
    let inside = r#"<site size="1"/><camera/><geom type="mesh" mesh="m" density="0" contype="0" conaffinity="0"/>"#;
    for mjcf in [
        with("TOP", top),
        with("INSIDE", inside),
        LEG.replace("size=\"0.1\"", "size=\" +1e-1 \" rgba=\"1 0 0 1\""),
    ] {
        assert_eq!(substance(read(&mjcf).unwrap()), plain);
    }
}

#[test]
fn the_limits_are_met_and_then_refused() {
    let chain = |links: usize| {
        let link = r#"<body pos="0.1 0 0"><joint axis="0 1 0"/><geom size="0.02"/>"#;
        read(&with("INSIDE", &(link.repeat(links) + &"</body>".repeat(links))))
    };
    assert_eq!(chain(MOST_JOINTS - 3).unwrap().joints.len(), MOST_JOINTS);
    assert!(chain(MOST_JOINTS - 2).unwrap_err().to_string().contains("limit of 32 joints"));
    let balls = |count: usize| read(&with("INSIDE", &r#"<geom size="0.1"/>"#.repeat(count)));
    assert!(balls(MOST_GEOMS - 3).is_ok());
    assert!(balls(MOST_GEOMS - 2).unwrap_err().to_string().contains("limit of 96 geoms"));
    for nested in ["<body>", "<default>"] {
        let deep = |depth| nested.repeat(depth) + &nested.replace('<', "</").repeat(depth);
        assert!(read(&with("INSIDE", &deep(29_000))).is_err());
        assert!(read(&with("INSIDE", &deep(30_000))).unwrap_err().to_string().contains("tags"));
    }
}

#[test]
fn an_excluded_pair_does_not_touch() {
    let toe = with("INSIDE", r#"<body name="toe"><joint axis="0 1 0"/><geom size="0.1"/></body>"#);
    let excluded =
        toe.replace("<!-- TOP -->", r#"<contact><exclude body1="toe" body2="torso"/></contact>"#);
    assert_eq!([toe, excluded].map(|mjcf| read(&mjcf).unwrap().pairs.len()), [1, 0]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_value_gives_a_model_or_a_line(
        place in any::<prop::sample::Index>(),
        value in "((-?[019](e-?[39]9?)?|hinge|slide|plane|hip) ?){0,6}",
    ) {
        let mut parts: Vec<&str> = LEG.split('"').collect();
        let place = 2 * place.index(parts.len() / 2) + 1;
        parts[place] = &value;
        if let Err(refusal) = read(&parts.join("\"")) {
            prop_assert!(refusal.to_string().starts_with("Line "), "{refusal}");
        }
    }
}
