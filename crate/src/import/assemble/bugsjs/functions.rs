//! Joins a bug's function maps with its counters and its metrics.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::formats::bugsjs::{COUNTERS, Counters, Extent, Layout, Layouts, MappedFunction};
use crate::import::{ImportError, nesting};
use crate::run::{Element, ElementId, Row};

/// Turns positions in counter files into element ids.
pub struct Functions<'a> {
    ids: FxHashMap<(&'a str, u32), ElementId>,
    layouts: &'a Layouts,
    /// By layout; nothing where the positions already are the ids, as is usual.
    renumberings: FxHashMap<u64, Option<Vec<Option<ElementId>>>>,
}

impl<'a> Functions<'a> {
    pub fn new(maps: &'a [MappedFunction], layouts: &'a Layouts) -> Self {
        let ids = maps.iter().map(|function| (&*function.recorded_path, function.key)).zip(0..).collect();
        Self { ids, layouts, renumberings: FxHashMap::default() }
    }

    pub fn row(&mut self, counters: Counters) -> Result<Row, ImportError> {
        let layout = self.layouts.get(&counters.layout).map_or(&[][..], Layout::as_slice);
        let keys =
            || layout.iter().flat_map(|(path, keys)| keys.iter().map(move |&key| (path.as_str(), key)));
        let renumbering = self.renumberings.entry(counters.layout).or_insert_with(|| {
            let ids = keys().map(|key| self.ids.get(&key).copied()).collect_vec();
            (0..).zip(&ids).any(|(position, &id)| id != Some(position)).then_some(ids)
        });
        let Some(ids) = renumbering else { return Ok(counters.row) };
        let unmapped = counters.row.elements().find(|&position| ids.get(position as usize) == Some(&None));
        match unmapped.and_then(|position| keys().nth(position as usize)) {
            None => Ok(counters.row.renumbered(ids)),
            Some((path, key)) => Err(ImportError::MalformedFile {
                path: "A file in test_cov".into(),
                format: COUNTERS.name,
                cause: format!("it counts function {key} of {path}, which maps.json.zip does not list"),
            }),
        }
    }
}

/// The functions, each with the end and size of the metrics row that starts nearest on its line.
#[inline(never)]
pub fn elements(maps: Vec<MappedFunction>, extents: &[Extent]) -> Vec<Element> {
    let by_line = extents.iter().into_group_map_by(|extent| (extent.path.as_str(), Some(extent.line)));
    let measured = |element: Element| {
        let on_line = by_line.get(&(element.path(), element.line)).into_iter().flatten();
        let extent = on_line.min_by_key(|extent| extent.column.abs_diff(element.column.unwrap_or(0)));
        let (end_line, end_column) = extent.map(|extent| (extent.end_line, extent.end_column)).unzip();
        let statements = extent.map(|extent| extent.statements);
        Element { end_line, end_column, statements, ..element }
    };
    let mut elements = maps.into_iter().map(|function| measured(function.element)).collect_vec();
    nesting::link_parents(&mut elements);
    elements
}
