//! The general engine's readers: whatever they accept is planned, and takes a few steps.

use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Wide};
use evotab_physics::fields::{FIELDS, Field, Role, Slot};
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::mesh::digested;
use evotab_physics::mj_model::MjModel;
use evotab_physics::mjcf::compiled::{read, without_looks};
use evotab_physics::mjcf::includes::Absence;
use std::sync::Arc;

/// What follows this in an input stands for every file that the model names.
const OTHER_FILE: char = '\x1c';
/// A mesh that starts inside each of the solids that it can meet.
const WITH_MESH: &str = r#"<mujoco><asset><mesh file="a"/></asset><worldbody>
    <geom type="plane" size="1 1 1"/><geom type="box" size=".3 .2 .1"/><geom type="cylinder" size=".2 .3"/>
    <geom type="capsule" size=".1 .2"/><geom type="mesh" mesh="a" pos=".1 0 0"/>
    <body><freejoint/><geom type="mesh" mesh="a"/></body></worldbody></mujoco>"#;
const WITH_TERRAIN: &str = r#"<mujoco><asset><hfield file="a" size="1 1 .2 .1"/></asset><worldbody>
    <geom type="hfield" hfield="a"/><body pos="0 0 .1"><freejoint/><geom size=".1"/>
    <geom type="box" size=".1 .1 .1"/></body></worldbody></mujoco>"#;

fn loaded(text: &str, other: Option<&str>) -> Option<MjModel> {
    let mut open = |path: &str| Ok((path.to_owned(), other.ok_or(Absence::Missing)?.to_owned()));
    let outcome = read("model.xml", text, &mut open);
    outcome.map_err(|causes| assert!(!causes.is_empty())).ok().map(|it| it.model)
}

fn take_steps(model: MjModel) {
    let all = |field| (0..model[field].len()).map(move |index| Slot::new(field, index));
    let inputs: Vec<Slot> = [Field::Qvel, Field::Ctrl].into_iter().flat_map(all).collect();
    let read = FIELDS.iter().filter(|it| matches!(it.role, Role::State(_) | Role::Output(_)));
    let outputs: Vec<Slot> = read.flat_map(|it| all(it.field)).collect();
    let given = vec![Wide::from_fn(|lane| 30.0 * lane as f32); inputs.len()];
    let mut results = vec![Wide::splat(0.0); outputs.len()];
    let plan = Arc::new(Plan::new(model).expect("a model that was read has its meshes"));
    let call = Call::new(&plan, 3, inputs, outputs);
    Simulation::new(plan).run(&call, &given, Mask::first(2), &mut results);
}

/// A model that is accepted is still the same one without its looks.
pub fn general_model(bytes: &[u8]) {
    let whole = String::from_utf8_lossy(bytes);
    let (text, other) = whole.split_once(OTHER_FILE).map_or((&*whole, None), |(a, b)| (a, Some(b)));
    let (less, Some(model)) = (without_looks(text), loaded(text, other)) else { return };
    if let (Some(less), None) = (less, other) {
        assert!(loaded(&less, None).is_some_and(|it| it.essence() == model.essence()), "{less}");
    }
    take_steps(model);
}

/// The bytes are tried as each kind of file, and as a digest that came in a link.
pub fn mesh(bytes: &[u8]) {
    let digests = ["a.stl", "a.obj", "a.png"].into_iter().filter_map(|it| digested(it, bytes).ok());
    for digest in digests.chain([String::from_utf8_lossy(bytes).into_owned()]) {
        [WITH_MESH, WITH_TERRAIN]
            .iter()
            .filter_map(|it| loaded(it, Some(&digest)))
            .for_each(take_steps);
    }
}
