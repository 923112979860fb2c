//! A method's part of a cache key: its code, and a probe of its output.

use super::code::Code;
use super::probe;
use base::params::About;
use pipeline::Registry;
use records::Key;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{LazyLock, Mutex};

/// A file under a crate's `methods/`.
#[derive(Clone, Copy)]
pub struct MethodFile<'a> {
    /// Empty for the source of an outside method.
    pub crate_name: &'a str,
    /// From that folder, with `/`.
    pub path: &'a str,
    pub content: &'a [u8],
}

pub const BUILT_IN: &[MethodFile] = include!(concat!(env!("OUT_DIR"), "/method_files.rs"));

impl MethodFile<'_> {
    /// `mc_ccr` for both `mc_ccr.rs` and `mc_ccr/cleaning.rs`.
    fn module(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap_or_default()
    }

    fn code(&self) -> Code {
        let is_rust = self.crate_name.is_empty() || self.path.ends_with(".rs");
        match str::from_utf8(self.content) {
            Ok(text) if is_rust => Code::parse(text),
            _ => Code { canonical: Key::of(self.content).to_string(), ..Code::default() },
        }
    }

    /// Whether `user`, a file with this `code`, needs this one.
    fn is_used_by(&self, user: &MethodFile, code: &Code) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let is_included = || code.words.iter().any(|word| word.ends_with(&format!("{name}\"")));
        self.crate_name == user.crate_name
            && (self.module() == user.module()
                || self.path == "mod.rs"
                || code.modules.contains(self.module())
                || is_included())
    }
}

pub fn fingerprint(registry: &Registry, method: &About, files: &[MethodFile]) -> Key {
    if method.is_foreign() {
        return Key::of(format!("{}{}", method.name, method.source));
    }
    let code = code_key(registry, method, files);
    let is_built_in = files.iter().any(|file| file.content == method.source.as_bytes());
    let output = output_key(registry, method, code, is_built_in);
    Key::of(format!("{} {code} {output}", method.name))
}

/// Covers the method's source, the files under `methods/` that it uses, and all the same of the
/// methods whose types it names.
fn code_key(registry: &Registry, method: &About, files: &[MethodFile]) -> Key {
    let file_of = |about| own_file(about, files);
    let mut pending = vec![file_of(method)];
    let mut read: BTreeMap<(&str, &str), String> = BTreeMap::new();
    while let Some(user) = pending.pop() {
        if read.contains_key(&(user.crate_name, user.path)) {
            continue;
        }
        let code = user.code();
        pending.extend(files.iter().filter(|file| file.is_used_by(&user, &code)));
        let is_named = |other: &&About| code.words.contains(other.type_name);
        pending.extend(registry.abouts().filter(is_named).map(file_of));
        read.insert((user.crate_name, user.path), code.canonical);
    }
    // Without the files' names, which do not matter.
    let texts: BTreeSet<String> = read.into_values().filter(|text| !text.is_empty()).collect();
    Key::of(Vec::from_iter(texts).join("\n"))
}

/// An outside method's source stands as a file of no crate.
fn own_file<'a>(method: &'a About, files: &[MethodFile<'a>]) -> MethodFile<'a> {
    let content = method.source.as_bytes();
    let outside = MethodFile { crate_name: "", path: &method.name, content };
    files.iter().copied().find(|file| file.content == content).unwrap_or(outside)
}

/// The probe, which is run once per method and process.
fn output_key(registry: &Registry, method: &About, code: Key, is_built_in: bool) -> Key {
    static PROBES: LazyLock<Mutex<HashMap<String, Key>>> = LazyLock::new(Mutex::default);
    let probe = || {
        let is_it = |other: &About| other.type_id == method.type_id;
        let sampler = registry.samplers.iter().find(|entry| is_it(&entry.about));
        let classifier = registry.classifiers.iter().find(|entry| is_it(&entry.about));
        sampler.map(probe::sampler).or_else(|| classifier.map(probe::classifier))
    };
    let steady_probe = || {
        let first = probe();
        // A method with randomness of its own would get a new key in every process, and shards
        // would never find each other's cells.
        first.filter(|_| is_built_in || probe() == first).unwrap_or(code)
    };
    let probes = || PROBES.lock().expect("nothing panics while holding the lock");
    let identity = format!("{} {} {code}", method.name, method.type_name);
    if let Some(&known) = probes().get(&identity) {
        return known;
    }
    // A pool of its own keeps rayon's global one, with a thread per core, from starting.
    let key = match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
        Ok(pool) => pool.install(steady_probe),
        Err(_) => steady_probe(),
    };
    probes().insert(identity, key);
    key
}

