//! Parts of the change, and the text that results from undoing some of them.

use itertools::Itertools;

use crate::case::Span;
use crate::wording::counted;

/// Undoing it replaces `added` lines of today's file, from `line` on, with `removed`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Hunk<'a> {
    pub file: &'a File<'a>,
    pub line: usize,
    pub added: usize,
    pub removed: Vec<&'a str>,
}

/// A changed file as it is today. Its path identifies it.
#[derive(Debug, Eq)]
pub struct File<'a> {
    pub path: &'a str,
    /// With their line ends.
    lines: Vec<&'a str>,
}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl std::hash::Hash for File<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

fn without_end(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

impl<'a> File<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, lines: text.split_inclusive('\n').collect() }
    }

    /// Lines count from 1.
    fn line(&self, number: usize) -> &'a str {
        self.lines.get(number.wrapping_sub(1)).map_or("", |line| without_end(line))
    }

    /// The hunks must be of this file, and must not overlap.
    pub fn undone(&self, hunks: &[&Hunk<'_>]) -> String {
        let end = if self.lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let lacks_last_end = self.lines.last().is_some_and(|line| !line.ends_with('\n'));
        let mut text = String::new();
        let mut add = |line: &str| text.extend([line, if line.ends_with('\n') { "" } else { end }]);
        let mut next = 0;
        for hunk in hunks.iter().sorted_by_key(|hunk| (hunk.line, hunk.added)) {
            let start = (hunk.line - 1).clamp(next, self.lines.len());
            self.lines[next..start].iter().for_each(|line| add(line));
            hunk.removed.iter().for_each(|line| add(without_end(line)));
            next = (start + hunk.added).min(self.lines.len());
        }
        self.lines[next..].iter().for_each(|line| add(line));
        text.strip_suffix(end).filter(|_| lacks_last_end).unwrap_or(&text).into()
    }
}

/// Each file's path and its text with these hunks undone.
pub fn texts_without(hunks: &[Hunk<'_>]) -> Vec<(String, String)> {
    let by_file = hunks.iter().into_group_map_by(|hunk| hunk.file);
    by_file.into_iter().map(|(file, hunks)| (file.path.to_owned(), file.undone(&hunks))).sorted().collect()
}

impl<'a> Hunk<'a> {
    pub fn today(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let file = self.file;
        (self.line..self.line + self.added).map(move |number| file.line(number))
    }

    /// Today's lines, without their indentation. A deletion lies between two lines.
    pub fn place(&self) -> Span {
        let length = |number| self.file.line(number).encode_utf16().count() as i32;
        let indent =
            |number| self.file.line(number).chars().position(|it| !it.is_whitespace()).unwrap_or(0) as i32;
        let (line, above) = (self.line, self.line.max(2) - 1);
        let (start, end) = match (self.added, line.min(self.file.lines.len())) {
            (0, below) => (
                (above, if line > 1 { length(above) } else { 0 }),
                (below, if above == below && line > 1 { length(below) } else { indent(below) }),
            ),
            (added, _) => ((line, indent(line)), (line + added - 1, length(line + added - 1))),
        };
        Span {
            end_line: end.0 as u32,
            end_column: end.1,
            ..Span::at(self.file.path, (start.0 as u32, start.1))
        }
    }

    /// Single lines: one that was altered, added or deleted. Lines that were only indented anew are left out.
    pub fn single_lines(&self) -> Vec<Self> {
        let today = self.today().collect_vec();
        let mut singles = Vec::new();
        let (mut old, mut new) = (0, 0);
        let mut take = |(old, new): (usize, usize), removed: usize, added: usize| {
            if removed == 0 || added == 0 || self.removed[old].trim() != today[new].trim() {
                let removed = self.removed[old..old + removed].to_vec();
                singles.push(Self { file: self.file, line: self.line + new, added, removed });
            }
        };
        let ends = (self.removed.len(), today.len());
        for (next_old, next_new) in alike_pairs(&self.removed, &today).into_iter().chain([ends]) {
            // Between two pairs, as many new lines as old ones took their places one for one.
            if next_old - old == next_new - new {
                (old..next_old).zip(new..next_new).for_each(|at| take(at, 1, 1));
            } else {
                (old..next_old).for_each(|old| take((old, new), 1, 0));
                (new..next_new).for_each(|new| take((next_old, new), 0, 1));
            }
            if (next_old, next_new) != ends {
                take((next_old, next_new), 1, 1);
            }
            (old, new) = (next_old + 1, next_new + 1);
        }
        singles
    }
}

/// Comparing every old line with every new one is given up beyond this many pairs.
const MOST_COMPARISONS: usize = 100_000;

/// The longest ordered pairing of old and new lines that share most of their words.
fn alike_pairs(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    if old.len() * new.len() > MOST_COMPARISONS {
        return Vec::new();
    }
    let (old, new) =
        (old.iter().map(|it| words(it)).collect_vec(), new.iter().map(|it| words(it)).collect_vec());
    let is_alike = |a: usize, b: usize| {
        let shared = old[a].iter().filter(|word| new[b].contains(word)).count();
        old[a] == new[b] || shared as f64 > 0.6 * old[a].len().max(new[b].len()) as f64
    };
    let mut longest = vec![vec![0; new.len() + 1]; old.len() + 1];
    for (a, b) in (0..old.len()).rev().cartesian_product((0..new.len()).rev()) {
        longest[a][b] =
            if is_alike(a, b) { longest[a + 1][b + 1] + 1 } else { longest[a + 1][b].max(longest[a][b + 1]) };
    }
    let (mut a, mut b, mut pairs) = (0, 0, Vec::new());
    while a < old.len() && b < new.len() {
        if is_alike(a, b) {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        } else if longest[a + 1][b] >= longest[a][b + 1] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}

/// Names and numbers, and each other character by itself.
fn words(line: &str) -> Vec<&str> {
    let is_mark = |it: char| !it.is_alphanumeric() && it != '_';
    line.split(is_mark).chain(line.matches(is_mark)).filter(|word| !word.trim().is_empty()).collect()
}

/// Joins hunks that follow each other.
pub fn joined<'a>(hunks: &[Hunk<'a>]) -> Vec<Hunk<'a>> {
    let files = hunks.iter().map(|hunk| hunk.file).unique().collect_vec();
    let sorted = hunks
        .iter()
        .sorted_by_key(|hunk| (files.iter().position(|&it| it == hunk.file), hunk.line, hunk.added));
    let join = |a: Hunk<'a>, b: Hunk<'a>| match a.file == b.file && a.line + a.added == b.line {
        true => Ok(Hunk { added: a.added + b.added, removed: [a.removed, b.removed].concat(), ..a }),
        false => Err((a, b)),
    };
    sorted.cloned().coalesce(join).collect()
}

