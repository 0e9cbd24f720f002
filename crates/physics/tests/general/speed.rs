//! How long a step takes, and how that grows with the robot.

use crate::files;
use evotab_math::lanes::Lanes;
use evotab_math::stats::smaller;
use evotab_math::{Mask, Wide};
use evotab_physics::fields::{Field, Slot};
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::mj_model::MjModel;
use std::sync::Arc;
use std::time::Instant;

const QUADRUPED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../compiler/src/templates/robots/quadruped.xml");
const CALLS: usize = 200;
const FRAME_SKIP: u32 = 5;

/// The microseconds of one lane's time step under random controls, in the quickest of five episodes.
fn microseconds(model: &MjModel, lanes: usize) -> f64 {
    let plan = Arc::new(Plan::new(model.clone()).expect("it has its meshes"));
    let slots = |field| (0..model[field].len()).map(move |index| Slot::new(field, index));
    let state: Vec<Slot> = [Field::Qpos, Field::Qvel].into_iter().flat_map(slots).collect();
    let inputs: Vec<Slot> = state.iter().copied().chain(slots(Field::Ctrl)).collect();
    let call = Call::new(&plan, FRAME_SKIP, inputs.clone(), state.clone());
    let mut simulation = Simulation::new(plan);
    let episode = |_| {
        let usual = |slot: &Slot| Wide::splat(model[slot.field()][slot.index()] as f32);
        let mut given: Vec<Wide> = inputs.iter().map(usual).collect();
        let (mut next, mut random) = (given[..state.len()].to_vec(), 1_u32);
        let start = Instant::now();
        for _ in 0..CALLS {
            given[state.len()..].fill_with(|| {
                Wide::from_fn(|_| {
                    random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    random.cast_signed() as f32 / i32::MAX as f32
                })
            });
            simulation.run(&call, &given, Mask::first(lanes), &mut next);
            given[..state.len()].copy_from_slice(&next);
        }
        assert!((0..lanes).all(|lane| next[0].lane(lane).is_finite()), "it has blown up");
        start.elapsed().as_secs_f64()
    };
    (0..5).map(episode).fold(f64::INFINITY, smaller) * 1e6
        / (CALLS * lanes * FRAME_SKIP as usize) as f64
}

/// A snake on the floor, whose joints bend up and sideways by turns.
fn chain(links: usize, touches_itself: bool) -> MjModel {
    let geom = format!(
        r#"<geom type="capsule" fromto="0 0 0 .2 0 0" size=".04" conaffinity="{}"/>"#,
        u8::from(touches_itself)
    );
    let body = |at: usize| {
        let axis = ["0 1 0", "0 0 1"][at % 2];
        format!(
            r#"<body pos=".2 0 0"><joint name="j{at}" axis="{axis}" range="-40 40" damping=".5" armature=".02"/>{geom}"#
        )
    };
    let motor = |at: usize| format!(r#"<motor joint="j{at}" gear="3"/>"#);
    let text = format!(
        r#"<mujoco><worldbody><geom type="plane" size="1 1 1"/><body pos="0 0 .05"><freejoint/>{geom}{}{}</worldbody><actuator>{}</actuator></mujoco>"#,
        (1..links).map(body).collect::<String>(),
        "</body>".repeat(links),
        (1..links).map(motor).collect::<String>(),
    );
    files::from_text("chain.xml", &text).expect("it loads")
}

#[test]
#[ignore = "npm run bench -- models"]
fn live_speed() {
    let quadruped = files::from_path(QUADRUPED).expect("it loads");
    for lanes in [1, 4, 8, 16] {
        println!("Quadruped in {lanes} lanes: {:.3} µs a step", microseconds(&quadruped, lanes));
    }
    for (touches_itself, links) in [(false, 6), (false, 10), (true, 6), (true, 10)] {
        let [short, long] =
            [links, 10 * links].map(|it| microseconds(&chain(it, touches_itself), 16));
        println!(
            "Chains of {links} and {} links that {}: {short:.3} and {long:.3} µs, {:.1} times",
            10 * links,
            if touches_itself { "may collide" } else { "pass through each other" },
            long / short
        );
    }
}
