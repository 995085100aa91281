//! The model's inputs, for the script that fits its weights.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::case::Analysis;
use crate::evidence::{Code, FactorWeights, Facts, Model};
use crate::run::ElementId;

/// Every candidate for all the selected failures together, and each factor's value for it.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Measures {
    /// Each candidate's file, first and last line, and function or module.
    pub candidates: Vec<(String, u32, u32, Option<ElementId>)>,
    /// By the factor's id, a value for each candidate.
    #[tsify(type = "Record<string, number[]>")]
    pub factors: BTreeMap<&'static str, Vec<f64>>,
}

/// Measures the candidates without weighing them.
pub fn measures(analysis: &Analysis) -> Measures {
    let code = Code::of(analysis.run());
    let facts = Facts::of(analysis, &code, analysis.roles().failing());
    let candidates = facts.candidates().iter().map(|it| {
        let function = it.function.or_else(|| analysis.module_of(it.path));
        (it.path.into(), *it.lines().start(), it.last_line, function)
    });
    let model = Model::of(&facts, &FactorWeights::new());
    Measures {
        candidates: candidates.collect(),
        factors: model.measures().map(|(id, values)| (id, values.to_vec())).collect(),
    }
}
