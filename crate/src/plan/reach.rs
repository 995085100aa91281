//! Which tests reach a place, by the recorded run.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::case::{AlsoRan, Analysis, Covering, Span};
use crate::run::{Element, ElementId, LayerKind, Outcome, Run};

/// The elements of each layer and file with their places, outer before inner.
struct Places(FxHashMap<(LayerKind, String), Vec<(ElementId, Span)>>);

impl Places {
    fn of(run: &Run) -> Self {
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for (kind, layer) in &run.layers {
            for (id, span) in
                (0..).zip(&layer.elements).filter_map(|(id, element)| Some((id, Span::of(element)?)))
            {
                files.entry((kind, span.file.clone())).or_default().push((id, span));
            }
        }
        Self(files)
    }
}

/// The elements that share a line with a place.
pub fn elements_at(analysis: &Analysis, layer: LayerKind, place: &Span) -> Vec<(ElementId, Span)> {
    let places = analysis.of_run(Places::of);
    let in_file = places.0.get(&(layer, place.file.clone())).into_iter().flatten();
    in_file.filter(|(_, span)| span.line <= place.end_line && place.line <= span.end_line).cloned().collect()
}

pub fn shares_lines(a: &Span, b: &Span) -> bool {
    a.line <= b.end_line && b.line <= a.end_line && a.file == b.file
}

/// Whether the recorded tests loaded the file, be it through a source map.
pub fn is_recorded(analysis: &Analysis, file: &str) -> bool {
    analysis.of_run(Places::of).0.contains_key(&(LayerKind::Statements, file.into()))
}

/// Code that runs while modules load may matter to any test, and has `at_load` set.
pub fn reaching(analysis: &Analysis, place: &Span) -> Covering {
    let holds = |(_, outer): &(ElementId, Span)| {
        outer.start() <= place.start()
            && (place.end_line, place.end_column) <= (outer.end_line, outer.end_column)
    };
    let around = |layer| elements_at(analysis, layer, place).into_iter().rfind(holds).map(|(id, _)| id);
    if let Some(function) = around(LayerKind::Functions) {
        let statements = &analysis.run().layers[LayerKind::Statements].elements;
        return match around(LayerKind::Statements)
            .filter(|&id| statements[id as usize].parent == Some(function))
        {
            Some(statement) => analysis.layer(LayerKind::Statements).covering(statement),
            None => analysis.layer(LayerKind::Functions).covering(function),
        };
    }
    let of_layer = |layer| {
        elements_at(analysis, layer, place).into_iter().map(move |(id, _)| analysis.layer(layer).covering(id))
    };
    let all = [LayerKind::Functions, LayerKind::Declarations].into_iter().flat_map(of_layer).collect_vec();
    Covering {
        failing: all.iter().flat_map(|covering| covering.failing.clone()).collect(),
        passing: all.into_iter().flat_map(|covering| covering.passing).collect(),
        at_load: true,
    }
}

/// What a test ran in another recording of the same code, as sorted ids of `run`.
pub fn coverage_in(run: &Run, other: &Analysis, title: &str) -> AlsoRan {
    let mut tests = (0..).zip(&other.run().tests);
    let Some((test, _)) = tests.find(|(_, test)| test.name == title && test.outcome != Outcome::Skipped)
    else {
        return AlsoRan::default();
    };
    let key = |element: &Element| (element.file.clone(), element.start(), element.end(), element.kind);
    let ids = |layer| {
        let known: FxHashMap<_, _> = run.layers[layer].elements.iter().map(key).zip(0..).collect();
        let (coverage, elements) = (other.layer(layer), &other.run().layers[layer].elements);
        let ran = coverage.row(test);
        ran.elements()
            .filter_map(|id| known.get(&key(elements.get(id as usize)?)).copied())
            .sorted()
            .collect()
    };
    AlsoRan::from_layers(ids)
}
