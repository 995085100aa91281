//! Files that are skipped without being opened, such as those in `node_modules` and `.git`.

use itertools::Itertools;

use crate::source::paths::{common_folder, file_name, folder, is_one_of};
use crate::unpack::Entry;

const SYSTEM_FILE: &str = "left by the operating system";

/// Removes the junk, and gives each path with the reason. The folder that the user chose is never junk.
pub fn remove(entries: &mut Vec<Entry>) -> Vec<(String, &'static str)> {
    let chosen = entries.iter().map(|entry| folder(&entry.path)).dedup().reduce(|a, b| common_folder(a, b));
    let chosen = chosen.map_or(0, str::len);
    let mut removed = Vec::new();
    entries.retain_mut(|entry| {
        let reason = reason(&entry.path[chosen..]);
        removed.extend(reason.map(|reason| (std::mem::take(&mut entry.path), reason)));
        reason.is_none()
    });
    removed
}

/// Members of a tar cannot be listed beforehand, so they are judged as they come.
pub fn reason_in_tar(path: &str) -> Option<&'static str> {
    let member = [".tar/", ".tar.gz/", ".tgz/"].iter().find_map(|end| path.split_once(end));
    reason(member.map_or(file_name(path), |(_, member)| member))
}

fn reason(path: &str) -> Option<&'static str> {
    let name = file_name(path);
    let by_folder = folder(path).split('/').find_map(|folder| match folder {
        "node_modules" | "bower_components" => Some("installed dependencies"),
        ".git" | ".hg" | ".svn" => Some("version control data"),
        "__MACOSX" => Some(SYSTEM_FILE),
        _ => None,
    });
    let is_system_file = name.starts_with("._") || is_one_of(name, ".DS_Store Thumbs.db desktop.ini");
    by_folder.or(is_system_file.then_some(SYSTEM_FILE))
}
