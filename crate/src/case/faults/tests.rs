use super::*;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, Run};
use crate::source::text::decode;

impl Faults {
    fn lists(self) -> (Vec<u32>, Vec<u32>) {
        (self.functions.into_iter().collect(), self.statements.into_iter().collect())
    }
}

/// `lib/a.js` has `outer` (lines 2-12) around `inner` (5-8), and two functions on line 20.
fn run() -> Run {
    let element = |name: &str, file: &str, (line, column), end_line, parent| Element {
        file: Some(file.into()),
        line: Some(line),
        column: Some(column),
        end_line: Some(end_line),
        parent,
        ..Element::named(name)
    };
    let mut run = Run::default();
    run.layers[Functions].elements = vec![
        element("outer", "lib/a.js", (2, 0), 12, None),
        element("inner", "lib/a.js", (5, 10), 8, Some(0)),
        element("left", "lib/a.js", (20, 0), 20, None),
        element("right", "lib/a.js", (20, 30), 20, None),
        element("main", "index.js", (1, 0), 9, None),
        element("menu", "lib/café menu.js", (1, 0), 9, None),
    ];
    let statements = [(3, 3, 0), (5, 8, 0), (6, 7, 1), (10, 10, 0)];
    let statement = |(line, end, parent)| element("", "lib/a.js", (line, 2), end, Some(parent));
    run.layers[Statements].elements = statements.map(statement).into();
    run
}

fn diff(path: &str, hunks: &str) -> String {
    format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{hunks}")
}

fn faulty(text: &str) -> (Vec<u32>, Vec<u32>) {
    Patch::parse(text).unwrap().faulty(&run()).lists()
}

#[test]
fn without_statements_a_changed_line_marks_the_function_that_starts_last() {
    let mut run = run();
    run.layers[Statements] = Default::default();
    for (line, expected) in [(3, vec![0]), (5, vec![1]), (7, vec![1]), (20, vec![3]), (15, vec![])] {
        let patch = Patch::parse(&diff("lib/a.js", &format!("@@ -{line} +{line} @@\n-// old\n+// new\n")));
        assert_eq!(patch.unwrap().faulty(&run).lists().0, expected);
    }
}

#[test]
fn a_line_that_holds_a_callback_marks_the_function_whose_part_changed() {
    let change =
        |new: &str| faulty(&diff("lib/a.js", &format!("@@ -5 +5 @@\n-  all.map((a) => {{\n+{new}\n")));
    assert_eq!(change("  few.map((a) => {"), (vec![0], vec![1]));
    assert_eq!(change("  all.map((a, b) => {").0, [1]);
    assert_eq!(change("  few.map((b) => {").0, [0, 1]);
}

#[test]
fn comments_and_white_space_are_no_fault() {
    for hunk in [
        "@@ -3 +3 @@\n-  a(); // one\n+    a(); // two\n",
        "@@ -3,0 +4,3 @@\n+/*\n+ * why\n+ */\n",
        "@@ -3,2 +3,1 @@\n  * old\n- * older\n",
        "@@ -4 +3,0 @@\n-\n",
    ] {
        let patch = Patch::parse(&diff("lib/a.js", hunk)).unwrap();
        assert!(patch.faulty(&run()).is_empty(), "{hunk}");
        assert!(patch.why_no_fault(&run()).contains("only comments"));
    }
    assert_eq!(faulty(&diff("lib/a.js", "@@ -3 +3 @@\n-a('// x')\n+a('// y')\n")), (vec![0], vec![0]));
    assert_eq!(faulty(&diff("lib/a.js", "@@ -3 +3 @@\n-a();\n+// a();\n")), (vec![0], vec![0]));
}

#[test]
fn an_insertion_marks_the_function_that_spans_both_sides() {
    let after = |line: u32| faulty(&diff("lib/a.js", &format!("@@ -{line},0 +{},1 @@\n+new\n", line + 1)));
    assert_eq!(after(4), (vec![0], vec![1]));
    assert_eq!(after(5), (vec![1], vec![2]));
    assert_eq!(after(8), (vec![0], vec![3]));
    assert_eq!(after(11), (vec![0], vec![3]));
    assert_eq!([0, 1, 12].map(|line| after(line).0.len()), [0; 3]);
}

#[test]
fn lines_added_beside_a_removed_one_are_no_insertion() {
    assert_eq!(faulty(&diff("lib/a.js", "@@ -7,3 +7,4 @@\n a\n-b\n+c\n+d\n e\n")).0, [1]);
    assert_eq!(faulty(&diff("lib/a.js", "@@ -5,3 +5,3 @@\n a\n+c\n-b\n e\n")).0, [1]);
}

