//! A log of JSON reports. The test script of a monorepo prints one for each package, and not all of one runner.

use super::{jest, mocha, mocha_stream};
use crate::import::content::Content;
use crate::import::error::{ReadError, malformed};
use crate::import::results::Results;
use crate::import::text::Text;

pub fn read(text: Text<'_>) -> Result<Content, ReadError> {
    let mut results = Results::default();
    let found = [jest::read, mocha_stream::read, mocha::read].map(|read| read(text, &mut results));
    match found.into_iter().sum::<Result<usize, _>>()? {
        0 => Err(malformed("it holds no report")),
        _ => Ok(Content::Results(results)),
    }
}
