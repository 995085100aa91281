//! What each file was taken for, and what is still missing.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A benchmark has thousands of files of one kind; their first paths say enough.
const PATHS_KEPT: usize = 100;

/// An account of every file that was given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Inventory {
    /// The files, grouped by what became of them.
    pub files: Vec<Finding>,
    /// What has to be added before there can be a ranking, as sentences.
    pub missing: Vec<String>,
}

/// Files that were all taken for the same thing, or all ignored for the same reason.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Finding {
    /// The format they were read as, or why they were ignored.
    pub what: String,
    /// Whether they were used.
    pub used: bool,
    /// How many there are.
    pub count: usize,
    /// The paths of the first hundred.
    pub paths: Vec<String>,
}

/// An unpacked file. It counts as used unless some step of the load ignores it.
#[derive(Debug, Serialize, Deserialize)]
pub struct InputFile {
    pub path: String,
    pub format: Cow<'static, str>,
    ignored_as: RefCell<Option<String>>,
}

/// A file and what it holds.
pub type Found<T> = (Rc<InputFile>, T);

impl InputFile {
    pub fn new(path: String, format: &'static str) -> Rc<Self> {
        Rc::new(Self { path, format: format.into(), ignored_as: RefCell::default() })
    }

    /// The reason is a phrase that can follow "PATH is".
    pub fn ignore(&self, reason: impl Into<String>) {
        self.ignored_as.replace(Some(reason.into()));
    }

    pub fn keep(&self) {
        self.ignored_as.take();
    }
}

impl Inventory {
    pub(super) fn of(files: &[Rc<InputFile>]) -> Self {
        let mut findings: IndexMap<String, Finding, FxBuildHasher> = IndexMap::default();
        for file in files {
            let reason = file.ignored_as.borrow();
            let what = reason.as_deref().unwrap_or(&file.format);
            let first = || Finding { what: what.into(), used: reason.is_none(), ..Finding::default() };
            let finding = findings.entry(what.into()).or_insert_with(first);
            finding.count += 1;
            finding.paths.extend((finding.count <= PATHS_KEPT).then(|| file.path.clone()));
        }
        Self { files: findings.into_values().collect(), missing: Vec::new() }
    }
}
