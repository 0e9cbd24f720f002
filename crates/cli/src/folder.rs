//! The folder that `--out` fills.

use super::files::{self, RUN_FILE};
use super::reporting::{CliResult, refuse};
use evotab_core::export::{TrainedPolicy, history_csv};
use evotab_core::run::Run;
use evotab_session::run::chart;
use std::fs;
use std::path::Path;

const RESULTS: [&str; 6] =
    ["history.csv", "curve.svg", "behaviours.svg", "path.svg", "policy.json", "policy.onnx"];

pub(super) fn is_a_runs(name: &str) -> bool {
    let member = name.strip_prefix("policy-member-").and_then(|rest| rest.strip_suffix(".json"));
    name == RUN_FILE || RESULTS.contains(&name) || member.is_some_and(|it| it.parse::<u8>().is_ok())
}

/// Whether it has the results of a run that once finished.
pub(super) fn has_results(folder: &Path) -> bool {
    files::in_folder(folder, is_a_runs).iter().any(|path| !path.ends_with(RUN_FILE))
}

/// Fails before any training if work in the folder would be lost.
pub(super) fn prepare(folder: &Path, run: &Run, force: bool) -> CliResult {
    let shown = folder.display();
    let present = files::in_folder(folder, is_a_runs);
    files::require_ours(&present, force)?;
    if force || present.is_empty() {
        // What this run does not write again would pass for part of it.
        return present.iter().try_for_each(|path| files::remove(path));
    }
    let earlier = files::read_run(&folder.join(RUN_FILE), 1).ok();
    refuse(match earlier.filter(|earlier| earlier.spec.is_same_run(&run.spec)) {
        Some(earlier) if earlier.iteration() <= run.iteration() => return Ok(()),
        Some(earlier) => format!(
            "{shown} holds this run up to iteration {}. Go on with `evotab resume {shown}`, or add --force to start again.",
            earlier.iteration()
        ),
        None => {
            format!("{shown} holds another run's files. Choose another folder, or add --force.")
        }
    })
}

/// Whether the results in a folder, if it has any, are this run's.
pub(super) fn belongs_to(folder: &Path, run: &Run) -> bool {
    let policy = fs::read_to_string(folder.join("policy.json")).ok();
    let policy = policy.and_then(|text| TrainedPolicy::from_json(&text).ok());
    policy.is_some_and(|policy| policy.is_from(&run.spec)) || !has_results(folder)
}

/// Writes the run, and if it is finished its results.
pub(super) fn save(folder: &Path, run: &Run) -> CliResult {
    files::write_run(&folder.join(RUN_FILE), run)?;
    let Some(evaluation) = run.evaluation() else { return Ok(()) };
    let write = |name: &str, bytes: &[u8]| files::write(&folder.join(name), bytes);
    let best = run.exported(&evaluation.best);
    write("policy.json", best.to_json().as_bytes())?;
    write("policy.onnx", &best.to_onnx())?;
    write("history.csv", history_csv(&run.history).as_bytes())?;
    write("curve.svg", chart(run, "curve")?.as_bytes())?;
    if run.seeks_diversity() {
        write("behaviours.svg", chart(run, "behaviours")?.as_bytes())?;
    }
    if let Ok(path) = chart(run, "path") {
        write("path.svg", path.as_bytes())?;
    }
    for kept in evaluation.members.iter().filter(|_| evaluation.members.len() > 1) {
        let name = format!("policy-member-{}.json", kept.member + 1);
        write(&name, run.exported(kept).to_json().as_bytes())?;
    }
    Ok(())
}
