//! An answer as Markdown, for a job summary or a comment.

use itertools::Itertools;

use super::errors;
use super::excerpt::shared_indent;
use super::phrases::{self, TESTS_SHOWN};
use crate::diagnosis::{Answer, Cause, Diagnosis, FailingTest, Place, SuspectLine};
use crate::report::text::{markdown, markdown_code, terminal};
use crate::source::paths::extension;
use crate::wording::clipped;

/// GitHub refuses a comment of more than 65,536 characters.
const CAUSES_SHOWN: usize = 10;
const WIDEST_CODE: usize = 200;

pub fn write(answer: &Answer) -> String {
    let mut blocks = vec![format!("## {}", phrases::headline(answer).trim_end_matches('.'))];
    blocks.extend(answer.diagnoses.iter().take(CAUSES_SHOWN).flat_map(diagnosis));
    let more = phrases::more(answer.diagnoses.len(), CAUSES_SHOWN, "reason");
    blocks.extend(more.map(|more| format!("…{more}, which `--format json` lists.")));
    blocks.extend(answer.notes.iter().cloned().chain(phrases::footnote(answer)).map(|note| markdown(&note)));
    blocks.extend(answer.warnings.iter().map(|warning| format!("> Warning: {}", markdown(&warning.message))));
    blocks.join("\n\n") + "\n"
}

fn diagnosis(diagnosis: &Diagnosis) -> Vec<String> {
    let (cause, first) = (&diagnosis.cause, diagnosis.leading_suspect());
    let more = phrases::more(diagnosis.tests.len(), TESTS_SHOWN, "test").map(|more| format!("- {more}"));
    let tests = diagnosis.tests.iter().take(TESTS_SHOWN).map(test).chain(more).join("\n");
    let others = phrases::further_suspects(diagnosis).iter().map(|it| {
        format!("{} ({})", span(&phrases::location(it)), markdown(&phrases::percent(it.probability)))
    });
    let mut blocks = vec![format!("### {}", markdown(cause.text.trim_end_matches('.'))), tests];
    blocks.extend(first.map_or_else(|| places(cause), evidence));
    blocks.extend(cause.advice.as_deref().map(markdown));
    if let Some(ways) = phrases::ways_out(diagnosis) {
        let items = ways.places.iter().chain(&ways.commands).map(|it| format!("- {}", span(it)));
        blocks.extend([ways.lead.into(), items.collect_vec().join("\n")]);
    }
    blocks.extend(phrases::also_possible(others));
    blocks.extend(phrases::other_causes(diagnosis).map(|it| markdown(&it)));
    blocks.push(markdown(&diagnosis.doubts.join(" ")));
    blocks.retain(|block| !block.is_empty());
    blocks
}

fn places(cause: &Cause) -> Vec<String> {
    let blocks = cause.places.iter().enumerate().flat_map(|(index, Place { file, line, code })| {
        let chance =
            if index == 0 { format!(": {}", markdown(&phrases::chance(cause))) } else { String::new() };
        let code =
            (!code.is_empty()).then(|| markdown_code(&clipped(code.trim(), WIDEST_CODE), extension(file)));
        std::iter::once(span(&format!("{file}:{line}")) + &chance).chain(code)
    });
    blocks.collect()
}

fn test(test: &FailingTest) -> String {
    let location = phrases::test_location(test).map(|it| format!(" ({})", span(&it))).unwrap_or_default();
    let error = Some(errors::in_brief(test)).filter(|error| !error.is_empty()).map(|error| span(&error));
    let details = error.into_iter().chain(test.difference.iter().chain(&test.note).map(|it| markdown(it)));
    let heading = format!("- Fails: **{}**{location}", markdown(&phrases::title(test)));
    [heading].into_iter().chain(details).join("\n  - ")
}

fn evidence(suspect: &SuspectLine) -> Vec<String> {
    let indent = shared_indent(suspect.code.lines());
    let code = suspect.code.lines().map(|it| clipped(it.get(indent..).unwrap_or(""), WIDEST_CODE)).join("\n");
    let language = extension(suspect.file.as_deref().unwrap_or_default());
    let code = (!code.is_empty()).then(|| markdown_code(&code, language));
    let reasons = suspect.reasons.iter().map(|reason| format!("- {}", markdown(&reason.text))).join("\n");
    let repair = suspect
        .repair
        .iter()
        .flat_map(|repair| [phrases::repair_caption(repair), markdown_code(&repair.diff, "diff")]);
    let before = suspect.replaced.iter().filter(|_| suspect.repair.is_none());
    let before = before.flat_map(|lines| ["Before the change:".into(), markdown_code(lines, language)]);
    let (place, within) = (span(&phrases::location(suspect)), markdown(&phrases::within(suspect)));
    let heading = format!("{place}{within}: {}", markdown(&phrases::confidence(suspect)));
    let reasons = (!reasons.is_empty()).then(|| format!("Why here:\n\n{reasons}"));
    [heading].into_iter().chain(code).chain(reasons).chain(repair).chain(before).collect()
}

/// Inline code, which nothing in the text can end.
fn span(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", terminal(text))
}
