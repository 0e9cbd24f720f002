//! Running the command line.

use serde_json::Value;
use std::process::Command;

pub const EVOTAB: &str = env!("CARGO_BIN_EXE_evotab");

/// The exit status, standard output and standard error.
pub fn evotab(arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(EVOTAB).args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

/// A `policy.json`, with today's words for the observations that earlier releases called speed and spin.
pub fn in_todays_words(policy: &str) -> Value {
    let mut policy: Value = serde_json::from_str(policy).unwrap();
    for name in policy["observation"].as_array_mut().unwrap() {
        let old = name.as_str().unwrap();
        *name = old.replace("speed", "velocity").replace("spin", "angular velocity").into();
    }
    policy
}

pub fn fails(arguments: &[&str], status: i32, cause: &str) {
    let (found, _, message) = evotab(arguments);
    assert!(found == status && message.contains(cause), "{arguments:?}: {found}, {message}");
}

pub fn train_into(spec: &str) -> (tempfile::TempDir, Value) {
    let folder = tempfile::tempdir().unwrap();
    let (status, json, message) =
        evotab(&["train", spec, "--json", "--out", folder.path().to_str().unwrap()]);
    assert_eq!(status, 0, "{message}");
    (folder, serde_json::from_str(&json).unwrap())
}

/// Standard output and standard error.
pub fn succeeds(arguments: &[&str]) -> (String, String) {
    let (status, printed, message) = evotab(arguments);
    assert_eq!(status, 0, "{message}");
    (printed, message)
}

pub fn text(path: &std::path::Path) -> &str {
    path.to_str().unwrap()
}
