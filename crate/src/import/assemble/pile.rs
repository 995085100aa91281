//! The pieces of a load, sorted by kind.

use crate::case::Case;
use crate::case::faults::Patch;
use crate::import::coverage::Coverage;
use crate::import::formats::bugsjs::{Part, Variant};
use crate::import::formats::{self, gzoltar};
use crate::import::partial::{Found, Piece};
use crate::import::results::Results;
use crate::import::{ImportError, Inventory};
use crate::wording::{counted, examples};

pub const REPEATED: &str = "the same as another input";
const REASONS_SHOWN: usize = 4;

/// A file's content, until the inventory is told what became of it.
pub struct Filed<T> {
    pub path: String,
    pub format: Option<u8>,
    pub value: T,
}

impl<T> Filed<T> {
    pub fn used(self, inventory: &mut Inventory) -> T {
        inventory.used(&self.path, formats::name_of(self.format));
        self.value
    }
}

#[derive(Default)]
pub struct Pile {
    pub runs: Vec<Filed<Case>>,
    pub coverage: Vec<Filed<Coverage>>,
    pub results: Vec<Filed<Results>>,
    /// A bug's files, its reports among them.
    pub bugsjs: Vec<Found>,
    pub gzoltar: Vec<Filed<gzoltar::Part>>,
    pub sources: Vec<Filed<String>>,
    pub patches: Vec<Filed<Patch>>,
    /// The path of coverage that was set aside for being a whole suite's.
    pub whole_suite: Option<String>,
    /// Why test data was of no use.
    pub advice: Vec<String>,
}

/// A stray file that resembles one of a bug's does not make other coverage a bug.
pub fn is_bugsjs(found: &[Found]) -> bool {
    let has = |is_wanted: fn(&Piece) -> bool| found.iter().any(|found| is_wanted(&found.piece));
    has(|piece| matches!(piece, Piece::BugsJs(Part::Test(_))))
        || has(|piece| matches!(piece, Piece::BugsJs(_)))
            && !has(|piece| matches!(piece, Piece::Case(_) | Piece::Coverage(_) | Piece::GZoltar(_)))
}

impl Pile {
    /// Lists the files that are of no use in any case.
    pub fn of(mut found: Vec<Found>, inventory: &mut Inventory) -> Self {
        found.dedup_by(|again, first| {
            let is_repeated = again == first && !matches!(again.piece, Piece::Ignored(_));
            is_repeated.then(|| inventory.ignored(&again.path, REPEATED)).is_some()
        });
        let is_bug = is_bugsjs(&found);
        let has_own_report = found.iter().any(|found| {
            matches!(found.piece, Piece::Results(_)) && Variant::of(&found.path).0 == Variant::OnlyTestChanges
        });
        let has_report = found.iter().any(|found| matches!(&found.piece, Piece::Results(it) if !it.is_table));
        let is_the_bugs = |path: &str, results: &Results| {
            !(results.is_table && has_report || has_own_report && Variant::of(path).0 == Variant::Unnamed)
        };

        let mut pile = Self::default();
        for Found { path, format, piece } in found {
            match piece {
                Piece::BugsJs(_) if is_bug => pile.bugsjs.push(Found { path, format, piece }),
                Piece::BugsJs(_) => {
                    inventory.ignored(&path, "like a file of a BugsJS bug, but the bug is not here")
                }
                Piece::Results(ref results) if is_bug && is_the_bugs(&path, results) => {
                    pile.bugsjs.push(Found { path, format, piece });
                }
                Piece::Case(_) | Piece::Coverage(_) | Piece::GZoltar(_) if is_bug => {
                    inventory.ignored(&path, "not a part of the BugsJS bug");
                }
                Piece::Results(value) => pile.results.push(Filed { path, format, value }),
                Piece::Case(run) => pile.runs.push(Filed { path, format, value: *run }),
                Piece::Coverage(coverage) => pile.coverage.push(Filed { path, format, value: *coverage }),
                Piece::GZoltar(value) => pile.gzoltar.push(Filed { path, format, value }),
                Piece::Source(value) => pile.sources.push(Filed { path, format, value }),
                Piece::Patch(value) => pile.patches.push(Filed { path, format, value }),
                Piece::Unusable(advice) => pile.advise(&path, &advice, inventory),
                Piece::Ignored(reason) | Piece::Unknown { reason, .. } => inventory.ignored(&path, &reason),
            }
        }
        pile
    }

    /// Sets a file aside, for a reason that is worth repeating if nothing else can be ranked.
    pub fn advise(&mut self, path: &str, advice: &str, inventory: &mut Inventory) {
        inventory.ignored(path, advice);
        if !self.advice.iter().any(|earlier| earlier.contains(advice)) {
            self.advice.push(format!("{path} is {advice}."));
        }
    }

    /// Lists what is left, and says what it lacks.
    pub fn why_no_run(self, inventory: &mut Inventory) -> ImportError {
        let tests =
            self.results.into_iter().map(|filed| filed.used(inventory).tests.len()).reduce(|a, b| a + b);
        let sources = self.sources.into_iter().map(|filed| filed.used(inventory)).count();
        let patches = self.patches.into_iter().map(|filed| filed.used(inventory)).count();
        let at_hand = match tests {
            _ if !self.advice.is_empty() && self.whole_suite.is_none() => {
                return ImportError::NothingUsable { reasons: self.advice.join(" ") };
            }
            Some(tests) => format!("Results for {}", counted(tests, "test")),
            None if patches > 0 => "The diff of a fix".into(),
            None if sources > 0 => counted(sources, "source file"),
            None => String::new(),
        };
        if let Some(path) = self.whole_suite {
            ImportError::WholeSuiteCoverage { path }
        } else if at_hand.is_empty() {
            let findings = inventory.files.iter().take(REASONS_SHOWN);
            let reasons: Vec<_> =
                findings.map(|files| format!("{}: {}.", examples(&files.paths), files.what)).collect();
            let reasons = if reasons.is_empty() { "There are no files.".into() } else { reasons.join(" ") };
            ImportError::NothingUsable { reasons }
        } else {
            let missing = format!(
                "{at_hand}, no coverage yet: add one coverage file per test, or record the suite with \
                 `faultlens record -- npm test`."
            );
            ImportError::Incomplete { missing }
        }
    }
}
