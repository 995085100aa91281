//! The signal from size: more statements are more places for a fault.

use itertools::Itertools;

use super::structure::best_by;
use super::{Evidence, Gathered, PART_WEIGHT};
use crate::case::{Coverage, Weights};
use crate::run::LayerKind;
use crate::run::{ElementId, Level};
use crate::technique::figure;
use crate::wording::counted;

pub fn gather<'a>(analysis: &'a crate::case::Analysis, coverage: Coverage<'a>) -> Gathered<'a> {
    match analysis.coverage(Level::Statement, Weights::Calls) {
        Ok(statements) if coverage.level() == Level::Function => Some(Box::new(Suspects::of(statements))),
        _ => {
            let known = coverage.elements().iter().filter_map(|element| element.statements).sorted_unstable();
            let median = *known.as_slice().get(known.len() / 2)?;
            Some(Box::new(Statements { coverage, median }))
        }
    }
}

/// Without statement coverage, every statement counts.
struct Statements<'a> {
    coverage: Coverage<'a>,
    median: u32,
}

impl Evidence for Statements<'_> {
    fn value(&self, element: ElementId) -> f64 {
        f64::from(self.coverage.elements()[element as usize].statements.unwrap_or(self.median)) + 1.0
    }

    fn text(&self, element: ElementId) -> String {
        let statements = |count: u32| counted(count as usize, "statement");
        match self.coverage.elements()[element as usize].statements {
            Some(count) => format!("has {}", statements(count)),
            None => format!("its size is unknown, so the median of {} is used", statements(self.median)),
        }
    }

    fn stands_out(&self, _: ElementId) -> bool {
        false
    }
}

/// With it, a statement counts by how near it comes to its function's best, so that a long function gains
/// nothing from the branches that failing tests avoid.
struct Suspects(Vec<f64>);

impl Suspects {
    fn of(statements: Coverage<'_>) -> Self {
        let function = |statement: ElementId| statements.elements()[statement as usize].parent;
        let best = best_by(&statements, function);
        let mut sums = vec![0.0; statements.run().layers[LayerKind::Functions].elements.len()];
        for statement in statements.included() {
            if let Some((&function, &best)) = function(statement).and_then(|id| best.get_key_value(&id)) {
                sums[function as usize] +=
                    libm::pow(statements.value(statement) / statements.value(best), PART_WEIGHT);
            }
        }
        Self(sums)
    }
}

impl Evidence for Suspects {
    fn value(&self, element: ElementId) -> f64 {
        self.0[element as usize].max(1.0)
    }

    fn text(&self, element: ElementId) -> String {
        format!(
            "its statements together are {} times as suspicious as its top one",
            figure(self.value(element))
        )
    }

    fn stands_out(&self, _: ElementId) -> bool {
        false
    }
}
