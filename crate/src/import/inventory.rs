//! What each file was taken for, and what is still missing.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::warning::{Warning, WarningCode};

/// A benchmark has thousands of files of one kind, so only the first paths are kept.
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
    /// Why the files cannot be shown to be of one run. Only a forced load goes on with any.
    pub conflicts: Vec<Conflict>,
}

/// A file of another suite, project or revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct RefusedFile {
    pub path: String,
    /// The `order` of the input that it came from.
    pub order: u32,
    /// A phrase that can follow "PATH is".
    pub reason: String,
}

/// Why some inputs do not belong together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Tsify)]
pub struct Conflict {
    /// The `order` of each input concerned, lowest first. A baseline has none.
    pub orders: Vec<u32>,
    /// A sentence that names the files and the cause.
    pub message: String,
    /// Of the warning that it becomes in a forced load.
    #[serde(skip)]
    code: WarningCode,
}

impl Conflict {
    pub(super) fn new(code: WarningCode, files: &[&InputFile], message: String) -> Self {
        Self { orders: files.iter().map(|file| file.order).sorted().dedup().collect(), message, code }
    }

    /// `predicate` completes "A and B".
    pub(super) fn between(code: WarningCode, a: &InputFile, b: &InputFile, predicate: &str) -> Self {
        let (a, b) = if a.order <= b.order { (a, b) } else { (b, a) };
        let subject = match a.path == b.path {
            true => format!("Two files named {}", a.path),
            false => format!("{} and {}", a.path, b.path),
        };
        Self::new(code, &[a, b], format!("{subject} {predicate}."))
    }

    pub fn warning(&self) -> Warning {
        Warning::new(self.code, self.message.clone())
    }
}

/// What a file adds to a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// Tests with their coverage, or a part of that.
    Coverage,
    Results,
    /// A program's text.
    Source,
    /// A unified diff of the fix.
    Diff,
    /// A unified diff that the code already has.
    Change,
}

/// Files that were all taken for the same thing, or all ignored for the same reason.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Finding {
    /// The format they were read as, or why they were ignored.
    pub what: String,
    pub used: bool,
    /// What they add, if they were used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<FileKind>,
    pub count: usize,
    /// The paths of the first hundred.
    pub paths: Vec<String>,
    /// The `order` of each input that has any of them.
    #[tsify(type = "number[]")]
    pub orders: BTreeSet<u32>,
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
    /// A diff that was used as the change, and not as the fix.
    Change,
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
        matches!(*self.fate.borrow(), Fate::Used | Fate::Change)
    }
}

impl Inventory {
    pub(super) fn of(files: &[Rc<InputFile>]) -> Self {
        let (mut findings, mut refused) = (IndexMap::<String, Finding, FxBuildHasher>::default(), Vec::new());
        for file in files {
            let (fate, used) = (file.fate.borrow(), file.is_used());
            let what = match &*fate {
                Fate::Used => &*file.format,
                Fate::Change => "a diff that the code already has, so the change that broke the tests",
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
                kind: if matches!(*fate, Fate::Change) {
                    Some(FileKind::Change)
                } else {
                    file.kind.filter(|_| used)
                },
                ..Finding::default()
            };
            let finding = findings.entry(what.into()).or_insert_with(first);
            finding.count += 1;
            finding.orders.insert(file.order);
            finding.paths.extend((finding.count <= PATHS_KEPT).then(|| file.path.clone()));
        }
        Self { files: findings.into_values().collect(), refused, ..Self::default() }
    }
}
