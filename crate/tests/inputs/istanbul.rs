use faultlens::run::ElementKind;
use faultlens::run::LayerKind::{Branches, Functions, Statements};
use faultlens::run::Outcome::{Failed, Passed, Skipped, Unknown};
use faultlens::warning::WarningCode::*;
use serde_json::json;

use crate::support::*;

const UUID: &str = "0b1e5c1e-7a44-4d0e-9d57-3f6a1c2b8e9";

#[test]
fn an_object_by_title_gives_functions_statements_and_sizes() {
    let run = load(&[fixture("by-title.json"), fixture("mocha.json")]);
    assert_eq!(tests(&run), [(TICKS, Passed), (PADS, Failed), (ZONES, Passed)]);
    assert_eq!(counts(&run), [[1, 1, 0, 0], [1, 1, 2, 0], [3, 3, 0, 1]]);
    let functions = run.layers[Functions]
        .elements
        .iter()
        .map(|it| (it.location(), it.end_line, it.parent, it.statements));
    let at = |line, end, parent| (format!("src/clock.js:{line}"), Some(end), parent, Some(1));
    assert_eq!(
        functions.collect::<Vec<_>>(),
        [at(2, 4, None), at(3, 3, Some(0)), at(6, 6, None), at(7, 9, None)]
    );
    let parents: Vec<_> = run.layers[Statements].elements.iter().map(|statement| statement.parent).collect();
    assert_eq!(parents, [Some(0), Some(1), None, Some(2), Some(3)]);
    assert_eq!(run.layers[Statements].matrix.tests[1].count(3), 2);
    assert_eq!((run.tests[1].file.as_deref(), codes(&run)), (Some("test/clock.js"), vec![]));
}

#[test]
fn anonymous_functions_are_named_from_sources_or_by_what_is_around_them() {
    let source = file("my/project/src/clock.js", text("clock.source"));
    let run = load(&[fixture("by-title.json"), source]);
    assert_eq!(names(&run), ["tick", "(anonymous_1) in tick", "pad", "zone"]);
    assert_eq!(run.layers[Statements].elements[3].name, "pad");
}

#[test]
fn a_report_beside_each_file_decides_its_outcome() {
    let run = load(&[
        covered("1/coverage/coverage-final.json", &[1, 0]),
        report("1/result.json", &[("adds", Passed), ("adds more", Failed)]),
        covered("2/coverage/coverage-final.json", &[0, 1]),
        report("2/result.json", &[("later", Skipped)]),
        covered("3/coverage/coverage-final.json", &[1, 1]),
        report("3/result.json", &[("adds", Skipped), ("pays", Passed)]),
    ]);
    assert_eq!(tests(&run), [("adds more", Failed), ("2", Skipped), ("pays", Passed)]);
    assert_eq!(codes(&run), [SeveralTests]);
}

#[test]
fn a_report_may_share_its_files_name() {
    let run = load(&[
        covered("out/a.coverage.json", &[1, 0]),
        report("out/a.result.json", &[("adds", Failed)]),
        covered("out/b.coverage.json", &[0, 1]),
        report("results/b.json", &[("pays", Passed)]),
    ]);
    assert_eq!(tests(&run), [("adds", Failed), ("pays", Passed)]);
}

#[test]
fn names_match_titles_ever_more_loosely_but_never_by_position() {
    let titles = [
        ("404 page", Failed),
        ("A: pays!", Passed),
        ("größe 1", Passed),
        ("x < 1", Passed),
        ("x > 1", Failed),
        ("時計 6", Passed),
    ];
    let files = ["404_page", "2-a_pays", "3-gr_e_1", "4-gro\u{308}ße_1", "5-x_1", "6"];
    let mut files = files.map(|name| covered(&format!("c/{name}.json"), &[1])).to_vec();
    files.push(report("results.json", &titles));
    let run = load(&files);
    let expected = [
        ("A: pays!", Passed),
        ("größe 1", Passed),
        ("größe 1", Passed),
        ("5-x_1", Unknown),
        ("6", Unknown),
        ("404 page", Failed),
    ];
    assert_eq!(tests(&run), expected);
    assert_eq!(codes(&run), [MissingCoverage, AmbiguousOutcome, MissingOutcome]);

    files.push(file("mine.csv", "test,outcome\n5-x_1.json,failed\n6,passed\n"));
    assert_eq!(outcomes(&load(&files)), [Passed, Passed, Passed, Failed, Passed, Failed]);
}

