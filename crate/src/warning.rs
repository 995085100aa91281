//! Things that the user should know but that do not stop a ranking.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// One kind of problem, summarised over all the files or tests that have it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Warning {
    /// Stable, for programs.
    pub code: WarningCode,
    /// For people.
    pub message: String,
}

impl Warning {
    /// A warning with this code and message.
    pub fn new(code: WarningCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// What a warning is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum WarningCode {
    /// Tests that fail in the baseline too were set aside.
    AlreadyFailing,
    /// Every failing test fails in the baseline too, so none was set aside.
    NoNewFailure,
    /// A pattern or glob matched nothing.
    UnmatchedPattern,
    /// Failing tests have no coverage.
    FailingWithoutCoverage,
    /// Tests have coverage but no outcome.
    MissingOutcome,
    /// Tests share a title and differ in outcome.
    AmbiguousOutcome,
    /// Tests were announced, but their coverage files are not there.
    MissingCoverage,
    /// Files were not used.
    IgnoredFiles,
    /// Rows or columns of a table were taken for notes or totals.
    IgnoredCells,
    /// A column of a table could as well be something other than what it was taken for.
    GuessedColumn,
    /// Hooks failed or test files did not load, so tests did not run.
    SetupFailure,
    /// Coverage that was taken for one test's comes from several.
    SeveralTests,
    /// Two files disagree about the same tests.
    ConflictingOutcome,
    /// A test is in several of the merged runs, and counts once.
    RepeatedTests,
    /// Snapshots of counters that were never reset were subtracted from each other.
    CumulativeCoverage,
    /// Coverage may be such snapshots, but was read as it is.
    PossiblyCumulative,
    /// Files ended in a way that a cut would explain.
    PossiblyTruncated,
    /// Inputs list different functions for one file.
    MapsDisagree,
    /// Counts were negative or missing.
    UnknownCounts,
    /// Only some of the merged runs have statements, stacks or calls.
    PartialMerge,
    /// A diff or a row of a faults table matches no function.
    UnmatchedFault,
    /// A study left a technique out for bugs that lack its data.
    UnavailableTechnique,
    /// A function had more call sequences than are mined.
    SequenceCap,
    /// A typed formula divides by zero for code that failing tests ran.
    DivisionByZero,
    /// An export format cannot hold all of the run.
    LossyExport,
    /// Files ran without being recorded.
    NotInstrumented,
    /// Project files ran in a way that the recorder does not see.
    NotRecorded,
    /// Files outside the project ran without being recorded.
    OutsideProject,
    /// A test started a process without the recorder's environment.
    UnrecordedProcess,
    /// Tests ran under a runner, or in a place, that the recorder does not follow.
    UnrecordedTests,
    /// Something kept the runner's process alive after its tests.
    KeptAlive,
    /// Tests ran out of time, perhaps or certainly because they were recorded.
    SlowedByRecording,
    /// Tests overlapped in time, so their coverage may be mixed.
    ConcurrentTests,
    /// Work that a test started ran after the test ended.
    LeakedWork,
    /// The test process ended during a test.
    Interrupted,
    /// Stacks or calls hit the recorder's cap.
    TruncatedTraces,
    /// Retries of a test had different outcomes.
    FlakyTests,
    /// There is no change to weigh, as outside a git repository.
    NoChange,
    /// Files on disk differ from those that the run recorded.
    SourcesChanged,
    /// Experiments could not use a live process.
    SlowExperiments,
    /// An options object has a key that means nothing.
    UnknownOption,
    /// Another problem met while recording.
    Recording,
    /// A code from a run file that this version does not know.
    #[serde(other)]
    Other,
}
