//! Finds the same element in several lists. Ids and anonymous names shift between runs, and positions do not.

use rustc_hash::FxHashMap;

use crate::limits::Limit;
use crate::run::{Element, ElementId, LayerKind};
use crate::source::function_names::is_anonymous;

#[derive(Default)]
pub struct Union {
    pub elements: Vec<Element>,
    /// By identity, and by how many elements before it in its list have the same identity.
    ids: FxHashMap<(Element, u32), ElementId>,
}

/// How to treat elements of one list that start at the same position.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    /// One element: a source map puts a compiler's helpers in one place.
    Joined,
    Distinct,
}

impl Union {
    /// Gives the id of each element, adding those that are new.
    pub fn add(
        &mut self,
        layer: LayerKind,
        elements: impl IntoIterator<Item = Element>,
        repeats: Repeats,
    ) -> Result<Vec<ElementId>, Limit> {
        let (mut ids, mut seen) = (Vec::new(), FxHashMap::default());
        for element in elements {
            let (identity, mut repeat) = (identity(layer, &element), 0);
            if repeats == Repeats::Distinct || element.column.is_none() {
                repeat = *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
            }
            let id = *self.ids.entry((identity, repeat)).or_insert(self.elements.len() as ElementId);
            match self.elements.get_mut(id as usize) {
                Some(known) if repeats == Repeats::Joined && element.end() > known.end() => *known = element,
                Some(_) => {}
                None => self.elements.push(element),
            }
            Limit::Elements.check(self.elements.len() as u64)?;
            ids.push(id);
        }
        Ok(ids)
    }
}

/// The part of an element that is the same in every run. A statement may start where another does.
fn identity(layer: LayerKind, element: &Element) -> Element {
    let Element { line, column, end_line, end_column, kind, .. } = *element;
    let place = Element { file: element.file.clone(), line, column, ..Element::default() };
    match (line, layer) {
        (Some(_), LayerKind::Functions) if column.is_some() || is_anonymous(&element.name) => place,
        (None, _) | (_, LayerKind::Functions) => Element { name: element.name.clone(), ..place },
        _ => Element { end_line, end_column, kind, ..place },
    }
}
