//! An answer as annotations, which a forge shows on the suspect line of a pull request.

use itertools::Itertools;
use serde_json::json;

use super::findings::{self, Finding};
use super::phrases;
use crate::diagnosis::Answer;
use crate::report::text::{printable_json, terminal};

/// One workflow command for each cause.
pub fn github(answer: &Answer) -> String {
    findings::of(answer).iter().map(workflow_command).collect()
}

fn workflow_command(finding: &Finding<'_>) -> String {
    let data = |text: &str| terminal(text).replace('%', "%25");
    let title = match (finding.diagnosis.leading_suspect(), &finding.diagnosis.cause) {
        (Some(suspect), _) => {
            format!("faultlens: {}{}", phrases::confidence(suspect), phrases::within(suspect))
        }
        (None, cause) if cause.places.is_empty() => "faultlens".into(),
        (None, cause) => format!("faultlens: {}", phrases::chance(cause)),
    };
    let place = finding.place.as_ref();
    let properties = [
        ("file", place.map(|place| place.file.clone())),
        ("line", place.and_then(|place| place.line).map(|line| line.to_string())),
        ("endLine", place.and_then(|place| place.end_line).map(|line| line.to_string())),
        ("title", Some(title)),
    ];
    let property = |(name, value): (&str, Option<String>)| {
        Some(format!("{name}={}", data(&value?).replace(':', "%3A").replace(',', "%2C")))
    };
    let message = finding.with_others().iter().map(|sentence| data(sentence)).join("%0A");
    format!("::error {}::{message}\n", properties.into_iter().filter_map(property).join(","))
}

/// One Code Quality finding for each cause that has a place.
pub fn gitlab(answer: &Answer) -> String {
    let findings = findings::of(answer).into_iter().filter_map(|finding| {
        let place = finding.place.as_ref()?;
        Some(json!({
            "description": finding.with_others().join(" "),
            "check_name": "faultlens",
            "fingerprint": finding.fingerprint,
            "severity": "major",
            "location": {"path": place.file, "lines": {"begin": place.line.unwrap_or(1)}},
        }))
    });
    printable_json(format!("{:#}\n", json!(findings.collect_vec())))
}
