//! A lane's result depends on its own numbers alone.

use crate::files::{self, SAMPLE, lines};
use crate::robots::{Random, slots, usual};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide};
use evotab_physics::fields::{FIELDS, Field, Role, Slot};
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::mj_model::MjModel;
use std::sync::Arc;

const STATE: [Field; 3] = [Field::Qpos, Field::Qvel, Field::Act];
const CALLS: usize = 12;
const FRAME_SKIP: u32 = 4;

/// A model whose lanes start from its recorded states, and have their own masses and frictions.
struct Trial {
    name: String,
    plan: Arc<Plan>,
    call: Call,
    start: Vec<Wide>,
    state: usize,
    outputs: usize,
}

/// Each call's outputs.
type Course = Vec<Vec<Wide>>;

impl Trial {
    fn all(path: &str) -> impl Iterator<Item = Self> {
        lines(path).into_iter().map(|line| {
            let model = files::from_text("model.xml", line["xml"].as_str().unwrap()).unwrap();
            let (mut own, steps) = (Self::of(model), line["steps"].as_array().unwrap());
            own.name = line["name"].to_string();
            for (at, qpos) in own.start[..own.plan.model[Field::Qpos].len()].iter_mut().enumerate()
            {
                let recorded = |lane: usize| {
                    steps.get(lane * 7 % steps.len().max(1))?["given"]["qpos"][at].as_f64()
                };
                *qpos = Wide::from_fn(|lane| recorded(lane).unwrap_or(0.5) as f32);
            }
            own
        })
    }

    fn of(model: MjModel) -> Self {
        let (state, mut random) = (slots(&model, &STATE), Random(7));
        let others = slots(&model, &[Field::Ctrl, Field::BodyMass, Field::GeomFriction]);
        let inputs = [&state[..], &others].concat();
        let varied = |(own, slot): (Wide, &Slot)| match slot.field() {
            Field::Qvel | Field::Ctrl => random.wide(),
            Field::Qpos => own,
            _ => own * (random.wide() * 0.3 + 1.0),
        };
        let start = usual(&model, &inputs).into_iter().zip(&inputs).map(varied).collect();
        let read = FIELDS.iter().filter(|it| matches!(it.role, Role::Output(_)));
        let read: Vec<Field> = STATE.into_iter().chain(read.map(|it| it.field)).collect();
        let (outputs, plan) = (slots(&model, &read), Arc::new(Plan::new(model).unwrap()));
        let (state, count) = (state.len(), outputs.len());
        let call = Call::new(&plan, FRAME_SKIP, inputs, outputs);
        Self { name: String::new(), plan, call, start, state, outputs: count }
    }

    fn run(&self, simulation: &mut Simulation, mut given: Vec<Wide>, live: Mask) -> Course {
        let step = |_| {
            let mut results = vec![Wide::splat(0.0); self.outputs];
            simulation.run(&self.call, &given, live, &mut results);
            given[..self.state].copy_from_slice(&results[..self.state]);
            results
        };
        (0..CALLS).map(step).collect()
    }

    fn simulation(&self) -> Simulation {
        Simulation::new(self.plan.clone())
    }

    fn assert_alike(&self, [(a, first), (b, second)]: [(&Course, usize); 2]) {
        for (call, (a, b)) in a.iter().zip(b).enumerate() {
            let differs =
                |(a, b): (&Wide, &Wide)| a.lane(first).to_bits() != b.lane(second).to_bits();
            let output = a.iter().zip(b).position(differs);
            assert_eq!(output, None, "{}: lane {first} differs in call {call}", self.name);
        }
    }
}

fn mask(is_live: impl Fn(usize) -> bool) -> Mask {
    Mask::from_fn(|lane| u32::from(is_live(lane)).wrapping_neg())
}

/// One simulation makes all the runs, so that what an earlier one leaves behind would show too.
fn assert_independent(trial: Trial) {
    let mut simulation = trial.simulation();
    let whole = trial.run(&mut simulation, trial.start.clone(), mask(|_| true));
    // These take registers of each width that the machine has.
    for lanes in [&[5][..], &[0, 3], &[2, 7], &[1, 6, 9, 14]] {
        let part = trial.run(&mut simulation, trial.start.clone(), mask(|it| lanes.contains(&it)));
        lanes.iter().for_each(|&lane| trial.assert_alike([(&whole, lane), (&part, lane)]));
    }
    let moved = |own: &Wide| Wide::from_fn(|lane| own.lane(lane * 3 % 7));
    let among_others =
        trial.run(&mut simulation, trial.start.iter().map(moved).collect(), mask(|_| true));
    for lane in 0..Wide::WIDTH {
        trial.assert_alike([(&whole, lane * 3 % 7), (&among_others, lane)]);
    }
}

