use faultlens::case::Case;
use faultlens::import::{ImportError, Inventory, Loaded, Loader};
use faultlens::refusal::Refusal;
use faultlens::run::LayerKind::Functions;
use faultlens::run::{Outcome, Run};
use faultlens::unpack::Input;
use faultlens::warning::WarningCode;
use serde_json::{Value, json};

pub type File = (String, Vec<u8>);

pub const TICKS: &str = "clock ticks";
pub const PADS: &str = "clock pads <1> & \"2\"";
pub const ZONES: &str = "clock zones größe, 時計";

pub fn text(name: &str) -> String {
    let path = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

pub fn fixture(name: &str) -> File {
    file(name, text(name))
}

pub fn file(path: &str, content: impl AsRef<[u8]>) -> File {
    (path.into(), content.as_ref().into())
}

pub fn loader(files: &[File]) -> Result<Loader, ImportError> {
    read(files.iter().map(|(path, bytes)| Input::from_bytes(path, &bytes[..])).collect())
}

fn read(inputs: Vec<Input>) -> Result<Loader, ImportError> {
    let mut loader = Loader::new(inputs)?;
    (0..loader.batch_count()).try_for_each(|batch| loader.read_batch(batch))?;
    Ok(loader)
}

/// Loads files that were given one after another, rather than in one folder.
pub fn loaded_in_turn(files: &[File]) -> Loaded {
    in_turn(files).finish()
}

/// Loads files one after another, even if they conflict.
pub fn forced(files: &[File]) -> Case {
    let mut loader = in_turn(files);
    loader.force = true;
    loader.finish().case.unwrap()
}

fn in_turn(files: &[File]) -> Loader {
    let input = |((path, bytes), order): (&File, u32)| Input { order, ..Input::from_bytes(path, &bytes[..]) };
    read(files.iter().zip(0..).map(input).collect()).unwrap()
}

pub fn loaded(files: &[File]) -> Loaded {
    loader(files)
        .map_or_else(|error| Loaded { case: Err(error), inventory: Inventory::default() }, Loader::finish)
}

#[track_caller]
pub fn load_case(files: &[File]) -> Case {
    loaded(files).case.unwrap()
}

#[track_caller]
pub fn load(files: &[File]) -> Run {
    load_case(files).run
}

#[track_caller]
pub fn assert_refused(files: &[File], code: &str, words: &str) {
    let error = loaded(files).case.unwrap_err();
    assert_eq!(error.code(), code, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

/// Loads each list of files as one input, such as a folder.
pub fn loaded_folders(folders: &[&[File]]) -> Loaded {
    let inputs = folders.iter().zip(0..).flat_map(|(files, order)| {
        files.iter().map(move |(path, bytes)| Input { order, ..Input::from_bytes(path, &bytes[..]) })
    });
    read(inputs.collect()).unwrap().finish()
}

/// Why a file was ignored.
pub fn reason(files: &[File], path: &str) -> String {
    let findings = loaded(files).inventory.files.into_iter();
    let mut ignored = findings.filter(|finding| !finding.used && finding.paths.iter().any(|it| it == path));
    ignored.next().map(|finding| finding.what).unwrap_or_default()
}

pub fn codes(run: &Run) -> Vec<WarningCode> {
    run.warnings.iter().map(|warning| warning.code).collect()
}

pub fn tests(run: &Run) -> Vec<(&str, Outcome)> {
    run.tests.iter().map(|test| (&*test.name, test.outcome)).collect()
}

pub fn outcomes(run: &Run) -> Vec<Outcome> {
    run.tests.iter().map(|test| test.outcome).collect()
}

pub fn names(run: &Run) -> Vec<&str> {
    run.layers[Functions].elements.iter().map(|function| &*function.name).collect()
}

pub fn counts(run: &Run) -> Vec<Vec<u64>> {
    let functions = 0..run.layers[Functions].elements.len() as u32;
    run.layers[Functions]
        .matrix
        .tests
        .iter()
        .map(|row| functions.clone().map(|id| row.count(id)).collect())
        .collect()
}

/// Istanbul's coverage of a file whose function `f{n}` is on line `n + 1`.
pub fn coverage(counts: &[i64]) -> Value {
    let (mut functions, mut calls) = (json!({}), json!({}));
    for (id, count) in counts.iter().enumerate() {
        let range = json!({"start": {"line": id + 1, "column": 0}, "end": {"line": id + 1, "column": 9}});
        functions[id.to_string()] = json!({"name": format!("f{id}"), "decl": range, "loc": range});
        calls[id.to_string()] = json!(count);
    }
    json!({"/app/src/a.js": {"path": "/app/src/a.js", "statementMap": {}, "fnMap": functions, "s": {}, "f": calls}})
}

pub fn covered(path: &str, counts: &[i64]) -> File {
    file(path, coverage(counts).to_string())
}

/// Mocha's report of these tests.
pub fn report(path: &str, tests: &[(&str, Outcome)]) -> File {
    let list = |wanted: Option<Outcome>| -> Value {
        let listed = tests.iter().filter(|(_, outcome)| wanted.is_none_or(|wanted| wanted == *outcome));
        let error = |outcome| if outcome == Outcome::Failed { json!({"message": "no"}) } else { json!({}) };
        listed
            .map(|&(title, outcome)| json!({"title": title, "fullTitle": title, "err": error(outcome)}))
            .collect()
    };
    let [pending, failures, passes] =
        [Outcome::Skipped, Outcome::Failed, Outcome::Passed].map(Some).map(list);
    let report = json!({"stats": {"suites": 1}, "tests": list(None), "pending": pending, "failures": failures, "passes": passes});
    file(path, report.to_string())
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(bytes).collect()
}
