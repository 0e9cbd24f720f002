use super::trained;
use crate::env::compiled::packed;
use crate::env::robot::source;
use crate::experiment::memory::{EARLY_POLICIES, PEAK_POLICIES};
use crate::rollout::{Budget, Task};
use crate::run::Run;
use crate::run::best::held_out;
use crate::spec::Spec;
use evotab_math::random::Purpose;
use evotab_math::stats::larger;

const SMALL: &str = "policy=linear&population=4&episodes=1&horizon=20&validation=2&test=3";

fn wrapper(reward: &str) -> String {
    format!(
        "import gymnasium as gym\nclass Paid(gym.RewardWrapper):\n  def reward(self, reward):\n    return {reward}\n"
    )
}

fn finished(spec: Spec) -> Run {
    let mut run = Run::new(spec, 1);
    run.finish();
    run
}

/// The best member's score on the validation episodes after this many updates.
fn validation_at(run: &Run, iteration: u32) -> f64 {
    let (found, policies) = run.policies_at_or_before(iteration).unwrap();
    assert_eq!(found, iteration);
    let mut batch = held_out(&run.spec, &policies, Purpose::Validation);
    while !batch.play(&run.spec.task, &mut Budget::slice()) {}
    run.spec.scores(&batch).into_iter().flatten().fold(f64::NEG_INFINITY, larger)
}

#[test]
fn in_a_short_run_no_policy_beats_the_best_and_the_history_has_the_best_so_far() {
    let mut earlier_winners = 0;
    for algo in [
        "es&lr=5",
        "ars&lr=5&perturb=process",
        "dvd&members=2&lr=5",
        "ga",
        "ppo&n-steps=40&n-epochs=1&critic=4",
    ] {
        let small =
            if algo.starts_with("ppo") { SMALL.replace("population=4&", "") } else { SMALL.into() };
        let run = trained(&format!("env=Pendulum&algo={algo}&{small}&iterations={EARLY_POLICIES}"));
        let scores = Vec::from_iter((0..=EARLY_POLICIES).map(|at| validation_at(&run, at)));
        let so_far = |end: usize| scores[..=end].iter().copied().max_by(f64::total_cmp);
        let expected = Vec::from_iter((1..scores.len()).map(so_far));
        assert_eq!(run.history.column("best_validation"), expected, "{algo}");
        let evaluation = run.evaluation().unwrap();
        assert_eq!(Some(evaluation.best.score), so_far(scores.len() - 1), "{algo}");
        assert_eq!(evaluation.best.score, scores[evaluation.best.iteration as usize]);
        earlier_winners += usize::from(evaluation.best_was_skipped);
    }
    assert!(earlier_winners > 0);
}

#[test]
fn a_run_that_only_gets_worse_keeps_its_first_policy_and_says_so() {
    let run = trained(&format!("env=LQR&algo=es&{SMALL}&sigma=1&lr=3&filter=off&iterations=20"));
    let best = &run.evaluation().unwrap().best;
    assert_eq!((best.iteration, best.score), (0, validation_at(&run, 0)));
    assert_eq!(validation_at(&run, 20), f64::NEG_INFINITY);
    let verdict = run.summary().unwrap().verdict;
    assert!(
        verdict.contains("first, untrained policy") && verdict.contains("last policy diverged")
    );
}

#[test]
fn a_later_peak_is_found_at_a_bounded_cost() {
    // Every episode of a maze starts alike, so a return in training is also the one on validation.
    let settings = "algo=es&policy=linear&population=4&lr=1&horizon=40&validation=16&test=1";
    let mut later_peaks = 0;
    for seed in 0..4 {
        let run = trained(&format!("env=MazeMedium&{settings}&iterations=50&seed={seed}"));
        let highest = (0..=50).map(|at| validation_at(&run, at)).max_by(f64::total_cmp);
        let evaluation = run.evaluation().unwrap();
        assert_eq!(Some(evaluation.best.score), highest);
        assert_eq!(run.history.latest("best_validation"), highest);
        let most = u64::from(EARLY_POLICIES + PEAK_POLICIES + 1) * 16 * 40;
        assert!(evaluation.validation_steps <= most);
        assert_eq!(
            run.history.latest("validation_steps"),
            Some(evaluation.validation_steps as f64)
        );
        later_peaks += usize::from((EARLY_POLICIES..50).contains(&evaluation.best.iteration));
    }
    assert!(later_peaks > 0);
}

