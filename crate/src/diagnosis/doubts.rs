//! Says when the evidence is weak, and what would make it stronger.

use super::answer::Confidence;
use super::suspects::Line;
use crate::evidence::{CandidateKind, Model};
use crate::run::LayerKind::Functions;
use crate::wording::counted;

pub const NOT_WEIGHED: &str = "There are too many causes to weigh them all. Fix the others first, or choose these tests with --failing.";

/// From this many suspects that the same tests run, coverage cannot tell which is meant.
const WIDE_TIE: usize = 4;

pub fn about(model: &Model<'_>, lines: &[Line<'_>]) -> Vec<String> {
    let facts = model.facts;
    if model.winning_rival().is_some() {
        return Vec::new();
    }
    let lines: Vec<_> = lines.iter().filter(|line| !line.candidates.is_empty()).collect();
    let first_of = |line: &Line<'_>| &facts.candidates()[line.candidates[0]];
    let Some(best) = lines.first() else {
        return vec![if facts.candidates().is_empty() {
            "No recorded code ran here, so the fault may be in the test, its set-up or a dependency. To record more, use --include."
        } else if model.probabilities.iter().any(|&probability| probability > 0.0) {
            "So much code ran alike that none of it stands out. A smaller failing test, or more passing ones, would help."
        } else {
            "All the code that ran here is marked \"not the bug\". Restore some of it."
        }.into()];
    };
    if Confidence::of(best.probability).is_likely() {
        return Vec::new();
    }
    let candidate = first_of(best);
    let noun = if candidate.kind == CandidateKind::Function { "function" } else { "line" };
    let tied = lines.iter().filter(|line| first_of(line).hits == candidate.hits).count();
    let function =
        candidate.function.map(|id| (&facts.code.element(Functions, id).name, facts.hits(Functions, id)));

    let mut doubts = Vec::new();
    match function {
        _ if facts.candidates().iter().filter(|it| it.kind != CandidateKind::Head).count() == 1 => {
            return vec![format!("No other {noun} ran, so the fault may as well be in what the test expects.")];
        }
        _ if facts.analysis.roles().passing().is_empty() => {
            doubts.push("No test passes, so nothing shows which code works. Run more of the suite.".into());
        }
        Some((name, hits)) if hits.ep == 0 => {
            doubts.push(format!("No passing test runs {name}. One that takes nearly the same path would narrow this down."));
        }
        _ if tied >= WIDE_TIE => doubts.push(format!(
            "{} are run by as many failing and passing tests as the first. A passing test that takes a part of the same path would tell them apart.",
            counted(tied, noun)
        )),
        _ => {}
    }
    if facts.failing.len() == 1 {
        doubts.push(
            "Only one test shows this. A second that fails for the same reason with other input would help."
                .into(),
        );
    } else if doubts.is_empty() {
        doubts.push(format!(
            "No {noun} stands out. A smaller test that still fails would leave fewer to choose from."
        ));
    }
    doubts
}