#[test]
fn a_title_may_end_like_a_files_name() {
    let results = report("r", &[("reads package.json", Failed), ("reads package", Passed)]);
    for paths in [
        ["reads package.json.json", "reads package.json"],
        ["reads package.json/out.json", "reads package/out.json"],
    ] {
        let run = load(&[covered(paths[0], &[1, 0]), covered(paths[1], &[0, 1]), results.clone()]);
        let failed = run.tests.iter().position(|test| test.outcome == Failed).unwrap();
        assert_eq!((counts(&run)[failed].clone(), codes(&run)), (vec![1, 0], vec![]));
    }
}

#[test]
fn snapshots_may_carry_their_titles() {
    let snapshot = |number: u8, counts| {
        file(&format!("v2-{number}.json"), json!({format!("t{number}"): coverage(counts)}).to_string())
    };
    let run = load(&[snapshot(10, &[3, 4]), snapshot(1, &[1, 0]), snapshot(2, &[3, 1])]);
    assert_eq!(counts(&run), [[1, 0], [2, 1], [0, 3]]);
}

#[test]
fn coverage_with_no_results_waits_for_them() {
    let loaded = loaded(&[covered("a.json", &[1, 0]), covered("b.json", &[0, 1])]);
    assert_eq!(tests(&loaded.case.unwrap().run), [("a", Unknown), ("b", Unknown)]);
    assert!(loaded.inventory.missing[0].starts_with("Coverage for 2 tests, no results yet"));
}

#[test]
fn cumulative_snapshots_are_subtracted_in_the_order_of_their_numbers() {
    let run =
        load(&[covered("10-c.json", &[3, 4]), covered("1-a.json", &[1, 0]), covered("2-b.json", &[3, 1])]);
    assert_eq!(counts(&run), [[1, 0], [2, 1], [0, 3]]);
    assert_eq!(codes(&run), [CumulativeCoverage]);
}

#[test]
fn growth_that_chance_explains_is_not_subtracted() {
    let two = load(&[covered("1.json", &[1, 0]), covered("2.json", &[2, 1])]);
    assert_eq!((counts(&two), codes(&two)[0]), (vec![vec![1, 0], vec![2, 1]], PossiblyCumulative));
    let further =
        load(&[covered("1.json", &[1, 0, 0]), covered("2.json", &[1, 1, 0]), covered("3.json", &[1, 1, 1])]);
    assert_eq!(counts(&further)[2], [1, 1, 1]);
}

#[test]
fn raw_files_of_one_test_are_summed_unless_their_report_is_there() {
    let files = [
        covered(&format!("adds/.nyc_output/{UUID}1.json"), &[1, 0]),
        covered(&format!("adds/.nyc_output/{UUID}2.json"), &[2, 1]),
        file(&format!("adds/.nyc_output/{UUID}3.json"), "{}"),
        file("adds/.nyc_output/processinfo/index.json", r#"{"processes":{},"files":{}}"#),
        covered(&format!("pays/.nyc_output/{UUID}4.json"), &[0, 5]),
        covered("pays/coverage/coverage-final.json", &[0, 5]),
        covered("coverage/coverage-final.json", &[3, 6]),
    ];
    assert_eq!(counts(&load(&files)), [[3, 1], [0, 5]]);
    assert!(reason(&files, "adds/.nyc_output/processinfo/index.json").contains("not coverage"));
    assert!(reason(&files, "coverage/coverage-final.json").contains("whole suite"));
}

#[test]
fn a_source_map_moves_places_and_brings_the_source() {
    let run = load(&[file("a.json", text("source-mapped.json")), file("b.json", text("source-mapped.json"))]);
    let [zone] = &run.layers[Functions].elements[..] else { panic!("the helper has no origin") };
    assert_eq!((zone.location(), zone.column, zone.end_line), ("src/zone.ts:3".into(), Some(9), Some(5)));
    let statement = &run.layers[Statements].elements[0];
    assert_eq!((statement.start(), statement.end_line), (Some((4, 2)), Some(4)));
    assert_eq!(counts(&run), [[2], [2]]);
    assert!(run.sources["src/zone.ts"].starts_with("type Zone"));
}

#[test]
fn functions_are_known_by_position_when_ids_shift() {
    let mut shifted = coverage(&[0, 7]);
    let entry = &mut shifted["/app/src/a.js"];
    entry["fnMap"]["1"] = coverage(&[0, 0, 0])["/app/src/a.js"]["fnMap"]["2"].clone();
    let run = load(&[file("a.json", shifted.to_string()), covered("b.json", &[1, 2, 3])]);
    assert_eq!(counts(&run), [[0, 0, 7], [1, 2, 3]]);
    assert_eq!(codes(&run)[0], MapsDisagree);
}

#[test]
fn wrappers_unknown_positions_and_odd_counts_are_read() {
    let mut odd = coverage(&[-4, 1 << 40]);
    odd["/app/src/a.js"]["fnMap"]["1"]["decl"] = json!({"start": {"line": null, "column": -1}});
    let wrapped = json!({"/app/src/a.js": {"data": odd["/app/src/a.js"]}});
    let run = load(&[file("a.json", wrapped.to_string()), covered("b.json", &[1, 0])]);
    assert_eq!(counts(&run), [[0, 1 << 40], [1, 0]]);
    assert_eq!(codes(&run)[0], UnknownCounts);
}

#[test]
fn windows_files_give_the_same_run() {
    let clean = load(&[fixture("by-title.json"), fixture("mocha.json")]);
    let windows = |name| {
        text(name)
            .replace("/home/clock/", r"C:\\clock\\")
            .replace("/clock.js", r"\\clock.js")
            .replace('\n', "\r\n")
    };
    let coverage = file("x", format!("\u{feff}{}", windows("by-title.json")));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let run = load(&[coverage.clone(), file("y", utf16(&windows("mocha.json"), order))]);
        assert_eq!(
            (&run.layers[Functions], &run.layers[Statements], tests(&run)),
            (&clean.layers[Functions], &clean.layers[Statements], tests(&clean))
        );
    }
}

