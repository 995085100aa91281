//! What test runners report, in one form.

use serde::{Deserialize, Serialize};

use crate::run::{Outcome, Test};

/// The tests of one report, in the order in which they ran. They have no coverage yet.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The outcome is unknown if tests of one title passed and failed, and the report does not say which.
    pub tests: Vec<Test>,
}

impl Results {
    /// The titles under which some test failed.
    pub fn failed_titles(&self) -> impl Iterator<Item = &str> {
        let failed =
            self.tests.iter().filter(|test| matches!(test.outcome, Outcome::Failed | Outcome::Unknown));
        failed.map(|test| test.name.as_str())
    }
}
