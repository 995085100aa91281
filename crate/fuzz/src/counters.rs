//! A BugsJS counter file gives the same run whether the fast path or the general reader meets it.

#![no_main]

use faultlens::case::Case;
use faultlens::import::{ImportError, Loader, load};
use faultlens::unpack::Input;

/// Its first test is the fast path's template.
const BUG: [(&str, &str); 4] = [
    ("test_1.json", include_str!("../seeds/counters/test_1.json")),
    ("testMap.json", r#"{"test_1": "a", "test_2": "b"}"#),
    (
        "maps.json",
        r#""{\"/a1.js\": {\"fnMap\": {\"1\": {\"name\": \"f\", \"loc\": {\"start\": {}}}, \"2\": {\"name\": \"g\", \"loc\": {\"start\": {}}}}}}""#,
    ),
    (
        "results.json",
        r#"{"stats": {"suites": 1}, "passes": [{"fullTitle": "a"}], "failures": [{"fullTitle": "b"}]}"#,
    ),
];

fn bug() -> Vec<Input> {
    BUG.map(|(path, text)| Input::from_bytes(path, text)).into()
}

fn read(inputs: Vec<Input>) -> Result<Loader, ImportError> {
    let mut loader = Loader::new(inputs)?;
    (0..loader.batch_count()).try_for_each(|batch| loader.read_batch(batch))?;
    Ok(loader)
}

/// A loader of its own has no template.
fn load_apart(input: Input) -> Result<Case, ImportError> {
    let mut loader = read(bug())?;
    loader.merge(&read(vec![input])?.take()?)?;
    loader.finish().case
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let second = || Input::from_bytes("test_2.json", bytes);
    assert_eq!(load(bug().into_iter().chain([second()]).collect()), load_apart(second()));
});