#[test]
fn finishing_saving_and_going_on_give_the_history_of_an_unbroken_run() {
    let spec = |iterations| format!("env=Pendulum&algo=es&lr=5&{SMALL}&iterations={iterations}");
    let (unbroken, mut broken) = (trained(&spec(40)), trained(&spec(3)));
    for (iterations, reloads) in [(7, true), (19, false), (25, true), (40, true)] {
        if reloads {
            broken = Run::load(&broken.save(), 1).unwrap();
        }
        broken.set_iterations(iterations).unwrap();
        broken.finish();
    }
    assert_eq!(broken.best_policy(), unbroken.best_policy());
    for column in ["best_validation", "validation_steps"] {
        assert_eq!(broken.history.column(column), unbroken.history.column(column));
    }
}

#[test]
fn under_a_wrapper_its_reward_is_the_score_and_the_bases_target_can_only_be_a_success() {
    let settings = "base=CartPole-v1&algo=ars&horizon=30&validation=2&test=4&iterations=6";
    let run = |reward| finished(Spec::with_source(&wrapper(reward), settings).unwrap());

    let falling = run("-reward");
    let (summary, evaluation) = (falling.summary().unwrap(), falling.evaluation().unwrap());
    assert_eq!(summary.mean_return, summary.base_return.map(|it| -it));
    assert!(summary.mean_return > summary.random_return && summary.mean_return < Some(0.0));
    assert_eq!((evaluation.outcome(&falling.spec), evaluation.score), (None, summary.base_return));
    assert!(summary.verdict.starts_with("The best policy averages -"), "{}", summary.verdict);
    assert!(summary.verdict.contains("the base task, CartPole-v1, whose target is 28.5."));

    let inflated = run("-reward + 1000").summary().unwrap();
    assert_eq!(inflated.solved, inflated.base_return >= Some(28.5));
    let shrunk = run("reward / 1000").summary().unwrap();
    assert!(
        shrunk.solved && shrunk.verdict.starts_with("Solved.") && shrunk.mean_return < Some(1.0)
    );
}

#[test]
fn the_verdict_counts_the_episodes_that_our_own_limit_cut() {
    let summary = |horizon: u32, is_imposed| {
        let text = format!("env=CartPole&algo=es&lr=0&iterations=1&test=8&horizon={horizon}");
        let mut spec: Spec = format!("{text}&population=2&validation=1").parse().unwrap();
        let (_, mut made) = spec.experiment.with_physics(&[]).unwrap();
        made.spec.scoring.horizon_is_imposed = is_imposed;
        spec.experiment.task = Task::new(made.spec, made.factory, &spec.values).into();
        let summary = finished(spec).summary().unwrap();
        (summary.cut_episodes, summary.verdict)
    };
    let (cut, verdict) = summary(5, true);
    assert_eq!(cut, Some(8));
    assert!(verdict.contains("cut 8 of 8 test episodes after 5 steps"), "{verdict}");
    assert!(verdict.contains("as in horizon=10."));
    assert_eq!([summary(400, true).0, summary(5, false).0], [Some(0), None]);
}

#[test]
fn a_task_goes_by_its_own_name() {
    let name = |text: &str| text.parse::<Spec>().unwrap().task_name();
    let template = include_str!("../../../../compiler/src/templates/ball_beam.py");
    let source = |text: &str| format!("source={}", packed(text).unwrap());
    let renamed = source(&template.replace("BallBeam", "Seesaw"));
    let edited = source(&template.replace("reward_threshold=178", "reward_threshold=1"));
    assert_eq!([name("env=BallBeam"), name("env=CartPole")], ["BallBeam", "CartPole-v1"]);
    assert_eq!(name("env=Python"), "Parking");
    assert_eq!(name(&format!("env=Python&{renamed}")), "Seesaw");
    assert_eq!(name(&format!("env=BallBeam&{renamed}")), "Seesaw");
    assert_eq!(name(&format!("env=BallBeam&{edited}")), "BallBeam (edited)");
    let hopper = evotab_physics::mjcf::models::HOPPER.replace("0.002", "0.003");
    let robot = |mjcf: &str| name(&format!("env=Hopper&model={}", source::packed(mjcf).unwrap()));
    assert_eq!(robot(&hopper), "Hopper-v5 (edited)");
    assert_eq!(robot(&hopper.replace("\"Hopper\"", "\"Pogo stick\"")), "Pogo stick");
    assert_eq!(name(&format!("env=CartPole&{}", source(&wrapper("1")))), "Paid(CartPole-v1)");
}
