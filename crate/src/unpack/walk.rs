//! Descends through containers, telling them by their first bytes.

use std::io::{self, BufReader, Read};
use std::rc::Rc;

use flate2::bufread::MultiGzDecoder;

use super::entry::{Entry, Origin};
use super::error::UnpackError;
use super::file::{File, Nesting, Open};
use super::scratch::Scratch;
use super::small_gzip::SmallGzip;
use super::zip;
use crate::limits::Limit;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const TAR_MAGIC_AT: std::ops::Range<usize> = 257..262;

/// Receives what an [`Unpacker`] finds.
pub trait Visitor {
    type Error: From<UnpackError>;

    /// May remove members of a zip before any is unpacked.
    fn choose(&mut self, members: &mut Vec<Entry>);

    /// Takes a file that is not a container, with the order of its input.
    fn visit(&mut self, file: File<'_>, order: u32) -> Result<(), Self::Error>;
}

/// Unpacks entries, keeping one buffer per level of nesting for all of them.
#[derive(Default)]
pub struct Unpacker<V> {
    /// Gets the plain files.
    pub visitor: V,
    /// The `order` of the current entry.
    order: u32,
    spare: Vec<Scratch>,
    small_gzip: SmallGzip,
}

impl<V: Visitor> Unpacker<V> {
    /// Visits every plain file in `entry`.
    pub fn walk(&mut self, entry: &Entry) -> Result<(), V::Error> {
        let nesting = match entry.origin {
            Origin::Input(_) => Nesting::default(),
            Origin::Member(_) => Nesting::default().inside_archive("zip entry"),
        };
        self.order = entry.order;
        self.descend(&entry.path, &|| entry.open(), nesting)
    }

    fn descend(&mut self, path: &str, open: Open<'_>, nesting: Nesting) -> Result<(), V::Error> {
        let mut scratch = self.spare.pop().unwrap_or_default();
        let unread = File { path, head: &[], nesting, open: &|| open() };
        let head = open().and_then(|mut reader| scratch.fill(&mut reader));
        self.open_up(File { head: head.map_err(|cause| unread.failed(cause))?, ..unread })?;
        self.spare.push(scratch);
        Ok(())
    }

    fn open_up(&mut self, file: File<'_>) -> Result<(), V::Error> {
        let File { path, head, nesting, .. } = file;
        let depth = nesting.archives.max(nesting.gzips);
        Limit::Nesting.check(depth).map_err(|limit| UnpackError::over(path, limit))?;
        if head.starts_with(&GZIP_MAGIC) {
            self.gunzip(file)
        } else if zip::is_archive(path, head) {
            self.unzip(file)
        } else if head.get(TAR_MAGIC_AT) == Some(b"ustar") && head[..TAR_MAGIC_AT.start].contains(&0) {
            self.untar(File { nesting: nesting.inside_archive("tar archive"), ..file })
        } else {
            self.visitor.visit(file, self.order)
        }
    }

    fn gunzip(&mut self, file: File<'_>) -> Result<(), V::Error> {
        let nesting = Nesting { gzips: file.nesting.gzips + 1, container: Some("gzip file"), ..file.nesting };
        let open = || -> io::Result<Box<dyn Read>> {
            Ok(Box::new(MultiGzDecoder::new(BufReader::with_capacity(1 << 16, file.reopen()?))))
        };
        let mut scratch = self.spare.pop().unwrap_or_default();
        let head = file.is_whole().then(|| self.small_gzip.inflate(file.head, &mut scratch)).flatten();
        let visited =
            head.map(|head| self.open_up(File { path: file.path, head, nesting, open: &|| open() }));
        self.spare.push(scratch);
        visited.unwrap_or_else(|| self.descend(file.path, &open, nesting))
    }

    fn unzip(&mut self, file: File<'_>) -> Result<(), V::Error> {
        let mut members = Entry::in_zip(file.path, Rc::new(file.bytes()?.into_owned()), self.order)?;
        self.visitor.choose(&mut members);
        let nesting = file.nesting.inside_archive("zip entry");
        members.iter().try_for_each(|member| self.descend(&member.path, &|| member.open(), nesting))
    }

    fn untar(&mut self, tar: File<'_>) -> Result<(), V::Error> {
        let mut archive = tar::Archive::new(tar.reader()?);
        for member in archive.entries().map_err(|cause| tar.failed(cause))? {
            let member = member.map_err(|cause| tar.failed(cause))?;
            if member.header().entry_type().is_file() {
                let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
                let (path, size) = (format!("{}/{}", tar.path, name.trim_start_matches("./")), member.size());
                let bytes = File { path: &path, open: &|| tar.reopen(), ..tar }.read_exactly(member, size)?;
                self.descend(&path, &|| Ok(Box::new(&bytes[..])), tar.nesting)?;
            }
        }
        // A whole tar ends in two empty blocks, of which the reader has taken one.
        match tar.drain(archive.into_inner())? {
            0 => Err(tar.failed("it ends early").into()),
            _ => Ok(()),
        }
    }
}
