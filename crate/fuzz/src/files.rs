//! Any bytes as one file of a load: every reader, the assembly, an answer and the exports.

#![no_main]

mod answers;

use faultlens::case::Analysis;
use faultlens::import::load;
use faultlens::report::{RunFormat, write_run};
use faultlens::run::LayerKind::Functions;
use faultlens::unpack::Input;

macro_rules! fixture {
    ($name:literal) => {
        ($name, include_str!(concat!("../../tests/fixtures/", $name)))
    };
}

/// The path that the bytes get, and the whole files beside them.
const SETTINGS: [(&str, &[(&str, &str)]); 8] = [
    ("alone", &[]),
    ("results", &[fixture!("by-title.json")]),
    ("src/clock.js", &[fixture!("by-title.json"), fixture!("mocha.json")]),
    ("clock_ticks.json", &[fixture!("source-mapped.json"), fixture!("mocha.json"), fixture!("fix.diff")]),
    ("coverage", &[fixture!("mocha.json")]),
    ("shard", &[fixture!("run.json")]),
    ("gzoltar/matrix.txt", &[fixture!("gzoltar/spectra.csv"), fixture!("gzoltar/tests.csv")]),
    ("gzoltar/spectra.csv", &[fixture!("gzoltar/matrix.txt"), fixture!("gzoltar/tests.csv")]),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Chosen by length, so that ordinary files serve as seeds.
    let (path, others) = SETTINGS[bytes.len() % SETTINGS.len()];
    let others = others.iter().map(|&(path, text)| Input::from_bytes(path, text));
    let Ok(run) = load(others.chain([Input::from_bytes(path, bytes)]).collect()) else { return };
    let Ok(analysis) = Analysis::new(run) else { return };
    answers::ask(&analysis);
    for format in [RunFormat::Tcm, RunFormat::Csv] {
        write_run(&analysis, format, &Default::default(), &mut |_| {}).ok();
    }
    let mut saved: Vec<u8> = Vec::new();
    write_run(&analysis, RunFormat::RunJson, &Default::default(), &mut |piece| saved.extend(piece))
        .expect("any run can be saved");
    let reopened = load(vec![Input::from_bytes("saved", saved)]).expect("a saved run reopens");
    assert_eq!(reopened.run.layers[Functions].matrix, analysis.run().layers[Functions].matrix);
});
