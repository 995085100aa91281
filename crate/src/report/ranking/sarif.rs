//! A ranking as SARIF 2.1.0, which code scanning tools show beside the code.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::RankingReport;
use crate::report::text;
use crate::run::Element;

const RULE: &str = "suspicious-code";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(report: &RankingReport, reasons: &[String], elements: &[Element]) -> String {
    let results = report.ranking.iter().zip(reasons).map(|(suspect, reason)| {
        let message = format!("{} ranks {} by {}: {reason}", suspect.name, suspect.row.rank, report.technique);
        json!({
            "ruleId": RULE,
            "level": if suspect.row.hits.ef > 0 { "warning" } else { "note" },
            "message": {"text": plain_message(&message)},
            "locations": [location(&elements[suspect.row.id as usize])],
            "properties": {
                "rank": suspect.row.rank, "score": super::json::score(suspect.row.score),
                "ef": suspect.row.hits.ef, "ep": suspect.row.hits.ep, "nf": suspect.row.hits.nf, "np": suspect.row.hits.np,
            },
        })
    });
    let rule = json!({"id": RULE, "shortDescription": {"text": "Code that the failing tests point to"}});
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "faultlens", "version": env!("CARGO_PKG_VERSION"), "rules": [rule]}},
            "results": results.collect::<Vec<_>>(),
        }],
    });
    text::printable_json(format!("{log:#}\n"))
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn plain_message(message: &str) -> String {
    let unlinked = text::terminal(message).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    unlinked.replace('{', "{{").replace('}', "}}")
}

fn location(element: &Element) -> Value {
    let mut location = json!({"logicalLocations": [{"name": element.name}]});
    let Some(file) = &element.file else { return location };
    let uri = utf8_percent_encode(file, ESCAPED_IN_PATHS).to_string();
    location["physicalLocation"] = json!({"artifactLocation": {"uri": uri}});
    if let Some(line) = element.line.filter(|&line| line > 0) {
        let column = i64::from(element.column.unwrap_or(0).max(0)) + 1;
        location["physicalLocation"]["region"] = json!({"startLine": line, "startColumn": column});
    }
    location
}
