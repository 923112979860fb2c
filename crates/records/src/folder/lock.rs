//! One writer at a time in a results folder.

use same_file::Handle;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Not with the prefix of scratch files, which any command may sweep away.
const FILE: &str = ".skewbench.lock";

/// Its file exists only while it is held, or after a kill.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits for any other writer.
    pub fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE);
        loop {
            fs::create_dir_all(folder)?;
            let file = File::options().append(true).read(true).create(true).open(&path)?;
            // Some cluster file systems have no locks. Checksums still reveal a collision there.
            let is_locked = file.lock().is_ok();
            let held = Handle::from_file(file)?;
            // The writer that we waited for has deleted the file that we locked.
            if !is_locked || Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
