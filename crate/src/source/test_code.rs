//! Which files are tests or their helpers, by the conventions that test runners find tests by.

/// The recorder leaves these out by default, and rankings discount them.
pub const TEST_CODE_GLOBS: [&str; 5] = [
    "**/{test,tests,__tests__,__mocks__,__fixtures__}/**",
    "**/{test,testing}{-,_,}{helper,helpers,util,utils,support}/**",
    "{spec,specs}/**",
    "**/*.{test,spec}.*",
    "**/{test,tests,setupTests}.*",
];

/// Whether a path within the project is that of test code.
pub fn is_test_code(path: &str) -> bool {
    TEST_CODE_GLOBS.iter().any(|glob| fast_glob::glob_match(glob, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_their_helpers_are_told_from_the_code() {
        for path in [
            "test/a.js",
            "src/__tests__/a.ts",
            "lib/test-helpers/a.js",
            "spec/a.js",
            "src/a.spec.ts",
            "test.js",
        ] {
            assert!(is_test_code(path), "{path}");
        }
        for path in ["src/latest/a.js", "lib/spec/openapi.js", "src/contest.js", "src/testing.js"] {
            assert!(!is_test_code(path), "{path}");
        }
    }
}
