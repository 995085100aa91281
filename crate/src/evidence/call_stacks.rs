//! The signal from recorded call stacks: Ochiai with each function counted once for every distinct way in which
//! failing tests pass through it, as in `ochiai:ef`.

use super::structure::knows_statements;
use super::{Evidence, Gathered};
use crate::case::Coverage;
use crate::case::Hits;
use crate::run::{ElementId, Level};
use crate::technique::times;

struct CallStacks<'a> {
    coverage: Coverage<'a>,
    occurrences: Vec<u64>,
}

/// Reads only the failing tests' stacks, which spares the default technique the whole stack matrix.
pub fn gather<'a>(_: &'a crate::case::Analysis, coverage: Coverage<'a>) -> Gathered<'a> {
    let run = coverage.run();
    let stacks =
        run.stacks.as_ref().filter(|_| coverage.level() == Level::Function && knows_statements(&coverage))?;
    let mut occurrences = vec![0; coverage.elements().len()];
    for &test in coverage.failing() {
        stacks
            .occurrences(&run.tests, test)
            .iter()
            .for_each(|(function, count)| occurrences[function as usize] += count);
    }
    Some(Box::new(CallStacks { coverage, occurrences }))
}

impl Evidence for CallStacks<'_> {
    fn value(&self, element: ElementId) -> f64 {
        let hits = self.coverage.hits(element);
        // Capped stacks may lack a function that did run.
        let ef = u32::try_from(self.occurrences[element as usize]).unwrap_or(u32::MAX).max(hits.ef);
        Hits { ef, ..hits }.ochiai()
    }

    fn text(&self, element: ElementId) -> String {
        format!("{} in failing tests' distinct call stacks", times(self.occurrences[element as usize] as f64))
    }
}
