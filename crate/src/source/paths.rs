//! Paths of input files and of covered code, which always have forward slashes.

use itertools::Itertools;

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |at| at + 1)..]
}

/// The file's name up to its first dot.
pub fn base_name(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// What follows the last dot of the file's name.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// All but the last part of a path.
pub fn folder(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

/// Quicker than `rfind` on paths, of which a benchmark has hundreds of thousands.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The deepest folder that is, or holds, both.
pub fn common_folder<'a>(a: &'a str, b: &str) -> &'a str {
    let shared = a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b);
    &a[..shared.map(|(part, _)| part.len() + 1).sum::<usize>().saturating_sub(1)]
}

/// Whether a path starts at the root of a disk.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

/// Whether a path starts with a Windows drive letter.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether `path` is `tail`, or `tail` within some folder.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// A path, then what is left of it without each of its leading folders.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// Whether two tools mean the same file, though an absolute path depends on where the project was checked out.
pub fn is_same_file(a: &str, b: &str) -> bool {
    let (a, b) = (normalised(a), normalised(b));
    match (is_absolute(&a), is_absolute(&b)) {
        (false, false) => a == b,
        (true, false) => ends_with(&a, &b),
        (false, true) => ends_with(&b, &a),
        (true, true) => file_name(&a) == file_name(&b),
    }
}

/// Which of the `known` paths a file is: the longest that its path ends with, or else the only one that ends
/// with its path.
pub fn closest_match<'a>(path: &str, known: &[&'a str]) -> Option<&'a str> {
    let within = known.iter().copied().filter(|known| ends_with(path, known)).max_by_key(|known| known.len());
    let shared = |known: &str| known.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count();
    // An absolute path and a project in another place share only their ends, such as `src/cart.js`.
    let longer = known.iter().copied().filter(|it| ends_with(it, path) || is_absolute(it) && shared(it) > 1);
    within.or_else(|| longer.max_set_by_key(|known| shared(known)).into_iter().exactly_one().ok())
}

/// One spelling for a path that a tool wrote: no `file://`, backslash, `.` or needless `..`.
pub fn normalised(written: &str) -> String {
    let path = match written.strip_prefix("file://") {
        Some(url) => percent_encoding::percent_decode_str(url).decode_utf8_lossy().replace('\\', "/"),
        None => written.replace('\\', "/"),
    };
    let path = path.strip_prefix('/').filter(|rest| has_drive(rest)).unwrap_or(&path);
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    let mut result = if path.starts_with('/') { "/" } else { "" }.to_owned() + &parts.join("/");
    if has_drive(&result) {
        result[..1].make_ascii_uppercase();
    }
    result
}

/// Whether the name is that of a program's source.
pub fn is_source(path: &str) -> bool {
    const EXTENSIONS: &str =
        "js mjs cjs jsx ts mts cts tsx vue svelte astro coffee es6 java kt py rb go rs php cs c h cc cpp sol";
    is_one_of(extension(path), EXTENSIONS)
}

/// Whether the name is that of a single-file component, which has markup beside its script.
pub fn is_component(path: &str) -> bool {
    is_one_of(extension(path), "vue svelte astro")
}

/// Whether the name is that of a spreadsheet program's own file.
pub fn is_workbook(path: &str) -> bool {
    is_one_of(extension(path), "xlsx xlsm xlsb xls ods numbers")
}

/// Whether `word` is among the space-separated `words`, in any case.
pub fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_path_agree() {
        for written in
            [r"c:\my app\src\a.js", "file:///C:/my%20app/src/a.js", "C:/my app/dist/.././src//a.js"]
        {
            assert_eq!(normalised(written), "C:/my app/src/a.js");
        }
        assert_eq!(normalised("../../a.js"), "../../a.js");
    }

    #[test]
    fn folders_are_compared_by_whole_parts() {
        assert_eq!(common_folder("/app/src", "/app/srcs/x"), "/app");
        assert_eq!(common_folder("a", "b"), "");
    }
}
