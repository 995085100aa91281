//! Makes a run of a BugsJS bug's files.

mod functions;
mod outcomes;

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::case::{Baseline, Case};
use crate::import::formats::bugsjs::{
    Counters, Extent, Layouts, MappedFunction, Part, UNNEEDED, Variant, test_number,
};
use crate::import::partial::{Found, Piece};
use crate::import::results::Results;
use crate::import::{ImportError, Inventory, formats, order};
use crate::run::LayerKind;
use crate::run::{Run, Test};
use crate::source::paths::base_name;
use crate::warning::{Warning, WarningCode};
use crate::wording::{counted, examples};
use functions::Functions;

/// The pieces of the variant that is ranked, and those of `buggy/` that serve it.
#[derive(Default)]
struct Bug {
    /// Of the folder or zip around its variants, if it was given with one.
    path: String,
    tests: BTreeMap<u32, Counters>,
    start_up: Option<Counters>,
    maps: Option<Vec<MappedFunction>>,
    titles: Option<Vec<(u32, String)>>,
    extents: Vec<Extent>,
    results: Option<Results>,
    baseline: Option<Results>,
}

/// Takes the pieces that belong to the bug, and lists the others as ignored.
#[inline(never)]
pub fn assemble(
    found: Vec<Found>,
    layouts: &Layouts,
    inventory: &mut Inventory,
) -> Result<Case, ImportError> {
    let maps = found.iter().filter(|found| matches!(found.piece, Piece::BugsJs(Part::Maps(_))));
    let maps =
        maps.map(|found| (Variant::of(&found.path).0, &found.path)).min_set_by_key(|(variant, _)| *variant);
    if maps.len() > 1 {
        return Err(ImportError::SeveralBugs {
            names: examples(maps.iter().map(|(_, path)| bug_name(path))),
        });
    }
    let own_path = maps.first().map_or("", |(_, path)| Variant::of(path).1).to_owned();
    let with_coverage = found.iter().filter(|found| matches!(found.piece, Piece::BugsJs(Part::Test(_))));
    let ranked =
        with_coverage.map(|found| Variant::of(&found.path).0).min().unwrap_or(Variant::OnlyTestChanges);

    let mut bug = Bug { path: own_path, ..Bug::default() };
    for Found { path, format, piece } in found {
        match bug.take(&path, piece, ranked) {
            Ok(()) => inventory.used(&path, formats::name_of(format)),
            Err(reason) => inventory.ignored(&path, reason),
        }
    }
    bug.into_run(layouts)
}

fn bug_name(maps_path: &str) -> &str {
    Some(Variant::of(maps_path).1).filter(|bug| !bug.is_empty()).unwrap_or(maps_path)
}

impl Bug {
    /// Keeps a piece, or says why not.
    fn take(&mut self, path: &str, piece: Piece, ranked: Variant) -> Result<(), &'static str> {
        let (variant, bug) = Variant::of(path);
        if !bug.is_empty() && !self.path.is_empty() && bug != self.path {
            return Err("from another bug");
        }
        // Only the tests differ between `buggy/` and `only_test_changes/`, so they share their metrics.
        let has_same_code = (variant == Variant::Fixed) == (ranked == Variant::Fixed);
        match piece {
            Piece::BugsJs(Part::Extents(extents)) if has_same_code => self.extents.extend(extents),
            Piece::Results(results) if variant == Variant::Buggy && ranked < variant => {
                fill(&mut self.baseline, results)?
            }
            _ if variant != ranked && variant != Variant::Unnamed => return Err(UNNEEDED),
            Piece::Results(results) => fill(&mut self.results, results)?,
            Piece::BugsJs(Part::StartUp(counters)) => fill(&mut self.start_up, counters)?,
            Piece::BugsJs(Part::Maps(maps)) => fill(&mut self.maps, maps)?,
            Piece::BugsJs(Part::Titles(titles)) => fill(&mut self.titles, titles)?,
            Piece::BugsJs(Part::Test(counters)) => {
                let number =
                    test_number(base_name(path)).ok_or("not named test_N, so its test is unknown")?;
                if self.tests.insert(number, counters).is_some() {
                    return Err(REPEATED);
                }
            }
            _ => return Err("not a part of the BugsJS bug"),
        }
        Ok(())
    }

    fn into_run(self, layouts: &Layouts) -> Result<Case, ImportError> {
        let incomplete =
            |missing: &str| ImportError::Incomplete { missing: format!("This BugsJS bug has no {missing}.") };
        if self.tests.is_empty() {
            return Err(incomplete(
                "coverage: there are no test_cov/test_N.json.zip files, so it cannot be ranked",
            ));
        }
        let maps = self.maps.ok_or_else(|| incomplete("maps.json.zip, which names its functions. Add it"))?;
        let mut titles =
            self.titles.ok_or_else(|| incomplete("testMap.json.zip, which names its tests. Add it"))?;
        let results = self
            .results
            .ok_or_else(|| incomplete("test_results.json.zip, which says what failed. Add it"))?;

        let mut run = Run::default();
        let mut functions = Functions::new(&maps, layouts);
        let start_up = self.start_up.map(|counters| functions.row(counters)).transpose()?;
        order::sort(&mut titles, |a, b| a.0.cmp(&b.0));
        let without_file = titles.iter().filter(|(number, _)| !self.tests.contains_key(number));
        let without_file = without_file.map(|(number, _)| format!("test_{number}")).collect_vec();
        for (number, counters) in self.tests {
            let name = match titles.binary_search_by_key(&number, |(number, _)| *number) {
                Ok(index) => std::mem::take(&mut titles[index].1),
                Err(_) => format!("test_{number}"),
            };
            let row = functions.row(counters)?;
            // The counters were not reset before the first test.
            let row =
                start_up.as_ref().filter(|_| number == 1).map(|start_up| row.minus(start_up)).unwrap_or(row);
            run.push_test(Test { name, ..Test::default() }, row);
        }

        if !without_file.is_empty() {
            let files = counted(without_file.len(), "coverage file");
            let message =
                format!("The ranking is incomplete: test_cov lacks {files} ({}).", examples(without_file));
            run.warnings.push(Warning::new(WarningCode::MissingCoverage, message));
        }
        if let Some(row) = start_up {
            run.shared_names.push("Before the first test".into());
            run.layers[LayerKind::Functions].matrix.shared.push(row);
        } else {
            let message = "There is no init.json.zip, so code run at start-up is charged to the first test.";
            run.warnings.push(Warning::new(WarningCode::MissingCoverage, message));
        }
        run.layers[LayerKind::Functions].elements = functions::elements(maps, &self.extents);
        run.warnings.extend(outcomes::assign(&mut run.tests, &results));
        let baseline = self.baseline.map(|results| Baseline::of_titles(results.failed_titles()));
        Ok(Case { baseline, ..run.into() })
    }
}

const REPEATED: &str = "the bug already has a file of this kind";

fn fill<T>(slot: &mut Option<T>, value: T) -> Result<(), &'static str> {
    if slot.is_some() {
        return Err(REPEATED);
    }
    *slot = Some(value);
    Ok(())
}
