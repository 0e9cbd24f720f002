//! One line of what `scripts/fixtures/record_models.py` writes, set against the reader and the engine.

use crate::files;
use evotab_math::lanes::Lanes;
use evotab_math::stats::larger;
use evotab_math::{Mask, Wide};
use evotab_physics::fields::{FIELDS, Field, Per, Role, Slot};
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::mj_model::{GeomType, MOST_LISTED_CONTACTS, MjModel, Sensor};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Step {
    /// The least exact of the colliders that MuJoCo used in it.
    pub kind: String,
    /// The worst over `qpos` and `qvel`.
    pub error: f64,
    /// The worst in each of the other arrays that were recorded.
    pub outputs: Vec<(&'static str, f64)>,
}

pub struct Comparison {
    pub arrays: Vec<(&'static str, f64)>,
    pub steps: Vec<Step>,
    pub departures: Vec<String>,
}

type Arrays = BTreeMap<&'static str, Vec<f64>>;

fn arrays(object: &Value) -> Arrays {
    let numbers = |all: &Vec<Value>| all.iter().filter_map(Value::as_f64).collect();
    FIELDS.iter().filter_map(|it| Some((it.name, numbers(object[it.name].as_array()?)))).collect()
}

fn slots(model: &MjModel, name: &str) -> impl Iterator<Item = Slot> + use<> {
    let field = Field::named(name).expect("it is a field");
    (0..model[field].len()).map(move |index| Slot::new(field, index))
}

fn worst(own: &[f64], theirs: &[f64]) -> f64 {
    let errors = own.iter().zip(theirs).map(|(a, b)| (a - b).abs() / (1.0 + b.abs()));
    let start = if own.len() == theirs.len() { 0.0 } else { f64::INFINITY };
    errors.map(|it| if it.is_nan() { f64::INFINITY } else { it }).fold(start, larger)
}

/// The order of the contacts is not MuJoCo's, so each of those is set against the nearest one.
fn align_contacts(own: &mut Arrays, theirs: &Arrays) {
    let count = (own["ncon"][0] as usize).min(MOST_LISTED_CONTACTS);
    let key = |all: &Arrays, at: usize| {
        [&all["contact_geom"][2 * at..][..2], &all["contact_pos"][3 * at..][..3]].concat()
    };
    let nearest = |other| {
        let distance = |at: &usize| worst(&key(own, *at), &key(theirs, other));
        (0..count).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let order: Vec<usize> = match theirs["contact_dist"].len() == count {
        true => (0..count).filter_map(nearest).collect(),
        false => (0..count).collect(),
    };
    for about in FIELDS.iter().filter(|it| it.per == Per::Contact) {
        let rows: Vec<_> = own[about.name].chunks(about.columns.max(1)).collect();
        let sorted = order.iter().flat_map(|&it| rows[it]).copied().collect();
        own.insert(about.name, sorted);
    }
}

fn compare_step(model: &MjModel, step: &Value, mut own: Arrays) -> Step {
    let (next, mut theirs) = (arrays(&step["next"]), arrays(&step["outputs"]));
    if let Some(numbers) = theirs.get_mut("sensordata") {
        for (at, number) in numbers.iter_mut().enumerate() {
            *number *=
                f64::from(!matches!(model.sensors[model.sensor_at(at)], Sensor::Unsupported));
        }
        align_contacts(&mut own, &theirs);
    }
    theirs.insert("act", next["act"].clone());
    let error = larger(worst(&own["qpos"], &next["qpos"]), worst(&own["qvel"], &next["qvel"]));
    Step {
        kind: step["kind"].as_str().unwrap_or_default().to_owned(),
        error,
        outputs: theirs.iter().map(|(&name, all)| (name, worst(&own[name], all))).collect(),
    }
}

fn compare_steps(model: MjModel, line: &Value) -> Result<Vec<Step>, String> {
    let (plan, steps) = (Arc::new(Plan::new(model)?), line["steps"].as_array().ok_or("No steps.")?);
    let (model, mut simulation, mut all) = (&plan.model, Simulation::new(plan.clone()), Vec::new());
    let read = FIELDS.iter().filter(|it| matches!(it.role, Role::State(_) | Role::Output(_)));
    let outputs: Vec<Slot> = read.clone().flat_map(|it| slots(model, it.name)).collect();
    let given = |step: &Value| {
        let mut own = arrays(&step["given"]);
        own.extend(arrays(&line["writes"]));
        own
    };
    for chunk in steps.chunks(Wide::WIDTH) {
        let inputs = given(&chunk[0]).into_keys().flat_map(|it| slots(model, it)).collect();
        let lanes: Vec<Vec<f64>> =
            chunk.iter().map(|it| given(it).into_values().flatten().collect()).collect();
        let wide = |at: usize| Wide::from_fn(|lane| lanes[lane % lanes.len()][at] as f32);
        let numbers: Vec<Wide> = (0..lanes[0].len()).map(wide).collect();
        let mut results = vec![Wide::splat(0.0); outputs.len()];
        let call = Call::new(&plan, 1, inputs, outputs.clone());
        simulation.run(&call, &numbers, Mask::first(chunk.len()), &mut results);
        for (lane, step) in chunk.iter().enumerate() {
            let mut found = results.iter().map(|it| f64::from(it.lane(lane)));
            let mut array = |field| found.by_ref().take(model[field].len()).collect();
            let own: Arrays = read.clone().map(|it| (it.name, array(it.field))).collect();
            all.push(compare_step(model, step, own));
        }
    }
    Ok(all)
}

/// A mesh that is only for looks may lack its file, and then has no frame or size of its own.
fn compare_arrays(model: &MjModel, mut theirs: Arrays) -> Vec<(&'static str, f64)> {
    let is_absent =
        |&it: &usize| model.geom_type(it) == GeomType::Mesh && model.hull_of(it).is_none();
    for geom in (0..model.count(Per::Geom)).filter(is_absent) {
        for field in [Field::GeomPos, Field::GeomQuat, Field::GeomSize, Field::GeomRbound] {
            let columns = field.about().columns.max(1);
            let row = geom * columns..(geom + 1) * columns;
            let all = theirs.entry(field.about().name).or_default();
            all[row.clone()].copy_from_slice(&model[field][row]);
        }
    }
    let error =
        |(&name, all): (_, &Vec<f64>)| Some((name, worst(&model[Field::named(name)?], all)));
    theirs.iter().filter_map(error).collect()
}

/// The error says why there is nothing to compare.
pub fn compare(line: &Value) -> Result<Comparison, String> {
    if let Some(why) = line["refused"].as_str() {
        return Err(format!("MuJoCo refuses it: {}", why.replace('\n', " ")));
    }
    let model = match line["xml"].as_str() {
        Some(text) => files::from_text("model.xml", text)?,
        None => files::from_path(line["path"].as_str().unwrap_or_default())?,
    };
    Ok(Comparison {
        arrays: compare_arrays(&model, arrays(&line["arrays"])),
        departures: model.departures.clone(),
        steps: compare_steps(model, line)?,
    })
}
