//! What all SARIF 2.1.0 logs share, with the fields that GitHub's code scanning requires.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::text;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const HELP: &str = "Read this code first. It is evidence, not proof. For the reasons and the other suspects, open the run file with `faultlens open`.";

/// The one kind of result in a log.
pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    pub description: &'static str,
}

pub fn log(rule: &Rule, results: Vec<Value>) -> String {
    let rule = json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.description},
        "help": {"text": HELP},
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "faultlens", "version": env!("CARGO_PKG_VERSION"), "rules": [rule]}},
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    });
    text::printable_json(format!("{log:#}\n"))
}

/// In a SARIF message, brackets make links and braces make placeholders, so both are escaped.
pub fn escaped(text: &str) -> String {
    let unlinked = text::terminal(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    unlinked.replace('{', "{{").replace('}', "}}")
}

pub fn message(text: &str) -> Value {
    json!({"text": escaped(text)})
}

/// The line and the column both count from 1.
pub fn physical_location(file: &str, position: Option<(u32, u32)>) -> Value {
    let mut location =
        json!({"artifactLocation": {"uri": utf8_percent_encode(file, ESCAPED_IN_PATHS).to_string()}});
    if let Some((line, column)) = position.filter(|&(line, _)| line > 0) {
        location["region"] = json!({"startLine": line, "startColumn": column});
    }
    location
}
