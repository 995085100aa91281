//! The list of techniques that users choose from.

use serde::Serialize;
use strum::VariantArray;
use tsify::Tsify;

use super::flitsr::Rounds;
use super::formula::{Formula, Published, TABLE};
use super::graph::GraphKind;
use super::sequences::{self, Aggregate};
use super::variant::variants_of;
use super::{Technique, variant};
use crate::case::Analysis;
use crate::run::Level;

const THESIS: &str = "Vancsics 2023";
const FLITSR_BASE: &str = "ochiai";

/// A heading under which techniques are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// Coverage together with the run's other evidence.
    Combined,
    /// Formulas over which tests ran an element.
    Formula,
    /// Formulas over how often they ran it.
    Count,
    /// FLITSR, for runs with several faults.
    Iterative,
    /// NFL and its relatives.
    Graph,
    /// Formulas over call sequences.
    Sequence,
}

/// The least that a run must hold for a technique.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    /// Which elements each test ran.
    Coverage,
    /// How often it ran them, or its call stacks.
    Counts,
    /// Which function called which, by receiver.
    Calls,
}

/// A technique, described for users.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TechniqueInfo {
    /// What to pass as `technique`.
    pub id: String,
    pub name: String,
    pub family: Family,
    /// One line on what it does.
    pub description: String,
    /// The score, in symbols where it fits on a line.
    pub definition: String,
    /// The paper that defines it.
    pub source: String,
    pub needs: Need,
    /// For a formula, the ids of all techniques that are built on it.
    pub variants: Vec<String>,
    /// Why this run cannot be ranked with it, if so.
    pub unavailable: Option<String>,
}

/// Every published technique, by family. Count and sequence techniques have entries of their own for the eight
/// formulas that the thesis compares, and FLITSR for its usual one. The rest are only in `variants`.
pub fn catalogue(analysis: Option<&Analysis>, level: Level) -> Vec<TechniqueInfo> {
    let mut infos: Vec<_> = GraphKind::VARIANTS.iter().map(|&kind| graph_info(kind)).collect();
    for row in TABLE {
        let Ok(formula) = Formula::new(row.id) else { continue };
        let derived = derived_infos(row, &formula);
        infos.push(TechniqueInfo {
            id: row.id.into(),
            name: row.name.into(),
            family: Family::Formula,
            description: format!("{} over which tests ran the code.", row.name),
            definition: row.definition.into(),
            source: row.source.into(),
            needs: Need::Coverage,
            variants: derived.iter().map(|info| info.id.clone()).collect(),
            unavailable: None,
        });
        let is_listed = |info: &TechniqueInfo| {
            if info.family == Family::Iterative { row.id == FLITSR_BASE } else { row.studied }
        };
        infos.extend(derived.into_iter().filter(is_listed));
    }
    let no_sequences = analysis.and_then(|analysis| sequences::recorded_calls(analysis, level).err());
    for info in infos.iter_mut().filter(|info| info.needs == Need::Calls) {
        info.unavailable = no_sequences.as_ref().map(ToString::to_string);
    }
    let of_family = |family| infos.iter().filter(move |info| info.family == family).cloned();
    Family::VARIANTS.iter().copied().flat_map(of_family).collect()
}

/// The id of every technique that is not a typed formula.
pub(super) fn every_id() -> impl Iterator<Item = String> {
    let ids = catalogue(None, Level::Function).into_iter().flat_map(|info| [vec![info.id], info.variants]);
    itertools::Itertools::unique(ids.flatten())
}

fn derived_infos(row: &Published, formula: &Formula) -> Vec<TechniqueInfo> {
    let counts = variants_of(formula).map(|variant| TechniqueInfo {
        id: Technique::Formula(formula.clone(), Some(variant)).to_string(),
        name: format!("{} by counts ({variant})", row.name),
        family: Family::Count,
        description: format!("{} with {}.", row.name, variant.description()),
        definition: variant::definition(formula, Some(variant)),
        source: THESIS.into(),
        needs: Need::Counts,
        variants: Vec::new(),
        unavailable: None,
    });
    let sequences = Aggregate::VARIANTS.iter().map(|&aggregate| TechniqueInfo {
        id: Technique::Sequences(aggregate, formula.clone()).to_string(),
        name: format!("{} by call sequences ({})", row.name, aggregate.name()),
        family: Family::Sequence,
        description: format!("{} over the sets of calls that each function makes.", row.name),
        definition: aggregate.definition(formula),
        source: aggregate.source().into(),
        needs: Need::Calls,
        variants: Vec::new(),
        unavailable: None,
    });
    let iterative = Rounds::VARIANTS.iter().map(|&rounds| TechniqueInfo {
        id: Technique::Flitsr(rounds, formula.clone()).to_string(),
        name: format!("{} over {}", rounds.name(), row.name),
        family: Family::Iterative,
        description: rounds.description().into(),
        definition: rounds.definition(formula),
        source: "Callaghan and Fischer 2023".into(),
        needs: Need::Coverage,
        variants: Vec::new(),
        unavailable: None,
    });
    counts.chain(sequences).chain(iterative).collect()
}

fn graph_info(kind: GraphKind) -> TechniqueInfo {
    let nfl = "sum(w * |M| / |C(f)|) / (ef + ep) * D / sum(D)";
    let pairs = if kind.compares_pairs() { " * pairs / D" } else { "" };
    let contrast = if kind.compares_pairs() { " and that sets them apart from passing ones" } else { "" };
    let weighted = if kind.is_weighted() { ", weighted by counts" } else { "" };
    TechniqueInfo {
        id: kind.to_string(),
        name: kind.to_string().to_uppercase(),
        family: Family::Graph,
        description: format!("Favours code that narrow failing tests run{contrast}{weighted}."),
        definition: format!("{nfl}{pairs}, w = {}", if kind.is_weighted() { "count" } else { "1" }),
        source: THESIS.into(),
        needs: if kind.is_weighted() { Need::Counts } else { Need::Coverage },
        variants: Vec::new(),
        unavailable: None,
    }
}
