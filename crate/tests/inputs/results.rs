use faultlens::case::Analysis;
use faultlens::run::Outcome::{Failed, Passed};
use faultlens::warning::WarningCode::*;
use serde_json::{Value, json};

use crate::support::*;

pub const REPORTS: [&str; 7] = [
    "mocha.json",
    "mocha-stream.ndjson",
    "jest.json",
    "junit-mocha.xml",
    "junit-node.xml",
    "junit-jest.xml",
    "junit-vitest.xml",
];

fn baseline(files: &[File]) -> Vec<String> {
    let (baseline, _) = loader(files).unwrap().finish_as_baseline(&Default::default()).unwrap();
    baseline.failures.into_iter().map(|failure| failure.test.name).chain(baseline.titles).collect()
}

#[test]
fn every_format_gives_the_same_outcomes_under_any_name() {
    for name in REPORTS.into_iter().chain(["outcomes.csv", "outcomes-bugsjs.csv"]) {
        let mut run = load(&[fixture("by-title.json"), file("data.bin", text(name))]);
        run.tests.iter_mut().for_each(|test| test.name = test.name.replace(" > ", " "));
        assert_eq!(tests(&run), [(TICKS, Passed), (PADS, Failed), (ZONES, Passed)], "{name}");
        assert_eq!(codes(&run), [], "{name}");
    }
}

#[test]
fn two_reports_of_one_run_agree() {
    let run = load(&[fixture("by-title.json"), fixture("jest.json"), fixture("junit-vitest.xml")]);
    assert_eq!((outcomes(&run), codes(&run)), (vec![Passed, Failed, Passed], vec![]));
}

#[test]
fn reports_keep_the_error_and_may_be_surrounded_by_logs() {
    for name in REPORTS {
        let log = "> test\n{ stats: 1 } {\"stats\": {\"suites\": 0}} [\"x\"]\n";
        let run = load(&[fixture("by-title.json"), file("log", format!("{log}{}{log}", text(name)))]);
        let error = run.tests[1].error.as_ref().expect(name);
        assert!(error.message.ends_with("011 is not 11") && error.stack.contains("clock.js:4:9"), "{name}");
    }
}

#[test]
fn every_format_serves_as_a_baseline() {
    for name in REPORTS.into_iter().chain(["outcomes.csv", "run.json", "wide.csv"]) {
        let titles: Vec<_> =
            baseline(&[fixture(name)]).iter().map(|title| title.replace(" > ", " ")).collect();
        assert_eq!(titles, [PADS], "{name}");
    }
}

