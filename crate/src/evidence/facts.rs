//! What signals measure: some failing tests, and the code that they ran.

use std::collections::BTreeMap;
use std::rc::Rc;

use enum_map::EnumMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::candidates::{Candidate, Candidates};
use super::code::Code;
use super::titles::Titles;
use super::trace::{self, TraceFrame};
use super::words::telling_stems;
use crate::case::{Analysis, Hits, Rerun, Trial};
use crate::run::LayerKind::{self, Branches, Statements};
use crate::run::{ElementId, Row, Test, TestId};

/// With more failing tests, an even sample speaks for their words, traces and order.
const MOST_READ: usize = 50;

/// The failing tests of one cause, and the places where their fix could belong.
pub struct Facts<'a> {
    /// The case.
    pub analysis: &'a Analysis,
    /// Its code.
    pub code: &'a Code<'a>,
    /// The tests to explain, in order. Other failing tests count as neither failing nor passing.
    pub failing: &'a [TestId],
    /// For each element, how many of them ran it.
    ef: EnumMap<LayerKind, Vec<u32>>,
    pub(super) candidates: Candidates<'a>,
    /// The frames of each sampled test's error that lie in ranked code.
    pub(super) traces: Vec<Vec<TraceFrame<'a>>>,
}

impl<'a> Facts<'a> {
    /// Gathers the candidates.
    pub fn of(analysis: &'a Analysis, code: &'a Code<'a>, failing: &'a [TestId]) -> Self {
        let ef = EnumMap::from_fn(|layer| {
            let mut ef = vec![0; analysis.layer(layer).elements().len()];
            failing
                .iter()
                .for_each(|&test| ran(analysis, layer, test).elements().for_each(|id| ef[id as usize] += 1));
            ef
        });
        let no_candidates = Candidates::of(code, false, |_| Vec::new());
        let mut facts = Self { analysis, code, failing, ef, candidates: no_candidates, traces: Vec::new() };
        facts.candidates = Candidates::of(code, facts.has_lines(), |layer| facts.ran(layer).collect());
        facts.traces = trace::read(code, facts.sample(), &facts.ef[LayerKind::Functions]);
        facts.add_pointed_lines();
        facts
    }

    /// The places where a fix could belong.
    pub fn candidates(&self) -> &[Candidate<'a>] {
        &self.candidates.all
    }

    /// An element's hit values among these failing tests.
    pub fn hits(&self, layer: LayerKind, id: ElementId) -> Hits {
        let coverage = self.analysis.layer(layer);
        self.hits_among(self.ef[layer][id as usize], coverage.spectrum().passing[id as usize].tests)
    }

    fn hits_among(&self, ef: u32, ep: u32) -> Hits {
        Hits {
            ef,
            ep,
            nf: self.failing.len() as u32 - ef,
            np: self.analysis.roles().passing().len() as u32 - ep,
        }
    }

    /// The elements of a layer that some failing test ran.
    pub fn ran(&self, layer: LayerKind) -> impl Iterator<Item = (ElementId, Hits)> {
        (0..).zip(&self.ef[layer]).filter(|(_, ef)| **ef > 0).map(move |(id, _)| (id, self.hits(layer, id)))
    }

    /// The failing tests, or an even sample of them.
    pub fn sample(&self) -> impl Iterator<Item = &'a Test> + use<'a> {
        let tests = &self.analysis.run().tests;
        self.sample_ids().map(|id| &tests[id as usize])
    }

