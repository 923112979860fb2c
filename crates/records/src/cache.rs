//! Finished cells, by a hash of everything that went into them.
//!
//! Each process appends to files of its own, a checksummed line per cell. So runs never wait for
//! each other, and a torn or corrupt line costs that cell alone.

mod prune;

pub use prune::Pruned;

use crate::Outcome;
use base::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The folder that holds this format's files.
const FORMAT: &str = "v1";
/// Runs share a lock on this file, and pruning needs it alone.
const LOCK: &str = "lock";
const MOST_OPEN_FILES: usize = 100;
/// Waiting for the disk after each cell would take longer than many cells do.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub u128);

impl Key {
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        Self(u128::from_le_bytes(
            *blake3::hash(content.as_ref()).as_bytes().first_chunk().expect("32 bytes"),
        ))
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Failure {
    cause: String,
}

impl Failure {
    fn key(cell: Key) -> Key {
        Key::of(format!("failure of {cell}"))
    }
}

#[derive(Clone, Copy)]
struct Place {
    file: u32,
    length: u32,
    offset: u64,
}

/// The file that this process adds to for one data set.
struct OwnFile {
    number: u32,
    length: u64,
    /// Open while it has lines that the disk has not confirmed.
    unsynced: Option<File>,
}

pub struct Cache {
    root: PathBuf,
    /// Holds a subfolder for each data set, named by its checksum.
    folder: PathBuf,
    files: Vec<PathBuf>,
    places: HashMap<Key, Place>,
    own_files: HashMap<String, OwnFile>,
    readers: HashMap<u32, File>,
    unsynced_files: usize,
    synced: Instant,
    shared_lock: Option<File>,
}

impl Cache {
    /// Indexes the cells of the data sets with these checksums, so a run reads only what it can use.
    pub fn open<'a>(folder: &Path, datasets: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut cache = Self {
            root: folder.to_owned(),
            folder: folder.join(FORMAT),
            files: Vec::new(),
            places: HashMap::new(),
            own_files: HashMap::new(),
            readers: HashMap::new(),
            unsynced_files: 0,
            synced: Instant::now(),
            shared_lock: None,
        };
        cache.share();
        for dataset in datasets {
            let subfolder = cache.folder.join(dataset);
            let entries = match fs::read_dir(&subfolder) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                entries => entries.map_err(|cause| Error::reading(&subfolder, cause))?,
            };
            for path in entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()) {
                cache.index(&path).map_err(|cause| Error::reading(&path, cause))?;
            }
        }
        Ok(cache)
    }

    /// Keeps pruning away while this lives. A run needs no lock, so it goes on if there is none.
    fn share(&mut self) {
        if self.shared_lock.is_none() && self.folder.exists() {
            let path = self.root.join(LOCK);
            File::create_new(&path).ok();
            self.shared_lock = File::open(path).ok().filter(|file| file.lock_shared().is_ok());
        }
    }

    fn index(&mut self, path: &Path) -> io::Result<()> {
        let file = self.files.len() as u32;
        let mut offset = 0;
        self.files.push(path.to_owned());
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            let line = line?;
            if let Some(Record { start, key, .. }) = find_record(&line) {
                self.places.insert(
                    key,
                    Place {
                        file,
                        length: (line.len() - start) as u32,
                        offset: offset + start as u64,
                    },
                );
            }
            offset += line.len() as u64 + 1;
        }
        Ok(())
    }

    pub fn contains(&self, key: Key) -> bool {
        self.places.contains_key(&key)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.places.keys().copied()
    }

    pub fn get(&mut self, key: Key) -> Result<Outcome> {
        self.get_record(key)
    }

    /// Why a cell failed when it was last tried. It still counts as missing, since the cause may be gone.
    pub fn failure(&mut self, key: Key) -> Option<String> {
        self.get_record(Failure::key(key)).ok().map(|Failure { cause }| cause)
    }

    fn get_record<T: DeserializeOwned>(&mut self, key: Key) -> Result<T> {
        let Some(&place) = self.places.get(&key) else {
            return Err(Error::Failed(format!("cell {key} is not in the cache")));
        };
        let line = self.read(place);
        let record =
            line.ok().and_then(|line| serde_json::from_slice(find_record(&line)?.json).ok());
        record.ok_or_else(|| {
            Error::Failed(format!(
                "{} changed during the run; run again",
                self.files[place.file as usize].display()
            ))
        })
    }

    fn read(&mut self, place: Place) -> io::Result<Vec<u8>> {
        if !self.readers.contains_key(&place.file) {
            if self.readers.len() >= MOST_OPEN_FILES {
                self.readers.clear();
            }
            self.readers.insert(place.file, File::open(&self.files[place.file as usize])?);
        }
        let mut reader = &self.readers[&place.file];
        let mut line = vec![0; place.length as usize];
        reader.seek(SeekFrom::Start(place.offset))?;
        reader.read_exact(&mut line).map(|()| line)
    }

    /// Other processes on this machine see the cell at once. Call [`sync`](Self::sync) after the last.
    pub fn put(&mut self, dataset: &str, key: Key, outcome: &Result<Outcome>) -> Result<()> {
        let appended = match outcome {
            Ok(outcome) => self.append(dataset, key, outcome),
            Err(error) => {
                self.append(dataset, Failure::key(key), &Failure { cause: error.to_string() })
            }
        };
        appended.map_err(|cause| {
            // The file may end in a torn line now.
            self.own_files.remove(dataset);
            Error::writing(&self.folder.join(dataset), cause)
        })?;
        if self.synced.elapsed() > SYNC_INTERVAL || self.unsynced_files > MOST_OPEN_FILES {
            self.sync()?;
        }
        Ok(())
    }

    /// Waits for the disk. Only now does NFS report a full quota, and show cells to other machines.
    pub fn sync(&mut self) -> Result<()> {
        for own in self.own_files.values_mut() {
            if let Some(file) = own.unsynced.take() {
                let path = &self.files[own.number as usize];
                file.sync_all().map_err(|cause| Error::writing(path, cause))?;
            }
        }
        self.unsynced_files = 0;
        self.synced = Instant::now();
        Ok(())
    }

    fn append(&mut self, dataset: &str, key: Key, record: &impl Serialize) -> io::Result<()> {
        if !self.own_files.contains_key(dataset) {
            self.add_own_file(dataset)?;
        }
        let own = self.own_files.get_mut(dataset).expect("just made");
        let file = match &mut own.unsynced {
            Some(file) => file,
            closed => {
                self.unsynced_files += 1;
                closed.insert(File::options().append(true).open(&self.files[own.number as usize])?)
            }
        };
        let body = format!("{key} {}", serde_json::to_string(record)?);
        let line = format!("{} {body}\n", Key::of(&body));
        file.write_all(line.as_bytes())?;
        let place = Place { file: own.number, length: line.len() as u32 - 1, offset: own.length };
        self.places.insert(key, place);
        own.length += line.len() as u64;
        Ok(())
    }

    fn add_own_file(&mut self, dataset: &str) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        self.share();
        let folder = self.folder.join(dataset);
        fs::create_dir_all(&folder)?;
        let own = OwnFile { number: self.files.len() as u32, length: 0, unsynced: None };
        self.files.push(new_log(&folder)?);
        self.own_files.insert(dataset.to_owned(), own);
        Ok(())
    }
}

/// Creates an empty file under a name that no other process will choose.
fn new_log(folder: &Path) -> io::Result<PathBuf> {
    let created = tempfile::Builder::new()
        .prefix("")
        .rand_bytes(16)
        .suffix(".log")
        .make_in(folder, |path| File::create_new(path))?;
    Ok(created.keep()?.1)
}

/// An intact `checksum key json`.
struct Record<'a> {
    /// Where it begins in its line.
    start: usize,
    key: Key,
    json: &'a [u8],
}

/// The record at the end of a line. A damaged line end joins two, and the second is still good.
fn find_record(line: &[u8]) -> Option<Record<'_>> {
    let hex =
        |digits: &[u8]| u128::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok().map(Key);
    (0..line.len().saturating_sub(66)).find_map(|start| {
        let checksum = &line[start..start + 32];
        let body = &line[start + 33..];
        let is_intact = body[32..34] == *b" {" && hex(checksum)? == Key::of(body);
        is_intact.then_some(Record { start, key: hex(&body[..32])?, json: &body[33..] })
    })
}
