//! Works out which function lies inside which, from where they start and end.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::run::{Element, ElementId};

/// Gives each function the innermost one around it as its parent.
pub fn link_parents(functions: &mut [Element]) {
    let in_source_order =
        (0..functions.len()).filter(|&id| functions[id].line.is_some()).sorted_by_key(|&id| {
            let function = &functions[id];
            (function.path(), function.start(), Reverse(function.end()))
        });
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
