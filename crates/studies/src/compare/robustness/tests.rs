use crate::compare::result::RunResult;
use crate::compare::study::Study;
use crate::compare::tests::{comparison, finished};
use crate::compare::{Comparison, Job};
use evotab_core::rollout::trace;
use evotab_core::run::Run;
use evotab_core::run::clock::system_time;
use evotab_core::spec::Spec;
use evotab_math::stats::{mean, sample_std_dev};

const SMALL: &str = "kind=robustness&env=InvertedPendulum&horizon=60&test=2&seeds=2&unit=iterations&budget=4\
                     &test-episodes=3&test-levels=2&test-actions=drawn&a.algo=ars&b.algo=trpo&b.batch=200&b.parameters=shown";

#[test]
fn every_cell_replays_to_its_score_and_is_summed_up_over_the_seeds() {
    let study = finished(comparison(SMALL), 2);
    let plan = study.comparison.plan().unwrap();
    assert_eq!(plan.cells().len(), 1 + 6 * 2 + 121);
    for (arm, profile) in study.profiles(&plan).iter().enumerate() {
        let task = &*study.comparison.arms[arm].spec.task;
        for (cell, found) in profile.cells.iter().enumerate() {
            let score = |seed| {
                let staged = study.staged(Job { arm, seed }, cell)?;
                let earned = |episode| {
                    trace(task, &staged.actors[0].policy, staged.key, episode, staged.conditions)
                        .count() as f64
                };
                Some(mean(&[0, 1, 2].map(earned)))
            };
            assert_eq!(
                *found,
                score(1).zip(score(2)).map(|(a, b)| [mean(&[a, b]), sample_std_dev(&[a, b])])
            );
            assert_eq!(found.is_none(), arm == 0 && plan.scan(5).contains(&cell));
        }
    }
    let findings = study.findings();
    assert_eq!(findings.tables[0].lines()[8][..2], ["adversarial dynamics", "n/a"]);
    assert!(findings.cautions[0].contains("does not see the parameters"));
}

