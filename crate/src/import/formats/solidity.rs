//! The `testMatrix.json` of `solidity-coverage --matrix`: for each line of each contract, the tests that ran it.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::import::error::ReadError;
use crate::import::json;
use crate::import::text::Text;
use crate::limits::Limit;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, ElementId, Outcome, Row, Run, Test};
use crate::source::paths::{file_name, normalised};

/// The title does not include the suites.
#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Hit {
    title: String,
    file: Option<String>,
}

pub fn detect(text: Text<'_>) -> bool {
    let key = json::after(text.content, &["{", "\""]).and_then(|rest| rest.split('"').next());
    let lines = json::after(json::first_value(text.content), &["{"]).unwrap_or_default().trim_start();
    let starts_with_line = lines.strip_prefix('"').is_some_and(|key| key.starts_with(char::is_numeric));
    key.is_some_and(|path| path.ends_with(".sol")) && (starts_with_line || lines.starts_with('}'))
}

/// The matrix knows no functions, so its lines are what is ranked at that level too.
pub fn read(text: Text<'_>) -> Result<Run, ReadError> {
    let contracts: BTreeMap<String, BTreeMap<u32, Vec<Hit>>> = serde_json::from_str(text.content)?;
    let (mut run, mut tests) = (Run::default(), IndexMap::<Hit, Vec<(ElementId, u64)>>::new());
    for (path, lines) in contracts {
        let file: Arc<str> = normalised(&path).into();
        for (line, hits) in lines {
            let id = run.layers[Functions].elements.len() as ElementId;
            let name = format!("{}:{line}", file_name(&file));
            let element = Element { file: Some(file.clone()), line: Some(line), ..Element::named(name) };
            run.layers[Statements].elements.push(Element { parent: Some(id), ..element.clone() });
            run.layers[Functions].elements.push(element);
            hits.into_iter().for_each(|hit| tests.entry(hit).or_default().push((id, 1)));
        }
    }
    for (Hit { title, file }, hits) in tests {
        let row = Row::from_iter(hits);
        run.layers[Statements].matrix.tests.push(row.clone());
        run.push_test(Test { file, ..Test::new(title, Outcome::Unknown) }, row);
    }
    Limit::Elements.check(run.element_count() as u64)?;
    Ok(run)
}
