//! Helpers for unit tests.

use crate::run::{Element, Outcome, Run, Test};

/// Property tests that try the same cases on every run.
#[cfg(not(target_arch = "wasm32"))]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A run from a dense table. Test `n` is named `t{n}`; function `n` is `f{n}`, alone in `src/f{n}.js`.
pub fn run_of(tests: &[(Outcome, &[u64])]) -> Run {
    let mut run = Run::default();
    for index in 0..tests.iter().map(|(_, counts)| counts.len()).max().unwrap_or(0) {
        let file = Some(format!("src/f{index}.js").into());
        run.functions.elements.push(Element { file, line: Some(1), ..Element::named(format!("f{index}")) });
    }
    for (index, (outcome, counts)) in tests.iter().enumerate() {
        run.push_test(Test::new(format!("t{index}"), *outcome), (0..).zip(counts.iter().copied()).collect());
    }
    run
}
