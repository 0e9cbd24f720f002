//! What the reader refuses, how large a model may be, and what may be left out of its file.

use crate::files::{self, SAMPLE, lines};
use evotab_physics::fields::Per;
use evotab_physics::general::Plan;
use evotab_physics::mjcf::compiled::{read, without_looks};
use evotab_physics::mjcf::includes::Absence;

const ARM: &str = r#"<body name="arm"><joint name="elbow"/><geom size=".1"/></body>"#;

fn model(world: &str, rest: &str) -> String {
    format!("<mujoco><worldbody>{ARM}{world}</worldbody>{rest}</mujoco>")
}

/// The first file is the model's own. Each cause is given as `path:line: why`.
fn causes(files: &[(&str, &str)]) -> Vec<String> {
    let mut open = |path: &str| {
        let found = files.iter().find(|it| it.0 == path).ok_or(Absence::Missing)?;
        Ok((found.0.to_owned(), found.1.to_owned()))
    };
    let all = read(files[0].0, files[0].1, &mut open).err().unwrap_or_default();
    all.iter().map(|(path, it)| format!("{path}:{}: {}", it.line.unwrap_or(0), it.why)).collect()
}

#[test]
fn all_causes_are_given_at_once_with_their_files_and_lines() {
    let main = r#"<mujoco>
        <option noslip_iterations="3"/>
        <default><geom shellinertia="true"/></default>
        <asset><mesh file="hand.stl"/></asset>
        <worldbody>
            <include file="parts/arm.xml"/>
        </worldbody>
        <contact><exclude body1="arm" body2="leg"/></contact>
        <tendon><fixed frictionloss="1"><joint joint="elbow" coef="1"/></fixed></tendon>
        <equality><weld body1="tail"/>
            <tendon tendon1="a"/></equality>
        <actuator><muscle joint="elbow"/>
            <general joint="elbow" dyntype="muscle"/></actuator>
        <sensor><tactile/></sensor>
    </mujoco>"#;
    let arm = r#"<mujocoinclude>
        <body name="arm">
            <joint name="elbow" springdamper="1 1"/>
            <geom type="mesh" mesh="hand"/>
            <flexcomp name="skin"/>
        </body>
    </mujocoinclude>"#;
    let expected = [
        ("a.xml:2:", "noslip_iterations"),
        ("a.xml:3:", "shellinertia"),
        ("a.xml:4:", "hand.stl"),
        ("parts/arm.xml:3:", "springdamper"),
        ("parts/arm.xml:5:", "<flexcomp>"),
        ("a.xml:8:", "leg"),
        ("a.xml:9:", "frictionloss"),
        ("a.xml:10:", "tail"),
        ("a.xml:11:", "<tendon>"),
        ("a.xml:12:", "<muscle>"),
        ("a.xml:13:", "dyntype"),
        ("a.xml:14:", "<tactile>"),
    ];
    let found = causes(&[("a.xml", main), ("parts/arm.xml", arm)]);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, (place, word)) in found.iter().zip(expected) {
        assert!(found.starts_with(place) && found.contains(word), "{found}");
    }
}

#[test]
fn a_file_that_includes_itself_or_a_missing_one_is_refused() {
    let text = model("\n<include file=\"b.xml\"/>", "");
    assert!(causes(&[("a.xml", &text)])[0].starts_with("a.xml:2: <include>"));
    let found = causes(&[("a.xml", &text), ("b.xml", &text)]);
    assert!(found[0].starts_with("b.xml:2:") && found[0].contains("twice"), "{found:?}");
}

