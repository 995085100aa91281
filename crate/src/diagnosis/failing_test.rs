//! What an answer says about each failing test.

use super::answer::FailingTest;
use crate::case::{Analysis, Rerun};
use crate::run::{Test, TestId};
use crate::source::frames::frames;
use crate::source::paths::ends_with;
use crate::wording::counted;

pub fn describe(analysis: &Analysis, id: TestId) -> FailingTest {
    let test = &analysis.run().tests[id as usize];
    let error = test.error.as_deref().cloned().unwrap_or_default();
    let in_own_file =
        test.file.as_ref().and_then(|file| frames(&error.stack).find(|frame| ends_with(&frame.path, file)));
    let rerun = analysis.case().experiments.as_ref().and_then(|experiments| experiments.rerun_of(id));
    FailingTest {
        id,
        name: test.name.clone(),
        file: test.file.clone(),
        line: in_own_file.map(|frame| frame.position.0).or(test.line),
        note: rerun
            .and_then(|rerun| when_alone(rerun, &analysis.run().tests))
            .or_else(|| test.flaky.then(|| "It is flaky: its retries differed.".into())),
        error: error.message,
        expected: error.expected,
        actual: error.actual,
    }
}

fn when_alone(rerun: &Rerun, tests: &[Test]) -> Option<String> {
    match (rerun.spoiled_by, rerun.passed, rerun.failed) {
        (Some(spoiler), ..) => Some(format!(
            "It passes alone, and fails after \"{}\". The code that both run is ranked.",
            tests[spoiler as usize].name
        )),
        (None, 0, _) => None,
        (None, _, 0) => Some("It passes alone, so it depends on other tests or on timing.".into()),
        (None, passed, failed) => Some(format!(
            "It is flaky: alone, it passed {passed} of {}.",
            counted(passed as usize + failed as usize, "attempt")
        )),
    }
}
