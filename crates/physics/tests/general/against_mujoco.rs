//! The reader's arrays and the engine's single steps against MuJoCo's. An error is |a − b| / (1 + |b|).

use crate::files::{SAMPLE, lines};
use crate::recording::{Step, compare};
use std::collections::BTreeMap;

const CLOSE: f64 = 1e-3;
const CLOSE_ARRAY: f64 = 1e-5;
/// Forces and accelerations have the error of a velocity, divided by the time step.
const CLOSE_OUTPUT: f64 = 2e-2;

#[test]
fn the_sample_is_read_and_stepped_as_in_mujoco() {
    for line in lines(SAMPLE) {
        let (name, found) = (&line["name"], compare(&line).expect("it loads"));
        for (array, error) in found.arrays {
            assert!(error < CLOSE_ARRAY, "{name}: {array} is off by {error}");
        }
        for (index, step) in found.steps.iter().enumerate() {
            assert!(step.error < CLOSE, "{name}: step {index} is off by {}", step.error);
            for &(array, error) in &step.outputs {
                assert!(error < CLOSE_OUTPUT, "{name}: step {index} has {array} off by {error}");
            }
        }
    }
}

fn figures<'a>(steps: impl Iterator<Item = &'a Step>) -> String {
    let mut errors: Vec<f64> = steps.map(|it| it.error).collect();
    errors.sort_by(f64::total_cmp);
    let (close, count) = (errors.partition_point(|it| *it <= CLOSE), errors.len());
    let median = errors.get(count / 2).unwrap_or(&f64::NAN);
    format!("{close} of {count} ({:.2}%), median {median:.0e}", 100.0 * close as f64 / count as f64)
}

#[test]
#[ignore = "npm run bench -- models"]
fn live_models() {
    let path = std::env::var("EVOTAB_RECORDINGS").expect("it names a recording");
    let (lines, mut all, mut loaded, mut good) = (lines(&path), Vec::new(), 0, 0);
    for line in &lines {
        let name = line["name"].as_str().unwrap_or_default();
        let found = match compare(line) {
            Ok(found) => found,
            Err(why) => {
                println!("{name}: not loaded. {why}");
                continue;
            }
        };
        let mut notes = BTreeMap::new();
        for step in found.steps.iter().filter(|it| it.error > CLOSE) {
            *notes.entry(&*step.kind).or_insert(0) += 1;
        }
        loaded += 1;
        good += usize::from(100 * notes.values().sum::<usize>() <= found.steps.len());
        let arrays = found.arrays.iter().filter(|it| it.1 > CLOSE_ARRAY).map(|it| it.0);
        println!(
            "{name}: {}; misses {notes:?}; other arrays {:?}; {} departures",
            figures(found.steps.iter()),
            arrays.collect::<Vec<_>>(),
            found.departures.len()
        );
        all.extend(found.steps);
    }
    println!("{loaded} of {} load, and {good} have 99% of steps within {CLOSE}.", lines.len());
    println!("All steps: {}", figures(all.iter()));
    for kind in ["plain", "boxes", "convex", "terrain"] {
        println!("  {kind}: {}", figures(all.iter().filter(|it| it.kind == kind)));
    }
    let mut outputs: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    for &(name, error) in all.iter().filter(|it| it.error <= CLOSE).flat_map(|it| &it.outputs) {
        outputs.entry(name).or_default()[usize::from(error <= CLOSE_OUTPUT)] += 1;
    }
    for (name, [far, near]) in outputs.into_iter().filter(|it| it.1[0] > 0) {
        println!("{name} is over {CLOSE_OUTPUT} off in {far} of {} close steps.", far + near);
    }
}
