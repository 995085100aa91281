//! An answer as Markdown, for a job summary or a comment.

use itertools::Itertools;

use super::phrases::{self, TESTS_SHOWN};
use crate::diagnosis::{Answer, Diagnosis, FailingTest, SuspectLine};
use crate::report::text::{markdown, markdown_code};
use crate::source::paths::extension;
use crate::wording::counted;

pub fn write(answer: &Answer) -> String {
    let mut blocks = vec![format!("## {}", phrases::headline(answer))];
    blocks.extend(answer.diagnoses.iter().flat_map(diagnosis));
    blocks.extend(answer.notes.iter().cloned().chain(phrases::footnote(answer)).map(|note| markdown(&note)));
    blocks.extend(answer.warnings.iter().map(|warning| format!("> Warning: {}", markdown(&warning.message))));
    blocks.join("\n\n") + "\n"
}

fn diagnosis(diagnosis: &Diagnosis) -> Vec<String> {
    let (first, others) = diagnosis.suspects.split_first().unzip();
    let heading = first.map_or(diagnosis.name.clone(), |it| {
        format!("{}{}: {}", phrases::location(it), phrases::within(it), phrases::confidence(it))
    });
    let more = diagnosis
        .tests
        .len()
        .checked_sub(TESTS_SHOWN)
        .filter(|&more| more > 0)
        .map(|more| format!("- and {}", counted(more, "more test")));
    let mut blocks = vec![
        format!("### {}", markdown(&heading)),
        diagnosis.tests.iter().take(TESTS_SHOWN).map(test).chain(more).join("\n"),
    ];
    blocks.extend(first.into_iter().flat_map(evidence));
    let others = others
        .unwrap_or_default()
        .iter()
        .map(|it| format!("{} ({})", phrases::location(it), phrases::percent(it.probability)))
        .join(", ");
    blocks.extend((!others.is_empty()).then(|| format!("Also possible: {}", markdown(&others))));
    blocks.extend((!diagnosis.doubts.is_empty()).then(|| markdown(&diagnosis.doubts.join(" "))));
    blocks
}

fn test(test: &FailingTest) -> String {
    let location = phrases::test_location(test)
        .map(|location| format!(" ({})", markdown(&location)))
        .unwrap_or_default();
    let details = phrases::error_lines(test)
        .into_iter()
        .chain(test.note.clone())
        .map(|line| markdown(&line))
        .join("; ");
    format!(
        "- Fails: **{}**{location}{}{details}",
        markdown(test.name.trim()),
        if details.is_empty() { "" } else { ": " }
    )
}

fn evidence(suspect: &SuspectLine) -> Vec<String> {
    let language = extension(suspect.file.as_deref().unwrap_or_default());
    let code = (!suspect.code.is_empty()).then(|| markdown_code(&suspect.code, language));
    let reasons = suspect.reasons.iter().map(|reason| markdown(&reason.text)).join(" ");
    let repair = suspect
        .repair
        .iter()
        .flat_map(|repair| [phrases::repair_caption(repair), markdown_code(&repair.diff, "diff")]);
    code.into_iter().chain([reasons]).chain(repair).collect()
}
