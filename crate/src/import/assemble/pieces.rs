//! Says which tests were given together, and with what code.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::conflicts::code::{Piece, mark_of};
use crate::import::coverage::{FileMaps, fingerprint};
use crate::import::inventory::{Found, InputFile};
use crate::import::shard::{Shard, SharedCode};
use crate::run::LayerKind::Functions;

/// The pieces of a load, and for each test its file and the position of its piece.
///
/// Each run is a piece, and so is each input of per-test coverage. Inputs of one test each are one piece together,
/// as a shell's `per-test/*` gives them. `coverage` has the maps of each test in the first shard, if that is made
/// of coverage files.
pub fn of<'a>(
    coverage: &'a [Found<Vec<u64>>],
    maps: &FileMaps,
    files: &'a [Rc<InputFile>],
    shards: &[Shard],
    code: &SharedCode,
) -> (Vec<Piece<'a>>, Vec<(&'a InputFile, usize)>) {
    let sizes = coverage.iter().map(|(file, _)| file.order).counts();
    let (mut inputs, mut origins) =
        (IndexMap::<_, (Piece<'_>, FxHashSet<u64>), rustc_hash::FxBuildHasher>::default(), Vec::new());
    for (test, (file, used)) in coverage.iter().enumerate() {
        let input = inputs.entry((sizes[&file.order] > 1).then_some(file.order));
        origins.push((&**file, input.index()));
        let (piece, seen) = input.or_insert_with(|| (Piece::of(file), FxHashSet::default()));
        piece.tests.push(test);
        let elements = used.iter().filter(|map| seen.insert(**map)).flat_map(|map| &maps[map].elements);
        piece.marks.extend(elements.filter(|(kind, _)| *kind == Functions).map(|(_, it)| mark_of(it)));
    }
    let mut pieces = inputs.into_values().map(|(piece, _)| piece).collect_vec();
    for (file, shard) in files.iter().zip(shards).skip(usize::from(!coverage.is_empty())) {
        let tests = (origins.len()..).take(shard.case.run.tests.len()).collect_vec();
        origins.extend(tests.iter().map(|_| (&**file, pieces.len())));
        let functions = shard.parts.iter().filter(|part| part.kind == Functions);
        let marks = functions.flat_map(|part| &code.elements[&part.fingerprint]).map(mark_of);
        // Shards of independent modules share no function, but were recorded with the same change.
        let changed = shard.case.change.iter().flat_map(|change| &change.files);
        let hunks = changed
            .flat_map(|file| file.hunks.iter().map(|it| fingerprint(&(&file.path, it.line, it.added))));
        let marks = marks.chain(hunks).chain(shard.sources.iter().copied()).collect();
        pieces.push(Piece { file, tests, marks });
    }
    (pieces, origins)
}
