//! Reads the frames of a printed stack trace.

use super::paths::tails;
use super::test_code::is_test_code;

/// One line of a stack trace.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    /// The function's name without its receiver, or nothing.
    pub name: &'a str,
    /// With forward slashes, and starting wherever the runner's did.
    pub path: String,
    /// The line, and the column from 0.
    pub position: (u32, i32),
}

/// The frames that V8, Vitest, Firefox or Safari printed, innermost first.
pub fn frames(trace: &str) -> impl Iterator<Item = Frame<'_>> {
    trace.lines().filter_map(|line| {
        let line = line.trim().trim_end_matches(" {");
        let (name, place) = match (line.strip_prefix("at "), line.strip_prefix("❯ ")) {
            (Some(call), _) => {
                call.strip_suffix(')').and_then(|call| call.split_once(" (")).unwrap_or(("", call))
            }
            (_, Some(call)) => call.rsplit_once(' ').unwrap_or(("", call)),
            _ => line.split_once('@')?,
        };
        let (rest, column) = place.rsplit_once(':')?;
        let (path, line) = rest.rsplit_once(':')?;
        Some(Frame {
            name: name.split(" [as ").next()?.rsplit(['.', ' ']).next()?,
            path: path.split('?').next()?.trim_start_matches("async ").replace('\\', "/"),
            position: (line.parse().ok()?, column.parse::<i32>().ok()?.saturating_sub(1)),
        })
    })
}

impl Frame<'_> {
    /// The paths within the project that this frame may mean, longest first. A test's path often ends with
    /// that of the code it tests, as `tests/lib/a.js` does, and so may a dependency's.
    pub fn project_paths(&self) -> impl Iterator<Item = &str> {
        tails(&self.path).filter(|path| {
            let root = &self.path[..self.path.len() - path.len()];
            let folder = root.rsplit('/').nth(1).unwrap_or_default();
            !(root.contains("node_modules/")
                || root.starts_with("node:")
                || is_test_code(&format!("{folder}/a")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_runner_s_frames_are_read() {
        let trace = "Error: at noon:1:x\n    at async Cart.total [as sum] (C:\\my (old) shop\\src\\cart.js:9:3)\r\n    \
                     at file:///shop/src/cart.js?t=1:9:3 {\n    at Array.map (<anonymous>)\n ❯ total src/cart.js:9:3\n\
                     total@http://localhost:80/src/cart.js:9:3";
        let found: Vec<_> = frames(trace).collect();
        assert_eq!(found.iter().map(|frame| frame.name).collect::<Vec<_>>(), ["total", "", "total", "total"]);
        for frame in found {
            assert!(
                frame.position == (9, 2) && frame.project_paths().any(|path| path == "src/cart.js"),
                "{frame:?}"
            );
        }
    }

    #[test]
    fn tests_and_dependencies_are_not_taken_for_the_code() {
        for path in [
            "/app/tests/lib/a.js",
            "/app/node_modules/b/lib/a.js",
            "node:internal/lib/a.js",
            "/app/xlib/a.js",
        ] {
            let line = format!("at {path}:1:1");
            assert!(frames(&line).next().unwrap().project_paths().all(|path| path != "lib/a.js"), "{path}");
        }
    }
}
