//! Numbers the elements of the whole run, and says which of them each slot of a thread counts.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use enum_map::{Enum, EnumMap};
use indexmap::IndexMap;
use itertools::Itertools;
use regex_lite::Regex;
use rustc_hash::FxHashSet;

use super::manifest::{SourceOutline, Span};
use super::thread::{Journals, ThreadId};
use super::{JournalError, JournalSettings, ReadFile, damaged, parse_json};
use crate::limits::Limit;
use crate::run::{Element, ElementId};

/// A kind of thing that has counters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Enum)]
pub enum Counted {
    Functions,
    Statements,
    Branches,
    Lookups,
}

/// What a counter counts: an element or a lookup, by its id in the run.
pub type Target = (Counted, ElementId);

pub struct RecordedSource {
    pub outline: SourceOutline,
    /// The id of its first item of each kind. The rest follow, but for arms that are not counted.
    pub first: EnumMap<Counted, ElementId>,
}

#[derive(Default)]
pub struct Elements {
    /// In order of their paths.
    pub sources: Vec<RecordedSource>,
    /// Lookups have no elements.
    pub lists: EnumMap<Counted, Vec<Element>>,
    pub lookup_count: usize,
    /// For each slot of every script, its part of `targets`.
    counters: Vec<Range<u32>>,
    targets: Vec<Target>,
    /// For each thread, the position in `counters` of each of its slots.
    slots: Vec<Vec<u32>>,
}

/// A file with tests is product code too if it offers something to other files.
fn has_exports(text: &str) -> bool {
    static EXPORT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?m)import\.meta\.vitest|^(export\s+([^\s{]|\{\s*[^\s}])|(module\.)?exports\b)").ok()
    });
    // The search is slow, and test files are long.
    (text.contains("export") || text.contains("import.meta"))
        && EXPORT.as_ref().is_some_and(|it| it.is_match(text))
}

fn read_manifest(
    key: &str,
    settings: &JournalSettings,
    read: ReadFile<'_>,
) -> Result<Vec<SourceOutline>, JournalError> {
    let json = settings.manifest_folders.iter().find_map(|folder| read(&format!("{folder}/{key}.json")));
    parse_json(&json.ok_or_else(|| damaged("the description of an instrumented file is gone"))?)
}

impl Elements {
    pub fn read(
        journals: &Journals,
        threads: &[ThreadId],
        test_files: &FxHashSet<&str>,
        settings: &JournalSettings,
        read: ReadFile<'_>,
    ) -> Result<Self, JournalError> {
        let keys = threads.iter().flat_map(|&thread| &journals.threads[thread].scripts).unique();
        let manifests: IndexMap<_, _> = keys
            .map(|key| Ok((key, read_manifest(key, settings, read)?)))
            .try_collect::<_, _, JournalError>()?;

        // A file that was rewritten during the run keeps its first version only.
        let mut first_versions = BTreeMap::new();
        for (index, outline) in manifests.values().flatten().enumerate() {
            if !test_files.contains(&*outline.path) || has_exports(&outline.text) {
                first_versions.entry(&outline.path).or_insert((index, outline));
            }
        }
        let mut elements = Self::default();
        let numbered: BTreeMap<_, _> =
            first_versions.iter().map(|(&path, &(_, it))| (path, (it, elements.number(it)))).collect();
        Limit::Elements.check(elements.lists.values().map(|list| list.len() as u64).sum())?;

        let mut scripts = IndexMap::new();
        for (&key, manifest) in &manifests {
            let start = elements.counters.len() as u32;
            for outline in manifest {
                let recorded = numbered.get(&outline.path).filter(|(first, _)| first.text == outline.text);
                elements.add_counters(outline, recorded.map_or(&[], |(_, (_, targets))| targets));
            }
            scripts.insert(key, start..elements.counters.len() as u32);
        }
        let slots_of = |scripts_run: &Vec<String>| {
            scripts_run.iter().filter_map(|key| scripts.get(key).cloned()).flatten().collect()
        };
        elements.slots = journals.threads.iter().map(|thread| slots_of(&thread.scripts)).collect();

        let kept = first_versions
            .values()
            .zip(numbered.values())
            .map(|(&(index, _), &(_, (first, _)))| (index, first))
            .collect_vec();
        let mut outlines = manifests.into_values().flatten().collect_vec();
        let source = |(index, first): (usize, _)| RecordedSource {
            outline: std::mem::take(&mut outlines[index]),
            first,
        };
        elements.sources = kept.into_iter().map(source).collect();
        Ok(elements)
    }

