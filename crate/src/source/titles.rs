//! How the titles of tests are compared.

use regex_lite::Regex;

/// One spelling for a title: reporters join a test's suites with a space or with ` > `.
pub fn plain_title(title: &str) -> String {
    title.replace(" > ", " ")
}

/// Matches a title that contains the text as typed or, where it is one, as a regular expression.
/// Titles are full of brackets and dots, so a pasted title has to match itself.
pub struct TitlePattern<'a> {
    pub text: &'a str,
    regex: Option<Regex>,
}

impl<'a> TitlePattern<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, regex: Regex::new(text).ok() }
    }

    /// Whether a test's full title fits.
    pub fn matches(&self, title: &str) -> bool {
        title.contains(self.text) || self.regex.as_ref().is_some_and(|regex| regex.is_match(title))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_matches_as_text_or_as_a_regular_expression() {
        assert!(TitlePattern::new("send(a, [b").matches("res.send(a, [b]) works"));
        assert!(TitlePattern::new("send(body)").matches("res.send(body) works"));
        assert!(TitlePattern::new("^res.*s$").matches("res.send works"));
        assert!(!TitlePattern::new("^send").matches("res.send works"));
    }
}
