//! What a study says of a user's own task, and of a task without a target.

use super::{comparison, finished};
use crate::compare::quantities::Quantities;
use crate::compare::result::RunResult;
use crate::compare::study::Study;
use crate::compare::{Comparison, Job};
use evotab_core::env::compiled::packed;
use evotab_core::run::clock::system_time;
use evotab_core::settings::pairs::Pairs;
use evotab_core::spec::Spec;

const SMALL: &str = "algo=ars&population=4&horizon=30&validation=2&test=4&seeds=2&unit=iterations";
const TESTS: &str = "test-episodes=1&test-perturb=observation&test-attack=random&test-levels=2";

/// It pays for the opposite of what its base does.
fn contrary() -> String {
    let source = "import gymnasium as gym\nclass Contrary(gym.RewardWrapper):\n  def reward(self, reward):\n    return -reward\n";
    format!("source={}", packed(source).unwrap())
}

fn exported(study: &Study) -> String {
    let files = study.bundle(&study.findings(), study.link().as_deref());
    files.into_iter().map(|file| file.1).collect()
}

#[test]
fn under_a_wrapper_the_arm_that_does_what_its_reward_asks_wins() {
    let study = finished(
        comparison(&format!(
            "kind=comparison&env=MountainCarContinuous&{}&{SMALL}&budget=4&checkpoints=2&a.lr=0&b.lr=1",
            contrary()
        )),
        1,
    );
    let findings = study.findings();
    assert_eq!(study.leader(), 1);
    for row in &findings.rows {
        let base = row.base.as_ref().unwrap();
        assert!((base.iqm.unwrap().value + row.iqm.unwrap().value).abs() < 1e-5);
    }
    assert!(findings.conclusion.unwrap().contains("in the wrapper's reward, and -"));
    assert_eq!(findings.tables[0].header[6], "Base's return");
    assert!(exported(&study).contains(",base_iqm,"));
    assert!(exported(&study).contains("We trained policies on Contrary(MountainCarContinuous-v0)"));

    let result = study.result(Job { arm: 0, seed: 1 }).unwrap();
    let mut again = Study::new(study.comparison.clone(), 1, system_time);
    let in_the_bases_reward = result.clone().with_quantities(Quantities::default());
    assert!(again.accept(in_the_bases_reward).unwrap_err().to_string().contains("earlier release"));
    again.accept(RunResult::from_json(result.to_json().as_bytes()).unwrap()).unwrap();
}

#[test]
fn a_wrapper_beside_its_base_is_named_and_their_scores_are_not_set_against_each_other() {
    let arms = format!("a.algo=ars&b.{}", contrary());
    let study = comparison(&format!("kind=comparison&env=CartPole&{SMALL}&budget=1&{arms}"));
    assert_eq!(study.labels()[1], "Contrary(CartPole-v1)");
    assert_eq!([0, 1].map(|arm| study.arms[arm].threshold()), [28.5, f64::INFINITY]);
    assert!(study.world_cautions()[0].contains("different rewards"));
}

#[test]
fn robustness_is_in_the_wrappers_reward_and_no_world_fails_without_a_threshold() {
    let spec = format!("kind=robustness&env=CartPole&{}&{SMALL}&budget=1&{TESTS}", contrary());
    let study = finished(comparison(&spec), 1);
    let findings = study.findings();
    let (profile, base) = (&findings.profiles[0], findings.profiles[0].base.as_ref().unwrap());
    for (own, base) in [(profile.nominal, base.nominal), (profile.grid, base.grid)] {
        assert!(own.unwrap().value < 0.0 && own.unwrap().value == -base.unwrap().value);
    }
    assert_eq!(profile.failed_cells, 0);
    let text = exported(&study);
    assert!(text.contains("unperturbed, base's return"));
    for untrue in ["below inf", "worlds failed", "a cross marks"] {
        assert!(!text.contains(untrue), "{untrue}");
    }
}