#[cfg(test)]
mod tests {
    use super::*;
    use samplers::{Resampled, Result, Sampler, Seed, Train};
    use std::sync::atomic::{AtomicUsize, Ordering};

    fn keys(registry: &Registry, files: &[MethodFile]) -> Vec<Key> {
        registry.abouts().map(|about| fingerprint(registry, about, files)).collect()
    }

    fn key_in(registry: &Registry, method: &About) -> Key {
        fingerprint(registry, method, BUILT_IN)
    }

    type Edit = fn(&str) -> String;

    /// The methods whose keys change if these files under the samplers' `methods/` are edited or added.
    fn affected_by(edits: &[(&str, Edit)]) -> Vec<String> {
        let mut registry = Registry::builtin();
        let before = keys(&registry, BUILT_IN);
        let mut files = BUILT_IN.to_vec();
        for &(path, edit) in edits {
            let is_it = |file: &MethodFile| file.crate_name == "samplers" && file.path == path;
            let old = files.iter().find(|file| is_it(file)).map_or(&[][..], |file| file.content);
            let old = str::from_utf8(old).unwrap();
            let new: &str = edit(old).leak();
            assert_ne!(new, old);
            for entry in registry.samplers.iter_mut().filter(|entry| entry.about.source == old) {
                entry.about.source = new.to_owned();
            }
            files.retain(|file| !is_it(file));
            files.push(MethodFile { crate_name: "samplers", path, content: new.as_bytes() });
        }
        let after = keys(&registry, &files);
        let names = registry.abouts().map(|about| about.name.clone());
        names.enumerate().filter(|&(i, _)| before[i] != after[i]).map(|(_, name)| name).collect()
    }

    fn add_code(old: &str) -> String {
        format!("{old}\nconst ADDED: f64 = 0.5;")
    }

    #[test]
    fn comments_and_layout_keep_every_key() {
        let reword = |old: &str| {
            format!("// Smote\n{}", old.replace("/// ", "/// Mdo ").replace("    ", "\t"))
        };
        assert!(affected_by(&[("smote.rs", reword), ("mc_ccr/cleaning.rs", reword)]).is_empty());
    }

    #[test]
    fn a_new_method_keeps_every_key() {
        let declare = |old: &str| format!("{old}pub mod jitter;\n");
        assert!(affected_by(&[("mod.rs", declare), ("jitter.rs", add_code)]).is_empty());
        let mut fewer = Registry::builtin();
        fewer.samplers.retain(|entry| entry.about.name == "mdo");
        let mdo = &fewer.samplers[0].about;
        assert_eq!(key_in(&Registry::builtin(), mdo), key_in(&fewer, mdo));
    }

    #[test]
    fn editing_a_method_changes_its_key_and_its_users_only() {
        assert_eq!(
            affected_by(&[("smote.rs", add_code)]),
            [
                "smote",
                "smote-enn",
                "smote-ipf",
                "smote-nc",
                "smote-tomek",
                "smote-bagging",
                "smoteboost"
            ]
        );
    }

    #[test]
    fn editing_a_file_in_a_methods_folder_changes_its_key_only() {
        assert_eq!(affected_by(&[("mc_ccr/expansion.rs", add_code)]), ["mc-ccr"]);
        assert_eq!(affected_by(&[("smom/table.csv", add_code)]), ["smom"]);
    }

