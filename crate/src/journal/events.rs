//! The lines of a journal.

use serde::Deserialize;

use crate::run::{HiddenError, Outcome};
use crate::run_file::ErrorRecord;
use crate::warning::WarningCode;

/// Microseconds on the machine's monotonic clock, which all processes share.
pub type Time = f64;
/// The number of a row within its thread.
pub type RowNumber = u32;
/// The number of a test, hook or suite within its thread.
pub type ResultId = u32;

/// The row that is charged while no test or hook runs.
pub const IDLE_ROW: RowNumber = 0;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Event {
    /// `ancestors` are the journals above this one, outermost first: `ID`, or `ID@ROW` if a test started the next.
    Start {
        at: Time,
        ancestors: Vec<String>,
    },
    /// A script's counters take the next slots.
    Script {
        key: String,
    },
    /// More of the keys that tables were looked up by, each after the slot of its lookup. None stands for any key.
    Keys {
        keys: Vec<(u32, Option<String>)>,
    },
    /// More nodes of the stack tree: parent and function slot, alternating. A negative parent is none.
    Tree {
        nodes: Vec<i32>,
    },
    Open {
        row: RowNumber,
        at: Time,
        name: String,
        shared_with: Option<ResultId>,
    },
    Close {
        row: RowNumber,
        at: Time,
    },
    /// A chunk of this many bytes follows the line.
    Coverage {
        row: RowNumber,
        bytes: u32,
    },
    /// The row has spent long in the loop with this slot.
    Loop {
        row: RowNumber,
        slot: u32,
    },
    /// The thread has just saved what it ran, and is about to send a message to another.
    Message {
        at: Time,
        to_client: bool,
    },
    /// Instrumenting a file has just taken this long.
    Instrumented {
        took: Time,
    },
    /// Work of a test that had ended ran during these rows.
    Leak {
        test: String,
        affected: Vec<RowNumber>,
    },
    Order {
        result: ResultId,
        order: SlotOrder,
    },
    Result {
        result: Box<TestResult>,
    },
    Problem {
        problem: WarningCode,
        subject: String,
    },
}

/// The slots that a failing test ran, stretch by stretch.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SlotOrder {
    pub stretches: Vec<Vec<u32>>,
    /// How many stretches ran before its error was made, if that was seen.
    pub failed_after: Option<u32>,
}

/// A later result with the same id replaces this one.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestResult {
    pub id: ResultId,
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The file that the runner loaded to find it.
    pub entry: Option<String>,
    /// Absent for a hook that has succeeded, and so is no test.
    pub outcome: Option<Outcome>,
    pub error: Option<Box<ErrorRecord>>,
    /// Of a passing test's, only the messages are known.
    pub hidden: Vec<HiddenError>,
    pub hook: bool,
    /// An error outside any test. It counts only if the command fails, since runners can be told to ignore it.
    pub unhandled: bool,
    pub flaky: bool,
    /// Written at the start, so it stands only if the process dies before the end.
    pub unfinished: bool,
    pub row: Option<RowNumber>,
    /// The suites and tests around it.
    pub scopes: Vec<ResultId>,
}

impl TestResult {
    pub fn has_failed(&self) -> bool {
        self.outcome == Some(Outcome::Failed)
    }
}
