//! Helpers for unit tests.

use std::io::Write;

use crate::import::ImportError;
use crate::run::LayerKind::Functions;
use crate::run::{Element, Outcome, Run, Test};
use crate::unpack::Input;

/// Property tests that try the same cases on every run.
#[cfg(not(target_arch = "wasm32"))]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A run from a dense table. Test `n` is named `t{n}`; function `n` is `f{n}`, alone in `src/f{n}.js`.
pub fn run_of(tests: &[(Outcome, &[u64])]) -> Run {
    let mut run = Run::default();
    for index in 0..tests.iter().map(|(_, counts)| counts.len()).max().unwrap_or(0) {
        let file = Some(format!("src/f{index}.js").into());
        run.layers[Functions].elements.push(Element {
            file,
            line: Some(1),
            ..Element::named(format!("f{index}"))
        });
    }
    for (index, (outcome, counts)) in tests.iter().enumerate() {
        run.push_test(Test::new(format!("t{index}"), *outcome), (0..).zip(counts.iter().copied()).collect());
    }
    run
}

/// The bytes, gzipped.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A zip that stores these files without compression.
pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (path, bytes) in files {
        let (mut entry, config) =
            archive.new_file(rawzip::path::EntryPath::verbatim(path.as_bytes())).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(bytes).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// A tar of these files.
pub fn tar_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = Vec::new();
    for (path, bytes) in files {
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        archive.extend(header.as_bytes().iter().chain(*bytes));
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    archive.extend([0; 1024]);
    archive
}

/// Loads files given as `(path, content)`.
pub fn load<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Result<Run, ImportError> {
    crate::import::load(files.iter().map(|(path, bytes)| Input::from_bytes(*path, bytes.as_ref())).collect())
        .map(|case| case.run)
}
