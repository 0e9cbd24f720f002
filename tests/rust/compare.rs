//! `evotab compare`: one result, however the work is divided.

use crate::common::{EVOTAB, evotab, fails, succeeds, text};
use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The browser tests train it too.
const GOLDEN: &str = include_str!("../fixtures/golden_comparison.txt");
const GOLDEN_SUMMARY: &str = include_str!("../fixtures/golden_comparison.csv");
const SMALL: [&str; 7] = [
    "compare",
    "env=CartPole&algo=ars&test=8",
    "env=CartPole&algo=es&test=8",
    "--seeds",
    "3",
    "--steps",
    "2e4",
];

fn assert_golden(printed: &str, folder: &Path) {
    assert!(printed.ends_with(GOLDEN), "{printed}");
    assert_eq!(fs::read_to_string(folder.join("summary.csv")).unwrap(), GOLDEN_SUMMARY);
}

#[test]
fn the_golden_comparison_is_verified_and_a_false_one_is_not() {
    assert!(succeeds(&["verify", GOLDEN, "--threads", "3"]).0.starts_with("Verified"));
    let other = format!("{}0123456789abcdef", &GOLDEN.trim()[..GOLDEN.trim().len() - 16]);
    fails(&["verify", &other], 1, "came out differently");
    fails(&["verify", &GOLDEN.replace("seeds=6", "seeds=5")], 1, "edited");
}

#[test]
fn json_has_one_object_for_each_spec() {
    let (printed, _) = succeeds(&[&SMALL[..], &["--json", "--label", "Ours"]].concat());
    let arms: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(arms.iter().map(|arm| &arm["label"]).collect::<Vec<_>>(), ["Ours", "es"]);
    assert_eq!(arms[1]["seeds"].as_array().unwrap().len(), 3);
    succeeds(&["verify", arms[0]["link"].as_str().unwrap()]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_comparison_goes_on_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["compare", GOLDEN, "--out", text(folder.path())];
    // More seeds than it can finish, of which the golden ones come first.
    let mut long = Command::new(EVOTAB);
    long.args(arguments).args(["--seeds", "1000", "--threads", "1"]).stderr(Stdio::piped());
    let long = long.spawn().unwrap();
    let runs = || fs::read_dir(folder.path().join("runs")).into_iter().flatten().flatten();
    while runs().count() < 3 {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    Command::new("kill").args(["-INT", &long.id().to_string()]).status().unwrap();
    let stopped = long.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("Interrupted with"));
    assert_eq!(stopped.status.code(), Some(1));

    let (printed, message) = succeeds(&arguments);
    assert!(message.contains("runs are already finished"), "{message}");
    assert_golden(&printed, folder.path());
}

#[test]
fn gnu_parallel_gives_the_same_result() {
    if std::env::var_os("CI").is_none()
        && Command::new("parallel").arg("--version").output().is_err()
    {
        return eprintln!("Skipped: GNU parallel is not installed.");
    }
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("it's a study");
    let train_jobs = |expected: usize| {
        let (jobs, _) = succeeds(&["compare", GOLDEN, "--jobs", "--out", text(&folder)]);
        assert_eq!(jobs.lines().count(), expected);
        let mut parallel = Command::new("parallel").stdin(Stdio::piped()).spawn().unwrap();
        parallel.stdin.take().unwrap().write_all(jobs.as_bytes()).unwrap();
        assert!(parallel.wait().unwrap().success());
    };
    train_jobs(18);
    fails(&["compare", text(&folder), "--merge"], 1, "runs on fresh seeds are missing");
    train_jobs(6);
    assert_golden(&succeeds(&["compare", text(&folder), "--merge"]).0, &folder);
}

#[test]
fn merging_names_what_is_missing_and_what_does_not_belong() {
    let scratch = tempfile::tempdir().unwrap();
    let [home, first, foreign] = ["home", "first", "foreign"].map(|name| scratch.path().join(name));
    let with = |more: &[&str]| evotab(&[&SMALL[..], more].concat());
    with(&["--out", text(&first)]);
    with(&["--only", "a-1", "--checkpoints", "5", "--out", text(&foreign)]);
    let mut runs: Vec<_> =
        fs::read_dir(first.join("runs")).unwrap().map(|run| run.unwrap().path()).collect();
    runs.sort();
    fs::write(&runs[1], "{").unwrap();
    fs::remove_file(&runs[5]).unwrap();

    let (status, _, message) =
        with(&["--out", text(&home), "--merge", text(&first), text(&foreign)]);
    assert_eq!(status, 1);
    for part in ["These runs are missing: a-2 and b-3.", "damaged", "checkpoints=5", text(&foreign)]
    {
        assert!(message.contains(part), "{message}");
    }
    let (_, printed, message) = with(&["--out", text(&home)]);
    assert!(message.contains("4 of 6 runs are already finished"), "{message}");
    assert_eq!(printed, with(&[]).1);
}

#[test]
fn bad_input_is_refused_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    succeeds(&[&SMALL[..], &["--out", text(folder.path())]].concat());
    let one = ["compare", "env=CartPole"];
    for (more, cause) in [
        (&["--out", text(folder.path())][..], "another study's files"),
        (&["--seeds", "many"], "seeds must be"),
        (&["--sweep", "sigma=0.1"], "at least two values"),
        (&["--sweep", "sigmaa=1,2"], "Did you mean sigma?"),
        (&["--jobs"], "needs --out"),
        (&["--merge", "no/such/folder"], "no/such/folder"),
        (&["--only", "b-1", "--out", text(folder.path())], "has no run \"b-1\""),
    ] {
        fails(&[&one[..], more].concat(), 2, cause);
    }
    fails(&["compare", text(folder.path()), "--seeds", "5", "--merge"], 1, "missing");
    assert!(folder.path().join("report.md").exists());
    fs::write(folder.path().join("summary.md"), "mine").unwrap();
    succeeds(&["compare", text(folder.path()), "--title", "Other"]);
    assert!(folder.path().join("summary.md").exists());
}

#[test]
fn a_png_has_the_width_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let spec = "env=CartPole&iterations=1&population=2&test=2";
    crate::common::succeeds(&[
        "compare",
        spec,
        "--seeds",
        "1",
        "--out",
        crate::common::text(folder.path()),
    ]);
    let png = std::fs::read(folder.path().join("figure.png")).unwrap();
    let number = |at: usize| f64::from(u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
    assert_eq!(&png[37..41], b"pHYs");
    assert!((1000.0 * number(16) / number(41) - 85.0).abs() < 0.1);
}
