//! Puts the files of a load together: first into one run, then with whatever was given beside it.
//!
//! The steps are never inlined: V8 optimises a whole function once any loop in it is hot, and would spend longer
//! on all of them together than they take to run.

mod carry;
mod conflicts;
mod damage;
mod diffs;
mod joiner;
mod merge;
mod missing;
mod pieces;
mod repeats;
mod sources;
mod stale_source;

use std::iter::repeat_n;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::bugsjs::{self, Revision};
use super::content::{Content, FilesByKind, is_bugsjs};
use super::coverage::Samples;
use super::error::ImportError;
use super::inventory::{Conflict, Found, InputFile, Inventory};
use super::partial::PartialLoad;
use super::shard::{Shard, SharedCode};
use super::{gzoltar, outcomes, per_test, warnings};
use crate::case::{Baseline, Case};
use crate::limits::Limit;
use crate::run::{Run, Test};
use crate::source::titles::plain_title;
use crate::warning::WarningCode;
pub use carry::carry_over;
use conflicts::tests_twice::{self, Listing};

const REPEATED: &str = "the same as another input";

/// Inputs that conflict make a case only with `force`.
pub fn case(partial: PartialLoad, force: bool) -> (Result<Case, ImportError>, Inventory) {
    let files = partial.found.iter().map(|(file, _)| file.clone()).collect_vec();
    let (mut missing, mut conflicts) = (None, Vec::new());
    let mut case = assemble(partial, &files, &mut missing, &mut conflicts);
    // The first reason says enough about two inputs.
    let conflicts = conflicts.into_iter().unique_by(|conflict| conflict.orders.clone()).collect_vec();
    match &mut case {
        Ok(case) => {
            missing = missing::outcomes(case);
            let said = case.run.warnings.iter().map(|warning| warning.code).collect_vec();
            let unsaid = conflicts.iter().map(Conflict::warning).filter(|it| !said.contains(&it.code));
            case.run.warnings.extend(warnings::summarised(unsaid.collect()));
        }
        Err(ImportError::Incomplete { missing: sentence }) => missing = Some(sentence.clone()),
        Err(_) => {}
    }
    let case = ImportError::check(if force { &[] } else { &conflicts }).and(case);
    (case, Inventory { missing: Vec::from_iter(missing), conflicts, ..Inventory::of(&files) })
}

/// What an earlier run showed. Of a BugsJS bug, the earlier run is that of `buggy/`.
pub fn baseline(
    PartialLoad { mut found, code, .. }: PartialLoad,
    today: &Run,
) -> Result<(Baseline, Option<Conflict>), ImportError> {
    let is_bug = is_bugsjs(&found);
    damage::check(&found, is_bug)?;
    let reports = found.iter().filter(|(_, content)| is_bug && matches!(content, Content::Results(_)));
    let revisions = reports.map(|(file, _)| Revision::of(&file.path).0);
    if let Some(earliest) = revisions.min_by_key(|&revision| (revision != Revision::Buggy, revision)) {
        found.retain(|(file, _)| Revision::of(&file.path).0 == earliest);
    }
    let (mut baseline, mut titles) = (None::<Found<Baseline>>, FxHashSet::default());
    for (file, content) in found {
        let mut note = |tests: &[Test]| titles.extend(tests.iter().map(|test| plain_title(&test.name)));
        let more = match content {
            Content::Results(results) => {
                note(&results.tests);
                if is_bug {
                    Baseline::of_titles(results.failed_titles())
                } else {
                    Baseline::of_tests(&results.tests)
                }
            }
            Content::Shard(earlier) => {
                note(&earlier.case.run.tests);
                Baseline::of_run(&code.unpack(*earlier).run, today)
            }
            _ => continue,
        };
        baseline.get_or_insert((file, Baseline::default())).1.extend(more);
    }
    let (file, baseline) = baseline.ok_or(ImportError::EmptyBaseline)?;
    Ok((baseline, tests_twice::foreign_baseline(&file, &titles, &today.tests)))
}

