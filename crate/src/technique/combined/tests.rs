use crate::ranking::{RankOptions, explain, rank, reasons};
use crate::run::Outcome::{Failed, Passed};
use crate::run::{Element, Level, PerRow, Run, Stacks, TestError, TraceInterner};
use crate::select::Analysis;
use crate::technique::Working;
use crate::testing::run_of;

/// Coverage alone ties functions 0 and 1.
fn tied() -> Run {
    run_of(&[(Failed, &[1, 1, 1, 0]), (Passed, &[1, 1, 0, 1])])
}

/// Whether function 1, which a tie would list second, now leads function 0; and its reason.
fn lifted(change: impl FnOnce(&mut Run)) -> (bool, String) {
    let mut run = tied();
    change(&mut run);
    let (analysis, options) = (Analysis::new(run).unwrap(), RankOptions::default());
    let score = |element| explain(&analysis, &options, element).unwrap().score;
    (score(1) > score(0), reasons(&analysis, &options, &[1]).unwrap().remove(0))
}

fn with_remark(remark: &str) -> (bool, String) {
    (true, format!("run by the failing test and 1 of 1 passing{remark}"))
}

fn throw_from(run: &mut Run, stack: &str) {
    run.tests[0].error = Some(Box::new(TestError { message: "no".into(), stack: stack.into() }));
}

fn add_statements(run: &mut Run) {
    run.statements.elements = [0, 1]
        .map(|id| Element { line: Some(7), parent: Some(id), ..run.functions.elements[id as usize].clone() })
        .into();
    run.statements.matrix = run_of(&[(Failed, &[1, 1]), (Passed, &[1, 0])]).functions.matrix;
}

#[test]
fn without_other_evidence_a_tie_stays() {
    assert!(!lifted(|_| {}).0);
}

#[test]
fn the_stack_trace_splits_a_tie() {
    let trace = "Error: no\n at x (/app/src/f1.js:2:1)\n at y (/app/src/f0.js:2:1)";
    assert_eq!(lifted(|run| throw_from(run, trace)), with_remark("; at the top of the stack trace"));
}

#[test]
fn a_frame_of_instrumented_code_is_found_by_name() {
    let found = lifted(|run| {
        run.functions.elements[1].end_line = Some(3);
        throw_from(run, "at Object.f1 (/app/src/f1.js:9:11327)");
    });
    assert_eq!(found, with_remark("; at the top of the stack trace"));
}

#[test]
fn words_of_the_title_or_the_test_file_split_a_tie() {
    let by_title = lifted(|run| {
        run.tests[0].name = "rounds prices".into();
        run.functions.elements[1].file = Some("src/roundPrice.js".into());
    });
    assert_eq!(by_title, with_remark(r#"; its path shares "round", "Price" with the failing test"#));
    let by_path = lifted(|run| {
        run.tests[0].file = Some("test/cart.test.js".into());
        run.functions.elements[1].file = Some("src/cart.js".into());
    });
    assert_eq!(by_path, with_remark(r#"; its path shares "cart" with the failing test"#));
}

#[test]
fn a_branch_that_only_failing_tests_take_splits_a_tie() {
    assert_eq!(
        lifted(add_statements),
        with_remark("; line 7 is run by the failing test and no passing test")
    );
}

#[test]
fn size_and_a_suspicious_neighbour_split_a_tie_once_statements_are_known() {
    let sized = |sizes: [u32; 4]| {
        move |run: &mut Run| {
            run.functions.elements.iter_mut().zip(sizes).for_each(|(f, size)| f.statements = Some(size))
        }
    };
    let move_next_door =
        |run: &mut Run| run.functions.elements[2].file = run.functions.elements[1].file.clone();
    assert!(lifted(sized([1, 9, 1, 1])).0);
    assert!(!lifted(move_next_door).0);
    assert!(
        lifted(|run| {
            sized([1; 4])(run);
            move_next_door(run);
        })
        .0
    );
}

#[test]
fn a_test_s_own_body_ranks_below_the_code_it_calls() {
    let found = lifted(|run| {
        run.functions.elements.iter_mut().for_each(|function| function.statements = Some(1));
        run.functions.elements[0].file = Some("src/a.spec.js".into());
        throw_from(run, "at src/a.spec.js:2:1");
    });
    assert_eq!(found, with_remark(""));
}

#[test]
fn with_statement_coverage_only_suspicious_statements_add_to_size() {
    let (is_lifted, _) = lifted(|run| {
        let statement = |parent| Element { parent: Some(parent), ..Element::default() };
        run.statements.elements = [0, 0, 0, 1, 1].map(statement).into();
        run.statements.matrix = run_of(&[(Failed, &[1, 0, 0, 1, 1]), (Passed, &[1; 5])]).functions.matrix;
        (run.functions.elements[0].statements, run.functions.elements[1].statements) = (Some(3), Some(2));
    });
    assert!(is_lifted);
}

#[test]
fn being_in_more_call_stacks_splits_a_tie() {
    let (is_lifted, _) = lifted(|run| {
        run.functions.elements.iter_mut().for_each(|function| function.statements = Some(1));
        let mut interner = TraceInterner::default();
        let ends = [[1, 0], [1, 2]].into_iter().filter_map(|frames| interner.stack(frames)).collect();
        run.stacks = Some(Stacks {
            tree: interner.finish().0,
            ends: PerRow { tests: vec![ends], shared: Vec::new() },
        });
    });
    assert!(is_lifted);
}

#[test]
fn the_factors_multiply_to_the_score_at_every_level() {
    let mut run = tied();
    add_statements(&mut run);
    throw_from(&mut run, "at src/f1.js:7:1");
    let analysis = Analysis::new(run).unwrap();
    for level in [Level::Function, Level::Statement, Level::File] {
        let options = RankOptions { level, ..RankOptions::default() };
        let best = rank(&analysis, &options).unwrap().entries[0];
        let Working::Combined { signals } = explain(&analysis, &options, best.element).unwrap().working
        else {
            panic!("combined is the default");
        };
        assert_eq!((best.element, signals[1].id.as_str()), (1, "trace"));
        assert_eq!(signals.iter().map(|signal| signal.factor).product::<f64>(), best.score);
    }
}
