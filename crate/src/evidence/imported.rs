//! Top-level data that a test reads itself. Test code has no probes, so this goes by the names in its source.

use itertools::Itertools;

use super::code::Code;
use super::words::identifiers;
use crate::case::{Analysis, ImportedValue};
use crate::run::LayerKind::Declarations;
use crate::run::{ElementId, Test};

/// Bounds the work on a large table.
const MOST_FOLLOWED: usize = 50;

/// The declarations that a test names, and those of the same file that they are made from.
pub fn read_by(test: &Test, analysis: &Analysis, code: &Code<'_>) -> Vec<ElementId> {
    let imports = analysis.case().circumstances.code_of(test).into_iter().flat_map(|it| &it.imports);
    let mut found = imports.flat_map(|value| named_by(value, code)).unique().collect_vec();
    let mut next = 0;
    while let Some(&id) = found.get(next).filter(|_| next < MOST_FOLLOWED) {
        let element = code.element(Declarations, id);
        let (first, path) = (element.line.unwrap_or(0), element.path());
        let lines = code.lines(path, first, code.last_own_line(element, first));
        let names = lines.into_iter().flat_map(identifiers).collect_vec();
        let is_input = |other: &&ElementId| names.contains(&&*code.element(Declarations, **other).name);
        let inputs = code.locator(Declarations).in_file(path).iter().filter(is_input);
        found.extend(inputs.filter(|input| !found.contains(input)).collect_vec());
        next += 1;
    }
    found.retain(|&id| analysis.layer(Declarations).includes(id));
    found
}

/// The value's own declaration and its parts, or else the innermost declaration that it is a part of.
fn named_by(value: &ImportedValue, code: &Code<'_>) -> Vec<ElementId> {
    let name = |id: &ElementId| code.element(Declarations, *id).name.split('.');
    let all = code.locator(Declarations).in_file(&value.file).iter().copied();
    let agreeing = all.filter(|id| name(id).zip(&value.path).all(|(own, wanted)| own == wanted));
    agreeing.max_set_by_key(|id| name(id).count().min(value.path.len()))
}
