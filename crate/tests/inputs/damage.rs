//! Cut and corrupt files: never a panic, and never a ranking that looks complete when it is not.

use faultlens::case::Analysis;
use faultlens::ranking::{RankOptions, rank};
use faultlens::run::LayerKind::Functions;
use faultlens::run::{Outcome, Run};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::matrices::gzoltar;
use crate::results::REPORTS;
use crate::support::*;

/// Whole inputs, each with the index of the file to damage.
fn inputs() -> Vec<(Vec<File>, usize)> {
    let per_test =
        |name| [1, 2].map(|test| file(&format!("t{test}/coverage-final.json"), text(name))).to_vec();
    let outcomes = file("o.csv", "test,outcome\nt1,failed\nt2,passed\n");
    let mut inputs = vec![
        ([per_test("coverage-final.json"), vec![outcomes.clone()]].concat(), 0),
        ([per_test("source-mapped.json"), vec![outcomes]].concat(), 0),
        (vec![fixture("by-title.json"), fixture("mocha.json")], 0),
        (vec![fixture("lcov.info"), fixture("mocha.json")], 0),
        (vec![fixture("by-title.json"), fixture("outcomes.csv")], 1),
        (vec![fixture("run.json"), file("shard.json", text("run.json").replace("clock ", "watch "))], 1),
    ];
    inputs.extend(REPORTS.map(|name| (vec![fixture("by-title.json"), fixture(name)], 1)));
    inputs.extend(["wide.csv", "long.csv", "clock.tcm", "run.json"].map(|name| (vec![fixture(name)], 0)));
    inputs.extend((0..3).map(|damaged| (gzoltar(), damaged)));
    inputs
}

fn looks_complete(run: &Run) -> bool {
    run.warnings.is_empty() && run.tests.iter().any(|test| test.outcome != Outcome::Unknown)
}

#[test]
fn a_file_cut_anywhere_is_refused_or_warned_of() {
    for (whole, damaged) in inputs() {
        let (expected, (path, bytes)) = (load(&whole), &whole[damaged]);
        assert!(looks_complete(&expected), "{path}: {:?}", expected.warnings);
        // Every byte of a short file, and of a long one's ends.
        let is_tried =
            |&length: &usize| length % 13 == 0 || length.min(bytes.len() - length) < 100 || bytes.len() < 600;
        for length in (0..bytes.len()).filter(is_tried) {
            let mut files = whole.clone();
            files[damaged].1.truncate(length);
            let Ok(run) = loaded(&files).case.map(|case| case.run) else { continue };
            let is_same = (counts(&run), outcomes(&run), &run.layers[Functions].elements)
                == (counts(&expected), outcomes(&expected), &expected.layers[Functions].elements);
            // A table cut at the end of a row is a shorter table: nothing in it can tell.
            let is_shorter_table = whole.len() == 1 && path.ends_with(".csv") && {
                let rest_of_row = bytes[length..].split(|&byte| byte == b'\n').next().unwrap();
                bytes[..length].ends_with(b"\n")
                    || bytes[..length].ends_with(b"\n\"")
                    || !rest_of_row.contains(&b',')
            };
            assert!(is_same || is_shorter_table || !looks_complete(&run), "{path} cut to {length} bytes");
        }
    }
}

#[test]
fn a_file_too_damaged_to_recognise_is_known_by_its_neighbours() {
    for remains in [&b""[..], b"{\"/wo", b"\0\0\0\0", b"\x1f"] {
        for [whole, damaged] in [["a/coverage-final.json", "b/coverage-final.json"], ["c/a.json", "c/b.json"]]
        {
            assert_refused(&[covered(whole, &[1]), file(damaged, remains)], "damaged-file", damaged);
        }
    }
}

fn seeded() -> Config {
    Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn any_byte() -> impl Strategy<Value = u8> {
    prop_oneof![any::<u8>(), prop::sample::select(&b"{}[]\",:<>/-09\n\0"[..])]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn corruption_never_panics_or_loses_a_test_silently(
        input in any::<Index>(),
        at in any::<Index>(),
        removed in 0..3_usize,
        inserted in prop::collection::vec(any_byte(), 0..3),
    ) {
        static INPUTS: std::sync::LazyLock<Vec<(Vec<File>, usize)>> = std::sync::LazyLock::new(inputs);
        let (mut files, damaged) = input.get(&INPUTS).clone();
        let expected = load(&files);
        let (path, bytes) = &mut files[damaged];
        let (at, is_table) = (at.index(bytes.len()), path.ends_with(".csv"));
        bytes.splice(at..(at + removed).min(bytes.len()), inserted);
        if let Ok(run) = loaded(&files).case.map(|case| case.run) {
            // Without a line break or with a quote, two rows of a table can be one.
            prop_assert!(is_table || !looks_complete(&run) || run.tests.len() >= expected.tests.len());
            Analysis::new(run).map(|analysis| rank(&analysis, &RankOptions::default())).ok();
        }
    }
}