    pub(super) fn sample_ids(&self) -> impl Iterator<Item = TestId> + use<'a> {
        self.failing.iter().copied().step_by(self.failing.len().div_ceil(MOST_READ).max(1))
    }

    /// The stems in the sampled tests' texts, each with the share of the tests that have it.
    pub(super) fn stems(&self, text: impl Fn(&'a Test) -> Option<&'a str>) -> BTreeMap<String, f64> {
        let (mut shares, each) = (BTreeMap::new(), 1.0 / self.sample().count() as f64);
        for stem in self.sample().filter_map(text).flat_map(|text| telling_stems(text).unique()) {
            *shares.entry(stem).or_default() += each;
        }
        shares
    }

    /// The stems of their titles, each with that share times its rarity among all titles.
    pub(super) fn title_stems(&self) -> BTreeMap<String, f64> {
        let mut stems = self.stems(|test| Some(&test.name));
        stems.iter_mut().for_each(|(stem, worth)| *worth *= self.titles().rarity(stem));
        stems
    }

    pub(super) fn titles(&self) -> Rc<Titles> {
        self.analysis.of_run(|run| Titles::of(&run.tests))
    }

    /// Whether the run has statements. Without them, each candidate is a whole function.
    pub fn has_lines(&self) -> bool {
        !self.analysis.run().layers[Statements].is_empty()
    }

    /// How many of some tests are among these failing ones.
    pub fn count_among(&self, tests: &[TestId]) -> usize {
        tests.iter().unique().filter(|test| self.failing.binary_search(test).is_ok()).count()
    }

    /// The trials in which some of these tests were run.
    pub fn trials(&self) -> impl Iterator<Item = &'a Trial> {
        let trials = self.analysis.case().experiments.iter().flat_map(|experiments| &experiments.trials);
        trials.filter(|trial| self.count_among(&trial.tests) > 0)
    }

    /// Whether these tests still fail with the whole change undone.
    pub fn change_is_blameless(&self) -> bool {
        self.analysis
            .case()
            .experiments
            .as_ref()
            .is_some_and(|experiments| experiments.clear_change_of(self.failing))
    }

    /// The candidates that a trial altered.
    pub fn altered_by(&self, trial: &'a Trial) -> Vec<usize> {
        let of_place = |place: &'a crate::case::Span| {
            let lines =
                (place.line..=place.end_line).take(if trial.is_undo() { MOST_UNDONE_LINES } else { 0 });
            let on_lines =
                lines.flat_map(|line| self.candidates.innermost_on_line(&place.file, line)).collect_vec();
            let owner = || self.candidates.at(self.code, &place.file, place.start()).into_iter().collect();
            if on_lines.is_empty() { owner() } else { on_lines }
        };
        trial.places.iter().flat_map(of_place).unique().collect()
    }

    /// Some evidence points at a line that no candidate has so far.
    fn add_pointed_lines(&mut self) {
        let case = self.analysis.case();
        let arms = self.ran(Branches).map(|(id, _)| self.code.element(Branches, id));
        let arms = arms.filter_map(|arm| Some((arm.path(), arm.start()?)));
        let frames = self.traces.iter().flatten().map(|frame| (frame.path, frame.position));
        let has_candidates: FxHashSet<_> = self.candidates().iter().map(|candidate| candidate.path).collect();
        let files = case
            .change
            .iter()
            .flat_map(|change| &change.files)
            .filter(|file| has_candidates.contains(&*file.path));
        let hunks = files
            .flat_map(|file| file.hunks.iter().map(|hunk| (file.path.as_str(), (hunk.line, i32::MAX - 1))));
        let healing = self
            .trials()
            .filter(|trial| !trial.undoes_all() && self.count_among(&trial.passing) > 0)
            .collect_vec();
        let altered =
            healing.iter().flat_map(|trial| &trial.places).map(|place| (place.file.as_str(), place.start()));
        for (path, position) in frames.chain(altered).chain(arms).chain(hunks).collect_vec() {
            self.candidates.add_part(self.code, path, position);
        }
        for trial in healing.into_iter().filter(|trial| trial.is_undo() && trial.minimal) {
            let hits = self.hits_among(self.count_among(&trial.passing) as u32, 0);
            if self.altered_by(trial).is_empty() {
                trial.places.iter().for_each(|place| self.candidates.add_unrecorded(self.code, place, hits));
            }
        }
    }
}

/// Bounds the work for one undone hunk.
const MOST_UNDONE_LINES: usize = 10_000;

/// What counts for a failing test: its own coverage, work that an earlier test had cached for it, and the code of
/// a test that spoils it.
pub fn ran(analysis: &Analysis, layer: LayerKind, test: TestId) -> std::borrow::Cow<'_, Row> {
    let coverage = analysis.layer(layer);
    let rerun = analysis.case().experiments.as_ref().and_then(|experiments| experiments.rerun_of(test));
    let Some(Rerun { spoiled_by, also_ran, .. }) = rerun else { return coverage.row(test) };
    let spoiler = spoiled_by.map(|spoiler| coverage.row(spoiler));
    let alone = also_ran.of(layer).iter().filter(|&&id| coverage.includes(id)).map(|&id| (id, 1));
    std::borrow::Cow::Owned(
        coverage.row(test).iter().chain(alone).chain(spoiler.iter().flat_map(|row| row.iter())).collect(),
    )
}
