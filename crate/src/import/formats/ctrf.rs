//! The Common Test Report Format: `{"results": {"tool": ..., "tests": [{"name": "adds", "status": "passed"}]}}`.

use itertools::Itertools;
use serde::Deserialize;

use crate::import::error::ReadError;
use crate::import::json;
use crate::import::results::{Results, error_in};
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::{Outcome, Test};
use crate::source::paths::is_source;

#[derive(Deserialize)]
struct Report {
    results: TestList,
}

#[derive(Deserialize)]
struct TestList {
    tests: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    name: String,
    status: Status,
    suite: Option<Suite>,
    file_path: Option<String>,
    line: Option<u32>,
    message: Option<String>,
    trace: Option<String>,
    flaky: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    #[serde(alias = "pending", alias = "other")]
    Skipped,
}

/// `["cart.test.js", "totals"]`, or from older reporters `"cart.test.js > totals"`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Suite {
    Path(Vec<String>),
    Joined(String),
}

/// Older reporters write no `reportFormat`.
pub fn detect(text: Text<'_>) -> bool {
    let has_format = || text.head_has("\"reportFormat\"") && text.head_has("\"CTRF\"");
    let has_keys = || {
        text.head_has("\"results\"")
            && ["\"tool\"", "\"summary\"", "\"tests\""].iter().all(|key| text.has(key))
    };
    json::starts(text.content, &["{", "\""]) && (has_format() || has_keys())
}

pub fn read(text: Text<'_>) -> Result<Results, ReadError> {
    Limit::Tests.check(text.count("\"status\"") / 2)?;
    let mut results = Results::default();
    for entry in serde_json::from_str::<Report>(text.content)?.results.tests {
        let (title, short_title) = entry.titles();
        results.push(entry.into_test(title), &short_title)?;
    }
    Ok(results)
}

impl Entry {
    /// The full title and the test's own. For Jest and Mocha `name` is the first, and for others the second.
    fn titles(&self) -> (String, String) {
        let name = self.name.trim();
        let parts = match &self.suite {
            Some(Suite::Path(parts)) => parts.iter().map(String::as_str).collect_vec(),
            Some(Suite::Joined(path)) => path.split(" > ").collect(),
            None => Vec::new(),
        };
        let suites = &parts[parts.iter().position(|part| is_source(part)).map_or(0, |file| file + 1)..];
        let own = [" > ", " "].iter().find_map(|gap| name.strip_prefix(&suites.join(gap))?.strip_prefix(gap));
        // Mocha's reporter gives no suite, and lists a failed hook as `cart "before all" hook`.
        let hook = ["\"before ", "\"after "].iter().find_map(|start| Some(&name[name.find(start)?..]));
        match own {
            Some(own) => (name.into(), own.into()),
            None => (suites.iter().chain([&name]).join(" "), hook.unwrap_or(name).into()),
        }
    }

    fn into_test(self, title: String) -> Test {
        let outcome = match self.status {
            Status::Passed => Outcome::Passed,
            Status::Failed => Outcome::Failed,
            Status::Skipped => Outcome::Skipped,
        };
        let mut error = self.trace.as_deref().and_then(error_in);
        if let Some(message) = self.message.filter(|message| !message.trim().is_empty()) {
            error.get_or_insert_default().message = message.trim().into();
        }
        Test {
            file: self.file_path,
            line: self.line,
            error: error.filter(|_| outcome == Outcome::Failed),
            flaky: self.flaky == Some(true),
            ..Test::new(title, outcome)
        }
    }
}
