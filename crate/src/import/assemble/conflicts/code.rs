//! Finds coverage of different code among the inputs: of another project, or of another revision.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::import::content::{Content, is_bugsjs};
use crate::import::coverage::{FileMaps, fingerprint};
use crate::import::inventory::{Conflict, Found, InputFile};
use crate::import::results::Results;
use crate::run::LayerKind::Functions;
use crate::run::{Element, Test};
use crate::source::function_names::is_anonymous;
use crate::source::paths::file_name;
use crate::source::titles::plain_title;
use crate::warning::WarningCode::MapsDisagree;
use crate::wording::{counted, examples};

/// Coverage that was given as one piece, such as a run file or a folder.
pub struct Piece<'a> {
    pub file: &'a InputFile,
    /// Its tests' positions in the merged run.
    pub tests: Vec<usize>,
    /// Fingerprints of what it may have in common with another piece: functions, sources, changed lines, test
    /// files and reports.
    pub marks: FxHashSet<u64>,
}

impl<'a> Piece<'a> {
    pub fn of(file: &'a InputFile) -> Self {
        Self { file, tests: Vec::new(), marks: FxHashSet::default() }
    }
}

/// Tools trim paths differently, so a function is known by its file's name and its place.
pub fn mark_of(function: &Element) -> u64 {
    let name = function.line.is_none().then_some(&function.name);
    fingerprint(&(file_name(function.path()), function.line, function.column, function.end_line, name))
}

/// A piece that nothing links to the first. Coverage may list only the files that its tests loaded, so a test
/// file or a report that two pieces share links them too.
pub fn unrelated(mut pieces: Vec<Piece<'_>>, tests: &[Test], results: &[Found<Results>]) -> Option<Conflict> {
    pieces.retain(|piece| !piece.marks.is_empty());
    pieces.sort_by_key(|piece| piece.file.order);
    pieces.get(1)?;
    let titles = |(_, report): &Found<Results>| report.ran().map(|test| plain_title(&test.name)).collect();
    let reports: Vec<FxHashSet<_>> = results.iter().map(titles).collect();
    for piece in &mut pieces {
        let own = || piece.tests.iter().map(|&test| &tests[test]);
        let titles = own().map(|test| plain_title(&test.name)).collect_vec();
        let lists_most = |report: &FxHashSet<_>| {
            titles.iter().filter(|it| report.contains(*it)).count() * 2 > titles.len()
        };
        piece.marks.extend(reports.iter().positions(lists_most).map(|report| fingerprint(&report)));
        // Runs that are in one folder or archive were put there together, as a job's shards are.
        piece.marks.insert(fingerprint(&("input", piece.file.order)));
        piece.marks.extend(own().filter_map(|test| test.file.as_ref()).dedup().map(fingerprint));
    }
    let Piece { file: first, marks: mut reached, .. } = pieces.remove(0);
    while let Some(linked) = pieces.iter().position(|piece| !piece.marks.is_disjoint(&reached)) {
        reached.extend(pieces.remove(linked).marks);
    }
    Some(Conflict::between(MapsDisagree, first, pieces.first()?.file, "have no code in common"))
}

/// A BugsJS bug takes no other coverage, so an input of that would be passed over.
pub fn beside_bug(found: &[Found<Content>]) -> Option<Conflict> {
    let of_bug =
        found.iter().filter(|(_, content)| matches!(content, Content::BugsJs(_))).map(|(file, _)| file);
    let orders: FxHashSet<_> = of_bug.clone().map(|file| file.order).collect();
    let (other, _) =
        found.iter().find(|(file, content)| content.has_counts() && !orders.contains(&file.order))?;
    let bug = of_bug.take(1).find(|_| is_bugsjs(found))?;
    let message = format!("{} is not a part of the BugsJS bug beside it.", other.path);
    Some(Conflict::new(MapsDisagree, &[bug, other], message))
}

pub fn revisions(a: &InputFile, b: &InputFile, paths: &[impl AsRef<str>]) -> Conflict {
    let files = counted(paths.len(), "file");
    let predicate = format!("are not of the same code: they differ in {files} ({})", examples(paths));
    Conflict::between(MapsDisagree, a, b, &predicate)
}

/// Per-test coverage that has the same functions on other lines. `coverage` has the maps that each file uses.
pub fn moved(coverage: &[Found<Vec<u64>>], maps: &FileMaps) -> Option<Conflict> {
    let used = coverage.iter().flat_map(|(file, maps)| maps.iter().map(move |map| (file, map)));
    let mut first_seen = FxHashMap::default();
    for (file, map) in used.unique_by(|(_, map)| **map) {
        let functions = maps[map].elements.iter().filter(|(kind, _)| *kind == Functions).map(|(_, it)| it);
        let functions = functions.sorted_by_key(|function| function.start()).collect_vec();
        let Some(path) = functions.first().map(|function| function.path()) else { continue };
        let (first_file, earlier) = first_seen.entry(path).or_insert_with(|| (file, functions.clone()));
        if have_moved(earlier, &functions) {
            return Some(revisions(first_file, file, &[path]));
        }
    }
    None
}

/// V8 lists an inner function only if the one around it ran, so lists of one revision may differ. They never have
/// the same names in the same order on other lines, and few names stand for two functions.
fn have_moved(a: &[&Element], b: &[&Element]) -> bool {
    fn lines<'a>(functions: &[&'a Element]) -> FxHashMap<&'a str, Option<u32>> {
        let named = functions.iter().filter(|function| !is_anonymous(&function.name));
        let by_name = named.map(|function| (&*function.name, function.line)).into_group_map();
        by_name
            .into_iter()
            .filter(|(_, lines)| lines.len() == 1)
            .map(|(name, lines)| (name, lines[0]))
            .collect()
    }
    let (then, now) = (lines(a), lines(b));
    let has_moved = then.iter().filter_map(|(name, line)| Some(now.get(name)? != line)).collect_vec();
    let moved = has_moved.iter().filter(|&&has_moved| has_moved).count();
    let same_names = a.iter().map(|it| &it.name).eq(b.iter().map(|it| &it.name));
    moved * 2 > has_moved.len() || moved > 0 && same_names
}