fn assert_contained(trial: Trial) {
    let (mut simulation, mut spoilt) = (trial.simulation(), trial.start.clone());
    let sound = trial.run(&mut simulation, trial.start.clone(), mask(|_| true));
    let (first_qvel, bad) = (trial.plan.model[Field::Qpos].len(), [1, 6, 11, 12]);
    let causes =
        [(0, f32::NAN), (first_qvel, f32::INFINITY), (first_qvel, 1e30), (first_qvel, f32::NAN)];
    for (lane, (at, number)) in bad.into_iter().zip(causes) {
        spoilt[at] = Wide::from_fn(|it| if it == lane { number } else { spoilt[at].lane(it) });
    }
    let found = trial.run(&mut simulation, spoilt, mask(|_| true));
    let afterwards = trial.run(&mut simulation, trial.start.clone(), mask(|_| true));
    for lane in 0..Wide::WIDTH {
        match bad.contains(&lane) {
            true => {
                assert!(found[0].iter().all(|it| it.lane(lane).is_nan()), "{}: {lane}", trial.name)
            }
            false => trial.assert_alike([(&sound, lane), (&found, lane)]),
        }
        trial.assert_alike([(&sound, lane), (&afterwards, lane)]);
    }
}

#[test]
fn a_lane_depends_neither_on_its_neighbours_nor_on_which_are_live() {
    Trial::all(SAMPLE).for_each(assert_independent);
}

#[test]
fn a_lane_that_blows_up_gives_nan_and_spoils_no_other() {
    Trial::all(SAMPLE).for_each(assert_contained);
}

/// The row of such a limit acts on a link that has no body of its own.
#[test]
fn the_limit_of_a_ball_joint_holds_when_another_joint_follows_it() {
    let text = r#"<mujoco><worldbody><body><joint type="ball" range="0 10"/>
        <joint type="slide" axis="1 0 0" range="-.01 .01"/><geom size=".05" pos=".3 0 0"/>
        </body></worldbody></mujoco>"#;
    let trial = Trial::of(files::from_text("model.xml", text).unwrap());
    let (mut simulation, mut given) = (trial.simulation(), trial.start.clone());
    for _ in 0..4 {
        let course = trial.run(&mut simulation, given.clone(), Mask::first(1));
        given[..trial.state].copy_from_slice(&course[CALLS - 1][..trial.state]);
    }
    assert!(given[0].lane(0) > 0.99, "it has turned by over 16 degrees");
}

/// A system with an unknown for each of these 25,600 rows would not fit in memory.
#[test]
fn thousands_of_contacts_between_two_bodies_push_them_apart() {
    let spheres = r#"<geom size=".1"/>"#.repeat(80);
    let body =
        |x| format!(r#"<body pos="{x} 0 0"><joint type="slide" axis="1 0 0"/>{spheres}</body>"#);
    let text = format!("<mujoco><worldbody>{}{}</worldbody></mujoco>", body(0.0), body(0.15));
    let plan = Arc::new(Plan::new(files::from_text("model.xml", &text).unwrap()).unwrap());
    let call = Call::new(&plan, 1, Vec::new(), slots(&plan.model, &[Field::Qvel]));
    let mut qvel = [Wide::splat(0.0); 2];
    Simulation::new(plan).run(&call, &[], Mask::first(1), &mut qvel);
    assert!(qvel[1].lane(0) > 0.1 && (qvel[0] + qvel[1]).lane(0).abs() < 0.01);
}

#[test]
#[ignore = "npm run bench -- models"]
fn live_lanes() {
    let path = std::env::var("EVOTAB_RECORDINGS").expect("it names a recording");
    if lines(&path).iter().all(|it| it["xml"].is_string()) {
        Trial::all(&path).for_each(assert_independent);
        Trial::all(&path).for_each(assert_contained);
    }
}
