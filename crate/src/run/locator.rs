//! Finds the elements at a place in a file, in time that does not grow with the file.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Element, ElementId};

/// A line from 1, and a column from 0.
pub type Position = (u32, i32);

/// One layer's elements by file and position.
pub struct Locator<'a> {
    elements: &'a [Element],
    /// In reading order, outer before inner.
    files: FxHashMap<&'a str, Vec<ElementId>>,
    /// For each element, the innermost one of the same layer that it starts in.
    enclosing: Vec<Option<ElementId>>,
}

impl<'a> Locator<'a> {
    /// Indexes the elements whose start is known.
    pub fn of(elements: &'a [Element]) -> Self {
        let mut files: FxHashMap<&str, Vec<ElementId>> = FxHashMap::default();
        for (id, element) in (0..).zip(elements).filter(|(_, element)| element.line.is_some()) {
            files.entry(element.path()).or_default().push(id);
        }
        let mut enclosing = vec![None; elements.len()];
        let at = |id: ElementId| &elements[id as usize];
        for ids in files.values_mut() {
            ids.sort_by_key(|&id| (at(id).start(), Reverse(at(id).end())));
            let mut open: Vec<ElementId> = Vec::new();
            for &id in ids.iter() {
                while open.pop_if(|outer| at(*outer).end() <= at(id).start()).is_some() {}
                enclosing[id as usize] = open.last().copied();
                open.push(id);
            }
        }
        Self { elements, files, enclosing }
    }

    /// A file's elements in reading order.
    pub fn in_file(&self, path: &str) -> &[ElementId] {
        self.files.get(path).map_or(&[], Vec::as_slice)
    }

    /// The elements of a file that start at or before a position, and those that start after it.
    pub fn split_at(&self, path: &str, position: Position) -> (&[ElementId], &[ElementId]) {
        let ids = self.in_file(path);
        ids.split_at(ids.partition_point(|&id| self.elements[id as usize].start() <= Some(position)))
    }

    /// The innermost element around a position.
    pub fn around(&self, path: &str, position: Position) -> Option<ElementId> {
        let last = self.split_at(path, position).0.last().copied();
        let mut outwards = std::iter::successors(last, |&id| self.enclosing(id));
        outwards.find(|&id| self.elements[id as usize].end() > Some(position))
    }

    /// The first element that starts within another, or else the one that the other starts in.
    pub fn overlapping(&self, other: &Element) -> Option<ElementId> {
        let (line, column) = other.start()?;
        let next = self.split_at(other.path(), (line, column.saturating_sub(1))).1.first().copied();
        let within = next.filter(|&id| self.elements[id as usize].start() < other.end());
        self.around(other.path(), (line, column)).or(within)
    }

    /// The innermost element that this one starts in.
    pub fn enclosing(&self, id: ElementId) -> Option<ElementId> {
        self.enclosing[id as usize]
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// One element for each pair of brackets, with a line for each bracket.
    fn nested(opens: &[bool]) -> Vec<Element> {
        let (mut elements, mut open) = (Vec::new(), Vec::new());
        for (line, &opens) in (1..).zip(opens.iter().chain(&[false; 24])) {
            if opens {
                open.push(elements.len());
                elements.push(Element { line: Some(line), ..Element::default() });
            } else if let Some(id) = open.pop() {
                elements[id].end_line = Some(line);
            }
        }
        elements
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn agrees_with_a_scan(opens in prop::collection::vec(any::<bool>(), 0..24), line in 1..40_u32) {
            let elements = nested(&opens);
            let spans = |element: &Element| element.line <= Some(line) && Some(line) <= element.end_line;
            let scanned = elements.iter().rposition(spans).map(|id| id as ElementId);
            prop_assert_eq!(Locator::of(&elements).around("", (line, 0)), scanned);
        }
    }
}
