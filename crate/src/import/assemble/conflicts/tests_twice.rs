//! Finds two executions of the same tests among the inputs.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::import::inventory::{Conflict, Found, InputFile};
use crate::import::results::Results;
use crate::run::Outcome::{Failed, Passed, Skipped};
use crate::run::Test;
use crate::source::paths::is_same_file;
use crate::source::titles::plain_title;
use crate::warning::WarningCode::{ConflictingOutcome, IgnoredFiles, RepeatedTests};
use crate::wording::{counted, examples};

/// Bounds the work on a title that thousands of tests share.
const MOST_COMPARED: usize = 100;

/// The tests of one run or report.
pub struct Listing<'a> {
    pub file: &'a InputFile,
    pub tests: &'a [Test],
    pub has_coverage: bool,
}

/// What two listings have in common.
#[derive(Default)]
struct Overlap<'a> {
    shared: Vec<&'a str>,
    /// The shared tests that passed in one and failed in the other.
    differing: Vec<&'a str>,
    /// Whether both name the file of such a test, so that it is not merely a namesake.
    surely_differs: bool,
}

/// Runs and reports that disagree about an outcome, and runs that mostly repeat each other. Shards may share a
/// few tests.
pub fn in_listings(listings: &[Listing<'_>]) -> Vec<Conflict> {
    let size = |at: usize| listings[at].tests.iter().filter(|test| test.outcome != Skipped).count();
    let conflict = |((a, b), overlap): ((usize, usize), Overlap<'_>)| {
        let Overlap { shared, differing, surely_differs } = overlap;
        let is_mostly_shared = shared.len() * 2 > size(a).min(size(b));
        let (a, b) = (&listings[a], &listings[b]);
        let (code, what, titles) = if !differing.is_empty() && (is_mostly_shared || surely_differs) {
            (ConflictingOutcome, "disagree about the outcome of", differing)
        } else if is_mostly_shared && a.has_coverage && b.has_coverage {
            (RepeatedTests, "both have coverage of", shared)
        } else {
            return None;
        };
        let predicate = format!("{what} {}: {}", counted(titles.len(), "test"), examples(titles));
        Some(Conflict::between(code, a.file, b.file, &predicate))
    };
    overlaps(listings).into_iter().filter_map(conflict).collect()
}

/// By the positions of two listings.
fn overlaps<'a>(listings: &[Listing<'a>]) -> BTreeMap<(usize, usize), Overlap<'a>> {
    let mut overlaps = BTreeMap::<_, Overlap<'_>>::new();
    let mut seen = FxHashMap::<String, Vec<(usize, &Test)>>::default();
    for (position, listing) in listings.iter().enumerate().filter(|_| listings.len() > 1) {
        for test in listing.tests.iter().filter(|test| test.outcome != Skipped) {
            let namesakes = seen.entry(plain_title(&test.name)).or_default();
            let files = |other: &'a Test| test.file.as_deref().zip(other.file.as_deref());
            let same = namesakes.iter().take(MOST_COMPARED).filter(|&&(at, other)| {
                at != position && files(other).is_none_or(|(a, b)| is_same_file(a, b))
            });
            for (earlier, others) in &same.chunk_by(|(at, _)| *at) {
                let (overlap, others) =
                    (overlaps.entry((earlier, position)).or_default(), others.collect_vec());
                overlap.shared.push(&test.name);
                let differs = |other: &Test| {
                    matches!((test.outcome, other.outcome), (Passed, Failed) | (Failed, Passed))
                };
                if others.iter().all(|(_, other)| differs(other)) {
                    overlap.differing.push(&test.name);
                    overlap.surely_differs |= files(others[0].1).is_some();
                }
            }
            namesakes.push((position, test));
        }
    }
    overlaps
}

/// Per-test coverage of tests that have coverage already, more often than any report lists them.
///
/// `origins` has the file of each test and the piece that it is in, and the first `per_test` tests were made from
/// coverage files. Within one piece a few repeats are usual, since a runner may retry a test.
pub fn in_coverage(
    tests: &[Test],
    origins: &[(&InputFile, usize)],
    per_test: usize,
    results: &[Found<Results>],
) -> Option<Conflict> {
    let ran = (0..tests.len()).filter(|&id| per_test > 0 && tests[id].outcome != Skipped);
    let by_title = ran.into_group_map_by(|&id| (plain_title(&tests[id].name), &tests[id].file));
    let titles = by_title.len();
    let mut repeated = by_title.into_iter().filter(|(_, ids)| ids.len() > 1 && ids[0] < per_test).peekable();
    repeated.peek()?;
    let listed = times_listed(results);
    let surplus = repeated.filter(|((title, _), ids)| ids.len() > listed.get(title).copied().unwrap_or(1));
    let surplus = surplus.map(|(_, ids)| (ids[0], ids[ids.len() - 1])).sorted_unstable().collect_vec();

    let across_pieces = surplus.iter().find(|&&(a, b)| origins[a].1 != origins[b].1);
    let is_mostly_repeated = surplus.len() > 1 && surplus.len() * 2 > titles;
    let &(a, b) = across_pieces.or(surplus.first().filter(|_| is_mostly_repeated))?;
    let more = match surplus.len() - 1 {
        0 => String::new(),
        more => format!(", and there is a second coverage of {}", counted(more, "more test")),
    };
    let predicate = format!("both have coverage of \"{}\"{more}", tests[a].name);
    Some(Conflict::between(RepeatedTests, origins[a].0, origins[b].0, &predicate))
}

/// How many different tests have each title: the most in one report, or else one for each test file.
fn times_listed(results: &[Found<Results>]) -> FxHashMap<String, usize> {
    let mut listed = FxHashMap::<String, (usize, FxHashSet<&str>)>::default();
    for (_, report) in results {
        for (title, tests) in report.ran().into_group_map_by(|test| plain_title(&test.name)) {
            let (most, files) = listed.entry(title).or_default();
            *most = tests.len().max(*most);
            files.extend(tests.iter().filter_map(|test| test.file.as_deref()));
        }
    }
    listed.into_iter().map(|(title, (most, files))| (title, most.max(files.len()))).collect()
}

/// A baseline that has hardly any of today's tests would make every failure look new.
pub fn foreign_baseline(file: &InputFile, earlier: &FxHashSet<String>, today: &[Test]) -> Option<Conflict> {
    let today: FxHashSet<_> = today.iter().map(|test| plain_title(&test.name)).collect();
    let shared = earlier.intersection(&today).count();
    let amount = if shared == 0 { "none".into() } else { format!("only {shared}") };
    let tests = counted(earlier.len(), "test");
    let message =
        format!("The baseline {} is of another suite: this run has {amount} of its {tests}.", file.path);
    (shared * 4 < earlier.len().min(today.len())).then(|| Conflict::new(IgnoredFiles, &[], message))
}
