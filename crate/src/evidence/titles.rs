//! The signal from words: tests tend to be named after the files that they are about.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Evidence, Gathered};
use crate::case::Coverage;
use crate::evidence::words::{stem, stems, words};
use crate::run::{Element, ElementId, Test, TestId};
use crate::technique::quotient;
use crate::wording::examples;

/// Words that most of the code has, such as `src`, count for little and are not worth a mention.
const NOTABLE_RARITY: f64 = std::f64::consts::LN_2;

/// The words that each element's path shares with the failing tests that run it.
struct SharedWords<'a> {
    coverage: Coverage<'a>,
    /// For each stem, how many elements have it in their path.
    having: IndexMap<String, u32, FxBuildHasher>,
    all: f64,
    /// For each element, the rarity of its shared words, summed over the failing tests.
    sums: Vec<f64>,
}

pub fn gather<'a>(_: &'a crate::case::Analysis, coverage: Coverage<'a>) -> Gathered<'a> {
    let mut paths: IndexSet<&str, FxBuildHasher> = IndexSet::default();
    let path_of =
        coverage.elements().iter().map(|element| paths.insert_full(bare_path(element)).0).collect_vec();
    let mut having = IndexMap::default();
    let mut numbered = |stem| having.insert_full(stem, 0).0;
    let path_stems =
        paths.iter().map(|path| stems(path).into_iter().map(&mut numbered).collect_vec()).collect_vec();
    let stems_of = |element: ElementId| &path_stems[path_of[element as usize]];
    coverage.included().flat_map(stems_of).for_each(|&stem| having[stem] += 1);

    let (all, sums) = (coverage.included().count() as f64, vec![0.0; path_of.len()]);
    let mut shared = SharedWords { coverage, having, all, sums };
    for &test in coverage.failing() {
        let rarities = shared.rarities([test]);
        for element in coverage.row(test).elements() {
            shared.sums[element as usize] +=
                stems_of(element).iter().map(|&stem| rarities[stem]).sum::<f64>();
        }
    }
    shared.sums.iter().any(|&sum| sum > 0.0).then(|| Box::new(shared) as _)
}

fn bare_path(element: &Element) -> &str {
    without_extension(element.path())
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(start, _)| start)
}

/// The words of a test's title and of its file's name.
fn test_stems(test: &Test) -> impl Iterator<Item = String> {
    let file = test.file.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
    words(&test.name).chain(words(without_extension(file.unwrap_or_default()))).map(stem)
}

impl SharedWords<'_> {
    /// For each stem that one of the tests has, the log of all elements over those that have it too; else 0.
    fn rarities(&self, tests: impl IntoIterator<Item = TestId>) -> Vec<f64> {
        let (mut rarities, run) = (vec![0.0; self.having.len()], self.coverage.run());
        let stems = tests.into_iter().flat_map(|test| test_stems(&run.tests[test as usize]));
        for (stem, _, &having) in stems.filter_map(|stem| self.having.get_full(&stem)) {
            rarities[stem] = libm::log(self.all / f64::from(having));
        }
        rarities
    }

    /// As the path spells them.
    fn shared(&self, element: ElementId, least_rarity: f64) -> Vec<&str> {
        let failing = self.coverage.failing().iter().copied();
        let rarities = self.rarities(failing.filter(|&test| self.coverage.count(test, element) > 0));
        let counts =
            |word: &&str| self.having.get_index_of(&stem(word)).is_some_and(|at| rarities[at] > least_rarity);
        let own = words(bare_path(&self.coverage.elements()[element as usize]));
        own.filter(counts).unique_by(|word| stem(word)).collect()
    }
}

impl Evidence for SharedWords<'_> {
    fn value(&self, element: ElementId) -> f64 {
        1.0 + quotient(self.sums[element as usize], self.coverage.hits(element).ef.into())
    }

    fn text(&self, element: ElementId) -> String {
        let tests = if self.coverage.failing().len() == 1 { "the failing test" } else { "failing tests" };
        let shared = self.shared(element, 0.0);
        let shared = if shared.is_empty() { "no telling word".into() } else { examples(shared) };
        format!("its path shares {shared} with {tests}")
    }

    fn stands_out(&self, element: ElementId) -> bool {
        !self.shared(element, NOTABLE_RARITY).is_empty()
    }
}
