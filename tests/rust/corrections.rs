//! What release 744c9b4 stored of robots and of users' own tasks opens whole. Where a correction
//! changes a result, it says why, and its policy still plays and exports.

use crate::common::{evotab, fails, in_todays_words, succeeds, text};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const EARLIER: &str = "earlier release of evotab";
/// The runs whose training a correction changes, or refuses. All others must reproduce.
const CHANGED: [&str; 6] = [
    "merged-defaults",
    "under-the-floor",
    "seeded-data",
    "wrapper-ppo",
    "write-to-model",
    "top-level-numpy-call",
];

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/744c9b4").join(name)
}

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each with its name and its link.
fn records(file: &str) -> Vec<(String, String, Value)> {
    let all = objects(&fs::read_to_string(released(file)).unwrap());
    assert!(!all.is_empty());
    let word = |record: &Value, key| record[key].as_str().unwrap().to_owned();
    all.into_iter().map(|it| (word(&it, "name"), word(&it, "link"), it)).collect()
}

fn runs() -> Vec<(String, String, Value)> {
    [records("runs.jsonl"), records("more-runs.jsonl")].concat()
}

fn without_weights(link: &str) -> String {
    link.split('&').filter(|it| !it.starts_with("weights=")).collect::<Vec<_>>().join("&")
}

/// A whole number may be written with a point or without.
fn numbers(action: &Value) -> Vec<f64> {
    let each = action.as_array().map_or(std::slice::from_ref(action), Vec::as_slice);
    each.iter().map(|it| it.as_f64().unwrap()).collect()
}

/// What decides a policy's actions, and names its inputs.
fn substance(policy: &str) -> [Value; 5] {
    let policy = in_todays_words(policy);
    ["observation", "filter", "layers", "action", "python"].map(|key| policy[key].clone())
}

#[test]
fn a_link_verifies_unless_a_correction_changes_it_and_then_it_says_so() {
    let mut changed = Vec::new();
    for (name, link, record) in runs() {
        let (status, printed, message) = evotab(&["verify", &without_weights(&link), "--json"]);
        if status == 0 {
            assert_eq!(objects(&printed)[0]["fingerprint"], record["fingerprint"], "{name}");
        } else {
            assert!(message.contains(EARLIER), "{name}: {message}");
            changed.push(name.clone());
        }
        let (status, _, message) = evotab(&["verify", &link]);
        assert!(status == 0 || message.contains(EARLIER), "{name}: {message}");
    }
    assert_eq!(changed, CHANGED);
}

#[test]
fn a_link_that_no_correction_excuses_is_not_excused() {
    let all = runs();
    let link = |name| without_weights(&all.iter().find(|it| it.0 == name).unwrap().1);
    let today = objects(&succeeds(&["train", &link("wrapper-ppo"), "--json"]).0).remove(0);
    let today = today["link"].as_str().unwrap();
    assert!(today.starts_with("v=2&") && succeeds(&["verify", today]).0.starts_with("Verified"));
    for link in [&link("hopper"), today] {
        let (status, _, message) =
            evotab(&["verify", &format!("{}{:016}", &link[..link.len() - 16], 0)]);
        assert!(status == 1 && message.contains("differently") && !message.contains(EARLIER));
    }
    fails(&["verify", &today.replacen("v=2", "v=1", 1)], 1, "was edited");
}

#[test]
fn every_stored_policy_plays_and_exports_as_it_was() {
    for (name, link, record) in runs() {
        let [run, policy] = ["evotab", "policy.json"].map(|it| released(&format!("{name}.{it}")));
        let saved = substance(&fs::read_to_string(&policy).unwrap());
        for stored in [text(&run), text(&policy), &link] {
            assert_eq!(substance(&succeeds(&["export", stored]).0), saved, "{name}");
            let steps = objects(&succeeds(&["rollout", stored, "--seed", "3"]).0);
            if CHANGED.contains(&&*name) {
                assert!(!steps.is_empty(), "{name}");
            } else {
                assert_eq!(steps.len(), record["rollout"]["steps"], "{name}");
                assert_eq!(
                    numbers(&steps[0]["action"]),
                    numbers(&record["rollout"]["action"]),
                    "{name}"
                );
            }
        }
        let history = succeeds(&["export", text(&run), "--format", "csv"]).0;
        assert_eq!(history.lines().count(), 4, "{name}");
    }
}

