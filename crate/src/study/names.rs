//! Bugs go by names such as `Hexo-3`, which their files carry.

const WRAPPERS: [&str; 3] = [".gz", ".gzip", ".zip"];
const WRAPPED: [&str; 7] = [".tar", ".json", ".tcm", ".csv", ".tsv", ".info", ".faultlens"];

/// The name of the bug in a file: the file's name without its extension, which may be double.
pub fn bug_in_file(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let Some(stem) = without_extension(name) else { return name };
    let is_one_of =
        |list: &[&str], extension: &str| list.iter().any(|one| one.eq_ignore_ascii_case(extension));
    let inner = without_extension(stem).filter(|inner| {
        is_one_of(&WRAPPERS, &name[stem.len()..]) && is_one_of(&WRAPPED, &stem[inner.len()..])
    });
    inner.unwrap_or(stem)
}

/// An extension is one word, so `Hessian.js-1` has none.
fn without_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    let is_word = extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric);
    (is_word && !stem.is_empty()).then_some(stem)
}

/// The same text for every spelling of one name: BugsJS itself has both `Node_redis` and `Node-redis`.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

/// What comes before a bug's number.
pub fn project_of(bug: &str) -> &str {
    let stem = bug.trim_end_matches(|character: char| character.is_ascii_digit());
    stem.strip_suffix(['-', '_', ' ']).filter(|project| !project.is_empty()).unwrap_or(bug)
}

/// The [`key`] of a bug, in a form that sorts by project and then by number.
pub type BugKey = (String, usize, String);

pub fn bug_key(bug: &str) -> BugKey {
    let key = key(bug);
    (project_of(&key).into(), key.len(), key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_is_named_by_its_file() {
        let files =
            ["bugs/Hessian.js-1.zip", "Hessian.js-1", "C:\\Hessian.js-1.TAR.GZ", "Hessian.js-1.json.gz"];
        assert_eq!(files.map(bug_in_file), ["Hessian.js-1"; 4]);
        assert_eq!(["chart.js.zip", "v1.2", ".hidden"].map(bug_in_file), ["chart.js", "v1.2", ".hidden"]);
    }

    #[test]
    fn a_name_gives_the_project_and_the_order() {
        assert_eq!(
            ["Node-redis-7", "Lang_12", "cart", "-1"].map(project_of),
            ["Node-redis", "Lang", "cart", "-1"]
        );
        assert_eq!(key("Node_redis-7"), key("node-redis-7"));
        assert!(bug_key("Hexo-2") < bug_key("Hexo-10") && bug_key("Hexo-10") < bug_key("Karma-1"));
    }
}
