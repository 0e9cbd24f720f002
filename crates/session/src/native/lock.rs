//! One writer for a folder or a saved run. The system drops a lock when its process dies.

use evotab_text::error::{Error, Result};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

const NAME: &str = ".evotab-lock";

/// Holds a place for as long as it lives.
pub struct Lock(Option<(File, PathBuf)>);

impl Lock {
    pub fn folder(folder: &Path) -> Result<Self> {
        Self::take(folder, folder.join(NAME), File::try_lock)
    }

    /// For the jobs of one study, each of which writes a file of its own.
    pub fn share_of(folder: &Path) -> Result<Self> {
        Self::take(folder, folder.join(NAME), File::try_lock_shared)
    }

    pub fn file(file: &Path) -> Result<Self> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Self::take(file, file.with_file_name(format!("{NAME}-{name}")), File::try_lock)
    }

    fn take(
        place: &Path,
        path: PathBuf,
        lock: fn(&File) -> std::result::Result<(), TryLockError>,
    ) -> Result<Self> {
        let opened = File::options().read(true).append(true).create(true).open(&path);
        // If the place cannot be written, the first save says so.
        let Ok(file) = opened else { return Ok(Self(None)) };
        match lock(&file) {
            Err(TryLockError::WouldBlock) => Err(Error::new(format!(
                "Another evotab is writing to {}. Wait for it to end, or choose another folder.",
                place.display()
            ))),
            // The last holder removed it in this very moment.
            Ok(()) if !path.exists() => Self::take(place, path, lock),
            // Some network file systems have no locks, and work goes on there without one.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self(Some((file, path)))),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let Some((file, path)) = &self.0 else { return };
        _ = file.unlock();
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            _ = fs::remove_file(path);
        }
    }
}
