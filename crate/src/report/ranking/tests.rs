use serde_json::{Value, json};

use super::*;
use crate::run::LayerKind::Functions;
use crate::run::Outcome::{Failed, Passed};
use crate::testing::run_of;

const HOSTILE: &str = "=cmd|<img src=x>[a](b)\u{1b}[2J\u{9b}";

fn export(technique: &str, format: RankingFormat, top: Option<usize>) -> String {
    let mut run = run_of(&[(Failed, &[1, 1, 0]), (Passed, &[0, 1, 1])]);
    run.layers[Functions].elements[1].name = HOSTILE.into();
    run.layers[Functions].elements[0].file = Some("src/a b.js".into());
    let options = RankOptions { technique: Some(technique.into()), ..RankOptions::default() };
    export_ranking(&Analysis::new(run).unwrap(), &options, format, top).unwrap().text
}

#[test]
fn json_lists_every_element_and_spells_infinity() {
    let report: Value = serde_json::from_str(&export("dstar", RankingFormat::Json, None)).unwrap();
    assert_eq!(report["tests"], json!({"passed": 1, "failed": 1, "setAside": 0}));
    assert_eq!(report["groups"][0]["tests"], json!(["t0"]));
    let rows = report["ranking"].as_array().unwrap();
    assert_eq!(rows.iter().map(|row| row["score"].clone()).collect::<Value>(), json!(["Infinity", 1.0, 0.0]));
    assert_eq!(rows[1]["name"], HOSTILE);
}

#[test]
fn csv_has_a_row_per_element() {
    let expected = "rank,score,name,file,line,column,ef,ep,nf,np\n1,1,f0,src/a b.js,1,,1,0,0,1\n";
    assert_eq!(export("ochiai", RankingFormat::Csv, Some(1)), expected);
    assert!(export("ochiai", RankingFormat::Csv, None).contains(",'=cmd|"));
}

#[test]
fn sarif_locates_each_suspect() {
    let log: Value = serde_json::from_str(&export("ochiai", RankingFormat::Sarif, Some(2))).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let place =
        json!({"artifactLocation": {"uri": "src/a%20b.js"}, "region": {"startLine": 1, "startColumn": 1}});
    assert_eq!((results.len(), &results[0]["locations"][0]["physicalLocation"]), (2, &place));
    assert!(results[1]["message"]["text"].as_str().unwrap().contains(r"\[a\](b)"));
}

#[test]
fn no_format_lets_markup_or_escapes_through() {
    use RankingFormat::*;
    for format in [Table, Json, Csv, Markdown, Sarif] {
        let text = export("ochiai", format, None);
        assert!(text.contains("cmd") && !text.contains(['\u{1b}', '\u{9b}']), "{format:?}");
    }
    assert!(export("ochiai", Markdown, None).contains(r"| =cmd\|&lt;img src=x&gt;\[a\](b)"));
}

#[test]
fn text_says_where_a_known_fault_ranks_even_below_the_table() {
    let mut case = crate::case::Case::from(run_of(&[(Failed, &[1, 1, 1]), (Passed, &[0, 1, 1])]));
    case.faults.mark(2, []);
    let options = RankOptions { technique: Some("ochiai".into()), ..RankOptions::default() };
    let analysis = Analysis::new(case).unwrap();
    for format in [RankingFormat::Table, RankingFormat::Markdown] {
        let text = export_ranking(&analysis, &options, format, Some(1)).unwrap().text;
        assert!(text.ends_with("\n\nThe known fault f2 (src/f2.js:1) ranks 2.5 of 3, tied with 1 other.\n"));
    }
}
