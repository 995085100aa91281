//! Which column holds what. A function may be called `test`, `result` or `count`, so the cells decide too.

use csv::StringRecord;
use itertools::Itertools;

use super::cells;
use super::column::{Column, is_row_of_sums, named};
use crate::source::paths::is_one_of;

/// Each list is in order of preference.
pub const TEST: &str =
    "test tests testname testtitle testcase testcases fulltitle fullname title name testid id case";
const PLAINLY_OUTCOME: &str = "outcome outcomes testoutcome testresult testresults verdict passfail";
const MAYBE_OUTCOME: &str = "result results status teststatus state failed fail failing failure passed pass passing \
    isfailed isfailing hasfailed testfailed ispassed ispassing haspassed testpassed error errors errorvector success ok r e";
const FUNCTION: &str = "function functions functionname func method methods methodname element fn";
const COUNT: &str = "count counts calls callcount hits frequency times n";
const SUITE: &str = "suite suitename testsuite describe testclass testfile";
const FILE: &str = "file path filename filepath sourcefile source module";

/// The positions of a table's columns.
pub struct Header {
    pub names: StringRecord,
    pub test: Option<usize>,
    /// What a test's title starts with.
    pub suite: Option<usize>,
    pub outcome: Option<usize>,
    /// Another column that could just as well hold the outcomes.
    pub rival_outcome: Option<usize>,
    /// The columns that could as well be something other than what they are taken for.
    pub doubtful: Vec<usize>,
    pub shape: Shape,
}

pub enum Shape {
    /// A row per test, with no counts.
    Outcomes,
    /// A row per test and a column per function. The ignored columns hold notes or totals.
    Wide { functions: Vec<usize>, ignored: Vec<usize> },
    /// A row per test and function. The label's columns are the file, the name and the line.
    Long { label: [Option<usize>; 3], count: Option<usize> },
}

impl Header {
    /// Gives nothing unless `names` is the header of a usable table, whose first rows are `rows`.
    pub fn of(names: &StringRecord, rows: &[StringRecord]) -> Option<Self> {
        let rows = match rows {
            [first, .., last] if is_row_of_sums(last, first) => &rows[..rows.len() - 1],
            _ => rows,
        };
        let column = |(index, name)| Column { index, name, key: cells::key(name), rows };
        let columns = names.iter().map(str::trim).enumerate().map(column).collect_vec();
        let mut others = columns.iter().filter(|it| !it.name.is_empty()).collect_vec();
        let is_title = others.len() == 1 && others[0].index == 0;
        if is_title || rows.is_empty() {
            return None;
        }
        let named_test = named(&others, TEST, |it| it.index == 0 || !it.has_numbers());
        let test = named_test
            .or_else(|| columns.iter().find(|it| it.has_text() && !it.has_outcome_words()))
            .or_else(|| columns.iter().find(|it| it.numbers_rows()))
            .or(columns.first().filter(|it| it.name.is_empty()));
        let (test_key, test) = (test.map_or("", |it| &it.key), test.map(|it| it.index));
        others.retain(|it| Some(it.index) != test);
        // A table with a row per function would be misread, and so would one with no header.
        if named_test.is_none() && (is_one_of(test_key, FUNCTION) || is_row_of_data(&columns, &others)) {
            return None;
        }

        let (outcome, rival) = outcome_columns(&others);
        others.retain(|it| outcome.is_none_or(|outcome| outcome.index != it.index));
        let suite = named(&others, SUITE, Column::has_text).map(|it| it.index);
        let besides_suite = others.iter().copied().filter(|it| Some(it.index) != suite).collect_vec();
        let shape = named_test.and_then(|test| long_shape(&besides_suite, test.index));
        let shape = shape.unwrap_or_else(|| wide_shape(&others, test));
        let is_usable = match (&shape, outcome) {
            (Shape::Outcomes, Some(outcome)) => named_test.is_some() || test.is_some() && outcome.has_flags(),
            (_, Some(_)) => true,
            (Shape::Outcomes, None) => false,
            (Shape::Long { count, .. }, None) => count.is_some(),
            (Shape::Wide { ignored, .. }, None) => {
                test_key.starts_with("test") && ignored.is_empty() && !others.iter().any(|it| it.has_text())
            }
        };
        let (suite, doubtful) = match &shape {
            Shape::Wide { functions, .. } if is_usable => (None, doubtful(&columns, functions, outcome)),
            _ => (suite, Vec::new()),
        };
        let [outcome, rival_outcome] = [outcome, rival].map(|column| column.map(|it| it.index));
        is_usable.then(|| Self { names: names.clone(), test, suite, outcome, rival_outcome, doubtful, shape })
    }

