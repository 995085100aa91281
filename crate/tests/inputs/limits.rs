//! Each reader stops at the limits. e2e/inputs measures the memory that refusals take.

use crate::support::*;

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
