//! Builds a case from the files of a BugsJS bug.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::counters::{Counters, Layouts, Renumberer};
use super::files::Part;
use super::functions::{self, Extent, MappedFunction};
use super::revision::Revision::{self, Buggy, Fixed, OnlyTestChanges, Unnamed};
use super::revision::{UNNEEDED, test_number};
use crate::case::{Baseline, Case};
use crate::import::error::ImportError;
use crate::import::inventory::Found;
use crate::import::outcomes::{self, TestNames};
use crate::import::results::Results;
use crate::import::warnings::about;
use crate::run::LayerKind::Functions;
use crate::run::{Run, Test};
use crate::source::paths::base_name;
use crate::warning::{Warning, WarningCode::MissingCoverage};
use crate::wording::examples;

const REPEATED: &str = "a second file of a kind that the bug already has";

/// The files of the ranked revision, with the results and metrics of `buggy/`.
#[derive(Default)]
struct Bug {
    tests: BTreeMap<u32, Counters>,
    start_up: Option<Counters>,
    maps: Option<Vec<MappedFunction>>,
    titles: Option<BTreeMap<u32, String>>,
    extents: Vec<Extent>,
    results: Option<Results>,
    baseline: Option<Results>,
}

/// Takes the bug's own reports out of `results`. Reports and tables that were only given beside it stay.
#[inline(never)]
pub fn assemble(
    mut parts: Vec<Found<Part>>,
    results: &mut Vec<Found<Results>>,
    layouts: &Layouts,
) -> Result<Found<Case>, ImportError> {
    let has_own = results.iter().any(|(file, _)| Revision::of(&file.path).0 == OnlyTestChanges);
    let has_report = results.iter().any(|(_, results)| !results.is_table);
    let is_in_revision = |(file, _): &Found<Results>| Revision::of(&file.path).0 != Unnamed;
    // Among files that were picked without their folder, the bug's report is the earliest.
    let loose = results.iter().filter(|it| !(has_own || is_in_revision(it) || it.1.is_table && has_report));
    let earliest = loose.map(|(file, _)| file).min_by_key(|file| file.order).cloned();
    let is_earliest = |(file, _): &Found<Results>| earliest.as_ref().is_some_and(|it| Rc::ptr_eq(it, file));
    let own =
        results.extract_if(.., |it| is_earliest(it) || is_in_revision(it) && !(it.1.is_table && has_report));
    parts.extend(own.map(|(file, results)| (file, Part::Results(results))));

    let is_maps = |(_, part): &&Found<Part>| matches!(part, Part::Maps(_));
    let maps =
        parts.iter().filter(is_maps).map(|(file, _)| &file.path).min_set_by_key(|it| Revision::of(it).0);
    let names =
        maps.iter().map(|path| Some(Revision::of(path).1).filter(|it| !it.is_empty()).unwrap_or(path));
    if maps.len() > 1 {
        return Err(ImportError::SeveralBugs { names: examples(names) });
    }
    let own_folder = maps.first().map_or("", |path| Revision::of(path).1).to_owned();
    let tests = parts.iter().filter(|(_, part)| matches!(part, Part::Test(_)));
    let ranked = tests.map(|(file, _)| Revision::of(&file.path).0).min().unwrap_or(OnlyTestChanges);

    let latest =
        parts.iter().map(|(file, _)| file).max_by_key(|file| file.order).cloned().unwrap_or_default();
    let mut bug = Bug::default();
    for (file, part) in parts {
        bug.keep(&file.path, part, &own_folder, ranked).unwrap_or_else(|reason| file.ignore(reason));
    }
    let baseline = bug.baseline.take().map(|results| Baseline::of_titles(results.failed_titles()));
    Ok((latest, Case { baseline, ..bug.into_run(layouts)?.into() }))
}

impl Bug {
    /// Stores a part, or gives the reason for ignoring it.
    fn keep(&mut self, path: &str, part: Part, own_folder: &str, ranked: Revision) -> Result<(), &str> {
        let (revision, folder) = Revision::of(path);
        // Only the tests differ between `buggy/` and `only_test_changes/`, so they share their metrics.
        let has_same_code = (revision == Fixed) == (ranked == Fixed);
        match part {
            _ if !folder.is_empty() && !own_folder.is_empty() && folder != own_folder => {
                return Err("from another bug");
            }
            Part::Extents(extents) if has_same_code => self.extents.extend(extents),
            Part::Results(it) if revision == Buggy && ranked < Buggy => fill(&mut self.baseline, it)?,
            Part::Extents(_) => return Err(UNNEEDED),
            _ if revision != ranked && revision != Unnamed => return Err(UNNEEDED),
            Part::Results(results) => fill(&mut self.results, results)?,
            Part::StartUp(counters) => fill(&mut self.start_up, counters)?,
            Part::Maps(maps) => fill(&mut self.maps, maps)?,
            Part::Titles(titles) => fill(&mut self.titles, titles)?,
            Part::Test(counters) => {
                let number =
                    test_number(base_name(path)).ok_or("not named test_N, so its test is unknown")?;
                self.tests.insert(number, counters).map_or(Ok(()), |_| Err(REPEATED))?;
            }
        }
        Ok(())
    }

    fn into_run(self, layouts: &Layouts) -> Result<Run, ImportError> {
        let lacks = |what| ImportError::Incomplete { missing: format!("This BugsJS bug has no {what}.") };
        if self.tests.is_empty() {
            return Err(lacks("coverage (test_cov/test_N.json.zip), so it cannot be ranked"));
        }
        let maps = self.maps.ok_or_else(|| lacks("maps.json.zip, which names its functions. Add it"))?;
        let mut titles =
            self.titles.ok_or_else(|| lacks("testMap.json.zip, which names its tests. Add it"))?;
        let results =
            self.results.ok_or_else(|| lacks("test_results.json.zip, which says what failed. Add it"))?;

        let (mut run, mut renumberer) = (Run::default(), Renumberer::new(&maps, layouts));
        let start_up = self.start_up.map(|counters| renumberer.row(counters)).transpose()?;
        for (number, counters) in self.tests {
            let name = titles.remove(&number).unwrap_or_else(|| format!("test_{number}"));
            let row = renumberer.row(counters)?;
            // The counters were not reset before the first test.
            let row =
                start_up.as_ref().filter(|_| number == 1).map(|start_up| row.minus(start_up)).unwrap_or(row);
            run.push_test(Test { name, ..Test::default() }, row);
        }
        let without_file = titles.keys().map(|number| format!("test_{number}"));
        let template = "The ranking is incomplete: test_cov lacks {n} ({names}).";
        run.warnings.extend(about(MissingCoverage, without_file, "coverage file", template));
        if let Some(row) = start_up {
            run.shared_names.push("Before the first test".into());
            run.layers[Functions].matrix.shared.push(row);
        } else {
            let message = "There is no init.json.zip, so code run at start-up is charged to the first test.";
            run.warnings.push(Warning::new(MissingCoverage, message));
        }
        run.layers[Functions].elements = functions::measured(maps, &self.extents);
        outcomes::assign(&mut run, &[&results], &TestNames { is_from_bugsjs: true, ..TestNames::default() });
        Ok(run)
    }
}

fn fill<T>(slot: &mut Option<T>, value: T) -> Result<(), &'static str> {
    slot.is_none().then(|| *slot = Some(value)).ok_or(REPEATED)
}