/// The start of a sentence about undoing them.
pub fn describe(hunks: &[Hunk<'_>]) -> String {
    let count = hunks.iter().map(|hunk| hunk.added.max(hunk.removed.len())).sum();
    let files = hunks.iter().map(|hunk| hunk.file.path).unique().collect_vec();
    let lines = counted(count, "line");
    match (hunks, &files[..]) {
        ([Hunk { added: 0, .. }], _) if count == 1 => "With the line deleted here put back".into(),
        ([Hunk { added: 0, .. }], _) => format!("With the {lines} deleted here put back"),
        _ if count == 1 => "With the change to this line undone".into(),
        ([_], _) => format!("With the change to these {lines} undone"),
        (_, [_]) => format!("With the change to {lines} of this file undone"),
        (_, [first, second]) => format!("With the change to {lines} of {first} and {second} undone"),
        _ => format!("With the change to {lines} of {} files undone", files.len()),
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_undo_keeps_the_line_ends_of_the_file() {
        let file = File::new("a.js", "a\r\nB\r\nc");
        let hunk = Hunk { file: &file, line: 2, added: 2, removed: vec!["b", "x", "y"] };
        assert_eq!(file.undone(&[&hunk]), "a\r\nb\r\nx\r\ny");
    }

    #[test]
    fn an_altered_line_is_told_from_one_added_beside_it_and_from_one_only_indented() {
        let file = File::new("a.js", "if (ready) {\n  log(all);\n  return a > b;\n");
        let hunk = Hunk { file: &file, line: 1, added: 3, removed: vec!["log(all);", "return a >= b;"] };
        let singles = hunk.single_lines().into_iter().map(|it| (it.line, it.added, it.removed)).collect_vec();
        assert_eq!(singles, [(1, 1, vec![]), (3, 1, vec!["return a >= b;"])]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn undoing_all_single_lines_is_undoing_the_hunk(
            old in proptest::collection::vec("[a-c] [a-c] [a-c]", 0..6),
            new in proptest::collection::vec("[a-c] [a-c] [a-c]", 0..6),
        ) {
            let around = |lines: &[String]| format!("first\n{}last\n", lines.iter().map(|it| it.clone() + "\n").join(""));
            let text = around(&new);
            let file = File::new("a.js", &text);
            let hunk = Hunk { file: &file, line: 2, added: new.len(), removed: old.iter().map(String::as_str).collect() };
            for hunks in [hunk.single_lines(), joined(&hunk.single_lines())] {
                prop_assert_eq!(file.undone(&hunks.iter().collect_vec()), around(&old));
            }
        }
    }
}
