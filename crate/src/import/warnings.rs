//! Warnings, summed up rather than repeated.

use std::rc::Rc;

use itertools::Itertools;

use super::inventory::{Fate, InputFile};
use crate::warning::{Warning, WarningCode};
use crate::wording::{counted, examples};

const KEPT_PER_CODE: usize = 5;

/// One warning for all of `names`, if there are any. In `template`, `{n}` is their number with `noun`, and
/// `{names}` the first few.
pub fn about(
    code: WarningCode,
    names: impl IntoIterator<Item: AsRef<str>>,
    noun: &str,
    template: &str,
) -> Option<Warning> {
    let names = Vec::from_iter(names);
    let message = template.replace("{n}", &counted(names.len(), noun)).replace("{names}", &examples(&names));
    (!names.is_empty()).then(|| Warning::new(code, message))
}

pub fn unknown_counts<'a>(paths: impl IntoIterator<Item = &'a str>) -> Option<Warning> {
    let template = "Negative or missing counts in {n} are unknown, and do not count as coverage: {names}. Collect them again to use them.";
    about(WarningCode::UnknownCounts, paths, "file", template)
}

/// One warning for each pair of a file that was overruled and the file that did it, with the tests' names.
pub fn overruled<'a>(tests: Vec<((&'a String, &'a String), impl AsRef<str>)>) -> Vec<Warning> {
    let by_files = tests.into_iter().into_group_map().into_iter().sorted_unstable_by_key(|(files, _)| *files);
    let warning = |((loser, winner), names): ((&String, &String), Vec<_>)| {
        let (tests, names) = (counted(names.len(), "test"), examples(names));
        let message = format!(
            "{winner} overrules {loser} on the outcome of {tests}: {names}. Of two inputs that disagree the later \
             one counts, so remove the one that is wrong."
        );
        Warning::new(WarningCode::ConflictingOutcome, message)
    };
    summarised(by_files.map(warning).collect())
}

/// One warning for each reason for which files were refused.
pub fn refused(files: &[Rc<InputFile>]) -> Vec<Warning> {
    let refusals = files.iter().filter_map(|file| match &*file.fate.borrow() {
        Fate::Refused(reason, Some(code)) => Some(((*code, reason.clone()), &file.path)),
        _ => None,
    });
    let by_reason = refusals.into_group_map().into_iter().sorted_unstable();
    by_reason
        .map(|((code, reason), paths)| {
            Warning::new(code, format!("Left out {} as {reason}.", examples(paths)))
        })
        .collect()
}

pub fn possibly_truncated(path: &str) -> Warning {
    let message =
        format!("{path} may be cut short: its last part is not complete. Check that all of it was copied.");
    Warning::new(WarningCode::PossiblyTruncated, message)
}

/// Shards repeat each other's warnings, so only the first few of each code are kept.
pub fn summarised(warnings: Vec<Warning>) -> Vec<Warning> {
    let mut kept: Vec<Warning> = Vec::new();
    for warning in warnings {
        let is_new = kept.iter().filter(|earlier| earlier.code == warning.code).count() < KEPT_PER_CODE;
        let more = Warning::new(warning.code, "There are more warnings of this kind.");
        if !kept.contains(&warning) && !kept.contains(&more) {
            kept.push(if is_new { warning } else { more });
        }
    }
    kept
}