#[test]
fn a_saved_run_goes_on_to_the_same_bits_or_says_why_it_may_not() {
    let mut refused = Vec::new();
    for (name, _, record) in runs() {
        let folder = tempfile::tempdir().unwrap();
        let (original, copy) =
            (released(&format!("{name}.evotab")), folder.path().join("a.evotab"));
        fs::copy(&original, &copy).unwrap();
        let (status, printed, message) =
            evotab(&["resume", text(&copy), "--iterations", "5", "--json"]);
        if status != 0 {
            assert!(message.contains("cannot be trained"), "{name}: {message}");
            assert_eq!(fs::read(copy).unwrap(), fs::read(original).unwrap());
            refused.push(name);
            continue;
        }
        let summary = objects(&printed).remove(0);
        if CHANGED.contains(&&*name) {
            assert!(message.contains("train it from the start"), "{name}: {message}");
            assert!(summary["correction"].as_str().unwrap().contains(EARLIER));
            // Neither its link nor the file that it is saved to passes for this release's work.
            fails(&["verify", summary["link"].as_str().unwrap()], 1, EARLIER);
            fails(&["verify", text(&copy)], 1, EARLIER);
        } else {
            assert_eq!(summary["fingerprint"], record["after_5"], "{name}");
        }
    }
    assert!(refused.contains(&"write-to-model".to_owned()), "{refused:?}");
    assert!(refused.iter().all(|name| CHANGED.contains(&&**name)), "{refused:?}");
}

#[test]
fn a_study_verifies_or_says_why_not_and_its_folder_needs_no_training() {
    for (name, link, record) in records("studies.jsonl") {
        let (status, _, message) = evotab(&["verify", &link]);
        assert!(status == 0 || message.contains(EARLIER), "{name}: {message}");
        assert!(status != 0 || name != "wrapper", "{name}");
        let Some(folder) = record["folder"].as_str().map(released) else { continue };
        let copy = tempfile::tempdir().unwrap();
        let arguments = ["compare", text(&folder), "--json", "--out", text(copy.path()), "--merge"];
        let arm = objects(&succeeds(&arguments).0).remove(0);
        assert_eq!(arm["fingerprint"], record["fingerprint"], "{name}");
        assert!(arm["link"].as_str().unwrap().starts_with("v=1&"), "{name}");
        assert!(fs::read_to_string(copy.path().join("report.md")).unwrap().contains(EARLIER));
    }
}

#[test]
fn a_study_whose_task_is_refused_opens_and_is_not_trained() {
    let folder = tempfile::tempdir().unwrap();
    let settings = fs::read_to_string(released("robot-study/comparison.txt")).unwrap();
    let fallen = settings.replace("healthy-angle-min=-0.2", "healthy-angle-min=0.1");
    fs::write(folder.path().join("comparison.txt"), fallen).unwrap();
    fails(&["compare", text(folder.path())], 2, "This task cannot be trained");
}

#[test]
fn a_student_is_not_failed_for_a_correction() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("class.csv");
    for (name, link, _) in runs() {
        if ["wrapper-ppo", "write-to-model"].contains(&&*name) {
            fs::write(&list, format!("Name,Link\nAnn,#{link}\n")).unwrap();
            let assignment = "env=Pendulum&horizon=20&test=4&target=-1000&controls=source";
            let printed = evotab(&["verify", assignment, text(&list), "--json"]).1;
            let mark = objects(&printed).remove(0);
            assert!(mark["note"].as_str().unwrap().contains(EARLIER), "{mark}");
            assert_eq!(mark["status"], "outdated", "{mark}");
        }
    }
}