    #[test]
    fn a_sibling_file_counts_for_the_methods_that_use_it() {
        let registry = Registry::builtin();
        for crate_name in ["samplers", "classifiers"] {
            let key = |source: &str, helper: &str| {
                let about =
                    About { source: source.to_owned(), ..registry.samplers[0].about.clone() };
                let file =
                    |path, text| MethodFile { crate_name, path, content: str::as_bytes(text) };
                let files = [
                    file("own.rs", source),
                    file("near.rs", "use super::far;"),
                    file("far.rs", helper),
                ];
                code_key(&registry, &about, &files)
            };
            for (source, uses_it) in [
                ("use super::far::mean;", true),
                ("fn f() { super::near::mean() }", true),
                ("include!(\"far.rs\");", true),
                ("fn f(far: f64) {}", false),
            ] {
                assert_eq!(key(source, "1") != key(source, "2"), uses_it, "{source}");
            }
        }
    }

    /// Samplers with one name, which scale their first value by what the "shared code" gives.
    macro_rules! scaled_by {
        ($($name:ident: $factor:expr,)*) => {$(
            samplers::parameters! { pub struct $name {} }

            impl Sampler for $name {
                const NAME: &'static str = "scaled";
                const TITLE: &'static str = "Scaled";

                fn resample(&self, train: &Train, _: &[usize], _: Seed) -> Result<Resampled> {
                    let factor: fn() -> Result<f64> = $factor;
                    let mut output = Resampled::start(train, &[]);
                    output.move_row(0)[0] *= factor()?;
                    Ok(output)
                }
            }
        )*};
    }

    static CALLS: AtomicUsize = AtomicUsize::new(1);

    scaled_by! {
        Half: || Ok(0.5),
        Refactored: || Ok(1.0 / 2.0),
        OneBitOff: || Ok(0.5 + f64::EPSILON),
        Failing: || samplers::refuse!("no"),
        Panicking: || std::panic::resume_unwind(Box::new(())),
        Unsteady: || Ok(CALLS.fetch_add(1, Ordering::Relaxed) as f64),
        UnsteadyAgain: || Ok(CALLS.fetch_add(1, Ordering::Relaxed) as f64),
    }

    fn key_of<S: Sampler>(source: impl pipeline::Source) -> Key {
        let registry = Registry::builtin().with_sampler::<S>(source);
        key_in(&registry, &registry.sampler("scaled").unwrap().about)
    }

    #[test]
    fn arithmetic_that_a_method_calls_changes_its_key() {
        assert_eq!(key_of::<Half>("same"), key_of::<Refactored>("same"));
        let keys = [key_of::<Half>, key_of::<OneBitOff>, key_of::<Failing>, key_of::<Panicking>];
        let distinct: BTreeSet<String> = keys.iter().map(|key| key("same").to_string()).collect();
        assert_eq!(distinct.len(), keys.len());
    }

    #[test]
    fn a_method_is_probed_once_and_unseeded_randomness_keeps_its_key() {
        assert_eq!(key_of::<Unsteady>("same"), key_of::<UnsteadyAgain>("same"));
        let calls = CALLS.load(Ordering::Relaxed);
        key_of::<Unsteady>("same");
        assert_eq!(CALLS.load(Ordering::Relaxed), calls);
    }

    #[test]
    fn an_outside_method_can_name_its_helper_files() {
        let key = |helper| key_of::<Half>(["fn own() {} // no line break", helper]);
        assert_eq!(key("const A: u8 = 1;"), key("/// One.\nconst A: u8 = 1;"));
        assert_ne!(key("const A: u8 = 1;"), key("const A: u8 = 2;"));
    }

    #[test]
    fn a_registered_classifier_replaces_its_namesake_and_its_cells() {
        let before = Registry::builtin();
        let after = Registry::builtin().with_classifier::<classifiers::Cart>("new code");
        let key =
            |registry: &Registry| key_in(registry, &registry.classifier("cart").unwrap().about);
        assert_eq!(after.classifiers.len(), before.classifiers.len());
        assert_ne!(key(&before), key(&after));
    }

    #[test]
    fn a_python_method_is_known_by_its_hosts_fingerprint_verbatim() {
        let key = |source| key_in(&Registry::builtin(), &About::foreign("a:B", &[], source));
        assert_ne!(key("x // 1"), key("x // 2"));
    }
}
