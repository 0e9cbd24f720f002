mod agents;
mod coevolution;
mod diagnoses;
mod landscape;
mod limits;
mod memory;
mod run_time;
mod start;
mod verdicts;

use super::Run;
use super::staged::StagedEpisodes;
use crate::env::Family;
use crate::export::history_csv;
use crate::registry::solved_rates::solved_rate;
use crate::registry::{ENVIRONMENTS, METHODS};
use crate::rollout::{Budget, Conditions, trace};
use crate::settings::Kind;
use crate::spec::Spec;
use evotab_math::random::Purpose;

pub(super) fn trained(spec: &str) -> Run {
    let mut run = Run::new(spec.parse().unwrap(), 1);
    run.finish();
    run
}

/// All that a run comes to, but for the time that it took.
pub(super) fn result(run: &mut Run) -> (String, Option<f64>, u32, Vec<Option<f64>>) {
    let summary = run.finish();
    (
        summary.link,
        summary.mean_return,
        run.evaluation().unwrap().best.iteration,
        run.history.column("best_validation"),
    )
}

#[test]
fn slicing_and_training_longer_change_nothing_for_any_method() {
    for method in of_whole_episodes() {
        let spec = |iterations| {
            format!(
                "env=CartPole&{}&episodes=2&horizon=40&validation=2&test=40&iterations={iterations}",
                small(method.id, 24)
            )
        };
        let mut sliced = Run::new(spec(5).parse().unwrap(), 1);
        while sliced.evaluation().is_none() {
            sliced.work(u32::MAX, &mut Budget::of(1));
        }
        let mut shorter = trained(&spec(5));
        assert_eq!(result(&mut sliced), result(&mut shorter), "{}", method.id);
        shorter.set_iterations(12).unwrap();
        assert_eq!(result(&mut shorter), result(&mut trained(&spec(12))), "{}", method.id);
    }
}

#[test]
fn the_link_of_a_paused_run_reproduces_it() {
    let mut run = Run::new("env=Pendulum&iterations=50&test=1".parse().unwrap(), 1);
    while run.iteration() < 3 {
        run.advance_to(3);
    }
    let again = trained(&run.link());
    assert_eq!((again.iteration(), again.reproduced()), (3, Some(true)));
}

#[test]
fn every_setting_changes_the_result_of_some_run() {
    // Otherwise a setting could be offered, spelled out in links, and never read.
    let pendulum =
        |algo: &str| format!("env=Pendulum&{}&policy=mlp&hidden=3&horizon=20", small(algo, 16));
    let of_methods = of_whole_episodes().map(|method| {
        let extra = match method.id {
            "nsra-es" => "&patience=1&embedding=actions&stepping=novelty",
            "ns-es" | "nsr-es" | "ns-ga" => "&embedding=actions&neighbours=3",
            _ => "",
        };
        (pendulum(method.id) + extra, vec![1])
    });
    let of_environments = ENVIRONMENTS.iter().map(|env| {
        let sigma = if env.id == "LQR" { 0.03 } else { 3.0 };
        let rounds = match env.family {
            Family::Matrix => "&horizon=3",
            Family::Robot => "&horizon=25",
            Family::Box2d if env.id.starts_with("LunarLander") => "&horizon=60&enable-wind=on",
            Family::Box2d => "&horizon=60",
            _ => "",
        };
        (
            format!("env={}&algo=ga&population=16&policy=linear&sigma={sigma}{rounds}", env.id),
            vec![4],
        )
    });
    let perturbed =
        "&parameters=shown&perturb=dynamics&attack=adversarial&stages=1&worst=0.5&episodes=2";
    let steps = "hidden=3&critic=8&batch=8&epoch=3&warm-up=8&min-pool=3";
    let others = [
        (pendulum("es"), vec![0, 2, 3]),
        (pendulum("ars") + perturbed, vec![5]),
        (pendulum("trpo") + perturbed, vec![5]),
        (pendulum("ppo") + perturbed, vec![5]),
        ("env=ZeroSum&population=8&policy=mlp&hidden=2".to_owned() + "&algo=es", vec![2]),
        ("env=Tag&algo=es&population=8&hidden=2".to_owned(), vec![2]),
        (format!("env=Cycling&horizon=3&algo=pr2-ac&agent-2=gradient-ascent&{steps}"), vec![1, 2]),
        (format!("env=Pendulum&horizon=9&algo=ddpg&{steps}"), vec![3]),
        (format!("env=BeautyContest&players=4&algo=maddpg&{steps}"), vec![1]),
    ];
    for (context, own) in of_methods.chain(of_environments).chain(others) {
        let episodes = if context.contains("episodes") || context.contains("epoch") {
            ""
        } else {
            "&episodes=1"
        };
        let spec: Spec =
            format!("{context}{episodes}&iterations=24&validation=2&test=2").parse().unwrap();
        let groups = spec.groups();
        let outcome = |spec: &Spec| {
            let mut run = Run::new(spec.clone(), 1);
            let summary = run.finish();
            (
                summary.fingerprint,
                summary.mean_return,
                run.history.latest("qd_score"),
                run.evaluation().unwrap().best.score,
            )
        };
        let usual = outcome(&spec);
        for setting in own.into_iter().flat_map(|group| groups[group].1) {
            // A robot's model, feet, axes and damaged motor have tests of their own.
            if spec.task.game().is_some() && spec.values.get(setting.key).is_none()
                || matches!(setting.kind, Kind::Word { .. })
                || setting.key == "axes"
                || matches!(setting.only_when, Some(("damage", _)))
            {
                continue;
            }
            let tries =
                ["1", "2", "4", "6", "0.3", "0.011", "60x60", "60x0x60x200", "1x2x3x4x5x6x7x9"]
                    .into_iter();
            // A healthy range must hold the robot's start.
            let tries = tries.chain(["1.24", "1.26", "-0.011", "0.74", "0.76", "1.401"]).chain(
                if let Kind::Choice { options } = setting.kind { options } else { &[] }
                    .iter()
                    .copied(),
            );
            let mut changed = tries.filter_map(|value| spec.changed(setting.key, value).ok());
            assert!(
                changed.any(|changed| outcome(&changed) != usual),
                "{} does nothing in {context}",
                setting.key
            );
        }
    }
}

