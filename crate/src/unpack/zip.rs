//! Zip archives, zip64 included.

use std::io::{self, Read};
use std::rc::Rc;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::error::UnpackError;
use super::source::{Source, Windowed};
use crate::source::paths::is_workbook;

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
        if record.is_dir() {
            continue;
        }
        let name = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
        let path = [path, "/", &name].concat();
        let deflated = match record.compression_method() {
            _ if record.flags().is_encrypted() => Err("encrypted".to_owned()),
            CompressionMethod::STORE => Ok(false),
            CompressionMethod::DEFLATE => Ok(true),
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
