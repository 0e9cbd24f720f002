use crate::compare::ready::{DESIGNS, Ready};
use crate::compare::result::{Checkpoint, RunResult};
use crate::compare::robustness::TestedPolicy;
use crate::compare::study::Study;
use crate::compare::tests::comparison;
use crate::compare::{Comparison, Job};
use evotab_core::fingerprint::Fingerprint;
use evotab_core::run::clock::system_time;
use evotab_core::run::staged::StagedEpisodes;
use evotab_core::spec::Claim;

const ARS: &str = "kind=comparison&ready=ars-hopper";

fn outcomes(study: &Study) -> Vec<&'static str> {
    study.findings().verdicts.iter().map(|it| it.outcome).collect()
}

/// `run` gives the episodes at the first checkpoint, and the score at all.
fn made_up(spec: &str, run: impl Fn(usize, u32) -> (u64, f64)) -> Study {
    let mut study = Study::new(comparison(spec), 1, system_time);
    for job @ Job { arm, seed } in study.jobs() {
        let (episodes, score) = run(arm, seed);
        let at = |episodes| Checkpoint { iteration: 1, steps: 1, episodes, score: Some(score) };
        let mut checkpoints = vec![at(1_000_000); study.comparison.checkpoints()];
        checkpoints[0] = at(episodes);
        let mut result = RunResult::new(&study.comparison, String::new(), checkpoints);
        result.agent = study.comparison.plan().map(|plan| {
            let spec = &study.comparison.arms[arm].spec;
            let policy = StagedEpisodes::untrained(spec).actors.remove(0).policy;
            let scores = vec![Some(score); plan.cells().len()];
            TestedPolicy { scores, ..TestedPolicy::untested(policy, Vec::new()) }
        });
        study.results.insert(job, result);
    }
    study
}

#[test]
fn every_one_keeps_its_claims_in_its_link_in_both_sizes() {
    for (ready, is_full) in Ready::all().flat_map(|it| [(it, false), (it, true)]) {
        let study = comparison(&ready.spec(is_full));
        let read = comparison(&study.link(Fingerprint(5)));
        assert_eq!((read.claim, read.typed()), (Claim::Fingerprint(Fingerprint(5)), study.typed()));
        assert_eq!(read.ready().map(Ready::name), Some(ready.name()));
        assert_eq!((read.training().seeds, read.training().budget), ready.size(is_full));
    }
    assert_eq!(comparison(ARS).labels(), ["V1", "V1-t", "V2", "V2-t"]);
}

#[test]
fn a_wrong_name_or_kind_is_refused_with_the_right_one() {
    let refusal = |text: &str| text.parse::<Comparison>().unwrap_err().to_string();
    assert!(refusal("kind=comparison&ready=ars-hoper").contains("Did you mean ars-hopper?"));
    assert!(refusal("kind=comparison&ready=arpl-hopper").contains("robustness"));
}

#[test]
fn other_seeds_keep_the_claims_and_other_arms_or_tests_lose_them() {
    let is_ready =
        |spec, key, value| comparison(spec).changed(key, value).unwrap().ready().is_some();
    assert!(
        is_ready(ARS, "seeds", "7")
            && is_ready(ARS, "budget", "99")
            && is_ready(ARS, "a.label", "x")
    );
    for (key, value) in [("a.remove", ""), ("b.lr", "1"), ("env", "Pendulum"), ("threshold", "5")] {
        assert!(!is_ready(ARS, key, value), "{key}");
    }
    assert!(!is_ready("kind=robustness&ready=damage-cheetah", "test-damage", "none"));
}

#[test]
fn a_claim_holds_or_fails_only_where_its_interval_says_so() {
    let with = |episodes: [u64; 4]| {
        made_up(ARS, move |arm, seed| (episodes[arm] + 10 * u64::from(seed), 3200.0))
    };
    assert_eq!(outcomes(&with([9000, 9000, 3000, 2000])), ["holds", "holds", "holds"]);
    let slow = with([100, 100, 5000, 5000]);
    assert_eq!(outcomes(&slow), ["does not hold", "does not hold", "undecided"]);
    assert_eq!(
        slow.findings().verdicts[0].found,
        "V2-t takes a median of 5,030 (5,010 to 5,050) episodes."
    );

    let stuck = made_up(ARS, |arm, _| (2000, if arm == 1 { 900.0 } else { 3200.0 }));
    let verdict = &stuck.findings().verdicts[1];
    assert!(verdict.outcome == "holds" && verdict.found.contains("V1-t mostly never gets there"));
}

#[test]
fn nothing_is_tested_while_the_baseline_misses_its_target_or_seeds_are_few() {
    let short = made_up(ARS, |arm, _| (100, 1000.0 + arm as f64));
    assert_eq!(outcomes(&short), ["not tested"; 3]);
    assert!(short.findings().cautions[0].contains("median score of 1003 (1003 to 1003), short of"));
    assert_eq!(outcomes(&made_up(&format!("{ARS}&seeds=4"), |_, _| (1, 4e3))), ["not tested"; 3]);
}

