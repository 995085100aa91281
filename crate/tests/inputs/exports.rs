use faultlens::case::{Analysis, Case};
use faultlens::report::{RunFormat, write_run};
use faultlens::run::LayerKind::Functions;
use faultlens::run::{Element, Outcome, Run, Test};
use faultlens::warning::WarningCode;

use crate::support::*;

const AWKWARD: [&str; 12] = [
    "on:click",
    "get size",
    "a, \"b\"; c",
    "=SUM(A1)",
    "'=guarded",
    "'quoted",
    "-1",
    "#tests",
    "outcome",
    "port:80",
    "x FAILED",
    "größe",
];

fn reopened(run: &Case, format: RunFormat) -> (Case, Vec<WarningCode>) {
    let (analysis, mut bytes) = (Analysis::new(run.clone()).unwrap(), Vec::new());
    let warnings =
        write_run(&analysis, format, &Default::default(), &mut |piece| bytes.extend(piece)).unwrap();
    (load_case(&[file("saved", bytes)]), warnings.iter().map(|warning| warning.code).collect())
}

#[test]
fn the_numbers_of_faults_survive_a_run_file_and_tcm() {
    let tcm = "#tests\nt FAILED\n\n#uuts\na | 0\nb | 0 | 1\nc\n\n#matrix\n0 1\n";
    let case = load_case(&[file("faults.tcm", tcm)]);
    assert_eq!(case.faults.numbers, [(0, 0), (1, 0), (1, 1)].into());
    for format in [RunFormat::RunJson, RunFormat::Tcm] {
        assert_eq!(reopened(&case, format).0.faults, case.faults);
    }
}

#[test]
fn a_run_file_keeps_everything() {
    let source = file("src/clock.js", text("clock.source"));
    let partial = report("r", &[(PADS, Outcome::Failed), ("uncovered", Outcome::Failed)]);
    let mut run = load_case(&[fixture("by-title.json"), partial, source, fixture("fix.diff")]);
    run.selection.set_aside.push(0);
    for format in [RunFormat::Run, RunFormat::RunJson] {
        assert_eq!(reopened(&run, format), (run.clone(), vec![]));
    }
}

#[test]
fn tcm_and_csv_keep_names_outcomes_and_counts_and_warn_of_the_rest() {
    for (file, line) in [(None, None), (Some("my src/a.js"), Some(3))] {
        let mut run = Run::default();
        for (id, name) in (0..).zip(AWKWARD) {
            run.layers[Functions].elements.push(Element {
                file: file.map(Into::into),
                line,
                ..Element::named(name)
            });
            let outcome = if id % 2 == 0 { Outcome::Failed } else { Outcome::Passed };
            run.push_test(Test::new(name, outcome), [(id, u64::from(id % 11) << 33)].into_iter().collect());
        }
        let run = Case::from(run);
        for format in [RunFormat::Tcm, RunFormat::Csv] {
            assert_eq!(reopened(&run, format), (run.clone(), vec![WarningCode::LossyExport]), "{format:?}");
        }
    }
}
