//! Names a line of code so that it is found again after edits elsewhere.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::run::LayerKind::Functions;
use crate::run::{Element, ElementKey, KeyedFunctions, Run};

/// A line of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Tsify)]
pub struct Line {
    /// Relative to the project.
    pub file: String,
    /// From 1.
    pub line: u32,
}

/// Which line is meant, in any run of a program.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct LineKey {
    pub file: String,
    /// The innermost function around it. Without one, the line is counted from the top of the file.
    pub function: Option<ElementKey>,
    /// How many lines of that function come before it.
    pub offset: u32,
    /// Its code without indentation, if the run has the source.
    pub text: Option<String>,
    /// How many lines of the function before it have the same text.
    pub repeat: usize,
}

impl LineKey {
    pub fn of(Line { file, line }: &Line, run: &Run) -> Self {
        let functions = &run.layers[Functions].elements;
        let is_around = |it: &Element| {
            it.path() == file && it.line.is_some_and(|first| first <= *line) && it.end_line >= Some(*line)
        };
        let around =
            functions.iter().enumerate().filter(|(_, it)| is_around(it)).max_by_key(|(_, it)| it.start());
        let first = around.and_then(|(_, function)| function.line).unwrap_or(1);
        let up_to_it = lines(run, file, first, *line).collect_vec();
        let text = up_to_it.last().filter(|(number, _)| number == line).map(|(_, text)| *text);
        Self {
            file: file.clone(),
            function: around.map(|(id, _)| KeyedFunctions::of(functions).keys.swap_remove(id)),
            offset: line.saturating_sub(first),
            repeat: up_to_it.iter().filter(|(number, other)| number < line && Some(*other) == text).count(),
            text: text.map(String::from),
        }
    }

    /// Where the line is in a run. One that has been edited or deleted is nowhere.
    pub fn find(&self, run: &Run) -> Option<Line> {
        let functions = &run.layers[Functions].elements;
        let around = match &self.function {
            Some(key) => Some(&functions[KeyedFunctions::of(functions).find(key)? as usize]),
            None => None,
        };
        let first = around.and_then(|function| function.line).unwrap_or(1);
        let last = around.and_then(|function| function.end_line).unwrap_or(u32::MAX);
        let line = match self.text.as_ref().filter(|_| run.sources.contains_key(&self.file)) {
            Some(text) => {
                lines(run, &self.file, first, last).filter(|(_, other)| other == text).nth(self.repeat)?.0
            }
            None => first.checked_add(self.offset).filter(|&line| line <= last)?,
        };
        Some(Line { file: self.file.clone(), line })
    }
}

/// The numbers and trimmed texts of some lines, if the run has their file.
fn lines<'a>(run: &'a Run, file: &str, first: u32, last: u32) -> impl Iterator<Item = (u32, &'a str)> {
    let all = (1..).zip(run.sources.get(file).into_iter().flat_map(|text| text.lines().map(str::trim)));
    all.skip_while(move |(number, _)| *number < first).take_while(move |(number, _)| *number <= last)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A run of one file, whose only function spans the lines from `function` to `}`.
    fn run_of(source: &str, keeps_source: bool) -> Run {
        let line_of = |start| source.lines().position(|line| line.starts_with(start)).map(|at| at as u32 + 1);
        let mut run = Run::default();
        let (line, end_line) = (line_of("function"), line_of("}"));
        run.layers[Functions].elements.push(Element {
            file: Some("a.js".into()),
            line,
            end_line,
            ..Element::named("f")
        });
        run.sources.extend(keeps_source.then(|| ("a.js".into(), source.into())));
        run
    }

    fn after_edit(line: u32, edited: &str, keeps_source: bool) -> Option<u32> {
        let before = run_of("// note\nfunction f() {\n  step();\n  turn();\n  step();\n}\n", keeps_source);
        let key = LineKey::of(&Line { file: "a.js".into(), line }, &before);
        key.find(&run_of(edited, keeps_source)).map(|found| found.line)
    }

    #[test]
    fn a_line_is_found_after_edits_above_it_and_not_after_its_own() {
        let moved_up = "function f() {\n  step();\n  turn();\n  step();\n}\n";
        for keeps_source in [true, false] {
            assert_eq!([3, 4, 5].map(|line| after_edit(line, moved_up, keeps_source)), [2, 3, 4].map(Some));
        }
        let edited = "step();\nfunction f() {\n  // why\n  step();\n  spin();\n    step();\n}\n";
        assert_eq!([3, 4, 5].map(|line| after_edit(line, edited, true)), [Some(4), None, Some(6)]);
    }
}
