//! Each reader stops at the limits. e2e/inputs measures the memory that refusals take.

use crate::support::*;
use faultlens::case::Analysis;
use faultlens::report::{AnswerFormat, export_answer};
use faultlens::unpack::Input;

const TESTS: usize = 500_001;

#[test]
fn too_many_tests_are_refused() {
    let contents = [
        format!("#tests\n{}", "t PASSED\n".repeat(TESTS)),
        "1 +\n".repeat(TESTS),
        format!("<testsuite>{}</testsuite>", "<testcase name='t'/>".repeat(TESTS)),
    ];
    for content in contents {
        assert_refused(&[file("big", content)], "over-limit", "500,000 tests");
    }
}

#[test]
fn too_many_columns_are_refused() {
    assert_refused(
        &[file("big", format!("test{}\n", ",f".repeat(2_100_000)))],
        "over-limit",
        "2,000,000 elements",
    );
}

#[test]
fn a_huge_diff_or_set_of_experiments_is_refused() {
    let diff = format!("--- a/a.js\n+++ b/a.js\n@@ -0,0 +1,2000001 @@\n{}", "+\n".repeat(2_000_001));
    assert_refused(&[file("fix.diff", diff)], "over-limit", "2,000,000 lines in a diff");
    let with = |field: String| {
        [file("run.json", text("run.json").replacen("\"tests\"", &(field + ", \"tests\""), 1))]
    };
    let change =
        r#""change": {"files": [{"path": "a.js", "hunks": [{"line": 1, "added": 2000001, "removed": []}]}]}"#;
    assert_refused(&with(change.into()), "over-limit", "2,000,000 lines in a diff");
    let reruns = vec![r#"{"test":1,"passed":0,"failed":1}"#; 100_001].join(",");
    assert_refused(
        &with(format!(r#""experiments": {{"reruns": [{reruns}]}}"#)),
        "over-limit",
        "100,000 experiments",
    );
}

#[test]
fn no_number_in_a_run_with_evidence_is_too_large_to_answer_from() {
    let seed = include_str!("../../fuzz/seeds/files/evidence.json");
    let (mut answered, numbers) = (0, regex_lite::Regex::new(r"\d+").unwrap());
    for number in numbers.find_iter(seed) {
        for extreme in [0, i32::MAX as u32, u32::MAX] {
            let altered = format!("{}{extreme}{}", &seed[..number.start()], &seed[number.end()..]);
            let case = faultlens::import::load(vec![Input::from_bytes("run.json", altered)]);
            let Some(analysis) = case.ok().and_then(|case| Analysis::new(case).ok()) else { continue };
            for format in [AnswerFormat::Text, AnswerFormat::Sarif] {
                answered +=
                    export_answer(&analysis, &Default::default(), format, Default::default()).iter().count();
            }
        }
    }
    assert!(answered > 500, "{answered} answers");
}
