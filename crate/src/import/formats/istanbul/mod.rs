//! Istanbul's JSON, as nyc, c8, Jest and Vitest write it: an object from path to coverage, or from test title
//! to such an object.

mod counters;
mod file;
mod source_map;

use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Format, Text, json};
use crate::import::coverage::{CountedFile, Coverage, Sample, SampleWriter};
use crate::import::partial::Piece;
use crate::limits::Limit;
use file::FileCoverage;

pub const FORMAT: Format = Format {
    name: "Istanbul coverage",
    detect,
    read: |text| Ok(Piece::Coverage(Box::new(serde_json::from_str::<Document>(text.content)?.0))),
};

fn detect(text: Text<'_>) -> bool {
    let starts = |tokens: &[&str]| json::after(text.content, tokens);
    let is_empty = starts(&["{", "}"]).is_some_and(|rest| rest.trim().is_empty());
    let holds_objects =
        json::first_value(text.content).is_some_and(|value| json::after(value, &["{"]).is_some());
    let is_mochas = starts(&["{", "\"stats\"", ":", "{", "\"suites\""]).is_some();
    is_empty || holds_objects && !is_mochas && (text.has("\"fnMap\"") || text.has("\"statementMap\""))
}

/// A whole file's coverage. Entries are reduced to counts one by one, since each test's repeats all the maps.
pub struct Document(pub Coverage);

/// An entry of the outermost object, or of a test's.
enum Entry {
    File(Box<FileCoverage>),
    Test(Vec<CountedFile>),
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(DocumentVisitor)
    }
}

struct DocumentVisitor;

impl<'de> Visitor<'de> for DocumentVisitor {
    type Value = Document;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object from path to coverage")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Document, A::Error> {
        let (mut coverage, mut untitled, mut cells) = (Coverage::default(), None::<SampleWriter>, 0);
        let maps = &mut coverage.maps;
        while let Some((key, entry)) = map.next_entry::<String, Entry>()? {
            match entry {
                Entry::File(file) => {
                    let file = file.counted(&key).map_err(A::Error::custom)?;
                    untitled.get_or_insert_default().add(file, maps).map_err(A::Error::custom)?;
                }
                Entry::Test(files) => {
                    let mut writer = SampleWriter::default();
                    files
                        .into_iter()
                        .try_for_each(|file| writer.add(file, maps))
                        .map_err(A::Error::custom)?;
                    let sample = writer.finish(Some(key), maps).map_err(A::Error::custom)?;
                    cells += (sample.functions.len() + sample.statements.len()) as u64;
                    coverage.samples.push(sample);
                    let tests = coverage.samples.len() as u64;
                    Limit::Tests.check(tests).and(Limit::Counts.check(cells)).map_err(A::Error::custom)?;
                }
            }
        }
        match (coverage.samples.first(), untitled) {
            (Some(Sample { title, .. }), Some(_)) => {
                let title = title.as_deref().unwrap_or_default();
                return Err(A::Error::custom(format!("the entry \"{title}\" is not a file's coverage")));
            }
            (None, untitled) => {
                let sample = untitled.unwrap_or_default().finish(None, maps).map_err(A::Error::custom)?;
                coverage.samples.push(sample);
            }
            (Some(_), None) => {}
        }
        Ok(Document(coverage))
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the coverage of a file or of a test")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entry, A::Error> {
        let (mut file, mut files) = (None::<Box<FileCoverage>>, Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            if FileCoverage::has_field(&key) {
                file.get_or_insert_default().read_field(&key, &mut map)?;
            } else if key == "data" || file.is_none() && key.contains(['.', '/', '\\']) {
                match map.next_value()? {
                    // Serialising Istanbul's FileCoverage class leaves this wrapper.
                    Entry::File(wrapped) if key == "data" => file = Some(wrapped),
                    Entry::File(inner) => files.push(inner.counted(&key).map_err(A::Error::custom)?),
                    Entry::Test(inner) => files.extend(inner),
                }
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(file.map_or(Entry::Test(files), Entry::File))
    }
}
