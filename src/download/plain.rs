//! A folder with a file, a zip or a folder for each student, named by the student's id.

use std::collections::BTreeMap;

use super::store::Node;
use super::{Entry, Listing, Part};
use crate::text::{composed, list as in_words, pattern};

pub const LAYOUT: &str = "folder";

/// More loose files than one student is likely to have, with no sign of a project among them.
const SMALLEST_CLASS: usize = 5;

pub fn list(nodes: &[Node]) -> Listing {
    let mut students: BTreeMap<String, Vec<&Node>> = BTreeMap::new();
    for node in nodes {
        students.entry(composed(id(node))).or_default().push(node);
    }
    let mut listing = Listing::default();
    for (id, nodes) in students {
        if nodes.iter().all(|node| is_staff_file(node)) {
            let why = "it looks like the staff's, not a student's";
            nodes.iter().for_each(|node| listing.add_unplaced(node, why));
            continue;
        }
        // Uploads with one id are kept together, so that a person is asked to choose only if they differ.
        let is_alone = nodes.len() == 1;
        let part = |node: &&Node| {
            Part::named(node, if is_alone && node.is_folder() { "" } else { node.name() })
        };
        let names = in_words(nodes.iter().map(|node| node.name()));
        let warning = (!is_alone).then(|| format!("{names} were read as one submission"));
        let (parts, warnings) = (nodes.iter().map(part).collect(), warning.into_iter().collect());
        listing.entries.push(Entry { id, attempts: 1, parts, warnings, ..Entry::default() });
    }
    listing
}

fn id(node: &Node) -> &str {
    let ending = pattern!(r"(?i)(\.tar)?\.[a-z7][a-z0-9+]{0,5}~?$").find(node.name());
    let ending = ending.filter(|ending| !node.is_folder() && ending.start() > 0);
    ending.map_or(node.name(), |ending| &node.name()[..ending.start()])
}

/// A roster, a note or the like, which is often kept beside the submissions.
pub fn is_staff_file(node: &Node) -> bool {
    let file = pattern!(
        r"(?ix) \.(csv|tsv|xlsx?|ods|numbers|toml|json|ya?ml|log)$
        | ^(readme|notes?|todo|license|makefile|index|roster|grades|rubric|instructions)
           (\.(md|txt|pdf|docx?|html?))?$"
    );
    match node.is_folder() {
        true => ["__pycache__", "node_modules", "lost+found"].contains(&node.name()),
        false => file.is_match(node.name()),
    }
}

fn is_archive(node: &Node) -> bool {
    pattern!(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$").is_match(node.name())
}

/// Such a file says nothing of the layout around it.
pub fn is_document(node: &Node) -> bool {
    let document = pattern!(r"(?i)\.(md|txt|pdf|docx?|odt|rtf|html?|png|jpe?g)$");
    is_staff_file(node) || (!node.is_folder() && document.is_match(node.name()))
}

/// Whether a folder that is all alone holds a class, rather than the work of a class of one.
pub fn is_class(folder: &Node, contents: &[Node], is_repository: bool) -> bool {
    let of_class = pattern!(r"(?i)(^|[^a-z])(submissions|students|class|handins|repos)([^a-z]|$)");
    let of_project = pattern!(
        r"(?ix)^(src|source|include|lib|bin|build|tests?|docs?|makefile|cmakelists\.txt|cargo\.toml
        |(main|solution|__init__)(\.\w+)?|.*\.(h|hpp|sln|vcxproj)
        |(part|task|problem|question|ex|exercise|q)[\ _-]?[0-9]{1,2}(\.\w+)?)$"
    );
    if folder.path.split('/').any(|part| of_project.is_match(part)) {
        return false;
    }
    let students = contents.iter().filter(|node| !is_document(node));
    let folders_and_zips =
        students.clone().filter(|node| node.is_folder() || is_archive(node)).count();
    let students = students.count();
    // A zip is most often made of a folder, and a folder is most often named by itself.
    let smallest_class = if folder.on_disk().is_some() { SMALLEST_CLASS } else { 2 };
    let is_project = is_repository || contents.iter().any(|node| of_project.is_match(node.name()));
    let has_many =
        students >= smallest_class || (folders_and_zips >= 2 && folders_and_zips * 2 > students);
    match is_project {
        true => folders_and_zips >= 2 * SMALLEST_CLASS && folders_and_zips * 10 >= students * 9,
        false => has_many || of_class.is_match(folder.name()),
    }
}
