//! lcov tracefiles. `TN:adds` names the test of the records that follow, and `DA:3,1` is read as a statement.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::coverage::{CountedFile, Sample, Samples};
use crate::import::error::{ReadError, malformed, on_line};
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::Element;
use crate::run::LayerKind::{Branches, Functions, Statements};
use crate::source::paths;

/// Tags that say nothing about what was run.
const OTHER_TAGS: &str = "FNF FNH LF LH BRF BRH VER MCDC MCF MCH MRF MRH";

/// The lines from `SF:` to `end_of_record`.
#[derive(Default)]
struct Record<'a> {
    path: Arc<str>,
    file: CountedFile,
    /// Names repeat within a file, so the n-th count of a name is that of its n-th function.
    uncounted: FxHashMap<&'a str, VecDeque<usize>>,
    /// lcov 2.2 gives a function's lines under an index, and then its names.
    lines_by_index: FxHashMap<&'a str, Element>,
    /// Each with the number of its branch.
    arms: Vec<(&'a str, Element, f64)>,
}

pub fn detect(text: Text<'_>) -> bool {
    text.first_lines(20).find(|line| !line.starts_with(['#', '>'])).is_some_and(is_start)
        || text.head_has("\nSF:") && text.has("\nend_of_record")
}

fn is_start(line: &str) -> bool {
    line.starts_with("TN:") || line.starts_with("SF:")
}

pub fn read(text: Text<'_>) -> Result<Samples, ReadError> {
    let (mut read, mut by_name) = (Samples { is_lcov: true, ..Samples::default() }, FxHashMap::default());
    let (mut name, mut record, mut is_whole) = ("", None::<Record<'_>>, false);
    let lines = text.filled_lines().skip_while(|(_, line)| !is_start(line));
    for (number, line) in lines.filter(|(_, line)| !line.starts_with('#')) {
        is_whole = line == "end_of_record";
        match (line.split_once(':'), &mut record) {
            (None, Some(open)) if is_whole => {
                if !by_name.contains_key(name) {
                    by_name.insert(name, read.start((!name.is_empty()).then(|| name.into()))?);
                }
                read.add_file(by_name[name], std::mem::take(open).finish())?;
                record = None;
            }
            (Some(("TN", test)), None) => name = test.trim(),
            (Some(("SF", path)), None) => {
                record = Some(Record { path: paths::normalised(path.trim()).into(), ..Record::default() });
            }
            (Some((tag, fields)), Some(open)) => {
                open.add(tag, fields).ok_or_else(|| on_line(number, "is not a line of an lcov record"))?;
                Limit::Elements.check((open.file.counters.len() + open.arms.len()) as u64)?;
            }
            _ => return Err(on_line(number, "is not part of an lcov record")),
        }
    }
    // If the file is cut between records, the last test lacks the source files that all other tests end with.
    let maps = |sample: &Sample| sample.files.iter().map(|(map, _)| *map).collect_vec();
    let lists = read.samples.iter().map(maps).dedup_with_count().take(3).collect_vec();
    read.may_be_cut = matches!(&lists[..], [(_, usual), (1, last)] if usual.starts_with(last));
    if is_whole { Ok(read) } else { Err(malformed("it does not end with end_of_record")) }
}

impl<'a> Record<'a> {
    fn add(&mut self, tag: &str, fields: &'a str) -> Option<()> {
        let (first, rest) = fields.split_once(',').unwrap_or_default();
        let (second, third) = rest.split_once(',').unwrap_or((rest, ""));
        let named = |name: &str, place| Element { name: name.into(), ..place };
        match tag {
            "DA" => self.file.counters.push((Statements, self.place(first, "")?, count(second)?)),
            "FN" => {
                // lcov 2 puts the last line between the first and the name.
                let has_end = second.parse::<u32>().is_ok() && !third.is_empty();
                let (end, name) = if has_end { (second, third) } else { ("", rest) };
                self.uncounted.entry(name).or_default().push_back(self.file.counters.len());
                self.file.counters.push((Functions, named(name, self.place(first, end)?), 0.0));
            }
            "FNDA" => {
                let functions = self.uncounted.get_mut(rest)?;
                let function = if functions.len() > 1 { functions.pop_front()? } else { functions[0] };
                self.file.counters[function].2 += count(first)?;
            }
            // A count of `-` says that the branch was never reached.
            "BRDA" => {
                let taken = count(third.rsplit(',').next()?).unwrap_or(0.0).max(0.0);
                self.arms.push((second, self.place(first, "")?, taken));
            }
            "FNL" => drop(self.lines_by_index.insert(first, self.place(second, third)?)),
            "FNA" => {
                let function = named(third, self.lines_by_index.get(first)?.clone());
                self.file.counters.push((Functions, function, count(second)?));
            }
            _ => return paths::is_one_of(tag, OTHER_TAGS).then_some(()),
        }
        Some(())
    }

    /// V8's tools write each block as a branch of one arm, and leave out those that ran as often as their function.
    fn finish(mut self) -> CountedFile {
        let branches = self.arms.chunk_by(|a, b| (a.0, a.1.line) == (b.0, b.1.line));
        let arms = branches.filter(|arms| arms.len() > 1 && arms[0].1.line.is_some()).flatten();
        self.file.counters.extend(arms.map(|(_, place, count)| (Branches, place.clone(), *count)));
        self.file
    }

    fn place(&self, line: &str, end_line: &str) -> Option<Element> {
        let line = match line.trim() {
            "undefined" | "null" | "-1" | "0" => None,
            line => Some(line.parse().ok()?),
        };
        let (file, end_line) = (Some(self.path.clone()), end_line.parse().ok());
        Some(Element { file, line, end_line, ..Element::default() })
    }
}

fn count(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}
