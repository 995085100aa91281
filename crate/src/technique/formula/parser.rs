//! Reads a formula by precedence climbing.

use strum::VariantNames;

use super::expression::{Expression, Function, Operator, VARIABLES};
use crate::technique::TechniqueError;

/// Also bounds how deep parsing and evaluation recurse.
const MOST_CHARACTERS: usize = 400;

/// Longer spellings come before their prefixes. The typographic ones are for formulas pasted from papers.
const OPERATORS: [(&str, Operator); 16] = [
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("**", Operator::Power),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("=", Operator::Equal),
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("−", Operator::Subtract),
    ("*", Operator::Multiply),
    ("·", Operator::Multiply),
    ("×", Operator::Multiply),
    ("/", Operator::Divide),
    ("÷", Operator::Divide),
    ("^", Operator::Power),
];

type Parsed = Result<Expression, TechniqueError>;

pub fn parse(text: &str) -> Parsed {
    if let Some((cut, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        let parser = Parser { text: &text[..cut], at: cut };
        return Err(parser.error(format!("a formula may have at most {MOST_CHARACTERS} characters")));
    }
    let mut parser = Parser { text, at: 0 };
    let expression = parser.expression(0)?;
    match parser.rest().chars().next() {
        None => Ok(expression),
        Some(')') => Err(parser.error("this \")\" closes nothing")),
        Some(_) => Err(parser.error("expected an operator, such as * or +")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn expression(&mut self, weakest: u8) -> Parsed {
        let mut left = self.operand()?;
        if self.eat("²") {
            left = binary(Operator::Power, left, Expression::Number(2.0));
        }
        while let Some(&(symbol, operator)) = OPERATORS.iter().find(|row| self.rest().starts_with(row.0))
            && operator.precedence() >= weakest
        {
            self.at += symbol.len();
            let groups_leftwards = operator != Operator::Power;
            let right = self.expression(operator.precedence() + u8::from(groups_leftwards))?;
            left = binary(operator, left, right);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        if self.eat("-") || self.eat("−") {
            let negated = self.expression(Operator::Power.precedence())?;
            return Ok(binary(Operator::Subtract, Expression::Number(0.0), negated));
        }
        if self.eat("(") {
            let inner = self.expression(0)?;
            return self.close().map(|()| inner);
        }
        match (self.peek(|c| c.is_ascii_digit() || c == '.'), self.peek(|c| c.is_alphanumeric() && c != '²'))
        {
            ("", "") => Err(self.error("expected a number, a name or \"(\"")),
            ("", name) => self.named(name),
            (digits, _) => {
                let number =
                    digits.parse().map_err(|_| self.error(format!("\"{digits}\" is not a number")))?;
                self.at += digits.len();
                Ok(Expression::Number(number))
            }
        }
    }

    fn named(&mut self, name: &str) -> Parsed {
        let offset = self.at;
        if let Some(index) = VARIABLES.iter().position(|variable| variable.eq_ignore_ascii_case(name)) {
            self.at += name.len();
            return Ok(Expression::Variable { index, offset });
        }
        let function: Function = name.to_ascii_lowercase().parse().map_err(|_| {
            let (variables, functions) = (VARIABLES.join(", "), Function::VARIANTS.join(", "));
            self.error(format!("\"{name}\" is neither a value ({variables}) nor a function ({functions})"))
        })?;
        self.at += name.len();
        if !self.eat("(") {
            return Err(self.error(format!("expected \"(\" after {name}")));
        }
        let mut arguments = vec![self.expression(0)?];
        while self.eat(",") {
            arguments.push(self.expression(0)?);
        }
        self.close()?;
        if let Err(wanted) = function.check_arity(arguments.len()) {
            self.at = offset;
            return Err(self.error(format!("{name} takes {wanted}")));
        }
        Ok(Expression::Call(function, arguments))
    }

    fn close(&mut self) -> Result<(), TechniqueError> {
        if self.eat(")") { Ok(()) } else { Err(self.error("expected an operator or \")\"")) }
    }

    /// Skips white space and gives what is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn peek(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.rest().split(|c| !belongs(c)).next().unwrap_or_default()
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    fn error(&self, problem: impl Into<String>) -> TechniqueError {
        let (before, after) = self.text.split_at(self.at);
        TechniqueError::BadFormula { before: before.into(), after: after.into(), problem: problem.into() }
    }
}

fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    Expression::Binary(operator, Box::new([left, right]))
}
