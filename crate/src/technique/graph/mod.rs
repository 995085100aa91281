//! NFL, ENFL and their weighted forms, over the graph that joins each test to the elements it covers.

mod pairs;

use super::variant::count_remark;
use super::working::figure;
use super::{EdgeWeight, GraphStep, Scorer, Working, quotient};
use crate::case::Coverage;
use crate::run::ElementId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum GraphKind {
    Nfl,
    Enfl,
    Wnfl,
    Wenfl,
}

impl GraphKind {
    pub fn is_weighted(self) -> bool {
        matches!(self, Self::Wnfl | Self::Wenfl)
    }

    pub fn compares_pairs(self) -> bool {
        matches!(self, Self::Enfl | Self::Wenfl)
    }
}

pub struct GraphScorer<'a> {
    kind: GraphKind,
    hits: Coverage<'a>,
    counts: Coverage<'a>,
    /// |M| / |C(f)| for each failing test.
    narrowness: Vec<f64>,
    /// Each element's edges after step 1, summed.
    edge_sums: Vec<f64>,
    /// D(m).
    degrees: Vec<f64>,
    all_degrees: f64,
    /// Step 5, if the technique has it.
    pair_sums: Option<Vec<f64>>,
}

impl<'a> GraphScorer<'a> {
    pub fn new(kind: GraphKind, hits: Coverage<'a>, counts: Coverage<'a>) -> Self {
        let elements = hits.included().count() as f64;
        let narrowness: Vec<_> =
            hits.failing().iter().map(|&test| quotient(elements, hits.row(test).len() as f64)).collect();
        let mut edge_sums = vec![0.0; hits.elements().len()];
        let mut degrees = edge_sums.clone();
        for (&test, narrowness) in hits.failing().iter().zip(&narrowness) {
            for (element, count) in counts.row(test).iter() {
                edge_sums[element as usize] += weight(kind, count) * narrowness;
                degrees[element as usize] += weight(kind, count);
            }
        }
        let pair_sums = kind.compares_pairs().then(|| pairs::pair_sums(&hits));
        Self {
            kind,
            hits,
            counts,
            narrowness,
            edge_sums,
            all_degrees: degrees.iter().sum(),
            degrees,
            pair_sums,
        }
    }

    fn covering_tests(&self, element: ElementId) -> f64 {
        let hits = self.hits.hits(element);
        f64::from(hits.ef + hits.ep)
    }

    /// The value on the node after steps 3 and 4, and after steps 5 to 7 if there are any.
    fn values(&self, element: ElementId) -> ([f64; 2], Option<[f64; 3]>) {
        let (at, degree) = (element as usize, self.degrees[element as usize]);
        let summed = quotient(self.edge_sums[at], self.covering_tests(element));
        let nfl = summed * quotient(degree, self.all_degrees);
        let extended = self.pair_sums.as_ref().map(|sums| {
            let mean = quotient(sums[at], degree);
            [sums[at], mean, mean * nfl]
        });
        ([summed, nfl], extended)
    }

    fn edges(&self, element: ElementId, divisor: f64) -> Vec<EdgeWeight> {
        let failing = self.hits.failing().iter().zip(&self.narrowness);
        failing
            .filter_map(|(&test, narrowness)| {
                let count = self.counts.count(test, element);
                (count > 0)
                    .then(|| EdgeWeight { test, weight: weight(self.kind, count) * narrowness / divisor })
            })
            .collect()
    }
}

fn weight(kind: GraphKind, count: u64) -> f64 {
    if kind.is_weighted() { count as f64 } else { 1.0 }
}

impl Scorer for GraphScorer<'_> {
    fn score(&self, element: ElementId) -> f64 {
        let ([_, nfl], extended) = self.values(element);
        extended.map_or(nfl, |[.., enfl]| enfl)
    }

    fn working(&self, element: ElementId) -> Working {
        let ([summed, nfl], extended) = self.values(element);
        let (level, elements, tests) =
            (self.hits.level(), self.hits.included().count(), self.covering_tests(element));
        let (degree, all) = (figure(self.degrees[element as usize]), figure(self.all_degrees));
        let by_count = if self.kind.is_weighted() { ", times its count in that test" } else { "" };
        let mut steps = vec![
            (
                "Weigh the failing tests' edges",
                format!("Each weighs all {level}s ({elements}) over those that its test runs{by_count}."),
                None,
            ),
            (
                "Share among the tests that run it",
                format!("Each edge is divided by ef + ep = {tests}."),
                None,
            ),
            ("Sum the edges", format!("They add up to {}.", figure(summed)), Some(summed)),
            (
                "Scale by its share of failing edges",
                format!("{} × {degree} / {all} = {}", figure(summed), figure(nfl)),
                Some(nfl),
            ),
        ];
        if let Some([pairs, mean, enfl]) = extended {
            let compared = format!(
                "For each failing test that runs it and each passing test that does not, take the share of the \
                 failing test's {level}s that the passing one misses. These add up to {}.",
                figure(pairs)
            );
            steps.extend([
                ("Compare failing with passing tests", compared, Some(pairs)),
                ("Average", format!("{} / {degree} = {}", figure(pairs), figure(mean)), Some(mean)),
                (
                    "Combine with step 4",
                    format!("{} × {} = {}", figure(mean), figure(nfl), figure(enfl)),
                    Some(enfl),
                ),
            ]);
        }
        let (whole, shared) = (self.edges(element, 1.0), self.edges(element, tests.max(1.0)));
        let steps = (1..).zip(steps).map(|(step, (title, detail, value))| {
            let edges = if step == 1 { &whole } else { &shared }.clone();
            GraphStep { step, title: title.into(), detail, value, edges }
        });
        Working::Graph { steps: steps.collect() }
    }

    fn remarks(&self, element: ElementId) -> Vec<String> {
        count_remark(&self.counts, element).filter(|_| self.kind.is_weighted()).into_iter().collect()
    }
}
