mod gradients;

use super::ascent::project;
use super::replay::{JointStep, Pool, Replay, RowShape, Seat};
use super::space::UnitSpace;
use super::{MultiAgent, Tuning};
use crate::spec::Spec;
use evotab_math::lanes::Lanes;
use evotab_math::random::{Key, Purpose};
use evotab_math::stats::{mean, std_dev};

fn key() -> Key {
    Key::new(3, Purpose::Replay)
}

fn agents_of(spec: &str) -> (MultiAgent, Tuning) {
    let spec: Spec = spec.parse().unwrap();
    let tuning = Tuning::new(&spec.agents_config().unwrap().learners, 0);
    (MultiAgent::new(spec.layout().unwrap(), key()), tuning)
}

/// A step of three agents, in which every number says which step it belongs to.
fn numbered(step: usize) -> Vec<f32> {
    (0..16).map(|place| (100 * step + place) as f32).collect()
}

const THREE: RowShape = RowShape { obs: 3, actions: 6, agents: 3 };

#[test]
fn each_pool_holds_its_own_view_of_a_joint_step() {
    let values = numbered(0);
    let (row, seat) = (THREE.split(&values), Seat { agent: 1, obs: 1..2, action: 2..4 });
    for (pool, situation, next, others) in [
        (Pool::Own, &[1.0][..], &[13.0][..], &[][..]),
        (Pool::Joint, &[1.0], &[13.0], &[3.0, 4.0, 7.0, 8.0]),
        (Pool::Central, &[0.0, 1.0, 2.0], &[12.0, 13.0, 14.0], &[3.0, 4.0, 7.0, 8.0]),
    ] {
        let view = row.view(&seat, pool);
        assert_eq!(
            (view.obs, view.action, view.next_obs),
            (&[1.0][..], &[5.0, 6.0][..], &[13.0][..])
        );
        assert_eq!((view.reward, view.done), (10.0, 15.0));
        assert_eq!(
            (view.situation, view.next_situation, &view.others[..]),
            (situation, next, others)
        );
    }
}

#[test]
fn the_ring_drops_its_oldest_rows_and_is_the_same_after_saving() {
    let mut replay = Replay::new(THREE, 5);
    for step in 0..13_usize {
        replay.push(&THREE.split(&numbered(step)));
        let expected: Vec<_> = (step.saturating_sub(4)..=step).map(numbered).collect();
        assert_eq!((0..replay.len()).map(|age| replay.row(age)).collect::<Vec<_>>(), expected);
        if step % 4 == 2 {
            assert!(replay.restore(&replay.to_bytes()));
        }
    }
    assert!(!replay.restore(&[0; 4]) && !replay.restore(&[0; 6 * 64]));
}

#[test]
fn all_agents_replay_the_same_steps_and_no_lane_mixes_two() {
    let (mut learners, tuning) =
        agents_of("env=BeautyContest&players=3&algo=ddpg-om&agent-2=ddpg&agent-3=maddpg&batch=40");
    let shape = learners.layout.shape;
    for step in 0..90 {
        learners.remember(&shape.split(&numbered(step)), &tuning);
    }
    let replayed = learners.replayed(key(), &tuning);
    let minibatches =
        [0, 1, 2].map(|agent| replayed.minibatch(&learners.layout, agent, key(), &tuning));
    for (chunk, lane) in (0..40).map(|row| (row / 32, row % 32)) {
        let first = minibatches[0].batch[chunk].step.obs[0].lane(lane);
        let others = minibatches.each_ref().map(|minibatch| {
            let others = minibatch.batch[chunk].step.others.iter();
            others.map(|action| action.lane(lane) - first).collect::<Vec<_>>()
        });
        assert_eq!(others, [vec![4.0, 5.0], vec![], vec![3.0, 4.0]]);
        assert_eq!(minibatches[1].batch[chunk].step.reward.lane(lane), first + 7.0);
        let latest = minibatches[0].latest[chunk].step.obs[0].lane(lane);
        assert_eq!(latest, 100.0 * (50 + 32 * chunk + lane) as f32);
    }
    let drawn = |update| {
        let replayed = learners.replayed(key().iteration(update), &tuning);
        let obs = replayed.minibatch(&learners.layout, 0, key(), &tuning).batch[0].step.obs[0];
        (0..32).map(move |lane| f64::from(obs.lane(lane) / 100.0))
    };
    let steps: Vec<f64> = (0..200).flat_map(drawn).collect();
    assert!((mean(&steps) - 44.5).abs() < 1.2, "{}", mean(&steps));
    assert!((std_dev(&steps) - 26.0).abs() < 0.6, "{}", std_dev(&steps));
    let total: f64 = minibatches[0].batch.iter().map(|chunk| chunk.mean(Lanes::splat(1.0))).sum();
    assert!((total - 1.0).abs() < 1e-6);
}

