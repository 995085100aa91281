//! The places at which a diff changes code.

use itertools::Itertools;

use super::locate::{EditPosition, SourceFile};
use crate::source::comments::CommentRemover;
use crate::source::diff::{DiffLine, FileDiff, Hunk};

/// Bounds the search for what a removed line became.
const LINES_COMPARED: usize = 50;

pub struct Edit {
    pub position: EditPosition,
    /// The first and last column that changed, where the line holds more than one function.
    pub columns: Option<[i32; 2]>,
}

/// Each removed line, and each run of added lines that has no removed line beside it.
///
/// Where a run has statements or the source, only changes to code count. A run with neither is read line by line,
/// as the studies of BugsJS did.
pub fn of(diff: &FileDiff, file: &SourceFile<'_>) -> Vec<Edit> {
    let is_detailed = file.text.is_some() || file.has_statements();
    let before_line = comment_states(file.text.unwrap_or_default());
    let mut edits = Vec::new();
    for hunk in &diff.hunks {
        let start = before_line.get(hunk.old_offset as usize).filter(|_| file.text.is_some());
        let mut old = start.copied().unwrap_or_else(|| guessed_state(hunk));
        let (mut new, mut before) = (old, hunk.old_offset);
        for block in hunk.lines.chunk_by(|a, b| a.is_context() == b.is_context()) {
            let code =
                |remover: &mut CommentRemover, number: fn(&DiffLine) -> Option<u32>| -> Vec<(u32, String)> {
                    let lines =
                        block.iter().filter_map(|line| Some((number(line)?, remover.code_of(&line.text))));
                    lines.filter(|(_, code)| !is_detailed || !code.trim().is_empty()).collect()
                };
            let (removed, added) = (code(&mut old, |line| line.old), code(&mut new, |line| line.new));
            let is_same = removed.iter().map(|it| it.1.trim()).eq(added.iter().map(|it| it.1.trim()));
            if !(block[0].is_context() || is_detailed && is_same) {
                edits.extend(
                    removed
                        .is_empty()
                        .then_some(Edit { position: EditPosition::After(before), columns: None }),
                );
                edits.extend(removed.iter().map(|(line, code)| Edit {
                    position: EditPosition::Line(*line),
                    columns: (is_detailed && is_shared(file, *line)).then(|| changed_columns(code, &added)),
                }));
            }
            before = block.iter().rev().find_map(|line| line.old).unwrap_or(before);
        }
    }
    edits
}

fn comment_states(text: &str) -> Vec<CommentRemover> {
    let mut remover = CommentRemover::default();
    let after_lines = text.lines().map(|line| {
        remover.code_of(line);
        remover
    });
    std::iter::once(CommentRemover::default()).chain(after_lines).collect()
}

/// Without the source, a hunk that starts with a star is taken to start inside a comment.
fn guessed_state(hunk: &Hunk) -> CommentRemover {
    let (mut remover, first) =
        (CommentRemover::default(), hunk.lines.first().map_or("", |it| it.text.trim()));
    if first == "*" || first.starts_with("* ") || first.starts_with("*/") {
        remover.code_of("/*");
    }
    remover
}

/// Whether a function inside another starts or ends on a line, at a known column.
fn is_shared(file: &SourceFile<'_>, line: u32) -> bool {
    let mut functions =
        file.functions_starting_on(line).chain(file.functions_around(EditPosition::Line(line)));
    functions.any(|(_, it)| {
        it.parent.is_some() && it.column.is_some() && [it.line, it.end_line].contains(&Some(line))
    })
}

/// What is left of a line without the start and the end that it shares with the added line that is most like it.
fn changed_columns(removed: &str, added: &[(u32, String)]) -> [i32; 2] {
    let units = |code: &str| code.trim().encode_utf16().collect_vec();
    let (old, indent) = (units(removed), removed.len() - removed.trim_start().len());
    let shared = added.iter().take(LINES_COMPARED).map(|(_, code)| {
        let new = units(code);
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        (start, old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count())
    });
    let (start, end) = shared.max_by_key(|(start, end)| start + end).unwrap_or_default();
    // Where text is only inserted, the characters on both sides of it stand for it.
    let (first, last) = (indent + start, (indent + old.len() - end).saturating_sub(1));
    [first.min(last) as i32, first.max(last) as i32]
}
