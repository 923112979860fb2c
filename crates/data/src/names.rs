//! What a column's name says about its contents.

use heck::ToSnakeCase;

/// The words of `PatientID`, `patient id` or `patient_id`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}

pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}
