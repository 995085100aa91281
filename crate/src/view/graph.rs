//! The graph of tests and top suspects, cut down to a size that can be read.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::bundles::{Bundle, Columns};
use super::calls::{CallEdge, call_edges};
use super::file_facts::is_changed;
use super::matrix::Slice;
use crate::case::{Analysis, Weights};
use crate::ranking::Method;
use crate::run::TestId;
use crate::technique::{DStarAtZero, GraphStep, TechniqueError, Working};

/// Which graph to draw.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Tsify)]
pub struct GraphRequest {
    /// The suspects.
    pub slice: Slice,
    /// How many bundles each side may have before the smallest are merged into one.
    pub bundles: usize,
    /// Tests to take out of their bundles.
    pub opened: Vec<TestId>,
    /// A graph technique whose steps are wanted.
    pub technique: Option<String>,
}

/// Tests on two sides, each joined to the suspects by its counts.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct Graph {
    /// The failing tests.
    pub failing: GraphSide,
    /// The passing tests.
    pub passing: GraphSide,
    /// The calls between the suspects in the failing tests.
    pub calls: Vec<CallEdge>,
    /// For each suspect, whether the change touched it.
    pub changed: Vec<bool>,
    /// The graph after each step of the technique that was asked for.
    pub stages: Vec<GraphStage>,
}

/// The tests of one outcome.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct GraphSide {
    /// Single tests, and tests that reach the same suspects.
    pub nodes: Vec<Bundle>,
    /// Whether the last node is all the smaller bundles, merged.
    pub merged: bool,
    /// How many tests reach none of the suspects, and so have no node.
    pub elsewhere: usize,
}

/// The weights after one step.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct GraphStage {
    /// What the step does.
    pub title: String,
    /// For each suspect, the same with its numbers.
    pub details: Vec<String>,
    /// For each suspect, the value on its node.
    pub values: Vec<Option<f64>>,
    /// For each suspect and then each failing node, the sum of the edges between them.
    pub edges: Vec<Vec<f64>>,
}

/// Builds the graph.
pub fn graph(analysis: &Analysis, request: &GraphRequest) -> Result<Graph, TechniqueError> {
    let counts = request.slice.coverage(analysis)?;
    let columns = Columns::new(counts, &request.slice.elements);
    let failing = side(&columns, counts.failing(), request);
    let passing = side(&columns, counts.passing(), request);
    let mut steps = Vec::new();
    if let Some(Method::Published(technique)) = request.technique.as_deref().map(Method::new).transpose()? {
        let level = counts.level();
        let (hits, counts) =
            (analysis.coverage(level, Weights::Calls)?, analysis.coverage(level, counts.weights())?);
        let scorer = technique.scorer(analysis, hits, counts, DStarAtZero::default())?;
        steps.extend(request.slice.elements.iter().filter_map(|&element| match scorer.working(element) {
            Working::Graph { steps } => Some(steps),
            _ => None,
        }));
    }
    let suspects = &request.slice.elements;
    let changed = suspects.iter().map(|&id| is_changed(analysis, &counts.elements()[id as usize])).collect();
    let calls = call_edges(&counts, suspects);
    Ok(Graph { stages: stages(&steps, &failing.nodes), failing, passing, calls, changed })
}

fn side(columns: &Columns<'_>, tests: &[TestId], request: &GraphRequest) -> GraphSide {
    // A handful of tests needs no folding.
    let is_open = |test: &TestId| tests.len() <= request.bundles || request.opened.contains(test);
    let bundles = columns.fold(tests).into_iter().filter(Bundle::reaches_any).collect_vec();
    let reaching: usize = bundles.iter().map(|bundle| bundle.tests.len()).sum();
    // The first bundle is the nearest to the top suspect, so it stays however small it is.
    let by_worth = (0..bundles.len()).sorted_by_key(|&at| (at > 0, Reverse(bundles[at].tests.len())));
    let kept = by_worth.take(request.bundles).collect_vec();

    let (mut nodes, mut rest) = (Vec::new(), Vec::new());
    for (at, bundle) in bundles.into_iter().enumerate() {
        if !kept.contains(&at) {
            rest.push(bundle);
        } else if bundle.tests.iter().any(is_open) {
            let (open, closed): (Vec<_>, Vec<_>) = bundle.tests.into_iter().partition(is_open);
            nodes.extend(open.into_iter().map(|test| columns.single(test)).chain(columns.fold(&closed)));
        } else {
            nodes.push(bundle);
        }
    }
    let merged = !rest.is_empty();
    nodes.extend(rest.into_iter().reduce(|mut all, bundle| {
        all.absorb(&bundle);
        all
    }));
    GraphSide { nodes, merged, elsewhere: tests.len() - reaching }
}

/// Turns each suspect's steps into each step's suspects.
fn stages(steps: &[Vec<GraphStep>], failing: &[Bundle]) -> Vec<GraphStage> {
    let node_of: FxHashMap<TestId, usize> = failing
        .iter()
        .enumerate()
        .flat_map(|(node, bundle)| bundle.tests.iter().map(move |&test| (test, node)))
        .collect();
    let edges = |step: &GraphStep| {
        let mut sums = vec![0.0; failing.len()];
        for edge in &step.edges {
            if let Some(&node) = node_of.get(&edge.test) {
                sums[node] += edge.weight;
            }
        }
        sums
    };
    let stage = |(at, first): (usize, &GraphStep)| {
        let suspects = || steps.iter().filter_map(|steps| steps.get(at));
        GraphStage {
            title: first.title.clone(),
            details: suspects().map(|step| step.detail.clone()).collect(),
            values: suspects().map(|step| step.value).collect(),
            edges: suspects().map(edges).collect(),
        }
    };
    steps.first().into_iter().flatten().enumerate().map(stage).collect()
}
