//! Puts the files of a load together: first into one run, then with whatever was given beside it.
//!
//! The steps are never inlined: V8 optimises a whole function once any loop in it is hot, and would spend longer
//! on all of them together than they take to run.

mod carry;
mod damage;
mod diffs;
mod joiner;
mod merge;
mod missing;
mod repeats;
mod sources;

use std::iter::repeat_n;
use std::rc::Rc;

use itertools::Itertools;

use super::bugsjs::{self, Revision};
use super::content::{Content, Contents, is_bugsjs};
use super::coverage::Samples;
use super::error::ImportError;
use super::inventory::{Found, InputFile, Inventory};
use super::partial::PartialLoad;
use super::shard::{Shard, SharedCode};
use super::{gzoltar, outcomes, per_test, warnings};
use crate::case::{Baseline, Case};
use crate::limits::Limit;
use crate::run::Run;
use crate::warning::{Warning, WarningCode};
pub use carry::carry_over;

const REPEATED: &str = "the same as another input";

pub fn case(partial: PartialLoad) -> (Result<Case, ImportError>, Inventory) {
    let files = partial.found.iter().map(|(file, _)| file.clone()).collect_vec();
    let mut missing = None;
    let case = assemble(partial, &files, &mut missing);
    match &case {
        Ok(case) => missing = missing::outcomes(case),
        Err(ImportError::Incomplete { missing: sentence }) => missing = Some(sentence.clone()),
        Err(_) => {}
    }
    (case, Inventory { missing: Vec::from_iter(missing), ..Inventory::of(&files) })
}

/// What an earlier run showed. Of a BugsJS bug, the earlier run is that of `buggy/`.
pub fn baseline(
    PartialLoad { mut found, code, .. }: PartialLoad,
    today: &Run,
) -> Result<Baseline, ImportError> {
    let is_bug = is_bugsjs(&found);
    damage::check(&found, is_bug)?;
    let reports = found.iter().filter(|(_, content)| is_bug && matches!(content, Content::Results(_)));
    let revisions = reports.map(|(file, _)| Revision::of(&file.path).0);
    if let Some(earliest) = revisions.min_by_key(|&revision| (revision != Revision::Buggy, revision)) {
        found.retain(|(file, _)| Revision::of(&file.path).0 == earliest);
    }
    let mut baseline = None::<Baseline>;
    for (_, content) in found {
        let more = match content {
            Content::Results(results) if is_bug => Baseline::of_titles(results.failed_titles()),
            Content::Results(results) => Baseline::of_tests(&results.tests),
            Content::Shard(earlier) => Baseline::of_run(&code.unpack(*earlier).run, today),
            _ => continue,
        };
        baseline.get_or_insert_default().extend(more);
    }
    baseline.ok_or(ImportError::EmptyBaseline)
}

fn assemble(
    partial: PartialLoad,
    files: &[Rc<InputFile>],
    missing: &mut Option<String>,
) -> Result<Case, ImportError> {
    let PartialLoad { mut found, maps, layouts, mut code, .. } = partial;
    let damage = damage::check(&found, is_bugsjs(&found));
    let replaced = remove_earlier_copies(&mut found);
    let mut contents = Contents::of(found);
    let mut warnings = Vec::from_iter(damage?.into_iter().chain(replaced));

    let (per_test, names) = per_test::assemble(&mut contents, &maps)?.unzip();
    let (is_per_test, names) = (names.is_some(), names.unwrap_or_default());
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
        // Tests made from coverage files have no titles yet, and `names` refers to them by position.
        warnings.extend(repeats::remove(&mut shards[usize::from(is_per_test)..]));
    }
    let (origins, mut shards): (Vec<_>, Vec<_>) = shards.into_iter().unzip();
    let sizes = shards.iter().map(|shard| shard.case.run.tests.len());
    let origins = origins.iter().zip(sizes).flat_map(|(file, tests)| repeat_n(&**file, tests)).collect_vec();
    let mut case = if shards.len() == 1 { code.unpack(shards.remove(0)) } else { merge::all(shards, code)? };

    let run = &mut case.run;
    outcomes::remove_foreign(run, &mut contents.results, &names);
    outcomes::apply_later(run, &origins, &mut contents.results);
    outcomes::assign(run, &contents.results.iter().map(|(_, results)| results).collect_vec(), &names);
    // A run that is only reopened keeps its names.
    if sources::attach(run, contents.sources, files) || is_per_test {
        sources::name_anonymous_functions(run, is_per_test);
    }
    diffs::mark_faults(&mut case, contents.patches);
    case.run.warnings.extend(warnings.into_iter().chain(warnings::refused(files)));
    Limit::Elements.check(case.run.element_count() as u64)?;
    Ok(case)
}

/// Of two files with one path, the later stays if they are equal, or are coverage of the same tests.
fn remove_earlier_copies(found: &mut Vec<Found<Content>>) -> Option<Warning> {
    let titles = |read: &Samples| read.samples.iter().map(|sample| sample.title.clone()).collect_vec();
    let mut replaced = Vec::new();
    found.dedup_by(|later, earlier| {
        match (&earlier.1, &later.1) {
            _ if earlier.0.path != later.0.path => return false,
            (old, new) if old == new => earlier.0.ignore(REPEATED),
            (Content::Coverage(old), Content::Coverage(new))
                if earlier.0.order < later.0.order && titles(old) == titles(new) =>
            {
                earlier.0.ignore("coverage that a later file with the same path replaces");
                replaced.push(later.0.path.clone());
            }
            _ => return false,
        }
        std::mem::swap(earlier, later);
        true
    });
    let template =
        "Used only the later coverage of {n} given twice: {names}. To keep both, give them different names.";
    warnings::about(WarningCode::ConflictingOutcome, replaced, "file", template)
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
