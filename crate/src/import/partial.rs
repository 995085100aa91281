//! What has been read so far.

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::coverage::FileMaps;
use super::inventory::{Found, InputFile};
use super::results::Results;
use super::shard::SharedCode;
use super::{bugsjs, gzoltar};
use crate::limits::Limit;

/// The order of the files does not matter, so two partial loads merge by concatenation.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PartialLoad {
    pub found: Vec<Found<Content>>,
    /// This and the next two are stored once, since thousands of files refer to the same entry.
    pub layouts: bugsjs::Layouts,
    pub maps: FileMaps,
    pub code: SharedCode,
    newest_shard: Option<usize>,
    cells: u64,
    tests: u64,
}

impl PartialLoad {
    /// Adds a file, checking the limits now so that a refusal comes before memory runs out.
    pub fn push(&mut self, (file, mut content): Found<Content>) -> Result<(), Limit> {
        let (tests, cells) = match &mut content {
            Content::Shard(shard) => {
                // The latest shard is not packed, which saves the work when there is only one.
                let earlier = self.newest_shard.replace(self.found.len()).map(|at| &mut self.found[at].1);
                if let Some(Content::Shard(earlier)) = earlier {
                    self.code.pack(earlier);
                }
                (shard.case.run.tests.len(), shard.case.run.cell_count())
            }
            Content::GZoltar(gzoltar::Part::Matrix { run, .. }) => (run.tests.len(), run.cell_count()),
            Content::BugsJs(bugsjs::Part::Test(counters)) => (1, counters.row.len() as u64),
            Content::Coverage(read) | Content::Results(Results { coverage: Some(read), .. }) => {
                self.maps.extend(std::mem::take(&mut read.maps));
                (read.samples.len(), read.cell_count)
            }
            _ => (0, 0),
        };
        self.tests += tests as u64;
        self.cells += cells;
        Limit::Tests.check(self.tests).and(Limit::Counts.check(self.cells))?;
        self.found.try_reserve(1)?;
        self.found.push((file, content));
        Ok(())
    }

    pub fn ignore(&mut self, path: String, reason: &str) {
        self.found.push((InputFile { path, ..InputFile::default() }.into(), Content::Ignored(reason.into())));
    }

    pub fn merge(&mut self, other: Self) -> Result<(), Limit> {
        self.layouts.extend(other.layouts);
        self.maps.extend(other.maps);
        self.code.extend(other.code);
        other.found.into_iter().try_for_each(|found| self.push(found))
    }
}
