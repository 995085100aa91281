//! An answer as annotations, which a forge shows on the suspect line of a pull request.

use itertools::Itertools;
use serde_json::json;

use super::phrases;
use crate::diagnosis::{Answer, Diagnosis};
use crate::report::text::{printable_json, terminal};

/// One workflow command for each cause.
pub fn github(answer: &Answer, root: &str) -> String {
    let data = |text: &str| terminal(text).replace('%', "%25");
    let property = |(name, value): (&str, String)| {
        format!("{name}={}", data(&value).replace(':', "%3A").replace(',', "%2C"))
    };
    let annotation = |diagnosis: &Diagnosis| {
        let Some(suspect) = diagnosis.suspects.first() else {
            return format!(
                "::error title=faultlens::{}\n",
                data(&format!("{}: {}", diagnosis.name, diagnosis.doubts.join(" ")))
            );
        };
        let properties = [
            ("file", suspect.file.as_ref().map(|file| phrases::in_repository(root, file))),
            ("line", suspect.line.map(|line| line.to_string())),
            ("endLine", suspect.end_line.map(|line| line.to_string())),
            (
                "title",
                Some(format!("faultlens: {}{}", phrases::confidence(suspect), phrases::within(suspect))),
            ),
        ];
        let properties =
            properties.into_iter().filter_map(|(name, value)| Some((name, value?))).map(property).join(",");
        format!("::error {properties}::{}\n", data(&phrases::paragraph(diagnosis, root)))
    };
    answer.diagnoses.iter().map(annotation).collect()
}

/// One Code Quality finding for each cause that has a place.
pub fn gitlab(answer: &Answer, root: &str) -> String {
    let findings = answer.diagnoses.iter().filter_map(|diagnosis| {
        let suspect = diagnosis.suspects.first()?;
        Some(json!({
            "description": phrases::paragraph(diagnosis, root),
            "check_name": "faultlens",
            "fingerprint": phrases::fingerprint(suspect, root),
            "severity": "major",
            "location": {"path": phrases::in_repository(root, suspect.file.as_ref()?), "lines": {"begin": suspect.line.unwrap_or(1)}},
        }))
    });
    printable_json(format!("{:#}\n", json!(findings.collect_vec())))
}