#[test]
fn noise_drifts_within_an_episode_and_starts_afresh_with_each() {
    let (mut learners, tuning) = agents_of("env=Cycling&horizon=9&algo=ddpg&noise=0.01");
    let mut spread_at = |t: usize| {
        let last = |episode| {
            let steps = (0..=t)
                .map(|t| learners.act(&[1.0; 2], key().iteration(episode), t, false, &tuning));
            f64::from(steps.collect::<Vec<_>>()[t][0])
        };
        std_dev(&(0..2000).map(last).collect::<Vec<_>>()) / 0.01
    };
    assert!((spread_at(30) - 0.3 / (1.0 - 0.85_f64 * 0.85).sqrt()).abs() < 0.03);
    assert!((spread_at(0) - 0.3).abs() < 0.02);
}

#[test]
fn warming_up_plays_valid_uniform_shares_for_each_agent() {
    let (mut learners, tuning) = agents_of("env=Spread&algo=masql");
    let actions: Vec<_> =
        (0..3000).map(|t| learners.act(&[0.0; 54], key(), t, true, &tuning)).collect();
    let sums = actions.iter().flat_map(|joint| joint.chunks(5)).map(|own| own.iter().sum::<f32>());
    assert!(sums.into_iter().all(|sum| (sum - 1.0).abs() < 1e-5));
    let shares: Vec<f64> = actions.iter().map(|joint| joint[7].into()).collect();
    assert!((mean(&shares) - 0.2).abs() < 0.01 && (std_dev(&shares) - 0.1633).abs() < 0.01);
    assert!((UnitSpace::Shares(5).log_volume(10) + 2.0 * libm::logf(24.0)).abs() < 1e-5);
}

/// Each player's chance of its first action after one round of `Cycling` with these actions.
fn after_a_round(algo: &str, actions: [f32; 2], rewards: [f32; 2]) -> [[f32; 2]; 2] {
    let (mut learners, tuning) = agents_of(&format!("env=Cycling&algo={algo}"));
    let chances = |learners: &MultiAgent| {
        [1, 3].map(|bias| (libm::tanhf(learners.policy()[bias]) + 1.0) / 2.0)
    };
    let before = chances(&learners);
    let obs = &[1.0; 2];
    learners.remember(
        &JointStep { obs, actions: &actions, rewards: &rewards, next_obs: obs, done: 1.0 },
        &tuning,
    );
    [before, chances(&learners)]
}

#[test]
fn gradient_ascent_follows_the_finite_differences_of_its_payoff() {
    let payoffs = |p: f32, q: f32| {
        let cells = [p * q, p * (1.0 - q), (1.0 - p) * q, (1.0 - p) * (1.0 - q)];
        [[0.0, 3.0, 1.0, 2.0], [3.0, 2.0, 0.0, 1.0]]
            .map(|own| (0..4).map(|at| own[at] * cells[at]).sum::<f32>())
    };
    let (p, q) = (0.9, 0.2);
    let [before, after] =
        after_a_round("gradient-ascent&ascent-rate=0.1", [2.0 * p - 1.0, 2.0 * q - 1.0], [0.0; 2]);
    let grads = [
        (payoffs(p + 0.05, q)[0] - payoffs(p - 0.05, q)[0]) / 0.1,
        (payoffs(p, q + 0.05)[1] - payoffs(p, q - 0.05)[1]) / 0.1,
    ];
    for agent in 0..2 {
        // The step is shared between the two chances.
        assert!((after[agent] - before[agent] - 0.1 * grads[agent] / 2.0).abs() < 1e-4);
    }
    let mut mix = [0.9, 0.5, -0.3];
    project(&mut mix);
    assert!((mix[0] - 0.7).abs() < 1e-6 && (mix[1] - 0.3).abs() < 1e-6 && mix[2] == 0.0);
}

#[test]
fn pr2_q_values_an_action_by_the_answers_that_it_has_met() {
    let [before, after] = after_a_round("pr2-q", [1.0, -1.0], [3.0, 2.0]);
    let logistic = |x: f32| 1.0 / (1.0 + libm::expf(-x));
    assert_eq!(before, [0.5; 2]);
    assert!(
        (after[0] - logistic(3.0 / 1.01)).abs() < 1e-5
            && (after[1] - logistic(-2.0 / 1.01)).abs() < 1e-5
    );
}
