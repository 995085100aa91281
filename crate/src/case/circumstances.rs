//! What the project's files showed about the failures, beyond the code that ran.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Line, Span};
use crate::run::Test;

/// Facts that may point to a cause other than a recorded line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct Circumstances {
    /// Places that keep a file from loading.
    pub load_errors: Vec<LoadError>,
    /// Packages whose installed version is not the one at the base.
    pub dependencies: Vec<Dependency>,
    /// The environment variables that the recorded code and the failing tests read.
    pub variables: Vec<Variable>,
    /// What the source of some tests shows: the failing ones, and those that spoil them.
    pub tests: Vec<TestCode>,
    /// The text of lines that an answer may show, from files that were not recorded.
    pub excerpts: Vec<Excerpt>,
}

/// A syntax error, or an import of something that does not exist.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LoadError {
    /// Where it is.
    pub place: Span,
    /// Whether the file parses, and so the fault is an import.
    pub parses: bool,
    /// Whether only the file is known, and the place is that of its first change.
    #[serde(default)]
    pub is_place_guessed: bool,
    /// Such as `Unexpected token`.
    pub message: String,
    /// The test files that fail with it.
    pub test_files: Vec<String>,
}

/// A package whose version changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Dependency {
    /// Its name on the registry.
    pub name: String,
    /// Its version in the base's lock file, or else its range in the base's package.json. If it is stale,
    /// what the project asks for now.
    pub before: String,
    /// Its version in node_modules.
    pub installed: String,
    /// Whether semantic versioning lets the two differ in behaviour.
    pub is_breaking: bool,
    /// Whether node_modules is out of date.
    #[serde(default)]
    pub is_stale: bool,
    /// The direct dependency that brings it in, unless it is one itself.
    #[serde(default)]
    pub via: Option<String>,
    /// The line of package.json that asks for it, or for `via`.
    #[serde(default)]
    pub declared: Option<Line>,
    /// The lines of recorded code and of failing tests' files that import or use it, or `via`.
    #[serde(default)]
    pub uses: Vec<Line>,
}

/// An environment variable.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    /// Such as `PAGE_SIZE`.
    pub name: String,
    /// Nothing if it is a secret, or unknown.
    #[serde(default)]
    pub value: Option<String>,
    /// The line of an env file, a script or a configuration file that sets it.
    #[serde(default)]
    pub set_at: Option<Line>,
    /// Whether the shell that started the tests has it.
    #[serde(default)]
    pub is_inherited: bool,
    /// The lines that read it.
    #[serde(default)]
    pub reads: Vec<Line>,
}

/// What one test's own source shows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct TestCode {
    /// The test's file.
    pub file: String,
    /// Its full title.
    pub name: String,
    /// The first and last line of the call that defines it.
    pub lines: Option<(u32, u32)>,
    /// The same for each hook and each other statement of its file that runs for it.
    pub set_up: Vec<(u32, u32)>,
    /// The line of its own row, if a table defines it.
    pub row: Option<u32>,
    /// The test code that threw its error, if no value from the code under test can have reached that place.
    pub own_error: Option<Span>,
    /// The imported values that it names.
    pub imports: Vec<ImportedValue>,
    /// Test code and data that its file loads or names.
    pub helpers: Vec<String>,
    /// Its entry in a snapshot file.
    pub snapshot: Option<Line>,
    /// Where it alters state that outlives it.
    pub alters: Vec<AlteredState>,
}

/// A value that a test takes from a module of the project.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct ImportedValue {
    /// The module that defines it.
    pub file: String,
    /// Its name there and then its properties, such as `["limits", "rows"]`. Empty for the whole module.
    pub path: Vec<String>,
}

/// Such as a call of `useFakeTimers`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct AlteredState {
    /// A line of the test's file.
    pub line: u32,
    /// Such as `the clock` or `process.env.TZ`.
    pub state: String,
}

/// One line of a file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Excerpt {
    /// Relative to the project.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// Without its line break.
    pub text: String,
}

impl Circumstances {
    /// What is known of a test's source.
    pub fn code_of(&self, test: &Test) -> Option<&TestCode> {
        self.tests.iter().find(|code| Some(&code.file) == test.file.as_ref() && code.name == test.name)
    }

    /// The text of a line, if it was kept.
    pub fn text_at(&self, file: &str, line: u32) -> Option<&str> {
        self.excerpts.iter().find(|it| it.line == line && it.file == file).map(|it| it.text.as_str())
    }

    /// Adds those of another part of the same run.
    pub fn extend(&mut self, more: Self) {
        self.load_errors.extend(more.load_errors);
        self.tests.extend(more.tests);
        self.excerpts.extend(more.excerpts);
        self.dependencies.extend(more.dependencies);
        self.variables.extend(more.variables);
    }
}
