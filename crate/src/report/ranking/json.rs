//! A ranking as JSON, one element to a line.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{RankingReport, Suspect};
use crate::report::text;

pub fn write(report: &RankingReport) -> String {
    let RankingReport { technique, level, weights, tests, warnings, groups, ranking } = report;
    let fields = [
        ("technique", json!(technique)),
        ("level", json!(level)),
        ("weights", json!(weights)),
        ("tests", json!(tests)),
        ("warnings", json!(warnings)),
        ("groups", json!(groups)),
    ];
    let fields = fields.iter().map(|(name, value)| format!("\"{name}\": {value}")).join(",\n ");
    let rows = ranking.iter().map(row).join(",\n  ");
    text::printable_json(format!("{{{fields},\n \"ranking\": [\n  {rows}\n ]}}\n"))
}

fn row(suspect: &Suspect) -> Value {
    let mut row = json!(suspect);
    row["score"] = score(suspect.row.score);
    row
}

/// JSON has no infinity.
pub fn score(score: f64) -> Value {
    if score.is_finite() { json!(score) } else { json!(text::exact_score(score)) }
}
