//! Reading a user's file with a clear error, and writing one so that it is whole or absent.

use super::reporting::{CliResult, Failure, refuse};
use super::study_folder;
use evotab_core::run::Run;
use evotab_session::native::blame;
use evotab_session::native::overwrite::{Contents, is_free, is_users, replace};
pub(super) use evotab_session::native::run_folder::RUN_FILE;
use evotab_text::error::Result;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const LARGEST: u64 = 4 << 30;

/// A folder stands for the run in it.
pub(super) fn named(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(RUN_FILE) } else { path.to_owned() }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    if path.ends_with(RUN_FILE)
        && !path.exists()
        && let Some(folder) = path.parent().filter(|it| study_folder::is_one(it))
    {
        let why = "This folder holds a study and not a run. Give it to evotab compare or evotab robustness.";
        return Err(blame(folder, why));
    }
    let mut bytes = Vec::new();
    let size = File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
    if size.map_err(|error| blame(path, error))? as u64 > LARGEST {
        return Err(blame(path, "This is over 4 GiB, more than any run."));
    }
    Ok(bytes)
}

pub(super) fn read_run(path: &Path, threads: usize) -> Result<Run> {
    Run::load(&read(path)?, threads).map_err(|error| blame(path, error))
}

/// Refuses to write where somebody's work would be lost.
fn refuse_to_replace(path: Option<&Path>, force: bool) -> CliResult {
    let Some(path) = path.filter(|_| !force) else { return Ok(()) };
    refuse(format!(
        "{} exists, and is no earlier export of this kind. Move it, choose another --out, or add \
         --force to replace it.",
        path.display()
    ))
}

pub(super) fn require_free(path: Option<&Path>, new: Option<Contents>, force: bool) -> CliResult {
    refuse_to_replace(path.filter(|path| !is_free(path, new)), force)
}

/// For the files in a run's or a study's folder that have our names, and so will be replaced.
pub(super) fn require_ours(paths: &[PathBuf], force: bool) -> CliResult {
    refuse_to_replace(paths.iter().map(PathBuf::as_path).find(|path| is_users(path)), force)
}

/// The paths in a folder whose names pass this test. A folder that cannot be read has none.
pub(super) fn in_folder(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| is_wanted(&entry.file_name().to_string_lossy()));
    wanted.map(|entry| entry.path()).collect()
}

fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> CliResult {
    replace(path, fill)
        .map_err(|error| Failure::Failed(format!("Cannot write {}: {error}.", path.display())))
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> CliResult {
    write_with(path, |file| file.write_all(bytes))
}

pub(super) fn write_run(path: &Path, run: &Run) -> CliResult {
    write_with(path, |file| run.save_to(file))
}

/// Removes the `.NAME.XXXXXX` that a kill leaves in the middle of a write. It needs the lock.
pub(super) fn sweep(folder: &Path, is_ours: impl Fn(&str) -> bool) {
    let is_litter = |name: &str| {
        let (name, mark) = name.strip_prefix('.')?.rsplit_once('.')?;
        let all = |is: fn(&u8) -> bool| mark.as_bytes().iter().all(is);
        // A person's `.backup` or `.261229` is not random.
        let is_random = all(u8::is_ascii_alphanumeric) && !all(u8::is_ascii_lowercase);
        (mark.len() == 6 && is_random && !all(u8::is_ascii_digit) && is_ours(name)).then_some(())
    };
    for path in in_folder(folder, |name| is_litter(name).is_some()) {
        _ = std::fs::remove_file(path);
    }
}

pub(super) fn make_folder(path: &Path) -> CliResult {
    std::fs::create_dir_all(path).map_err(|error| {
        Failure::BadInput(format!("Cannot make the folder {}: {error}.", path.display()))
    })
}

pub(super) fn remove(path: &Path) -> CliResult {
    std::fs::remove_file(path)
        .map_err(|error| Failure::Failed(format!("Cannot remove {}: {error}.", path.display())))
}
