//! Technique ids: `NAME`, `FORMULA:VARIANT` and `METHOD:FORMULA`, where a formula may be typed out.

use std::fmt;

use itertools::Itertools;

use super::TechniqueError;
use super::catalogue::every_id;
use super::flitsr::Rounds;
use super::formula::{Formula, VARIABLES};
use super::graph::GraphKind;
use super::sequences::Aggregate;
use super::variant::{Variant, variants_of};

/// The Jaro-Winkler similarity from which an id is offered as what the user meant.
const CLOSE_ENOUGH: f64 = 0.8;

/// The id of faultlens's own ranking, which no technique may take.
pub const COMBINED: &str = "combined";

/// A published way to score elements. Its `Display` is its id.
#[derive(Debug, Clone)]
pub enum Technique {
    /// A formula over hit values, or with counts swapped in.
    Formula(Formula, Option<Variant>),
    /// A formula applied again to the failing tests that its top suspects leave unexplained.
    Flitsr(Rounds, Formula),
    /// NFL and its relatives.
    Graph(GraphKind),
    /// A formula over the call sequences of each function.
    Sequences(Aggregate, Formula),
}

impl Technique {
    /// Reads an id, in any case.
    pub fn new(id: &str) -> Result<Self, TechniqueError> {
        let id = id.trim();
        let formula = |text: &str| {
            Formula::new(text.trim()).map_err(|error| if is_name(text.trim()) { unknown(id) } else { error })
        };
        let Some((head, tail)) = id.split_once(':') else {
            return id.parse().map(Self::Graph).or_else(|_| Ok(Self::Formula(formula(id)?, None)));
        };
        if let Ok(aggregate) = head.trim().parse() {
            return Ok(Self::Sequences(aggregate, formula(tail)?));
        }
        if let Ok(rounds) = head.trim().parse() {
            return Ok(Self::Flitsr(rounds, formula(tail)?));
        }
        let formula = formula(head)?;
        match tail.trim().parse() {
            Ok(variant) if variants_of(&formula).contains(&variant) => {
                Ok(Self::Formula(formula, Some(variant)))
            }
            _ => {
                let hint =
                    format!("The variants of {} are {}.", formula.id(), variants_of(&formula).join(", "));
                Err(TechniqueError::UnknownTechnique { id: id.into(), hint })
            }
        }
    }

    /// Whether it reads counts, and so depends on the choice of weights.
    pub fn counts(&self) -> bool {
        match self {
            Self::Formula(_, variant) => variant.is_some(),
            Self::Graph(kind) => kind.is_weighted(),
            Self::Flitsr(..) | Self::Sequences(..) => false,
        }
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Formula(formula, None) => f.write_str(formula.id()),
            Self::Formula(formula, Some(variant)) => write!(f, "{}:{variant}", formula.id()),
            Self::Flitsr(rounds, formula) => write!(f, "{rounds}:{}", formula.id()),
            Self::Graph(kind) => kind.fmt(f),
            Self::Sequences(aggregate, formula) => write!(f, "{aggregate}:{}", formula.id()),
        }
    }
}

/// Whether text that is no formula was meant as a name, such as `russel-rao` but not `ef-`.
fn is_name(text: &str) -> bool {
    let mut words = text.split(['-', '_', ' ']);
    !text.starts_with(|c: char| c.is_ascii_digit())
        && words.all(|word| word.chars().all(char::is_alphanumeric) && !VARIABLES.contains(&word))
}

fn unknown(id: &str) -> TechniqueError {
    let typed = id.to_lowercase();
    let nearest = every_id()
        .chain([COMBINED.into()])
        .map(|known| (strsim::jaro_winkler(&typed, &known), known))
        .filter(|(similarity, _)| *similarity >= CLOSE_ENOUGH)
        .min_by(|a, b| b.0.total_cmp(&a.0));
    let guess = nearest.map(|(_, known)| format!("Did you mean \"{known}\"? ")).unwrap_or_default();
    let hint =
        format!("{guess}`faultlens techniques` lists them all; a formula such as ef/(ef+ep) works too.");
    TechniqueError::UnknownTechnique { id: id.into(), hint }
}
