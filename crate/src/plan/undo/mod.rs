//! Undoes parts of the change, down to the fewest lines that make the failing tests pass.

mod hunks;
mod parts;

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::checks::check;
use super::lab::{Lab, Until};
use super::minimise::{Subset, minimise};
use super::protocol::{Alteration, Attempt, Way};
use super::reach::is_recorded;
use super::scene::Scene;
use super::trial::Tried;
use super::verdicts::Verdicts;
use crate::case::{Change, Obstacle, Span, Trial};
use hunks::{File, Hunk, describe, joined, texts_without};
use parts::{Part, is_for_tests, is_prose, parts_of};

/// Sets of hunks that are tried before a search by halves, if undoing everything helps, and in all.
const BEFORE_SEARCH: usize = 3;
const MOST_SETS: usize = 14;
const MOST_SEARCHES: usize = 3;

pub async fn search(lab: &Lab, scene: &Scene, suspects: &[Span], until: Until) {
    let Some(change) = lab.analysis().case().change.clone() else { return };
    let files = lab.setup.texts.iter().map(|(path, text)| File::new(path, text)).collect_vec();
    let parts = parts_of(lab, scene, &change, &files, suspects);
    let first = lab.trial_count();
    while !parts.is_empty() {
        lab.activity.set("Undoing parts of the change");
        let way = scene.loading_way(lab).await;
        let search = Search {
            lab,
            scene,
            change: &change,
            way,
            until,
            blamed: RefCell::default(),
            results: RefCell::default(),
        };
        if search.run(&parts).await == Trust::Misled {
            scene.reloads.set(Some(false));
            scene.drop_trials(lab, first);
        } else if way == Way::Fresh || scene.still_shows(lab, scene.attempt(way), first).await {
            return;
        }
    }
}

#[derive(PartialEq)]
enum Trust {
    Sound,
    /// A fresh process has contradicted the live one.
    Misled,
}

struct Search<'a> {
    lab: &'a Lab,
    scene: &'a Scene,
    change: &'a Change,
    way: Way,
    until: Until,
    /// The hunks at which the searches so far have ended.
    blamed: RefCell<Vec<Hunk<'a>>>,
    results: RefCell<FxHashMap<Vec<Hunk<'a>>, Rc<Verdicts>>>,
}

fn hunks_of<'a>(parts: &[Part<'a>]) -> Vec<Hunk<'a>> {
    parts.iter().map(|part| part.hunk.clone()).collect()
}

fn those<'a>(parts: &[Part<'a>], holds: impl Fn(&Part<'a>) -> bool) -> Vec<Part<'a>> {
    parts.iter().filter(|part| holds(part)).cloned().collect()
}

/// Each function's hunks together, since they often depend on each other, and then its likeliest alone.
fn likely_sets<'a>(parts: &[Part<'a>]) -> Vec<Vec<Part<'a>>> {
    let likely = those(parts, |part| part.may_be_reached);
    let groups = likely.iter().map(|part| (part.hunk.file, part.group)).unique().take(MOST_SETS);
    let with_singles = |group: Vec<Part<'a>>| {
        let singles = group
            .iter()
            .take(if group.len() > 1 { 2 } else { 0 })
            .map(|part| vec![part.clone()])
            .collect_vec();
        [group].into_iter().chain(singles)
    };
    let mut sets = groups
        .map(|key| those(&likely, |part| (part.hunk.file, part.group) == key))
        .flat_map(with_singles)
        .collect_vec();
    let first_file = those(&likely, |part| part.hunk.file == likely[0].hunk.file);
    if !first_file.iter().map(|part| part.group).all_equal() {
        sets.insert(BEFORE_SEARCH.min(sets.len()), first_file);
    }
    sets.truncate(MOST_SETS);
    sets
}

