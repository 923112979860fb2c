//! Chooses the folder for a command's results, so that they displace nobody else's.

use super::origin::{Origin, Writer};
use super::references;
use crate::note;
use base::params::Settings;
use base::{Error, Result, refuse};
use itertools::{Itertools, iproduct};
use records::{Compared, Folder, Key, Manifest, Run, Staging, sheets};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const RESULTS: &str = "results";
const ADVICE: &str = "move or delete it, or choose another --out";

/// Where the results of one file should go.
pub struct Destination {
    /// The experiment file, or the table to compare.
    pub file: PathBuf,
    pub out: Option<PathBuf>,
    /// What follows the file's stem in the name of the default folder.
    pub suffix: String,
    pub cache: Option<PathBuf>,
    pub with_predictions: bool,
    /// Of each method's parameters, some of which the folder's release may not have had.
    pub defaults: BTreeMap<String, Settings>,
}

/// What a folder is to the results that are about to be written.
enum Tenancy {
    Vacant,
    Own,
    /// With the reason.
    Taken(String),
}

impl Destination {
    pub fn new(file: &Path, out: Option<&Path>, suffix: &str) -> Self {
        Self {
            file: file.to_owned(),
            out: out.map(Path::to_owned),
            suffix: suffix.to_owned(),
            cache: None,
            with_predictions: false,
            defaults: BTreeMap::new(),
        }
    }

    /// Refuses if there is no folder for `next`. Call it before the work: it writes nothing,
    /// and [`publish`](Self::publish) chooses again.
    pub fn check(&self, next: &Manifest) -> Result<()> {
        let path = self.choose(next)?;
        let folder = Folder::open(&path)?;
        // A vacant folder has just been checked, and another experiment may be filling it by now.
        let obstacle = folder.manifest().and_then(|_| self.obstacle(&folder, next));
        folder.check_writable()?;
        if let Some(obstacle) = obstacle {
            refuse!("{obstacle}; {ADVICE}");
        }
        Ok(())
    }

    /// Replaces the results with what `write` stages. Returns their folder and `write`'s value.
    pub fn publish<T>(
        &self,
        next: Manifest,
        write: impl FnOnce(&mut Staging) -> Result<T>,
    ) -> Result<(PathBuf, T)> {
        let mut staging = self.begin(&next)?;
        let path = staging.folder().path().to_owned();
        let value = write(&mut staging)?;
        // The note comes first, so that no kill leaves these results without it.
        if let Some(origin) = Origin::of(&path, self.cache.as_deref())
            && let Err(error) = origin.record(next.subject(), &self.file)
        {
            note!("warning: {error}; once edited, the experiment may not find its folder again");
        }
        staging.commit(next)?;
        Ok((path, value))
    }

    fn begin(&self, next: &Manifest) -> Result<Staging> {
        loop {
            let chosen = self.choose(next)?;
            let path = self.beside_if_partial(chosen.clone(), next);
            let staging = Staging::begin(&path)?;
            // Another experiment may have taken the folder while we waited for it.
            if matches!(self.tenancy_of(staging.folder(), next), Tenancy::Taken(_)) {
                continue;
            }
            let usual = self.default_folder(1);
            if self.out.is_none()
                && chosen != usual
                && let Tenancy::Taken(why) = self.tenancy(&usual, next)
            {
                note!("{why}\nThese results go to a folder of their own, {}", path.display());
            }
            return Ok(staging);
        }
    }

    fn choose(&self, next: &Manifest) -> Result<PathBuf> {
        let Some(out) = &self.out else { return Ok(self.choose_default(next)) };
        if let Tenancy::Taken(why) = self.tenancy(out, next) {
            refuse!("{why}; {ADVICE}");
        }
        // An edited file replaces its own results. Flags, on either side, make a different run.
        let is_scaled = |run: &Run| run.arguments.len() > 1;
        if let Some(run) = next.run.as_ref().filter(|run| run.partial_of.is_none())
            && fuller_run(out, run).is_some_and(|held| is_scaled(&held) || is_scaled(run))
        {
            refuse!("{} holds a fuller run than this one; {ADVICE}", out.display());
        }
        Ok(out.clone())
    }

    /// The file's own among `a`, `a-2`, `a-3` and so on, or else the first that is vacant.
    fn choose_default(&self, next: &Manifest) -> PathBuf {
        let number_of = |name: &str| {
            let digits = name.strip_prefix(&self.stem())?.strip_suffix(&self.suffix)?;
            digits.strip_prefix('-')?.parse().ok()
        };
        let entries = std::fs::read_dir(RESULTS).into_iter().flatten().flatten();
        let in_use = entries.filter_map(|entry| number_of(&entry.file_name().to_string_lossy()));
        let mut used = in_use.chain([1]).sorted().map(|number| self.default_folder(number));
        used.find(|path| matches!(self.tenancy(path, next), Tenancy::Own)).unwrap_or_else(|| {
            (1..)
                .map(|number| self.default_folder(number))
                .find(|path| matches!(self.tenancy(path, next), Tenancy::Vacant))
                .expect("some number is free")
        })
    }

