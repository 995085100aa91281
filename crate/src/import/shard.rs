//! Stores the elements and sources of shards once. CI shards all list the same ones, so keeping each
//! file's only once limits memory to about one shard plus the merged run.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::coverage::fingerprint;
use crate::case::Case;
use crate::run::{Element, ElementId, LayerKind};

/// A case, which lacks its elements and sources once it is packed.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub case: Case,
    /// Its elements, in order.
    pub parts: Vec<Part>,
    /// The fingerprints of its sources.
    pub sources: Vec<u64>,
}

/// The elements of one layer and one file.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub kind: LayerKind,
    pub fingerprint: u64,
    /// Parents are stored relative to this id, since shards may list their files in different orders.
    pub first_parent: ElementId,
}

/// The code of all packed shards, by fingerprint.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SharedCode {
    pub elements: FxHashMap<u64, Vec<Element>>,
    /// Paths and texts.
    pub sources: FxHashMap<u64, (String, String)>,
}

impl From<Case> for Shard {
    fn from(case: Case) -> Self {
        Self { case, ..Self::default() }
    }
}

impl SharedCode {
    /// Takes a shard's elements and sources, if it still has them.
    pub fn pack(&mut self, shard: &mut Shard) {
        for (kind, layer) in &mut shard.case.run.layers {
            for elements in std::mem::take(&mut layer.elements).chunk_by_mut(|a, b| a.file == b.file) {
                let first_parent = elements.iter().filter_map(|element| element.parent).min().unwrap_or(0);
                elements
                    .iter_mut()
                    .flat_map(|element| &mut element.parent)
                    .for_each(|id| *id -= first_parent);
                let fingerprint = fingerprint(&(kind, &*elements));
                self.elements
                    .entry(fingerprint)
                    .or_insert_with(|| elements.iter_mut().map(std::mem::take).collect());
                shard.parts.push(Part { kind, fingerprint, first_parent });
            }
        }
        for source in std::mem::take(&mut shard.case.run.sources) {
            let fingerprint = fingerprint(&source);
            self.sources.entry(fingerprint).or_insert(source);
            shard.sources.push(fingerprint);
        }
    }

    /// The case of a shard, with its elements and sources.
    pub fn unpack(&self, Shard { mut case, parts, sources }: Shard) -> Case {
        for Part { kind, fingerprint, first_parent } in parts {
            let whole =
                |it: &Element| Element { parent: it.parent.map(|id| id + first_parent), ..it.clone() };
            case.run.layers[kind].elements.extend(self.elements[&fingerprint].iter().map(whole));
        }
        case.run.sources.extend(sources.iter().map(|fingerprint| self.sources[fingerprint].clone()));
        case
    }

    pub fn extend(&mut self, other: Self) {
        self.elements.extend(other.elements);
        self.sources.extend(other.sources);
    }
}