    /// The header that a bare list of tests and outcomes would have.
    pub fn implied_by(rows: &[StringRecord]) -> Option<Self> {
        let is_outcome = |cell: &str| cells::outcome_word(cell.trim()).is_some();
        let is_last = rows.iter().all(|row| row.iter().next_back().is_some_and(is_outcome));
        let is_first = rows.iter().all(|row| row.get(0).is_some_and(is_outcome));
        let (test, outcome) = if is_last { (Some(0), Some(1)) } else { (Some(1), Some(0)) };
        let (names, doubtful) = (vec![""; 2].into(), Vec::new());
        let header =
            Self { names, test, suite: None, outcome, rival_outcome: None, doubtful, shape: Shape::Outcomes };
        ((is_first || is_last) && rows.iter().map(StringRecord::len).min() == Some(2)).then_some(header)
    }
}

/// Whether the row is data and no header: it has counts, or a word such as `passed` that heads no 0/1 column.
fn is_row_of_data(columns: &[Column<'_>], besides_test: &[&Column<'_>]) -> bool {
    let is_outcome = |it: &Column<'_>| it.name.len() > 1 && cells::outcome_word(it.name).is_some();
    columns.iter().skip(1).all(|it| it.name.parse::<u64>().is_ok())
        || columns.iter().any(|it| is_outcome(it) && (it.has_outcome_words() || !it.has_flags()))
            && named(besides_test, PLAINLY_OUTCOME, |_| true).is_none()
}

/// The column of outcomes and, if it is only a guess, another that would be as good.
fn outcome_columns<'a>(columns: &[&'a Column<'a>]) -> (Option<&'a Column<'a>>, Option<&'a Column<'a>>) {
    let has_words = |it: &&Column<'_>| it.has_outcome_words() && cells::outcome_word(it.name).is_none();
    let certain = named(columns, PLAINLY_OUTCOME, Column::has_outcome_words)
        .or_else(|| named(columns, MAYBE_OUTCOME, Column::has_outcome_words))
        .or_else(|| named(columns, PLAINLY_OUTCOME, |_| true))
        .or_else(|| columns.iter().copied().find(has_words));
    let Some(guess) = named(columns, MAYBE_OUTCOME, Column::has_flags).filter(|_| certain.is_none()) else {
        return (certain, None);
    };
    // A single letter is as likely to name a function.
    let is_rival = |it: &Column<'_>| it.index != guess.index && it.key.len() > 1 && it.has_flags();
    (Some(guess), named(columns, MAYBE_OUTCOME, is_rival))
}

/// Either the function's column or the count's may have any name, if no other column could be it.
fn long_shape(columns: &[&Column<'_>], test: usize) -> Option<Shape> {
    let [file, line, count] = [FILE, "line", COUNT].map(|names| Some(named(columns, names, |_| true)?.index));
    let rest = || columns.iter().copied().filter(|it| ![file, count].contains(&Some(it.index)));
    let is_position = |key: &str| ["id", "index", "line", "column"].iter().any(|end| key.ends_with(end));
    let numbers = rest().filter(|it| it.index > test && it.has_numbers());
    let numbers = numbers.filter(|it| !it.may_be_detail() && !is_position(&it.key)).collect_vec();
    let texts = rest().filter(|it| it.has_text()).collect_vec();
    let function = match (named(&texts, FUNCTION, |_| true), &texts[..]) {
        // With several columns of counts the table is wide, and this column is a note, such as an HTTP method.
        (Some(function), _) if count.is_some() || numbers.len() < 2 => function,
        (None, [only]) if count.is_some() && numbers.is_empty() => only,
        _ => return None,
    };
    let count = count.or(numbers.last().map(|it| it.index));
    Some(Shape::Long { label: [file, Some(function.index), line], count })
}

fn wide_shape(columns: &[&Column<'_>], test: Option<usize>) -> Shape {
    let (notes, counts): (Vec<&Column<'_>>, Vec<_>) =
        columns.iter().partition(|it| it.is_note() || Some(it.index) < test && it.numbers_rows());
    if counts.iter().all(|it| it.may_be_detail() || it.is_unfilled_note()) {
        return Shape::Outcomes;
    }
    // If other columns are written as `file:name`, a column with a bare name is not a function.
    let are_located = counts.iter().filter(|it| it.is_located()).count() * 2 >= counts.len();
    let (totals, functions): (Vec<&Column<'_>>, Vec<_>) =
        counts.iter().partition(|it| it.is_total_of(&counts) || are_located && it.may_be_detail());
    let indexes = |columns: &[&Column<'_>]| columns.iter().map(|it| it.index).collect();
    Shape::Wide { functions: indexes(&functions), ignored: indexes(&[notes, totals].concat()) }
}

/// Among bare names, a function may be called `result` or `time`, and so may a column about the tests.
fn doubtful(columns: &[Column<'_>], functions: &[usize], outcome: Option<&Column<'_>>) -> Vec<usize> {
    let functions = || functions.iter().map(|&index| &columns[index]);
    let could_be_function = |it: &&Column<'_>| {
        it.has_numbers() && is_one_of(it.name, "result status state error errors fail pass success ok")
    };
    let outcome = outcome.filter(could_be_function).filter(|_| !functions().all(Column::is_located));
    outcome.into_iter().chain(functions().filter(|it| it.may_be_detail())).map(|it| it.index).collect()
}