#[test]
fn doing_no_harm_needs_evidence_too() {
    let with = |scores: [f64; 4], spread: f64| {
        let spec = "kind=comparison&ready=dvd-swimmer&checkpoints=2";
        outcomes(&made_up(spec, move |arm, seed| (1, scores[arm] + spread * f64::from(seed))))[0]
    };
    assert_eq!(with([350.0, 340.0, 0.0, 0.0], 1.0), "holds");
    assert_eq!(with([350.0, 300.0, 0.0, 0.0], 1.0), "does not hold");
    assert_eq!(with([350.0, 340.0, 0.0, 0.0], 50.0), "undecided");
}

#[test]
fn every_design_comes_to_its_verdicts_and_reports_them() {
    for design in DESIGNS {
        let ready = design.studies().next().unwrap();
        let study = made_up(&(ready.spec(false) + "&seeds=2"), |_, seed| (1, seed.into()));
        let findings = study.findings();
        assert_eq!(findings.verdicts.len(), design.claims.len());
        let files = study.bundle(&findings, None);
        let report = &files.iter().find(|file| file.0 == "report.md").unwrap().1;
        assert_eq!(report.matches("Verdict: not tested.").count(), design.claims.len());
    }
}

#[test]
fn claims_attach_only_to_their_design_however_the_study_is_written() {
    let other_methods = "env=CartPole&a.algo=es&b.algo=ga&c.algo=snes&d.algo=pgpe&budget=9";
    for change in ["threshold=1", other_methods, "d.lr=0", "horizon=30", "unit=steps", "score=mean"]
    {
        let typed = format!("kind=comparison&ready=ars-swimmer&{change}");
        for spec in [comparison(&typed).link(Fingerprint(5)), typed] {
            let study = made_up(&spec, |arm, _| (100 - arm as u64, 1000.0));
            let findings = study.findings();
            assert_eq!(findings.verdicts, [], "{change}");
            assert!(findings.cautions[0].starts_with("The claims of ars-swimmer are left out"));
            assert_eq!(study.comparison.verdicts_in_words(&[]), [""; 0]);
        }
    }
    assert!(comparison("kind=robustness&ready=arpl-hopper&test-strength=0").ready().is_none());
}

#[test]
fn the_recorded_links_keep_their_claims() {
    for line in include_str!("../../../../../docs/paper-links.txt").lines() {
        let (name, link) = line.split_once(' ').unwrap();
        let study = comparison(link);
        assert_eq!(study.ready().map(Ready::name).as_deref(), Some(name));
        assert_eq!(study.too_small_for(study.ready().unwrap()), None);
    }
}

#[test]
fn every_size_can_give_a_verdict_and_a_smaller_study_says_so_before_it_trains() {
    for (ready, is_full) in Ready::all().flat_map(|it| [(it, false), (it, true)]) {
        let study = comparison(&ready.spec(is_full));
        assert_eq!(study.too_small_for(ready), None, "{ready:?}");
        assert!(!is_full || study.forewarning().is_none(), "{ready:?}");
    }
    for (name, warning) in [
        ("ars-swimmer&seeds=4", "fewer than 5 seeds"),
        ("ars-swimmer&budget=10000", "checkpoints 250 episodes apart"),
        ("dvd-walker", "10,000,000 steps were too few for ES"),
    ] {
        let spec = format!("kind=comparison&ready={name}");
        let untrained = Study::new(comparison(&spec), 1, system_time);
        assert!(untrained.findings().cautions[0].contains(warning), "{name}");
    }
    let coarse = made_up("kind=comparison&ready=ars-swimmer&budget=10000", |_, _| (250, 360.0));
    assert_eq!(outcomes(&coarse), ["not tested"; 3]);
}

#[test]
fn the_studies_of_seeds_say_that_the_paper_ran_other_variants() {
    let study = comparison("kind=comparison&ready=seeds-swimmer");
    assert_eq!(study.labels(), ["V2-t"]);
    assert!(study.verdicts_in_words(&[]).concat().contains("V1 on Swimmer and V2 on HalfCheetah"));
}

#[test]
fn the_claims_give_medians_and_the_table_means_and_each_says_so() {
    let skewed = |_, seed| (1, if seed == 1 { 500.0 } else { 1000.0 });
    let findings = made_up("kind=robustness&ready=arpl-pendulum", skewed).findings();
    assert!(findings.verdicts[0].found.contains("nominal has a median score of 1000"));
    assert_eq!(findings.tables[0].header[0], "Mean over the seeds");
    assert!(findings.tables[0].rows[1][1].to_string().starts_with("900"));
}
