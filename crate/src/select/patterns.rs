//! How the patterns and globs of a selection match.

use regex_lite::Regex;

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

    pub fn matches(&self, title: &str) -> bool {
        title.contains(self.text) || self.regex.as_ref().is_some_and(|regex| regex.is_match(title))
    }
}

/// As in `.gitignore`: a glob without a slash matches at any depth, and a folder stands for all that is in it.
pub fn path_matches(glob: &str, path: &str) -> bool {
    let glob = glob.replace('\\', "/");
    let glob = glob.trim_end_matches('/');
    let anchor = if glob.contains('/') { "" } else { "**/" };
    let (glob, path) = (glob.trim_start_matches("./").trim_start_matches('/'), path.trim_start_matches('/'));
    glob == path
        || fast_glob::glob_match(format!("{anchor}{glob}"), path)
        || fast_glob::glob_match(format!("{anchor}{glob}/**"), path)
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

    #[test]
    fn globs_match_files_and_folders() {
        for glob in [
            "lib/**",
            "lib",
            "lib/",
            "/lib",
            "./lib/router",
            "*.js",
            "**/router/*.js",
            "lib\\router",
            "router",
        ] {
            assert!(path_matches(glob, "lib/router/layer.js"), "{glob}");
        }
        for glob in ["lib/*.js", "li", "./router", "/router", "*.ts"] {
            assert!(!path_matches(glob, "lib/router/layer.js"), "{glob}");
        }
        assert!(path_matches("pages/[id].js", "pages/[id].js"));
    }
}