/// Reading a setting that a run lacks panics, so this builds all that reads any.
fn read_all_settings(spec: &Spec) {
    let run = Run::new(spec.clone(), 1);
    assert!(spec.fits(&run.learner.policies()[0]) && spec.most_seconds() > 0.0, "{spec}");
    assert!(spec.worst_share(0) > 0.0 && !spec.typed().is_empty(), "{spec}");
    assert!(!StagedEpisodes::untrained(spec).actors.is_empty(), "{spec}");
    spec.cautions();
}

#[test]
fn no_pair_of_task_and_method_reads_a_setting_that_it_lacks() {
    for env in ENVIRONMENTS {
        let usual: Spec = format!("env={}", env.id).parse().unwrap();
        let suited: Vec<_> = usual.suited_methods().map(|method| method.id).collect();
        for method in METHODS {
            match usual.changed("algo", method.id) {
                Ok(spec) => read_all_settings(&spec),
                Err(why) => assert!(
                    !suited.contains(&method.id) || why.to_string().contains("only a constant"),
                    "{why}"
                ),
            }
        }
    }
}

#[test]
fn no_choice_leads_to_reading_a_setting_that_does_not_apply() {
    let of_tasks = ENVIRONMENTS.iter().map(|env| (format!("env={}&algo=es", env.id), "World File"));
    let of_methods = METHODS.iter().flat_map(|method| {
        ["Pendulum", "CartPole", "Cycling", "Tag"]
            .map(|env| (format!("env={env}&algo={}", method.id), "Method Policy"))
    });
    let perturbed =
        ("env=Pendulum&perturb=dynamics&stages=1&worst=0.5".to_owned(), "Scoring Robustness");
    for (text, headings) in of_tasks.chain(of_methods).chain([perturbed]) {
        let Ok(spec) = text.parse::<Spec>() else { continue };
        let groups = spec.groups().into_iter().filter(|(heading, _)| headings.contains(heading));
        for setting in groups.flat_map(|(_, settings)| settings) {
            let Kind::Choice { options } = setting.kind else { continue };
            let changed = options.iter().filter_map(|it| spec.changed(setting.key, it).ok());
            changed.filter(|it| it.values != spec.values).for_each(|it| read_all_settings(&it));
        }
    }
}

#[test]
fn validation_takes_under_a_twentieth_of_the_steps_until_the_end_and_the_best_is_a_copy() {
    let run = trained(
        "env=Pendulum&algo=es&policy=linear&population=64&episodes=2&validation=16&lr=30&weight-decay=1&iterations=80",
    );
    let (steps, validation) = (run.history.column("steps"), run.history.column("validation_steps"));
    assert!(
        validation
            .iter()
            .zip(&steps[..steps.len() - 1])
            .all(|(validation, steps)| validation.unwrap() * 20.0 < steps.unwrap())
    );
    assert!(validation.last().unwrap().unwrap() > 10.0 * 16.0 * 200.0);
    let best = &run.evaluation().unwrap().best;
    assert!(best.iteration < 80);
    let then =
        trained(&run.spec.changed("iterations", &best.iteration.to_string()).unwrap().to_string());
    assert_eq!(then.learner.policies()[0], best.policy);
    assert_ne!(run.evaluation().unwrap().mean_return, Some(best.score));
}

