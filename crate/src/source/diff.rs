//! Reads unified diffs, as Git, `diff -u` and mailed patches have them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::text::{decode, line_count, lines};
use crate::limits::Limit;

/// The lines that diffs show after a change.
const CONTEXT: usize = 3;

/// Why a diff cannot be read. Messages follow the file's name and a colon.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DiffError {
    #[error("it has no changes in unified format, as `git diff` or `diff -u` writes them")]
    NoHunks,
    #[error("line {line} is not the hunk header of a diff between two revisions")]
    BadHunkHeader { line: usize },
    #[error("the hunk at line {line} has fewer lines than its header says")]
    ShortHunk { line: usize },
    #[error("it changes {0} twice. Give one diff of the whole change, as `git diff BASE` writes it")]
    FileTwice(String),
    #[error("it is {0}")]
    OverLimit(#[from] Limit),
}

impl crate::refusal::Refusal for DiffError {
    fn code(&self) -> &'static str {
        if matches!(self, Self::OverLimit(_)) { "over-limit" } else { "malformed-file" }
    }
}

/// The changes to one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FileDiff {
    /// Its path before the change, unless it is new.
    pub old_path: Option<String>,
    /// Its path after the change, unless it is deleted.
    pub new_path: Option<String>,
    pub hunks: Vec<Hunk>,
}

/// Changed lines with their context.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    /// The `@@` line.
    pub header: String,
    /// How many of the old file's lines come before it.
    pub old_offset: u32,
    /// In the diff's order.
    pub lines: Vec<DiffLine>,
}

/// A removed line has only an old number, an added line only a new one, and context has both.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct DiffLine {
    /// Its number before the change.
    pub old: Option<u32>,
    /// Its number after the change.
    pub new: Option<u32>,
    /// Without the leading sign.
    pub text: String,
}

/// Reads a diff. Whatever lies between hunks, such as a commit message, is passed over.
pub fn parse(text: &str) -> Result<Vec<FileDiff>, DiffError> {
    Limit::DiffLines.check(line_count(text))?;
    let mut files: Vec<FileDiff> = Vec::new();
    // Text from the API may still start with a byte-order mark.
    let text = decode(text.as_bytes());
    let mut lines = (1..).zip(lines(&text)).peekable();
    while let Some((number, line)) = lines.next() {
        if let Some(old) = line.strip_prefix("--- ")
            && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with("+++ "))
        {
            files.push(FileDiff::between(old, &new["+++ ".len()..]));
        } else if line.starts_with("@@")
            && let Some(file) = files.last_mut()
        {
            file.hunks.push(Hunk::read(number, line, lines.by_ref().map(|(_, line)| line))?);
        }
    }
    files.retain(|file| !file.hunks.is_empty());
    if files.is_empty() { Err(DiffError::NoHunks) } else { Ok(files) }
}

impl FileDiff {
    fn between(old: &str, new: &str) -> Self {
        let (mut old_path, mut new_path) = (path_in(old), path_in(new));
        let mut sides = [(&mut old_path, "a/"), (&mut new_path, "b/")];
        if sides.iter().all(|(path, prefix)| path.as_ref().is_none_or(|path| path.starts_with(prefix))) {
            for (path, prefix) in &mut sides {
                **path = path.take().map(|path| path[prefix.len()..].to_owned());
            }
        }
        Self { old_path, new_path, hunks: Vec::new() }
    }
}

impl DiffLine {
    /// Whether the line is the same on both sides.
    pub fn is_context(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }
}

impl Hunk {
    /// Each run of removed and added lines, with how many of the old file's lines come before it.
    pub fn edits(&self) -> impl Iterator<Item = (u32, &[DiffLine])> {
        let blocks = self.lines.chunk_by(|a, b| a.is_context() == b.is_context());
        let placed = blocks.scan(self.old_offset, |offset, block| {
            let before = *offset;
            *offset = block.iter().rev().find_map(|line| line.old).unwrap_or(before);
            Some((before, block))
        });
        placed.filter(|(_, block)| !block[0].is_context())
    }

    fn read<'a>(at: usize, header: &str, body: impl Iterator<Item = &'a str>) -> Result<Self, DiffError> {
        let mut words = header.split_whitespace().skip(1);
        let mut range = |sign| line_range(words.next()?.strip_prefix(sign)?);
        let (mut old, mut new) = range('-').zip(range('+')).ok_or(DiffError::BadHunkHeader { line: at })?;
        let mut hunk = Self { header: header.into(), old_offset: old.start - 1, lines: Vec::new() };
        let mut body = body.filter(|line| !line.starts_with('\\'));
        while !(old.is_empty() && new.is_empty()) {
            let short = DiffError::ShortHunk { line: at };
            let Some(line) = body.next() else {
                // Editors trim blank context from the end of a file, and nothing depends on context.
                let is_changed = hunk.edits().next().is_some();
                let lacks_only_context = is_changed && old.len() == new.len() && old.len() <= CONTEXT;
                return if lacks_only_context { Ok(hunk) } else { Err(short) };
            };
            let mut characters = line.chars();
            let numbers = match characters.next() {
                Some('-') => old.next().map(|old| (Some(old), None)),
                Some('+') => new.next().map(|new| (None, Some(new))),
                // They trim the space from blank context too.
                Some(' ') | None => old.next().zip(new.next()).map(|(old, new)| (Some(old), Some(new))),
                Some(_) => None,
            };
            let (old, new) = numbers.ok_or(short)?;
            hunk.lines.push(DiffLine { old, new, text: characters.as_str().into() });
        }
        Ok(hunk)
    }
}

/// `START,COUNT` or `START`. An empty range is written as the line before it.
fn line_range(text: &str) -> Option<std::ops::Range<u32>> {
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    let first = start.checked_add(u32::from(count == 0)).filter(|&first| first > 0)?;
    Some(first..first.checked_add(count)?)
}

fn path_in(header: &str) -> Option<String> {
    let name = header.split('\t').next()?.trim_end();
    let quoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    let path = quoted.map_or_else(|| name.to_owned(), unescaped).replace('\\', "/");
    (path != "/dev/null").then_some(path)
}

/// Git quotes unusual paths as C does, with the bytes outside ASCII in octal.
fn unescaped(quoted: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, after) = match rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', after @ ..] => {
                ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), after)
            }
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = after;
    }
}
