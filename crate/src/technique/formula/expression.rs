//! A parsed formula and its value.

use crate::technique::quotient;

/// The names that a formula may use, in the order in which their values are passed.
pub const VARIABLES: [&str; 4] = ["ef", "ep", "nf", "np"];

#[derive(Debug, Clone)]
pub enum Expression {
    Number(f64),
    /// An index into [`VARIABLES`], and the byte at which it stands in the text.
    Variable {
        index: usize,
        offset: usize,
    },
    Binary(Operator, Box<[Expression; 2]>),
    Call(Function, Vec<Expression>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Debug, Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Function {
    Sqrt,
    Abs,
    Log,
    Exp,
    Min,
    Max,
    If,
}

impl Expression {
    pub fn value(&self, variables: &[f64; 4]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable { index, .. } => variables[*index],
            Self::Binary(operator, sides) => {
                operator.apply(sides[0].value(variables), sides[1].value(variables))
            }
            Self::Call(function, arguments) => {
                let argument = |index: usize| arguments[index].value(variables);
                let all = (0..arguments.len()).map(argument);
                match function {
                    Function::Sqrt => argument(0).sqrt(),
                    Function::Abs => argument(0).abs(),
                    Function::Log => libm::log(argument(0)),
                    Function::Exp => libm::exp(argument(0)),
                    Function::Min => all.fold(f64::INFINITY, f64::min),
                    Function::Max => all.fold(f64::NEG_INFINITY, f64::max),
                    Function::If => argument(if argument(0) == 0.0 { 2 } else { 1 }),
                }
            }
        }
    }

    /// Whether evaluating it divides a non-zero number by 0.
    pub fn divides_by_zero(&self, variables: &[f64; 4]) -> bool {
        let inside = |parts: &[Self]| parts.iter().any(|part| part.divides_by_zero(variables));
        match self {
            Self::Number(_) | Self::Variable { .. } => false,
            Self::Binary(operator, sides) => {
                let is_zero = |side: usize| sides[side].value(variables) == 0.0;
                inside(&sides[..]) || (*operator == Operator::Divide && is_zero(1) && !is_zero(0))
            }
            Self::Call(Function::If, arguments) => {
                let taken = if arguments[0].value(variables) == 0.0 { 2 } else { 1 };
                inside(&arguments[..1]) || inside(&arguments[taken..=taken])
            }
            Self::Call(_, arguments) => inside(arguments),
        }
    }

    /// The numerator and denominator, if the whole is a division.
    pub fn as_fraction(&self) -> Option<(&Self, &Self)> {
        match self {
            Self::Binary(Operator::Divide, sides) => Some((&sides[0], &sides[1])),
            _ => None,
        }
    }

    /// Each variable's index and offset, from left to right.
    pub fn variables(&self) -> Vec<(usize, usize)> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Variable { index, offset } => vec![(*index, *offset)],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::variables).collect(),
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::variables).collect(),
        }
    }
}

impl Operator {
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Less => f64::from(left < right),
            Self::AtMost => f64::from(left <= right),
            Self::Equal => f64::from(left == right),
            Self::AtLeast => f64::from(left >= right),
            Self::Greater => f64::from(left > right),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => quotient(left, right),
            Self::Power => libm::pow(left, right),
        }
    }

    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Less | Self::AtMost | Self::Equal | Self::AtLeast | Self::Greater => 0,
            Self::Add | Self::Subtract => 1,
            Self::Multiply | Self::Divide => 2,
            Self::Power => 3,
        }
    }
}

impl Function {
    /// Whether it takes this many arguments, and how many it does take.
    pub fn check_arity(self, given: usize) -> Result<(), &'static str> {
        match self {
            Self::Sqrt | Self::Abs | Self::Log | Self::Exp if given != 1 => Err("one argument"),
            Self::Min | Self::Max if given < 2 => Err("two or more arguments"),
            Self::If if given != 3 => Err("three arguments"),
            _ => Ok(()),
        }
    }
}