#[test]
fn a_whole_suite_is_refused_with_the_way_out() {
    let with_map = text("jest.json").replacen(
        "\"testResults\"",
        &format!("\"coverageMap\": {}, \"testResults\"", coverage(&[1])),
        1,
    );
    let lcov = file("coverage/lcov.info", "TN:\nSF:a.js\nFN:1,f\nFNDA:1,f\nend_of_record\n");
    let istanbul = file("coverage/coverage-final.json", text("coverage-final.json"));
    for files in [
        vec![istanbul.clone()],
        vec![istanbul, lcov.clone(), fixture("mocha.json")],
        vec![lcov],
        vec![file("jest.json", with_map)],
    ] {
        assert_refused(&files, "whole-suite-coverage", "faultlens record");
    }
}

#[test]
fn other_coverage_is_named_with_what_to_use_instead() {
    let cases = [
        ("{}\n", "use c8"),
        (r#"{"total": {"lines":{"total":3,"pct":100}}}"#, "coverage summary"),
        (r#"{"result":[{"scriptId":"1","functions":[]}]}"#, "raw V8"),
        (r#"<?xml version="1.0"?><coverage lines-valid="1"/>"#, "Cobertura"),
    ];
    for (content, advice) in cases {
        assert_refused(&[file("x", content), fixture("mocha.json")], "nothing-usable", advice);
    }
}

#[test]
fn an_index_map_is_applied_section_by_section() {
    let section = |line: u32, source: &str| json!({"offset": {"line": line, "column": 0}, "map": {"sources": [source], "mappings": "AAEA"}});
    let mut mapped = coverage(&[1, 2]);
    mapped["/app/src/a.js"]["inputSourceMap"] = json!({"sections": [section(0, "x.js"), section(1, "y.js")]});
    let run = load(&[file("a.json", mapped.to_string()), file("b.json", mapped.to_string())]);
    let places: Vec<_> = run.layers[Functions].elements.iter().map(|function| function.location()).collect();
    assert_eq!(places, ["src/x.js:3", "src/y.js:3"]);
}

#[test]
fn branch_arms_are_read_unless_their_counters_were_not_reset() {
    let with_arms = |path: &str, calls: &[i64], taken: [i64; 2]| {
        let mut covered = coverage(calls);
        let place = json!({"start": {"line": 1, "column": 2}, "end": {"line": 1, "column": 8}});
        let branch =
            |kind: &str| json!({"type": kind, "loc": place, "locations": [place, {"start": {}, "end": {}}]});
        covered["/app/src/a.js"]["branchMap"] = json!({"0": branch("if"), "1": branch("branch")});
        covered["/app/src/a.js"]["b"] = json!({"0": taken, "1": [1]});
        file(path, covered.to_string())
    };
    let run = load(&[with_arms("a.json", &[2, 0], [2, 0]), with_arms("b.json", &[1, 1], [0, 1])]);
    let arms = &run.layers[Branches];
    let kinds: Vec<_> = arms.elements.iter().map(|arm| (arm.kind.unwrap(), arm.parent)).collect();
    assert_eq!(kinds, [(ElementKind::Then, Some(0)), (ElementKind::NoElse, Some(0))]);
    assert_eq!((arms.matrix.tests[0].count(0), arms.matrix.tests[1].count(1), codes(&run)), (2, 1, vec![]));

    let stale = load(&[with_arms("a.json", &[2, 0], [2, 0]), with_arms("b.json", &[0, 1], [2, 0])]);
    assert_eq!((stale.layers[Branches].is_empty(), codes(&stale)), (true, vec![PossiblyCumulative]));
}
