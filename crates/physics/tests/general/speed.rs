//! How long a step takes, and how that grows with the robot. `scripts/fixtures/time_models.py` gives
//! MuJoCo the same robots and the same kind of controls.

use crate::files;
use crate::robots::{Random, chain, slots, usual};
use evotab_math::lanes::Lanes;
use evotab_math::stats::smaller;
use evotab_math::{Mask, Wide};
use evotab_physics::fields::{Field, Slot};
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::mj_model::MjModel;
use evotab_physics::{Engine, Multipliers, mjcf};
use std::sync::Arc;
use std::time::Instant;

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const REACHER: &str = "physics/src/mjcf/models/reacher.xml";
/// Each robot's file, and how far its task lets a control swing.
const ROBOTS: [(&str, f32); 6] = [
    ("compiler/src/templates/robots/quadruped.xml", 0.4),
    ("compiler/src/templates/robots/arm.xml", 2.0),
    ("compiler/src/templates/robots/balancer.xml", 1.0),
    ("compiler/src/templates/robots/quadrotor.xml", 1.0),
    ("physics/src/mjcf/models/ant.xml", 1.0),
    (REACHER, 1.0),
];
const CALLS: usize = 200;
const FRAME_SKIP: u32 = 2;
const REPEATS: usize = 7;

/// The microseconds of one lane's time step. `episode` is the same each time, and gives the seconds of
/// each call. Each call counts at its quickest, so that other work on the machine hardly shows.
fn microseconds(lanes: usize, mut episode: impl FnMut() -> Vec<f64>) -> f64 {
    let quicker = |a: Vec<f64>, b| a.into_iter().zip(b).map(|(a, b)| smaller(a, b)).collect();
    let seconds = (0..REPEATS).map(|_| episode()).reduce(quicker).unwrap_or_default();
    seconds.iter().sum::<f64>() * 1e6 / (CALLS * lanes * FRAME_SKIP as usize) as f64
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// It starts from the first keyframe if there is one. Each lane has its own first mass and friction.
fn general(model: &MjModel, swing: f32, lanes: usize) -> f64 {
    let plan = Arc::new(Plan::new(model.clone()).expect("it has its meshes"));
    let state = slots(model, &[Field::Qpos, Field::Qvel]);
    let varied = [Slot::new(Field::BodyMass, 1), Slot::new(Field::GeomFriction, 0)];
    let inputs = [&state[..], &varied, &slots(model, &[Field::Ctrl])].concat();
    let outputs = [state.clone(), slots(model, &[Field::Xpos])].concat();
    let call = Call::new(&plan, FRAME_SKIP, inputs.clone(), outputs.clone());
    let mut simulation = Simulation::new(plan);
    microseconds(lanes, || {
        let (mut given, mut random) = (usual(model, &inputs), Random(1));
        given.iter_mut().zip(&model[Field::KeyQpos]).for_each(|it| *it.0 = Wide::splat(*it.1 as _));
        for own in &mut given[state.len()..][..2] {
            *own = *own * (random.wide() * 0.2 + 1.0);
        }
        let mut next = usual(model, &outputs);
        let step = |_| {
            for (at, ctrl) in given[state.len() + 2..].iter_mut().enumerate() {
                *ctrl =
                    random.wide() * swing + *model[Field::KeyCtrl].get(at).unwrap_or(&0.0) as f32;
            }
            let time = seconds(|| simulation.run(&call, &given, Mask::first(lanes), &mut next));
            given[..state.len()].copy_from_slice(&next[..state.len()]);
            assert!((0..lanes).all(|lane| next[0].lane(lane).is_finite()), "it has blown up");
            time
        };
        (0..CALLS).map(step).collect()
    })
}

fn planar_reacher(lanes: usize) -> f64 {
    let text = std::fs::read_to_string(format!("{CRATES}/{REACHER}")).expect("it is there");
    let engine = Engine::new(mjcf::read(&text).expect("it loads")).expect("it is planar");
    microseconds(lanes, || {
        let (mut simulation, mut random) = (engine.simulation(&[], Multipliers::ONE), Random(1));
        let [mut qpos, mut qvel] = [[Wide::splat(0.0); 2]; 2];
        let step = |_| {
            let (ctrl, live) = ([random.wide(), random.wide()], Mask::first(lanes));
            seconds(|| _ = simulation.step([&mut qpos, &mut qvel], &ctrl, FRAME_SKIP, live))
        };
        (0..CALLS).map(step).collect()
    })
}

#[test]
#[ignore = "npm run bench -- models"]
fn live_speed() {
    println!("Microseconds a time step in 4, 8 and 16 lanes. A browser's registers hold 4.");
    for (path, swing) in ROBOTS {
        let model = files::from_path(&format!("{CRATES}/{path}")).expect("it loads");
        let name = path.rsplit('/').next().unwrap_or_default();
        println!("{name}: {:.3?}", [4, 8, 16].map(|lanes| general(&model, swing, lanes)));
    }
    if let Ok(path) = std::env::var("EVOTAB_REACHER") {
        let model = files::from_path(&path).expect("it loads");
        println!(
            "Gymnasium's reacher: {:.3?}",
            [4, 8, 16].map(|lanes| general(&model, 1.0, lanes))
        );
    }
    println!("reacher.xml in the planar engine: {:.3?}", [4, 8, 16].map(planar_reacher));
    for (touches_itself, links) in [(false, 6), (false, 10), (true, 6), (true, 10)] {
        let [short, long] =
            [links, 10 * links].map(|it| general(&chain(it, touches_itself), 1.0, 16));
        println!(
            "Chains of {links} and {} links that {}: {short:.3} and {long:.3} µs, {:.1} times",
            10 * links,
            if touches_itself { "may collide" } else { "pass through each other" },
            long / short
        );
    }
}