#[test]
fn control_effort_is_the_mean_squared_action() {
    let study = finished(comparison(SMALL), 1);
    let (staged, task) =
        (study.staged(Job { arm: 0, seed: 1 }, 0).unwrap(), &study.comparison.arms[0].spec.task);
    let effort = |episode| {
        let steps = trace(task, &staged.actors[0].policy, staged.key, episode, staged.conditions);
        mean(
            &steps
                .map(|step| f64::from(step.action[0]) * f64::from(step.action[0]))
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(study.agents(0)[0].1.effort, Some(mean(&[0, 1, 2].map(effort))));
}

#[test]
fn agents_that_had_other_tests_are_tested_again_but_not_trained_again() {
    let first = finished(comparison(SMALL), 1);
    let other = || comparison(&format!("{SMALL}&test-strength=0.1&grid=off"));
    let mut again = Study::new(other(), 3, system_time);
    for job in first.jobs() {
        let mut result =
            RunResult::from_json(first.result(job).unwrap().to_json().as_bytes()).unwrap();
        // Training would put this right.
        result.checkpoints[0].episodes += u64::from(job.seed == 2);
        again.accept(result).unwrap();
    }
    assert_eq!(again.finished(), 0);
    while !again.missing().is_empty() {
        again.advance(&again.missing());
    }
    let fresh = finished(other(), 1);
    assert_eq!(again.findings().tables, fresh.findings().tables);
    assert_ne!(again.fingerprint(), fresh.fingerprint());
}

#[test]
fn a_finished_run_stands_in_for_the_agent_that_its_study_would_train() {
    let spec: Spec =
        "env=CartPole&algo=trpo&seed=9&iterations=3&batch=100&horizon=30&test=2&title=t"
            .parse()
            .unwrap();
    let (mut run, study) =
        (Run::new(spec.clone(), 1), Comparison::robustness_of(vec![spec]).unwrap());
    run.finish();
    let mut handed = Study::new(study.clone(), 1, system_time);
    handed.accept(RunResult::of_run(&study, &run).unwrap()).unwrap();
    while !handed.missing().is_empty() {
        handed.advance(&handed.missing());
    }
    assert_eq!(handed.link(), finished(study, 1).link());
}

#[test]
fn every_ready_study_reads_back_from_its_link() {
    for (_, _, spec) in super::PRESETS {
        assert_eq!(
            comparison(&comparison(spec).link(Default::default())).typed(),
            comparison(spec).typed()
        );
    }
}

fn ready(name: &str) -> Comparison {
    comparison(super::PRESETS.iter().find(|preset| preset.0 == name).unwrap().2)
}

#[test]
fn each_hardened_arm_is_set_against_its_own_methods_nominal_arm() {
    let baselines =
        |it: Comparison| (0..it.arms.len()).map(|arm| it.baseline(arm)).collect::<Vec<_>>();
    let of = |first| [None].into_iter().chain([Some(first); 4]);
    assert_eq!(baselines(ready("arpl")), of(0).chain(of(5)).collect::<Vec<_>>());
    let crossed = "kind=robustness&env=Pendulum&algo=es&a.perturb=process&a.lr=1&b.lr=2&c.lr=1";
    assert_eq!(baselines(comparison(crossed)), [Some(2), None, Some(1)]);

    let arms = "&b.perturb=process&c.algo=trpo&c.batch=200&d.algo=ars&d.perturb=process&grid=off";
    let conclusion =
        finished(comparison(&format!("{SMALL}{arms}")), 2).findings().conclusion.unwrap();
    for line in conclusion.lines() {
        assert!(!(line.contains("ars") && line.contains("trpo")), "{conclusion}");
    }
}

#[test]
fn an_arm_is_not_moved_to_a_task_that_cannot_perturb_it() {
    let refusal = ready("pushes").changed("env", "PointWide").unwrap_err().to_string();
    assert!(refusal.starts_with("Arm b cannot move") && refusal.contains("cannot be pushed"));
}

#[test]
fn intervals_stay_within_what_is_possible_and_a_failing_cell_shows_a_failure() {
    let study = finished(comparison(SMALL), 2);
    let profiles = study.findings().profiles;
    for profile in &profiles {
        assert!(profile.effort.unwrap().interval.unwrap()[0] >= 0.0);
        let ends = profile.families.iter().flatten().flat_map(|it| it.interval.unwrap());
        assert!(ends.into_iter().all(|end| (0.0..=60.0).contains(&end)));
    }
    assert!(profiles.iter().any(|it| it.effort.unwrap().interval.unwrap()[0] == 0.0));
    let (job, threshold) = (Job { arm: 1, seed: 1 }, study.comparison.arms[1].threshold());
    assert!(study.seeds_in(1, 2)[0].1.unwrap() < threshold);
    assert!(study.failing_episode(job, &study.staged(job, 2).unwrap()).is_some());
}

#[test]
fn failed_worlds_are_marked_and_long_labels_are_whole_at_the_least_width() {
    let label = "a rather long label of sixty characters for the first of arms";
    let narrow = comparison(&format!("{SMALL}&figure-width=60")).changed("a.label", &label[..60]);
    let study = finished(narrow.unwrap(), 2);
    let findings = study.findings();
    let bundle = study.bundle(&findings, None);
    let failed: usize = findings.profiles.iter().map(|it| it.failed_cells).sum();
    assert!(failed > 0 && bundle[0].1.contains("below 57"));
    assert_eq!(bundle[0].1.matches("\n×\n").count(), failed);
    for (name, svg) in bundle.iter().filter(|file| file.0.ends_with(".svg")) {
        let texts: Vec<&str> = svg.lines().filter(|line| !line.starts_with('<')).collect();
        assert!(texts.iter().all(|text| text.chars().count() < 45), "{name}: {texts:?}");
        assert!(texts.join(" ").contains(&label[..60]), "{name}: {texts:?}");
    }
}

const DAMAGED: &str = "kind=robustness&env=Hopper-v5&horizon=40&test=2&seeds=2&unit=iterations&budget=3&grid=off\
                       &test-perturb=none&test-damage=both&test-episodes=3&population=16\
                       &init=lecun&a.algo=map-elites&a.sigma=0.5&b.algo=ars";

#[test]
fn a_champion_and_its_best_gait_replay_to_their_scores_on_the_damaged_robot() {
    let study = finished(comparison(DAMAGED), 2);
    let profiles = study.findings().profiles;
    let names = Vec::from_iter(profiles[0].harms.iter().map(|it| it.name.as_str()));
    assert_eq!(names.len(), 7);
    assert!(names[0].ends_with(" weak") && names[5].ends_with(" locked"), "{names:?}");
    for (arm, injury) in [(0, 0), (0, 4), (1, 5)] {
        let contest = study.contest(Job { arm, seed: 2 }, injury).unwrap();
        let world: Spec = contest.world.parse().unwrap();
        let replayed = contest.sides.iter().map(|(staged, _)| {
            let earned = |episode| {
                let steps = trace(
                    &world.task,
                    &staged.actors[0].policy,
                    staged.key,
                    episode,
                    staged.conditions,
                );
                steps.map(|step| f64::from(step.reward)).sum::<f64>()
            };
            mean(&[0, 1, 2].map(earned))
        });
        let harm = &profiles[arm].harms[injury];
        let scored =
            Vec::from_iter([&harm.champions, &harm.gaits].into_iter().filter_map(|it| it.get(1)));
        assert_eq!([contest.sides.len(), scored.len()], [2 - arm; 2]);
        replayed.zip(scored).for_each(|(a, b)| assert!((a - b).abs() < 1e-3, "{a} {b}"));
        assert_ne!(Some(harm.champions[1]), study.agents(arm)[1].1.scores[0]);
    }
    assert_eq!(study.link(), finished(comparison(DAMAGED), 1).link());
}

#[test]
fn a_run_lends_its_map_and_an_agent_that_has_lost_its_own_is_trained_again() {
    let one = || comparison(&format!("{DAMAGED}&seeds=1").replace("&seeds=2", ""));
    let (job, fresh) = (Job { arm: 0, seed: 1 }, finished(one(), 1));
    let mut run = Run::new(one().arms[0].spec.with_run(1, 3), 1);
    run.finish();
    let lent = RunResult::of_run(&one(), &run).unwrap();
    let undamaged = finished(one().changed("test-damage", "none").unwrap(), 1);
    for given in [&lent, undamaged.result(job).unwrap(), fresh.result(job).unwrap()] {
        let mut study = Study::new(one(), 1, system_time);
        study.accept(RunResult::from_json(given.to_json().as_bytes()).unwrap()).unwrap();
        while !study.missing().is_empty() {
            study.advance(&study.missing());
        }
        assert_eq!(study.link(), fresh.link());
    }
}

#[test]
fn damage_is_not_applicable_without_a_robot() {
    let findings =
        finished(comparison(&format!("{SMALL}&test-damage=weak&grid=off")), 2).findings();
    assert!(findings.profiles.iter().all(|it| it.harms.is_empty()));
    assert!(findings.cautions.iter().any(|it| it.contains("n/a under damage")));
}
