//! What a file is, by its path.

/// The extensions of files that runners compile into code. Styles, images and data also become modules.
pub const SCRIPT_EXTENSIONS: [&str; 12] =
    ["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx", "es6", "coffee", "vue", "svelte"];

const LOCK_FILES: [&str; 6] =
    ["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"];

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a file may be code. Executables often have no extension.
pub fn is_script(path: &str) -> bool {
    file_name(path).rsplit_once('.').is_none_or(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension))
}

/// Whether a file says which packages to install: a `package.json` or a lock file.
pub fn lists_packages(path: &str) -> bool {
    file_name(path) == "package.json" || LOCK_FILES.contains(&file_name(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_told_by_their_names_alone() {
        assert!(["src/a.tsx", "v1.2/bin/cli", r"v1.2\cli"].into_iter().all(is_script));
        assert!(!["a.json", "a.js/style.css", ".env"].into_iter().any(is_script));
        assert!(["package.json", "web/yarn.lock"].into_iter().all(lists_packages));
        assert!(!lists_packages("src/my-package.json"));
    }
}
