//! The files of the folder that `--out` fills.

use crate::run::chart;
use evotab_core::export::{Spaces, history_csv};
use evotab_core::run::Run;
use evotab_text::error::Result;

pub const RUN_FILE: &str = "run.evotab";
pub const POLICY_FILE: &str = "policy.json";
const RESULTS: [&str; 6] =
    ["history.csv", "curve.svg", "behaviours.svg", "path.svg", POLICY_FILE, "policy.onnx"];

pub fn is_a_runs(name: &str) -> bool {
    let member = name.strip_prefix("policy-member-").and_then(|rest| rest.strip_suffix(".json"));
    name == RUN_FILE || RESULTS.contains(&name) || member.is_some_and(|it| it.parse::<u8>().is_ok())
}

/// The names and the contents of the files beside a run. It has none until it is finished.
pub fn results(run: &Run, spaces: Option<&Spaces>) -> Result<Vec<(String, Vec<u8>)>> {
    let Some(evaluation) = run.evaluation() else { return Ok(Vec::new()) };
    let exported = |kept| run.exported(kept).with_spaces(spaces);
    let mut files = Vec::new();
    let mut add = |name: &str, contents: Vec<u8>| files.push((name.to_owned(), contents));
    let best = exported(&evaluation.best);
    add(POLICY_FILE, best.to_json().into());
    add("policy.onnx", best.to_onnx());
    add("history.csv", history_csv(&run.history).into());
    add("curve.svg", chart(run, "curve")?.into());
    if run.seeks_diversity() {
        add("behaviours.svg", chart(run, "behaviours")?.into());
    }
    if let Ok(path) = chart(run, "path") {
        add("path.svg", path.into());
    }
    for kept in evaluation.members.iter().filter(|_| evaluation.members.len() > 1) {
        add(&format!("policy-member-{}.json", kept.member + 1), exported(kept).to_json().into());
    }
    Ok(files)
}
