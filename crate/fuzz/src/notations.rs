//! Any text as a typed formula, a fix, a change and a table of faults.

#![no_main]

mod answers;

use std::sync::LazyLock;

use faultlens::case::faults::{FaultTable, Patch};
use faultlens::case::{Analysis, Change};
use faultlens::import::load;
use faultlens::ranking::{RankOptions, explain, rank};
use faultlens::run::Run;
use faultlens::unpack::Input;

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let coverage = Input::from_bytes("coverage", include_str!("../../tests/fixtures/by-title.json"));
    let results = Input::from_bytes("results", include_str!("../../tests/fixtures/mocha.json"));
    let source = Input::from_bytes("src/clock.js", include_str!("../../tests/fixtures/clock.source"));
    load(vec![coverage, results, source]).expect("the fixtures load").run
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(patch) = Patch::parse(text) {
        patch.faulty(&RUN);
        patch.why_no_fault(&RUN);
        patch.objection(&RUN);
        patch.side_that_ran(&RUN);
    }
    if let Ok(table) = FaultTable::parse(text) {
        table.faulty(&RUN);
    }
    let mut analysis = Analysis::new(RUN.clone()).expect("nothing is selected");
    if let Ok(change) = Change::parse(text, None) {
        analysis.set_change(Some(change));
        answers::ask(&analysis);
    }
    let options = RankOptions { technique: Some(text.into()), ..RankOptions::default() };
    if rank(&analysis, &options).is_ok() {
        explain(&analysis, &options, 0).expect("what can be ranked can be explained");
    }
});
