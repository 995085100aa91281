//! Finds the recorded source that an import names, without the project's own resolver.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::source::paths::{folder, is_one_of, normalised};

/// A path without what an import may leave out or spell otherwise: its extension, and a final `index`.
fn stem(path: &str) -> &str {
    let is_script = |&(_, extension): &(&str, &str)| is_one_of(extension, "js jsx cjs mjs ts tsx cts mts");
    let path = path.rsplit_once('.').filter(is_script).map_or(path, |(name, _)| name);
    if path == "index" { "" } else { path.strip_suffix("/index").unwrap_or(path).trim_end_matches('/') }
}

/// The folders and name of a module, last first. A package's name does not mention its source folder.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    let named = stem(path).rsplit('/').filter(|part| !matches!(*part, "src" | "lib" | "dist"));
    named.map(|part| part.strip_prefix(['@', '#', '~', '$']).unwrap_or(part))
}

/// Sources are named by their position in the list of paths.
pub struct Modules<'a> {
    paths: Vec<&'a str>,
    builtins: &'a [String],
    by_stem: FxHashMap<&'a str, usize>,
    by_name: FxHashMap<Option<&'a str>, Vec<usize>>,
}

impl<'a> Modules<'a> {
    /// The paths are sorted, so `a.js` comes before `a/index.js`.
    pub fn new(paths: Vec<&'a str>, builtins: &'a [String]) -> Self {
        let (mut by_stem, mut by_name) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (source, path) in paths.iter().enumerate() {
            by_stem.entry(stem(path)).or_insert(source);
            by_name.entry(parts(path).next()).or_default().push(source);
        }
        Self { paths, builtins, by_stem, by_name }
    }

    pub fn resolve(&self, specifier: &str, importer: usize) -> Option<usize> {
        if specifier.starts_with('.') {
            let path = normalised(&format!("./{}/{specifier}", folder(self.paths[importer])));
            return self.paths.binary_search(&path.as_str()).ok().or(self.by_stem.get(stem(&path)).copied());
        }
        let is_builtin = specifier.starts_with("node:") || self.builtins.iter().any(|name| name == specifier);
        if is_builtin { None } else { self.guess(specifier) }
    }

    /// For a path alias or a workspace package: the one source whose path ends most like it.
    fn guess(&self, specifier: &str) -> Option<usize> {
        let wanted = parts(specifier).collect_vec();
        let mut candidates = self.by_name.get(&wanted.first().copied())?.clone();
        for depth in 1..=wanted.len() {
            if candidates.len() > 1 {
                let part = wanted.get(depth).copied().filter(|part| !part.is_empty());
                candidates.retain(|&source| parts(self.paths[source]).nth(depth) == part);
            }
        }
        candidates.into_iter().exactly_one().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_lead_to_the_sources_that_they_name() {
        let paths = vec![
            "index.js",
            "packages/core/src/index.ts",
            "src/a.ts",
            "src/a/index.js",
            "src/path.js",
            "src/ui/a.ts",
        ];
        let builtins = ["path".to_owned()];
        let modules = Modules::new(paths.clone(), &builtins);
        for (specifier, expected) in [
            ("./a.js", Some("src/a.ts")),
            ("./a/index.js", Some("src/a/index.js")),
            ("..", Some("index.js")),
            ("@shop/core", Some("packages/core/src/index.ts")),
            ("~/ui/a", Some("src/ui/a.ts")),
            ("./missing", None),
            ("path", None),
        ] {
            assert_eq!(modules.resolve(specifier, 4).map(|source| paths[source]), expected, "{specifier}");
        }
    }
}
