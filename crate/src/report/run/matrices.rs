//! The selected part of a run as a bare matrix, for other tools.

use itertools::Itertools;

use crate::case::{Coverage, Faults, Role};
use crate::import::label;
use crate::report::text;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{ElementId, Row, TestId};
use crate::warning::{Warning, WarningCode};

pub fn tcm(coverage: Coverage<'_>, faults: &Faults, write: &mut dyn FnMut(&[u8])) -> Warning {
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
    let heading = |name: &str| [name.to_owned()].into_iter();
    let lines = heading("#tests\n").chain(tests).chain(heading("\n#uuts\n")).chain(elements);
    lines.chain(heading("\n#matrix\n")).chain(rows).for_each(|line| write(line.as_bytes()));
    lossy("TCM", coverage)
}

pub fn csv(coverage: Coverage<'_>, write: &mut dyn FnMut(&[u8])) -> Warning {
    let labels = coverage.included().map(|id| guarded(&label::of(&coverage.elements()[id as usize])));
    write(text::csv_table([["test".into(), "outcome".into()].into_iter().chain(labels)]).as_bytes());
    let zeros = ",0".repeat(coverage.included().count());
    for ((test, failed), row) in tests(coverage).zip(rows(coverage)) {
        let name = guarded(&coverage.run().tests[test as usize].name);
        let mut line = text::csv_table([[name.as_str(), if failed { "failed" } else { "passed" }]]);
        line.pop();
        let mut next = 0;
        for (id, count) in row.iter() {
            line.extend([&zeros[2 * next..2 * id as usize], ",", count.to_string().as_str()]);
            next = id as usize + 1;
        }
        line.extend([&zeros[2 * next..], "\n"]);
        write(line.as_bytes());
    }
    lossy("A CSV matrix", coverage)
}

/// `'=x` is written as `''=x`, since reading removes one apostrophe.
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

fn lossy(format: &str, coverage: Coverage<'_>) -> Warning {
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
    Warning::new(WarningCode::LossyExport, message)
}
