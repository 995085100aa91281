//! What files hold.

use serde::{Deserialize, Serialize};

use super::coverage::Samples;
use super::inventory::{FileKind, Found, InputFile};
use super::results::Results;
use super::shard::Shard;
use super::{bugsjs, gzoltar};
use crate::case::Case;
use crate::case::faults::Patch;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// Elements, tests and counts together.
    Shard(Box<Shard>),
    /// Counts without outcomes.
    Coverage(Samples),
    /// Outcomes by title.
    Results(Results),
    BugsJs(bugsjs::Part),
    GZoltar(gzoltar::Part),
    /// A program's text.
    Source(String),
    /// The fix, which shows where the fault is.
    Patch(Patch),
    /// Not test data, with the reason shown to the user.
    Ignored(String),
    /// Test data that cannot be ranked, with advice on what to give instead.
    Unusable(String),
    /// No known format. It may be a damaged file of a known one.
    Unknown {
        reason: String,
        is_damaged: bool,
    },
}

/// The contents of all files, by kind.
#[derive(Default)]
pub struct FilesByKind {
    pub shards: Vec<Found<Shard>>,
    pub coverage: Vec<Found<Samples>>,
    pub results: Vec<Found<Results>>,
    pub bugsjs: Vec<Found<bugsjs::Part>>,
    pub gzoltar: Vec<Found<gzoltar::Part>>,
    pub sources: Vec<Found<String>>,
    pub patches: Vec<Found<Patch>>,
    /// The path of coverage that was set aside for being a whole suite's.
    pub whole_suite: Option<String>,
    /// Whether adding files could show that `whole_suite` is the coverage of one test.
    pub may_be_one_test: bool,
    /// Sentences on why test data was of no use.
    pub advice: Vec<String>,
}

/// Beside other coverage, only a BugsJS test's counters count, since a stray `maps.json` proves nothing.
pub fn is_bugsjs(found: &[Found<Content>]) -> bool {
    let has = |is_wanted: fn(&Content) -> bool| found.iter().any(|(_, content)| is_wanted(content));
    has(|it| matches!(it, Content::BugsJs(bugsjs::Part::Test(_))))
        || has(|it| matches!(it, Content::BugsJs(_))) && !has(Content::has_counts)
}

impl From<Case> for Content {
    fn from(case: Case) -> Self {
        Self::Shard(Box::new(case.into()))
    }
}

impl Content {
    pub fn kind(&self) -> Option<FileKind> {
        match self {
            Self::Shard(_) | Self::Coverage(_) | Self::BugsJs(_) | Self::GZoltar(_) => {
                Some(FileKind::Coverage)
            }
            Self::Results(_) => Some(FileKind::Results),
            Self::Source(_) => Some(FileKind::Source),
            Self::Patch(_) => Some(FileKind::Diff),
            Self::Ignored(_) | Self::Unusable(_) | Self::Unknown { .. } => None,
        }
    }

    /// Whether it has coverage that is not a BugsJS bug's.
    pub fn has_counts(&self) -> bool {
        matches!(self, Self::Shard(_) | Self::Coverage(_) | Self::GZoltar(_))
    }
}

impl FilesByKind {
    pub fn of(found: Vec<Found<Content>>) -> Self {
        let (is_bug, mut all) = (is_bugsjs(&found), Self::default());
        for (file, content) in found {
            match content {
                _ if is_bug && content.has_counts() => file.ignore("not a part of the BugsJS bug"),
                Content::BugsJs(part) if is_bug => all.bugsjs.push((file, part)),
                Content::BugsJs(_) => file.ignore("like a file of a BugsJS bug, but the bug is not here"),
                Content::Results(results) => all.results.push((file, results)),
                Content::Shard(shard) => all.shards.push((file, *shard)),
                Content::Coverage(samples) => all.coverage.push((file, samples)),
                Content::GZoltar(part) => all.gzoltar.push((file, part)),
                Content::Source(text) => all.sources.push((file, text)),
                Content::Patch(patch) => all.patches.push((file, patch)),
                Content::Unusable(advice) => all.advise(&file, &advice),
                Content::Ignored(reason) | Content::Unknown { reason, .. } => file.ignore(reason),
            }
        }
        all
    }

    /// Ignores a file, for a reason that is worth repeating if nothing else can be ranked.
    pub fn advise(&mut self, file: &InputFile, advice: &str) {
        file.ignore(advice);
        if !self.advice.iter().any(|earlier| earlier.contains(advice)) {
            self.advice.push(format!("{} is {advice}.", file.path));
        }
    }
}
