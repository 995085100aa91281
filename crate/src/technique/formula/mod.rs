//! Formulas over ef, ep, nf and np. Published and typed ones alike are text, read by one parser, so the
//! definition that users see is the one that runs.

mod expression;
mod parser;
mod table;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use expression::VARIABLES;
pub use table::{Published, TABLE};

use super::TechniqueError;
use expression::{Expression, Operator};

/// What DStar scores when its denominator is 0, that is, for the perfect suspect.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DStarAtZero {
    /// The limit of the formula.
    #[default]
    Infinity,
    /// As in the BugsJS study.
    Zero,
    /// As in the call-frequency study.
    Numerator,
}

/// A formula that is ready to evaluate.
#[derive(Debug, Clone)]
pub struct Formula {
    text: String,
    expression: Expression,
    published: Option<&'static Published>,
}

/// The values of [`VARIABLES`] in a formula's numerator, and everywhere else.
#[derive(Debug, Clone, Copy)]
pub struct Operands<T> {
    pub numerator: [T; 4],
    pub elsewhere: [T; 4],
}

impl<T: Copy> From<[T; 4]> for Operands<T> {
    fn from(values: [T; 4]) -> Self {
        Self { numerator: values, elsewhere: values }
    }
}

impl Formula {
    /// The formula with this id in the table, or else `text` read as a formula.
    pub fn new(text: &str) -> Result<Self, TechniqueError> {
        let published = TABLE.iter().find(|row| row.id.eq_ignore_ascii_case(text));
        let text = published.map_or(text, |row| row.definition);
        Ok(Self { text: text.into(), expression: parser::parse(text)?, published })
    }

    /// Its id, or its text if it was typed.
    pub fn id(&self) -> &str {
        self.published.map_or(&self.text, |row| row.id)
    }

    /// Whether the `ef-num` variant is defined for it.
    pub fn has_numerator(&self) -> bool {
        self.published.is_some_and(|row| row.has_numerator)
    }

    /// Never NaN: what is undefined scores 0.
    pub fn evaluate(&self, operands: Operands<f64>, at_zero: DStarAtZero) -> f64 {
        let score = match self.expression.as_fraction() {
            Some((above, below)) => {
                let (above, below) = (above.value(&operands.numerator), below.value(&operands.elsewhere));
                let is_perfect =
                    below == 0.0 && above > 0.0 && self.published.is_some_and(|row| row.unbounded);
                match at_zero {
                    DStarAtZero::Infinity if is_perfect => f64::INFINITY,
                    DStarAtZero::Numerator if is_perfect => above,
                    _ => Operator::Divide.apply(above, below),
                }
            }
            None => self.expression.value(&operands.elsewhere),
        };
        // Adding 0 turns -0 into 0, so that the two tie.
        if score.is_nan() { 0.0 } else { score + 0.0 }
    }

    /// Whether it was typed, and divides by zero here. Published formulas were chosen with that rule in mind.
    pub fn divides_by_zero(&self, operands: Operands<f64>) -> bool {
        self.published.is_none() && self.expression.divides_by_zero(&operands.elsewhere)
    }

    /// The formula's text with each variable replaced by `write(variable, operand)`.
    pub fn rewritten<T: Copy>(
        &self,
        operands: Operands<T>,
        mut write: impl FnMut(usize, T) -> String,
    ) -> String {
        let parts = match self.expression.as_fraction() {
            Some((above, below)) => vec![(above, operands.numerator), (below, operands.elsewhere)],
            None => vec![(&self.expression, operands.elsewhere)],
        };
        let (mut result, mut copied) = (String::new(), 0);
        for (part, operands) in parts {
            for (variable, offset) in part.variables() {
                result += &self.text[copied..offset];
                result += &write(variable, operands[variable]);
                copied = offset + VARIABLES[variable].len();
            }
        }
        result + &self.text[copied..]
    }
}

#[cfg(test)]
mod published_values;
#[cfg(test)]
mod tests;
