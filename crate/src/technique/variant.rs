//! Scores elements with a formula, over hit values or with counts swapped in.

use strum::VariantArray;

use super::formula::{DStarAtZero, Formula, Operands, VARIABLES};
use super::working::{figure, times};
use super::{Scorer, Term, Working, quotient};
use crate::case::{Coverage, Weights};
use crate::run::ElementId;
use crate::warning::{Warning, WarningCode};
use crate::wording::examples;

/// Which of a formula's hit values are replaced by counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Variant {
    EfNum,
    Ef,
    E,
    All,
    AllJss,
}

pub(super) fn variants_of(formula: &Formula) -> impl Iterator<Item = Variant> + use<> {
    let has_numerator = formula.has_numerator();
    Variant::VARIANTS.iter().copied().filter(move |&variant| variant != Variant::EfNum || has_numerator)
}

impl Variant {
    pub fn description(self) -> &'static str {
        match self {
            Self::EfNum => "counts in failing tests, in the numerator only",
            Self::Ef => "counts in failing tests",
            Self::E => "counts in failing and in passing tests",
            Self::All => "counts for all four values, as in the thesis",
            Self::AllJss => "counts for all four values, as in the authors' journal scorer",
        }
    }
}

/// Which variables are counts.
fn swapped(variant: Option<Variant>) -> Operands<bool> {
    let first = |count: usize| std::array::from_fn(|index| index < count);
    match variant {
        None => first(0).into(),
        Some(Variant::EfNum) => Operands { numerator: first(1), elsewhere: first(0) },
        Some(Variant::Ef) => first(1).into(),
        Some(Variant::E) => first(2).into(),
        Some(Variant::All | Variant::AllJss) => first(4).into(),
    }
}

fn symbol(variable: usize, is_count: bool) -> String {
    format!("{}{}", VARIABLES[variable], if is_count { "*" } else { "" })
}

/// The formula in symbols. A star marks a count, so products are written with a dot.
pub fn definition(formula: &Formula, variant: Option<Variant>) -> String {
    let text = formula.rewritten(swapped(variant), symbol);
    if variant.is_some() { text.replace(" * ", " · ") } else { text }
}

pub struct FormulaScorer<'a> {
    formula: &'a Formula,
    variant: Option<Variant>,
    at_zero: DStarAtZero,
    hits: Coverage<'a>,
    counts: Coverage<'a>,
    /// |M| - 1.
    other_elements: f64,
}

impl<'a> FormulaScorer<'a> {
    pub fn new(
        formula: &'a Formula,
        variant: Option<Variant>,
        at_zero: DStarAtZero,
        hits: Coverage<'a>,
        counts: Coverage<'a>,
    ) -> Self {
        let other_elements = hits.included().count().saturating_sub(1) as f64;
        Self { formula, variant, at_zero, hits, counts, other_elements }
    }

    /// ef*, ep*, nf* and np*.
    fn starred(&self, element: ElementId) -> [f64; 4] {
        let spectrum = self.counts.spectrum();
        let (failing, passing) = (spectrum.failing[element as usize], spectrum.passing[element as usize]);
        let [nf, np] =
            [(failing, spectrum.failing_total), (passing, spectrum.passing_total)].map(|(own, all)| {
                let left_out = if self.variant == Some(Variant::AllJss) { own.total } else { own.count };
                quotient(all - left_out, self.other_elements)
            });
        [failing.count, passing.count, nf, np]
    }

    fn operands(&self, element: ElementId) -> Operands<f64> {
        let (plain, starred) = (self.hits.hits(element).values(), self.starred(element));
        let pick = |swap: [bool; 4]| std::array::from_fn(|at| if swap[at] { starred[at] } else { plain[at] });
        let Operands { numerator, elsewhere } = swapped(self.variant);
        Operands { numerator: pick(numerator), elsewhere: pick(elsewhere) }
    }

    fn term(&self, element: ElementId, variable: usize, is_count: bool) -> Term {
        let outcome = if variable.is_multiple_of(2) { "failing" } else { "passing" };
        let unit = match self.counts.weights() {
            Weights::Calls => "executions",
            Weights::Stacks => "places in distinct call stacks",
        };
        let meaning = match (variable < 2, is_count) {
            (true, false) => format!("{outcome} tests that run it"),
            (false, false) => format!("{outcome} tests that do not run it"),
            (true, true) => format!("its {unit} in {outcome} tests"),
            (false, true) if self.variant == Some(Variant::AllJss) => {
                format!("{unit} in the {outcome} tests that do not run it, per other {}", self.hits.level())
            }
            (false, true) => format!("{unit} in {outcome} tests, per other {}", self.hits.level()),
        };
        let values = if is_count { self.starred(element) } else { self.hits.hits(element).values() };
        Term { symbol: symbol(variable, is_count), value: values[variable], meaning }
    }
}

impl Scorer for FormulaScorer<'_> {
    fn score(&self, element: ElementId) -> f64 {
        self.formula.evaluate(self.operands(element), self.at_zero)
    }

    fn working(&self, element: ElementId) -> Working {
        let mut used = [[false; 2]; 4];
        self.formula.rewritten(swapped(self.variant), |variable, is_count| {
            used[variable][usize::from(is_count)] = true;
            String::new()
        });
        let symbols = (0..VARIABLES.len()).flat_map(|variable| [(variable, false), (variable, true)]);
        let used = symbols.filter(|&(variable, is_count)| used[variable][usize::from(is_count)]);
        Working::Formula {
            definition: definition(self.formula, self.variant),
            filled: self.formula.rewritten(self.operands(element), |_, value| figure(value)),
            terms: used.map(|(variable, is_count)| self.term(element, variable, is_count)).collect(),
        }
    }

    fn remarks(&self, element: ElementId) -> Vec<String> {
        let by_zero = self.formula.divides_by_zero(self.operands(element));
        let by_zero = by_zero.then(|| "the formula divides by zero here, which gives 0".to_owned());
        self.variant.and_then(|_| count_remark(&self.counts, element)).into_iter().chain(by_zero).collect()
    }

    fn warnings(&self) -> Vec<Warning> {
        let affected =
            |&id: &ElementId| self.hits.hits(id).ef > 0 && self.formula.divides_by_zero(self.operands(id));
        let names: Vec<_> =
            self.hits.suspects().filter(affected).map(|id| &self.hits.elements()[id as usize].name).collect();
        if names.is_empty() {
            return Vec::new();
        }
        let message = format!(
            "The formula divides by zero for {}. That gives 0, so the best suspects may rank last: add 1 to \
             the denominator.",
            examples(names)
        );
        vec![Warning::new(WarningCode::DivisionByZero, message)]
    }
}

/// How much the failing tests used an element, if at all.
pub fn count_remark(counts: &Coverage<'_>, element: ElementId) -> Option<String> {
    let count = counts.spectrum().failing[element as usize].count;
    (count > 0.0).then(|| match counts.weights() {
        Weights::Calls => format!("executed {} in failing tests", times(count)),
        Weights::Stacks => format!("{} in failing tests' distinct call stacks", times(count)),
    })
}
