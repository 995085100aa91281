//! Istanbul 0.x call counters: `test_N.json`, which has no maps, and `init.json`.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::functions::MappedFunction;
use super::template::Template;
use crate::import::coverage::fingerprint;
use crate::import::error::{ImportError, ReadError};
use crate::limits::Limit;
use crate::run::{ElementId, Row, RowWriter};
use crate::run_file::Count;

pub const COUNTERS: &str = "BugsJS coverage of one test";
const TEMPLATES_KEPT: usize = 8;

/// The files and function keys of a counter file, in its order.
pub type Layout = Vec<(String, Vec<u32>)>;

/// Layouts by fingerprint, which is the same on every thread.
pub type Layouts = FxHashMap<u64, Layout>;

/// A counter file.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    /// The fingerprint of its layout.
    pub layout: u64,
    /// Counts by position in the layout.
    pub row: Row,
    /// The layout itself, until a [`CounterReader`] has put it with the others.
    unshared: Option<Box<Layout>>,
}

#[derive(Deserialize)]
struct FileCounters {
    f: IndexMap<u32, Count, FxBuildHasher>,
}

impl Counters {
    pub fn read(json: &str) -> Result<Self, ReadError> {
        let files: IndexMap<String, FileCounters, FxBuildHasher> = serde_json::from_str(json)?;
        Limit::Elements.check(files.values().map(|file| file.f.len() as u64).sum())?;
        let row = (0..).zip(files.values().flat_map(|file| file.f.values()).map(|count| count.0)).collect();
        let layout: Layout =
            files.into_iter().map(|(path, file)| (path, file.f.into_keys().collect())).collect();
        Ok(Self { layout: fingerprint(&layout), row, unshared: Some(Box::new(layout)) })
    }
}

/// The fast path: the counter files of one run differ only in their digits, so one serves as a template.
#[derive(Default)]
pub struct CounterReader {
    /// The newest first. Tests that load more code change the layout, and zips list them in any order.
    templates: Vec<(u64, Template)>,
    row: RowWriter,
}

impl CounterReader {
    /// Reads a file that is like an earlier one. Anything else is left to the general reader.
    pub fn read_like_previous(&mut self, bytes: &[u8]) -> Result<Option<Counters>, Limit> {
        for index in 0..self.templates.len() {
            let (layout, template) = &self.templates[index];
            self.row.clear();
            if template.read(bytes, &mut self.row).is_some() {
                let counters = Counters { layout: *layout, row: self.row.finish()?, unshared: None };
                self.templates[..=index].rotate_right(1);
                return Ok(Some(counters));
            }
        }
        Ok(None)
    }

    /// Moves the layout of a file that the general reader has read into `layouts`, and keeps a template of it.
    pub fn learn_from(&mut self, counters: &mut Counters, content: &str, layouts: &mut Layouts) {
        let Some(layout) = counters.unshared.take() else { return };
        let size = layout.iter().map(|(_, keys)| keys.len()).sum();
        // `init.json` has maps too, so no test's file is like it.
        if !content.contains("\"fnMap\"")
            && let Some(template) = Template::of(content, size)
        {
            self.templates.truncate(TEMPLATES_KEPT - 1);
            self.templates.insert(0, (counters.layout, template));
        }
        layouts.insert(counters.layout, *layout);
    }
}

/// Turns positions in counter files into the ids of functions.
pub struct Renumberer<'a> {
    ids: FxHashMap<(&'a str, u32), ElementId>,
    layouts: &'a Layouts,
    /// By layout; nothing where the positions already are the ids, as is usual.
    renumberings: FxHashMap<u64, Option<Vec<Option<ElementId>>>>,
}

impl<'a> Renumberer<'a> {
    pub fn new(maps: &'a [MappedFunction], layouts: &'a Layouts) -> Self {
        let ids = maps.iter().map(|(path, key, _)| (&**path, *key)).zip(0..).collect();
        Self { ids, layouts, renumberings: FxHashMap::default() }
    }

    pub fn row(&mut self, Counters { layout, row, .. }: Counters) -> Result<Row, ImportError> {
        let files = || self.layouts.get(&layout).into_iter().flatten();
        let keys = || files().flat_map(|(path, keys)| keys.iter().map(move |&key| (path.as_str(), key)));
        let renumbering = self.renumberings.entry(layout).or_insert_with(|| {
            let ids = keys().map(|key| self.ids.get(&key).copied()).collect_vec();
            (0..).zip(&ids).any(|(position, &id)| id != Some(position)).then_some(ids)
        });
        let Some(ids) = renumbering else { return Ok(row) };
        let unmapped = row.elements().find(|&position| ids.get(position as usize) == Some(&None));
        let Some((path, key)) = unmapped.and_then(|at| keys().nth(at as usize)) else {
            return Ok(row.renumbered(ids));
        };
        let cause = format!("it counts function {key} of {path}, which maps.json.zip does not list");
        Err(ImportError::MalformedFile { path: "A file in test_cov".into(), format: COUNTERS, cause })
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn counter_file(counts: &[u64]) -> String {
        let files = counts.chunks(5).enumerate().map(|(file, counts)| {
            let counters = (1..).zip(counts).map(|(key, count)| format!("\"{key}\":{count}")).join(",");
            format!(r#""/data/r/p/v0:0/{file}.js" : {{"s" : {{}},"b" : {{}},"f" : {{{counters}}}}}"#)
        });
        format!("{{{}}}", { files }.join(","))
    }

    fn general(content: &str) -> Option<Counters> {
        Counters::read(content).ok().map(|counters| Counters { unshared: None, ..counters })
    }

    fn primed_with(content: &str) -> CounterReader {
        let mut reader = CounterReader::default();
        reader.learn_from(&mut Counters::read(content).unwrap(), content, &mut Layouts::default());
        reader
    }

    fn two_tests() -> impl Strategy<Value = (Vec<u64>, Vec<u64>)> {
        let count = prop_oneof![3 => Just(0), 2 => 0..200_u64, 1 => 0..1_u64 << 50];
        prop::collection::vec((count.clone(), count), 1..40).prop_map(|pairs| pairs.into_iter().unzip())
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn the_fast_path_reads_files_of_the_same_shape((first, second) in two_tests()) {
            let second = counter_file(&second);
            let fast = primed_with(&counter_file(&first)).read_like_previous(second.as_bytes()).unwrap();
            prop_assert!(fast.is_some());
            prop_assert_eq!(fast, general(&second));
        }

        #[test]
        fn the_fast_path_agrees_or_hands_over(
            (first, second) in two_tests(),
            at in any::<prop::sample::Index>(),
            removed in 0..3_usize,
            inserted in r#"[0-9,:"{}.e -]{0,2}"#,
        ) {
            let mut damaged = counter_file(&second);
            let at = at.index(damaged.len());
            damaged.replace_range(at..(at + removed).min(damaged.len()), &inserted);
            if let Some(fast) = primed_with(&counter_file(&first)).read_like_previous(damaged.as_bytes()).unwrap() {
                prop_assert_eq!(Some(fast), general(&damaged));
            }
        }
    }
}
