use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Where a work appeared, which decides its BibTeX type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Publication {
    Journal,
    Proceedings,
    Book,
    Other,
}

/// The paper that defines a method.
///
/// ```
/// use base::params::Reference;
///
/// const FORESTS: Reference =
///     Reference::article("L. Breiman", "Random forests", "Machine Learning", 2001);
/// assert_eq!(FORESTS.citation(), "L. Breiman (2001). Random forests. Machine Learning.");
/// assert!(FORESTS.bibtex().starts_with("@article{breiman2001random,"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reference {
    pub publication: Publication,
    /// Given names first, and joined by ` and `, as in BibTeX.
    pub authors: Cow<'static, str>,
    pub title: Cow<'static, str>,
    /// The journal, the conference or the publisher; empty if it is not known.
    pub venue: Cow<'static, str>,
    pub year: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doi: Option<Cow<'static, str>>,
}

type Text = &'static str;

impl Reference {
    pub const fn article(authors: Text, title: Text, journal: Text, year: u16) -> Self {
        Self::new(Publication::Journal, authors, title, journal, year)
    }

    pub const fn in_proceedings(authors: Text, title: Text, conference: Text, year: u16) -> Self {
        Self::new(Publication::Proceedings, authors, title, conference, year)
    }

    pub const fn book(authors: Text, title: Text, publisher: Text, year: u16) -> Self {
        Self::new(Publication::Book, authors, title, publisher, year)
    }

    /// A preprint, a report or a program.
    pub const fn other(authors: Text, title: Text, venue: Text, year: u16) -> Self {
        Self::new(Publication::Other, authors, title, venue, year)
    }

    const fn new(
        publication: Publication,
        authors: Text,
        title: Text,
        venue: Text,
        year: u16,
    ) -> Self {
        Self {
            publication,
            authors: Cow::Borrowed(authors),
            title: Cow::Borrowed(title),
            venue: Cow::Borrowed(venue),
            year,
            doi: None,
        }
    }

    /// `doi` starts with `10.`.
    pub const fn with_doi(mut self, doi: Text) -> Self {
        // A constant function may not drop the old value.
        std::mem::forget(self.doi.replace(Cow::Borrowed(doi)));
        self
    }

    /// One line of plain text.
    pub fn citation(&self) -> String {
        let Self { title, venue, year, .. } = self;
        let authors = match self.authors.rsplit_once(" and ") {
            Some((others, last)) => format!("{} and {last}", others.replace(" and ", ", ")),
            None => self.authors.to_string(),
        };
        let stop = if title.ends_with(['?', '!', '.']) { "" } else { "." };
        let doi = self.doi.as_ref().map_or(String::new(), |doi| format!(" doi:{doi}"));
        let venue = if venue.is_empty() { String::new() } else { format!(" {venue}.") };
        format!("{authors} ({year}). {title}{stop}{venue}{doi}")
    }

    /// The BibTeX key: the first author's family name, the year, and the title's first long word.
    pub fn key(&self) -> String {
        let first_author = self.authors.split(" and ").next().unwrap_or_default();
        let family_name = first_author.rsplit(' ').next().unwrap_or_default();
        let word = self.title.split(' ').find(|word| word.len() > 3).unwrap_or_default();
        let mut key = format!("{family_name}{}{word}", self.year).to_ascii_lowercase();
        key.retain(|character| character.is_ascii_alphanumeric());
        key
    }

    /// A BibTeX entry in UTF-8, ending with a line break.
    pub fn bibtex(&self) -> String {
        let (entry_type, venue_field) = match self.publication {
            Publication::Journal => ("article", "journal"),
            Publication::Proceedings => ("inproceedings", "booktitle"),
            Publication::Book => ("book", "publisher"),
            Publication::Other => ("misc", "howpublished"),
        };
        let mut entry = format!("@{entry_type}{{{},\n", self.key());
        let mut add = |name: &str, value: &str| entry += &format!("  {name} = {{{value}}},\n");
        add("author", &latex(&self.authors));
        // The inner braces keep the capitals of names such as SMOTE.
        add("title", &format!("{{{}}}", latex(&self.title)));
        if !self.venue.is_empty() {
            add(venue_field, &latex(&self.venue));
        }
        add("year", &self.year.to_string());
        if let Some(doi) = &self.doi {
            add("doi", doi);
        }
        entry + "}\n"
    }
}

fn latex(text: &str) -> String {
    let escape = |character| match character {
        '&' | '%' | '$' | '#' | '_' => format!("\\{character}"),
        // BibTeX counts braces even after a backslash.
        '{' => r"\textbraceleft{}".to_owned(),
        '}' => r"\textbraceright{}".to_owned(),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAPER: Reference =
        Reference::in_proceedings("A. Één and B. Two and C. Three", "Is 5% rare?", "R&D", 2020)
            .with_doi("10.1000/a_b");

    #[test]
    fn a_citation_is_one_line() {
        assert_eq!(
            PAPER.citation(),
            "A. Één, B. Two and C. Three (2020). Is 5% rare? R&D. doi:10.1000/a_b"
        );
    }

    #[test]
    fn an_unknown_venue_is_left_out() {
        let paper = Reference::other("One", "Rare rows", "", 2020);
        assert_eq!(paper.citation(), "One (2020). Rare rows.");
        assert!(!paper.bibtex().contains("howpublished"));
    }

    #[test]
    fn bibtex_escapes_text_but_not_the_doi() {
        let expected = r"@inproceedings{n2020rare,
  author = {A. Één and B. Two and C. Three},
  title = {{Is 5\% rare?}},
  booktitle = {R\&D},
  year = {2020},
  doi = {10.1000/a_b},
}
";
        assert_eq!(PAPER.bibtex(), expected);
    }
}
