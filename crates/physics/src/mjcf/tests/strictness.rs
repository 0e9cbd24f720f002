//! What is refused although a model could be built without it, and what is read although the
//! standard of XML forbids it.

use super::*;

#[test]
fn whatever_the_schema_does_not_list_is_refused_wherever_it_stands() {
    let whole = LEG
        .replace(
            "<!-- TOP -->",
            r#"<compiler></compiler>
  <option><flag></flag></option>
  <default><geom></geom><joint></joint><motor></motor></default>
  <tendon></tendon>
  <contact><exclude body1="leg" body2="torso"></exclude></contact>"#,
        )
        .replace("<!-- INSIDE -->", r#"<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>"#);
    read(&whole).unwrap();
    let starts = whole.match_indices('<').filter(|it| !whole[it.0..].starts_with("</"));
    for (start, _) in starts {
        let line = Some(1 + whole[..start].matches('\n').count() as u32);
        let (before, rest) = whole.split_at(start);
        let (tag, after) = rest.split_once('>').unwrap();
        let (open, name) = (tag.trim_end_matches('/'), tag[1..].split(' ').next().unwrap());
        let close = if tag == open { String::new() } else { format!("</{name}>") };
        for (novelty, named) in [(" novel='1'>", "novel=\"1\""), ("><novel/>", "<novel>")] {
            let refusal = read(&format!("{before}{open}{novelty}{close}{after}")).unwrap_err();
            assert!(refusal.line == line && refusal.why.contains(named), "{tag}: {refusal}");
        }
    }
}

#[test]
fn an_unknown_or_ambiguous_part_is_an_objection_beside_a_model_that_can_be_played() {
    let inertial = r#"<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>"#;
    let limb = r#"type="capsule" size="0.1" fromto="0 0 0 0 0 1""#;
    let late = r#"<default><default class="a"/></default><default><geom size="0.1"/></default>"#;
    for (mjcf, cause) in [
        (with("TOP", r#"<default><pid gear="5"/></default>"#), "<pid> is not supported"),
        (with("TOP", r#"<default><default class="a"/><default class="a"/></default>"#), "earlier"),
        (with("TOP", r#"<compiler autolimits="false"/>"#), "limited must say"),
        (
            with("TOP", late).replace(
                r#"size="0.1"/>
"#,
                "class=\"a\"/>\n",
            ),
            "sizes must be above zero",
        ),
        (with("INSIDE", r#"<joint name="hip" axis="0 1 0" pos="1 0 0"/>"#), "earlier <joint>"),
        (with("INSIDE", r#"<geom size="1" quat="1 0 0 0" euler="0 9 0"/>"#), "quat and euler"),
        (with("INSIDE", r#"<geom size="1" fromto="0 0 0 0 0 1"/>"#), "is a sphere"),
        (with("INSIDE", r#"<geom size="1" group="0.5"/>"#), "whole number"),
        (with("INSIDE", r#"<geom size="1" xmlns:a="b" a:mass="2"/>"#), "mass"),
        (with("INSIDE", &format!(r#"<geom {limb} pos="1 0 0"/>"#)), "fromto places"),
        (with("INSIDE", &inertial.repeat(2)), "only one"),
        (
            with("TOP", &late.replace("<default class=\"a\"/>", "<motor/><default class=\"a\"/>"))
                .replace("<motor joint", "<position class=\"a\" joint")
                .replace("</default><default>", "</default><default><position kp=\"9\"/>"),
            "Move this <default> above",
        ),
        (LEG.replace("<motor", r#"<motor kp="9""#), "kp=\"9\""),
        (LEG.replace("<motor", r#"<motor ctrllimited="no""#), "ctrllimited=\"no\""),
        (LEG.replace(r#"size="0.05""#, r#"size="0.05" group="-1""#), "moves no mass"),
    ] {
        let objection = reading(&mjcf).unwrap().objection.expect(cause);
        assert!(objection.line.is_some() && objection.why.contains(cause), "{objection}");
        assert_eq!(read(&mjcf).unwrap_err(), objection);
        let [whole, short] = [&mjcf, &trimmed(&mjcf).unwrap()].map(|it| reading(it).unwrap().model);
        assert_eq!(substance(whole), substance(short), "{cause}");
    }
}

#[test]
fn an_unsupported_default_does_no_harm_where_it_is_overridden() {
    let dry = with("TOP", r#"<default><joint frictionloss="1"/></default>"#);
    read(&dry.replace("<joint name", r#"<joint frictionloss="0.0" name"#)).unwrap();
    read(&with("TOP", r#"<option cone="elliptic"/><option cone="pyramidal"/>"#)).unwrap();
}

#[test]
fn xml_that_mujoco_loads_is_read_and_keeps_its_lines() {
    let plain = substance(read(LEG).unwrap());
    for mjcf in [
        with("TOP", "<!-- ---- the legs ---- -->"),
        with("TOP", "<!--- <freejoint/> --->"),
        with("TOP", "mass & inertia <![CDATA[ <!-- ]]>"),
        with("TOP", r#"<custom><text name="a" data="b < c & d &amp; <!--"/></custom>"#),
        format!("  <?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>{LEG}"),
        format!("<!DOCTYPE mujoco>{LEG}"),
        format!("<!DOCTYPE mujoco [<!ENTITY a \"b\">]>{LEG}"),
        LEG.replace("\" axis", "\"axis"),
    ] {
        assert_eq!(substance(read(&mjcf).unwrap()), plain, "{mjcf}");
        let wrong = format!("\n{}", mjcf.replace("<!-- INSIDE -->", "<freejoint/>"));
        assert_eq!(read(&wrong).unwrap_err().line, Some(13));
    }
    for (mjcf, place) in
        [(with("INSIDE", "<!-- open"), "XML"), (with("INSIDE", r#"<geom size="1/>"#), " 13:")]
    {
        let refusal = read(&mjcf).unwrap_err().why;
        assert!(refusal.contains("not well-formed") && refusal.contains(place), "{refusal}");
    }
}

#[test]
fn only_a_solver_that_may_stop_early_is_a_departure() {
    let departure =
        |settings: &str| reading(&with("TOP", &format!("<option {settings}/>"))).unwrap().departure;
    for usual in ["", r#"solver="Newton" iterations="100" tolerance="1e-10""#] {
        assert_eq!(departure(usual), None);
    }
    for loose in
        [r#"iterations="1""#, r#"ls_iterations="4""#, r#"tolerance="0.1""#, r#"solver="PGS""#]
    {
        let sentence = departure(loose).unwrap();
        assert!(sentence.contains(loose) && sentence.contains("convergence"), "{sentence}");
    }
}
