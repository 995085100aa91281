//! Output of test tools that cannot be ranked, each with advice on what to give instead.

use crate::import::json;
use crate::import::text::Text;
use crate::source::paths::is_workbook;

/// The element in which the page keeps a run.
const SAVED_RUN: &str = r#"<script type="text/plain" id="run">"#;

/// A phrase that says what the file is and what to use instead.
pub fn advice(text: Text<'_>) -> Option<&'static str> {
    let head = text.head();
    let starts = |key: &str| json::starts(head, &["{", key]);
    let has = |key: &str| text.head_has(key);
    Some(if is_workbook(text.path) && text.head_has("\0") {
        "a spreadsheet's workbook: save its sheet as CSV (UTF-8), and give that"
    } else if head.starts_with('<') && text.has(SAVED_RUN) {
        "a report that faultlens saved: open it in a browser, where Save writes its run file"
    } else if head.starts_with('<') && has("<coverage ") && !has("<testsuite") {
        "Cobertura or Clover XML, a summary of a whole suite: use one coverage-final.json per test"
    } else if head.starts_with("TAP version") {
        "TAP output: use the runner's JUnit or JSON reporter"
    } else if json::starts(json::first_value(head), &["{", "\"lines\"", ":", "{"]) && has("\"pct\"") {
        "a coverage summary, which has only totals: use one coverage-final.json per test (reporter json, not \
         json-summary)"
    } else if starts("\"result\"") && has("\"scriptId\"") {
        "raw V8 coverage, which has offsets but no lines: convert each test's with `c8 report --reporter=json`"
    } else if starts("\"stats\"") && has("\"passPercent\"") {
        "a mochawesome report: use Mocha's own json reporter"
    } else {
        return None;
    })
}

pub fn is_process_info(text: Text<'_>) -> bool {
    json::starts(text.content, &["{", "\"processes\"", ":"])
        || text.head().starts_with('{') && text.head_has("\"coverageFilename\"") && text.head_has("\"ppid\"")
}
