//! Works out which function lies inside which, from where they start and end.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, ElementId, Run};

/// By file and start, with an outer element before an inner one that starts with it.
pub fn in_source_order(a: &Element, b: &Element) -> Ordering {
    (a.path(), a.start(), b.end()).cmp(&(b.path(), b.start(), a.end()))
}

/// Gives each function the innermost one around it as its parent.
pub fn link_parents(functions: &mut [Element]) {
    let placed = (0..functions.len()).filter(|&id| functions[id].line.is_some());
    let mut open: Vec<usize> = Vec::new();
    for id in placed.sorted_by(|&a, &b| in_source_order(&functions[a], &functions[b])) {
        while open.pop_if(|&mut outer| !is_still_open(&functions[outer], &functions[id])).is_some() {}
        functions[id].parent = open.last().map(|&parent| parent as ElementId);
        open.push(id);
    }
}

/// Gives every element its parent, each statement its function's name, and each function its number of
/// statements. The layers are in the order of the source.
pub fn link(run: &mut Run) {
    let mut functions = std::mem::take(&mut run.layers[Functions].elements);
    link_parents(&mut functions);
    for element in run.layers.values_mut().flat_map(|layer| &mut layer.elements) {
        // A statement that starts where a function does is the one that defines it.
        let after =
            functions.partition_point(|it| (it.path(), it.start()) < (element.path(), element.start()));
        let last = (after as ElementId).checked_sub(1);
        let mut outwards = std::iter::successors(last, |&id| functions[id as usize].parent);
        element.parent = outwards.find(|&id| is_still_open(&functions[id as usize], element));
    }
    for statements in run.layers[Statements].elements.chunk_by_mut(|a, b| a.file == b.file) {
        let first = functions.partition_point(|function| function.path() < statements[0].path());
        let end = functions.partition_point(|function| function.path() <= statements[0].path());
        functions[first..end].iter_mut().for_each(|it| it.statements = it.end_line.map(|_| 0));
        let has_ends = first == end || functions[first..end].iter().any(|it| it.end_line.is_some());
        for statement in statements {
            statement.name = match statement.parent.map(|id| &mut functions[id as usize]) {
                Some(function) => {
                    function.statements = function.statements.map(|count| count + 1);
                    function.name.clone()
                }
                None => if has_ends { "(top level)" } else { "(statement)" }.into(),
            };
        }
    }
    run.layers[Functions].elements = functions;
}

fn is_still_open(function: &Element, later: &Element) -> bool {
    function.file == later.file && function.end() > later.start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parent_is_the_innermost_function_of_the_same_file() {
        let spans = [
            ("a", 3, Some(4)),
            ("a", 1, Some(9)),
            ("a", 2, Some(5)),
            ("a", 6, None),
            ("a", 7, None),
            ("b", 2, None),
        ];
        let mut functions = spans.map(|(file, line, end_line)| Element {
            file: Some(file.into()),
            line: Some(line),
            end_line,
            ..Element::default()
        });
        link_parents(&mut functions);
        assert_eq!(
            functions.map(|function| function.parent),
            [Some(2), None, Some(1), Some(1), Some(1), None]
        );
    }
}
