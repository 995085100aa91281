use super::*;
use crate::limits::Limit;
use crate::testing::{gzip, tar_of, zip_of};

#[derive(Default)]
struct Collector(Vec<(String, Vec<u8>)>);

impl Visitor for Collector {
    type Error = UnpackError;

    fn choose(&mut self, members: &mut Vec<Entry>) {
        members.retain(|member| !member.path.ends_with("unwanted"));
    }

    fn visit(&mut self, file: File<'_>, _: u32) -> Result<(), UnpackError> {
        self.0.push((file.path.to_owned(), file.bytes()?.into_owned()));
        Ok(())
    }
}

fn unpack(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, UnpackError> {
    let mut unpacker = Unpacker::<Collector>::default();
    for entry in Input::from_bytes("in", bytes).into_entries()? {
        unpacker.walk(&entry)?;
    }
    Ok(unpacker.visitor.0)
}

fn mixed_archive() -> Vec<u8> {
    let tar = gzip(&tar_of(&[("./c", b"three")]));
    zip_of(&[("inner", &zip_of(&[("b", b"two")])), ("dir\\a", &gzip(b"one")), ("t", &tar), ("unwanted", b"")])
}

#[test]
fn containers_are_told_by_content() {
    let expected = [("in/inner/b", "two"), ("in/dir/a", "one"), ("in/t/c", "three")];
    assert_eq!(unpack(&mixed_archive()).unwrap(), expected.map(|(path, text)| (path.into(), text.into())));
}

#[test]
fn an_archive_cut_anywhere_is_refused() {
    let tar = tar_of(&[("a", b"one"), ("b", b"two")]);
    for (archive, cuts) in [(mixed_archive(), 4..usize::MAX), (gzip(&tar), 2..usize::MAX), (tar, 262..2561)] {
        for cut in cuts.start..cuts.end.min(archive.len()) {
            let result = unpack(&archive[..cut]);
            assert!(matches!(result, Err(UnpackError::CorruptArchive { .. })), "cut at {cut}: {result:?}");
        }
    }
}

#[test]
fn checksums_are_verified() {
    let mut zip = zip_of(&[("a", b"payload")]);
    let at = memchr::memmem::find(&zip, b"payload").unwrap();
    zip[at] ^= 1;
    assert!(unpack(&zip).unwrap_err().to_string().starts_with("in/a is a truncated or corrupt zip entry"));

    let mut packed = gzip(b"payload");
    let checksum_at = packed.len() - 8;
    packed[checksum_at] ^= 1;
    assert!(unpack(&packed).unwrap_err().to_string().starts_with("in is a truncated or corrupt gzip file"));
}

#[test]
fn every_member_of_a_gzip_is_read() {
    assert_eq!(unpack(&[gzip(b"same"), gzip(b"same")].concat()).unwrap()[0].1, b"samesame");
}

#[test]
fn four_archives_deep_is_the_limit() {
    let wrappers: [fn(Vec<u8>) -> Vec<u8>; 2] = [|inner| zip_of(&[("z", &inner)]), |inner| gzip(&inner)];
    for wrap in wrappers {
        let nested = |depth| (0..depth).fold(b"text".to_vec(), |inner, _| wrap(inner));
        assert_eq!(unpack(&nested(4)).unwrap()[0].1, b"text");
        assert!(matches!(unpack(&nested(5)), Err(UnpackError::OverLimit { limit: Limit::Nesting, .. })));
    }
}

#[test]
fn a_file_larger_than_the_buffer_is_read_whole() {
    let text = vec![b'x'; scratch::HEAD_BYTES + 1];
    assert!(unpack(&gzip(&text)).unwrap()[0].1 == text);
}

/// A zip of one file, with each occurrence of some bytes replaced.
fn altered_zip(name: &str, from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut zip = zip_of(&[(name, b"text")]);
    for at in memchr::memmem::find_iter(&zip.clone(), from) {
        zip[at..at + to.len()].copy_from_slice(to);
    }
    zip
}

#[test]
fn names_are_read_as_windows_writes_them() {
    assert_eq!(unpack(&altered_zip("w_hlt_", b"w_hlt_", b"w\x84hlt\xff")).unwrap()[0].0, "in/wählt\u{a0}");
    assert_eq!(
        unpack(&zip_of(&[("a\\", b""), ("a\\b", b"text")])).unwrap(),
        [("in/a/b".into(), "text".into())]
    );
}

#[test]
fn deflate64_is_refused_by_name() {
    let mut zip = zip_of(&[("a", b"text")]);
    let method_at = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap() + 10;
    zip[method_at] = 9;
    assert!(unpack(&zip).unwrap_err().to_string().contains("Deflate64"));
}
