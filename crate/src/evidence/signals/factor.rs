//! One measure of every candidate, with the words for it.

use crate::case::Span;

/// Gives the words for a candidate, which they call by the given subject, such as `this line`.
type Words<'a> = Box<dyn Fn(usize, &str) -> Option<Finding> + 'a>;

pub struct Factor<'a> {
    /// Its key in the table of weights.
    pub id: &'static str,
    pub name: &'static str,
    /// For each candidate. Times the weight, it is added to the logarithm of the candidate's odds.
    pub values: Vec<f64>,
    pub finding: Words<'a>,
    /// For each candidate, whether it would persuade a developer. That long lines hold more bugs would not.
    pub is_reason: Vec<bool>,
}

/// What a factor found for one candidate.
pub struct Finding {
    pub text: String,
    pub mark: Option<Span>,
}

impl From<String> for Finding {
    fn from(text: String) -> Self {
        Self { text, mark: None }
    }
}

impl<'a> Factor<'a> {
    /// From what was found for each candidate: how much it counts, and how it is said. Nothing found counts 0.
    pub fn new<T: 'a, F: Into<Finding>>(
        (id, name): (&'static str, &'static str),
        found: impl IntoIterator<Item = Option<T>>,
        value: impl Fn(&T) -> f64,
        words: impl Fn(&T, &str) -> F + 'a,
    ) -> Self {
        let found: Vec<_> = found.into_iter().collect();
        let values = found.iter().map(|it| it.as_ref().map_or(0.0, &value)).collect();
        let is_reason = vec![true; found.len()];
        let finding = move |candidate: usize, subject: &str| {
            let Finding { text, mark } = words(found[candidate].as_ref()?, subject).into();
            Some(Finding { text: crate::wording::capitalised(&text), mark })
        };
        Self { id, name, values, finding: Box::new(finding), is_reason }
    }

    /// A factor that counts 1 where something holds, and then says of the subject that it does.
    pub fn flag(
        names: (&'static str, &'static str),
        holds: impl IntoIterator<Item = bool>,
        predicate: &'static str,
    ) -> Self {
        let found = holds.into_iter().map(|holds| holds.then_some(()));
        Self::new(names, found, |()| 1.0, move |(), subject| format!("{subject} {predicate}."))
    }

    /// It is weighed, but never given as a reason.
    pub fn unspoken(self) -> Self {
        self.spoken_where(|_| false)
    }

    /// It is given as a reason only for some candidates.
    pub fn spoken_where(self, is_reason: impl Fn(usize) -> bool) -> Self {
        Self { is_reason: (0..self.values.len()).map(is_reason).collect(), ..self }
    }
}

/// The logarithm, for values that multiply.
pub fn ln(value: impl Into<f64>) -> f64 {
    libm::log(value.into())
}
