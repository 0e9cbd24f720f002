//! Searches in games.

use super::{result, small, trained};
use crate::export::TrainedPolicy as Policy;
use crate::registry::METHODS;
use crate::rollout::{Budget, trace};
use crate::run::Run;
use crate::spec::Spec;
use evotab_math::random::{Key, Purpose};

#[test]
fn teammates_share_a_policy_a_population_or_nothing() {
    let layout = |team| {
        format!("env=Tag&policy=linear&bias=none&team={team}")
            .parse::<Spec>()
            .unwrap()
            .task
            .populations()
    };
    assert_eq!(layout("shared"), [(0..3, 0..80), (3..4, 80..150)]);
    assert_eq!(layout("joint"), [(0..3, 0..240), (3..4, 240..310)]);
    assert_eq!(
        layout("separate"),
        [(0..1, 0..80), (1..2, 80..160), (2..3, 160..240), (3..4, 240..310)]
    );
}

#[test]
fn each_population_follows_its_own_return_and_not_the_mean() {
    for algo in ["es", "cma-es", "ga"] {
        let [own, global] = ["individual", "global"].map(|reward| {
            trained(&format!("env=PrisonersDilemma&algo={algo}&seed=1&reward={reward}"))
                .finish()
                .returns
        });
        assert!(own.iter().all(|earned| (earned - 2.0).abs() < 0.1), "{algo}: {own:?}");
        assert!(global.iter().all(|earned| (earned - 6.0).abs() < 0.1), "{algo}: {global:?}");
    }
}

#[test]
fn every_search_co_evolves_and_resumes_to_the_same_bits() {
    for method in METHODS.iter().filter(|method| method.search().is_some()) {
        let spec = format!(
            "env=Tag&{}&hidden=2&episodes=2&horizon=4&iterations=4&validation=2&test=2",
            small(method.id, 12)
        );
        let mut broken = Run::new(spec.parse().unwrap(), 1);
        for iteration in 1..=4 {
            broken.work(iteration, &mut Budget::of(1));
            broken = Run::load(&broken.save(), 1).unwrap();
            broken.work(iteration, &mut Budget::slice());
        }
        assert_eq!(result(&mut broken), result(&mut trained(&spec)), "{}", method.id);
    }
}

#[test]
fn an_exported_joint_policy_acts_to_the_same_bits_and_fits_its_task_again() {
    for spec in [
        "env=Spread&population=4&team=shared",
        "env=Tag&population=4&team=joint&policy=toeplitz",
        "env=Tag&algo=masql&epoch=3",
        "env=Cycling&algo=pr2-q&horizon=3&memory=on",
    ] {
        let run = trained(&format!("{spec}&iterations=2&test=1"));
        let exported = Policy::from_json(&run.best_policy().unwrap().to_json()).unwrap();
        let (spec, policy) = exported.on_its_task().unwrap();
        assert_eq!(policy, run.evaluation().unwrap().best.policy);
        for step in trace(&spec.task, &policy, Key::new(0, Purpose::Rollout), 0, Default::default())
        {
            assert_eq!(exported.act(&step.observation).unwrap(), step.action);
        }
    }
}

#[test]
fn a_games_result_is_its_last_policy_with_each_agents_return() {
    let mut run = trained("env=MatchingPennies&algo=es&seed=1&iterations=40");
    let summary = run.finish();
    assert_eq!(run.evaluation().unwrap().best.iteration, 40);
    assert!(
        summary.returns[0].abs() > 1e-3 && (summary.returns[0] + summary.returns[1]).abs() < 1e-6
    );
    let tag = trained("env=Tag&iterations=1&test=4");
    assert!(tag.evaluation().unwrap().verdict(&tag.spec).ends_with("This game has no target."));
}
