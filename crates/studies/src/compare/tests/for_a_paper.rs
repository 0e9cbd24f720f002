use super::{SMALL, comparison, finished, with_scores};
use crate::compare::result::RunResult;
use crate::compare::study::Study;
use crate::compare::{Job, letter};
use evotab_core::fingerprint::Fingerprint;
use evotab_core::registry::METHODS;
use evotab_core::run::Run;
use evotab_core::run::clock::system_time;
use evotab_core::spec::{Claim, Spec};
use std::collections::BTreeMap;

const ONE_ARM: &str = "kind=comparison&env=CartPole&algo=es&seeds=1&budget=1&unit=iterations";

fn exported(study: &Study) -> BTreeMap<String, String> {
    study.bundle(&study.findings(), study.link().as_deref()).into_iter().collect()
}

fn table(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_hundred_arms_make_a_link_and_figures_of_the_best_ten() {
    assert_eq!([0, 9, 10, 25, 26, 99].map(letter), ["a", "j", "k", "z", "aa", "cv"]);
    let tens = "=0.01,0.02,0.03,0.04,0.05,0.06,0.07,0.08,0.09,0.1";
    let swept = comparison(&format!("{ONE_ARM}&test=2&checkpoints=1"));
    let swept = swept.swept(&[&format!("sigma{tens}"), &format!("lr{tens}")]).unwrap();
    let read = comparison(&swept.link(Fingerprint(7)));
    assert_eq!((read.claim, read.arms.len()), (Claim::Fingerprint(Fingerprint(7)), 100));
    assert_eq!(read.labels()[27], "sigma=0.03 lr=0.08");
    assert!(swept.changed("add", "").unwrap_err().to_string().contains("1 to 100 arms"));
    assert_eq!(swept.changed("ab.remove", "").unwrap().labels()[27], "sigma=0.03 lr=0.09");

    let study = finished(swept, 2);
    let (files, rows) = (exported(&study), study.table());
    assert_eq!(files["figure.svg"].matches("sigma=").count(), 10);
    let shown = study.comparison.shown_arms(&rows);
    let worst = shown
        .iter()
        .map(|arm| rows[*arm].iqm.unwrap().value)
        .reduce(evotab_math::stats::smaller)
        .unwrap();
    assert!((0..100).all(|arm| shown.contains(&arm) || rows[arm].iqm.unwrap().value <= worst));
    assert!(files["report.md"].contains("Only the best 10 of 100 arms"));
    assert!(files["sweep.svg"].matches("<rect").count() > 100);
}

#[test]
fn a_bad_sweep_is_refused_with_its_cause() {
    let eleven = "=1,2,3,4,5,6,7,8,9,10,11";
    for (sweeps, cause) in [
        (vec![&*format!("sigma{eleven}"), &*format!("lr{eleven}")], "121 arms"),
        (vec!["sigma=1,2", "Sigma=3,4"], "two different"),
        (vec!["sigma=1,2", "lr=1,2", "population=2,4"], "two different"),
        (vec!["sigma=1,2", "lr=1"], "at least two values"),
        (vec!["sigma"], "at least two values"),
        (vec!["algo=es,ga", "lr=1,2"], "lr"),
    ] {
        let message = comparison(ONE_ARM).swept(&sweeps).unwrap_err().to_string();
        assert!(message.contains(cause), "{sweeps:?}: {message}");
    }
}

#[test]
fn arms_are_a_sweep_when_one_or_two_choices_set_them_apart() {
    let sweep = |arms: &str| {
        let found = comparison(&format!("kind=comparison&env=CartPole&{arms}")).sweep();
        Vec::from_iter(found.iter().map(|it| format!("{} {:?} {:?}", it.key, it.levels, it.places)))
    };
    assert_eq!(
        sweep("a.sigma=10&b.algo=es&c.sigma=2"),
        [r#"sigma ["0.1", "2", "10"] [2, 0, 1]"#],
        "the preset's own value counts"
    );
    assert_eq!(sweep("a.algo=es&a.sigma=1&b.algo=ars&b.sigma=2").len(), 2);
    for none in [
        "a.algo=es&b.algo=ars",
        "a.sigma=1&b.sigma=1&c.sigma=2",
        "a.sigma=1&b.lr=1&c.population=2",
        "a.algo=ars&a.top=0.1&b.algo=es",
    ] {
        assert!(sweep(none).is_empty(), "{none}");
    }
}

#[test]
fn the_tidy_table_has_the_settings_and_what_the_ordinary_run_records() {
    let study = finished(comparison(&format!("{SMALL}&a.episodes=2")), 2);
    let files = exported(&study);
    let rows = table(&files["checkpoints.csv"]);
    let spec: Spec = study.result(Job { arm: 0, seed: 1 }).unwrap().link.parse().unwrap();
    let mut run = Run::new(spec, 1);
    run.finish();
    for row in &rows[..4] {
        let index = row["iteration"].parse::<usize>().unwrap() - 1;
        for (column, own) in
            [("determinant", "determinant"), ("lambda_now", "lambda"), ("member_3", "member_3")]
        {
            assert_eq!(row[column].parse().ok(), run.history.column(own)[index], "{column}");
        }
    }
    let cells = |row: usize| ["algo", "episodes_setting", "members"].map(|it| &rows[row][it]);
    assert_eq!([cells(0), cells(12)], [["dvd", "2", "5"], ["es", "1", ""]]);
    assert_eq!(rows[12]["determinant"], "");
    let figure = &files["quantity-determinant.svg"];
    assert!(figure.contains("\ndvd episodes=2\n") && !figure.contains("\nes\n"));
}

#[test]
fn a_result_without_quantities_is_the_same_result_and_changed_ones_are_damage() {
    let whole = finished(comparison(SMALL), 2);
    let result = whole.result(Job { arm: 0, seed: 1 }).unwrap();
    let bare = result.clone().with_quantities(Default::default());
    assert!(!bare.to_json().contains("quantities"));
    let mut study = Study::new(comparison(SMALL), 1, system_time);
    study.accept(RunResult::from_json(bare.to_json().as_bytes()).unwrap()).unwrap();
    whole.jobs().iter().for_each(|job| study.accept(whole.result(*job).unwrap().clone()).unwrap());
    assert_eq!(study.link(), whole.link());
    let rows = table(&exported(&study)["checkpoints.csv"]);
    assert!(rows[0]["determinant"].is_empty() && !rows[4]["determinant"].is_empty());

    let changed = result.to_json().replace("[[-", "[[");
    assert!(RunResult::from_json(changed.as_bytes()).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn the_methods_name_each_method_its_paper_and_its_settings() {
    let study = comparison(
        "kind=comparison&env=Pendulum&gravity=5&a.algo=es&a.sigma=0.2&b.algo=es&b.sigma=0.4\
         &c.algo=map-elites&c.policy=linear",
    );
    for part in [
        "The task had gravity set to 5.",
        "the evolution strategy (Salimans et al., 2017) in 2 arms, with population set to 128, sigma to 0.2 or 0.4,",
        "networks of 16 hidden units on normalised observations, and each candidate played 4 episodes.",
        "MAP-Elites (Mouret and Clune, 2015) with",
    ] {
        assert!(study.methods().contains(part), "{part}\n{}", study.methods());
    }
    let bibtex = study.bibtex();
    let keys = bibtex.lines().filter_map(|line| line.strip_prefix('@')?.split(['{', ',']).nth(1));
    assert_eq!(
        Vec::from_iter(keys),
        ["evotab", "salimans2017", "mouret2015", "agarwal2021", "wilson1927", "newcombe2006"]
    );
}

#[test]
fn each_paper_is_plain_bibtex_with_a_key_of_its_own() {
    let mut entries = BTreeMap::new();
    for method in METHODS.iter().filter(|method| !method.papers.is_empty()) {
        for text in method.papers.iter().map(|paper| paper.bibtex()) {
            assert!(text.is_ascii() && text.matches('{').count() == text.matches('}').count());
            let key = text.split(['{', ',']).nth(1).unwrap().to_owned();
            assert_eq!(*entries.entry(key).or_insert(text.clone()), text);
        }
    }
    assert!(entries.len() >= 20);
}

#[test]
fn printed_text_is_black_and_ticks_span_the_scores() {
    let seeds = [[Some(-1234.0), Some(-170.0)]];
    let study = with_scores("seeds=1&a.algo=es&b.algo=ars&c.algo=ga", &[&seeds, &seeds, &seeds]);
    let figure = &exported(&study)["figure.svg"];
    let of = |start: &'static str| figure.lines().filter(move |line| line.starts_with(start));
    assert!(of("<text").count() > 8 && of("<text").all(|it| it.contains(r##"fill="#000000""##)));
    for tick in ["−1500", "0", "200"] {
        assert!(figure.contains(&format!("\n{tick}\n")), "{tick}");
    }
    assert!(of("<polyline").filter(|it| it.contains("#000000")).count() > 20, "axes and dashes");
}
