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
