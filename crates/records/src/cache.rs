//! Finished cells, by a hash of everything that went into them.
//!
//! Each process appends to files of its own, a checksummed line per cell. So there are no locks,
//! which NFS could break, and a torn or corrupt line costs that cell alone.

use crate::Outcome;
use base::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The folder that holds this format's files.
const FORMAT: &str = "v1";
const MOST_OPEN_FILES: usize = 100;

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

pub struct Cache {
    folder: PathBuf,
    files: Vec<PathBuf>,
    places: HashMap<Key, Place>,
    /// Per shelf, this process's file and its length.
    own_files: HashMap<String, (u32, u64)>,
    readers: HashMap<u32, File>,
}

impl Cache {
    /// Indexes the given shelves. There is one per data set, so a run reads only what it can use.
    pub fn open<'a>(folder: &Path, shelves: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let (places, own_files, readers) = Default::default();
        let mut cache =
            Self { folder: folder.join(FORMAT), files: Vec::new(), places, own_files, readers };
        for shelf in shelves {
            let shelf = cache.folder.join(shelf);
            let entries = match fs::read_dir(&shelf) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                entries => entries.map_err(|cause| Error::reading(&shelf, cause))?,
            };
            for path in entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()) {
                cache.index(&path).map_err(|cause| Error::reading(&path, cause))?;
            }
        }
        Ok(cache)
    }

    fn index(&mut self, path: &Path) -> io::Result<()> {
        let (file, mut offset) = (self.files.len() as u32, 0);
        self.files.push(path.to_owned());
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            let line = line?;
            if let Some((start, key, _)) = find_record(&line) {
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

    fn get_record<Record: DeserializeOwned>(&mut self, key: Key) -> Result<Record> {
        let Some(&place) = self.places.get(&key) else {
            return Err(Error::Failed(format!("cell {key} is not in the cache")));
        };
        let line = self.read(place);
        let record = line.ok().and_then(|line| serde_json::from_slice(find_record(&line)?.2).ok());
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
        let (mut reader, mut line) = (&self.readers[&place.file], vec![0; place.length as usize]);
        reader.seek(SeekFrom::Start(place.offset))?;
        reader.read_exact(&mut line).map(|()| line)
    }

    pub fn put(&mut self, shelf: &str, key: Key, outcome: &Result<Outcome>) -> Result<()> {
        let appended = match outcome {
            Ok(outcome) => self.append(shelf, key, outcome),
            Err(error) => {
                self.append(shelf, Failure::key(key), &Failure { cause: error.to_string() })
            }
        };
        appended.map_err(|cause| {
            // The file may end in a torn line now.
            self.own_files.remove(shelf);
            Error::writing(&self.folder.join(shelf), cause)
        })
    }

    fn append(&mut self, shelf: &str, key: Key, record: &impl Serialize) -> io::Result<()> {
        if !self.own_files.contains_key(shelf) {
            let folder = self.folder.join(shelf);
            fs::create_dir_all(&folder)?;
            let created = tempfile::Builder::new()
                .prefix("")
                .rand_bytes(16)
                .suffix(".log")
                .make_in(folder, |path| File::create_new(path))?;
            self.own_files.insert(shelf.to_owned(), (self.files.len() as u32, 0));
            self.files.push(created.keep()?.1);
        }
        let (file, length) = self.own_files.get_mut(shelf).expect("just made");
        let body = format!("{key} {}", serde_json::to_string(record)?);
        let line = format!("{} {body}\n", Key::of(&body));
        // Closing after each line is what makes NFS show it to other machines.
        File::options()
            .append(true)
            .open(&self.files[*file as usize])?
            .write_all(line.as_bytes())?;
        self.places
            .insert(key, Place { file: *file, length: line.len() as u32 - 1, offset: *length });
        *length += line.len() as u64;
        Ok(())
    }
}

/// The intact `checksum key json` at the end of a line: where it starts, its key and its JSON.
/// A damaged line end joins two records, and the second is still good.
fn find_record(line: &[u8]) -> Option<(usize, Key, &[u8])> {
    let hex =
        |digits: &[u8]| u128::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok().map(Key);
    (0..line.len().saturating_sub(66)).find_map(|start| {
        let (checksum, body) = (&line[start..start + 32], &line[start + 33..]);
        let is_intact = body[32..34] == *b" {" && hex(checksum)? == Key::of(body);
        is_intact.then_some((start, hex(&body[..32])?, &body[33..]))
    })
}
