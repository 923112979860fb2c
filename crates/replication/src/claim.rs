//! A claim, its parts, and the one rule that gives a verdict.

use serde::Serialize;

#[derive(Serialize)]
pub struct Claim {
    pub name: String,
    /// The main effect size, with its interval.
    pub effect: String,
    pub parts: Vec<Part>,
    pub verdict: &'static str,
}

/// Something that the paper says, small enough to be found or not.
#[derive(Serialize)]
pub struct Part {
    pub says: String,
    pub evidence: String,
    /// `None` if these results cannot judge it.
    pub found: Option<bool>,
}

impl Part {
    pub fn new(says: impl Into<String>, evidence: impl Into<String>, found: bool) -> Self {
        Self { says: says.into(), evidence: evidence.into(), found: Some(found) }
    }

    /// A starved search is unfair to methods with large grids, so it judges nothing.
    pub fn judged_if(self, is_fair: bool) -> Self {
        Self { found: self.found.filter(|_| is_fair), ..self }
    }
}

impl Claim {
    pub fn new(name: impl Into<String>, effect: impl Into<String>, parts: Vec<Part>) -> Self {
        let any = |found: bool| parts.iter().any(|part| part.found == Some(found));
        let verdict = match (any(true), any(false)) {
            (true, false) => "holds",
            (true, true) => "holds in part",
            (false, true) => "does not hold",
            (false, false) => "cannot be tested",
        };
        Self { name: name.into(), effect: effect.into(), parts, verdict }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_fairly_searched_parts_decide_a_verdict() {
        let verdict = |parts: &[(bool, bool)]| {
            let part = |&(found, is_fair)| Part::new("", "", found).judged_if(is_fair);
            Claim::new("", "", parts.iter().map(part).collect()).verdict
        };
        assert_eq!(verdict(&[(true, true), (false, false)]), "holds");
        assert_eq!(verdict(&[(true, true), (false, true)]), "holds in part");
        assert_eq!(verdict(&[(true, false), (false, true)]), "does not hold");
        assert_eq!(verdict(&[(false, false)]), "cannot be tested");
    }
}