    /// A partial run goes beside the folder of the full one, unless `--out` holds nothing fuller.
    fn beside_if_partial(&self, mut path: PathBuf, next: &Manifest) -> PathBuf {
        let Some(run) = next.run.as_ref().filter(|run| run.partial_of.is_some()) else {
            return path;
        };
        if self.out.is_none() {
            path = partial_beside(&path);
        }
        while fuller_run(&path, run).is_some()
            || matches!(self.tenancy(&path, next), Tenancy::Taken(_))
        {
            path = partial_beside(&path);
        }
        path
    }

    fn stem(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn default_folder(&self, number: usize) -> PathBuf {
        let name = match number {
            1 => format!("{}{}", self.stem(), self.suffix),
            _ => format!("{}-{number}{}", self.stem(), self.suffix),
        };
        Path::new(RESULTS).join(name)
    }

    fn tenancy(&self, path: &Path, next: &Manifest) -> Tenancy {
        if path.is_file() {
            return Tenancy::Taken(format!("{} is a file", path.display()));
        }
        match Folder::open(path) {
            Ok(folder) => self.tenancy_of(&folder, next),
            Err(error) => Tenancy::Taken(error.to_string()),
        }
    }

    fn tenancy_of(&self, folder: &Folder, next: &Manifest) -> Tenancy {
        let path = folder.path();
        let Some(held) = folder.manifest() else {
            return match self.obstacle(folder, next) {
                Some(obstacle) => Tenancy::Taken(obstacle),
                None => Tenancy::Vacant,
            };
        };
        let subject = held.subject();
        let has_same_name = subject == next.subject();
        let is_named = self.out.is_some();
        let is_repeat = || held.is_repeated_by(next, &self.defaults);
        let origin = Origin::of(path, self.cache.as_deref());
        let why = match origin.map_or(Writer::Unknown, |origin| origin.writer(&subject, &self.file))
        {
            Writer::ThisFile if held.run.is_some() == next.run.is_some() => return Tenancy::Own,
            // Nothing is lost by computing the same again.
            _ if is_named && is_repeat() => return Tenancy::Own,
            Writer::Unknown if has_same_name && is_repeat() => return Tenancy::Own,
            Writer::Unknown if has_same_name && is_named && shares_data(held, next) => {
                return Tenancy::Own;
            }
            Writer::Another(file) => format!("{subject} ({})", file.display()),
            Writer::Unknown if has_same_name => format!("{subject}, which may be another file"),
            _ => subject,
        };
        Tenancy::Taken(format!("{} holds {why}", path.display()))
    }

    fn obstacle(&self, folder: &Folder, next: &Manifest) -> Option<String> {
        let is_sheet = |name: &str| {
            [sheets::SCORES, sheets::FOLDS, sheets::RECALLS, references::FILE].contains(&name)
                || (name == sheets::BLOCKS
                    && next.run.as_ref().is_some_and(|run| run.experiment.has_hold_out()))
                || (name == sheets::HISTOGRAMS
                    && next.run.as_ref().is_some_and(|run| run.experiment.has_curves()))
                || (self.with_predictions && name == sheets::PREDICTIONS)
        };
        folder.obstacle(next, |name| {
            (next.run.is_some() && is_sheet(name)) || report::may_draw(next, name)
        })
    }
}

/// Whether `next` can be an edit of what `held` describes: it has one of its data sets.
fn shares_data(held: &Manifest, next: &Manifest) -> bool {
    let (Some(held), Some(next)) = (&held.run, &next.run) else { return true };
    let mut pairs = iproduct!(&held.experiment.datasets, &next.experiment.datasets);
    pairs.any(|(held, next)| held.name == next.name || held.checksum == next.checksum)
}

/// The run in `folder`, if it is fuller than this one.
fn fuller_run(folder: &Path, run: &Run) -> Option<Run> {
    Manifest::read(folder).ok()?.run.filter(|held| held.is_fuller_than(run))
}

fn partial_beside(folder: &Path) -> PathBuf {
    match folder.file_name() {
        Some(name) => folder.with_file_name(format!("{}-partial", name.to_string_lossy())),
        None => folder.join("partial"),
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What a command prints last.
pub fn with_link(summary: &str, folder: &Path) -> String {
    format!("{summary}\nReport: {}\n", folder.join(report::PAGE).display())
}

/// Stores the comparison of `table` in `out`, or in its default folder. `write` puts the files
/// into the folder that it is given and returns a summary. Returns what to print.
pub fn publish_comparison(
    table: &Path,
    out: Option<&Path>,
    write: impl FnOnce(&Path) -> Result<String>,
) -> Result<String> {
    let contents = std::fs::read(table).map_err(|cause| Error::reading(table, cause))?;
    let compared = Compared { table: file_name(table), checksum: Key::of(contents).to_string() };
    let manifest = Manifest::of_comparison(compared);
    let destination = Destination::new(table, out, "-compared");
    destination.check(&manifest)?;
    let (folder, summary) = destination.publish(manifest, |staging| write(staging.path()))?;
    Ok(with_link(&summary, &folder))
}
