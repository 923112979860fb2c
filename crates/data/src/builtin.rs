//! The data sets that are embedded in the binary. A set is unpacked and parsed when it is loaded.

use crate::{Dataset, Source, Table};
use base::{Result, unknown};
use itertools::Itertools;

pub struct Set {
    pub name: &'static str,
    /// The data that it was cut from. Sets of one origin share rows, so their scores are not independent.
    pub origin: &'static str,
    /// CSV, which may be gzipped.
    file: &'static [u8],
}

pub struct Suite {
    pub name: &'static str,
    pub sets: &'static [Set],
}

/// Each line gives an origin, which is a folder of `datasets/keel`, and the sets in it. Sets that
/// are in another suite too are named by their constants.
macro_rules! keel {
    ($($origin:literal: $($shared:ident)? $($name:literal)*,)*) => {
        &[$($($shared,)? $(Set {
            name: $name,
            origin: $origin,
            file: include_bytes!(concat!("../../../datasets/keel/", $origin, "/", $name, ".csv.gz")),
        },)*)*]
    };
}

macro_rules! plain {
    ($name:literal) => {
        plain!($name, $name)
    };
    ($name:literal, $origin:literal) => {
        Set {
            name: $name,
            origin: $origin,
            file: include_bytes!(concat!("../../../datasets/", $name, ".csv")),
        }
    };
    ($($name:literal)*) => {
        &[$(plain!($name)),*]
    };
}

const HABERMAN: Set = plain!("haberman");
const YEAST1: Set = plain!("yeast1", "yeast");

pub static SUITES: [Suite; 3] = [
    Suite {
        name: "@mc-ccr",
        sets: plain!(
            "automobile" "balance" "car" "cleveland" "contraceptive" "dermatology" "ecoli" "flare" "glass" "hayes-roth"
            "led7digit" "lymphography" "newthyroid" "page-blocks" "thyroid" "vehicle" "wine" "winequality-red" "yeast" "zoo"
        ),
    },
    Suite {
        name: "@agnes-smote",
        sets: &[
            plain!("ecoli-imu", "ecoli"),
            plain!("libra"),
            YEAST1,
            plain!("optical-digits"),
            plain!("satimage"),
            plain!("abalone"),
            HABERMAN,
            plain!("liver"),
            plain!("lev"),
        ],
    },
    Suite { name: "@keel-binary", sets: KEEL_BINARY },
];

const KEEL_BINARY: &[Set] = keel! {
    "abalone": "abalone-17_vs_7-8-9-10" "abalone-19_vs_10-11-12-13" "abalone-20_vs_8-9-10"
        "abalone-21_vs_8" "abalone-3_vs_11" "abalone19" "abalone9-18",
    "car": "car-good" "car-vgood",
    "cleveland": "cleveland-0_vs_4",
    "dermatology": "dermatology-6",
    "ecoli": "ecoli-0-1-3-7_vs_2-6" "ecoli-0-1-4-6_vs_5" "ecoli-0-1-4-7_vs_2-3-5-6"
        "ecoli-0-1-4-7_vs_5-6" "ecoli-0-1_vs_2-3-5" "ecoli-0-1_vs_5" "ecoli-0-2-3-4_vs_5"
        "ecoli-0-2-6-7_vs_3-5" "ecoli-0-3-4-6_vs_5" "ecoli-0-3-4-7_vs_5-6" "ecoli-0-3-4_vs_5"
        "ecoli-0-4-6_vs_5" "ecoli-0-6-7_vs_3-5" "ecoli-0-6-7_vs_5" "ecoli-0_vs_1" "ecoli1" "ecoli2"
        "ecoli3" "ecoli4",
    "flare": "flare-F",
    "glass": "glass-0-1-2-3_vs_4-5-6" "glass-0-1-4-6_vs_2" "glass-0-1-5_vs_2" "glass-0-1-6_vs_2"
        "glass-0-1-6_vs_5" "glass-0-4_vs_5" "glass-0-6_vs_5" "glass0" "glass1" "glass2" "glass4"
        "glass5" "glass6",
    "haberman": HABERMAN,
    "iris": "iris0",
    "kddcup": "kddcup-buffer_overflow_vs_back" "kddcup-guess_passwd_vs_satan"
        "kddcup-land_vs_portsweep" "kddcup-land_vs_satan" "kddcup-rootkit-imap_vs_back",
    "kr-vs-k": "kr-vs-k-one_vs_fifteen" "kr-vs-k-three_vs_eleven" "kr-vs-k-zero-one_vs_draw"
        "kr-vs-k-zero_vs_eight" "kr-vs-k-zero_vs_fifteen",
    "led7digit": "led7digit-0-2-4-5-6-7-8-9_vs_1",
    "lymphography": "lymphography-normal-fibrosis",
    "newthyroid": "new-thyroid1" "new-thyroid2",
    "page-blocks": "page-blocks-1-3_vs_4" "page-blocks0",
    "pima": "pima",
    "poker": "poker-8-9_vs_5" "poker-8-9_vs_6" "poker-8_vs_6" "poker-9_vs_7",
    "segment": "segment0",
    "shuttle": "shuttle-2_vs_5" "shuttle-6_vs_2-3" "shuttle-c0-vs-c4" "shuttle-c2-vs-c4",
    "vehicle": "vehicle0" "vehicle1" "vehicle2" "vehicle3",
    "vowel": "vowel0",
    "winequality-red": "winequality-red-3_vs_5" "winequality-red-4" "winequality-red-8_vs_6-7"
        "winequality-red-8_vs_6",
    "winequality-white": "winequality-white-3-9_vs_5" "winequality-white-3_vs_7"
        "winequality-white-9_vs_4",
    "wisconsin": "wisconsin",
    "yeast": YEAST1 "yeast-0-2-5-6_vs_3-7-8-9" "yeast-0-2-5-7-9_vs_3-6-8" "yeast-0-3-5-9_vs_7-8"
        "yeast-0-5-6-7-9_vs_4" "yeast-1-2-8-9_vs_7" "yeast-1-4-5-8_vs_7" "yeast-1_vs_7"
        "yeast-2_vs_4" "yeast-2_vs_8" "yeast3" "yeast4" "yeast5" "yeast6",
    "zoo": "zoo-3",
};

fn all() -> impl Iterator<Item = &'static Set> {
    SUITES.iter().flat_map(|suite| suite.sets)
}

pub fn find(name: &str) -> Result<&'static Set> {
    all().find(|set| set.name == name).ok_or_else(|| {
        let suites = SUITES.iter().map(|suite| suite.name);
        unknown("data set", name, suites.chain(all().map(|set| set.name).unique()))
    })
}

/// The sets that a set's or a suite's name stands for.
pub fn expand(name: &str) -> Result<Vec<&'static str>> {
    match SUITES.iter().find(|suite| suite.name == name) {
        Some(suite) => Ok(suite.sets.iter().map(|set| set.name).collect()),
        None => Ok(vec![find(name)?.name]),
    }
}

pub fn load(name: &str) -> Result<Dataset> {
    // KEEL learns from this column, which we would otherwise refuse as an identifier.
    let numeric = if name == "vowel0" { vec!["SpeakerNumber".to_owned()] } else { Vec::new() };
    // The papers drew their folds without regard to copied rows.
    let source = Source {
        header: Some(1),
        delimiter: Some(','),
        group_copies: Some(false),
        numeric,
        ..Source::default()
    };
    Dataset::from_table(&Table::parse(find(name)?.file, &source)?, &source)
}
