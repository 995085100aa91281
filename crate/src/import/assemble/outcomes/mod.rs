//! Gives a run's tests the outcomes of the results that were given beside it.

mod findings;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::roots::Roots;
use super::titles::{Candidates, Titles};
use crate::import::results::Results;
use crate::run::{Outcome, Run, Test};
use crate::source::titles::plain_title;

/// What is known of tests that were made from coverage files. They come first in the run.
#[derive(Default)]
pub struct Clues {
    /// For each test, the names that may stand for its title, the likeliest first.
    pub names: Vec<Vec<String>>,
    /// Titles that reports beside single tests' coverage account for.
    pub reported: FxHashSet<String>,
    pub roots: Roots,
}

/// What has matched so far, and what has not.
#[derive(Default)]
struct Matching {
    covered: FxHashSet<String>,
    /// By test.
    is_ambiguous: Vec<bool>,
    kept: Vec<String>,
    overruled: Vec<String>,
}

/// A report fills in unknown outcomes. A table is the user's own word, and replaces known ones too.
#[inline(never)]
pub fn assign(run: &mut Run, results: &[Results], clues: &Clues) {
    let covered = clues.reported.iter().map(|title| plain_title(title)).collect();
    let mut found = Matching { covered, is_ambiguous: vec![false; run.tests.len()], ..Matching::default() };
    for is_table in [false, true] {
        let of_kind = results.iter().filter(|results| results.is_table == is_table).collect_vec();
        if !of_kind.is_empty() {
            found.match_with(&mut run.tests, &Titles::of(of_kind), is_table, clues);
        }
    }
    for test in run.tests.iter_mut().take(clues.names.len()) {
        test.file = test.file.as_deref().map(|file| clues.roots.relative(file));
    }
    found.warn(run, results);
}

impl Matching {
    fn match_with(&mut self, tests: &mut [Test], titles: &Titles<'_>, is_table: bool, clues: &Clues) {
        let names_of = |id: usize, test: &Test| {
            std::iter::once(&test.name)
                .chain(clues.names.get(id).into_iter().flatten())
                .cloned()
                .collect_vec()
        };
        let exact =
            tests.iter().enumerate().filter_map(|(id, test)| titles.find_exactly(&names_of(id, test)));
        let taken: FxHashSet<&str> = exact.map(|candidates| candidates.tests[0].name.as_str()).collect();
        let mut noted = FxHashSet::default();
        for (id, test) in tests.iter_mut().enumerate() {
            let names = names_of(id, test);
            // The result of "x < 1" is not also that of "x > 1", if a test has exactly its title.
            let is_free =
                |it: &&Candidates<'_>| it.differ_in_title || !taken.contains(it.tests[0].name.as_str());
            let Some(candidates) =
                titles.find_exactly(&names).or_else(|| titles.find(&names).filter(is_free))
            else {
                continue;
            };
            // Thousands of tests may have the same candidates.
            if noted.insert(std::ptr::from_ref(candidates)) {
                self.covered.extend(candidates.tests.iter().map(|result| plain_title(&result.name)));
            }
            self.is_ambiguous[id] |= candidates.differ_in_outcome;
            if !candidates.differ_in_outcome {
                self.apply(test, candidates, is_table, id < clues.names.len());
            }
        }
    }

    fn apply(&mut self, test: &mut Test, candidates: &Candidates<'_>, is_table: bool, may_rename: bool) {
        let Some(&result) = candidates.tests.first() else { return };
        if test.outcome == Outcome::Unknown {
            if may_rename && !candidates.differ_in_title {
                test.name.clone_from(&result.name);
            }
            (test.outcome, test.hook, test.flaky) = (result.outcome, result.hook, result.flaky);
        } else if test.outcome != result.outcome && is_table {
            self.overruled.push(test.name.clone());
            (test.outcome, test.error) = (result.outcome, None);
        } else if test.outcome != result.outcome {
            // A shard's report lists the other shards' tests as skipped.
            self.kept.extend((result.outcome != Outcome::Skipped).then(|| test.name.clone()));
            return;
        }
        if !candidates.differ_in_title {
            test.error = test.error.take().or_else(|| result.error.clone());
            test.file = test.file.take().or_else(|| result.file.clone());
        }
    }
}
