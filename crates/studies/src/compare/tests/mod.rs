mod for_a_paper;
mod own_tasks;
mod ready;

use super::result::{Checkpoint, RunResult};
use super::study::Study;
use super::{Comparison, Job, THRESHOLD, settings_of};
use evotab_core::experiment::table;
use evotab_core::fingerprint::Fingerprint;
use evotab_core::registry::{ENVIRONMENTS, METHODS};
use evotab_core::run::Run;
use evotab_core::run::clock::system_time;
use evotab_core::spec::Spec;
use evotab_core::spec::{Claim, LinkKind};

const SMALL: &str = "kind=comparison&env=PointWide&seeds=3&budget=30000&checkpoints=4&test=8\
                     &population=16&a.algo=dvd&b.algo=es";

pub fn comparison(text: &str) -> Comparison {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn finished(comparison: Comparison, threads: usize) -> Study {
    let mut study = Study::new(comparison, threads, system_time);
    while study.fingerprint().is_none() {
        study.advance(&study.missing());
    }
    study
}

/// A study whose runs have these scores at its two checkpoints, arm by arm.
fn with_scores(settings: &str, arms: &[&[[Option<f64>; 2]]]) -> Study {
    let text = format!("kind=comparison&env=Pendulum&checkpoints=2&budget=200&{settings}");
    let mut study = Study::new(comparison(&text), 1, system_time);
    for (arm, seeds) in arms.iter().enumerate() {
        for (seed, scores) in (1..).zip(*seeds) {
            let run = Run::forgetful(study.comparison.arms[arm].spec.with_run(seed, 1));
            let at = |(steps, score)| Checkpoint { iteration: 1, steps, episodes: 1, score };
            let checkpoints = [100, 200].into_iter().zip(*scores).map(at).collect();
            let result = RunResult::new(&study.comparison, run.link(), checkpoints);
            study.results.insert(Job { arm, seed }, result);
        }
    }
    study
}

#[test]
fn a_checkpoint_is_what_the_ordinary_run_gives_if_it_ends_there() {
    let study = finished(comparison(SMALL), 2);
    for job in study.jobs() {
        let result = study.result(job).unwrap();
        let spec: Spec = result.link.parse().unwrap();
        assert_eq!(Run::new(spec.clone(), 1).finish().link, result.link);
        for (share, at) in (1..).zip(&result.checkpoints) {
            let summary = Run::new(spec.with_run(job.seed, at.iteration), 1).finish();
            assert_eq!((summary.mean_return, summary.steps), (at.score, at.steps));
            let an_iteration = at.steps / u64::from(at.iteration);
            assert!((share * 7500..share * 7500 + an_iteration).contains(&at.steps));
        }
    }
}

#[test]
fn threads_and_the_order_of_results_change_nothing() {
    let [one, several] = [1, 3].map(|threads| finished(comparison(SMALL), threads));
    let mut merged = Study::new(comparison(SMALL), 1, system_time);
    for job in one.jobs().into_iter().rev() {
        assert_eq!(merged.fingerprint(), None);
        let file = one.result(job).unwrap().to_json();
        merged.accept(RunResult::from_json(file.as_bytes()).unwrap()).unwrap();
    }
    for other in [several, merged] {
        assert_eq!((other.link(), other.table()), (one.link(), one.table()));
    }
}

#[test]
fn the_mean_of_the_members_is_another_score_for_the_same_runs() {
    let [best, mean] =
        ["best", "mean"].map(|score| finished(comparison(&format!("{SMALL}&score={score}")), 1));
    let last = |study: &Study, arm| study.result(Job { arm, seed: 1 }).unwrap().last().score;
    assert!(last(&mean, 0) < last(&best, 0));
    assert_eq!(last(&mean, 1), last(&best, 1), "es has one member");
}

#[test]
fn a_result_from_elsewhere_is_refused_with_the_reason() {
    let result = finished(comparison(SMALL), 1).result(Job { arm: 1, seed: 3 }).unwrap().clone();
    for (key, value, cause) in [
        ("b.settings", "sigma=0.3", "No arm has"),
        ("budget", "30001", "trained with budget=30000"),
        ("seeds", "2", "Its seed, 3,"),
    ] {
        let mut other = Study::new(comparison(SMALL).changed(key, value).unwrap(), 1, system_time);
        assert!(other.accept(result.clone()).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let file = result.to_json();
    for (changed, cause) in [
        (file.replacen("\"score\":-", "\"score\":", 1), "checksum"),
        (file.replace("\"version\":2", "\"version\":3"), "newer release"),
        (file[..file.len() / 2].to_owned(), "damaged"),
    ] {
        assert!(RunResult::from_json(changed.as_bytes()).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn unsolved_and_diverged_seeds_count_against_an_arm() {
    let pair = |first: f64, second: f64| [Some(first), Some(second)];
    let steady = [pair(5.0, 6.0), pair(0.0, 7.0), pair(9.0, 1.0)];
    let wild = [pair(8.0, 8.0), [Some(8.0), None], [None; 2]];
    let study = with_scores("seeds=3&threshold=5&a.algo=es&b.algo=ars", &[&steady, &wild]);
    let rows = study.table();
    let facts = |arm: usize| {
        let row = &rows[arm];
        (row.solved, row.diverged, row.steps_to_solve, row.median.unwrap().value)
    };
    assert_eq!([facts(0), facts(1)], [(2, 0, Some(200.0), 6.0), (1, 2, None, 1.0)]);
    assert_eq!(rows[0].beats[1].unwrap().value, 6.0 / 9.0);
    let shown = study.comparison.results_table(&rows);
    assert_eq!(
        [0, 1].map(|row| shown.rows[row][5].to_string()),
        ["200 (1 unsolved)", "not reached (2 unsolved)"]
    );
    assert!(study.conclusion(&rows).contains("do not show that it is better than ars"));
    assert!(study.comparison.cautions(&rows).concat().contains("ars diverged in 2"));
}

#[test]
fn a_sweeps_winner_is_scored_again_on_other_seeds() {
    let single = comparison("kind=comparison&env=CartPole&algo=ars&seeds=2&budget=9000&test=8");
    let study = finished(single.swept(&["lr=1e-9; 0,05"]).unwrap(), 2);
    let rows = study.table();
    let labels = study.comparison.row_labels(&rows);
    assert_eq!(labels, ["lr=1e-9", "lr=0.05", "lr=0.05, fresh seeds"]);
    assert_eq!(rows[2].seeds.iter().map(|seed| seed.seed).collect::<Vec<_>>(), [3, 4]);
    assert!(study.conclusion(&rows).contains("On fresh seeds"));
}

#[test]
fn a_link_reads_back_and_shows_an_edit() {
    let typed = format!("{SMALL}&b.sigma=0.3&b.threshold=-800&title=Walls&figure-width=120");
    let original = comparison(&typed).changed("a.label", "DvD <é> & co.").unwrap();
    let link = original.link(Fingerprint(7));
    for worn in [link.clone(), format!("(https://x.org/#{})", link.to_uppercase())] {
        let read = comparison(&worn);
        assert_eq!(
            (read.claim, read.typed()),
            (Claim::Fingerprint(Fingerprint(7)), original.typed())
        );
        assert_eq!(read.labels()[0], "DvD <é> & co.");
    }
    assert_eq!(
        comparison(&link.replace("walls", "other")).claim,
        Claim::Fingerprint(Fingerprint(7))
    );
    for (old, new) in
        [("seeds=3", "seeds=4"), ("sigma=0.3", "sigma=0.2"), ("=-800", "=-900"), ("&test=8", "")]
    {
        assert_eq!(comparison(&link.replace(old, new)).claim, Claim::Edited, "{old}");
    }
    for end in link.find("&seeds").unwrap()..link.len() {
        assert!(link[..end].parse::<Comparison>().unwrap_err().to_string().contains("cut"));
    }
}

#[test]
fn every_setting_that_differs_is_listed() {
    let text = "kind=comparison&env=Pendulum&algo=es&a.sigma=0.1&b.sigma=0.2&b.gravity=5";
    let table = comparison(text).differences_table().unwrap();
    assert_eq!(table.lines()[1..], [["sigma", "0.1", "0.2"], ["gravity", "10", "5"]]);
}

#[test]
fn a_bad_comparison_is_refused_by_name() {
    for (settings, cause) in [
        ("seeds=0", "seeds must be"),
        ("steps=5", "Did you mean budget?"),
        ("seed=5", "seed cannot be set for an arm"),
        ("a.algo=es&c.algo=ars", "Arm b has no settings"),
        ("cw.algo=es", "names no arm"),
        ("a.algo=es&b.algo=ars&b.sigm=1", "Arm b: \"sigm\" is not a setting"),
        ("threshold=nan", "threshold must be"),
    ] {
        let text = format!("kind=comparison&env=Pendulum&{settings}");
        let message = text.parse::<Comparison>().unwrap_err().to_string();
        assert!(message.contains(cause), "{settings}: {message}");
    }
    assert!(SMALL.parse::<Spec>().unwrap_err().to_string().contains("evotab compare"));
}

#[test]
fn no_run_has_a_key_of_the_comparisons() {
    for (environment, method) in
        ENVIRONMENTS.iter().flat_map(|e| METHODS.iter().map(move |m| (e, m)))
    {
        for setting in table::groups(environment, method, &[]).iter().flat_map(|group| group.1) {
            let own = [LinkKind::Comparison, LinkKind::Robustness]
                .into_iter()
                .flat_map(settings_of)
                .map(|own| own.key)
                .chain([THRESHOLD.key, "label"]);
            assert!(own.into_iter().all(|key| key != setting.key), "{}", setting.key);
        }
    }
}

#[test]
fn a_run_over_many_seeds_goes_as_far_as_the_run() {
    let spec: Spec = "env=CartPole&algo=ga&iterations=3&seed=1&test=4".parse().unwrap();
    let study = finished(Comparison::of_run(&spec).unwrap(), 2);
    assert_eq!(
        study.result(Job { arm: 0, seed: 1 }).unwrap().link,
        Run::new(spec, 1).finish().link
    );
    assert_eq!(study.finished(), 20);
}

#[test]
fn the_export_has_a_row_for_each_checkpoint_and_figures_of_the_width_asked() {
    let study = finished(comparison(SMALL).changed("a.label", "=<b>").unwrap(), 2);
    let link = study.link().unwrap();
    let bundle = study.bundle(&study.findings(), Some(&link));
    let file = |name| &bundle.iter().find(|file| file.0 == name).unwrap().1;
    assert_eq!(file("checkpoints.csv").lines().count(), 1 + 2 * 3 * 4);
    assert!(file("checkpoints.csv").contains("\na,'=<b>,first,3,4,"));
    for figure in [file("figure.svg"), file("scores.svg")] {
        assert!(figure.starts_with("<svg width=\"85mm\"") && figure.contains("=&lt;b&gt;"));
    }
    for part in ["3 seeds (1 to 3)", "30,000 steps", env!("CARGO_PKG_VERSION"), &link] {
        assert!(file("report.md").contains(part), "{part}");
    }
}

#[test]
fn another_method_or_task_keeps_what_else_was_chosen() {
    let first =
        comparison("kind=comparison&env=CartPole&algo=ars&horizon=50&test=4&a.label=mine&title=t");
    let specs = |it: Comparison| it.arms.iter().map(|arm| arm.typed()).collect::<Vec<_>>();
    let with = |env, algo| format!("env={env}&algo={algo}&test=4&horizon=50");
    assert_eq!(
        specs(first.swept(&["algo=es,trpo"]).unwrap()),
        ["es", "trpo"].map(|algo| with("CartPole-v1", algo))
    );
    assert_eq!(specs(first.swept(&["env=LQR,Point"]).unwrap()).remove(0), with("LQR", "ars"));
    assert_eq!(specs(first.changed("add", "").unwrap())[1], with("CartPole-v1", "es"));
    let moved = first.changed("env", "LQR").unwrap();
    assert!(moved.typed().ends_with("&a.label=mine&title=t"));
    assert_eq!(specs(moved), [with("LQR", "ars")]);
}

#[test]
fn three_seeds_never_show_a_winner() {
    let verdict = |seeds: usize| {
        let [high, low] = [9.0, 1.0].map(|score| vec![[Some(score); 2]; seeds]);
        let study = with_scores(&format!("seeds={seeds}&a.algo=es&b.algo=ars"), &[&high, &low]);
        study.conclusion(&study.table())
    };
    assert!(!verdict(3).contains("It beats") && verdict(4).contains("It beats ars"));
}

#[test]
fn labels_are_short_and_say_what_differs() {
    let labels = |arms: &str| comparison(&format!("kind=comparison&env=Point&{arms}")).labels();
    assert_eq!(
        labels("a.algo=dvd&b.algo=es&b.sigma=0.01&c.algo=es&d.algo=ars"),
        ["dvd", "es sigma=0.01", "es sigma=0.1", "ars"]
    );
    assert_eq!(
        labels("algo=dvd&a.kernel=rational-quadratic&b.kernel=linear")[0],
        "kernel=rational-quadratic"
    );
    let many = "algo=es&a.sigma=1&a.lr=1&a.population=2&a.episodes=2&a.test=2&b.algo=ga";
    assert_eq!(labels(many), ["es population=2 sigma=1 +3 more", "ga"]);
}

#[test]
fn nothing_is_dropped_or_replaced_without_a_word() {
    let changed = |text: &str, key, value| {
        let before = comparison(&format!("kind=comparison&env=Pendulum&algo=es&{text}"));
        let after = before.changed(key, value).unwrap();
        (before.side_effects(key, &after), after)
    };
    let (notice, kept) = changed("budget=1234", "env", "LQR");
    assert_eq!((notice.as_str(), kept.training().budget), ("", 1234));
    assert!(changed("", "env", "LQR").0.starts_with("The budget is now"));
    assert_eq!(
        changed("budget=2000", "unit", "episodes").0,
        "The budget is now 10 episodes, which is as much training."
    );
    assert_eq!(
        changed("budget=9&a.gravity=2&a.label=light&threshold=1", "env", "Point").0,
        "Arm A no longer has gravity=2, its threshold and its label."
    );
    assert_eq!(changed("a.label=plain-es", "a.algo", "ga").1.labels(), ["ga"]);
}

#[test]
fn a_game_without_a_target_has_no_solved_seeds_and_small_scores_keep_their_digits() {
    let ended = |text: &str| {
        let small = "kind=comparison&a.algo=es&b.algo=ga&seeds=2&unit=iterations&checkpoints=1";
        finished(comparison(&format!("{small}&{text}")), 2).findings()
    };
    let conclusion = ended("env=Tag&budget=1&test=2&population=4").conclusion.unwrap();
    assert!(conclusion.contains("no target") && !conclusion.contains("solved"), "{conclusion}");
    let tables = ended("env=PrisonersDilemma&budget=100").tables;
    assert!(tables[0].rows[0][4].to_string().starts_with("-0.0"), "{tables:?}");
}

#[test]
fn no_key_is_lost_to_an_html_entity() {
    // The names that HTML reads without a semicolon: Latin-1's, in order from U+00A0, and four more.
    let latin = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr \
        deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 \
        iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave \
        Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
        Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave \
        eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml \
        divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
    let more = [("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"')];
    let entities: Vec<_> = latin.split(' ').zip('\u{a0}'..).chain(more).collect();
    let pairs = ENVIRONMENTS.iter().flat_map(|env| METHODS.iter().map(move |method| (env, method)));
    let kinds = [LinkKind::Comparison, LinkKind::Robustness];
    let settings = (pairs.flat_map(|(env, method)| {
        table::groups(env, method, &[]).into_iter().flat_map(|(_, settings)| settings)
    }))
    .chain(kinds.into_iter().flat_map(settings_of));
    for key in settings.map(|setting| setting.key).chain(evotab_core::spec::brief::KEYS) {
        for (name, letter) in entities.iter().filter(|(name, _)| key.starts_with(name)) {
            let worn = format!("a=1{letter}{}=2", &key[name.len()..]);
            assert_eq!(
                evotab_core::settings::pairs::Pairs::read(&worn).unwrap().get(key),
                Some("2"),
                "{worn}"
            );
        }
    }
}
