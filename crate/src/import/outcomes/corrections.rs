//! Where two files disagree about a test, the one that was given later wins.

use itertools::Itertools;

use super::titles::MOST_NAMESAKES;
use crate::import::inventory::{Found, InputFile};
use crate::import::results::Results;
use crate::import::warnings;
use crate::run::Outcome::{Failed, Passed, Skipped};
use crate::run::{Run, Test};
use crate::source::paths::is_same_file;
use crate::source::titles::plain_title;

/// What one file says of one test.
struct Claim<'a> {
    file: &'a InputFile,
    test: &'a mut Test,
    /// Two tests of the run are different tests, whatever their titles.
    is_in_run: bool,
}

/// Changes earlier outcomes, in the run and in the results, to the latest. `origins` has the file of each test.
pub fn apply_later(run: &mut Run, origins: &[&InputFile], results: &mut [Found<Results>]) {
    let has_run = |test: &Test| matches!(test.outcome, Passed | Failed);
    if results.len() + usize::from(run.tests.iter().any(has_run)) < 2 {
        return;
    }
    let in_run = origins.iter().zip(&mut run.tests).filter(|(_, test)| has_run(test));
    let mut claims = in_run.map(|(file, test)| Claim { file, test, is_in_run: true }).collect_vec();
    for (file, Results { tests, is_table, .. }) in results {
        // A shard's report lists the other shards' tests as skipped, so a skip never conflicts.
        let tests = tests.iter_mut().filter(|test| has_run(test) || *is_table && test.outcome == Skipped);
        claims.extend(tests.map(|test| Claim { file, test, is_in_run: false }));
    }
    let by_title = claims.into_iter().into_group_map_by(|claim| plain_title(&claim.test.name));
    let disputed =
        by_title.into_iter().filter(|(_, claims)| !claims.iter().map(|it| it.test.outcome).all_equal());

    let mut overruled = Vec::new();
    for (_, claims) in disputed.sorted_unstable_by(|a, b| a.0.cmp(&b.0)) {
        let last = claims.iter().map(|claim| claim.file.order).max();
        let (latest, earlier): (Vec<_>, Vec<_>) =
            claims.into_iter().partition(|it| Some(it.file.order) == last);
        for claim in earlier.into_iter().filter(|_| latest.len() <= MOST_NAMESAKES) {
            let about_it = latest.iter().filter(|later| later.is_about(&claim)).collect_vec();
            if let Ok(outcome) = about_it.iter().map(|later| later.test.outcome).all_equal_value()
                && outcome != claim.test.outcome
            {
                (claim.test.outcome, claim.test.error) = (outcome, about_it[0].test.error.clone());
                overruled.push(((&claim.file.path, &about_it[0].file.path), claim.test.name.clone()));
            }
        }
    }
    run.warnings.extend(warnings::overruled(overruled));
}

impl Claim<'_> {
    fn is_about(&self, other: &Self) -> bool {
        let files = self.test.file.as_deref().zip(other.test.file.as_deref());
        !(self.is_in_run && other.is_in_run) && files.is_none_or(|(a, b)| is_same_file(a, b))
    }
}
