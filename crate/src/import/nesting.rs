//! Works out which function lies inside which, from where they start and end.

use std::cmp::Reverse;

use super::order;
use crate::run::{Element, ElementId};

/// Gives each function the innermost one around it as its parent.
pub fn link_parents(functions: &mut [Element]) {
    let place = |id: usize| (functions[id].path(), functions[id].start(), Reverse(functions[id].end()));
    let mut in_source_order = order::indexes(functions.len(), &|a, b| place(a).cmp(&place(b)));
    in_source_order.retain(|&id| functions[id].line.is_some());
    let mut open: Vec<usize> = Vec::new();
    for id in in_source_order {
        let is_over = |outer: &mut usize| {
            let (outer, inner) = (&functions[*outer], &functions[id]);
            outer.file != inner.file || outer.end() <= inner.start()
        };
        while open.pop_if(is_over).is_some() {}
        functions[id].parent = open.last().map(|&parent| parent as ElementId);
        open.push(id);
    }
}

/// Gives each statement its function as its parent and name, and each function its number of statements.
/// Both lists are in the order of the source, and the functions have their parents.
pub fn link_statements(functions: &mut [Element], statements: &mut [Element]) {
    for of_file in statements.chunk_by_mut(|a, b| a.file == b.file) {
        let first = functions.partition_point(|function| function.path() < of_file[0].path());
        let end = functions.partition_point(|function| function.path() <= of_file[0].path());
        let has_ends =
            first == end || functions[first..end].iter().any(|function| function.end_line.is_some());
        functions[first..end]
            .iter_mut()
            .for_each(|function| function.statements = function.end_line.map(|_| 0));
        let (mut next, mut around) = (first, None);
        for statement in of_file {
            // A statement that starts where a function does is the one that defines it.
            while next < end && functions[next].start() < statement.start() {
                (around, next) = (Some(next), next + 1);
            }
            while let Some(function) =
                around.map(|id| &functions[id]).filter(|it| it.end() <= statement.start())
            {
                around = function.parent.map(|parent| parent as usize);
            }
            statement.parent = around.map(|id| id as ElementId);
            statement.name = match around.map(|id| &mut functions[id]) {
                Some(function) => {
                    function.statements = function.statements.map(|count| count + 1);
                    function.name.clone()
                }
                None => if has_ends { "(top level)" } else { "(statement)" }.into(),
            };
        }
    }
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
