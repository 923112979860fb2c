//! Files that are either whole or absent.

use crate::{Error, Result};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file that appears under its name only once [`finish`](Self::finish) succeeds.
pub struct PendingFile {
    path: PathBuf,
    scratch: BufWriter<NamedTempFile>,
}

/// Starts the names of files that are still being written.
pub const SCRATCH_PREFIX: &str = ".skewbench-";

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self> {
        let folder = folder_of(path);
        let scratch = std::fs::create_dir_all(folder)
            .and_then(|()| {
                // `File::create_new` honours the umask, which tempfile's own files do not. The
                // lock only tells `remove_abandoned` that the writer lives, so it may fail.
                let create =
                    |path: &Path| File::create_new(path).inspect(|file| drop(file.try_lock()));
                tempfile::Builder::new().prefix(SCRATCH_PREFIX).make_in(folder, create)
            })
            .map_err(|cause| Error::writing(path, cause))?;
        Ok(Self { path: path.to_owned(), scratch: BufWriter::with_capacity(1 << 16, scratch) })
    }

    /// Waits for the disk, because NFS reports a full quota only then.
    pub fn finish(self) -> Result<()> {
        let store = || {
            let scratch = self.scratch.into_inner()?;
            scratch.as_file().sync_all()?;
            scratch.persist(&self.path)?;
            sync_folder(folder_of(&self.path))
        };
        store().map_err(|cause| Error::writing(&self.path, cause))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Makes the names in a folder outlast a power cut, on the systems that offer it.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(cause) if matches!(cause.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.scratch.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.scratch.flush()
    }
}

/// Replaces the file at `path` in one step.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    file.write_all(contents.as_ref()).map_err(|cause| Error::writing(path, cause))?;
    file.finish()
}

/// For a folder that is not published yet, and whose publisher waits for the disk once for all its files.
pub fn write_staged(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::create_dir_all(folder_of(path))
        .and_then(|()| std::fs::write(path, contents))
        .map_err(|cause| Error::writing(path, cause))
}

/// With `/` on every system, so that what is stored holds on all.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether both paths lead to one existing file.
pub fn is_same(first: &Path, second: &Path) -> bool {
    first
        .canonicalize()
        .is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}

/// Deletes the scratch files that killed processes left in `folder`.
pub fn remove_abandoned(folder: &Path) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for path in entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX))
        .map(|entry| entry.path())
    {
        if File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            std::fs::remove_file(path).ok();
        }
    }
}
