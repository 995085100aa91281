//! Makes a run of each of GZoltar's folders.

use super::pile::{Filed, Pile};
use crate::case::Case;
use crate::import::formats::gzoltar::{Part, TESTS};
use crate::import::formats::{self};
use crate::import::results::Results;
use crate::import::{ImportError, Inventory};
use crate::run::LayerKind::Functions;
use crate::source::paths::{base_name, folder};
use crate::warning::{Warning, WarningCode};
use crate::wording::counted;

#[inline(never)]
pub fn assemble(pile: &mut Pile, inventory: &mut Inventory) -> Result<Vec<Case>, ImportError> {
    let (mut matrices, mut spectra) = (Vec::new(), Vec::new());
    for filed in std::mem::take(&mut pile.gzoltar) {
        let path = filed.path.clone();
        match filed.used(inventory) {
            Part::Matrix(matrix) => matrices.push((path, *matrix)),
            Part::Spectra(layer) => spectra.push((path, *layer)),
        }
    }
    let lacks = |path: &str, file| ImportError::Incomplete {
        missing: format!("{path} needs GZoltar's {file}. Add it."),
    };
    // Files that are dropped one by one have no folder in common.
    let is_only = matrices.len() == 1;

    let mut runs = Vec::new();
    for (path, matrix) in matrices {
        let belongs = |other: &str| is_only || folder(other) == folder(&path);
        let mismatch =
            |cause| ImportError::MalformedFile { path: path.clone(), format: "GZoltar's matrix", cause };
        let named = spectra.iter().position(|(other, _)| belongs(other));
        let (spectra_path, mut case) =
            spectra.remove(named.ok_or_else(|| lacks(&path, "spectra.csv, which names its columns"))?);
        let layer = std::mem::take(&mut case.run.layers[Functions]);
        if layer.elements.len() != matrix.columns {
            let columns = counted(matrix.columns, "column");
            return Err(mismatch(format!(
                "it has {columns}, and {spectra_path} names {}",
                layer.elements.len()
            )));
        }
        let mut run = matrix.run;
        run.layers[Functions].elements = layer.elements;

        // Saved again by a spreadsheet, tests.csv is an ordinary table.
        let is_tests = |filed: &Filed<Results>| {
            filed.format == formats::index_of(&TESTS) || base_name(&filed.path) == "tests"
        };
        if let Some(at) = pile.results.iter().position(|filed| is_tests(filed) && belongs(&filed.path)) {
            let tests = pile.results.remove(at);
            let tests_path = tests.path.clone();
            let tests = tests.used(inventory).tests;
            if tests.len() != run.tests.len() {
                let rows = counted(run.tests.len(), "row");
                return Err(mismatch(format!("it has {rows}, and {tests_path} names {}", tests.len())));
            }
            if let Some((test, _)) =
                tests.iter().zip(&run.tests).find(|(named, row)| named.outcome != row.outcome)
            {
                return Err(mismatch(format!(
                    "it and {tests_path} disagree on the outcome of \"{}\"",
                    test.name
                )));
            }
            run.tests = tests;
        } else {
            let message = format!(
                "Without GZoltar's tests.csv, the rows of {path} have no names and some may be missing."
            );
            run.warnings.push(Warning::new(WarningCode::PossiblyTruncated, message));
        }
        runs.push(Case { run, ..case });
    }
    spectra.first().map_or(Ok(runs), |(path, _)| Err(lacks(path, "matrix.txt, which holds the coverage")))
}