#[test]
fn a_task_without_a_target_is_no_game_and_has_no_rate_of_success() {
    let source = include_str!("../../../../compiler/src/templates/ball_beam.py");
    let source = source.replace("BallBeam", "Seesaw").replace(", reward_threshold=178", "");
    let spec = format!("kind=comparison&env=Python&source={}", packed(&source).unwrap());
    let study = finished(comparison(&format!("{spec}&{SMALL}&budget=1&checkpoints=1")), 1);
    assert_eq!(study.table()[0].success, None);
    let text = exported(&study);
    assert!(
        text.contains("We trained policies on Seesaw") && text.contains("Seesaw has no target")
    );
    for untrue in ["on Python", "game", "A seed succeeded", "Wilson"] {
        assert!(!text.contains(untrue), "{untrue}");
    }
}

#[test]
fn the_methods_name_only_the_tests_that_are_run() {
    let study = |spec: &str| comparison(&format!("kind=robustness&budget=1&{spec}"));
    let words = |study: Comparison| study.methods() + &study.bibtex();
    let cart = words(study("env=CartPole&algo=ars&test-damage=both&test-actions=drawn"));
    assert!(cart.contains("random dynamics") && cart.contains("likeliest actions"));
    for untried in ["adversarial dynamics", "on the parameters", "Cully", "Control effort"] {
        assert!(!cart.contains(untried), "{untried}");
    }
    let hopper = words(study("env=Hopper&algo=ars&parameters=shown&test-damage=both"));
    for tried in ["adversarial dynamics", "on the parameters", "Cully", "Control effort"] {
        assert!(hopper.contains(tried), "{tried}");
    }
}

#[test]
fn a_comparison_of_a_compiled_task_holds_the_ordinary_runs() {
    let arms = "a.algo=es&b.algo=dvd&b.population=8&c.algo=map-elites&d.algo=ppo&d.n-steps=300";
    let text =
        format!("kind=comparison&env=Drone&horizon=40&seeds=2&budget=8000&checkpoints=2&{arms}");
    let study = finished(comparison(&text), 2);
    assert_eq!(study.jobs().len(), 8);
    for job in study.jobs() {
        let result = study.result(job).unwrap();
        let mut alone = evotab_core::run::Run::new(result.link.parse().unwrap(), 1);
        assert_eq!(alone.finish().mean_return, result.last().score);
    }
    assert_eq!(finished(comparison(&study.link().unwrap()), 1).reproduced(), Some(true));
}

#[test]
fn an_argument_of_a_file_can_be_swept() {
    let source = include_str!("../../../../compiler/src/templates/starter.py");
    let spec = evotab_core::spec::Spec::with_source(source, "").unwrap();
    let swept = Comparison::of_run(&spec).unwrap().swept(&["arg-drag=1, 2"]).unwrap();
    assert_eq!(swept.labels(), ["arg-drag=1", "arg-drag=2"]);
}

#[test]
fn a_study_whose_task_is_refused_opens_with_its_results_and_says_why_it_cannot_train() {
    let fallen =
        format!("kind=comparison&env=Hopper&healthy-angle-min=0.1&{SMALL}&budget=1&threshold=5");
    assert!(Comparison::stored(&fallen).is_err());
    // This stands in for the release that still trained it.
    let opened = Comparison::read(Pairs::read(&fallen).unwrap(), Spec::resolve_any);
    let earlier = finished(opened.unwrap(), 1);
    let link = earlier.link().unwrap().replacen("v=2", "v=1", 1);
    assert!(link.parse::<Comparison>().unwrap_err().to_string().contains("earlier release"));
    for opened in [Comparison::stored(&link), Comparison::from_full(&earlier.comparison.in_full())]
    {
        let mut study = Study::new(opened.unwrap(), 1, system_time);
        let refusal = study.comparison.check_trainable().unwrap_err().to_string();
        assert!(refusal.contains("cannot be trained") && refusal.contains("healthy-angle-min"));
        for job in earlier.jobs() {
            study.accept(earlier.result(job).unwrap().clone()).unwrap();
        }
        assert_eq!(study.fingerprint(), earlier.fingerprint());
        assert!(exported(&study).contains("cannot be trained"));
    }
}
