//! How alike two failing tests are: in the code they ran, their titles and their errors.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::case::Coverage;
use crate::evidence::words::stems;
use crate::run::{Test, TestId};

/// Sparse vectors of length 1, or empty, whose dot products compare two tests' code, their titles and their
/// errors, and say whether both have an error.
pub type Profile = [Vec<(u32, f64)>; 4];

/// Stands for the code of a test that ran none, so that such tests resemble each other.
const NO_CODE: u32 = u32::MAX;

/// Gives rare functions and rare words more weight than common ones.
pub struct Profiler<'a> {
    coverage: Coverage<'a>,
    /// How many failing tests have each word in their title.
    title_words: IndexMap<String, u32, FxBuildHasher>,
    errors: FxHashMap<String, u32>,
    /// How many failing tests run each element.
    failing: Vec<u32>,
}

impl<'a> Profiler<'a> {
    pub fn new(coverage: Coverage<'a>) -> Self {
        let mut profiler = Self {
            coverage,
            title_words: IndexMap::default(),
            errors: FxHashMap::default(),
            failing: vec![0; coverage.elements().len()],
        };
        for &id in coverage.roles().failing_to_group() {
            coverage.row(id).elements().for_each(|element| profiler.failing[element as usize] += 1);
            let test = &coverage.run().tests[id as usize];
            stems(&test.name)
                .into_iter()
                .for_each(|word| *profiler.title_words.entry(word).or_default() += 1);
            profiler.errors.extend(error_kind(test).map(|kind| (kind, id)));
        }
        profiler
    }

    pub fn profile(&self, id: TestId) -> Profile {
        let (test, spectrum) = (&self.coverage.run().tests[id as usize], self.coverage.spectrum());
        let (failing, passing) =
            (self.coverage.roles().failing_to_group().len(), self.coverage.passing().len());
        let rarity = |having: u32, all: usize| libm::log((all + 1) as f64 / f64::from(having));
        let row = self.coverage.row(id);
        let code = row.elements().map(|element| {
            let tests = self.failing[element as usize] + spectrum.passing[element as usize].tests;
            (element, rarity(tests, failing + passing))
        });
        let title = stems(&test.name).into_iter().filter_map(|word| {
            let (index, _, &tests) = self.title_words.get_full(&word)?;
            Some((index as u32, rarity(tests, failing)))
        });
        let error = error_kind(test).map(|kind| self.errors[&kind]);
        [
            unit(code.chain(row.is_empty().then_some((NO_CODE, 1.0)))),
            unit(title),
            unit(error.map(|kind| (kind, 1.0))),
            unit(error.map(|_| (0, 1.0))),
        ]
    }
}

/// The error's message without its numbers, which often differ between failures of one cause.
fn error_kind(test: &Test) -> Option<String> {
    let message = test.error.as_ref()?.message.trim();
    (!message.is_empty()).then(|| message.replace(|c: char| c.is_ascii_digit(), ""))
}

fn unit(features: impl IntoIterator<Item = (u32, f64)>) -> Vec<(u32, f64)> {
    let features = features.into_iter().collect_vec();
    let length = features.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
    features.into_iter().map(|(feature, weight)| (feature, weight / length)).collect()
}

/// The mean profiles of some clusters, indexed by feature.
#[derive(Default)]
pub struct Centres {
    postings: [FxHashMap<u32, Vec<(usize, f64)>>; 4],
    count: usize,
}

impl Centres {
    pub fn push(&mut self, members: &[&Profile]) {
        for (view, postings) in self.postings.iter_mut().enumerate() {
            for &(feature, weight) in members.iter().flat_map(|profile| &profile[view]) {
                let (posting, share) = (postings.entry(feature).or_default(), weight / members.len() as f64);
                match posting.last_mut() {
                    Some((centre, mean)) if *centre == self.count => *mean += share,
                    _ => posting.push((self.count, share)),
                }
            }
        }
        self.count += 1;
    }

    /// A test's similarity to each centre, from 0 to 1: the mean of the views that both have. Words and errors
    /// can at most double what the code says, since failures that share no code share no faulty code.
    pub fn similarities(&self, profile: &Profile) -> Vec<f64> {
        let mut products = vec![[0.0; 4]; self.count];
        for (view, (features, postings)) in profile.iter().zip(&self.postings).enumerate() {
            for (feature, weight) in features {
                for &(centre, mean) in postings.get(feature).into_iter().flatten() {
                    products[centre][view] += weight * mean;
                }
            }
        }
        let blend = |[code, title, error, both_erred]: [f64; 4]| {
            f64::min((code + title + error) / (2.0 + both_erred), 2.0 * code)
        };
        products.into_iter().map(blend).collect()
    }
}
