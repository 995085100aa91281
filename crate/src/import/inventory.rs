//! What each file was taken for, and what is still missing.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::warning::WarningCode;

/// A benchmark has thousands of files of one kind; their first paths say enough.
const PATHS_KEPT: usize = 100;

/// An account of every file that was given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Inventory {
    /// The files, grouped by what became of them.
    pub files: Vec<Finding>,
    /// What has to be added before there can be a ranking, as sentences.
    pub missing: Vec<String>,
    /// The ignored files that cannot belong to this run. It is just as it would be without them.
    pub refused: Vec<RefusedFile>,
}

/// A file of another suite, project or revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct RefusedFile {
    /// Its path.
    pub path: String,
    /// That of its input.
    pub order: u32,
    /// A phrase that can follow "PATH is".
    pub reason: String,
}

/// What a file adds to a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// Tests with their coverage, or a part of that.
    Coverage,
    /// Outcomes.
    Results,
    /// A program's text.
    Source,
    /// A unified diff.
    Diff,
}

/// Files that were all taken for the same thing, or all ignored for the same reason.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Finding {
    /// The format they were read as, or why they were ignored.
    pub what: String,
    /// Whether they were used.
    pub used: bool,
    /// What they add, if they were used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<FileKind>,
    /// How many there are.
    pub count: usize,
    /// The paths of the first hundred.
    pub paths: Vec<String>,
}

/// An unpacked file. It counts as used unless some step of the load ignores or refuses it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct InputFile {
    pub path: String,
    /// Where files disagree, the higher order wins.
    pub order: u32,
    pub format: Cow<'static, str>,
    pub kind: Option<FileKind>,
    pub fate: RefCell<Fate>,
}

/// Each reason is a phrase that can follow "PATH is".
#[derive(Debug, Default, Serialize, Deserialize)]
pub enum Fate {
    #[default]
    Used,
    Ignored(String),
    /// With the code of the warning that names it, if it deserves one.
    Refused(String, Option<WarningCode>),
}

/// A file and what it holds.
pub type Found<T> = (Rc<InputFile>, T);

impl InputFile {
    pub fn ignore(&self, reason: impl Into<String>) {
        self.fate.replace(Fate::Ignored(reason.into()));
    }

    pub fn refuse(&self, reason: impl Into<String>, warning: Option<WarningCode>) {
        self.fate.replace(Fate::Refused(reason.into(), warning));
    }

    pub fn is_used(&self) -> bool {
        matches!(*self.fate.borrow(), Fate::Used)
    }
}

impl Inventory {
    pub(super) fn of(files: &[Rc<InputFile>]) -> Self {
        let (mut findings, mut refused) = (IndexMap::<String, Finding, FxBuildHasher>::default(), Vec::new());
        for file in files {
            let (fate, used) = (file.fate.borrow(), file.is_used());
            let what = match &*fate {
                Fate::Used => &*file.format,
                Fate::Ignored(reason) => reason,
                Fate::Refused(reason, _) => {
                    refused.push(RefusedFile {
                        path: file.path.clone(),
                        order: file.order,
                        reason: reason.clone(),
                    });
                    reason
                }
            };
            let first = || Finding {
                what: what.into(),
                used,
                kind: file.kind.filter(|_| used),
                ..Finding::default()
            };
            let finding = findings.entry(what.into()).or_insert_with(first);
            finding.count += 1;
            finding.paths.extend((finding.count <= PATHS_KEPT).then(|| file.path.clone()));
        }
        Self { files: findings.into_values().collect(), missing: Vec::new(), refused }
    }
}
