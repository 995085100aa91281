//! The passing test that is most like a failing one.

use crate::case::Analysis;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::TestId;

/// The passing test with the largest share of code in common with a test, if any has some. The first wins a tie.
pub fn nearest_passing(analysis: &Analysis, test: TestId) -> Option<TestId> {
    let layer = if analysis.run().layers[Statements].is_empty() { Functions } else { Statements };
    let coverage = analysis.layer(layer);
    let own = coverage.row(test);
    let mut ran = vec![false; coverage.elements().len()];
    own.elements().for_each(|element| ran[element as usize] = true);
    let likeness = |&other: &TestId| {
        let row = coverage.row(other);
        let shared = row.elements().filter(|&element| ran[element as usize]).count();
        (shared > 0).then(|| (shared as f64 / (own.len() + row.len() - shared) as f64, other))
    };
    coverage.passing().iter().filter_map(likeness).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, test)| test)
}
