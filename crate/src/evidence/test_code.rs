//! Some coverage includes the tests themselves. A failing test's own body matches the failure perfectly and is
//! in its stack trace, yet is seldom where the fault is.

use super::structure::knows_statements;
use super::{Evidence, Gathered};
use crate::case::Coverage;
use crate::run::{Element, ElementId};

use crate::source::test_code::is_test_code;

const DISCOUNT: f64 = 0.01;

struct TestCode<'a>(&'a [Element]);

pub fn gather<'a>(_: &'a crate::case::Analysis, coverage: Coverage<'a>) -> Gathered<'a> {
    let elements = coverage.elements();
    let applies = knows_statements(&coverage) && elements.iter().any(|element| is_test_code(element.path()));
    applies.then(|| Box::new(TestCode(elements)) as _)
}

impl Evidence for TestCode<'_> {
    fn value(&self, element: ElementId) -> f64 {
        if self.stands_out(element) { DISCOUNT } else { 1.0 }
    }

    fn text(&self, element: ElementId) -> String {
        if self.stands_out(element) { "is test code" } else { "is not test code" }.into()
    }

    fn stands_out(&self, element: ElementId) -> bool {
        is_test_code(self.0[element as usize].path())
    }
}
