//! Gives each unpacked file to the format that recognises it.

use super::decode::decode;
use super::formats::{self, FORMATS, Text, bugsjs, gzoltar, run_file};
use super::partial::{Found, PartialRun, Piece};
use super::{ImportError, junk, surrogates, unrecognised};
use crate::run::LayerKind::Functions;
use crate::run::{Layer, Test};
use crate::unpack::{Entry, File, Visitor};

/// Reads files into a partial run.
#[derive(Default)]
pub struct Reader {
    pub partial: PartialRun,
    counters: bugsjs::CounterReader,
}

impl Reader {
    /// Gives up what has been read, but keeps what makes further files quick to read.
    pub fn take(&mut self) -> PartialRun {
        std::mem::take(&mut self.partial)
    }

    fn read(&mut self, file: File<'_>) -> Result<(Option<u8>, Piece), ImportError> {
        if let Some(counters) = self.counters.read_like_previous(file.head)? {
            return Ok((formats::index_of(&bugsjs::COUNTERS), Piece::BugsJs(bugsjs::Part::Test(counters))));
        }
        if let Some(reason) = junk::reason_in_tar(file.path) {
            return Ok((None, Piece::Ignored(reason.into())));
        }
        if !file.is_whole() && run_file::starts(file.head) {
            let piece = run_file::read_stream(file);
            if !piece.as_ref().is_err_and(surrogates::caused) {
                let piece = piece.map_err(|error| error.in_file(file.path, run_file::FORMAT.name))?;
                return Ok((formats::index_of(&run_file::FORMAT), piece));
            }
        }

        let bytes = file.bytes()?;
        if !file.is_whole() && unrecognised::is_binary(file.head) {
            return Ok((None, unrecognised::binary(file.head)));
        }
        let (content, has_invalid_bytes) = decode(&bytes);
        let text = Text { path: file.path, content: &content };
        let Some(format) = FORMATS.iter().find(|format| (format.detect)(text)) else {
            return Ok((None, unrecognised::piece(file.path, &bytes, &content)));
        };
        let piece = (format.read)(text).or_else(|error| {
            (format.read)(Text { content: &surrogates::mended(&content).ok_or(error)?, ..text })
        });
        let mut piece = piece.map_err(|error| error.in_file(file.path, format.name))?;
        if has_invalid_bytes && has_garbled_name(&piece) {
            return Err(ImportError::WrongEncoding { path: file.path.into() });
        }
        if let Piece::BugsJs(part) = &mut piece {
            self.counters.learn_from(part, &content, &mut self.partial.layouts);
        }
        Ok((formats::index_of(format), piece))
    }
}

impl Visitor for Reader {
    type Error = ImportError;

    fn choose(&mut self, members: &mut Vec<Entry>) {
        for (path, reason) in junk::remove(members) {
            self.partial.ignore(path, reason);
        }
        for path in bugsjs::remove_unneeded(members) {
            self.partial.ignore(path, bugsjs::UNNEEDED);
        }
    }

    fn visit(&mut self, file: File<'_>) -> Result<(), ImportError> {
        let (format, piece) = self.read(file)?;
        Ok(self.partial.push(Found { path: file.path.to_owned(), format, piece })?)
    }
}

/// Whether bytes that are not UTF-8 ended up in a name. In a log or an error's message they do no harm.
fn has_garbled_name(piece: &Piece) -> bool {
    let is_garbled = |name: &str| name.contains(char::REPLACEMENT_CHARACTER);
    let in_tests = |tests: &[Test]| tests.iter().any(|test| is_garbled(&test.name));
    let in_layer =
        |layer: &Layer| layer.elements.iter().any(|it| is_garbled(&it.name) || is_garbled(it.path()));
    match piece {
        Piece::Case(case) => in_tests(&case.run.tests) || in_layer(&case.run.layers[Functions]),
        Piece::Results(results) => in_tests(&results.tests),
        Piece::GZoltar(gzoltar::Part::Spectra(spectra)) => in_layer(&spectra.run.layers[Functions]),
        Piece::Coverage(coverage) => {
            let mut places =
                coverage.maps.files.values().flat_map(|map| map.functions.iter().chain(&map.statements));
            coverage.samples.iter().flat_map(|sample| &sample.title).any(|title| is_garbled(title))
                || places.any(|place| is_garbled(&place.file) || is_garbled(&place.name))
        }
        _ => false,
    }
}
