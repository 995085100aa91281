//! Joins the maps of all samples into the run's layers.

use std::sync::Arc;

use enum_map::EnumMap;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::covered::CoveredTest;
use super::roots::Roots;
use crate::import::coverage::FileMaps;
use crate::import::union::{Repeats, Union};
use crate::import::{nesting, warnings};
use crate::limits::Limit;
use crate::run::LayerKind::{self, Functions};
use crate::run::{Element, ElementId, Run};
use crate::warning::{Warning, WarningCode};

/// For each map, the layer and id of what each of its counters counts.
type Ids = IndexMap<u64, Vec<(LayerKind, ElementId)>, FxBuildHasher>;

/// Gives the run its elements, a row for each test, and the sources that came with the maps.
pub fn fill(
    run: &mut Run,
    tests: &[CoveredTest],
    maps: &FileMaps,
    test_files: &[String],
) -> Result<Roots, Limit> {
    let used = tests.iter().flat_map(CoveredTest::files).map(|(map, _)| *map).unique().collect_vec();
    let paths = used.iter().flat_map(|map| &maps[map].elements).map(|(_, element)| element.path());
    let paths = paths.dedup().unique().collect_vec();
    let roots = Roots::of(&paths, test_files);
    let relative: FxHashMap<_, Arc<str>> =
        paths.iter().map(|&path| (path, roots.relative(path).into())).collect();

    let (mut unions, mut ids) = (EnumMap::<LayerKind, Union>::default(), Ids::default());
    for map in used {
        for (kind, elements) in &maps[&map].elements.iter().chunk_by(|(kind, _)| *kind) {
            let elements =
                elements.map(|(_, it)| Element { file: relative.get(it.path()).cloned(), ..it.clone() });
            let added = unions[kind].add(kind, elements, Repeats::Joined)?;
            ids.entry(map).or_default().extend(added.into_iter().map(|id| (kind, id)));
        }
        for (path, text) in &maps[&map].sources {
            run.sources.entry(roots.relative(path)).or_insert_with(|| text.clone());
        }
    }
    let new_ids = unions.map(|kind, union| sort_into(&mut run.layers[kind].elements, union.elements));
    ids.values_mut().flatten().for_each(|(kind, id)| *id = new_ids[*kind][*id as usize]);
    nesting::link(run);
    run.warnings.extend(disagreement(&ids, &run.layers[Functions].elements));

    for test in tests {
        let mut cells: EnumMap<LayerKind, Vec<_>> = EnumMap::default();
        for (map, row) in test.files().filter(|(_, row)| !row.is_empty()) {
            let ids = &ids[map];
            row.iter().for_each(|(at, count)| cells[ids[at as usize].0].push((ids[at as usize].1, count)));
        }
        for (kind, cells) in
            cells.into_iter().filter(|(kind, _)| *kind == Functions || !new_ids[*kind].is_empty())
        {
            run.layers[kind].matrix.tests.push(cells.into_iter().collect());
        }
    }
    Ok(roots)
}

/// Puts elements in the order of the source, and gives the new id of each.
fn sort_into(sorted: &mut Vec<Element>, elements: Vec<Element>) -> Vec<ElementId> {
    let mut new_ids = vec![0; elements.len()];
    for (old, element) in
        elements.into_iter().enumerate().sorted_by(|a, b| nesting::in_source_order(&a.1, &b.1))
    {
        new_ids[old] = sorted.len() as ElementId;
        sorted.push(element);
    }
    new_ids
}

fn disagreement(ids: &Ids, functions: &[Element]) -> Option<Warning> {
    let lists = ids.values().flat_map(|ids| {
        let listed =
            ids.iter().filter(|(kind, _)| *kind == Functions).map(|(_, id)| *id).sorted_unstable().dedup();
        listed.into_group_map_by(|&id| functions[id as usize].path())
    });
    let differing = lists.unique().map(|(path, _)| path).duplicates().sorted_unstable();
    let template = "The coverage files list different functions for {n}: {names}. They are matched by \
                    position, and one that is not listed counts as not run. That is usual with V8's \
                    coverage; otherwise the code changed between tests.";
    warnings::about(WarningCode::MapsDisagree, differing, "source file", template)
}
