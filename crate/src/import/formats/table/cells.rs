//! What a cell means.

use crate::run::Outcome;
use crate::source::paths::is_one_of;
use crate::source::table::thousands_mark;
pub use crate::source::table::{cell, unguarded};

const PASSED: &str = "passed pass passing passes ok success successful succeeded p + ✓ ✔ ✅";
const FAILED: &str = "failed fail failing fails failure error errored broken timeout timedout ko f - ✗ ✘ ❌";
const TOTALS: &str = "total totals sum grandtotal";
const SKIPPED: &str = "skipped skip pending todo disabled ignored";

/// A column's name without case, spaces and punctuation, or a legend as in `Result (1 = failed)`.
pub fn key(name: &str) -> String {
    let name = name.split_once('(').filter(|(_, legend)| legend.contains('=')).map_or(name, |(name, _)| name);
    name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "")
}

/// In lower case, such a word is more likely the name of a function or a test.
pub fn is_total(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && is_one_of(&key(name), TOTALS)
}

/// Whether a row with this name could be one of sums.
pub fn may_be_total(name: &str) -> bool {
    name.is_empty() || name.len() < 16 && is_one_of(&key(name), TOTALS)
}

/// The outcome that a word names, whatever the column is called.
pub fn outcome_word(cell: &str) -> Option<Outcome> {
    let words = [(PASSED, Outcome::Passed), (FAILED, Outcome::Failed), (SKIPPED, Outcome::Skipped)];
    let known = words.into_iter().find(|(words, _)| is_one_of(cell, words)).map(|(_, outcome)| outcome);
    known.or(cell.eq_ignore_ascii_case("not ok").then_some(Outcome::Failed))
}

/// Reads an outcome. Only a column's name, such as `passed`, can say what yes and no mean; 1 is a failure
/// unless it says otherwise.
pub fn outcome(cell: &str, one_means: Option<Outcome>) -> Option<Outcome> {
    let is_yes = match cell {
        _ if cell.is_empty() || cell.eq_ignore_ascii_case("unknown") => return Some(Outcome::Unknown),
        _ if one_means.is_some() && is_one_of(cell, "true yes y x") => true,
        _ if one_means.is_some() && is_one_of(cell, "false no n") => false,
        _ if is_one_of(cell, "1 1.0 1,0 1.00 1,00") => true,
        _ if is_one_of(cell, "0 0.0 0,0 0.00 0,00") => false,
        _ => return outcome_word(cell),
    };
    Some(if is_yes == (one_means == Some(Outcome::Passed)) { Outcome::Passed } else { Outcome::Failed })
}

/// What yes means in a column called `passed`, `is_failed` or `Result (1 = pass)`.
pub fn one_means(name: &str) -> Option<Outcome> {
    let Some((digit, meaning)) = name.split_once('=') else {
        let key = key(name);
        return ["", "is", "has", "test"].iter().find_map(|start| outcome_word(key.strip_prefix(start)?));
    };
    let word = meaning.trim_start().split(|letter: char| !letter.is_ascii_alphabetic()).next()?;
    let is_pass = (outcome_word(word)? == Outcome::Passed) != digit.trim_end().ends_with('0');
    Some(if is_pass { Outcome::Passed } else { Outcome::Failed })
}

/// Reads a count, or says what is wrong with it. A negative or missing count is unknown.
pub fn count(cell: &str, separator: u8) -> Result<Option<u64>, &'static str> {
    if let Ok(count) = cell.parse() {
        return Ok(Some(count));
    }
    if cell.is_empty() || is_one_of(cell, "- – — false") {
        return Ok(Some(0));
    }
    if is_one_of(cell, "NA N/A #N/A null") {
        return Ok(None);
    }
    if is_one_of(cell, "x ✓ ✔ • ● true") {
        return Ok(Some(1));
    }
    let number = match thousands_mark(cell) {
        // Where the comma separates cells, it cannot also be the decimal mark.
        Some((mark @ ('.' | ','), 1)) if (mark, separator) != (',', b',') && cell.ends_with("000") => {
            return Err("which could be read in two ways: write it with digits only");
        }
        Some(('.', 1)) if separator != b';' => cell.into(),
        Some((',', 1)) if separator == b';' => cell.replace(',', "."),
        Some((mark, _)) => cell.replace(mark, ""),
        None => cell.replace(',', "."),
    };
    match number.parse::<f64>() {
        Ok(count) if count < 0.0 => Ok(None),
        Ok(count) if count.fract() == 0.0 => Ok(Some(count as u64)),
        _ => Err("which is not a whole number of calls"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_spreadsheets_show_them() {
        let cases = [
            ("", b',', 0),
            ("2.0", b',', 2),
            ("2,00", b';', 2),
            ("1,000", b',', 1000),
            ("1.234", b';', 1234),
        ];
        for (cell, separator, expected) in
            cases.into_iter().chain([("1 234 567", b'\t', 1_234_567), ("5E+09", b',', 5_000_000_000)])
        {
            assert_eq!(count(cell, separator), Ok(Some(expected)), "{cell}");
        }
        assert_eq!(count("-3", b','), Ok(None));
    }

    #[test]
    fn fractions_and_ambiguous_numbers_are_refused() {
        for (cell, separator) in
            [("1.5", b','), ("1.234", b','), ("1,234", b';'), ("1.000", b';'), ("NaN", b','), ("inf", b',')]
        {
            assert!(count(cell, separator).is_err(), "{cell}");
        }
    }

    #[test]
    fn yes_and_no_need_a_column_that_says_what_they_mean() {
        assert_eq!(outcome("1", None), Some(Outcome::Failed));
        assert_eq!(outcome("1", Some(Outcome::Passed)), Some(Outcome::Passed));
        assert_eq!(outcome("FALSE", Some(Outcome::Passed)), Some(Outcome::Failed));
        assert_eq!(outcome("TRUE", None), None);
    }
}
