//! The folder that `--out` fills.

use super::export::{Chart, chart_svg};
use super::files::{self, RUN_FILE};
use super::reporting::{CliResult, Failure};
use evotab_core::export::{TrainedPolicy, history_csv};
use evotab_core::run::Run;
use std::fs;
use std::path::{Path, PathBuf};

const RESULTS: [&str; 6] =
    ["history.csv", "curve.svg", "behaviours.svg", "path.svg", "policy.json", "policy.onnx"];

pub(super) fn is_a_runs(name: &str) -> bool {
    let member = name.strip_prefix("policy-member-").and_then(|rest| rest.strip_suffix(".json"));
    name == RUN_FILE || RESULTS.contains(&name) || member.is_some_and(|it| it.parse::<u8>().is_ok())
}

/// The files in a folder that a run would write.
fn run_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let ours = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_a_runs));
    ours.map(|entry| entry.path()).collect()
}

/// Whether it has the results of a run that once finished.
pub(super) fn has_results(folder: &Path) -> bool {
    run_files(folder).iter().any(|path| !path.ends_with(RUN_FILE))
}

/// Fails before any training if work in the folder would be lost.
pub(super) fn prepare(folder: &Path, run: &Run, force: bool) -> CliResult {
    let shown = folder.display();
    let present = run_files(folder);
    super::overwrite::require_ours(&present, force)?;
    if force || present.is_empty() {
        // What this run does not write again would pass for part of it.
        return present.iter().try_for_each(|path| files::remove(path));
    }
    let earlier = files::read_run(&folder.join(RUN_FILE), 1).ok();
    Err(Failure::BadInput(match earlier.filter(|earlier| earlier.spec.is_same_run(&run.spec)) {
        Some(earlier) if earlier.iteration() <= run.iteration() => return Ok(()),
        Some(earlier) => format!(
            "{shown} holds this run up to iteration {}. Go on with `evotab resume {shown}`, or add --force to start again.",
            earlier.iteration()
        ),
        None => {
            format!("{shown} holds another run's files. Choose another folder, or add --force.")
        }
    }))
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
    let mut files = Vec::new();
    if let Some(evaluation) = run.evaluation() {
        let best = run.exported(&evaluation.best);
        files.push(("policy.json".to_owned(), best.to_json().into_bytes()));
        files.push(("policy.onnx".to_owned(), best.to_onnx()));
        files.push(("history.csv".to_owned(), history_csv(&run.history).into_bytes()));
        files.push(("curve.svg".to_owned(), chart_svg(run, Chart::Curve)?.into_bytes()));
        if run.seeks_diversity() {
            files.push((
                "behaviours.svg".to_owned(),
                chart_svg(run, Chart::Behaviours)?.into_bytes(),
            ));
        }
        if let Ok(path) = chart_svg(run, Chart::Path) {
            files.push(("path.svg".to_owned(), path.into_bytes()));
        }
        for kept in evaluation.members.iter().filter(|_| evaluation.members.len() > 1) {
            files.push((
                format!("policy-member-{}.json", kept.member + 1),
                run.exported(kept).to_json().into_bytes(),
            ));
        }
    }
    files.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))
}
