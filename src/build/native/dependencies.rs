//! Reads the lists, in Make's syntax, that compilers keep of the files that they read.

use std::collections::BTreeSet;

use crate::files::File;
use crate::text::pattern;

const LIST: &str = ".grader/dependencies";
/// GCC adds to this list every file that it includes, but not the one that it starts at.
pub const VARIABLES: [(&str, &str); 1] = [("SUNPRO_DEPENDENCIES", LIST)];

pub fn is_list(path: &str) -> bool {
    path == LIST
}

/// Takes the lists out of a build's files. `None` if the compiler keeps none.
pub fn take(files: &mut Vec<File>) -> Option<BTreeSet<String>> {
    let lists = Vec::from_iter(files.extract_if(.., |file| is_list(&file.path)));
    let paths = lists.iter().flat_map(|list| rules(&list.bytes)).flatten();
    (!lists.is_empty()).then(|| paths.map(|path| resolve(&path)).collect())
}

/// Whether a file in the build's folder was read. A compiler may give its path in full.
pub fn has(read: &BTreeSet<String>, path: &str) -> bool {
    read.contains(path) || read.iter().any(|whole| is_path_of(whole, path))
}

/// Whether an absolute path is that of this file, and not of a system header with its name.
pub fn is_path_of(whole: &str, path: &str) -> bool {
    let is_ours = |folder: &str| {
        folder.ends_with('/') && !folder.starts_with("/usr/") && !folder.contains("/include/")
    };
    whole.starts_with('/') && whole.strip_suffix(path).is_some_and(is_ours)
}

/// The files that each rule depends on.
pub fn rules(list: &[u8]) -> Vec<Vec<String>> {
    let text = String::from_utf8_lossy(list).replace("\\\n", " ");
    let needs = text.lines().filter_map(|line| line.split_once(": ")).map(|(_, needs)| {
        let words = pattern!(r"(?:\\.|\S)+").find_iter(needs);
        let plain = |word| pattern!(r"\\([ #:])|\$(\$)").replace_all(word, "$1$2").into_owned();
        words.map(|word| plain(word.as_str())).collect()
    });
    needs.collect()
}

/// The path without `.` and `..`.
pub fn resolve(path: &str) -> String {
    let mut parts = Vec::new();
    for (index, part) in path.split('/').enumerate() {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            "." => {}
            "" if index > 0 => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
