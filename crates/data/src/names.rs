//! What a column's name says about its contents.

use heck::ToSnakeCase;

/// The words of `PatientID`, `patient id` or `patient_id`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}

pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// Those whose rows resemble one another, so that a model can tell them by their features.
const SUBJECTS: [&str; 17] = [
    "patient",
    "subject",
    "participant",
    "person",
    "individual",
    "respondent",
    "customer",
    "client",
    "user",
    "member",
    "student",
    "employee",
    "borrower",
    "donor",
    "speaker",
    "animal",
    "household",
];
/// As in `patid` and `custno`.
const SHORT_SUBJECTS: [&str; 8] = ["p", "pt", "pat", "subj", "cust", "u", "usr", "emp"];
/// What clinical trials and cohort studies call a participant.
const STUDY_SUBJECTS: [&str; 6] = ["usubjid", "patno", "ptno", "rid", "eid", "studyid"];
/// Their numbers count a subject's own, and so repeat without naming anything.
const OCCASIONS: [&str; 2] = ["session", "visit"];
/// Other things that are numbered.
const THINGS: [&str; 26] = [
    "account",
    "acct",
    "card",
    "cc",
    "case",
    "claim",
    "device",
    "encounter",
    "hospital",
    "invoice",
    "item",
    "loan",
    "machine",
    "merchant",
    "order",
    "policy",
    "product",
    "record",
    "sample",
    "sensor",
    "serial",
    "session",
    "site",
    "store",
    "ticket",
    "visit",
];
/// With these, an `id` is the code of a category, as in `payment_type_id`.
const SORTS: [&str; 14] = [
    "type",
    "kind",
    "category",
    "class",
    "status",
    "level",
    "grade",
    "reason",
    "source",
    "method",
    "disposition",
    "region",
    "state",
    "country",
];
const NUMBERS: [&str; 7] = ["no", "nr", "nbr", "num", "number", "key", "code"];
/// Endings of words that only happen to end in "id".
const ORDINARY: [&str; 14] = [
    "aid", "oid", "uid", "acid", "alid", "olid", "ipid", "apid", "umid", "grid", "brid", "ovid",
    "bid", "mid",
];

/// What a name says that its column identifies, from the least to the most certain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identifies {
    /// The rows, if no value repeats: `index`, `no`, `payment_type_id`.
    Rows,
    /// Something that may have several rows: `store_id`, `account_no`, `patient`.
    Things,
    /// People or their like: `patient_id`, `custno`.
    Subjects,
}

pub fn identifies(name: &str) -> Option<Identifies> {
    let words = words(name);
    let last = words.last().map_or("", String::as_str);
    let joined = words.concat();
    let numbers_one_of = |things: &[&str]| {
        let mut stems = NUMBERS.iter().chain(&["id"]).filter_map(|end| joined.strip_suffix(end));
        stems.any(|stem| {
            things.contains(&stem)
                || things.iter().any(|&thing| words.len() > 2 && words[words.len() - 2] == thing)
        })
    };
    // `id_30` is one of a series of anonymous features.
    let starts_with_id = words[0] == "id" && last.parse::<u32>().is_err();
    let says_id =
        starts_with_id || ["id", "ids", "uid", "uuid", "guid", "identifier"].contains(&last);
    let names_subject = joined.strip_suffix("name").is_some_and(|stem| SUBJECTS.contains(&stem));
    let numbers_a_thing =
        numbers_one_of(&THINGS) && (joined.ends_with("id") || !numbers_one_of(&OCCASIONS));
    // A bare `household` is usually its size.
    let is_bare_subject = SUBJECTS.contains(&&*joined) && joined != "household";
    let is_coded = has_word(name, &SORTS);
    if (says_id && has_word(name, &SUBJECTS) && !is_coded)
        || numbers_one_of(&SUBJECTS)
        || (numbers_one_of(&SHORT_SUBJECTS) && (joined.len() > 5 || joined.ends_with("id")))
        || STUDY_SUBJECTS.contains(&&*joined)
        || names_subject
        || last == "mrn"
    {
        Some(Identifies::Subjects)
    } else if (says_id && !is_coded) || numbers_a_thing || is_bare_subject {
        Some(Identifies::Things)
    } else {
        let counts = ["", "idx", "index", "row", "no", "nr", "number", "key"];
        let is_counter = counts.contains(&last) || ["case", "record"].contains(&&*joined);
        let ends_in_id = last.ends_with("id") && !ORDINARY.iter().any(|end| last.ends_with(end));
        (is_counter || ends_in_id || words[0] == "unnamed").then_some(Identifies::Rows)
    }
}

/// Whether the name has the word "date", as `order_date` and `birthdate` do.
pub fn says_date(name: &str) -> bool {
    let is_date = |word: &String| {
        ["dob", "datum", "fecha", "datetime", "timestamp", "birthday"].contains(&word.as_str())
            || (word.ends_with("date") && !["candidate", "mandate", "update"].contains(&&**word))
    };
    // `sales_to_date` is an amount.
    !name.to_snake_case().ends_with("_to_date") && words(name).iter().any(is_date)
}

/// Whether 20200102 under this name is a date.
pub fn suggests_date(name: &str) -> bool {
    let hints = [
        "date", "day", "dt", "month", "period", "time", "when", "born", "birth", "at", "on",
        "start", "end", "ymd", "yyyymmdd", "yyyymm",
    ];
    suggests_unix_time(name) || has_word(name, &hints)
}

/// Whether 1600000000 under this name is a date. Under `time` it may be a duration.
pub fn suggests_unix_time(name: &str) -> bool {
    says_date(name) || has_word(name, &["unix", "epoch", "ts", "created", "updated"])
}

/// A date of birth describes a case, and does not say when it happened.
pub fn is_birth(name: &str) -> bool {
    words(name)
        .iter()
        .any(|word| word.contains("birth") || ["dob", "born"].contains(&word.as_str()))
}

pub fn is_subject(name: &str) -> bool {
    has_word(name, &SUBJECTS)
}
