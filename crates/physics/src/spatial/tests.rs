use crate::{Engine, Multipliers, mjcf};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{Key, Purpose};
use evotab_math::{Mask, Wide};

/// It lies on the floor and soon folds up, so it has many contacts of both kinds.
const LYING: &str = crate::mjcf::models::LYING_HUMANOID;

fn engine(mjcf: &str) -> Engine {
    Engine::new(mjcf::built_in(mjcf).unwrap()).unwrap()
}

fn at_rest(engine: &Engine) -> [Vec<Wide>; 2] {
    [engine.model.qpos0().map(Wide::splat).collect(), vec![Wide::splat(0.0); engine.model.nv()]]
}

/// The bits of the first lanes' states and contact forces, after they have thrashed about. If it
/// `forgets`, every time step is taken by a new simulation, which measures every pair.
fn thrashed(live: Mask, lanes: usize, forgets: bool) -> Vec<u32> {
    let engine = engine(LYING);
    let ([mut qpos, mut qvel], mut seen) = (at_rest(&engine), Vec::new());
    let mut simulation = engine.simulation(&[], Multipliers::ONE);
    for step in 0..600 {
        let drawn = Key::new(step / 100, Purpose::Test).normal_rows(17, Wide::WIDTH);
        let ctrl: Vec<_> = drawn.rows().map(|row| Wide::from_fn(|at| row[at])).collect();
        if forgets {
            simulation = engine.simulation(&[], Multipliers::ONE);
        }
        let outputs = simulation.step([&mut qpos, &mut qvel], &ctrl, 1, live);
        assert!(!(outputs.diverged & live).any());
        let all = qpos.iter().chain(&qvel).chain(outputs.bodies.cfrc_ext.as_flattened());
        seen.extend(all.flat_map(|it| (0..lanes).map(|lane| it.lane(lane).to_bits())));
    }
    seen
}

#[test]
fn a_lane_has_the_same_bits_alone_and_in_registers_of_any_width() {
    let [alone, four, eight, all] = [1, 4, 8, 16].map(|it| thrashed(Mask::first(it), 1, false));
    assert!(alone == four && alone == eight && alone == all);
}

#[test]
fn skipping_the_pairs_that_are_clear_misses_no_contact() {
    assert!(thrashed(Mask::first(16), 16, false) == thrashed(Mask::first(16), 16, true));
}

#[test]
fn the_floor_carries_the_weight_of_a_robot_at_rest() {
    let engine = engine(LYING);
    let ([mut qpos, mut qvel], ctrl) = (at_rest(&engine), [Wide::splat(0.0); 17]);
    let mut simulation = engine.simulation(&[], Multipliers::ONE);
    let bodies = &simulation.step([&mut qpos, &mut qvel], &ctrl, 2000, Mask::first(1)).bodies;
    let weight: f32 = bodies.cinert.iter().map(|it| 9.81 * it[9].lane(0)).sum();
    let carried: f32 = bodies.cfrc_ext.iter().map(|it| it[5].lane(0)).sum();
    assert!(weight > 400.0 && (carried / weight - 1.0).abs() < 1e-2, "{carried} of {weight}");
}

#[test]
fn what_the_engine_lacks_is_refused_and_so_is_a_users_free_joint() {
    let refusal = |from, to| mjcf::built_in(&LYING.replace(from, to)).unwrap_err().why;
    assert!(refusal("RK4", "Euler").contains("needs RK4"));
    assert!(refusal(r#"condim="1""#, r#"condim="3""#).contains("condim"));
    assert!(refusal(r#"name="left_knee""#, r#"name="left_knee" type="slide""#).contains("hinge"));
    assert!(mjcf::read(LYING).unwrap_err().why.contains("must move in one plane"));
}
