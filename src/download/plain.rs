//! A folder with a file, a zip or a folder for each student, named by the student's id.

use std::collections::BTreeMap;

use super::store::Node;
use super::{Entry, Listing, Part, Unplaced};
use crate::identity::{Id, Kind};
use crate::text::{composed, list as in_words, pattern};

pub const LAYOUT: &str = "folder";

pub fn list(nodes: &[Node]) -> Listing {
    let mut students: BTreeMap<String, Vec<&Node>> = BTreeMap::new();
    for node in nodes {
        students.entry(composed(id(node))).or_default().push(node);
    }
    let mut listing = Listing::default();
    for (id, nodes) in students {
        if nodes.iter().all(|node| is_staff_file(node)) {
            let why = "it looks like the staff's, not a student's";
            listing.unplaced.extend(nodes.iter().map(|node| Unplaced::new(&node.path, why)));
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
        let ids = vec![Id::new(Kind::Unknown, &id)];
        let is_document = !nodes.iter().any(|node| may_be_work(node));
        listing.entries.push(Entry {
            id,
            ids,
            attempts: 1,
            is_document,
            parts,
            warnings,
            ..Entry::default()
        });
    }
    add_ids_after_prefix(&mut listing.entries);
    listing
}

/// Repositories are often named ASSIGNMENT-USERNAME. What only a few have is a part of their names.
fn add_ids_after_prefix(entries: &mut [Entry]) {
    let ends = |id: &str| Vec::from_iter(id.match_indices(['-', '_']).map(|(at, _)| at + 1));
    let work = Vec::from_iter(entries.iter_mut().filter(|entry| !entry.is_document));
    let (all, mut counts) = (work.len(), BTreeMap::<String, usize>::new());
    for entry in &work {
        ends(&entry.id)
            .into_iter()
            .for_each(|end| *counts.entry(entry.id[..end].into()).or_default() += 1);
    }
    for entry in work {
        for end in ends(&entry.id) {
            let (prefix, rest) = entry.id.split_at(end);
            let count = counts[prefix];
            // Two or three students may well be called `mary-…`, but none `hw1-…`.
            let is_no_name = count > 3 || prefix.contains(char::is_numeric);
            let is_shared = count > 1 && (count == all || (count * 2 > all && is_no_name));
            // `team-7` is not student 7's.
            if is_shared && rest.contains(char::is_alphabetic) {
                entry.ids.push(Id::new(Kind::Unknown, rest));
            }
        }
    }
}

pub fn id(node: &Node) -> &str {
    let ending = pattern!(r"(?i)(\.tar)?\.[a-z7][a-z0-9+]{0,5}~?$").find(node.name());
    let ending = ending.filter(|ending| !node.is_folder() && ending.start() > 0);
    ending.map_or(node.name(), |ending| &node.name()[..ending.start()])
}

/// A roster, a note or the like, which is often kept beside the submissions.
pub fn is_staff_file(node: &Node) -> bool {
    let file = pattern!(
        r"(?ix) \.(csv|tsv|xlsx?|ods|numbers|toml|json|ya?ml|log)$
        | ^(readme|notes?|todo|license|makefile|index|roster|grades|rubric|instructions)
           (\.(md|txt|pdf|docx?|html?))?$
        | ^(handout|syllabus|spec|(assignment|homework|hw|lab)[\ _-]?[0-9]*)\.(md|pdf|docx?|html?)$"
    );
    is_staff_program(node)
        || match node.is_folder() {
            true => ["__pycache__", "node_modules", "lost+found"].contains(&node.name()),
            false => file.is_match(node.name()),
        }
}

/// The instructor's answer, the starter code, or a script that grades.
pub fn is_staff_program(node: &Node) -> bool {
    let name = pattern!(
        r"(?ix)^( ((model|sample|reference|instructor|staff)[\ _-]?)? solutions?
        | reference | starter([\ _-]?code)? | skeleton | template | (auto)?grader? | run[_-]?tests )$"
    );
    name.is_match(id(node))
}

pub fn is_archive(node: &Node) -> bool {
    pattern!(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$").is_match(node.name())
}

/// Such a file says nothing of the layout around it.
pub fn is_document(node: &Node) -> bool {
    let document = pattern!(r"(?i)\.(md|txt|pdf|docx?|odt|rtf|html?|png|jpe?g)$");
    is_staff_file(node) || (!node.is_folder() && document.is_match(node.name()))
}

/// Mail turns `sum.py` into `sum.py.txt`.
pub fn may_be_work(node: &Node) -> bool {
    !is_document(node) || pattern!(r"(?i)\.[a-z+]{1,4}\.txt$").is_match(node.name())
}
