//! Completes a run of some tests with the other tests of an earlier run, whose code has since been edited.

use enum_map::EnumMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::joiner::{self, Ids, Joiner};
use crate::case::Case;
use crate::run::LayerKind::{self, Functions, Statements};
use crate::run::{Element, ElementId, ElementKind, KeyedTests, Outcome, PerRow, Run};
use crate::source::function_names::is_anonymous;
use crate::warning::WarningCode::{self, *};

/// These are about the project rather than about the failures, so running some tests again does not end them.
const LASTING: [WarningCode; 6] =
    [NotInstrumented, NotRecorded, OutsideProject, UnrecordedProcess, ConcurrentTests, TruncatedTraces];

/// Adds the earlier tests that `fresh` did not run, except those of `replaced_files`, and marks them as carried.
/// They must not have run the code that was edited.
pub fn carry_over(mut fresh: Case, earlier: &Run, replaced_files: &[String]) -> Case {
    let mut elements = EnumMap::from_fn(|kind| std::mem::take(&mut fresh.run.layers[kind].elements));
    let own_ids = Ids::from_fn(|kind| (0..elements[kind].len() as ElementId).map(Some).collect());
    let earlier_ids = match_elements(earlier, &fresh.run, &mut elements);
    let kept_tests = tests_in_order(&fresh.run, earlier, replaced_files);
    let (first_carried, first_earlier_row) = (fresh.run.tests.len(), fresh.run.shared_names.len());

    let mut old = earlier.clone();
    old.warnings
        .retain(|it| LASTING.contains(&it.code) && fresh.run.warnings.iter().all(|new| new.code != it.code));
    let mut sources = std::mem::take(&mut old.sources);
    sources.append(&mut fresh.run.sources);
    let mut joiner = Joiner::new(
        fresh.run.stacks.is_some() && old.stacks.is_some(),
        fresh.run.call_sets.is_some() && old.call_sets.is_some(),
    );
    joiner.append(fresh, &own_ids);
    joiner.append(old.into(), &earlier_ids);
    let mut case = joiner.finish(elements);
    case.run.sources = sources;
    for test in &mut case.run.tests[first_carried..] {
        test.carried = test.outcome != Outcome::Skipped;
    }
    let shared = shared_rows(&mut case.run, &kept_tests, first_earlier_row);
    joiner::keep(&mut case, &PerRow { tests: kept_tests, shared });
    case
}

/// Positions among the fresh tests followed by the earlier ones, in the order in which a whole run would have them.
fn tests_in_order(fresh: &Run, earlier: &Run, replaced_files: &[String]) -> Vec<usize> {
    let keys = KeyedTests::of(&fresh.tests).keys;
    let mut unplaced: FxHashMap<_, _> = keys.iter().zip(0..).collect();
    let mut whole_files: FxHashMap<_, _> =
        replaced_files.iter().map(|file| (Some(file), Vec::new())).collect();
    for (id, key) in keys.iter().enumerate() {
        if let Some(ids) = whole_files.get_mut(&key.file.as_ref()) {
            ids.push(id);
            unplaced.remove(key);
        }
    }
    let (earlier_keys, mut order) = (KeyedTests::of(&earlier.tests).keys, Vec::new());
    for (carried, key) in (keys.len()..).zip(&earlier_keys) {
        match whole_files.get_mut(&key.file.as_ref()) {
            Some(ids) => order.append(ids),
            // A runner lists the tests that a filter left out as skipped.
            None => order.push(
                unplaced
                    .remove(key)
                    .filter(|&id| fresh.tests[id].outcome != Outcome::Skipped)
                    .unwrap_or(carried),
            ),
        }
    }
    order.extend(unplaced.into_values().chain(whole_files.into_values().flatten()).sorted_unstable());
    order
}

