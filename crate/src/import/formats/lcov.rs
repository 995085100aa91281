//! lcov tracefiles. `TN:` names the test of the records that follow, and `DA:` lines serve as statements.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Format, Text, malformed, on_line};
use crate::import::coverage::{CountedFile, Coverage, Place, SampleWriter};
use crate::import::error::ReadError;
use crate::import::partial::Piece;
use crate::limits::Limit;
use crate::source::paths;

pub const FORMAT: Format = Format { name: "lcov coverage", detect, read };

/// Tags that say nothing about functions or lines being run.
const OTHER_TAGS: &str = "FNF FNH LF LH BRDA BRF BRH VER MCDC MCF MCH MRF MRH";

/// The lines from `SF:` to `end_of_record`.
#[derive(Default)]
struct Record<'a> {
    path: Arc<str>,
    file: CountedFile,
    /// Names repeat within a file, so the n-th count of a name is that of its n-th function.
    uncounted: FxHashMap<&'a str, VecDeque<usize>>,
    /// lcov 2.2 gives a function's lines under an index, and then its names.
    lines_by_index: FxHashMap<&'a str, Place>,
}

fn detect(text: Text<'_>) -> bool {
    let is_tag = |line: &str| line.starts_with("TN:") || line.starts_with("SF:");
    text.first_lines(20).find(|line| !line.starts_with(['#', '>'])).is_some_and(is_tag)
        || text.head_has("\nSF:") && text.has("\nend_of_record")
}

fn read(text: Text<'_>) -> Result<Piece, ReadError> {
    let mut coverage = Coverage { is_lcov: true, ..Coverage::default() };
    let mut tests: IndexMap<&str, SampleWriter, FxBuildHasher> = IndexMap::default();
    let (mut name, mut record, mut is_whole, mut cells) = ("", None::<Record<'_>>, false, 0);
    let lines =
        text.filled_lines().skip_while(|(_, line)| !line.starts_with("TN:") && !line.starts_with("SF:"));
    for (number, line) in lines.filter(|(_, line)| !line.starts_with('#')) {
        is_whole = line == "end_of_record";
        match (line.split_once(':'), record.take()) {
            (None, Some(Record { file, .. })) if is_whole => {
                cells += file.functions.iter().chain(&file.statements).filter(|(_, count)| *count > 0).count()
                    as u64;
                tests.entry(name).or_default().add(file, &mut coverage.maps)?;
                Limit::Tests.check(tests.len() as u64).and(Limit::Counts.check(cells))?;
            }
            (Some(("TN", test)), None) => name = test.trim(),
            (Some(("SF", path)), None) => {
                record = Some(Record { path: paths::normalised(path.trim()).into(), ..Record::default() });
            }
            (Some((tag, fields)), Some(mut open)) => {
                open.add(tag, fields).ok_or_else(|| on_line(number, "is not a line of an lcov record"))?;
                Limit::Elements.check((open.file.functions.len() + open.file.statements.len()) as u64)?;
                record = Some(open);
            }
            _ => return Err(on_line(number, "is not part of an lcov record")),
        }
    }
    if !is_whole {
        return Err(malformed("it does not end with end_of_record"));
    }
    for (name, writer) in tests {
        let title = (!name.is_empty()).then(|| name.to_owned());
        coverage.samples.push(writer.finish(title, &mut coverage.maps)?);
    }
    Ok(Piece::Coverage(Box::new(coverage)))
}

impl<'a> Record<'a> {
    fn add(&mut self, tag: &str, fields: &'a str) -> Option<()> {
        if paths::is_one_of(tag, OTHER_TAGS) {
            return Some(());
        }
        let (first, rest) = fields.split_once(',')?;
        match tag {
            "FN" => {
                // lcov 2 puts the last line between the first and the name.
                let ended = rest.split_once(',').filter(|(end, _)| end.parse::<u32>().is_ok());
                let (end, name) = ended.unwrap_or(("", rest));
                self.uncounted.entry(name).or_default().push_back(self.file.functions.len());
                self.file.functions.push((Place { name: name.into(), ..self.place(first, end)? }, 0));
            }
            "FNDA" => {
                let functions = self.uncounted.get_mut(rest)?;
                let function =
                    if functions.len() > 1 { functions.pop_front()? } else { *functions.front()? };
                let count = self.count(first)?;
                let total = &mut self.file.functions[function].1;
                *total = total.saturating_add(count);
            }
            "FNL" => {
                let (line, end) = rest.split_once(',').unwrap_or((rest, ""));
                self.lines_by_index.insert(first, self.place(line, end)?);
            }
            "FNA" => {
                let (count, name) = rest.split_once(',')?;
                let function = (
                    Place { name: name.into(), ..self.lines_by_index.get(first)?.clone() },
                    self.count(count)?,
                );
                self.file.functions.push(function);
            }
            "DA" => {
                let statement = (self.place(first, "")?, self.count(rest.split(',').next()?)?);
                self.file.statements.push(statement);
            }
            _ => return None,
        }
        Some(())
    }

    fn place(&self, line: &str, end_line: &str) -> Option<Place> {
        let line = match line.trim() {
            "undefined" | "null" | "-1" | "0" => None,
            line => Some(line.parse().ok()?),
        };
        Some(Place { file: self.path.clone(), line, end_line: end_line.parse().ok(), ..Place::default() })
    }

    fn count(&mut self, text: &str) -> Option<u64> {
        let text = text.trim();
        text.parse().ok().or_else(|| {
            let count: f64 = text.parse().ok()?;
            self.file.has_unknown_counts |= count < 0.0 || count.is_nan();
            Some(count as u64)
        })
    }
}
