//! Works out the project's folder, which coverage with absolute paths does not name.

use crate::source::paths::{common_folder, file_name, folder, is_absolute, is_one_of, normalised};

/// Folders that lie directly in a project.
const CONVENTIONAL: &str = "src lib source sources dist build packages test tests spec";
/// How far below such a folder all the covered code may be.
const DEEPEST: usize = 3;

/// A project's folder on each machine whose files were given.
pub struct Roots(Vec<String>);

impl Roots {
    /// The folder that holds all the code, and the tests if they are near it.
    pub fn of(code: &[&str], tests: &[String]) -> Self {
        let mut roots: Vec<&str> = Vec::new();
        for path in code.iter().filter(|path| is_absolute(path) && !path.contains("/node_modules/")) {
            // Paths with no folder in common come from different machines.
            match roots.iter_mut().find(|root| top(root) == top(path)) {
                Some(root) => *root = common_folder(root, folder(path)),
                None => roots.push(folder(path)),
            }
        }
        let paths = || code.iter().copied().chain(tests.iter().map(String::as_str));
        let widened = |code_root: &str| {
            let depth = |path: &str| path.matches('/').count();
            let shared = tests.iter().map(|test| common_folder(code_root, folder(test)));
            let near =
                shared.filter(|root| !top(root).is_empty() && depth(code_root) - depth(root) <= DEEPEST);
            let root = near.min_by_key(|root| root.len()).unwrap_or(code_root);
            let is_conventional = |folder: &str| is_one_of(file_name(folder), CONVENTIONAL);
            let mut children =
                paths().filter_map(|path| path.strip_prefix(root)?.strip_prefix('/')?.split_once('/'));
            if !is_one_of(file_name(root), "src lib") && children.any(|(child, _)| is_conventional(child)) {
                return root.to_owned();
            }
            let mut above = std::iter::successors(Some(root), |path| Some(folder(path))).take(DEEPEST);
            above.find(|path| is_conventional(path)).map_or(root, folder).to_owned()
        };
        Self(roots.into_iter().map(widened).collect())
    }

    pub fn relative(&self, path: &str) -> String {
        let path = normalised(path);
        let roots = self.0.iter().filter_map(|root| path.strip_prefix(root.as_str())?.strip_prefix('/'));
        roots.min_by_key(|rest| rest.len()).unwrap_or(&path).to_owned()
    }
}

/// The drive, or the first folder.
fn top(path: &str) -> &str {
    path.trim_start_matches('/').split('/').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relative(code: &[&str], tests: &[&str]) -> Vec<String> {
        let roots = Roots::of(code, &tests.iter().map(|&test| test.into()).collect::<Vec<_>>());
        code.iter().map(|path| roots.relative(path)).collect()
    }

    #[test]
    fn a_conventional_folder_stays_in_the_path() {
        assert_eq!(
            relative(&["/usr/src/app/src/a.js", "/usr/src/app/src/b/c.js"], &[]),
            ["src/a.js", "src/b/c.js"]
        );
        assert_eq!(
            relative(&["/me/src/app/index.js", "/me/src/app/lib/a.js"], &[]),
            ["index.js", "lib/a.js"]
        );
        assert_eq!(relative(&["/me/app/src/util/a.js"], &["/me/app/src/util/a.test.js"]), ["src/util/a.js"]);
    }

    #[test]
    fn tests_show_where_the_project_is() {
        assert_eq!(relative(&["/me/app/core/a.js"], &["/me/app/test/a.js"]), ["core/a.js"]);
        assert_eq!(relative(&["/me/app/core/a.js"], &["/elsewhere/test/a.js"]), ["a.js"]);
    }

    #[test]
    fn each_machine_has_its_own() {
        assert_eq!(
            relative(&["/home/app/src/a.js", "C:/work/app/src/a.js", "src/a.js"], &[]),
            ["src/a.js"; 3]
        );
    }
}
