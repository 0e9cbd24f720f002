use super::GameSpec;
use crate::run::Run;
use crate::spec::Spec;
use serde::Deserialize;

fn game(spec: &str) -> GameSpec {
    format!("env={spec}").parse::<Spec>().unwrap().task.game().unwrap().clone()
}

struct Played {
    state: Vec<f32>,
    obs: Vec<f32>,
    rewards: Vec<f32>,
    measure: f32,
}

/// One step from this state; without one, from the start.
fn step(spec: &str, state: &[f32], actions: &[f32]) -> Played {
    let spec: Spec = format!("env={spec}&reward=individual").parse().unwrap();
    let (task, game) = (&spec.task, spec.task.game().unwrap());
    let after = task.step_from(&[&vec![0.0; game.ledger()], state].concat(), actions).next_state;
    Played {
        state: game.world(&after).to_vec(),
        obs: task.observer()(&after),
        rewards: game.rewards(&after).to_vec(),
        measure: game.sums(&after)[game.agents()],
    }
}

fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    let near = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance * (1.0 + b.abs());
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(near),
        "{found:?}, not {expected:?}"
    );
}

/// The rewards and then the measure of a first step.
fn played(spec: &str, actions: &[f32]) -> Vec<f32> {
    let Played { rewards, measure, .. } = step(spec, &[], actions);
    [rewards, vec![measure]].concat()
}

#[test]
fn single_plays_pay_what_their_formulas_say() {
    let root = 50_f32.sqrt();
    for (spec, actions, expected) in [
        ("TwoQuadratics", &[5.0, 5.0][..], &[10.0, 10.0, 0.0][..]),
        ("TwoQuadratics", &[-5.0, -5.0], &[0.0, 0.0, 2.0 * root]),
        ("TwoQuadratics", &[0.0, 0.0], &[-4.4444, -4.4444, root]),
        ("TwoQuadratics&width=3", &[0.0, 0.0], &[-13.3333, -13.3333, root]),
        ("ZeroSum", &[3.0, -4.0], &[-12.0, 12.0, 5.0]),
        ("SmoothPennies", &[3.5, 4.5], &[12.0, -12.0, 5.0]),
        ("Trigonometric", &[3.0, 4.0], &[-1.96093, 0.56448, 5.0]),
        ("Rotational", &[3.0, 4.0], &[124.5, -112.0, 5.0]),
        ("Cycling", &[1.0, -1.0], &[3.0, 2.0, 1.0]),
        ("Cycling", &[0.0, 0.0], &[1.5, 1.5, 0.0]),
        ("PrisonersDilemma", &[-1.0, 1.0], &[4.0, 1.0, 1.0]),
        ("ZeroSumMatrix", &[0.4, -0.2], &[3.2, -3.2, 0.0]),
        ("Climbing", &[0.0, 1.0, 0.0, 0.5, 0.0, 0.5], &[-12.0, -12.0, 17.5 + 19.0]),
        ("Cycling&payoffs=-1x2.5x0x0x0x0x0x0", &[1.0, 1.0], &[-1.0, 2.5, 1.0]),
        ("BeautyContest&players=3&p=0.5", &[-1.0, 0.0, 1.0], &[-25.0, -25.0, -75.0, 50.0]),
        (
            "BeautyContest&players=3&p=0.5&scoring=root",
            &[-1.0, 0.0, 1.0],
            &[-5.0, -5.0, -8.66025, 50.0],
        ),
        (
            "BeautyContest&players=3&p=0.5&scoring=closest",
            &[-1.0, 0.0, 1.0],
            &[0.5, 0.5, 0.0, 50.0],
        ),
        ("BeautyContest&p=1.1&scoring=square", &[1.0, 1.0], &[-100.0, -100.0, 0.0]),
    ] {
        assert_near(&played(spec, actions), expected, 1e-4);
    }
}

#[test]
fn the_marked_equilibria_are_the_known_ones() {
    for (spec, pure, mixed) in [
        ("Cycling", &[][..], Some([0.5, 0.5])),
        ("ZeroSumMatrix", &[], Some([0.7, 0.4])),
        ("PrisonersDilemma", &[[1, 1]], None),
        ("StagHunt", &[[0, 0], [1, 1]], Some([0.5, 0.5])),
        ("Chicken", &[[0, 1], [1, 0]], Some([0.5, 0.5])),
        ("Climbing", &[[0, 0], [1, 1]], None),
    ] {
        let game = game(spec);
        let payoffs = game.table.unwrap().0;
        assert_eq!(
            (&payoffs.pure_equilibria()[..], payoffs.mixed_equilibrium()),
            (pure, mixed),
            "{spec}"
        );
    }
}

#[test]
fn with_memory_both_see_the_last_round() {
    let obs = step("Cycling&horizon=2&memory=on", &[], &[1.0, -0.5]).obs;
    assert_eq!(obs, [[1.0, 1.0, 0.0, 0.25, 0.75]; 2].concat());
}

#[derive(Deserialize)]
struct Recorded {
    state: Vec<f32>,
    actions: Vec<f32>,
    next_state: Vec<f32>,
    #[serde(rename = "next_seen")]
    next_obs: Vec<f32>,
    rewards: Vec<f32>,
}

#[test]
fn single_steps_of_the_particle_worlds_match_mpe2s() {
    let text = include_str!("../../../../../tests/fixtures/particles.json");
    let recorded: std::collections::BTreeMap<String, Vec<Recorded>> =
        serde_json::from_str(text).unwrap();
    for id in ["Spread", "Tag"] {
        for expected in &recorded[id] {
            let found = step(id, &expected.state, &expected.actions);
            assert_near(&found.state, &expected.next_state, 1e-4);
            assert_near(&found.obs, &expected.next_obs, 1e-4);
            assert_near(&found.rewards, &expected.rewards, 1e-4);
        }
        let touching = recorded[id]
            .iter()
            .filter(|step| step.rewards[0] > 0.0 || step.rewards[0] != step.rewards[1]);
        assert!(touching.count() >= 5, "{id}");
    }
}

#[test]
fn bodies_on_the_same_spot_stay_finite() {
    let found = step("Spread", &[0.0; 18], &[0.2; 15]);
    assert_eq!((found.state, found.rewards), (vec![0.0; 18], vec![-2.0; 3]));
}

#[test]
fn doing_nothing_on_spread_has_the_known_landmark_distance() {
    let idle = "env=Spread&algo=es&init=zero&lr=0&population=2&iterations=1&test=20000";
    let distance = Run::new(idle.parse().unwrap(), 1).finish().measure.unwrap();
    assert!((distance - 47.4).abs() < 0.4, "{distance}");
}
