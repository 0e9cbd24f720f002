//! `resume` and `export`, as a user runs them.

use crate::common::{EVOTAB, evotab, fails, train_into};
use evotab::{Policy, Run};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const LINKS: &str = include_str!("../fixtures/golden_links.txt");
const MEMBERS: &str = "env=Point&algo=dvd&members=3&population=4&test=5";

/// A run that would go on for hours, once it has saved itself for the first time.
fn start_endless(spec: &str, folder: &Path) -> Child {
    let arguments = [
        "train",
        &format!("{spec}&iterations=10000000"),
        "--threads",
        "1",
        "--out",
        folder.to_str().unwrap(),
    ];
    let mut child = Command::new(EVOTAB).args(arguments).stderr(Stdio::piped()).spawn().unwrap();
    while !folder.join("run.evotab").exists() {
        assert!(child.try_wait().unwrap().is_none(), "{spec} ended by itself");
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

fn assert_resumes_like_an_unbroken_run(spec: &str, folder: &Path) {
    let goal = Run::load(&fs::read(folder.join("run.evotab")).unwrap(), 1).unwrap().iteration() + 4;
    let (status, json, message) =
        evotab(&["resume", folder.to_str().unwrap(), "--iterations", &goal.to_string(), "--json"]);
    assert_eq!(status, 0, "{message}");
    let resumed: Value = serde_json::from_str(&json).unwrap();
    let (other, unbroken) = train_into(&format!("{spec}&iterations={goal}"));
    assert_eq!((&resumed["link"], &resumed["return"]), (&unbroken["link"], &unbroken["return"]));
    assert_eq!(
        fs::read(folder.join("policy.onnx")).unwrap(),
        fs::read(other.path().join("policy.onnx")).unwrap()
    );
}

#[test]
fn every_method_resumes_after_kill_9() {
    for link in LINKS.lines() {
        let settings = link
            .split('&')
            .filter(|part| !["v=", "fp=", "iterations="].iter().any(|key| part.starts_with(key)));
        let (spec, folder) = (settings.collect::<Vec<_>>().join("&"), tempfile::tempdir().unwrap());
        let mut child = start_endless(&spec, folder.path());
        child.kill().unwrap();
        child.wait().unwrap();
        assert_resumes_like_an_unbroken_run(&spec, folder.path());
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_and_says_how_to_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let child = start_endless(MEMBERS, folder.path());
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let reached =
        Run::load(&fs::read(folder.path().join("run.evotab")).unwrap(), 1).unwrap().iteration();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains(&format!("Interrupted at iteration {reached}. `evotab resume"))
    );
    assert_eq!(evotab(&["export", folder.path().to_str().unwrap()]).0, 0);
    assert_resumes_like_an_unbroken_run(MEMBERS, folder.path());
}

#[test]
fn resuming_loses_nothing() {
    let (short, _) = train_into(&format!("{MEMBERS}&iterations=3"));
    let (long, _) = train_into(&format!("{MEMBERS}&iterations=9"));
    let [short, long] = [&short, &long].map(|folder| folder.path().to_str().unwrap());
    let file = format!("{long}/run.evotab");
    let before = fs::read(&file).unwrap();
    fails(&["resume", long, "--iterations", "8"], 2, "at least 9");
    fails(&["resume", short, "--out", long], 2, "up to iteration 9");
    fails(&["export", short, "--format", "json", "--out", &file], 2, "would be lost");
    fails(&["resume", &format!("{long}/policy.json")], 2, "not an .evotab file");
    assert_eq!(fs::read(&file).unwrap(), before);
    fs::write(&file, &before[..before.len() / 2]).unwrap();
    fails(&["resume", long], 2, "cut short or changed");
}

#[test]
fn resuming_leaves_other_files_alone() {
    let (folder, _) = train_into(&format!("{MEMBERS}&iterations=3"));
    let own = folder.path().join("policy.json");
    fs::write(&own, "my notes").unwrap();
    assert_eq!(evotab(&["resume", folder.path().to_str().unwrap(), "--iterations", "5"]).0, 0);
    assert_eq!(fs::read_to_string(own).unwrap(), "my notes");
    assert_eq!(
        Run::load(&fs::read(folder.path().join("run.evotab")).unwrap(), 1).unwrap().iteration(),
        5
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_and_the_link_is_still_printed() {
    let (folder, _) = train_into(&format!("{MEMBERS}&iterations=3"));
    let history = folder.path().join("history.csv");
    fs::remove_file(&history).unwrap();
    std::os::unix::fs::symlink("/dev/full", history).unwrap();
    let (status, text, message) =
        evotab(&["resume", folder.path().to_str().unwrap(), "--iterations", "5"]);
    assert!(
        status == 1
            && message.contains("history.csv: No space left")
            && text.contains("iterations=5"),
        "{message}"
    );
    assert_eq!(
        Run::load(&fs::read(folder.path().join("run.evotab")).unwrap(), 1).unwrap().iteration(),
        5
    );
}

#[test]
fn any_member_and_iteration_is_exported_whether_or_not_it_was_stored() {
    let spec = |iterations| format!("{MEMBERS}&hidden=128x128&horizon=2&iterations={iterations}");
    let ((long, _), (short, _)) = (train_into(&spec(60)), train_into(&spec(7)));
    let [long, short] = [&long, &short].map(|folder| folder.path().to_str().unwrap());
    let export =
        |folder, member| evotab(&["export", folder, "--member", member, "--iteration", "7"]);
    let action = |json: &str| Policy::from_json(json).unwrap().act(&[1.0, 2.0, 3.0, 4.0]).unwrap();
    let (replayed, stored) = (export(long, "2"), export(short, "2"));
    assert!(replayed.2.contains("training up to it again") && stored.2.is_empty());
    assert_eq!(action(&replayed.1), action(&stored.1));
    assert_ne!(action(&export(short, "3").1), action(&stored.1));
    fails(&["export", short, "--member", "4"], 2, "from 1 to 3");
    fails(&["export", short, "--iteration", "8"], 2, "only reached iteration 7");
}

#[test]
fn the_format_follows_the_extension() {
    let (folder, _) = train_into(&format!("{MEMBERS}&bandit=paper&iterations=3"));
    let run = folder.path().to_str().unwrap();
    let starts: [(&str, &[u8]); 6] = [
        ("a.png", b"\x89PNG"),
        ("a.SVG", b"<svg"),
        ("a.csv", b"iteration,"),
        ("a.npy", b"\x93NUMPY"),
        ("a.py", b"# A policy"),
        ("a.json", b"{"),
    ];
    for (name, start) in starts {
        let path = folder.path().join(name);
        assert_eq!(evotab(&["export", run, "--out", path.to_str().unwrap()]).2, "");
        assert!(fs::read(path).unwrap().starts_with(start), "{name}");
    }
    assert!(
        evotab(&["export", run, "--format", "svg", "--chart", "bandit"]).1.contains("reward alone")
    );
    fails(&["export", run, "--format", "svg", "--chart", "coverage"], 2, "no coverage chart");
    fails(&["export", run, "--out", "a.docx"], 2, "must end in");
}

#[test]
fn the_base_url_goes_before_the_link() {
    let (_, text, _) = evotab(&[
        "train",
        &format!("{MEMBERS}&iterations=1"),
        "--base-url",
        "https://example.org/es/",
    ]);
    assert!(text.contains("https://example.org/es/#v=") && text.contains("&env=Point&"));
    fails(&["train", MEMBERS, "--base-url", "example.org"], 2, "https://");
}
