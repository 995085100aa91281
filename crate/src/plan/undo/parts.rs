//! Sorts the hunks of the change by how likely each is to have caused a failure.

use itertools::Itertools;

use super::hunks::{File, Hunk};
use crate::case::{Change, Span};
use crate::plan::lab::Lab;
use crate::plan::reach::{elements_at, is_recorded, reaching, shares_lines};
use crate::plan::scene::Scene;
use crate::run::LayerKind::{Functions, Statements};
use crate::source::comments::CommentRemover;
use crate::source::file_kinds::{is_script, lists_packages};
use crate::source::paths::{extension, is_one_of};
use crate::source::test_code::is_test_code;

/// A function longer than this was hardly changed as a whole.
const LONGEST_GROUP: u32 = 150;
/// Only so many hunks are held against the coverage, which takes a pass over the tests for each.
const MOST_LOOKED_UP: usize = 300;

/// A hunk with what the run says about it.
#[derive(Clone)]
pub struct Part<'a> {
    pub hunk: Hunk<'a>,
    /// Whether its file has tests or is there for them, as a snapshot or a helper is.
    pub is_test_code: bool,
    /// Whether the failing tests ran or read it, or the run can't tell.
    pub may_be_reached: bool,
    /// The first line of its function, or of its statement at the top level.
    pub group: u32,
}

pub fn is_prose(path: &str) -> bool {
    is_one_of(extension(path), "md markdown rst adoc")
}

pub fn is_for_tests(lab: &Lab, path: &str) -> bool {
    !is_recorded(&lab.analysis(), path)
        && (lab.suite.by_file.contains_key(path) || is_test_code(path) || extension(path) == "snap")
}

fn is_only_comments(hunk: &Hunk<'_>) -> bool {
    let has_no_code = |line: &str| {
        // The hunk may begin inside a block comment.
        let is_inside =
            matches!(line.split_whitespace().next(), Some("*" | "*/")) && !line.trim().contains(';');
        is_inside || CommentRemover::default().code_of(line).trim().is_empty()
    };
    is_script(hunk.file.path) && hunk.removed.iter().copied().chain(hunk.today()).all(has_no_code)
}

/// Likeliest first. A new file stays as it is, since undoing the hunks that use it is enough. So does a list of
/// packages, which has been acted on long before a test runs.
pub fn parts_of<'a>(
    lab: &Lab,
    scene: &Scene,
    change: &'a Change,
    files: &'a [File<'a>],
    suspects: &[Span],
) -> Vec<Part<'a>> {
    let changed = change.files.iter().filter(|file| !file.is_new && !lists_packages(&file.path));
    let hunks = changed
        .filter_map(|changed| Some((changed, files.iter().find(|file| file.path == changed.path)?)))
        .flat_map(|(changed, file)| {
            changed.hunks.iter().map(move |lines| Hunk {
                file,
                line: lines.line.max(1) as usize,
                added: lines.added as usize,
                removed: lines.removed.iter().map(String::as_str).collect(),
            })
        });
    let rank = |hunk: &Hunk<'_>| {
        let place = hunk.place();
        suspects.iter().position(|suspect| shares_lines(suspect, &place)).unwrap_or(suspects.len())
    };
    let ranked =
        hunks.filter(|hunk| !is_only_comments(hunk)).map(|hunk| (rank(&hunk), hunk)).sorted_by_key(|it| it.0);

    let analysis = lab.analysis();
    let describe = |(index, (rank, hunk)): (usize, (usize, Hunk<'a>))| {
        let place = hunk.place();
        let is_known = index < MOST_LOOKED_UP && is_recorded(&analysis, &place.file);
        let around = [Functions, Statements]
            .into_iter()
            .filter(|_| is_known)
            .flat_map(|layer| elements_at(&analysis, layer, &place));
        let group = around
            .map(|(_, span)| span)
            .find(|span| span.end_line - span.line < LONGEST_GROUP)
            .map_or(place.line, |span| span.line);
        let covering = is_known.then(|| reaching(&analysis, &place));
        let is_reached =
            covering.as_ref().is_some_and(|it| it.failing.iter().any(|test| scene.samples.contains(test)));
        let may_be_reached = is_reached || covering.is_none_or(|it| it.at_load);
        (
            (rank, !is_reached),
            Part { is_test_code: is_for_tests(lab, &place.file), hunk, may_be_reached, group },
        )
    };
    ranked.enumerate().map(describe).sorted_by_key(|it| it.0).map(|(_, part)| part).collect()
}
