//! Which column of a table is taken for what.

use faultlens::run::Outcome::{Failed, Passed};
use faultlens::warning::WarningCode::{self, *};

use crate::support::*;

#[track_caller]
fn assert_read(table: &str, warnings: &[WarningCode]) {
    let run = load(&[file("table", table)]);
    assert_eq!((names(&run), outcomes(&run)), (vec!["a", "b"], vec![Passed, Failed]), "{table}");
    assert_eq!((counts(&run), &codes(&run)[..]), (vec![vec![2, 0], vec![0, 1]], warnings), "{table}");
}

#[test]
fn rows_need_no_names() {
    assert_read("a,b,outcome\n2,0,pass\n0,1,fail\n", &[]);
    assert_read("results,a,b\n0,2,0\n1,0,1\n", &[]);
    assert_read("No.,a,b,outcome\n1,2,0,pass\n2,0,1,fail\n", &[]);
    assert_read("outcome,test,a,b\npass,1,2,0\nfail,2,0,1\n", &[]);
}

#[test]
fn row_numbers_and_timings_are_not_functions() {
    for (name, first, second) in [
        ("#", "1", "2"),
        ("id", "1", "2"),
        ("Unnamed: 0", "0", "1"),
        ("Duration (ms)", "12", "30"),
        ("duration", "12", "30"),
        ("Retries", "0", "2"),
        ("time (s)", "0.1", "2"),
        ("date", "2024-01-01", "2024-01-02"),
        ("method", "GET", "PUT"),
    ] {
        let table = format!("{name},test,a,b,outcome\n{first},t1,2,0,pass\n{second},t2,0,1,fail\n");
        assert_read(&table, &[IgnoredCells]);
    }
    let results =
        file("results.csv", "id,test,outcome,attempts,time (s)\n1,t1,pass,1,0.1\n2,t2,fail,2,0.2\n");
    let run = load(&[covered("t1.json", &[1, 0]), covered("t2.json", &[0, 1]), results]);
    assert_eq!((outcomes(&run), codes(&run)), (vec![Passed, Failed], vec![]));
}

#[test]
fn the_outcome_columns_name_says_what_its_cells_mean() {
    for (name, pass, fail) in [
        ("is_failed", "0", "1"),
        ("Test passed", "True", "False"),
        ("Outcome (1 = failed)", "0", "1"),
        ("Result (1=pass)", "1", "0"),
        ("Result (0=fail; 1=pass)", "1", "0"),
        ("outcome", "✅", "❌"),
    ] {
        assert_read(&format!("test,a,b,{name}\nt1,2,0,{pass}\nt2,0,1,{fail}\n"), &[]);
    }
}

#[test]
fn one_column_of_the_long_form_may_have_any_name() {
    for columns in ["name,count", "routine,calls", "func,invocations"] {
        assert_read(&format!("test,{columns},outcome\nt1,a,2,pass\nt2,a,0,fail\nt2,b,1,fail\n"), &[]);
    }
    let run = load(&[file("t", "test,filename,function,count,outcome\nt,x.js,a,1,fail\nt,y.js,a,2,fail\n")]);
    assert_eq!(counts(&run), [[1, 2]]);
    let run = load(&[file("t", "test,function,function_id,outcome\nt,a,0,fail\nt,b,7,fail\n")]);
    assert_eq!(counts(&run), [[1, 1]]);
}

#[test]
fn tables_from_r_and_markdown_are_read() {
    assert_read("```csv\ntest,a,b,outcome\nt1,2,0,pass\nt2,0,1,fail\n```\n", &[]);
    assert_read(
        "\"\",\"a\",\"b\",\"outcome\"\n\"t1\",2,NA,\"pass\"\n\"t2\",0,1,\"fail\"\n",
        &[UnknownCounts],
    );
    assert_read(
        "| test | a | b | outcome |\n|---|---|---|---|\n| t1 | 2 | 0 | pass |\n| t2 | 0 | 1 | fail |\n",
        &[],
    );
}

#[test]
fn a_table_with_a_row_per_function_is_not_taken_for_outcomes() {
    let table = file("t.csv", "function,t1,t2\na,2,0\nb,0,1\noutcome,pass,fail\n");
    assert_refused(&[table], "nothing-usable", "a row per test");
}

#[test]
fn a_row_of_sums_is_no_test_wherever_it_is() {
    for table in [
        "test,a,b,failed\nt1,2,0,0\nt2,0,1,1\n,2,1,1\n",
        "test,a,b,failed\n,2,1,1\nt1,2,0,0\nt2,0,1,1\n",
        "test,a,b,outcome\nt1,2,0,pass\nt2,0,1,fail\ntotal,2,1,\n",
        "a,b,outcome\n2,0,pass\n0,1,fail\n2,1,\n",
        "test,function,count,failed\nt1,a,2,0\nt2,b,1,1\n,,3,1\n",
    ] {
        assert_read(table, &[IgnoredCells]);
    }
    let two_failures = load(&[file("t", "test,a,failed\nt1,2,1\nt2,1,1\n,3,2\n")]);
    assert_eq!(counts(&two_failures), [[2], [1]]);
    let unnamed_test = load(&[file("t", "test,a,failed\nt1,2,0\nt2,1,1\n,4,1\n")]);
    assert_eq!(counts(&unnamed_test), [[2], [1], [4]]);
}

#[test]
fn a_column_that_could_be_something_else_is_named() {
    let table = [file("t", "test,a,b,error\nt1,2,0,0\nt2,0,1,1\n")];
    assert!(load(&table).warnings[0].message.starts_with("Took \"error\" in t for the outcomes"));
    assert!(loaded(&table).inventory.files[0].what.ends_with("outcomes under \"error\""));
    let bare = load(&[file("t", "test,time,a,outcome\nt1,7,1,fail\n")]);
    assert_eq!((names(&bare), codes(&bare)), (vec!["time", "a"], vec![GuessedColumn]));
    let located = load(&[file("t", "test,time,x.js:duration,error\nt1,7,1,1\n")]);
    assert_eq!((names(&located), codes(&located)), (vec!["duration"], vec![IgnoredCells]));
}

#[test]
fn a_suite_tells_apart_tests_of_one_name() {
    let long = file("t", "suite,test,function,count\ncart,adds,a,2\nlist,adds,b,1\n");
    let run = load(&[long, file("o", "Suite,Test,Outcome\ncart,adds,pass\nlist,adds,fail\n")]);
    assert_eq!(tests(&run), [("cart adds", Passed), ("list adds", Failed)]);
    assert_eq!(counts(&run), [[2, 0], [0, 1]]);
}
