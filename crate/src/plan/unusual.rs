//! Finds the values that a statement met in a failing test and in no passing one.

use itertools::Itertools;

use crate::case::{Step, Unusual};

/// With fewer passing tests, most values would be new.
const FEWEST_PASSING: usize = 3;
/// A text counts as a tag, such as a node's type, if the passing tests have one text for so many tests.
const TESTS_PER_TAG: usize = 3;
const ODD_VALUES: [&str; 9] = ["undefined", "null", "NaN", "Infinity", "0", "-0", "\"\"", "[]", "{}"];

/// `passing` has the steps of each passing test.
pub fn unusual(failing: &[Step], passing: &[Vec<Step>]) -> Vec<Unusual> {
    let met =
        failing.iter().flat_map(|step| values_of(step).map(|(name, value)| (step.statement, name, value)));
    let judge = |(statement, name, value): (u32, Option<&str>, &str)| {
        let tests = passing.iter().filter_map(|steps| seen(steps, statement, name)).collect_vec();
        let others = tests.iter().flatten().copied().unique().collect_vec();
        let is_new = match is_negative(value) {
            true => !others.iter().any(|other| is_negative(other)),
            false => !others.contains(&value),
        };
        let is_tag = is_word(value) && others.len() * TESTS_PER_TAG <= tests.len();
        let is_odd = ODD_VALUES.contains(&value) || is_negative(value) || is_tag;
        (is_new && is_odd && tests.len() >= FEWEST_PASSING).then(|| Unusual {
            statement,
            name: name.map(Into::into),
            value: value.into(),
            passing: tests.len() as u32,
        })
    };
    met.unique().filter_map(judge).unique_by(|it| it.statement).collect()
}

fn is_negative(value: &str) -> bool {
    value.parse::<f64>().is_ok_and(|number| number < 0.0)
}

fn is_word(value: &str) -> bool {
    let text = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    text.is_some_and(|text| text.chars().all(|letter| letter.is_alphabetic() || "_-".contains(letter)))
}

fn values_of(step: &Step) -> impl Iterator<Item = (Option<&str>, &str)> {
    let read = step.read.iter().map(|(name, value)| (Some(name.as_str()), value.as_str()));
    read.chain(step.gave.as_deref().map(|value| (None, value)))
}

/// All the values that one test had there. Nothing if it had none, or if some of its steps were not kept.
fn seen<'a>(steps: &'a [Step], statement: u32, name: Option<&str>) -> Option<Vec<&'a str>> {
    let own = steps.iter().filter(|step| step.statement == statement).collect_vec();
    let values =
        own.iter().flat_map(|step| values_of(step)).filter(|it| it.0 == name).map(|it| it.1).collect_vec();
    (own.first()?.of as usize == own.len() && !values.is_empty()).then_some(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(value: &str, of: u32) -> Vec<Step> {
        vec![Step { nth: 1, of, read: vec![("limit".into(), value.into())], ..Step::default() }]
    }

    fn passing_seen(value: &str, passing: &[&str]) -> Option<u32> {
        let passing = passing.iter().map(|value| step(value, 1)).collect_vec();
        unusual(&step(value, 1), &passing).first().map(|it| it.passing)
    }

    #[test]
    fn only_an_odd_value_or_a_tag_that_no_passing_test_had_is_unusual() {
        assert_eq!(passing_seen("NaN", &["1", "2", "3"]), Some(3));
        assert_eq!(passing_seen("NaN", &["1", "NaN", "3"]), None);
        assert_eq!(passing_seen("NaN", &["1", "2"]), None);
        assert_eq!(passing_seen("4", &["1", "2", "3"]), None);
        assert_eq!(passing_seen("-4", &["1", "2", "3"]), Some(3));
        assert_eq!(passing_seen("-4", &["1", "-2", "3"]), None);
        assert_eq!(passing_seen("\"Pattern\"", &["\"Name\""; 3]), Some(3));
        assert_eq!(passing_seen("\"Ada\"", &["\"Bo\"", "\"Cy\"", "\"Di\""]), None);
    }

    #[test]
    fn a_test_with_steps_left_out_is_no_witness() {
        assert_eq!(unusual(&step("NaN", 1), &[step("1", 1), step("2", 1), step("3", 2)]), []);
    }
}
