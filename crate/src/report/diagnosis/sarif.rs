//! An answer as SARIF: one result for each cause, at its first suspect.

use itertools::Itertools;
use serde_json::{Value, json};

use super::findings::{self, Finding};
use super::phrases;
use crate::diagnosis::{Answer, SuspectLine};
use crate::report::sarif::{Rule, escaped, log, message, physical_location};

const RULE: Rule = Rule {
    id: "likely-cause",
    summary: "The likely cause of failing tests",
    description: "The line that the evidence from the failing and passing tests points to most strongly.",
};
/// GitHub refuses a result with more than a thousand locations, and shows a hundred.
const MOST_RELATED: usize = 100;

pub fn write(answer: &Answer) -> String {
    log(&RULE, findings::of(answer).iter().filter_map(result).collect())
}

/// Code scanning needs a file for each result.
fn result(finding: &Finding<'_>) -> Option<Value> {
    let (place, first) = (finding.place.as_ref()?, finding.diagnosis.leading_suspect());
    let cause = &finding.diagnosis.cause;
    let location = match first.and_then(|suspect| Some((suspect, extent(suspect)?))) {
        Some((suspect, extent)) => {
            json!({"physicalLocation": extent, "logicalLocations": [{"name": suspect.function}]})
        }
        None => json!({"physicalLocation": physical_location(&place.file, place.line.map(|line| (line, 1)))}),
    };
    let others = finding.others().iter().filter_map(|other| Some((extent(other)?, other)));
    let others = others.take(MOST_RELATED).collect_vec();
    // GitHub shows a related location only where the message links to it.
    let links = (1..)
        .zip(&others)
        .map(|(id, (_, other))| format!("[{}]({id})", escaped(&phrases::location_and_chance(other))));
    let text = finding.sentences.iter().map(|it| escaped(it)).chain(phrases::also_possible(links)).join(" ");

    let others = others
        .into_iter()
        .map(|(extent, other)| (extent, format!("Also possible ({})", phrases::percent(other.probability))));
    let tests = finding.diagnosis.tests.iter().filter_map(|test| {
        let file = test.file.as_ref()?;
        Some((
            physical_location(file, test.line.map(|line| (line, 1))),
            format!("Failing test: {}", test.name),
        ))
    });
    let related = (1..)
        .zip(others.chain(tests).take(MOST_RELATED))
        .map(|(id, (place, text))| json!({"id": id, "physicalLocation": place, "message": message(&text)}));
    Some(json!({
        "ruleId": RULE.id,
        "level": "error",
        "message": {"text": text},
        "locations": [location],
        "relatedLocations": related.collect_vec(),
        // GitHub's upload adds its own `primaryLocationLineHash`, and warns of any other value under that key.
        "partialFingerprints": {"suspectCode/v1": finding.fingerprint},
        "properties": {"cause": cause.kind, "probability": first.map_or(cause.probability, |it| it.probability)},
    }))
}

/// From where the suspect starts to the end of its last line.
fn extent(suspect: &SuspectLine) -> Option<Value> {
    let start = suspect.line.map(|line| (line, phrases::first_column(suspect)));
    let mut location = physical_location(suspect.file.as_ref()?, start);
    let end = suspect.code.lines().enumerate().last().zip(start).map(|((index, text), (line, _))| {
        (line.saturating_add(index as u32), text.trim_end().encode_utf16().count() as u32 + 1)
    });
    if let Some(((line, column), region)) = end.filter(|_| end > start).zip(location.get_mut("region")) {
        (region["endLine"], region["endColumn"]) = (line.into(), column.into());
    }
    Some(location)
}
