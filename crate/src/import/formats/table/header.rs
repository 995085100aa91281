//! Which column holds what. A function may be called `test`, `result` or `count`, so the cells have a say too.

use csv::StringRecord;

use super::columns::{Columns, key};
use super::long::{FUNCTION, LongColumns};
use super::{cell, cells};
use crate::run::Outcome;
use crate::source::paths::is_one_of;

/// Each list is in order of preference.
const TEST: &str =
    "test tests testname testtitle testcase testcases fulltitle fullname title name testid id case";
const PLAINLY_OUTCOME: &str = "outcome outcomes testoutcome testresult testresults verdict passfail";
const MAYBE_OUTCOME: &str = "result results status teststatus state failed fail failing failure passed pass passing \
    isfailed isfailing hasfailed testfailed ispassed ispassing haspassed testpassed error errors errorvector success ok r e";

pub struct Header {
    pub names: StringRecord,
    /// Nothing if the rows have no names.
    pub test: Option<usize>,
    pub outcome: Option<usize>,
    /// What yes means in the outcome column, if its name tells.
    pub one_means: Option<Outcome>,
    pub shape: Shape,
    /// Why the right reading cannot be known.
    pub ambiguity: Option<String>,
}

pub enum Shape {
    Outcomes,
    /// The ignored columns hold notes or a spreadsheet's sums.
    Wide {
        functions: Vec<usize>,
        ignored: Vec<usize>,
    },
    Long(LongColumns),
}

pub fn is_test_column(name: &str) -> bool {
    is_one_of(&key(name), TEST)
}

impl Header {
    /// Gives nothing unless the row is the header of a table that can be used.
    pub fn of(names: &StringRecord, below: &[StringRecord]) -> Option<Self> {
        let columns = Columns { keys: names.iter().map(key).collect(), below };
        let is_named = |column: usize| !cell(names, column).is_empty();
        let all = || 0..names.len();
        // A title has one cell, and a test's row is not followed by its like.
        if below.is_empty() || all().filter(|&column| is_named(column)).count() < 2 && is_named(0) {
            return None;
        }
        let named_test = columns.named(TEST, &|column| column == 0 || !columns.has_counts(column));
        let first_text =
            || all().find(|&column| columns.has_text(column) && !columns.has_outcome_words(column));
        let numbering = || all().find(|&column| columns.numbers_rows(column));
        let test = named_test.or_else(first_text).or_else(numbering).or((!is_named(0)).then_some(0));
        let test_key = test.map_or("", |test| &columns.keys[test]);

        // In a table with a row per function, a row of counts could pass for the header.
        let is_number = |column| cell(names, column).parse::<u64>().is_ok();
        if named_test.is_none() && (is_one_of(test_key, FUNCTION) || all().skip(1).all(is_number)) {
            return None;
        }

        let is_other = |column| Some(column) != test && is_named(column);
        let is_flag = |column| {
            is_other(column)
                && columns.all(column, &|cell| cells::outcome(cell, Some(Outcome::Failed)).is_some())
        };
        let in_words = |column| is_other(column) && columns.has_outcome_words(column);
        let certain =
            columns.named(PLAINLY_OUTCOME, &in_words).or_else(|| columns.named(MAYBE_OUTCOME, &in_words));
        let certain = certain.or_else(|| columns.named(PLAINLY_OUTCOME, &is_other));
        let certain = certain.or_else(|| {
            all().find(|&column| in_words(column) && cells::outcome_word(cell(names, column)).is_none())
        });
        let outcome = certain.or_else(|| columns.named(MAYBE_OUTCOME, &is_flag));
        let is_plain = columns.named(PLAINLY_OUTCOME, &is_other).is_some();
        // With no header above it, a test's own row could pass for one.
        let is_outcome =
            |column| cell(names, column).len() > 1 && cells::outcome_word(cell(names, column)).is_some();
        let heads_flags = |column| is_flag(column) && !in_words(column);
        if named_test.is_none() && all().any(|column| is_outcome(column) && !heads_flags(column)) && !is_plain
        {
            return None;
        }
        // One letter is as likely to name a function.
        let is_rival = |column| Some(column) != outcome && is_flag(column) && columns.keys[column].len() > 1;
        let rival = columns.named(MAYBE_OUTCOME, &is_rival).filter(|_| certain.is_none());
        let ambiguity = outcome.zip(rival).map(|(one, other)| {
            let (one, other) = (cell(names, one), cell(names, other));
            format!("both \"{one}\" and \"{other}\" could hold the outcomes: name that column \"outcome\"")
        });

        let is_free = |column| is_other(column) && Some(column) != outcome;
        let free: Vec<_> = all().filter(|&column| is_free(column)).collect();
        let long = named_test.and_then(|test| LongColumns::among(&columns, &free, test));
        let shape = long.map_or_else(|| columns.shape_of(free, test), Shape::Long);
        let is_usable = match &shape {
            Shape::Outcomes => {
                test.is_some() && outcome.is_some_and(is_flag) || outcome.is_some() && named_test.is_some()
            }
            Shape::Long(long) => outcome.is_some() || long.count.is_some(),
            Shape::Wide { .. } if outcome.is_some() => true,
            Shape::Wide { functions, ignored } => {
                test_key.to_lowercase().starts_with("test")
                    && ignored.is_empty()
                    && functions.iter().all(|&column| !columns.has_text(column))
            }
        };
        let one_means =
            outcome.and_then(|column| cells::one_means(cell(names, column), &columns.keys[column]));
        is_usable.then(|| Self { names: names.clone(), test, outcome, one_means, shape, ambiguity })
    }

    /// The header that a bare list of tests and outcomes would have.
    pub fn implied_by(rows: &[StringRecord]) -> Option<Self> {
        let is_outcome =
            |cell: Option<&str>| cell.and_then(|cell| cells::outcome_word(cell.trim())).is_some();
        let outcome = if rows.iter().all(|row| is_outcome(row.iter().next_back())) {
            1
        } else {
            rows.iter().all(|row| is_outcome(row.get(0))).then_some(0)?
        };
        let (test, outcome, names) = (Some(1 - outcome), Some(outcome), vec![""; 2].into());
        let header = Self { names, test, outcome, one_means: None, shape: Shape::Outcomes, ambiguity: None };
        (rows.iter().map(StringRecord::len).min() == Some(2)).then_some(header)
    }
}
