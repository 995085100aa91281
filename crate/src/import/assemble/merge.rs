//! Joins runs of the same code, such as CI shards, into one.

use std::collections::BTreeMap;
use std::rc::Rc;

use enum_map::EnumMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::code::revisions;
use super::joiner::{Ids, Joiner};
use crate::case::Case;
use crate::import::inventory::{Conflict, InputFile};
use crate::import::shard::{Part, Shard, SharedCode};
use crate::import::union::{Repeats, Union};
use crate::import::warnings;
use crate::limits::Limit;
use crate::run::ElementId;
use crate::run::LayerKind::{self, Functions, Statements};
use crate::warning::{Warning, WarningCode};

#[derive(Default)]
struct Merger {
    has_statements: bool,
    /// What has not been merged yet.
    code: SharedCode,
    /// The merged ids of each part that has been.
    part_ids: FxHashMap<u64, Vec<ElementId>>,
    unions: EnumMap<LayerKind, Union>,
    sources: BTreeMap<String, String>,
    /// Files whose text or functions differ between the runs.
    changed: Vec<String>,
}

/// Merges packed shards, whose tests keep their order. Data that only some have is left out, since its absence
/// would read as zero. `files` has the file of each shard.
#[inline(never)]
pub fn all(
    shards: Vec<Shard>,
    files: &[Rc<InputFile>],
    code: SharedCode,
) -> Result<(Case, Option<Conflict>), Limit> {
    let mut left_out = Vec::new();
    let mut is_in_all = |kind, has: fn(&Shard) -> bool| {
        let is_in_all = shards.iter().all(|shard| has(shard) || shard.case.run.tests.is_empty());
        let is_in_any = shards.iter().any(has);
        left_out.extend((is_in_any && !is_in_all).then_some(kind));
        is_in_all && is_in_any
    };
    let has_statements = is_in_all("statements", |shard| shard.parts.iter().any(|it| it.kind == Statements));
    let has_stacks = is_in_all("call stacks", |shard| shard.case.run.stacks.is_some());
    let has_calls = is_in_all("calls", |shard| shard.case.run.call_sets.is_some());

    let mut joiner = Joiner::new(has_stacks, has_calls);
    let mut merger = Merger { has_statements, code, ..Merger::default() };
    let mut conflict = None;
    for (Shard { case, parts, sources }, file) in shards.into_iter().zip(files) {
        joiner.append(case, &merger.add_elements(&parts)?);
        merger.add_sources(&sources);
        if conflict.is_none() && !merger.changed.is_empty() {
            conflict = Some(revisions(&files[0], file, &merger.changed.iter().unique().collect_vec()));
        }
    }
    let run = &mut joiner.case.run;
    if !left_out.is_empty() {
        let message = format!(
            "Only some of the merged runs have {}, so those are left out. Record all with the same options.",
            left_out.join(" and ")
        );
        run.warnings.push(Warning::new(WarningCode::PartialMerge, message));
    }
    (run.sources, run.warnings) = (merger.sources, warnings::summarised(std::mem::take(&mut run.warnings)));
    Ok((joiner.finish(merger.unions.map(|_, union| union.elements)), conflict))
}

impl Merger {
    fn add_sources(&mut self, fingerprints: &[u64]) {
        for (path, text) in
            fingerprints.iter().filter_map(|fingerprint| self.code.sources.remove(fingerprint))
        {
            match self.sources.get(&path) {
                Some(known) => self.changed.extend((!known.lines().eq(text.lines())).then_some(path)),
                None => drop(self.sources.insert(path, text)),
            }
        }
    }

    fn add_elements(&mut self, parts: &[Part]) -> Result<Ids, Limit> {
        let (mut ids, mut added) = (Ids::default(), Vec::new());
        let known_functions = self.unions[Functions].elements.len();
        // A shard's code may simply have no branches or declarations, so those are kept if statements are.
        for part in parts.iter().filter(|part| part.kind == Functions || self.has_statements) {
            if let Some(elements) = self.code.elements.remove(&part.fingerprint) {
                let (known, union) = (self.unions[part.kind].elements.len(), &mut self.unions[part.kind]);
                self.part_ids.insert(part.fingerprint, union.add(part.kind, elements, Repeats::Distinct)?);
                added.push((part, known..union.elements.len()));
            }
            ids[part.kind].extend(self.part_ids[&part.fingerprint].iter().copied().map(Some));
        }
        for (part, range) in added {
            for parent in self.unions[part.kind].elements[range].iter_mut().map(|it| &mut it.parent) {
                *parent = parent.and_then(|id| ids[Functions][(id + part.first_parent) as usize]);
            }
        }
        // Shards may list different files, but a file that both gains and loses functions has changed.
        let (old, new) = self.unions[Functions].elements.split_at(known_functions);
        let listed: FxHashSet<_> = ids[Functions].iter().flatten().collect();
        let lost = (0..).zip(old).filter(|(id, function)| function.column.is_some() && !listed.contains(id));
        let with_lost: FxHashSet<_> = lost.map(|(_, function)| function.path()).collect();
        let with_new = new.iter().map(|function| function.path()).dedup();
        self.changed.extend(with_new.filter(|path| with_lost.contains(path)).map(String::from));
        Ok(ids)
    }
}
