//! Tells whether a folder or a zip that is all alone holds a class, or the work of a class of one.

use std::collections::{HashMap, HashSet};

use super::plain::{id, is_archive, is_document, is_staff_program};
use super::store::{Node, Store};
use crate::text::{decode, pattern};

/// More loose files than one student is likely to have, with no sign of a project among them.
pub const SMALLEST_CLASS: usize = 5;
const MOST_FILES_READ: usize = 200;
const MOST_BYTES_READ: u64 = 64 << 10;

pub fn is_of_project(name: &str) -> bool {
    let of_project = pattern!(
        r"(?ix)^(src|source|include|lib|bin|build|tests?|docs?|makefile|cmakelists\.txt|cargo\.toml
        |(main|solution|__init__)(\.\w+)?|.*\.(h|hpp|sln|vcxproj)
        |(part|task|problem|question|ex|exercise|q)[\ _-]?[0-9]{1,2}(\.\w+)?)$"
    );
    of_project.is_match(name)
}

pub fn is_class(store: &Store, folder: &Node, contents: &[Node], is_repository: bool) -> bool {
    let of_class = pattern!(r"(?i)(^|[^a-z])(submissions|students|class|handins|repos)([^a-z]|$)");
    if folder.path.split('/').any(is_of_project) {
        return false;
    }
    let students = contents.iter().filter(|node| !is_document(node));
    let folders_and_zips =
        students.clone().filter(|node| node.is_folder() || is_archive(node)).count();
    let students = students.count();
    let is_sign = |node: &Node| is_of_project(node.name()) && !is_staff_program(node);
    if is_repository || contents.iter().any(is_sign) {
        return folders_and_zips >= 2 * SMALLEST_CLASS && folders_and_zips * 10 >= students * 9;
    }
    // A zip is most often made of a folder, and a folder is most often named by itself.
    let smallest_class = if folder.on_disk().is_some() { SMALLEST_CLASS } else { 2 };
    let has_many = match contents.iter().any(is_staff_program) {
        // `solution.py` is the instructor's, or else one student's main file.
        true => unrelated(store, contents) >= SMALLEST_CLASS,
        false => {
            students >= smallest_class || (folders_and_zips >= 2 && folders_and_zips * 2 > students)
        }
    };
    has_many || of_class.is_match(folder.name())
}

/// How many of these could each be a student's. The files of one program name each other.
pub fn unrelated(store: &Store, contents: &[Node]) -> usize {
    let mut users: HashMap<String, HashSet<&str>> = HashMap::new();
    let files = contents.iter().filter(|node| !node.is_folder() && !is_archive(node));
    for file in files.filter(|it| is_staff_program(it) || !is_document(it)).take(MOST_FILES_READ) {
        let bytes = store.head(file, MOST_BYTES_READ).unwrap_or_default();
        for word in pattern!(r"[\p{L}_]\w+").find_iter(&decode(&bytes)) {
            users.entry(word.as_str().into()).or_default().insert(id(file));
        }
    }
    let is_part = |node: &&Node| {
        is_document(node)
            || is_of_project(node.name())
            || pattern!(r"(?i)^tests?_|_tests?$|^(data|assets|out|target|obj|v?env)$")
                .is_match(id(node))
            || users.get(id(node)).is_some_and(|users| users.iter().any(|user| *user != id(node)))
    };
    contents.iter().filter(|node| !is_part(node)).map(id).collect::<HashSet<_>>().len()
}
