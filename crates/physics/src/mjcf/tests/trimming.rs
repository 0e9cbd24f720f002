use super::*;

const CLUTTERED: &str = r#"<?xml version="1.0"?>
<!DOCTYPE SECRET>
<!-- SECRET -->
<mujoco model="Stilt" xmlns:xsi="SECRET" xsi:noNamespaceSchemaLocation="SECRET.xsd">
  <compiler meshdir="/home/SECRET" angle="radian"/>
  <option iterations="3"><flag energy="SECRET"/></option>
  <asset><mesh name="SECRET" file="SECRET.stl"/></asset>
  <custom><text name="key" data="SECRET"/></custom>
  <keyframe><key name="SECRET"/></keyframe>
  <sensor><jointpos name="SECRET" joint="hip"/></sensor>
  <default>
    <geom material="SECRET" friction="0.7"/>
    <site user="SECRET"/>
    <default class="SECRET"><joint damping="9"/></default>
    <default class="SECRET-look"><geom type="mesh" mesh="SECRET" mass="0" contype="0" conaffinity="0"/></default>
    <default class="empty"/>
  </default>
  <worldbody>
    SECRET <![CDATA[SECRET]]> <?SECRET?>
    <light name="SECRET"/>
    <geom name="SECRET" type="plane" size="1 1 1"/>
    <body name="SECRET"><camera name="SECRET"/><geom size="1" contype="0" conaffinity="0"/></body>
    <body name="post"/>
    <body name="torso" pos="0 0 1" user="SECRET" childclass="empty">
      <!-- SECRET -->
      <joint name="x" type="slide" axis="1 0 0"/>
      <geom size="0.1" rgba="SECRET"/>
      <geom class="SECRET-look"/>
      <site name="SECRET"/>
      <body name="leg &amp; foot">
        <joint name="hip" axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0 0 -0.5" size="0.05"/>
      </body>
    </body>
  </worldbody>
  <contact><exclude name="SECRET" body1="post" body2="torso"/></contact>
  <actuator><motor joint="hip" ctrlrange="-1 1" user="SECRET"/></actuator>
</mujoco>"#;

/// Checks that trimming changes nothing that is read, and that a second trimming changes nothing.
fn checked(mjcf: &str) -> String {
    let short = trimmed(mjcf).unwrap();
    let [before, after] = [mjcf, &short].map(|text| {
        let Reading { model, name, objection, departure } = reading(text).unwrap();
        format!("{} {name} {} {departure:?}", substance(model), objection.is_some())
    });
    assert_eq!(before, after, "{short}");
    assert_eq!(trimmed(&short).unwrap(), short);
    short
}

#[test]
fn nothing_is_left_that_training_does_not_use() {
    let short = checked(CLUTTERED);
    assert!(!short.contains("SECRET"), "{short}");
    assert!(short.contains("\n        <joint name=\"hip\" axis=\"0 1 0\"/>\n"), "{short}");
}

#[test]
fn what_is_fixed_to_the_world_stays_if_it_counts_towards_a_total_mass() {
    let short = checked(&CLUTTERED.replace("angle=", "settotalmass=\"9\" angle="));
    assert!(short.contains(r#"<geom size="1" contype="0""#), "{short}");
}

#[test]
fn a_model_that_is_refused_stays_refused() {
    let short = checked(&with("TOP", r#"<default><pid user="SECRET"/></default>"#));
    assert!(read(&short).unwrap_err().why.contains("<pid>") && !short.contains("SECRET"));
}

#[test]
fn every_recorded_model_reads_the_same() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/robots");
    let models = std::fs::read_dir(folder).unwrap().filter_map(|file| {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        serde_json::from_slice::<serde_json::Value>(&bytes).unwrap()["mjcf"].as_str().map(checked)
    });
    assert!(models.count() > 20);
}
