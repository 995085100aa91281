//! Gives each unpacked file to the format that recognises it.

use super::ImportError;
use super::formats::{self, FORMATS, Text, bugsjs, run_file};
use super::partial::{Found, PartialRun, Piece};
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
        if !file.is_whole() && run_file::starts(file.head) {
            let piece =
                run_file::read_stream(file).map_err(|error| error.in_file(file.path, run_file::FORMAT.name));
            return Ok((formats::index_of(&run_file::FORMAT), piece?));
        }

        let bytes = file.bytes()?;
        let (content, ..) = encoding_rs::UTF_8.decode(&bytes);
        let text = Text { path: file.path, content: &content };
        let Some(format) = FORMATS.iter().find(|format| (format.detect)(text)) else {
            return Ok((None, Piece::Ignored(why_unrecognised(&bytes, &content))));
        };
        let mut piece = (format.read)(text).map_err(|error| error.in_file(file.path, format.name))?;
        if let Piece::BugsJs(part) = &mut piece {
            self.counters.learn_from(part, &content, &mut self.partial.layouts);
        }
        Ok((formats::index_of(format), piece))
    }
}

impl Visitor for Reader {
    type Error = ImportError;

    fn choose(&mut self, members: &mut Vec<Entry>) {
        for path in bugsjs::remove_unneeded(members) {
            self.partial.ignore(path, bugsjs::UNNEEDED);
        }
    }

    fn visit(&mut self, file: File<'_>) -> Result<(), ImportError> {
        let (format, piece) = self.read(file)?;
        Ok(self.partial.push(Found { path: file.path.to_owned(), format, piece })?)
    }
}

fn why_unrecognised(bytes: &[u8], content: &str) -> String {
    match infer::get(bytes).filter(|_| content.contains('\0')) {
        Some(kind) => {
            format!("a {} file ({}), not test data", kind.extension().to_uppercase(), kind.mime_type())
        }
        None if content.trim().is_empty() => "an empty file".into(),
        None => "not coverage or test results in a known format".into(),
    }
}
