//! The nearer a place is to where the error was thrown, the more suspicious.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::factor::{Factor, Finding};
use crate::case::Span;
use crate::evidence::candidates::CandidateKind;
use crate::evidence::facts::Facts;
use crate::evidence::trace::TraceFrame;

pub fn measure<'a>(facts: &'a Facts<'a>) -> Vec<Factor<'a>> {
    let mut lines: Vec<Option<(u32, TraceFrame<'_>)>> = vec![None; facts.candidates().len()];
    let mut functions = FxHashMap::default();
    for trace in &facts.traces {
        for (depth, &frame) in (1..).zip(trace.iter().unique_by(|frame| frame.function)) {
            functions.extend(
                frame
                    .function
                    .filter(|id| functions.get(id).is_none_or(|&best| depth < best))
                    .map(|id| (id, depth)),
            );
            let index = facts.candidates.at(facts.code, frame.path, frame.position);
            let index = index.filter(|&index| facts.candidates()[index].kind != CandidateKind::Function);
            if let Some(index) = index.filter(|&index| lines[index].is_none_or(|(best, _)| depth < best)) {
                lines[index] = Some((depth, frame));
            }
        }
    }
    let line_words = |&(depth, frame): &(u32, TraceFrame<'_>), subject: &str| Finding {
        text: match depth {
            1 => format!("the error's stack trace starts at {subject}."),
            _ => format!("{subject} is in the error's stack trace, {} below the top.", depth - 1),
        },
        mark: Some(Span::at(frame.path, frame.position)),
    };
    let function_words = |&depth: &u32, _: &str| match depth {
        1 => "the function is at the top of the error's stack trace.".into(),
        _ => format!("the function is in the error's stack trace, {} below the top.", depth - 1),
    };
    let in_function = facts.candidates().iter().map(|candidate| functions.get(&candidate.function?).copied());
    vec![
        Factor::new(
            ("threw", "Line in the stack trace"),
            lines,
            |(depth, _)| 1.0 / f64::from(*depth),
            line_words,
        ),
        Factor::new(
            ("trace", "Function in the stack trace"),
            in_function,
            |depth| 1.0 / f64::from(*depth),
            function_words,
        ),
    ]
}
