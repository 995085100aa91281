//! Zip archives, zip64 included.

use std::borrow::Cow;
use std::io::{self, Read};
use std::rc::Rc;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::error::UnpackError;
use super::source::{Source, Windowed};
use crate::source::paths::is_workbook;

/// Its upper half.
const CODE_PAGE_437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

pub struct Member {
    archive: Rc<ZipArchive<Windowed>>,
    place: ZipArchiveEntryWayfinder,
    deflated: bool,
}

/// A spreadsheet's workbook is a zip too, but its members mean nothing to the user.
pub fn is_archive(path: &str, head: &[u8]) -> bool {
    (head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")) && !is_workbook(path)
}

/// The files, each with its path and stored size.
pub fn members(path: &str, source: Rc<dyn Source>) -> Result<Vec<(String, u64, Member)>, UnpackError> {
    let corrupt = |cause: &dyn ToString| UnpackError::corrupt(path, "zip", cause.to_string());
    let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
    let size = source.size();
    let archive = ZipLocator::new().locate_in_reader(Windowed::new(source), &mut buffer, size);
    let archive = Rc::new(archive.map_err(|_| corrupt(&"its list of files is missing"))?);

    let (mut entries, mut listed, mut first_offset) = (Vec::new(), 0, None);
    let mut records = archive.entries(&mut buffer);
    while let Some(record) = records.next_entry().map_err(|cause| corrupt(&cause))? {
        listed += 1;
        first_offset = Some(record.local_header_offset().min(first_offset.unwrap_or(u64::MAX)));
        let name = name_in(record.file_path().as_bytes()).replace('\\', "/");
        if name.ends_with('/') {
            continue;
        }
        let path = [path, "/", &name].concat();
        let deflated = match record.compression_method() {
            _ if record.flags().is_encrypted() => Err("encrypted".to_owned()),
            CompressionMethod::STORE => Ok(false),
            CompressionMethod::DEFLATE => Ok(true),
            CompressionMethod::DEFLATE64 => {
                Err("compressed with Deflate64, as Windows does with large files".into())
            }
            other => Err(format!("compressed with method {other}")),
        };
        let deflated =
            deflated.map_err(|feature| UnpackError::UnsupportedArchive { path: path.clone(), feature })?;
        let member = Member { archive: archive.clone(), place: record.wayfinder(), deflated };
        entries.push((path, record.compressed_size_hint(), member));
    }

    // A zip that is cut just after a stored inner zip looks like that one, except for its first offset.
    if listed < archive.entries_hint() || first_offset.is_some_and(|offset| offset > 0) {
        return Err(corrupt(&"its list of files is incomplete"));
    }
    Ok(entries)
}

/// A name that is not UTF-8 is in code page 437, as the format has it and as Windows writes it.
fn name_in(bytes: &[u8]) -> Cow<'_, str> {
    let character = |&byte: &u8| {
        byte.checked_sub(0x80)
            .and_then(|high| CODE_PAGE_437.chars().nth(high.into()))
            .unwrap_or(char::from(byte))
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(character).collect(), Cow::Borrowed)
}

impl Member {
    /// Says how many bytes of the archive will be read, from this member on.
    pub fn expect(&self, bytes: u64) {
        self.archive.get_ref().expect(bytes);
    }

    /// The reader fails at its end if the checksum or the size is wrong.
    pub fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        let entry = self.archive.get_entry(self.place).map_err(io::Error::other)?;
        Ok(if self.deflated {
            Box::new(entry.verifying_reader(DeflateDecoder::new(io::BufReader::new(entry.reader()))))
        } else {
            Box::new(entry.verifying_reader(entry.reader()))
        })
    }
}
