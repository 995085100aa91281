//! The selected part of a run as a bare matrix, for other tools.

use itertools::Itertools;

use super::RunExport;
use crate::case::{Coverage, Faults, Role};
use crate::import::label;
use crate::report::text;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{ElementId, Row, TestId};
use crate::warning::{Warning, WarningCode};

pub fn tcm(coverage: Coverage<'_>, faults: &Faults) -> RunExport {
    let run = coverage.run();
    let tests = tests(coverage).map(|(test, failed)| {
        let title = text::terminal(run.tests[test as usize].name.trim());
        let (name, outcome) = (label::as_word(&title), if failed { "FAILED" } else { "PASSED" });
        // Free text may follow the outcome, so a title that is not one word is kept there.
        format!("{name} {outcome} {}", if name == title { "" } else { &title }).trim_end().to_owned() + "\n"
    });
    let faults = faults.separate(faults.functions.clone());
    let elements = coverage.included().map(|id| {
        let label = text::terminal(&label::of(&coverage.elements()[id as usize])).replace('|', "¦");
        let numbers = faults.iter().positions(|fault| fault.contains(&id));
        label + &numbers.map(|number| format!(" | {number}")).join("") + "\n"
    });
    let rows =
        rows(coverage).map(|row| row.iter().map(|(id, count)| format!("{id} {count}")).join(" ") + "\n");
    let [tests, elements, rows]: [String; 3] = [tests.collect(), elements.collect(), rows.collect()];
    lossy("TCM", format!("#tests\n{tests}\n#uuts\n{elements}\n#matrix\n{rows}"), coverage)
}

pub fn csv(coverage: Coverage<'_>) -> RunExport {
    let labels = coverage.included().map(|id| guarded(&label::of(&coverage.elements()[id as usize])));
    let header: Vec<String> = ["test".into(), "outcome".into()].into_iter().chain(labels).collect();
    let columns = header.len();
    let rows = tests(coverage).zip(rows(coverage)).map(|((test, failed), row)| {
        let name = guarded(&coverage.run().tests[test as usize].name);
        let mut cells = vec![name, String::from(if failed { "failed" } else { "passed" })];
        cells.resize(columns, "0".into());
        row.iter().for_each(|(id, count)| cells[2 + id as usize] = count.to_string());
        cells
    });
    lossy("A CSV matrix", text::csv_table(std::iter::once(header).chain(rows)), coverage)
}

/// Text that only looks guarded gets a second apostrophe, since reading takes one off.
fn guarded(name: &str) -> String {
    let bare = name.trim_start_matches('\'');
    let looks_guarded = bare != name && text::spreadsheet(bare).starts_with('\'');
    format!("{}{}", if looks_guarded { "'" } else { "" }, text::spreadsheet(name))
}

/// The selected tests, and whether each counts as failing.
fn tests(coverage: Coverage<'_>) -> impl Iterator<Item = (TestId, bool)> {
    let roles = (0..).zip(coverage.roles().all());
    roles
        .filter(|(_, role)| matches!(role, Role::Failing | Role::Passing))
        .map(|(test, &role)| (test, role == Role::Failing))
}

/// Their rows, numbered as if excluded elements were not there.
fn rows(coverage: Coverage<'_>) -> impl Iterator<Item = Row> {
    let mut ids: Vec<Option<ElementId>> = vec![None; coverage.elements().len()];
    coverage.included().zip(0..).for_each(|(old, new)| ids[old as usize] = Some(new));
    tests(coverage).map(move |(test, _)| coverage.row(test).renumbered(&ids))
}

fn lossy(format: &str, text: String, coverage: Coverage<'_>) -> RunExport {
    let run = coverage.run();
    let losses = [
        (
            run.layers[Functions].elements.iter().any(|function| function.column.is_some()),
            "functions' columns, ends and sizes",
        ),
        (coverage.roles().totals().set_aside > 0, "the tests that are set aside"),
        (coverage.included().count() < run.layers[Functions].elements.len(), "excluded functions"),
        (run.tests.iter().any(|test| test.error.is_some()), "errors"),
        (!run.layers[Statements].elements.is_empty(), "statements"),
        (run.stacks.is_some(), "call stacks"),
        (run.call_sets.is_some(), "calls"),
        (!run.sources.is_empty(), "sources"),
        (true, "the selection"),
    ];
    let losses = losses.iter().filter(|(is_lost, _)| *is_lost).map(|(_, what)| what).join("; ");
    let message =
        format!("{format} holds only names, outcomes and call counts. Lost: {losses}. A run file keeps all.");
    RunExport { bytes: text.into_bytes(), warnings: vec![Warning::new(WarningCode::LossyExport, message)] }
}