/// The shared rows to keep. An earlier row that counts for no test, such as module loading, joins its fresh
/// namesake, so that rows do not pile up from round to round.
fn shared_rows(run: &mut Run, kept_tests: &[usize], first_earlier: usize) -> Vec<usize> {
    let rows_of = |test: usize| run.tests[test].shared.iter().map(|&row| row as usize);
    let needed: FxHashSet<_> = kept_tests.iter().copied().flat_map(rows_of).collect();
    let charged: FxHashSet<_> = (0..run.tests.len()).flat_map(rows_of).collect();
    let (mut kept, mut outside) = (Vec::new(), FxHashMap::<&String, usize>::default());
    for (row, name) in run.shared_names.iter().enumerate() {
        match outside.get(name).filter(|_| row >= first_earlier && !charged.contains(&row)) {
            Some(&namesake) => {
                for rows in
                    run.layers.values_mut().map(|it| &mut it.matrix.shared).filter(|it| !it.is_empty())
                {
                    let more = rows[row].minus(&rows[namesake]);
                    rows[namesake] = more.iter().chain(rows[namesake].iter()).collect();
                }
            }
            None if charged.contains(&row) => kept.extend(needed.contains(&row).then_some(row)),
            None => {
                outside.insert(name, row);
                kept.push(row);
            }
        }
    }
    kept
}

/// Finds each earlier element among the fresh `elements`, and adds those of files that the fresh run did not load.
fn match_elements(earlier: &Run, fresh: &Run, elements: &mut EnumMap<LayerKind, Vec<Element>>) -> Ids {
    let listed = elements.values().flatten().map(Element::path).dedup();
    let loaded: FxHashSet<_> =
        listed.chain(fresh.sources.keys().map(String::as_str)).map(String::from).collect();
    let mut ids = Ids::default();
    for (kind, layer) in &earlier.layers {
        ids[kind] = vec![None; layer.elements.len()];
        let (old, new) =
            (Family::all(kind, &layer.elements, earlier), Family::all(kind, &elements[kind], fresh));
        // An outer function starts before those inside it, so its id is known by the time theirs are needed.
        for (family, members) in old.into_iter().sorted_unstable_by_key(|(_, members)| members[0].start) {
            let parent = family.parent.map(|id| ids[Functions][id as usize]);
            if let Some(today) =
                new.get(&Family { parent: parent.flatten(), ..family }).filter(|_| parent != Some(None))
            {
                pair(&members, today, &mut ids[kind]);
            }
        }
        let unloaded =
            layer.elements.iter().enumerate().filter(|(_, it)| !loaded.contains(it.path())).collect_vec();
        for (&(id, _), new_id) in unloaded.iter().zip(elements[kind].len() as ElementId..) {
            ids[kind][id] = Some(new_id);
        }
        let moved = |(_, it): (_, &Element)| Element {
            parent: it.parent.and_then(|id| ids[Functions][id as usize]),
            ..it.clone()
        };
        elements[kind].extend(unloaded.into_iter().map(moved));
    }
    ids
}

/// What elements have in common that an edit elsewhere leaves as it is.
#[derive(PartialEq, Eq, Hash)]
struct Family<'a> {
    path: &'a str,
    parent: Option<ElementId>,
    kind: Option<ElementKind>,
    name: &'a str,
}

struct Member<'a> {
    id: ElementId,
    start: Option<(u32, i32)>,
    /// The line on which it starts.
    text: &'a str,
}

impl<'a> Family<'a> {
    fn all(layer: LayerKind, elements: &'a [Element], run: &'a Run) -> FxHashMap<Self, Vec<Member<'a>>> {
        let (mut families, mut lines) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (id, element) in (0..).zip(elements) {
            let (path, Element { parent, kind, line, .. }) = (element.path(), element);
            let lines: &Vec<_> = lines
                .entry(path)
                .or_insert_with(|| run.sources.get(path).into_iter().flat_map(|it| it.lines()).collect());
            let text =
                line.and_then(|line| lines.get((line as usize).checked_sub(1)?)).map_or("", |it| it.trim());
            let name = if layer == Statements || is_anonymous(&element.name) { "" } else { &element.name };
            let family = Self { path, parent: *parent, kind: *kind, name };
            families.entry(family).or_default().push(Member { id, start: element.start(), text });
        }
        families
    }
}

/// By their order if there are as many as before, and otherwise by the text of their lines.
fn pair(earlier: &[Member<'_>], today: &[Member<'_>], ids: &mut [Option<ElementId>]) {
    let text =
        |member: &Member<'_>| if earlier.len() == today.len() { String::new() } else { member.text.into() };
    let mut unpaired = today.iter().rev().map(|it| (text(it), it.id)).into_group_map();
    for member in earlier {
        ids[member.id as usize] = unpaired.get_mut(&text(member)).and_then(Vec::pop);
    }
}
