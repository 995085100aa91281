//! The two steps from journals to a run: first the tests and their outcomes, then their coverage.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use super::elements::{Counted, Elements};
use super::plan::{self, PlannedTest};
use super::reads::Reads;
use super::rows::{Coverage, RowReader};
use super::thread::{Journals, RowId, ThreadId};
use super::warnings::Problems;
use super::{JournalError, JournalSettings, ReadFile, failures, helpers, timeouts};
use crate::limits::Limit;
use crate::run::{Layer, LayerKind, Outcome, PerRow, Run, Test, TestError, TestId};
use crate::source::frames::frames;
use crate::source::paths::is_absolute;
use crate::unpack::Input;
use crate::warning::{Warning, WarningCode};

const OUTSIDE_TESTS: &str = "Module loading and other work outside tests";

/// What is known of a test before its coverage is read.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RecordedTest<'a> {
    pub name: &'a str,
    #[tsify(type = "\"passed\" | \"failed\" | \"skipped\"")]
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    pub file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "number")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "TestError")]
    pub error: Option<&'a TestError>,
    pub hook: bool,
}

/// The journals of one command.
pub struct Recording {
    settings: JournalSettings,
    journals: Journals,
    threads: Vec<ThreadId>,
    tests: Vec<PlannedTest>,
    slowed: Vec<TestId>,
    elements: Elements,
    problems: Problems,
}

impl Recording {
    /// Reads all but the coverage. Each input is one thread's journal.
    pub fn read(
        inputs: Vec<Input>,
        settings: JournalSettings,
        read: ReadFile<'_>,
    ) -> Result<Self, JournalError> {
        let mut journals = Journals::default();
        inputs.into_iter().try_for_each(|input| journals.add(input))?;
        let threads = helpers::charge(&mut journals);
        let tests = plan::tests(&journals, &threads, &settings);
        Limit::Tests.check(tests.len() as u64)?;
        let test_files = tests.iter().flat_map(|it| [it.test.file.as_deref(), it.entry.as_deref()]).flatten();
        let elements = Elements::read(&journals, &threads, &test_files.collect(), &settings, read)?;

        let (mut problems, mut slowed) = (Problems::default(), Vec::new());
        for (code, subject) in threads.iter().flat_map(|&thread| &journals.threads[thread].problems) {
            problems.add(*code, subject);
        }
        for (id, planned) in (0..).zip(&tests) {
            let PlannedTest { test, own, shared, unfinished, .. } = planned;
            let rows = own.iter().chain(shared).filter(|_| test.outcome == Outcome::Failed);
            rows.flat_map(|&row| &journals.rows[row].leaks)
                .for_each(|it| problems.add(WarningCode::LeakedWork, it));
            let is_slowed = timeouts::may_be_slowed(planned, &journals)?;
            slowed.extend(is_slowed.then_some(id));
            let found = [
                (test.flaky, WarningCode::FlakyTests),
                (*unfinished, WarningCode::Interrupted),
                (is_slowed, WarningCode::SlowedByRecording),
            ];
            found.iter().filter(|it| it.0).for_each(|&(_, code)| problems.add(code, &test.name));
        }
        Ok(Self { settings, journals, threads, tests, slowed, elements, problems })
    }