#[test]
fn the_timeline_stays_bounded_and_holds_the_policies_of_shorter_runs() {
    let spec = |iterations| {
        format!(
            "env=Pendulum&algo=es&hidden=128x128&population=2&episodes=1&horizon=3&validation=1&test=1&iterations={iterations}"
        )
    };
    let run = trained(&spec(300));
    assert!(run.save().len() < 8 << 20);
    assert_eq!(run.policies_at_or_before(300), Some((300, run.learner.policies())));
    for (asked, found) in [(0, 0), (103, 96), (104, 104)] {
        let expected =
            if found == 0 { run.again() } else { trained(&spec(found)) }.learner.policies();
        assert_eq!(run.policies_at_or_before(asked), Some((found, expected)));
    }
}

#[test]
fn only_live_steps_of_candidates_count() {
    let run = trained("env=CartPole&algo=es&population=10&episodes=3&iterations=1");
    let earned = run.history.latest("population_mean").unwrap() * 30.0;
    assert_eq!((run.steps as f64, run.history.latest("episodes")), (earned.round(), Some(30.0)));
}

#[test]
fn divergence_leaves_no_nan_in_any_method() {
    for method in of_whole_episodes() {
        for world in ["env=LQR&sigma=0.4&filter=on", "env=LQR&sigma=1000&growth=2&coupling=1"] {
            let run = trained(&format!(
                "{}&{}&episodes=1&iterations=6&validation=2&test=4",
                if method.follows_policy_gradient() {
                    "env=LQR&growth=2&coupling=1"
                } else {
                    world
                },
                small(method.id, 8)
            ));
            assert!(
                run.history.column("diverged").iter().any(|count| count.unwrap() > 0.0),
                "{}",
                method.id
            );
            let texts = [
                history_csv(&run.history),
                run.evaluation().unwrap().verdict(&run.spec),
                format!("{:?}", run.learner.policies()),
            ];
            assert!(
                texts.iter().all(|text| !text.contains("NaN") && !text.contains("inf")),
                "{} on {world}",
                method.id
            );
        }
    }
}

#[test]
fn every_embedding_works_on_every_environment() {
    for environment in ENVIRONMENTS {
        for embedding in ["behaviour", "actions", "final-state", "mean-state"] {
            let id = environment.id;
            let small = "members=3&population=8&episodes=2&iterations=3&validation=1&test=1";
            let is_timed = environment.settings.iter().any(|it| it.key == "horizon");
            let small = format!("{small}{}", if is_timed { "&horizon=30" } else { "" });
            let spec =
                format!("env={id}&algo=dvd&embedding={embedding}&policy=linear&init=lecun&{small}");
            if let Err(refusal) = spec.parse::<Spec>() {
                assert!(refusal.to_string().contains("see only a constant"), "{refusal}");
                assert!(embedding.ends_with("state") && !["Spread", "Tag"].contains(&id));
                continue;
            }
            let run = trained(&spec);
            assert!(
                run.history.column("mean_distance").iter().any(|distance| distance.unwrap() > 0.0),
                "{id}, {embedding}"
            );
            assert_eq!(run.evaluation().unwrap().members.len(), 3);
        }
    }
}

#[test]
fn an_archived_policy_replays_the_return_that_it_was_kept_for() {
    for method in ["ns-ga", "nsr-es", "map-elites", "cma-mae"] {
        let run =
            trained(&format!("env=Point&algo={method}&hidden=4&population=10&iterations=4&test=1"));
        let marks = run.behaviour_map().marks;
        assert!(marks.len() > 3);
        for mark in marks {
            let staged = run.archived_staged(mark.place).unwrap();
            let trace = crate::rollout::trace(
                &run.spec.task,
                &staged.actors[0].policy,
                staged.key,
                0,
                staged.conditions,
            );
            assert_eq!(f64::from(trace.fold(0.0, |sum, step| sum + step.reward)), mark.score);
        }
    }
}

#[test]
fn members_that_would_start_identical_still_part_on_diversity_alone() {
    let run =
        trained("env=Point&policy=linear&init=zero&lambda=1&population=20&iterations=20&test=1");
    assert!(run.history.latest("min_distance").unwrap() > 2.0);
}

