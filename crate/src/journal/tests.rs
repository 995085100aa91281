use serde_json::{Value, json};

use super::*;
use crate::run::LayerKind::{Declarations, Functions, Statements};
use crate::run::{LayerKind, Outcome, Run};
use crate::unpack::Input;
use crate::warning::WarningCode;

/// Slots: 0 is `total`, 1 and 2 are the statements, and 3 is the lookup in `RATES`.
fn manifest() -> Value {
    let span = |line: u32| json!({ "line": line, "column": 0, "endLine": line, "endColumn": 40 });
    let with = |mut span: Value, more: Value| {
        span.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        span
    };
    let entry = |key: &str, line| json!({ "target": ["RATES", key], "declaration": with(span(line), json!({ "name": key, "kind": "entry" })) });
    json!([{
        "path": "src/cart.js",
        "text": "the code",
        "functions": [with(span(4), json!({ "name": "total" }))],
        "statements": [span(1), with(span(5), json!({ "parent": 0 }))],
        "lookups": [["RATES"]],
        "sharedCounters": [[0, 2]],
        "definitions": [entry("de", 2), entry("fr", 3)],
    }])
}

#[derive(Clone)]
struct Journal(Vec<u8>);

impl Journal {
    fn starting(at: u32, ancestors: &[&str]) -> Self {
        let start = Self(Vec::new()).event(json!({ "type": "start", "at": at, "ancestors": ancestors }));
        start.event(json!({ "type": "script", "key": "cart" }))
    }

    fn event(mut self, event: Value) -> Self {
        self.0.extend(format!("{event}\n").bytes());
        self
    }

    /// All numbers must be below 128.
    fn coverage(self, row: u32, counts: &[u8], keys: &[u8]) -> Self {
        let chunk = [&[counts.len() as u8], counts, &[keys.len() as u8], keys, &[0, 0, 0]].concat();
        Self([self.event(json!({ "type": "coverage", "row": row, "bytes": chunk.len() })).0, chunk].concat())
    }

    fn result(self, row: u32, outcome: &str, unfinished: bool) -> Self {
        let name = format!("test {row}");
        let result = json!({ "id": row, "row": row, "name": name, "file": "/shop/test/a.js", "outcome": outcome, "unfinished": unfinished });
        self.event(json!({ "type": "result", "result": result }))
    }

    /// Test `n` runs from time `10 * n` to `10 * n + 5`.
    fn test(self, row: u32, counts: &[u8], keys: &[u8]) -> Self {
        self.event(json!({ "type": "open", "row": row, "at": 10 * row, "name": "" }))
            .result(row, "failed", true)
            .coverage(row, counts, keys)
            .event(json!({ "type": "close", "row": row, "at": 10 * row + 5 }))
            .result(row, "passed", false)
    }
}

fn run_of(journals: &[(&str, &[u8])]) -> Result<Run, JournalError> {
    let settings = JournalSettings {
        root: "/shop".into(),
        manifest_folders: vec!["/cache".into()],
        stacks: true,
        ..Default::default()
    };
    let read = |path: &str| (path == "/cache/cart.json").then(|| manifest().to_string());
    let inputs = journals.iter().map(|&(name, bytes)| Input::from_bytes(name, bytes)).collect();
    Recording::read(inputs, settings, &read)?.into_run(true, &read)
}

fn cells(run: &Run, layer: LayerKind) -> Vec<Vec<(u32, u64)>> {
    run.layers[layer].matrix.tests.iter().map(|row| row.iter().collect()).collect()
}

fn two_tests() -> Journal {
    let loaded = Journal::starting(0, &[]).coverage(0, &[1, 1], &[]);
    let loaded = loaded.event(json!({ "type": "keys", "keys": [[3, "de"], [3, "fr"]] }));
    loaded.test(1, &[0, 10, 3, 10], &[1]).test(2, &[0, 2], &[])
}

#[test]
fn counters_become_the_counts_of_all_that_they_stand_for() {
    let run = run_of(&[("a", &two_tests().0)]).unwrap();
    assert_eq!(run.tests[0].file.as_deref(), Some("test/a.js"));
    assert_eq!(cells(&run, Functions), [[(0, 10)], [(0, 2)]]);
    assert_eq!(cells(&run, Statements), [[(1, 10)], [(1, 2)]]);
    assert_eq!(cells(&run, Declarations), [vec![(1, 1)], vec![]]);
    assert_eq!(run.layers[Statements].matrix.shared[0].iter().collect::<Vec<_>>(), [(0, 1)]);
}

#[test]
fn a_process_counts_for_the_test_that_started_it_and_a_build_for_none() {
    let child = Journal::starting(22, &["a"]).coverage(0, &[0, 5], &[]);
    let build = Journal::starting(1, &[]).coverage(0, &[0, 100], &[]);
    let run = run_of(&[("child", &child.0), ("a", &two_tests().0), ("build", &build.0)]).unwrap();
    assert_eq!(cells(&run, Functions), [[(0, 10)], [(0, 7)]]);
    assert_eq!(run.layers[Functions].matrix.shared[0].total(), 0);
}

#[test]
fn a_journal_that_a_kill_cut_anywhere_keeps_its_finished_tests() {
    let (first, whole) = (
        Journal::starting(0, &[]).test(1, &[0, 1], &[]),
        Journal::starting(0, &[]).test(1, &[0, 1], &[]).test(2, &[0, 10], &[]),
    );
    for length in first.0.len()..whole.0.len() {
        let run = run_of(&[("a", &whole.0[..length])]).unwrap();
        assert_eq!((run.tests[0].outcome, &cells(&run, Functions)[0][..]), (Outcome::Passed, &[(0, 1)][..]));
        if let Some(second) = run.tests.get(1) {
            assert_eq!((second.outcome, run.warnings[0].code), (Outcome::Failed, WarningCode::Interrupted));
        }
    }
}

#[test]
fn a_missing_manifest_is_named_as_damage() {
    let journal = two_tests().event(json!({ "type": "script", "key": "gone" }));
    assert!(run_of(&[("a", &journal.0)]).unwrap_err().to_string().contains("instrumented file is gone"));
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn damage_gives_an_error_or_a_run_that_can_be_stored(at in 0..1000_usize, byte in proptest::prop_oneof![0..=255_u8, b'0'..=b'9']) {
        let mut bytes = two_tests().0;
        let at = at % bytes.len();
        bytes[at] = byte;
        if let Ok(run) = run_of(&[("a", &bytes)]) {
            let mut stored = Vec::<u8>::new();
            crate::run_file::plain(&run.into(), &Default::default(), &mut |piece| stored.extend(piece));
            proptest::prop_assert!(crate::testing::load(&[("run.json", stored)]).is_ok());
        }
    }
}
