//! Writes a run file, one row at a time.

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Serialize, Serializer};

use crate::import::run_file_schema::{Counts, ErrorRecord, FORMAT_NAME, RowRecord, RunFile, VERSION};
use crate::run::{PerRow, Run, Selection};

/// Nearly as small as the default level, in a third of the time.
const COMPRESSION: Compression = Compression::new(4);

pub fn gzipped(run: &Run) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), COMPRESSION);
    write(run, BufWriter::with_capacity(1 << 16, &mut encoder));
    encoder.finish().unwrap_or_default()
}

pub fn plain(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(run, &mut bytes);
    bytes
}

fn write(run: &Run, memory: impl Write) {
    let tree = run.stacks.iter().flat_map(|stacks| &stacks.tree);
    let file = RunFile {
        format: FORMAT_NAME.into(),
        version: VERSION,
        functions: run.functions.elements.iter().map(Into::into).collect(),
        statements: run.statements.elements.iter().map(Into::into).collect(),
        stack_tree: tree.map(|node| (node.parent.map_or(-1, i64::from), node.function)).collect(),
        callee_sets: run.calls.as_ref().map(|calls| calls.callee_sets.clone()).unwrap_or_default(),
        shared: Some(Rows::Shared(run)),
        tests: Rows::Tests(run),
        sources: run.sources.clone(),
        baseline: run.baseline.clone(),
        selection: (run.selection != Selection::default()).then(|| run.selection.clone()),
        faults: run.functions.faults.clone(),
        faulty_statements: run.statements.faults.clone(),
        warnings: run.warnings.clone(),
    };
    // Writing plain data to memory cannot fail.
    serde_json::to_writer(memory, &file).ok();
}

#[derive(Clone, Copy)]
enum Rows<'a> {
    Tests(&'a Run),
    Shared(&'a Run),
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Shared(run) => serializer.collect_seq(
                run.shared_names
                    .iter()
                    .enumerate()
                    .map(|(row, name)| RowRecord { name: name.clone(), ..self.coverage(row) }),
            ),
            Self::Tests(run) => {
                serializer.collect_seq(run.tests.iter().cloned().enumerate().map(|(row, test)| RowRecord {
                    name: test.name,
                    outcome: Some(test.outcome),
                    file: test.file,
                    error:
                        test.error.map(|error| ErrorRecord {
                            message: Some(error.message),
                            stack: Some(error.stack),
                        }),
                    flaky: test.flaky,
                    hook: test.hook,
                    shared: test.shared,
                    truncated: test.truncated,
                    ..self.coverage(row)
                }))
            }
        }
    }
}

impl Rows<'_> {
    fn coverage(self, row: usize) -> RowRecord {
        let (Self::Tests(run) | Self::Shared(run)) = self;
        let call_sets = run.calls.as_ref().map(|calls| self.value(&calls.sets, row));
        RowRecord {
            counts: Counts(self.value(&run.functions.matrix, row)),
            statement_counts: (!run.statements.elements.is_empty())
                .then(|| Counts(self.value(&run.statements.matrix, row))),
            stack_nodes: run.stacks.as_ref().map(|stacks| self.value(&stacks.ends, row)),
            call_sets: call_sets.map(|sets| sets.iter().map(|set| (set.caller, set.callees)).collect()),
            ..RowRecord::default()
        }
    }

    fn value<T: Clone + Default>(self, values: &PerRow<T>, row: usize) -> T {
        let values = if matches!(self, Self::Tests(_)) { &values.tests } else { &values.shared };
        values.get(row).cloned().unwrap_or_default()
    }
}
