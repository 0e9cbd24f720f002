//! Reading a user's file with a clear error, and writing one so that it is whole or absent.

use super::reporting::{CliResult, Failure};
use atomic_write_file::AtomicWriteFile;
use evotab_core::run::Run;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub(super) const RUN_FILE: &str = "run.evotab";
const LARGEST: u64 = 4 << 30;

pub(super) fn blame(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::BadInput(format!("{}: {cause}", path.display()))
}

/// A folder stands for the run in it.
pub(super) fn named(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(RUN_FILE) } else { path.to_owned() }
}

pub(super) fn read(path: &Path) -> CliResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
    if size.map_err(|error| blame(path, error))? as u64 > LARGEST {
        return Err(blame(path, "This is over 4 GiB, more than any run."));
    }
    Ok(bytes)
}

pub(super) fn read_run(path: &Path, threads: usize) -> CliResult<Run> {
    Run::load(&read(path)?, threads).map_err(|error| blame(path, error))
}

/// If it fails, an earlier file is as it was.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    match std::fs::metadata(path) {
        // A pipe or a device must be written to, not replaced.
        Ok(existing) if !existing.is_file() => File::create(path).and_then(|mut it| fill(&mut it)),
        _ => {
            // A symbolic link stays, and the file that it names is replaced.
            let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
            fill(&mut file).and_then(|()| file.commit())
        }
    }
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
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().and_then(is_litter).is_some() {
            _ = std::fs::remove_file(entry.path());
        }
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
