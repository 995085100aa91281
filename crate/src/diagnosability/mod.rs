//! How well a suite could locate a bug, judged by its coverage alone, so that no test need fail.
//!
//! The measure is DDU (Perez, Abreu and van Deursen 2017): density × diversity × uniqueness.

mod text;

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;

use crate::case::{Analysis, Coverage, Role, SelectError, Weights, fingerprint};
use crate::run::{ElementId, Level};
use crate::technique::quotient;
use crate::warning::Warning;

/// How well a suite could locate a bug.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosability {
    pub level: Level,
    /// How many tests take part, failing and passing alike.
    pub tests: usize,
    /// How many elements there are, unexecuted ones too.
    pub elements: usize,
    /// How many of them no test runs.
    pub unexecuted: usize,
    /// The product of the next three, from 0 to 1. Higher is better.
    pub ddu: f64,
    /// 1 if the average test runs half of the elements, and 0 if it runs none or all.
    pub density: f64,
    /// The chance that two tests run different elements.
    pub diversity: f64,
    /// The number of distinct sets of tests that run an element, over the number of elements.
    pub uniqueness: f64,
    /// The share of the elements that the average test runs.
    pub mean_coverage: f64,
    /// How many executed elements share their tests with no other.
    pub distinct: usize,
    /// How many groups there are, listed or not.
    pub group_count: usize,
    /// The largest sets of executed elements that no test tells apart, largest first.
    pub groups: Vec<AmbiguityGroup>,
    /// What the user should know about the run.
    pub warnings: Vec<Warning>,
}

/// Two or more elements that every test runs all or none of. A bug in one would make all of them tie.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct AmbiguityGroup {
    /// How many tests run them.
    pub tests: u32,
    /// In order of their ids.
    pub elements: Vec<GroupMember>,
}

/// An element of a group.
#[derive(Debug, Clone, PartialEq, Serialize, Tsify)]
pub struct GroupMember {
    pub id: ElementId,
    pub name: String,
    pub file: Option<String>,
    /// The line on which it starts, if known.
    pub line: Option<u32>,
}

impl Diagnosability {
    /// Measures the selected tests, and lists at most `top` groups.
    pub fn of(analysis: &Analysis, level: Level, top: usize) -> Result<Self, SelectError> {
        let coverage = analysis.coverage(level, Weights::Calls)?;
        let tests = coverage.failing().len() + coverage.passing().len();
        if tests == 0 {
            let tests = analysis.roles().all().iter().filter(|&&role| role == Role::NoOutcome).count();
            return Err(if tests > 0 {
                SelectError::NoOutcomes { tests }
            } else {
                SelectError::NoTestSelected
            });
        }
        let tests_of = |element| coverage.hits(element).ef + coverage.hits(element).ep;
        let elements = coverage.included().count();
        let cells: f64 = coverage.included().map(|element| f64::from(tests_of(element))).sum();
        let mean_coverage = quotient(cells, tests as f64 * elements as f64);

        let all_groups = coverage.ambiguity_groups();
        let density = 1.0 - (1.0 - 2.0 * mean_coverage).abs();
        let diversity = diversity(&coverage);
        let uniqueness = quotient(all_groups.len() as f64, elements as f64);

        let executed = all_groups.iter().filter(|group| tests_of(group[0]) > 0);
        let (alone, mut shared): (Vec<_>, Vec<_>) = executed.partition(|group| group.len() == 1);
        shared.sort_by_key(|group| Reverse(group.len()));
        let member = |&id: &ElementId| {
            let element = &coverage.elements()[id as usize];
            GroupMember {
                id,
                name: element.name.clone(),
                file: element.file.as_deref().map(String::from),
                line: element.line,
            }
        };
        let listed = shared.iter().take(top);
        Ok(Self {
            level,
            tests,
            elements,
            unexecuted: coverage.included().filter(|&element| tests_of(element) == 0).count(),
            ddu: density * diversity * uniqueness,
            density,
            diversity,
            uniqueness,
            mean_coverage,
            distinct: alone.len(),
            group_count: shared.len(),
            groups: listed
                .map(|group| AmbiguityGroup {
                    tests: tests_of(group[0]),
                    elements: group.iter().map(member).collect(),
                })
                .collect(),
            warnings: analysis.warnings(),
        })
    }
}

/// The Gini-Simpson index of the tests' sets of elements. One test alone has no pair to differ from, and gives 0.
fn diversity(coverage: &Coverage<'_>) -> f64 {
    let tests = coverage.failing().iter().chain(coverage.passing());
    // Each set is represented by the sum of its elements' hashes, since the sets would double the memory.
    let hashes = (0..coverage.elements().len() as ElementId).map(fingerprint).collect_vec();
    let sum =
        |&test| coverage.row(test).elements().fold(0_u64, |sum, id| sum.wrapping_add(hashes[id as usize]));
    let sets = tests.map(sum).sorted_unstable().collect_vec();
    let pairs = |count: usize| count as f64 * (count as f64 - 1.0);
    let equal_pairs: f64 = sets.chunk_by(|a, b| a == b).map(|equal| pairs(equal.len())).sum();
    quotient(pairs(sets.len()) - equal_pairs, pairs(sets.len()))
}

#[cfg(test)]
mod tests;
