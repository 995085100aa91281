//! A run and its tests at a glance.

use serde::Serialize;
use tsify::Tsify;

use crate::case::{Analysis, Role, TestTotals};
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{ElementId, Level, Outcome, TestError, TestId, TraceKind};
use crate::warning::Warning;

/// What a run holds, under the current selection.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    /// How many tests take part.
    pub tests: TestTotals,
    /// How many functions there are.
    pub functions: usize,
    /// How many statements there are; 0 if they were not recorded.
    pub statements: usize,
    /// How many files there are.
    pub files: usize,
    /// Whether it has call stacks.
    pub has_stacks: bool,
    /// Whether it has calls by receiver.
    pub has_calls: bool,
    /// Whether it has results of an earlier run.
    pub has_baseline: bool,
    /// Whether it says what was edited since the code last worked.
    pub has_change: bool,
    /// Whether it holds values that tests passed and returned.
    pub has_values: bool,
    /// The paths for which it has source text.
    pub sources: Vec<String>,
    /// The functions that are known to be faulty.
    pub faults: Vec<ElementId>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

impl RunSummary {
    /// Summarises the run.
    pub fn of(analysis: &Analysis) -> Self {
        let (case, run) = (analysis.case(), analysis.run());
        Self {
            tests: analysis.roles().totals(),
            functions: run.layers[Functions].elements.len(),
            statements: run.layers[Statements].elements.len(),
            files: analysis.elements(Level::File).len(),
            has_stacks: run.stacks.is_some(),
            has_calls: run.call_sets.is_some(),
            has_baseline: case.baseline.is_some(),
            has_change: case.change.is_some(),
            has_values: case.experiments.as_ref().is_some_and(|experiments| !experiments.values.is_empty()),
            sources: run.sources.keys().cloned().collect(),
            faults: analysis.faults(Level::Function).into_iter().collect(),
            warnings: analysis.warnings(),
        }
    }
}

/// A test and the part that it plays.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct TestInfo {
    /// Its index in the run.
    pub id: TestId,
    /// Its full title.
    pub name: String,
    /// How it ended, whatever the selection says.
    pub outcome: Outcome,
    /// What it counts as under the selection.
    pub role: Role,
    /// Its own file.
    pub file: Option<String>,
    /// Where that file defines it.
    pub line: Option<u32>,
    /// Why it failed.
    pub error: Option<TestError>,
    /// Whether retries differed.
    pub flaky: bool,
    /// Whether this is a failed hook rather than a test.
    pub hook: bool,
    /// Whether its result was kept from an earlier round.
    pub carried: bool,
    /// What hit the recorder's cap.
    pub truncated: Vec<TraceKind>,
}

impl TestInfo {
    /// Every test, in order.
    pub fn all(analysis: &Analysis) -> Vec<Self> {
        let tests = (0..).zip(&analysis.run().tests).zip(analysis.roles().all());
        tests
            .map(|((id, test), &role)| Self {
                id,
                name: test.name.clone(),
                outcome: test.outcome,
                role,
                file: test.file.clone(),
                error: test.error.as_deref().cloned(),
                flaky: test.flaky,
                hook: test.hook,
                line: test.line,
                carried: test.carried,
                truncated: test.truncated.clone(),
            })
            .collect()
    }
}
