//! What the releases made still opens as it is, and gives the results that were recorded then.
//! docs/same-bits.md describes the folder.

use crate::common::{EVOTAB, in_todays_words, succeeds, text};
use evotab::{Policy, Run};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const BROKEN: &str = "A released result changed. Change the code, never the fixture";

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn objects(lines: &str) -> Vec<Value> {
    let objects = lines.lines().filter(|line| line.starts_with('{'));
    objects.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn records(name: &str) -> Vec<Value> {
    let records = objects(&fs::read_to_string(released(name)).unwrap());
    assert!(!records.is_empty());
    records
}

fn word<'a>(record: &'a Value, key: &str) -> &'a str {
    record[key].as_str().unwrap()
}

fn list<'a>(record: &'a Value, key: &str) -> &'a [Value] {
    record[key].as_array().unwrap()
}

/// A later release may add fields, and spell out more settings in a link.
fn holds(found: &Value, recorded: &Value) -> bool {
    match (found, recorded) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .filter(|(key, _)| !["link", "file"].contains(&key.as_str()))
            .all(|(key, value)| holds(&found[key], value)),
        (Value::Array(found), Value::Array(recorded)) => {
            found.len() == recorded.len() && found.iter().zip(recorded).all(|(a, b)| holds(a, b))
        }
        _ => found == recorded,
    }
}

#[track_caller]
fn assert_holds(found: &Value, recorded: &Value) {
    assert!(holds(found, recorded), "{BROKEN}.\nrecorded {recorded}\nfound    {found}");
}

/// Training is always as it was. Only a run that names a correction may have another score.
#[track_caller]
fn assert_trains_as_it_did(found: &Value, recorded: &Value) {
    let mut recorded = recorded.clone();
    if found.get("correction").is_some() {
        recorded.as_object_mut().unwrap().retain(|key, _| !["return", "solved"].contains(&&**key));
    }
    assert_holds(found, &recorded);
}

fn verified(link: &str) -> Vec<Value> {
    objects(&succeeds(&["verify", link, "--json", "--threads", "1"]).0)
}

#[test]
fn a_link_of_every_task_and_method_verifies() {
    for record in [records("links.jsonl"), records("later-links.jsonl")].concat() {
        assert_trains_as_it_did(&verified(word(&record, "link"))[0], &record);
    }
}

#[test]
fn a_key_that_a_link_lacks_still_has_its_default() {
    for record in records("short-links.jsonl") {
        assert_trains_as_it_did(&verified(word(&record, "link"))[0], &record);
    }
}

#[test]
fn a_study_verifies_or_names_a_correction_and_its_folder_needs_no_training() {
    for record in records("studies.jsonl") {
        match crate::common::evotab(&["verify", word(&record, "link"), "--json"]) {
            (0, printed, _) => assert_holds(&json!(objects(&printed)), &record["arms"]),
            (_, _, message) => assert!(message.contains("best policy is now chosen"), "{message}"),
        }
        if let Some(command) = record["folder"].as_str() {
            let (folder, copy) = (released(command), tempfile::tempdir().unwrap());
            let arguments =
                [command, text(&folder), "--json", "--out", text(copy.path()), "--merge"];
            assert_holds(&json!(objects(&succeeds(&arguments).0)), &record["arms"]);
        }
    }
}

#[test]
fn every_methods_saved_run_goes_on_to_the_same_bits() {
    for record in records("saved-runs.jsonl") {
        let mut run = Run::load(&fs::read(released(word(&record, "file"))).unwrap(), 2).unwrap();
        assert_eq!(run.iteration(), 2);
        run.set_iterations(record["iterations"].as_u64().unwrap() as u32).unwrap();
        let mut found = json!(run.finish());
        // Every such run names the correction, but only this one's best policy is changed by it.
        if word(&record, "file") != "trpo.evotab" {
            found.as_object_mut().unwrap().remove("correction");
        }
        assert_trains_as_it_did(&found, &record);
    }
}

#[test]
fn a_saved_policy_acts_as_it_did_and_is_still_its_runs() {
    for record in records("policies.jsonl") {
        let (name, seed) = (word(&record, "file"), record["seed"].to_string());
        let steps = objects(&succeeds(&["rollout", text(&released(name)), "--seed", &seed]).0);
        assert_eq!(steps.len(), record["steps"]);
        assert_holds(&steps[steps.len() - 1], &record["last"]);

        let file = fs::read(released(&name.replace(".policy.json", ".evotab"))).unwrap();
        let mut run = Run::load(&file, 1).unwrap();
        run.finish();
        let saved = Policy::from_json(&fs::read_to_string(released(name)).unwrap()).unwrap();
        let own = objects(&run.best_policy().unwrap().to_json());
        let mut saved = in_todays_words(&saved.to_json());
        saved["version"] = 4.into();
        assert_holds(&own[0], &saved);
    }
}

#[test]
fn a_script_of_every_command_and_flag_does_what_it_did() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(released("class.csv"), folder.path().join("class.csv")).unwrap();
    for (line, record) in (1..).zip(records("commands.jsonl")) {
        let arguments = list(&record, "arguments").iter().map(|it| it.as_str().unwrap());
        let output = Command::new(EVOTAB).args(arguments).current_dir(&folder).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(json!(output.status.code()), record["status"], "{record}: {message}");
        for file in list(&record, "files") {
            assert!(folder.path().join(file.as_str().unwrap()).exists(), "{file} is missing");
        }
        let last = objects(&String::from_utf8_lossy(&output.stdout)).pop().unwrap_or_default();
        let mut recorded = record["last"].clone();
        // The better choice of a best policy has changed the scores of these lines' studies.
        if (21..=23).contains(&line) {
            recorded.as_object_mut().unwrap().retain(|key, _| key == "solved");
        }
        assert_holds(&last, &recorded);
        for key in list(&record, "keys") {
            assert!(last.get(key.as_str().unwrap()).is_some(), "{key} is missing from {last}");
        }
    }
}

#[test]
fn a_class_list_gets_the_marks_that_it_got() {
    /// The lines of the fixture whose names and links are on separate lines.
    const REFUSED: [usize; 5] = [4, 15, 26, 27, 28];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("class.csv");
    for (line, record) in (1..).zip(records("class-lists.jsonl")) {
        fs::write(&path, word(&record, "list")).unwrap();
        let (_, printed, message) =
            crate::common::evotab(&["verify", word(&record, "assignment"), text(&path), "--json"]);
        let is_right = if REFUSED.contains(&line) {
            printed.is_empty() && message.contains("Put each student on one row")
        } else {
            holds(&json!(objects(&printed)), &record["marks"])
        };
        assert!(is_right, "{record}\n{printed}{message}");
    }
}

#[test]
fn a_rust_program_prints_what_it_printed() {
    let recorded = fs::read_to_string(released("program.rs.txt")).unwrap();
    assert_eq!(
        released_program::transcript().unwrap(),
        recorded.lines().collect::<Vec<_>>(),
        "{BROKEN}"
    );
}
