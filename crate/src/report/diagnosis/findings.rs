//! Each cause as one finding at one place, which is how code scanning and annotations want it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{errors, phrases};
use crate::diagnosis::{Answer, Diagnosis, SuspectLine};
use crate::wording::counted;

pub struct Finding<'a> {
    pub diagnosis: &'a Diagnosis,
    /// The first suspect that has a file, or else the first such failing test.
    pub place: Option<Place>,
    /// Survives moved lines and other failing tests, and is unique in its answer.
    pub fingerprint: String,
    /// The first says what fails, and the rest why it is put here.
    pub sentences: Vec<String>,
}

pub struct Place {
    pub file: String,
    pub line: Option<u32>,
    pub end_line: Option<u32>,
}

pub fn of<'a>(answer: &'a Answer) -> Vec<Finding<'a>> {
    let mut seen = FxHashMap::<u32, u32>::default();
    let finding = |diagnosis: &'a Diagnosis| {
        let place = place(diagnosis);
        let checksum = checksum(diagnosis, place.as_ref());
        let occurrence = seen.entry(checksum).and_modify(|count| *count += 1).or_insert(1);
        let fingerprint = format!("{checksum:08x}:{occurrence}");
        Finding { diagnosis, place, fingerprint, sentences: sentences(diagnosis) }
    };
    answer.diagnoses.iter().map(finding).collect()
}

impl Finding<'_> {
    /// The suspects after the first.
    pub fn others(&self) -> &[SuspectLine] {
        self.diagnosis.suspects.get(1..).unwrap_or_default()
    }

    /// Its sentences, and one that lists the other suspects.
    pub fn with_others(&self) -> Vec<String> {
        let others = self.others().iter().map(phrases::location_and_chance);
        self.sentences.iter().cloned().chain(phrases::also_possible(others)).collect()
    }
}

fn place(diagnosis: &Diagnosis) -> Option<Place> {
    let suspects = diagnosis.suspects.iter().map(|it| (&it.file, it.line, it.end_line));
    let tests = diagnosis.tests.iter().map(|test| (&test.file, test.line, test.line));
    suspects.chain(tests).find_map(|(file, line, end_line)| {
        let line = line.filter(|&line| line > 0);
        Some(Place { file: file.clone()?, line, end_line: line.and(end_line) })
    })
}

fn checksum(diagnosis: &Diagnosis, place: Option<&Place>) -> u32 {
    let what = match diagnosis.suspects.first() {
        Some(suspect) => format!("{}\n{}", suspect.function, suspect.code.split_whitespace().join("")),
        None => diagnosis.name.clone(),
    };
    let mut checksum = flate2::Crc::new();
    checksum.update(format!("{}\n{what}", place.map_or("", |place| &place.file)).as_bytes());
    checksum.sum()
}

fn sentences(diagnosis: &Diagnosis) -> Vec<String> {
    let fail = match diagnosis.tests.as_slice() {
        [] => "Tests fail".into(),
        [test] => format!("\"{}\" fails", phrases::title(test)),
        [test, more @ ..] => {
            format!("\"{}\" and {} fail", phrases::title(test), counted(more.len(), "other test"))
        }
    };
    let suspect = diagnosis.suspects.first();
    let opening = match suspect {
        Some(it) if it.file.is_some() => {
            format!("{fail}, and the cause may be here: {}.", phrases::confidence(it))
        }
        Some(it) => format!("{fail}, and the cause may be in {}: {}.", it.function, phrases::confidence(it)),
        None => format!("{fail}."),
    };
    let error = diagnosis.tests.first().map(errors::in_brief).filter(|error| !error.is_empty());
    let error = error.map(|error| format!("The error: {}.", error.trim_end_matches(['.', ':'])));
    let note = diagnosis.tests.first().and_then(|test| test.note.clone());
    let reasons = suspect.iter().flat_map(|it| &it.reasons).map(|reason| reason.text.clone());
    [opening].into_iter().chain(error).chain(note).chain(reasons).chain(diagnosis.doubts.clone()).collect()
}