#[test]
fn a_diff_reads_the_same_however_it_was_made_or_saved() {
    let hunk = "@@ -5,4 +5,4 @@ outer\n a\n \n--- b\n+++ c\n \n";
    let clean = diff("lib/a.js", hunk);
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("\n \n", "\n\n"),
        clean.trim_end().to_owned(),
        clean.replace("+++ c", "\\ No newline at end of file\n+++ c"),
        format!("From 1a2b\nSubject: Fix\n\n---\n lib/a.js | 2 +-\n\n{clean}-- \n2.43.0\n"),
        format!("\u{feff}--- lib\\a.js.orig\t2024-01-01 10:00\n+++ lib\\a.js\t2024-01-01 10:01\n{hunk}"),
        format!("--- buggy/lib/a.js\n+++ fixed/lib/a.js\n{hunk}"),
        diff("packages/core/lib/a.js", hunk),
        clean,
    ];
    for variant in variants {
        assert!(Patch::looks_like(&decode(variant.as_bytes())), "{variant}");
        assert_eq!(faulty(&variant), (vec![1], vec![2]), "{variant}");
    }
}

#[test]
fn paths_are_unquoted_and_not_confused_with_their_tails() {
    let hunk = "@@ -3 +3 @@\n-a\n+b\n";
    let quoted = r#"lib/caf\303\251 menu.js""#;
    assert_eq!(faulty(&format!("--- \"a/{quoted}\n+++ \"b/{quoted}\n{hunk}")).0, [5]);
    assert_eq!(faulty(&(diff("test/index.js", hunk) + &diff("lib/a.js", hunk))).0, [0]);
    let elsewhere = Patch::parse(&diff("a.js", hunk)).unwrap();
    assert_eq!(elsewhere.faulty(&run()).lists(), (vec![], vec![]));
    assert!(elsewhere.why_no_fault(&run()).contains("no coverage: \"a.js\""));
}

#[test]
fn damaged_diffs_are_refused() {
    let error = |hunks| Patch::parse(&diff("a.js", hunks)).unwrap_err();
    assert_eq!(error(""), DiffError::NoHunks.into());
    assert_eq!(error("@@ -1,3 +1,4 @@\n a\n"), DiffError::ShortHunk { line: 4 }.into());
    assert_eq!(error("@@ -1,9 +1,9 @@\n-a\n+b\n"), DiffError::ShortHunk { line: 4 }.into());
    assert_eq!(error("@@ -4294967295,9 +1 @@\n"), DiffError::BadHunkHeader { line: 4 }.into());
    assert!(!Patch::looks_like("<testsuite>\n--- a\n+++ b\n@@ -1 +1 @@\n"));
}

#[test]
fn a_table_names_functions_by_line_start_or_name() {
    let found = |row| {
        FaultTable::parse(&format!("bug,file,line,column,name\n{row}")).unwrap().faulty(&run()).lists().0
    };
    assert_eq!(found("B,lib/a.js,6,,"), [1]);
    assert_eq!(found("B,lib/a.js,20,0,"), [2]);
    assert_eq!(found("B,lib/a.js,20,,left"), [2]);
    assert_eq!(found("B,lib/a.js,6,,outer"), [0]);
    assert_eq!(found("B,a.js,NA,NA,inner"), [1]);
    assert_eq!(found("B,,,,main"), [4]);
    assert_eq!(found("B,C:\\work\\lib\\a.js,3,,"), [0]);
    let lost = FaultTable::parse("bug,file,line\nB,lib/a.js,15\nB,lib/a.js,3").unwrap();
    assert_eq!(lost.unmatched(&run()), ["lib/a.js:15"]);
}

#[test]
fn a_table_reads_the_same_as_spreadsheets_save_it() {
    let clean = FaultTable::parse("bug,file,line\nB-1,lib/a.js,6\n").unwrap();
    let variants = [
        "\u{feff}Bug;File;Line\r\nB-1;lib\\a.js;6\r\n;;\r\n",
        "Known faults\n\nnote\tline\tbug\tfile\nx\t6.0\t B-1 \t\"./lib/a.js\"",
    ];
    for variant in variants {
        assert_eq!(FaultTable::parse(variant).unwrap(), clean);
    }
    assert_eq!(FaultTable::parse("bug,name\n'@app-1,f").unwrap().rows[0].bug, "@app-1");
    assert_eq!(FaultTable::parse("bug,file\nB,a.js"), Err(FaultsError::NoHeader));
    let error = FaultTable::parse("bug,file,line\nB,a.js,six").unwrap_err();
    assert_eq!(error.to_string(), "row 2 has \"six\" as its line, which is not a whole number");
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn no_diff_causes_a_panic(hunks in "(@@ -[0-9]{1,2}(,[0-3])? \\+[0-9]{1,10}(,[0-3])? @@\n([-+ \\\\é]?.?\n){0,5}){1,3}") {
        if let Ok(patch) = Patch::parse(&diff("lib/a.js", &hunks)) {
            proptest::prop_assert!(patch.faulty(&run()).lists().0.iter().all(|&function| function < 4));
        }
    }
}