#[test]
fn the_baseline_of_a_bug_is_its_buggy_revision() {
    let files = [
        file("bug/only_test_changes/testMap.json", r#"{"test_1": "old"}"#),
        report("bug/only_test_changes/test_results.json", &[("old", Failed), ("new", Failed)]),
        report("bug/buggy/test_results.json", &[("old", Failed)]),
    ];
    assert_eq!(baseline(&files), ["old"]);
}

#[test]
fn mochas_hook_failures_are_set_up_failures_and_done_twice_is_a_failure() {
    let entry =
        |title: &str, err: Value| json!({"title": title, "fullTitle": format!("s {title}"), "err": err});
    let [each, all] = ["\"before each\" hook for \"blocked\"", "\"before all\" hook in \"s\""]
        .map(|title| entry(title, json!({"message": "no"})));
    let twice = entry("twice", json!({}));
    let report =
        json!({"stats": {"suites": 1}, "tests": [twice], "passes": [twice], "failures": [each, all, twice]});
    let run = load(&[
        covered("s_blocked.json", &[1, 0]),
        covered("s_twice.json", &[0, 1]),
        file("r", report.to_string()),
    ]);
    assert_eq!(
        run.tests.iter().map(|test| (test.outcome, test.hook)).collect::<Vec<_>>(),
        [(Failed, true), (Failed, false)]
    );
    assert_eq!(codes(&run), [SetupFailure]);
    assert!(run.warnings[0].message.contains("before all"));
}

#[test]
fn a_streamed_pass_is_taken_back_by_a_second_done() {
    let stream = r#"["start",{"total":1}]
noise["pass",{"title":"a","fullTitle":"a"}]
["fail",{"title":"a","fullTitle":"a","err":"done() called multiple times"}]
["end",{"passes":1,"failures":1}]"#;
    assert_eq!(outcomes(&load(&[covered("a.json", &[1]), file("r", stream)])), [Failed]);
}

#[test]
fn a_test_file_that_does_not_load_is_a_set_up_failure() {
    let report = json!({"numTotalTestSuites": 1, "testResults": [{"name": "a.test.js", "status": "failed", "assertionResults": []}]});
    assert!(codes(&load(&[fixture("by-title.json"), file("r", report.to_string())])).contains(&SetupFailure));
}

#[test]
fn jest_reports_of_one_test_each_bring_their_own_coverage() {
    let report = |title: &str, status: &str, counts: &[i64]| {
        let tests =
            json!([{"fullName": title, "status": status}, {"fullName": "other", "status": "pending"}]);
        json!({"numFailedTestSuites": 0, "testResults": [{"assertionResults": tests}], "coverageMap": coverage(counts)}).to_string()
    };
    let run = load(&[
        file("1.json", report("adds", "failed", &[1, 0])),
        file("2.json", report("pays", "passed", &[0, 2])),
    ]);
    assert_eq!(
        (tests(&run), counts(&run)),
        (vec![("adds", Failed), ("pays", Passed)], vec![vec![1, 0], vec![0, 2]])
    );
}

#[test]
fn outcome_tables_need_no_header_and_no_quotes() {
    for table in [
        "a; b;FAIL\nc;ok\n",
        "result;id\nfailed;a; b\npassed;c\n",
        "Test name\tPassed?\tDuration\na; b\tFALSE\t3\nc\tTRUE\t4",
    ] {
        let files = [covered("a_b.json", &[1, 0]), covered("c.json", &[0, 1]), file("t", table)];
        assert_eq!(tests(&load(&files)), [("a; b", Failed), ("c", Passed)], "{table}");
    }
}

#[test]
fn results_alone_say_what_is_missing() {
    let loaded = loaded(&[fixture("mocha.json")]);
    assert!(loaded.inventory.missing[0].starts_with("Results for 4 tests, no coverage yet"));
    assert!(loaded.inventory.files[0].used && loaded.case.is_err());
}

#[test]
fn half_an_emoji_in_a_message_refuses_nothing() {
    let run_file = |padding: usize| {
        let test =
            r#"{"name": "t", "outcome": "failed", "counts": [[0, 1]], "error": {"message": "\ud83d…"}}"#;
        let start = r#"{"format": "faultlens-run", "version": 1, "functions": [{"name": "a"}], "tests": ["#;
        vec![file("run.json", [start, &" ".repeat(padding), test, "]}"].concat())]
    };
    let mocha = String::from_utf8(report("", &[("t", Failed)]).1).unwrap().replace("\"no\"", r#""\ud83d…""#);
    for files in [run_file(0), run_file(20 << 20), vec![covered("t.json", &[1]), file("results.json", mocha)]]
    {
        assert_eq!(load(&files).tests[0].error.as_ref().unwrap().message, "\u{fffd}…");
    }
}

#[test]
fn junit_needs_no_classname_and_no_well_escaped_message() {
    let xml = r#"<testsuites><testsuite name="cart"><testcase name="adds"/>
        <testcase name="totals"><failure message="&#0;&nbsp;">no</failure></testcase></testsuite></testsuites>"#;
    for prefix in ["", "cart-"] {
        let [adds, totals] = ["adds", "totals"].map(|title| format!("{prefix}{title}.json"));
        let run = load(&[covered(&adds, &[1, 0]), covered(&totals, &[0, 1]), file("junit.xml", xml)]);
        assert_eq!(outcomes(&run), [Passed, Failed]);
    }
}

#[test]
fn a_files_name_may_be_percent_encoded_and_its_coverage_wrapped() {
    let wrapped = |path, counts| file(path, json!({"coverage": coverage(counts)}).to_string());
    let results = report("results.json", &[("x < 1", Passed), ("x > 1", Failed)]);
    let run = load(&[wrapped("x%20%3C%201.json", &[1, 0]), wrapped("x%20%3E%201.json", &[0, 1]), results]);
    assert_eq!(tests(&run), [("x < 1", Passed), ("x > 1", Failed)]);
}

#[test]
fn junit_may_give_an_outcome_as_an_attribute() {
    let xml = r#"<testsuite><testcase name="adds" status="run"/><testcase name="totals" status="FAILED"/></testsuite>"#;
    let run = load(&[covered("adds.json", &[1, 0]), covered("totals.json", &[0, 1]), file("junit.xml", xml)]);
    assert_eq!(outcomes(&run), [Passed, Failed]);
}

#[test]
fn a_log_may_hold_the_reports_of_several_packages_and_runners() {
    let jest = |title: &str, status: &str| json!({"numFailedTestSuites": 0, "testResults": [{"assertionResults": [{"fullName": title, "status": status}]}]});
    let mocha = String::from_utf8(report("", &[("a", Failed)]).1).unwrap();
    let log = format!("{mocha}\n> b\n{}\n> c\n{:#}\n", jest("b", "passed"), jest("c", "failed"));
    let with_log = |log: &str| {
        [covered("a.json", &[1, 0]), covered("b.json", &[0, 1]), covered("c.json", &[1, 1]), file("log", log)]
    };
    assert_eq!(outcomes(&load(&with_log(&log))), [Failed, Passed, Failed]);
    assert_refused(&with_log(&log[..log.len() - 9]), "malformed-file", "log");
}

#[test]
fn node_tests_junit_is_read_alike_from_node_20_to_24() {
    for class in ["test", "shop.price"] {
        let xml = format!(
            r#"<testsuites><testcase name="test/idle.test.js" classname="test"/>
            <testcase name="reads a.js" classname="test"/><testsuite name="shop"><testsuite name="price">
            <testcase name="rounds" classname="{class}"><failure/></testcase></testsuite></testsuite></testsuites>"#
        );
        assert_eq!(baseline(&[file("junit.xml", &xml)]), ["shop price rounds"]);
        let run = load(&[
            covered("reads a.js.json", &[1, 0]),
            covered("rounds.json", &[0, 1]),
            file("junit.xml", xml),
        ]);
        assert_eq!((outcomes(&run), codes(&run)), (vec![Passed, Failed], vec![]));
    }
}

#[test]
fn when_the_only_failure_is_set_aside_the_error_says_why() {
    let results = report("r", &[("adds", Passed), ("x < 1", Passed), ("x > 1", Failed)]);
    let analysis =
        Analysis::new(load(&[covered("adds.json", &[1, 0]), covered("x_1.json", &[0, 1]), results])).unwrap();
    let error = analysis.roles().why_no_failure(analysis.run()).to_string();
    assert!(error.contains("results that differ in outcome: \"x_1\""), "{error}");
}

#[test]
fn ctrf_gives_outcomes_whether_or_not_a_name_has_its_suites() {
    let tests = serde_json::json!([
        {"name": "clock ticks", "status": "passed", "suite": "clock.test.js > clock", "flaky": true},
        {"name": "pads <1> & \"2\"", "status": "failed", "suite": ["test/clock.js", "clock"], "message": "no",
         "trace": "    at pad (src/clock.js:6:1)"},
        {"name": ZONES, "status": "passed", "message": null},
        {"name": "clock chimes", "status": "other"},
    ]);
    let results = serde_json::json!({"tool": {"name": "any"}, "summary": {}, "tests": tests});
    for report in [
        serde_json::json!({"reportFormat": "CTRF", "results": results}),
        serde_json::json!({"results": results}),
    ] {
        let report = format!("{report:#}");
        let run = load(&[fixture("lcov.info"), file("ctrf.json", &report)]);
        assert_eq!(crate::support::tests(&run)[..3], [(TICKS, Passed), (PADS, Failed), (ZONES, Passed)]);
        let error = run.tests[1].error.as_ref().unwrap();
        assert_eq!((&*error.message, &*error.stack), ("no", "at pad (src/clock.js:6:1)"));
        assert!(run.tests[0].flaky);
        assert_refused(&[file("ctrf.json", &report[..report.len() - 9])], "malformed-file", "CTRF");
    }
}
