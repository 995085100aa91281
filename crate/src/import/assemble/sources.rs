//! Matches source files with covered files by the ends of their paths.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pile::Filed;
use crate::import::Inventory;
use crate::run::LayerKind::{Functions, Statements};
use crate::run::Run;
use crate::source::paths::{ends_with, file_name, is_absolute};

/// Says whether any source was added.
#[inline(never)]
pub fn attach(run: &mut Run, sources: Vec<Filed<String>>, inventory: &mut Inventory) -> bool {
    if sources.is_empty() {
        return false;
    }
    let mut covered: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    let elements = run.layers[Functions].elements.iter().chain(&run.layers[Statements].elements);
    for path in elements.map(|element| element.path()).dedup().unique() {
        covered.entry(file_name(path)).or_default().push(path);
    }
    let targets = sources
        .iter()
        .map(|source| target(&source.path, covered.get(file_name(&source.path))?))
        .collect_vec();

    // Of `app/index.js` and `app/test/index.js`, the one nearer the top is the project's `index.js`.
    let mut nearest: FxHashMap<&str, (usize, Option<usize>)> = FxHashMap::default();
    for (index, (source, target)) in sources.iter().zip(&targets).enumerate() {
        let Some(target) = target else { continue };
        let distance = source.path.split('/').count().abs_diff(target.split('/').count());
        let best = nearest.entry(target).or_insert((distance, Some(index)));
        if distance < best.0 {
            *best = (distance, Some(index));
        } else if distance == best.0 && best.1.is_some_and(|best| sources[best].value != source.value) {
            best.1 = None;
        }
    }

    let before = run.sources.len();
    for (index, (source, target)) in sources.into_iter().zip(targets).enumerate() {
        let reason = match target.map(|target| (target, nearest[target].1)) {
            Some((target, _)) if run.sources.contains_key(target) => "source code that the run already has",
            Some((target, Some(best))) if best == index => {
                run.sources.insert(target.into(), source.used(inventory));
                continue;
            }
            Some((_, None)) => {
                "source code whose path fits a covered file no better than another's: give only one"
            }
            _ => "source code that matches no single covered file",
        };
        inventory.ignored(&source.path, reason);
    }
    run.sources.len() > before
}

/// The longest covered path that the source's ends with, or else the only one that ends with the source's.
fn target<'a>(source: &str, covered: &[&'a str]) -> Option<&'a str> {
    let shared = |path: &str| path.rsplit('/').zip(source.rsplit('/')).take_while(|(a, b)| a == b).count();
    let within = covered.iter().filter(|path| ends_with(source, path)).max_by_key(|path| path.len());
    // A run with absolute paths and a project in another place share only a middle part, such as `src/cart.js`.
    let is_fit = |path: &&&str| ends_with(path, source) || is_absolute(path) && shared(path) > 1;
    within
        .or_else(|| {
            covered.iter().filter(is_fit).max_set_by_key(|path| shared(path)).into_iter().exactly_one().ok()
        })
        .copied()
}
