//! GZoltar's folder: `matrix.txt`, `spectra.csv`, which names its columns, and `tests.csv`, which names its rows.

mod matrix;
mod spectra;
mod table;
mod test_list;

use serde::{Deserialize, Serialize};

use super::error::ImportError;
use super::inventory::{Found, InputFile};
use super::results::Results;
use crate::case::Case;
use crate::run::LayerKind::Functions;
use crate::run::Run;
use crate::source::paths::{base_name, folder};
use crate::warning::{Warning, WarningCode};
use crate::wording::counted;
pub use matrix::{is_matrix, read_matrix};
pub use spectra::{is_spectra, read_spectra};
pub use table::is_own_report;
pub use test_list::{is_tests, read_tests};

pub const MATRIX: &str = "GZoltar's matrix";
pub const TESTS: &str = "GZoltar's tests";

/// What the matrix or the spectra hold. The tests are ordinary results.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// Numbered tests with their outcomes and counts, but no elements.
    Matrix { run: Box<Run>, columns: usize },
    /// Elements and known faults, with no tests.
    Spectra(Box<Case>),
}

/// Makes a case of each matrix, and takes its `tests.csv` out of `results`.
pub fn assemble(
    parts: Vec<Found<Part>>,
    results: &mut Vec<Found<Results>>,
) -> Result<Vec<Found<Case>>, ImportError> {
    let (mut matrices, mut spectra) = (Vec::new(), Vec::new());
    for (file, part) in parts {
        match part {
            Part::Matrix { run, columns } => matrices.push((file, *run, columns)),
            Part::Spectra(case) => spectra.push((file, *case)),
        }
    }
    let lacks = |file: &InputFile, partner| ImportError::Incomplete {
        missing: format!("{} needs GZoltar's {partner}. Add it.", file.path),
    };
    // Files that are dropped one by one have no folder in common.
    let (is_only, mut cases) = (matrices.len() == 1, Vec::new());
    for (file, mut run, columns) in matrices {
        let belongs = |other: &InputFile| is_only || folder(&other.path) == folder(&file.path);
        let mismatch = |cause| ImportError::MalformedFile { path: file.path.clone(), format: MATRIX, cause };
        let own_spectra = spectra.extract_if(.., |(other, _)| belongs(other)).next();
        let (names, case) =
            own_spectra.ok_or_else(|| lacks(&file, "spectra.csv, which names its columns"))?;
        agree(&names, "column", columns, case.run.element_count()).map_err(mismatch)?;
        run.layers[Functions].elements.clone_from(&case.run.layers[Functions].elements);
        // Saved again by a spreadsheet, tests.csv is an ordinary table.
        let is_tests = |other: &InputFile| other.format == TESTS || base_name(&other.path) == "tests";
        if let Some(tests) = results.extract_if(.., |(other, _)| is_tests(other) && belongs(other)).next() {
            name_rows(&mut run, tests).map_err(mismatch)?;
        } else {
            let path = &file.path;
            let message =
                format!("Without tests.csv, the rows of {path} have no names and some may be missing.");
            run.warnings.push(Warning::new(WarningCode::PossiblyTruncated, message));
        }
        cases.push((file, Case { run, ..case }));
    }
    spectra.first().map_or(Ok(cases), |(file, _)| Err(lacks(file, "matrix.txt, which holds the coverage")))
}

fn name_rows(run: &mut Run, (file, Results { tests, .. }): Found<Results>) -> Result<(), String> {
    agree(&file, "row", run.tests.len(), tests.len())?;
    if let Some((test, _)) = tests.iter().zip(&run.tests).find(|(named, row)| named.outcome != row.outcome) {
        return Err(format!("it and {} disagree on the outcome of \"{}\"", file.path, test.name));
    }
    run.tests = tests;
    Ok(())
}

fn agree(names: &InputFile, noun: &str, in_matrix: usize, named: usize) -> Result<(), String> {
    let problem = || format!("it has {}, and {} names {named}", counted(in_matrix, noun), names.path);
    (in_matrix == named).then_some(()).ok_or_else(problem)
}
