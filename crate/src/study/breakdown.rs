//! Splits bugs by project, fix pattern and taxonomy class.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use super::bug::BugResult;
use super::catalog::Labels;
use super::classes::Class;
use super::plan::{ByTechnique, ShownTechniques};
use super::summary::{HeadToHead, Summary};

/// The same figures for parts of a study. A bug counts once in each class that it is in.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Breakdowns {
    pub project: Vec<Part>,
    /// By family of fix patterns, each followed by its patterns.
    pub fix_pattern: Vec<Part>,
    /// By taxonomy class, each followed by its subclasses.
    pub taxonomy: Vec<Part>,
}

/// The bugs of one project or class.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Part {
    /// What they share.
    pub class: Class,
    pub bugs: usize,
    /// How each technique did on them.
    pub summary: ByTechnique<Summary>,
    /// Each technique against each reference.
    pub comparisons: Vec<HeadToHead>,
}

/// How many bugs of each taxonomy class were fixed in each way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CrossTable {
    /// The columns: families of fix patterns.
    pub fix_patterns: Vec<Class>,
    /// A row per taxonomy class.
    pub rows: Vec<CrossRow>,
}

/// One taxonomy class against the families of fix patterns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct CrossRow {
    pub class: Class,
    pub bugs: usize,
    /// How many of them have a fix of each family.
    pub counts: Vec<usize>,
}

impl Breakdowns {
    pub(super) fn of(bugs: &[&BugResult], shown: &ShownTechniques) -> Self {
        let parts = |classes: fn(&Labels) -> Vec<Class>| {
            let part = |(class, bugs): (Class, Vec<&BugResult>)| Part {
                class,
                bugs: bugs.len(),
                summary: shown.each(|technique| Summary::of(&bugs, technique)),
                comparisons: HeadToHead::all(&bugs, shown),
            };
            split(bugs, |bug| classes(&bug.labels)).map(part).collect()
        };
        Self {
            project: parts(|labels| {
                vec![Class { code: labels.project.clone(), name: labels.project.clone(), depth: 0 }]
            }),
            fix_pattern: parts(|labels| labels.fix_patterns.clone()),
            taxonomy: parts(|labels| labels.taxonomy.clone()),
        }
    }
}

impl CrossTable {
    /// Nothing if no bug has both kinds of label.
    pub(super) fn of(bugs: &[&Labels]) -> Option<Self> {
        let families = bugs.iter().flat_map(|bug| &bug.fix_patterns).filter(|class| class.depth == 0);
        let fix_patterns = families.cloned().sorted().dedup().collect_vec();
        let row = |(class, bugs): (Class, Vec<&Labels>)| {
            let count = |family| bugs.iter().filter(|bug| bug.fix_patterns.contains(family)).count();
            CrossRow { class, bugs: bugs.len(), counts: fix_patterns.iter().map(count).collect() }
        };
        let rows = split(bugs, |bug| bug.taxonomy.clone()).map(row).collect_vec();
        (!rows.is_empty() && !fix_patterns.is_empty()).then_some(Self { fix_patterns, rows })
    }
}

/// Codes sort so that each class comes just before its subclasses.
fn split<'a, T>(
    items: &[&'a T],
    classes: impl Fn(&T) -> Vec<Class>,
) -> impl Iterator<Item = (Class, Vec<&'a T>)> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for &item in items {
        classes(item).into_iter().for_each(|class| parts.entry(class).or_default().push(item));
    }
    parts.into_iter()
}
