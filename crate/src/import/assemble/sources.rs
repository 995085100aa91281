//! Matches source files with covered files, and names anonymous functions from them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::import::inventory::Found;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::{Element, Run};
use crate::source::function_names::{is_anonymous, name_in};
use crate::source::paths::{closest_match, file_name};

/// Says whether any source was added.
#[inline(never)]
pub fn attach(run: &mut Run, sources: Vec<Found<String>>) -> bool {
    if sources.is_empty() {
        return false;
    }
    let paths = run.layers.values().flat_map(|layer| &layer.elements).map(Element::path).dedup().unique();
    let covered = paths.into_group_map_by(|path| file_name(path));
    let target = |(file, _): &Found<String>| closest_match(&file.path, covered.get(file_name(&file.path))?);
    sources.iter().for_each(|(file, _)| file.ignore("source code that matches no single covered file"));
    let before = run.sources.len();
    for (target, sources) in sources.into_iter().filter_map(|it| Some((target(&it)?, it))).into_group_map() {
        // Of `app/index.js` and `app/test/index.js`, the one nearer the top is the project's `index.js`.
        let depth = |path: &str| path.split('/').count();
        let mut nearest =
            sources.into_iter().min_set_by_key(|(file, _)| depth(&file.path).abs_diff(depth(target)));
        let reason = if run.sources.contains_key(target) {
            "source code that the run already has"
        } else if nearest.iter().map(|(_, text)| text).all_equal() {
            let (file, text) = nearest.swap_remove(0);
            file.keep();
            run.sources.insert(target.into(), text);
            "the same as another input"
        } else {
            "source code whose path fits a covered file no better than another's: give only one"
        };
        nearest.iter().for_each(|(file, _)| file.ignore(reason));
    }
    run.sources.len() > before
}

/// Takes real names from the sources. With `adds_enclosing`, the rest say which named function they are in.
#[inline(never)]
pub fn name_anonymous_functions(run: &mut Run, adds_enclosing: bool) {
    let mut functions = std::mem::take(&mut run.layers[Functions].elements);
    let lines: FxHashMap<_, _> =
        run.sources.iter().map(|(path, text)| (&**path, text.lines().collect_vec())).collect();
    for on_line in functions.chunk_by_mut(|a, b| (&a.file, a.line) == (&b.file, b.line)) {
        let is_alone = on_line.len() == 1;
        for function in on_line.iter_mut().filter(|function| is_anonymous(&function.name)) {
            let place = lines.get(function.path()).zip(function.line);
            if let Some(name) =
                place.and_then(|(lines, line)| name_in(lines, line, function.column, is_alone))
            {
                function.name = name;
            }
        }
    }
    // Coverage lists a function before those inside it, so the enclosing one is already done.
    for id in (0..functions.len()).filter(|_| adds_enclosing) {
        let (name, outer) =
            (&functions[id].name, functions[id].parent.map(|it| &*functions[it as usize].name));
        let outer =
            outer.and_then(|it| if is_anonymous(it) { Some(it.split_once(" in ")?.1) } else { Some(it) });
        if let Some(outer) = outer.filter(|_| is_anonymous(name) && !name.contains(" in ")) {
            functions[id].name = format!("{name} in {outer}");
        }
    }
    for statement in &mut run.layers[Statements].elements {
        if let Some(parent) = statement.parent {
            statement.name.clone_from(&functions[parent as usize].name);
        }
    }
    run.layers[Functions].elements = functions;
}
