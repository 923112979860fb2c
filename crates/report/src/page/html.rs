//! HTML in which users' text stays text.

use crate::plot::Figure;
use base::Result;

/// Markup must be `'static`, so what comes from a file can only go in escaped.
#[derive(Default)]
pub struct Html(String);

impl Html {
    pub fn markup(&mut self, markup: &'static str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    /// Safe between tags and in a quoted attribute.
    pub fn text(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            match character {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                '\'' => self.0.push_str("&#x27;"),
                other => self.0.push(other),
            }
        }
        self
    }

    /// Plotters has escaped all text in the SVG.
    pub fn svg(&mut self, figure: &Figure) -> Result<&mut Self> {
        self.0.push_str(&figure.svg()?);
        Ok(self)
    }

    pub fn finish(self) -> String {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_can_leave_neither_an_element_nor_an_attribute() {
        let mut html = Html::default();
        html.markup("<p>").text(r#"</p>"é'&lt;"#).markup("</p>");
        assert_eq!(html.finish(), "<p>&lt;/p&gt;&quot;é&#x27;&amp;lt;</p>");
    }
}
