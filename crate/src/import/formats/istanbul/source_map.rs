//! Moves places in compiled code back to the source, as nyc does when it writes a report.

use std::sync::Arc;

use oxc_sourcemap::JSONSourceMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::import::coverage::CountedFile;
use crate::run::Element;
use crate::source::paths;

/// A plain map, or an index map, whose sections each map one part of a concatenated file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceMap {
    source_root: Option<String>,
    #[serde(default)]
    sources: Vec<Option<String>>,
    sources_content: Option<Vec<Option<String>>>,
    #[serde(default)]
    names: Vec<IgnoredAny>,
    mappings: Option<String>,
    sections: Option<Vec<Section>>,
}

#[derive(Deserialize)]
struct Section {
    offset: Offset,
    map: SourceMap,
}

/// Both count from 0.
#[derive(Clone, Copy, Default, Deserialize)]
struct Offset {
    line: u32,
    column: i32,
}

impl Offset {
    /// The place in the whole file of one that is relative to this.
    fn plus(self, Self { line, column }: Self) -> Option<Self> {
        let column = if line == 0 { column.checked_add(self.column)? } else { column };
        Some(Self { line: line.checked_add(self.line)?, column })
    }
}

/// A line and a column.
type Point = (u32, i32);
/// A source's index and a point in it.
type Origin = (usize, Point);

#[derive(Default)]
pub struct Mapper {
    paths: Vec<Arc<str>>,
    texts: Vec<Option<String>>,
    /// In order. Code that the compiler made up has no origin.
    segments: Vec<(Point, Option<Origin>)>,
    /// In order.
    origins: Vec<Origin>,
}

impl Mapper {
    /// Gives nothing if the mappings are malformed.
    pub fn new(map: SourceMap, compiled_path: &str) -> Option<Self> {
        let mut mapper = Self::default();
        mapper.add(map, Offset::default(), compiled_path)?;
        mapper.segments.sort_by_key(|segment| segment.0);
        mapper.segments.dedup_by_key(|segment| segment.0);
        mapper.origins.sort_unstable();
        Some(mapper)
    }

    fn add(&mut self, map: SourceMap, start: Offset, compiled_path: &str) -> Option<()> {
        if let Some(sections) = map.sections {
            return sections
                .into_iter()
                .try_for_each(|it| self.add(it.map, start.plus(it.offset)?, compiled_path));
        }
        let (root, first_source) = (map.source_root.unwrap_or_default(), self.paths.len());
        self.paths
            .extend(map.sources.iter().map(|it| resolve(compiled_path, &root, it.as_deref().unwrap_or(""))));
        self.texts.extend(map.sources_content.unwrap_or_default());
        self.texts.resize(self.paths.len(), None);
        // The library refuses the null sources and numeric names that real maps have, and needs only their number.
        let decoded = oxc_sourcemap::SourceMap::from_json(JSONSourceMap {
            version: 3,
            mappings: map.mappings?,
            sources: vec![String::new(); map.sources.len()],
            names: vec![String::new(); map.names.len()],
            file: None,
            source_root: None,
            sources_content: None,
            debug_id: None,
            x_google_ignore_list: None,
        });
        for token in decoded.ok()?.get_tokens() {
            let origin = token.get_source_id().and_then(|source| {
                let point = (token.get_src_line().checked_add(1)?, token.get_src_col().try_into().ok()?);
                Some((first_source + source as usize, point))
            });
            let in_section =
                Offset { line: token.get_dst_line(), column: token.get_dst_col().try_into().ok()? };
            let Offset { line, column } = start.plus(in_section)?;
            self.segments.push(((line.checked_add(1)?, column), origin));
            self.origins.extend(origin);
        }
        Some(())
    }

    /// Places with no origin, such as a compiler's helpers, are left out.
    pub fn apply(self, file: &mut CountedFile) {
        file.counters.retain_mut(|(_, element, _)| self.move_back(element).is_some());
        file.sources =
            self.paths.into_iter().zip(self.texts).filter_map(|(path, text)| Some((path, text?))).collect();
    }

    fn move_back(&self, place: &mut Element) -> Option<()> {
        let (source, start) = self.origin((place.line?, place.column.unwrap_or(0)))?;
        let last_character =
            place.end_line.map(|line| (line, place.end_column.unwrap_or(i32::MAX).saturating_sub(1)));
        let last = last_character.and_then(|point| self.origin(point));
        let last = last.filter(|&(other, end)| other == source && end >= start);
        // A segment reaches to the next one on its line, or else to the line's end.
        let next = self.origins.get(self.origins.partition_point(|&origin| Some(origin) <= last));
        let next = next.filter(|next| last.is_some_and(|last| (next.0, next.1.0) == (last.0, last.1.0)));
        place.file = Some(self.paths[source].clone());
        (place.line, place.column) = (Some(start.0), Some(start.1));
        (place.end_line, place.end_column) = (last.map(|last| last.1.0), next.map(|next| next.1.1));
        Some(())
    }

    /// The origin of the segment that the point is in, or else of the next segment on its line.
    fn origin(&self, point: Point) -> Option<Origin> {
        let after = self.segments.partition_point(|segment| segment.0 <= point);
        let on_line = |index: usize| self.segments.get(index).filter(|segment| segment.0.0 == point.0)?.1;
        on_line(after.wrapping_sub(1)).or_else(|| on_line(after))
    }
}

fn resolve(compiled_path: &str, root: &str, source: &str) -> Arc<str> {
    // Bundlers write `webpack://name/./src/a.js`, which is relative to the project.
    if let Some((_, path)) = source.strip_prefix("webpack://").and_then(|rest| rest.split_once('/')) {
        return paths::normalised(path).into();
    }
    let within = |folder: &str, path: String| match paths::is_absolute(&path) || folder.is_empty() {
        true => path,
        false => paths::normalised(&format!("{folder}/{path}")),
    };
    within(paths::folder(compiled_path), within(root, paths::normalised(source))).into()
}