#[test]
fn novelty_search_gets_through_the_hard_maze_where_reward_sticks() {
    let solves = |algo| {
        trained(&format!("env=MazeHard&algo={algo}&seed=1&iterations=80"))
            .evaluation()
            .unwrap()
            .solved
    };
    assert!(solves("ns-ga") && !solves("ga"));
}

#[test]
fn a_maze_with_no_way_through_is_flagged_and_ends_unsolved() {
    let run = trained("env=Maze&walls=150x0x150x200&iterations=10");
    assert!(run.spec.task.env.notices.cautions[0].message.contains("no way through"));
    assert!(run.evaluation().unwrap().verdict(&run.spec).starts_with("Not solved"));
    for open in ["Maze", "MazeMedium", "MazeHard"] {
        assert_eq!(
            format!("env={open}").parse::<Spec>().unwrap().task.env.notices.cautions.len(),
            0
        );
    }
}

#[test]
fn every_method_that_follows_reward_solves_cart_pole_from_its_preset() {
    for method in of_whole_episodes().filter(|method| method.control.is_none()) {
        assert!(
            trained(&format!("env=CartPole&algo={}&seed=1", method.id))
                .evaluation()
                .unwrap()
                .solved,
            "{}",
            method.id
        );
    }
}

#[test]
fn ars_finds_the_exact_gain_of_the_regulator() {
    let optimal =
        [0.043731, 0.012509, 0.001269, 0.012509, 0.045, 0.012509, 0.001269, 0.012509, 0.043731];
    let run = trained("env=LQR&algo=ars&seed=1");
    let found = &run.evaluation().unwrap().best.policy.weights;
    assert!(
        found.iter().zip(optimal).all(|(found, gain)| (found + gain).abs() < 0.006),
        "{found:?}"
    );
}

#[test]
fn every_pair_of_a_single_agent_has_a_measured_solved_rate() {
    // Every method on every robot would take hours, and a template is there to be changed.
    let is_measured = |family: Family| matches!(family, Family::Control | Family::Deceptive);
    for info in ENVIRONMENTS.iter().filter(|it| is_measured(it.family)) {
        let id = info.id;
        let spec = format!("env={id}").parse::<Spec>().unwrap();
        // The race is for users' tasks, and has a benchmark of its own.
        for method in spec.suited_methods().filter(|method| !method.is_race()) {
            assert!(
                solved_rate(id, method.id).is_some(),
                "run `npm run bench -- presets {id} {}`",
                method.id
            );
        }
    }
}

/// Settings for about this many episodes in an iteration, whatever the method.
pub fn small(algo: &str, candidates: u32) -> String {
    let size = if algo == "auto" {
        format!("turn-steps={}", 40 * candidates)
    } else if algo.starts_with("trpo") {
        format!("batch={}", 40 * candidates)
    } else if algo.starts_with("ppo") {
        format!("n-steps={}&critic=4&n-epochs=3&lr=0.01", 40 * candidates)
    } else {
        format!("population={candidates}")
    };
    format!("algo={algo}&{size}")
}

/// The methods that play any single-agent task.
pub(super) fn of_whole_episodes() -> impl Iterator<Item = &'static crate::method::MethodEntry> {
    METHODS.iter().copied().filter(|method| method.agent().is_none() && !method.is_race())
}

#[test]
fn every_method_trains_the_activation_that_its_export_has() {
    let steps = "epoch=30&warm-up=8&min-pool=8&batch=8&critic=4";
    let searches =
        of_whole_episodes().map(|it| format!("env=Pendulum&{}&policy=mlp", small(it.id, 16)));
    let agents = ["ddpg", "maddpg", "ddpg-om", "masql", "pr2-ac"]
        .map(|id| format!("env=Spread&algo={id}&{steps}"));
    for spec in searches.chain(agents) {
        let [tanh, relu] = ["tanh", "relu"].map(|activation| {
            trained(&format!(
                "{spec}&hidden=5x4&activation={activation}&horizon=20&iterations=2&test=1"
            ))
        });
        assert_ne!(tanh.fingerprint, relu.fingerprint, "{spec}");
        let json = relu.best_policy().unwrap().to_json();
        assert!(
            json.contains(r#""version":4"#) && json.matches(r#""activation":"relu""#).count() == 2
        );
        let exported = crate::export::TrainedPolicy::from_json(&json).unwrap();
        let (task, best) = (&relu.spec.task, &relu.evaluation().unwrap().best.policy);
        for step in trace(task, best, relu.spec.key(Purpose::Test), 0, Conditions::default()) {
            let found = exported.act(&step.observation).unwrap();
            assert!(found.iter().zip(&step.action).all(|(a, b)| (a - b).abs() < 1e-5), "{spec}");
        }
    }
}
