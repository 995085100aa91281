//! An answer as SARIF: one result for each cause, at its first suspect.

use itertools::Itertools;
use serde_json::{Value, json};

use super::phrases;
use crate::diagnosis::{Answer, Diagnosis, SuspectLine};
use crate::report::sarif::{Rule, log, message, physical_location};

const RULE: Rule = Rule {
    id: "likely-cause",
    summary: "The likely cause of failing tests",
    description: "The line that the evidence from the failing and passing tests points to most strongly.",
};
/// GitHub refuses a result with more than a thousand locations, and shows a hundred.
const MOST_RELATED: usize = 100;

pub fn write(answer: &Answer, root: &str) -> String {
    log(&RULE, answer.diagnoses.iter().filter_map(|diagnosis| result(diagnosis, root)).collect())
}

/// Code scanning needs a file for each result.
fn result(diagnosis: &Diagnosis, root: &str) -> Option<Value> {
    let place = |suspect: &SuspectLine| {
        Some(physical_location(
            &phrases::in_repository(root, suspect.file.as_ref()?),
            phrases::position(suspect),
        ))
    };
    let (first, others) = diagnosis.suspects.split_first()?;
    let others = others
        .iter()
        .filter_map(|it| Some((place(it)?, format!("Also possible ({})", phrases::percent(it.probability)))));
    let tests = diagnosis.tests.iter().filter_map(|test| {
        let place = physical_location(
            &phrases::in_repository(root, test.file.as_ref()?),
            test.line.map(|line| (line, 1)),
        );
        Some((place, format!("Failing test: {}", test.name)))
    });
    let related = (1..).zip(others.chain(tests).take(MOST_RELATED));
    Some(json!({
        "ruleId": RULE.id,
        "level": "error",
        "message": message(&phrases::paragraph(diagnosis, root)),
        "locations": [{"physicalLocation": place(first)?, "logicalLocations": [{"name": first.function}]}],
        "relatedLocations": related.map(|(id, (place, text))| json!({"id": id, "physicalLocation": place, "message": message(&text)})).collect_vec(),
        "partialFingerprints": {"primaryLocationLineHash": format!("{}:1", phrases::fingerprint(first, root))},
        "properties": {"probability": first.probability},
    }))
}