impl<'a> Search<'a> {
    async fn run(&self, all: &[Part<'a>]) -> Trust {
        let (code, test_code): (Vec<_>, Vec<_>) = all.iter().cloned().partition(|part| !part.is_test_code);
        let without_code = self.undo(&hunks_of(&code)).await;
        // What never ran can't matter. If the old code fails to load, it is not known what would run.
        let loaded = without_code.as_ref().filter(|verdicts| self.has_run(verdicts));
        let served = those(&code, |part| loaded.is_none_or(|it| it.has_served(part.hunk.file.path)));
        let sets = likely_sets(&served);

        if let Some(verdicts) = without_code.as_ref().filter(|verdicts| self.helps(verdicts)) {
            self.keep_whole(&hunks_of(&served), verdicts, |_| {});
            let (early, late) = sets.split_at(BEFORE_SEARCH.min(sets.len()));
            self.try_sets(early).await;
            self.search_by_halves(&served).await;
            self.try_sets(late).await;
            return Trust::Sound;
        }
        // In fresh processes each set takes long, and the edits need the time more.
        self.try_sets(
            &sets[..sets.len().min(if self.way == Way::Fresh { BEFORE_SEARCH } else { MOST_SETS })],
        )
        .await;
        if !self.blamed.borrow().is_empty() {
            return Trust::Sound;
        }
        for parts in [&test_code, &[served, test_code.clone()].concat()] {
            if let Some(verdicts) = self.undo(&hunks_of(parts)).await.filter(|verdicts| self.helps(verdicts))
            {
                self.cut_down(&those(parts, |part| verdicts.has_served(part.hunk.file.path))).await;
                return Trust::Sound;
            }
        }
        self.clear_change(&code).await
    }

    /// The change is cleared only by a fresh run of the samples' whole file that fails just as it was recorded.
    async fn clear_change(&self, code: &[Part<'a>]) -> Trust {
        let (lab, scene, hunks) = (self.lab, self.scene, hunks_of(code));
        if hunks.is_empty() {
            return Trust::Sound;
        }
        let files =
            scene.company.iter().map(|test| super::protocol::Chosen::whole(&test.file)).unique().collect();
        let attempt = Attempt::new(scene.runner, Way::Fresh, files);
        let verdicts = lab.run(attempt.with(Alteration::Texts { texts: texts_without(&hunks) })).await;
        if self.helps(&verdicts) {
            return if self.way == Way::Fresh { Trust::Sound } else { Trust::Misled };
        }
        if !scene.shows_in(lab, &verdicts) || scene.failing.iter().any(|&test| verdicts.passed(test)) {
            return Trust::Sound;
        }

        let analysis = lab.analysis();
        let is_missed = |path: &str| !verdicts.has_served(path);
        let has_run_in_suite = |path: &str| {
            let whole_file = Span { end_line: u32::MAX, ..Span::at(path, (1, 0)) };
            super::reach::reaching(&analysis, &whole_file)
                .failing
                .iter()
                .any(|test| scene.samples.contains(test))
        };
        let undone = hunks.iter().map(|hunk| hunk.file.path).unique().collect_vec();
        let built = undone
            .iter()
            .filter(|path| is_missed(path) && has_run_in_suite(path))
            .map(|&path| path.into())
            .collect_vec();
        if !built.is_empty() {
            lab.note(Obstacle::Built { files: built });
            return Trust::Sound;
        }
        // A recorded file that these tests do not load can't matter to them. Any other may be read by a tool.
        let may_matter = |file: &&crate::case::ChangedFile| {
            let path = file.path.as_str();
            let is_unused = is_recorded(&analysis, path) && !has_run_in_suite(path);
            let is_of_other_tests =
                lab.suite.by_file.contains_key(path) && scene.company.iter().all(|test| test.file != path);
            let is_same_code = !file.is_new
                && is_recorded(&analysis, path)
                && !undone.contains(&path)
                && lab.setup.texts.contains_key(path);
            is_missed(path) && !(is_prose(path) || is_unused || is_of_other_tests || is_same_code)
        };
        let not_undone = self.change.files.iter().filter(may_matter).map(|file| file.path.clone());
        let not_undone = not_undone.sorted_by_key(|path| is_for_tests(lab, path)).collect_vec();
        self.keep_whole(&hunks, &verdicts, |tried| {
            let alike = scene.failing.iter().filter(|&&test| verdicts.fails_as_recorded(&lab.suite, test));
            tried.outcomes.extend(alike.map(|&test| (test, false)));
            (tried.trial.unconfirmed, tried.trial.not_undone) = (false, not_undone);
        });
        Trust::Sound
    }

    fn is_done(&self) -> bool {
        let is_repair =
            |it: &Tried| it.trial.kind == "undo" && it.is_promising(&self.lab.suite, &self.scene.failing);
        !self.lab.has_time(self.until) || !self.lab.trials_where(is_repair).is_empty()
    }

    /// An undo may pass the failing tests by wrecking the code, as when they expect it to throw. Then the search is
    /// made again without those hunks, or else without their files.
    async fn search_by_halves(&self, parts: &[Part<'a>]) {
        'searches: for _ in 0..MOST_SEARCHES {
            let blamed = self.blamed.borrow().clone();
            let without_hunks = those(parts, |part| !blamed.contains(&part.hunk));
            let without_files = those(parts, |part| blamed.iter().all(|hunk| hunk.file != part.hunk.file));
            for rest in [without_hunks, without_files] {
                if !self.is_done() && self.undo(&hunks_of(&rest)).await.is_some_and(|it| self.helps(&it)) {
                    self.cut_down(&rest).await;
                    continue 'searches;
                }
            }
            return;
        }
    }

    async fn try_sets(&self, sets: &[Vec<Part<'a>>]) {
        for parts in sets {
            if self.is_done() || parts.iter().any(|part| self.blamed.borrow().contains(&part.hunk)) {
                continue;
            }
            match self.undo(&hunks_of(parts)).await {
                Some(verdicts) if self.helps(&verdicts) => self.cut_down(parts).await,
                Some(verdicts) if self.has_run(&verdicts) => drop(self.keep(&hunks_of(parts), &verdicts)),
                _ => {}
            }
        }
    }

    /// Cuts hunks that help down to the fewest, and then those to the fewest lines.
    async fn cut_down(&self, parts: &[Part<'a>]) {
        let (lab, all) = (self.lab, hunks_of(parts));
        let go_on = || lab.has_time(self.until);
        let mended =
            self.undo(&all).await.map(|verdicts| self.scene.mended_in(&verdicts)).unwrap_or_default();
        let still_helps = async |hunks: &[Hunk<'a>]| {
            self.undo(hunks).await.is_some_and(|verdicts| mended.iter().all(|&test| verdicts.passed(test)))
        };
        let hunks = minimise(&all, still_helps, go_on).await;
        self.blamed.borrow_mut().extend(hunks.items.clone());
        let lines = hunks.items.iter().flat_map(Hunk::single_lines).collect_vec();
        let fewest = match hunks.is_minimal && (lines == hunks.items || go_on()) && still_helps(&lines).await
        {
            true => minimise(&lines, still_helps, go_on).await,
            false => Subset { items: hunks.items.clone(), is_minimal: false },
        };

        // The lines that were left out may be there for other tests. Whole hunks, then whole functions, keep them.
        let groups = those(parts, |part| hunks.items.contains(&part.hunk));
        let functions = those(parts, |part| {
            groups.iter().any(|it| (it.hunk.file, it.group) == (part.hunk.file, part.group))
        });
        let widths = [fewest.items, hunks.items, hunks_of(&functions)]
            .into_iter()
            .unique_by(|hunks| texts_without(hunks));
        for (width, hunks) in widths.enumerate() {
            let Some(index) = self.undo(&hunks).await.and_then(|verdicts| self.keep(&hunks, &verdicts))
            else {
                return;
            };
            lab.trials.borrow_mut()[index].trial.minimal = width == 0 && fewest.is_minimal;
            check(lab, self.scene, &[index], lab.share(0.3, 0.0)).await;
            if lab.tried(index).broken(&lab.suite).is_empty() || !go_on() {
                return;
            }
        }
    }

    fn helps(&self, verdicts: &Verdicts) -> bool {
        !verdicts.report.served.is_empty() && !self.scene.mended_in(verdicts).is_empty()
    }

    /// Code that does not even load says nothing about the failure.
    fn has_run(&self, verdicts: &Verdicts) -> bool {
        !verdicts.report.served.is_empty()
            && !verdicts.is_void()
            && self.scene.samples.iter().any(|&test| verdicts.ran(test))
    }

    /// Gives nothing if there is nothing to undo.
    async fn undo(&self, hunks: &[Hunk<'a>]) -> Option<Rc<Verdicts>> {
        let key = joined(hunks);
        if hunks.is_empty() || self.results.borrow().contains_key(&key) {
            return self.results.borrow().get(&key).cloned();
        }
        let attempt = self.scene.attempt(self.way).with(Alteration::Texts { texts: texts_without(hunks) });
        let verdicts = Rc::new(self.lab.run(attempt.within(self.scene.usual)).await);
        if self.has_run(&verdicts) {
            self.lab.count();
        }
        self.results.borrow_mut().insert(key, verdicts.clone());
        Some(verdicts)
    }

    /// Keeps the trial, which was counted when it ran.
    fn keep(&self, hunks: &[Hunk<'a>], verdicts: &Verdicts) -> Option<usize> {
        let served =
            joined(&hunks.iter().filter(|hunk| verdicts.has_served(hunk.file.path)).cloned().collect_vec());
        served.first()?;
        let places = served.iter().map(Hunk::place).collect();
        let trial = Trial { kind: "undo".into(), places, text: describe(&served), ..Trial::default() };
        let ran = self.scene.samples.iter().copied().filter(|&test| verdicts.ran(test)).collect_vec();
        let tried = Tried::new(trial, Some(Alteration::Texts { texts: texts_without(&served) }))
            .noting(&ran, verdicts);
        let may_repair = !served.iter().any(|hunk| is_for_tests(self.lab, hunk.file.path));
        self.lab.trials.borrow_mut().push(Tried { may_repair, ..tried });
        Some(self.lab.trial_count() - 1)
    }

    fn keep_whole(&self, hunks: &[Hunk<'a>], verdicts: &Verdicts, finish: impl FnOnce(&mut Tried)) {
        let Some(index) = self.keep(hunks, verdicts) else { return };
        let tried = &mut self.lab.trials.borrow_mut()[index];
        (tried.trial.kind, tried.trial.text) = ("undo-all".into(), "With the whole change undone".into());
        (tried.alteration, tried.may_repair) = (None, false);
        finish(tried);
    }
}