    /// Adds a source's elements. Returns their first ids, and the target of each of its slots.
    fn number(&mut self, outline: &SourceOutline) -> (EnumMap<Counted, ElementId>, Vec<Option<Target>>) {
        let mut first = EnumMap::from_fn(|kind| self.lists[kind].len() as ElementId);
        first[Counted::Lookups] = self.lookup_count as ElementId;
        let mut targets = Vec::new();
        for (kind, spans) in spans_of(outline) {
            for span in spans {
                let is_counted = span.counted != Some(false);
                targets.push(is_counted.then_some((kind, self.lists[kind].len() as ElementId)));
                if is_counted {
                    self.push(kind, span, outline, first[Counted::Functions]);
                }
            }
        }
        targets.extend(
            (first[Counted::Lookups]..).take(outline.lookups.len()).map(|id| Some((Counted::Lookups, id))),
        );
        self.lookup_count += outline.lookups.len();
        (first, targets)
    }

    fn push(&mut self, kind: Counted, span: &Span, outline: &SourceOutline, first_function: ElementId) {
        // A function comes before all that is in it, so a parent that is not listed yet is none.
        let functions = &mut self.lists[Counted::Functions][first_function as usize..];
        let parent = span.parent.filter(|&index| index < functions.len());
        let element = Element {
            parent: parent.map(|index| first_function + index as ElementId),
            statements: (kind == Counted::Functions).then_some(0),
            ..span.element(outline, parent.map_or(Element::TOP_LEVEL, |index| &functions[index].name))
        };
        if let Some(index) = parent.filter(|_| kind == Counted::Statements) {
            *functions[index].statements.get_or_insert(0) += 1;
        }
        self.lists[kind].push(element);
    }

    fn add_counters(&mut self, outline: &SourceOutline, targets: &[Option<Target>]) {
        let spans: usize = spans_of(outline).iter().map(|(_, spans)| spans.len()).sum();
        let sharing = outline.shared_counters.iter().copied().into_group_map();
        for slot in 0..spans + outline.lookups.len() {
            let start = self.targets.len() as u32;
            let slots = std::iter::once(&slot).chain(sharing.get(&slot).into_iter().flatten());
            self.targets.extend(slots.filter_map(|&slot| *targets.get(slot)?));
            self.counters.push(start..self.targets.len() as u32);
        }
    }

    /// What a thread's slot counts, which is nothing if its file is left out.
    #[inline]
    pub fn targets(&self, thread: ThreadId, slot: u32) -> &[Target] {
        let range = self.slots[thread].get(slot as usize).map(|&counter| &self.counters[counter as usize]);
        range.map_or(&[], |range| &self.targets[range.start as usize..range.end as usize])
    }

    /// The items of one kind that a thread's slot counts.
    pub fn ids(&self, kind: Counted, thread: ThreadId, slot: u32) -> impl Iterator<Item = ElementId> {
        self.targets(thread, slot).iter().filter(move |target| target.0 == kind).map(|target| target.1)
    }

    pub fn source(&self, path: &str) -> Option<&RecordedSource> {
        let index = self.sources.binary_search_by(|source| (*source.outline.path).cmp(path)).ok()?;
        Some(&self.sources[index])
    }
}

fn spans_of(outline: &SourceOutline) -> [(Counted, &[Span]); 3] {
    [
        (Counted::Functions, &outline.functions),
        (Counted::Statements, &outline.statements),
        (Counted::Branches, &outline.branches),
    ]
}
