//! Any text as a typed formula, a diff and a table of faults.

#![no_main]

use std::sync::LazyLock;

use faultlens::case::faults::{FaultTable, Patch};
use faultlens::import::load;
use faultlens::ranking::{RankOptions, explain, rank};
use faultlens::run::Run;
use faultlens::case::Analysis;
use faultlens::unpack::Input;

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let coverage = Input::from_bytes("coverage", include_str!("../../tests/fixtures/by-title.json"));
    let results = Input::from_bytes("results", include_str!("../../tests/fixtures/mocha.json"));
    load(vec![coverage, results]).expect("the fixtures load").run
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(patch) = Patch::parse(text) {
        patch.faulty(&RUN);
        patch.why_no_fault(&RUN);
    }
    if let Ok(table) = FaultTable::parse(text) {
        table.faulty(&RUN);
    }
    let analysis = Analysis::new(RUN.clone()).expect("nothing is selected");
    let options = RankOptions { technique: Some(text.into()), ..RankOptions::default() };
    if rank(&analysis, &options).is_ok() {
        explain(&analysis, &options, 0).expect("what can be ranked can be explained");
    }
});
