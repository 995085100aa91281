//! Which top-level declarations a test read: those that the code it ran mentions, and what those were made from.

mod graph;
mod modules;
mod values;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::elements::{Counted, Elements};
use super::manifest::Span;
use super::rows::Coverage;
use super::thread::LookedUpKey;
use crate::limits::Limit;
use crate::run::{Element, ElementId, PerRow, Row, RowWriter};
use graph::{Graph, Readable, Timing, keys};

/// A position in [`Reads::readables`].
type NodeId = u32;

#[derive(Default)]
struct Node {
    /// The number of the last row that reached it.
    reached_by: u32,
    /// Its declaration and the nodes that it leads to, once it has been reached.
    edges: Option<(Option<ElementId>, Vec<NodeId>)>,
}

pub struct Reads<'a> {
    graph: Graph<'a>,
    readables: IndexSet<Readable<'a>, FxBuildHasher>,
    nodes: Vec<Node>,
    /// What each function, each statement and each looked-up key mentions.
    functions: Vec<Vec<NodeId>>,
    statements: Vec<Vec<NodeId>>,
    entries: Vec<Option<NodeId>>,
    rows: u32,
    writer: RowWriter,
}

impl<'a> Reads<'a> {
    pub fn new(
        elements: &'a Elements,
        builtins: &'a [String],
        looked_up: &'a [LookedUpKey],
        charged: &PerRow<Coverage>,
        outside: &Coverage,
    ) -> Self {
        let ran_in = |rows: &mut dyn Iterator<Item = &Coverage>| {
            let mut ran = vec![false; elements.lists[Counted::Statements].len()];
            rows.flat_map(|row| row.counts[Counted::Statements].elements())
                .for_each(|id| ran[id as usize] = true);
            ran
        };
        let timing = Timing {
            in_tests: ran_in(&mut charged.iter()),
            outside_tests: ran_in(&mut [outside].into_iter()),
        };

        let mut readables = IndexSet::default();
        let (mut functions, mut statements, mut tables) = (Vec::new(), Vec::new(), Vec::new());
        for (source, outline) in elements.sources.iter().map(|source| &source.outline).enumerate() {
            let mut mentions = |span: &'a Span| {
                let node = |reference| {
                    readables.insert_full(Readable::reference(source, reference, false)).0 as NodeId
                };
                span.reads.iter().map(node).collect()
            };
            functions.extend(outline.functions.iter().map(&mut mentions));
            statements.extend(outline.statements.iter().map(&mut mentions));
            tables.extend(outline.lookups.iter().map(|table| (source, table)));
        }
        let entry = |LookedUpKey { thread, slot, key }: &'a LookedUpKey| {
            let (source, table) = tables[elements.ids(Counted::Lookups, *thread, *slot).next()? as usize];
            let reference = keys(table).into_iter().chain(key.as_deref()).collect();
            Some(
                readables.insert_full(Readable::Reference { source, reference, building: false }).0 as NodeId,
            )
        };
        let entries = looked_up.iter().map(entry).collect();
        let nodes = readables.iter().map(|_| Node::default()).collect();
        let graph = Graph::new(&elements.sources, builtins, timing);
        Self {
            graph,
            readables,
            nodes,
            functions,
            statements,
            entries,
            rows: 0,
            writer: RowWriter::default(),
        }
    }

    /// The declarations that a row read, each once.
    pub fn of(&mut self, row: &Coverage) -> Result<Row, Limit> {
        self.rows += 1;
        let mut pending: Vec<NodeId> = row.keys.iter().filter_map(|&key| self.entries[key]).collect();
        for (kind, mentions) in
            [(Counted::Functions, &self.functions), (Counted::Statements, &self.statements)]
        {
            row.counts[kind].elements().for_each(|id| pending.extend(&mentions[id as usize]));
        }
        let mut read = Vec::new();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.nodes[id as usize].reached_by, self.rows) != self.rows {
                let (declaration, next) = self.edges(id as usize);
                read.extend(*declaration);
                pending.extend(next);
            }
        }
        read.sort_unstable();
        read.dedup();
        read.into_iter().for_each(|id| self.writer.push(id, 1));
        self.writer.finish()
    }

    fn edges(&mut self, id: usize) -> &(Option<ElementId>, Vec<NodeId>) {
        let edges = self.nodes[id].edges.take().unwrap_or_else(|| {
            let readable = self.readables[id].clone();
            let next = self
                .graph
                .next(&readable)
                .into_iter()
                .map(|it| self.readables.insert_full(it).0 as NodeId)
                .collect();
            self.nodes.resize_with(self.readables.len(), Node::default);
            (self.graph.declaration(&readable), next)
        });
        self.nodes[id].edges.insert(edges)
    }

    /// Complete only once every row has been read, since load-time code is added as it is reached.
    pub fn into_declarations(self) -> Vec<Element> {
        self.graph.declarations.into_values().collect()
    }
}
