//! Files that test tools write but that cannot serve, each with what to use instead.

use super::{Format, Text, json};
use crate::import::partial::Piece;

pub const FORMAT: Format = Format {
    name: "test data that cannot be ranked",
    detect: |text| recognise(text).is_some(),
    read: |text| Ok(recognise(text).unwrap_or(Piece::Ignored(String::new()))),
};

fn recognise(text: Text<'_>) -> Option<Piece> {
    let head = text.head();
    let starts = |tokens: &[&str]| json::after(head, tokens).is_some();
    let has = |key: &str| text.head_has(key);
    let first_value_has =
        |key| json::first_value(head).and_then(|value| json::after(value, &["{", key, ":", "{"]));

    let advice = if head.starts_with('<') {
        if has("<testsuite") || !has("<coverage ") {
            return None;
        }
        "Cobertura or Clover XML, a summary of a whole suite: use one coverage-final.json per test"
    } else if head.starts_with("TAP version") {
        "TAP output: use the runner's JUnit or JSON reporter"
    } else if !head.starts_with('{') {
        return None;
    } else if starts(&["{", "\"processes\"", ":"]) || has("\"coverageFilename\"") && has("\"ppid\"") {
        return Some(Piece::Ignored("nyc's notes on processes, not coverage".into()));
    } else if first_value_has("\"lines\"").is_some() && has("\"pct\"") {
        "a coverage summary, which has only totals: use one coverage-final.json per test (reporter json, not \
         json-summary)"
    } else if starts(&["{", "\"result\"", ":", "["]) && has("\"scriptId\"") {
        "raw V8 coverage, which has offsets but no lines: convert each test's with `c8 report --reporter=json`"
    } else if starts(&["{", "\"stats\""]) && has("\"passPercent\"") {
        "a mochawesome report: use Mocha's own json reporter"
    } else {
        return None;
    };
    Some(Piece::Unusable(advice.into()))
}
