//! Istanbul 0.x call counters: `test_N.json`, which has no maps, and `init.json`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::Part;
use super::template::Template;
use crate::import::error::ReadError;
use crate::import::formats::json::{self, Count};
use crate::import::formats::{Format, Text};
use crate::import::partial::Piece;
use crate::limits::Limit;
use crate::run::{Row, RowWriter};
use crate::source::paths::base_name;

pub const COUNTERS: Format = Format {
    name: "BugsJS coverage of one test",
    detect: |text| {
        let first_file = json::first_value(text.content);
        let has_no_maps =
            |file| json::after(file, &["{", "\"s\"", ":", "{", "}", ",", "\"b\"", ":", "{", "}"]).is_some();
        first_file.is_some_and(has_no_maps) && !holds(text, "\"fnMap\"")
    },
    read: |text| Ok(Piece::BugsJs(Part::Test(read(text)?))),
};

/// By content it is ordinary coverage from Istanbul 0.x, whose functions have no `decl`.
pub const START_UP: Format = Format {
    name: "BugsJS coverage before the first test",
    detect: |text| base_name(text.path) == "init" && holds(text, "\"fnMap\"") && !holds(text, "\"decl\""),
    read: |text| Ok(Piece::BugsJs(Part::StartUp(read(text)?))),
};

fn holds(text: Text<'_>, key: &str) -> bool {
    memchr::memmem::find(text.content.as_bytes(), key.as_bytes()).is_some()
}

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

fn read(text: Text<'_>) -> Result<Counters, ReadError> {
    let files: IndexMap<String, FileCounters, FxBuildHasher> = serde_json::from_str(text.content)?;
    Limit::Elements.check(files.values().map(|file| file.f.len() as u64).sum())?;
    let mut row = RowWriter::default();
    for (position, count) in (0..).zip(files.values().flat_map(|file| file.f.values())) {
        row.push(position, count.0);
    }
    let layout: Layout = files.into_iter().map(|(path, file)| (path, file.f.into_keys().collect())).collect();
    let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(&layout);
    Ok(Counters { layout: fingerprint, row: row.finish()?, unshared: Some(Box::new(layout)) })
}

/// The fast path: the counter files of one run differ only in their digits, so one serves as a template.
#[derive(Default)]
pub struct CounterReader {
    /// The newest first. Tests that load more code change the layout, and zips list them in any order.
    templates: Vec<(u64, Template)>,
    row: RowWriter,
}

const TEMPLATES_KEPT: usize = 8;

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
    pub fn learn_from(&mut self, part: &mut Part, content: &str, layouts: &mut Layouts) {
        let is_test = matches!(part, Part::Test(_));
        let (Part::Test(counters) | Part::StartUp(counters)) = part else { return };
        let Some(layout) = counters.unshared.take() else { return };
        if is_test && let Some(template) = Template::of(content, &layout) {
            self.templates.truncate(TEMPLATES_KEPT - 1);
            self.templates.insert(0, (counters.layout, template));
        }
        layouts.insert(counters.layout, *layout);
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
        read(Text { path: "", content }).ok().map(|counters| Counters { unshared: None, ..counters })
    }

    fn primed_with(content: &str) -> CounterReader {
        let mut reader = CounterReader::default();
        let mut part = Part::Test(read(Text { path: "", content }).unwrap());
        reader.learn_from(&mut part, content, &mut Layouts::default());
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
