//! Warnings, summed up rather than repeated.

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
    let template = "Negative or missing counts in {n} are unknown, and do not count as coverage: {names}.";
    about(WarningCode::UnknownCounts, paths, "file", template)
}

pub fn possibly_truncated(path: &str) -> Warning {
    let message = format!("{path} may be cut short: its last part is not complete.");
    Warning::new(WarningCode::PossiblyTruncated, message)
}

/// Shards repeat each other's warnings: the first few of each code say enough.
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