fn assemble(
    partial: PartialLoad,
    files: &[Rc<InputFile>],
    missing: &mut Option<String>,
    conflicts: &mut Vec<Conflict>,
) -> Result<Case, ImportError> {
    let PartialLoad { mut found, maps, layouts, mut code, .. } = partial;
    let damage = damage::check(&found, is_bugsjs(&found));
    conflicts.extend(remove_earlier_copies(&mut found));
    conflicts.extend(conflicts::code::beside_bug(&found));
    let mut contents = FilesByKind::of(found);
    let mut warnings = Vec::from_iter(damage?);

    let (per_test, names, coverage) = match per_test::assemble(&mut contents, &maps)? {
        Some((run, names, coverage)) => (Some(run), names, coverage),
        None => Default::default(),
    };
    let is_per_test = per_test.is_some();
    let mut cases = Vec::from_iter(per_test.map(|(file, run)| (file, Case::from(run))));
    if !contents.bugsjs.is_empty() {
        cases.push(bugsjs::assemble(std::mem::take(&mut contents.bugsjs), &mut contents.results, &layouts)?);
    }
    cases.extend(gzoltar::assemble(std::mem::take(&mut contents.gzoltar), &mut contents.results)?);
    let cases = cases.into_iter().map(|(file, case)| (file, Shard::from(case)));
    let mut shards = cases.chain(std::mem::take(&mut contents.shards)).collect_vec();
    if shards.is_empty() {
        *missing = missing::other_tests(&contents);
        return Err(missing::coverage(contents, &Inventory::of(files)));
    } else if shards.len() > 1 {
        shards = packed_without_copies(shards, &mut code);
    }
    conflicts.extend(tests_twice::in_listings(&listings(&shards, &contents)));
    // Tests made from coverage files have no titles yet, and `names` refers to them by position.
    warnings.extend(repeats::remove(&mut shards[usize::from(is_per_test)..]));

    let (origins, mut shards): (Vec<_>, Vec<_>) = shards.into_iter().unzip();
    let (pieces, piece_of_test) = pieces::of(&coverage, &maps, &origins, &shards, &code);
    let sizes = shards.iter().map(|shard| shard.case.run.tests.len());
    let origin_of_test =
        origins.iter().zip(sizes).flat_map(|(file, tests)| repeat_n(&**file, tests)).collect_vec();
    let (mut case, revisions) = match shards.len() {
        1 => (code.unpack(shards.remove(0)), None),
        _ => merge::all(shards, &origins, code)?,
    };

    let run = &mut case.run;
    outcomes::remove_foreign(run, &mut contents.results, &names);
    outcomes::apply_later(run, &origin_of_test, &mut contents.results);
    outcomes::assign(run, &contents.results.iter().map(|(_, results)| results).collect_vec(), &names);
    conflicts.extend(tests_twice::in_coverage(&run.tests, &piece_of_test, coverage.len(), &contents.results));
    conflicts.extend(revisions.or_else(|| conflicts::code::moved(&coverage, &maps)));
    conflicts.extend(conflicts::code::unrelated(pieces, &run.tests, &contents.results));
    // A run that is only reopened keeps its names.
    if sources::attach(run, contents.sources, files, conflicts) || is_per_test {
        sources::name_anonymous_functions(run, is_per_test);
    }
    conflicts.extend(diffs::apply(&mut case, contents.patches, files));
    case.run.warnings.extend(warnings.into_iter().chain(warnings::refused(files)));
    Limit::Elements.check(case.run.element_count() as u64)?;
    Ok(case)
}

/// A table of outcomes is left out, since it is how a user corrects the others.
fn listings<'a>(shards: &'a [Found<Shard>], contents: &'a FilesByKind) -> Vec<Listing<'a>> {
    let runs =
        shards.iter().map(|(file, it)| Listing { file, tests: &it.case.run.tests, has_coverage: true });
    let reports = contents.results.iter().filter(|(_, results)| !results.is_table);
    runs.chain(reports.map(|(file, it)| Listing { file, tests: &it.tests, has_coverage: false })).collect()
}

/// Of two files with one path, the later stays if they are equal, or are coverage of the same tests.
fn remove_earlier_copies(found: &mut Vec<Found<Content>>) -> Vec<Conflict> {
    let titles = |read: &Samples| read.samples.iter().map(|sample| sample.title.clone()).collect_vec();
    let mut conflicts = Vec::new();
    found.dedup_by(|later, earlier| {
        match (&earlier.1, &later.1) {
            _ if earlier.0.path != later.0.path => return false,
            (old, new) if old == new => earlier.0.ignore(REPEATED),
            (Content::Coverage(old), Content::Coverage(new))
                if earlier.0.order < later.0.order && titles(old) == titles(new) =>
            {
                earlier.0.ignore("coverage that a later file with the same path replaces");
                let predicate = "hold different coverage, and only one can count. If they are of two tests, name each after its test";
                conflicts.push(Conflict::between(WarningCode::RepeatedTests, &earlier.0, &later.0, predicate));
            }
            _ => return false,
        }
        std::mem::swap(earlier, later);
        true
    });
    conflicts
}

fn packed_without_copies(shards: Vec<Found<Shard>>, code: &mut SharedCode) -> Vec<Found<Shard>> {
    let mut distinct: Vec<Found<Shard>> = Vec::new();
    for (file, mut shard) in shards {
        code.pack(&mut shard);
        match distinct.iter().any(|(_, earlier)| *earlier == shard) {
            true => file.ignore(REPEATED),
            false => distinct.push((file, shard)),
        }
    }
    distinct
}
