use super::*;

fn score(text: &str, values: [f64; 4]) -> f64 {
    Formula::new(text).unwrap().evaluate(values.into(), DStarAtZero::Infinity)
}

#[test]
fn typed_formulas_follow_the_usual_precedence() {
    for (text, expected) in [
        ("ef^2/(ep+nf+1)", 4.0 / 9.0),
        ("np - nf - ep", -1.0),
        ("np / ef / ef", 1.75),
        ("ef ^ ep ^ 2", 512.0),
        ("-ef^2 + 2**-1", -3.5),
        ("2 · EF² − 1", 7.0),
        ("if(ef + 1 >= ep, max(ef, ep, nf), 0) * abs(-.5)", 2.5),
        ("log(exp(ef)) + min(nf, sqrt(9))", 5.0),
    ] {
        assert_eq!(score(text, [2.0, 3.0, 5.0, 7.0]), expected, "{text}");
    }
}

#[test]
fn what_is_undefined_scores_zero_and_a_zero_denominator_spoils_only_its_quotient() {
    assert_eq!(score("sqrt(ep - ef)", [1.0, 0.0, 0.0, 0.0]), 0.0);
    assert_eq!(score("1 + ef / ep", [1.0, 0.0, 0.0, 0.0]), 1.0);
    assert_eq!(score("tarantula", [1.0, 0.0, 0.0, 0.0]), 1.0);
    assert_eq!(score("log(ep)", [1.0, 0.0, 0.0, 0.0]), f64::NEG_INFINITY);
}

#[test]
fn dstar_scores_the_perfect_suspect_as_asked() {
    let at = |at_zero| Formula::new("dstar").unwrap().evaluate([3.0, 0.0, 0.0, 5.0].into(), at_zero);
    let scores = [DStarAtZero::Infinity, DStarAtZero::Zero, DStarAtZero::Numerator].map(at);
    assert_eq!(scores, [f64::INFINITY, 0.0, 9.0]);
}

#[test]
fn wong3_discounts_passing_tests_in_three_bands() {
    assert_eq!([2.0, 7.0, 210.0].map(|ep| score("wong3", [5.0, ep, 0.0, 0.0])), [3.0, 2.5, 2.0]);
}

#[test]
fn errors_point_at_the_place() {
    for (text, message) in [
        ("ef/(ep+", r#"character 8, marked in "ef/(ep+▶": expected a number"#),
        ("ef · 2ep", r#"character 7, marked in "ef · 2▶ep": expected an operator"#),
        ("ef/(ep", r#""ef/(ep▶": expected an operator or ")""#),
        ("ef)", "closes nothing"),
        ("ef + fp", r#""ef + ▶fp": "fp" is neither a value"#),
        ("1 + sqrt(ef, ep)", r#""1 + ▶sqrt(ef, ep)": sqrt takes one argument"#),
        ("1.2.3", "is not a number"),
        (&"(".repeat(100_000), "at most 400 characters"),
        (&"(".repeat(400), "character 401"),
    ] {
        let error = Formula::new(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_published_formula_parses_and_the_studied_ones_need_a_failing_test() {
    for row in TABLE {
        let uncovered = score(row.id, [0.0, 2.0, 3.0, 4.0]);
        assert!(uncovered.is_finite() && (!row.studied || uncovered == 0.0), "{}", row.id);
    }
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(2048))]

    #[test]
    fn any_text_is_refused_or_equals_itself_with_numbers_filled_in(text in "(ef|np|max\\(|[-+*/^²(), 01é]){0,9}") {
        if let Ok(formula) = Formula::new(&text) {
            let values = [2.0, 3.0, 5.0, 7.0];
            let filled = formula.rewritten(values.into(), |_, value: f64| value.to_string());
            assert_eq!(score(&filled, [0.0; 4]), score(&text, values));
        }
    }
}