#[test]
fn a_model_loads_up_to_each_limit_and_no_further() {
    let hinged = r#"<body><joint/><geom size=".1" contype="0" conaffinity="0"/></body>"#;
    // Each has its limit, how many the model has already, its section and one more of it.
    for (limit, present, section, one) in [
        (120, 1, "worldbody", hinged),
        (256, 2, "worldbody", "<body/>"),
        (1024, 1, "worldbody", r#"<geom size=".1"/>"#),
        (256, 0, "worldbody", "<site/>"),
        (256, 0, "actuator", r#"<motor joint="elbow"/>"#),
        (256, 0, "sensor", r#"<jointpos joint="elbow"/>"#),
        (256, 0, "equality", r#"<joint joint1="elbow"/>"#),
        (256, 0, "tendon", r#"<fixed><joint joint="elbow" coef="1"/></fixed>"#),
        (256, 0, "keyframe", "<key/>"),
    ] {
        let text = |count| model("", &format!("<{section}>{}</{section}>", one.repeat(count)));
        Plan::new(files::from_text("a.xml", &text(limit - present)).expect(one)).expect(one);
        let found = causes(&[("a.xml", &text(limit - present + 1))]);
        assert!(found.len() == 1 && found[0].contains(&limit.to_string()), "{one}: {found:?}");
    }
    let geoms = r#"<geom size=".1"/>"#.repeat(175);
    let crowded = model(&format!("{geoms}<body><joint/>{geoms}</body>"), "");
    assert!(causes(&[("a.xml", &crowded)])[0].contains("the limit is 30000"));
    assert!(causes(&[("a.xml", &model("", &" ".repeat(1_000_000)))])[0].contains("1000000"));
}

#[test]
fn pairs_are_numbered_in_the_order_of_their_bodies() {
    let world = r#"<geom name="a" size="1"/><body><joint/><geom name="b" size="1"/></body>
        <body><joint/><geom name="c" size="1"/></body>"#;
    let pairs = r#"<contact><pair name="last" geom1="b" geom2="c"/><pair name="first" geom1="c" geom2="a"/></contact>"#;
    let model = files::from_text("a.xml", &model(world, pairs)).unwrap();
    assert_eq!(model.names(Per::Pair), ["first", "last"]);
}

#[test]
fn a_mesh_for_looks_needs_no_file() {
    let looks = r#"<body><joint/><geom size=".1"/>
        <geom type="mesh" mesh="shell" contype="0" conaffinity="0" mass="0"/></body>"#;
    let asset = r#"<asset><mesh file="shell.obj"/></asset>"#;
    assert_eq!(causes(&[("a.xml", &model(looks, asset))]), [""; 0]);
    for needed in [looks.replace(r#" mass="0""#, ""), looks.replace(r#" contype="0""#, "")] {
        assert!(causes(&[("a.xml", &model(&needed, asset))])[0].contains("shell.obj"));
    }
}

#[test]
fn each_known_departure_has_a_sentence() {
    let found = |world, rest| files::from_text("a.xml", &model(world, rest)).unwrap().departures;
    let (egg, hills) =
        (r#"<geom type="ellipsoid" size="1 2 3"/>"#, r#"<geom type="hfield" hfield="h"/>"#);
    assert_eq!(found(r#"<geom type="box" size="1 2 3"/>"#, ""), [""; 0]);
    assert!(found("", r#"<option iterations="1"/>"#)[0].contains("iterations"));
    assert!(found(egg, "")[0].contains("ellipsoid"));
    assert!(found(egg, r#"<option><flag nativeccd="disable"/></option>"#)[1].contains("nativeccd"));
    let field = r#"<asset><hfield name="h" nrow="2" ncol="2" size="1 1 1 1"/></asset>"#;
    assert!(found(hills, field)[0].contains("height field"));
}

#[test]
fn a_model_without_its_looks_has_the_same_essence() {
    let looks = r#"<!-- A comment. --><visual><global fovy="30"/></visual>
        <asset><texture name="t" builtin="flat" width="2" height="2"/><material name="m" texture="t"/></asset>
        <default><geom material="m"/></default><worldbody><light/><camera/></worldbody></mujoco>"#;
    let essence = |text: &str| files::from_text("a.xml", text).unwrap().essence();
    for line in lines(SAMPLE) {
        let whole = line["xml"].as_str().unwrap().replace("</mujoco>", looks);
        let less = without_looks(&whole).unwrap();
        assert!(["<light", "<camera", "material", "comment"].iter().all(|it| !less.contains(it)));
        assert!(essence(&less) == essence(&whole), "{}", line["name"]);
        assert!(essence(&less.replace("timestep=\"0.00", "timestep=\"0.01")) != essence(&whole));
    }
    assert_eq!(without_looks("<mujoco>"), None);
}
