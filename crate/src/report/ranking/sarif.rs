//! A ranking as SARIF, which code scanning tools show beside the code.

use serde_json::json;

use super::RankingReport;
use crate::report::sarif::{Rule, log, message, physical_location};

const RULE: Rule = Rule {
    id: "suspicious-code",
    summary: "Code that the failing tests point to",
    description: "Code that ranks high because failing tests run it more than passing tests do.",
};

/// Code scanning needs a file for each result, so suspects that have none are left out.
pub fn write(report: &RankingReport, reasons: &[String]) -> String {
    let results = report.ranking.iter().zip(reasons).filter_map(|(suspect, reason)| {
        let (row, column) = (suspect.row, suspect.column.unwrap_or(0).max(0) as u32 + 1);
        let place = physical_location(suspect.file.as_ref()?, suspect.line.map(|line| (line, column)));
        Some(json!({
            "ruleId": RULE.id,
            "level": if row.hits.ef > 0 { "warning" } else { "note" },
            "message": message(&format!("{} ranks {} by {}: {reason}", suspect.name, row.rank, report.technique)),
            "locations": [{"logicalLocations": [{"name": suspect.name}], "physicalLocation": place}],
            "properties": {
                "rank": row.rank, "score": super::json::score(row.score),
                "ef": row.hits.ef, "ep": row.hits.ep, "nf": row.hits.nf, "np": row.hits.np,
            },
        }))
    });
    log(&RULE, results.collect())
}
