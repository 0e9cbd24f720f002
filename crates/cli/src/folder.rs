//! The folder that `--out` fills.

use super::files::{self, RUN_FILE};
use super::reporting::{CliResult, refuse};
use evotab_core::export::{Spaces, TrainedPolicy};
use evotab_core::run::Run;
use evotab_session::native::run_folder::{POLICY_FILE, is_a_runs, results};
use std::fs;
use std::path::Path;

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

/// The best policy of the folder's run, as it was when that run last finished.
pub(super) fn policy_in(folder: &Path) -> Option<TrainedPolicy> {
    TrainedPolicy::from_json(&fs::read_to_string(folder.join(POLICY_FILE)).ok()?).ok()
}

/// Whether the results in a folder, if it has any, are this run's.
pub(super) fn belongs_to(folder: &Path, run: &Run) -> bool {
    policy_in(folder).is_some_and(|policy| policy.is_from(&run.spec)) || !has_results(folder)
}

/// What CPython has found out about this run's task, if the Python package wrote the folder.
pub(super) fn spaces_in(folder: &Path, run: &Run) -> Option<Spaces> {
    policy_in(folder).filter(|policy| policy.is_from(&run.spec))?.spaces().cloned()
}

/// Writes the run, and if it is finished its results.
pub(super) fn save(folder: &Path, run: &Run) -> CliResult {
    files::write_run(&folder.join(RUN_FILE), run)?;
    let spaces = run.evaluation().and_then(|_| spaces_in(folder, run));
    for (name, contents) in results(run, spaces.as_ref())? {
        files::write(&folder.join(name), &contents)?;
    }
    Ok(())
}