    /// Indexed by [`TestId`].
    pub fn tests(&self) -> impl Iterator<Item = RecordedTest<'_>> {
        self.tests.iter().map(|PlannedTest { test, .. }| RecordedTest {
            name: &test.name,
            outcome: test.outcome,
            file: test.file.as_deref(),
            line: test.line,
            error: test.error.as_deref(),
            hook: test.hook,
        })
    }

    /// Whether the tests loaded any of the chosen code.
    pub fn has_code(&self) -> bool {
        !self.elements.sources.is_empty()
    }

    /// Those that are known before the coverage is read.
    pub fn warnings(&self) -> Vec<Warning> {
        self.problems.warnings()
    }

    /// The tests that may have run out of time only because they were recorded.
    pub fn slowed_tests(&self) -> &[TestId] {
        &self.slowed
    }

    /// Takes the result of running those again without probes: these passed, and the rest are true failures.
    pub fn confirm_slowed(&mut self, passed: &[TestId]) {
        let mut names = Vec::new();
        for (_, PlannedTest { test, .. }) in (0..).zip(&mut self.tests).filter(|(id, _)| passed.contains(id))
        {
            (test.outcome, test.error) = (if test.hook { Outcome::Skipped } else { Outcome::Passed }, None);
            names.push(test.name.as_str());
        }
        self.problems.confirm_slowed(names.into_iter());
    }

    /// Reads the coverage. Without `sources`, the run quotes no code.
    pub fn into_run(mut self, sources: bool, read: ReadFile<'_>) -> Result<Run, JournalError> {
        let mut run = Run::default();
        let mut reader = RowReader::new(&self.journals, &self.elements);
        let shared: IndexSet<RowId, FxBuildHasher> =
            self.tests.iter().flat_map(|it| &it.shared).copied().collect();
        let mut rows = PerRow::<Coverage>::default();
        for &row in &shared {
            run.shared_names.push(self.journals.rows[row].name.clone());
            rows.shared.push(reader.coverage(&[row], &[])?);
        }
        for planned in &self.tests {
            let (mut test, coverage) = self.test(planned, &mut reader)?;
            test.shared
                .extend(planned.shared.iter().filter_map(|row| Some(shared.get_index_of(row)? as u32)));
            run.tests.push(test);
            rows.tests.push(coverage);
        }
        let outside = reader.counts(&self.uncharged_rows())?;

        let mut reads =
            Reads::new(&self.elements, &self.settings.builtin_modules, &self.journals.keys, &rows, &outside);
        let mut declarations = rows.try_map(|row| reads.of(row))?;
        declarations.shared.push(Default::default());
        run.layers[LayerKind::Declarations] =
            Layer { elements: reads.into_declarations(), matrix: declarations };
        run.shared_names.push(OUTSIDE_TESTS.into());
        rows.shared.push(outside);

        let names = run.shared_names.iter().chain(run.tests.iter().map(|test| &test.name));
        for (name, _) in
            names.zip(rows.shared.iter().chain(&rows.tests)).filter(|it| !it.1.truncated.is_empty())
        {
            self.problems.add(WarningCode::TruncatedTraces, name);
        }
        let traces = reader.traces.finish(rows.map_mut(|row| std::mem::take(&mut row.traces)));
        (run.stacks, run.call_sets) = self.settings.stacks.then_some(traces).unzip();
        for (kind, counted) in [
            (LayerKind::Functions, Counted::Functions),
            (LayerKind::Statements, Counted::Statements),
            (LayerKind::Branches, Counted::Branches),
        ] {
            let matrix = rows.map_mut(|row| std::mem::take(&mut row.counts[counted]));
            run.layers[kind] = Layer { elements: std::mem::take(&mut self.elements.lists[counted]), matrix };
        }
        for (_, layer) in
            run.layers.iter_mut().filter(|(kind, it)| *kind != LayerKind::Functions && it.is_empty())
        {
            *layer = Layer::default();
        }
        if sources {
            quote_assertions(&mut run.tests, &self.settings.root, read);
            let outlines = self
                .elements
                .sources
                .into_iter()
                .map(|source| source.outline)
                .filter(|it| !it.text.is_empty());
            run.sources = outlines.map(|outline| (outline.path.to_string(), outline.text)).collect();
        }
        run.warnings = self.problems.warnings();
        Ok(run)
    }

    fn test(
        &self,
        planned: &PlannedTest,
        reader: &mut RowReader<'_>,
    ) -> Result<(Test, Coverage), JournalError> {
        let (mut test, elements) = (planned.test.clone(), &self.elements);
        if let Some((error, &row)) =
            test.error.as_mut().zip(planned.own.first()).filter(|_| planned.unfinished)
        {
            let slot = self.journals.rows[row].last_loop;
            if let Some(id) =
                slot.and_then(|slot| elements.ids(Counted::Statements, planned.thread, slot).next())
            {
                failures::point_at_loop(error, elements, id);
            }
        }
        let frames = test.error.iter().flat_map(|error| frames(&error.stack)).collect_vec();
        let unpacking = frames.iter().filter_map(|frame| failures::function_unpacking(frame, elements));
        let coverage = reader.coverage(&planned.own, &unpacking.collect_vec())?;
        let order = self.journals.threads[planned.thread].orders.get(&planned.result);
        let order = order.filter(|_| test.outcome == Outcome::Failed && !planned.unfinished);
        test.order = order.map(|order| Box::new(failures::order(order, planned.thread, &frames, elements)));
        test.truncated.clone_from(&coverage.truncated);
        Ok((test, coverage))
    }

    fn uncharged_rows(&self) -> Vec<RowId> {
        let charged: FxHashSet<_> =
            self.tests.iter().flat_map(|it| it.own.iter().chain(&it.shared)).collect();
        let all = self.threads.iter().flat_map(|&thread| self.journals.threads[thread].rows.values());
        all.filter(|row| !charged.contains(row)).copied().collect()
    }
}

/// Gives each error the text of the call at which its test failed in its own file.
fn quote_assertions(tests: &mut [Test], root: &str, read: ReadFile<'_>) {
    let mut texts = FxHashMap::default();
    for Test { file, error, .. } in tests {
        let Some((file, error)) = file.as_deref().zip(error.as_mut()) else { continue };
        let Some(line) = frames(&error.stack).find(|frame| frame.path == file).map(|it| it.position.0) else {
            continue;
        };
        // A test file can be generated, and removed again.
        let text = texts
            .entry(file)
            .or_insert_with(|| read(&if is_absolute(file) { file.into() } else { format!("{root}/{file}") }));
        error.assertion = text.as_ref().and_then(|text| failures::assertion_at(text, line));
    }
}
