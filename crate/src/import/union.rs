//! Finds the same element in several lists. Ids and anonymous names shift between runs, and positions do not.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::limits::Limit;
use crate::run::{Element, ElementId, LayerKind};
use crate::source::function_names::is_anonymous;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    file: Option<Arc<str>>,
    start: (Option<u32>, Option<i32>),
    /// Only of statements, since one may start where another does.
    end: (Option<u32>, Option<i32>),
    /// Only where there is no column.
    name: Box<str>,
    /// How many elements before it in its list have all the rest in common with it.
    repeat: u32,
}

pub struct Union {
    pub elements: Vec<Element>,
    kind: LayerKind,
    ids: FxHashMap<Identity, ElementId>,
}

/// What elements of one list that start at the same place are.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    /// One element: a source map puts a compiler's helpers in one place.
    Joined,
    Distinct,
}

impl Union {
    pub fn of(kind: LayerKind) -> Self {
        Self { elements: Vec::new(), kind, ids: FxHashMap::default() }
    }

    /// Gives the id of each element, adding those that are new.
    pub fn add(
        &mut self,
        elements: impl IntoIterator<Item = Element>,
        repeats: Repeats,
    ) -> Result<Vec<ElementId>, Limit> {
        let mut seen: FxHashMap<Identity, u32> = FxHashMap::default();
        let mut ids = Vec::new();
        for element in elements {
            let mut identity = self.identity(&element);
            if repeats == Repeats::Distinct || element.column.is_none() {
                identity.repeat = *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
            }
            let id = *self.ids.entry(identity).or_insert(self.elements.len() as ElementId);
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

    fn identity(&self, element: &Element) -> Identity {
        let is_statement = self.kind != LayerKind::Functions;
        let is_placed = element.line.is_some()
            && (element.column.is_some() || is_statement || is_anonymous(&element.name));
        Identity {
            file: element.file.clone(),
            start: (element.line, element.column),
            end: if is_statement { (element.end_line, element.end_column) } else { (None, None) },
            name: if is_placed { "" } else { &element.name }.into(),
            repeat: 0,
        }
    }
}
