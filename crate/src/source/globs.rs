//! How the globs that users give match paths.

/// As in `.gitignore`: a glob without a slash matches at any depth, and a folder stands for all that is in it.
pub fn path_matches(glob: &str, path: &str) -> bool {
    let glob = glob.replace('\\', "/");
    let glob = glob.trim_end_matches('/');
    let anchor = if glob.contains('/') { "" } else { "**/" };
    let (glob, path) = (glob.trim_start_matches("./").trim_start_matches('/'), path.trim_start_matches('/'));
    glob == path
        || fast_glob::glob_match(format!("{anchor}{glob}"), path)
        || fast_glob::glob_match(format!("{anchor}{glob}/**"), path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_files_and_folders() {
        for glob in [
            "lib/**",
            "lib",
            "lib/",
            "/lib",
            "./lib/router",
            "*.js",
            "**/router/*.js",
            "lib\\router",
            "router",
        ] {
            assert!(path_matches(glob, "lib/router/layer.js"), "{glob}");
        }
        for glob in ["lib/*.js", "li", "./router", "/router", "*.ts"] {
            assert!(!path_matches(glob, "lib/router/layer.js"), "{glob}");
        }
        assert!(path_matches("pages/[id].js", "pages/[id].js"));
    }
}
