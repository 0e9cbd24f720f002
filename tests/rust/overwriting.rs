//! No command replaces a file of the user's unasked.

use crate::common::{fails, succeeds, text, train_into};
use std::fs;
use std::path::Path;

const SMALL: &str = "env=CartPole&algo=es&population=2&episodes=1&validation=1&test=1&horizon=5";
const MINE: &str = "# My own work\n";

/// The command must leave the user's file alone, replace it when forced, and then run again.
fn assert_guards(path: &Path, command: &[&str]) {
    fs::write(path, MINE).unwrap();
    fails(command, 2, "--force");
    assert_eq!(fs::read_to_string(path).unwrap(), MINE);
    succeeds(&[command, &["--force"]].concat());
    assert_ne!(fs::read(path).unwrap(), MINE.as_bytes());
    succeeds(command);
}

#[test]
fn an_export_replaces_only_an_earlier_one_of_its_format() {
    let (folder, _) = train_into(&format!("{SMALL}&iterations=2"));
    let run = text(folder.path());
    for format in ["json", "npy", "onnx", "py", "h", "csv", "svg", "png", "pdf"] {
        let path = folder.path().join("heater").with_extension(format);
        assert_guards(&path, &["export", run, "--out", text(&path)]);
    }
    let policy = folder.path().join("policy.json");
    fails(&["export", run, "--format", "py", "--out", text(&policy)], 2, "--force");
    let empty = tempfile::NamedTempFile::new().unwrap();
    succeeds(&["export", run, "--format", "py", "--out", text(empty.path())]);
}

#[test]
fn marks_replace_only_earlier_marks() {
    let (folder, summary) = train_into(&format!("{SMALL}&iterations=1"));
    let [list, marks] = ["class.csv", "grades.csv"].map(|name| folder.path().join(name));
    fs::write(&list, format!("name,link\nAda,{}\n", summary["link"].as_str().unwrap())).unwrap();
    let assignment = format!("{SMALL}&target=1");
    assert_guards(&marks, &["verify", &assignment, text(&list), "--out", text(&marks)]);
}

#[test]
fn a_file_that_was_put_in_a_runs_or_a_studys_folder_is_kept() {
    let (folder, _) = train_into(&format!("{SMALL}&iterations=1"));
    let (run, curve) = (text(folder.path()), folder.path().join("curve.svg"));
    fs::write(&curve, MINE).unwrap();
    fails(&["resume", run, "--iterations", "2"], 2, "curve.svg");
    assert_eq!(fs::read_to_string(&curve).unwrap(), MINE);

    let study = folder.path().join("study");
    let command = ["compare", SMALL, "--seeds", "2", "--steps", "10", "--out", text(&study)];
    succeeds(&command);
    assert_guards(&study.join("report.md"), &command);
}
