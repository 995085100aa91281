//! Descends through containers, telling them by their first bytes.

use std::io::{BufReader, Read};
use std::rc::Rc;

use flate2::bufread::MultiGzDecoder;

use super::file::{Open, read_exactly};
use super::scratch::Scratch;
use super::small_gzip::SmallGzip;
use super::{Entry, File, Origin, UnpackError, zip};
use crate::limits::Limit;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const TAR_MAGIC_AT: std::ops::Range<usize> = 257..262;

/// Receives what an [`Unpacker`] finds.
pub trait Visitor {
    /// What the visitor can fail with.
    type Error: From<UnpackError>;

    /// May remove members of a zip before any is unpacked.
    fn choose(&mut self, members: &mut Vec<Entry>);

    /// Takes a file that is not a container.
    fn visit(&mut self, file: File<'_>) -> Result<(), Self::Error>;
}

/// Unpacks entries, keeping one buffer per level of nesting for all of them.
#[derive(Default)]
pub struct Unpacker {
    spare: Vec<Scratch>,
    small_gzip: SmallGzip,
}

/// What is around a file. Gzip is counted apart, so that a tar.gz or a gzipped member is no deeper for it.
#[derive(Clone, Copy, Default)]
struct Nesting {
    archives: u64,
    gzips: u64,
    container: Option<&'static str>,
}

impl Nesting {
    fn inside_archive(self, container: &'static str) -> Self {
        Self { archives: self.archives + 1, gzips: 0, container: Some(container) }
    }
}

impl Unpacker {
    /// Visits every plain file in `entry`.
    pub fn walk<V: Visitor>(&mut self, entry: &Entry, visitor: &mut V) -> Result<(), V::Error> {
        let nesting = match entry.origin {
            Origin::Input(_) => Nesting::default(),
            Origin::Member(_) => Nesting::default().inside_archive("zip entry"),
        };
        self.descend(&entry.path, &|| entry.open(), nesting, visitor)
    }

    fn descend<V: Visitor>(
        &mut self,
        path: &str,
        open: Open<'_>,
        nesting: Nesting,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let mut scratch = self.spare.pop().unwrap_or_default();
        let reopen = || open();
        let unread = File { path, head: &[], container: nesting.container, open: &reopen };
        let head =
            open().and_then(|mut reader| scratch.fill(&mut reader)).map_err(|cause| unread.failed(cause))?;
        self.open_up(File { head, ..unread }, nesting, visitor)?;
        self.spare.push(scratch);
        Ok(())
    }

    fn open_up<V: Visitor>(
        &mut self,
        file: File<'_>,
        nesting: Nesting,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let File { path, head, .. } = file;
        Limit::Nesting
            .check(nesting.archives.max(nesting.gzips))
            .map_err(|limit| UnpackError::over(path, limit))?;
        if head.starts_with(&GZIP_MAGIC) {
            self.gunzip(file, nesting, visitor)
        } else if zip::is_zip(head) {
            self.unzip(file, nesting, visitor)
        } else if head.get(TAR_MAGIC_AT) == Some(b"ustar") && head[..TAR_MAGIC_AT.start].contains(&0) {
            self.untar(file, nesting, visitor)
        } else {
            visitor.visit(file)
        }
    }

    fn gunzip<V: Visitor>(
        &mut self,
        file: File<'_>,
        nesting: Nesting,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let nesting = Nesting { gzips: nesting.gzips + 1, container: Some("gzip file"), ..nesting };
        if let Some(size) = SmallGzip::size_of(file.head).filter(|_| file.is_whole()) {
            let mut scratch = self.spare.pop().unwrap_or_default();
            let head = scratch.room(size);
            let visited = self.small_gzip.inflate(file.head, head).map(|()| {
                let open = || -> std::io::Result<Box<dyn Read>> { Ok(Box::new(&*head)) };
                self.open_up(
                    File { path: file.path, head, container: nesting.container, open: &open },
                    nesting,
                    visitor,
                )
            });
            self.spare.push(scratch);
            if let Some(result) = visited {
                return result;
            }
        }
        let open = || -> std::io::Result<Box<dyn Read>> {
            Ok(Box::new(MultiGzDecoder::new(BufReader::with_capacity(1 << 16, file.reopen()?))))
        };
        self.descend(file.path, &open, nesting, visitor)
    }

    fn unzip<V: Visitor>(
        &mut self,
        file: File<'_>,
        nesting: Nesting,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let mut members = zip::members(file.path, Rc::new(file.bytes()?.into_owned()))?;
        visitor.choose(&mut members);
        let nesting = nesting.inside_archive("zip entry");
        members.iter().try_for_each(|member| self.descend(&member.path, &|| member.open(), nesting, visitor))
    }

    fn untar<V: Visitor>(
        &mut self,
        file: File<'_>,
        nesting: Nesting,
        visitor: &mut V,
    ) -> Result<(), V::Error> {
        let tar = File { container: Some("tar archive"), ..file };
        let mut archive = tar::Archive::new(tar.reader()?);
        for member in archive.entries().map_err(|cause| tar.failed(cause))? {
            let mut member = member.map_err(|cause| tar.failed(cause))?;
            if member.header().entry_type().is_file() {
                let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
                let path = format!("{}/{}", tar.path, name.trim_start_matches("./"));
                let size = member.size();
                let bytes = read_exactly(&path, &mut member, size, |cause| tar.failed(cause))?;
                self.descend(
                    &path,
                    &|| Ok(Box::new(&bytes[..])),
                    nesting.inside_archive("tar archive"),
                    visitor,
                )?;
            }
        }
        // A whole tar ends in two empty blocks, of which the reader has taken one.
        match tar.drain(archive.into_inner())? {
            0 => Err(tar.failed("it ends early").into()),
            _ => Ok(()),
        }
    }
}
