//! Tests and what became of them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A test's index in its run. Titles repeat, so they cannot serve.
#[tsify::declare]
pub type TestId = u32;

/// How a test ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// It passed.
    Passed,
    /// It failed.
    Failed,
    /// It did not run.
    Skipped,
    /// There is coverage, but no result says how it ended.
    #[default]
    Unknown,
}

/// Why a test failed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct TestError {
    /// The error's message, or nothing.
    pub message: String,
    /// Its stack trace as the runner printed it, or nothing.
    pub stack: String,
}

/// Recorded data that is capped per test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TraceKind {
    /// Unique deepest call stacks.
    Stacks,
    /// Calls by receiver.
    Calls,
}

/// One test. Its coverage is in the run's matrices.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    /// The full title.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// The test's own file.
    pub file: Option<String>,
    /// Why it failed.
    pub error: Option<Box<TestError>>,
    /// Whether retries differed.
    pub flaky: bool,
    /// Whether this is a failed hook rather than a test.
    pub hook: bool,
    /// The shared rows that count for it.
    pub shared: Vec<u32>,
    /// What hit the recorder's cap.
    pub truncated: Vec<TraceKind>,
}

impl Test {
    /// A test of which only the title and outcome are known.
    pub fn new(name: impl Into<String>, outcome: Outcome) -> Self {
        Self { name: name.into(), outcome, ..Self::default() }
    }
}
