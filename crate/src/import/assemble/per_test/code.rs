//! Joins the maps of all samples into one list of functions and one of statements.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::units::{Origin, Unit};
use crate::import::assemble::roots::Roots;
use crate::import::assemble::union::{Repeats, Union};
use crate::import::coverage::{FileMap, Maps, Place, Sample};
use crate::import::{nesting, order, warnings};
use crate::limits::Limit;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, ElementId, Row, Run};
use crate::warning::{Warning, WarningCode};

type Ids = Vec<Option<ElementId>>;

pub struct Code<'a> {
    maps: &'a Maps,
    roots: Roots,
    /// Functions, then statements, each in the order of the source.
    elements: [Vec<Element>; 2],
    /// The ids of each file map's functions and statements.
    ids: IndexMap<u64, [Ids; 2], FxBuildHasher>,
    /// The same for the latest layout. The next sample usually has it too.
    latest: Option<(u64, [Ids; 2])>,
    warnings: Vec<Warning>,
}

impl<'a> Code<'a> {
    pub fn of(units: &[Unit], maps: &'a Maps, test_files: &[String]) -> Result<Self, Limit> {
        let layouts = units.iter().flat_map(|unit| &unit.samples).map(|sample| sample.layout).unique();
        let files: IndexMap<u64, &FileMap, FxBuildHasher> =
            layouts.flat_map(|layout| maps.of_layout(layout)).collect();
        let places = files.values().flat_map(|map| map.functions.iter().chain(&map.statements));
        let paths = places.map(|place| &*place.file).dedup().unique().collect_vec();
        let roots = Roots::of(&paths, test_files);
        let relative: FxHashMap<&str, Arc<str>> =
            paths.iter().map(|&path| (path, roots.relative(path).into())).collect();
        let element = |place: &Place| {
            let Place { line, column, end_line, end_column, .. } = *place;
            let file = relative.get(&*place.file).cloned();
            Element { file, line, column, end_line, end_column, ..Element::named(&*place.name) }
        };

        let mut unions = [Functions, Statements].map(Union::of);
        let mut ids: IndexMap<u64, [Ids; 2], FxBuildHasher> = IndexMap::default();
        for (&fingerprint, map) in &files {
            let functions = unions[0].add(map.functions.iter().map(element).collect(), Repeats::Joined)?;
            let statements = unions[1].add(map.statements.iter().map(element).collect(), Repeats::Joined)?;
            Limit::Elements.check((unions[0].elements.len() + unions[1].elements.len()) as u64)?;
            ids.insert(fingerprint, [functions, statements]);
        }
        let mut elements = unions.map(|union| union.elements);
        for (level, elements) in elements.iter_mut().enumerate() {
            let new_ids = sort_by_place(elements);
            for id in ids.values_mut().flat_map(|ids| &mut ids[level]).flatten() {
                *id = new_ids[*id as usize];
            }
        }
        let warnings = disagreement(&ids, &elements[0]).into_iter().chain(cut_lcov(units, maps)).collect();
        Ok(Self { maps, roots, elements, ids, latest: None, warnings })
    }

    /// The samples' sum, as counts of functions and of statements.
    pub fn rows(&mut self, samples: Vec<Sample>) -> (Row, Row) {
        let mut cells = [Vec::new(), Vec::new()];
        for sample in samples {
            self.latest.take_if(|(layout, _)| *layout != sample.layout);
            let (_, ids) = self.latest.get_or_insert_with(|| {
                let files = || self.maps.of_layout(sample.layout).filter_map(|(file, _)| self.ids.get(&file));
                (sample.layout, [0, 1].map(|level| files().flat_map(|ids| &ids[level]).copied().collect()))
            });
            for ((cells, ids), row) in cells.iter_mut().zip(ids).zip([sample.functions, sample.statements]) {
                cells.extend(
                    row.iter().filter_map(|(position, count)| Some(((*ids.get(position as usize)?)?, count))),
                );
            }
        }
        cells.map(Row::from_iter).into()
    }

    /// Gives the run its elements and the sources that came with them.
    pub fn finish(self, run: &mut Run) -> Roots {
        let [mut functions, mut statements] = self.elements;
        nesting::link_parents(&mut functions);
        nesting::link_statements(&mut functions, &mut statements);
        if statements.is_empty() {
            run.layers[Statements].matrix.tests.clear();
        }
        (run.layers[Functions].elements, run.layers[Statements].elements) = (functions, statements);
        for (path, text) in
            self.ids.keys().filter_map(|file| self.maps.files.get(file)).flat_map(|map| &map.sources)
        {
            run.sources.entry(self.roots.relative(path)).or_insert_with(|| text.clone());
        }
        run.warnings.extend(self.warnings);
        self.roots
    }
}

/// Gives each element's new id.
fn sort_by_place(elements: &mut Vec<Element>) -> Vec<ElementId> {
    let old_ids =
        order::sort(elements, |a, b| (a.path(), a.start(), b.end()).cmp(&(b.path(), b.start(), a.end())));
    let mut new_ids = vec![0; old_ids.len()];
    (0..).zip(old_ids).for_each(|(new, old)| new_ids[old] = new);
    new_ids
}

fn disagreement(ids: &IndexMap<u64, [Ids; 2], FxBuildHasher>, functions: &[Element]) -> Option<Warning> {
    let mut first_lists: FxHashMap<&str, Vec<ElementId>> = FxHashMap::default();
    let mut differing = Vec::new();
    for [listed, _] in ids.values() {
        let listed = listed.iter().flatten().copied().sorted_unstable().dedup().collect_vec();
        for of_file in listed.chunk_by(|&a, &b| functions[a as usize].file == functions[b as usize].file) {
            let path = functions[of_file[0] as usize].path();
            differing.extend(
                (first_lists.entry(path).or_insert_with(|| of_file.into()) != of_file).then_some(path),
            );
        }
    }
    let template = "The coverage files list different functions for {n}: {names}. They are matched by \
                    position, and one that is not listed counts as not run. That is usual with V8's \
                    coverage; otherwise the code changed between tests.";
    warnings::about(
        WarningCode::MapsDisagree,
        &differing.into_iter().unique().collect_vec(),
        "source file",
        template,
    )
}

/// lcov has no end mark. A cut between records shows as a last test with only the first of the usual files.
fn cut_lcov(units: &[Unit], maps: &Maps) -> Option<Warning> {
    let mut series =
        units.chunk_by(|a, b| a.series == b.series).filter(|units| units[0].origin == Origin::LcovName);
    series.find_map(|units| {
        let (last, others) = units.split_last()?;
        let usual = others
            .iter()
            .flat_map(|unit| &unit.samples)
            .map(|sample| sample.layout)
            .dedup()
            .exactly_one()
            .ok()?;
        let files = |layout| maps.of_layout(layout).map(|(file, _)| file).collect_vec();
        let layout = last.samples.first()?.layout;
        (layout != usual && files(usual).starts_with(&files(layout)))
            .then(|| warnings::possibly_truncated(&last.series))
    })
}
