//! Blackboard: `Title_username_attempt_stamp_file`, and a receipt for each attempt.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::civil::DateTime;

use super::attempts::Upload;
use super::store::{Node, Store};
use super::{Part, Person, Time};
use crate::identity::Kind;
use crate::paths::file_name;
use crate::text::{decode, pattern};

const LONGEST_RECEIPT: u64 = 1 << 20;
/// The name that a receipt has in a submission.
const TYPED_TEXT: &str = "typed-into-blackboard.txt";

struct Name<'a> {
    /// The title and the username. Either may hold `_`, which is also all that parts them.
    owner: &'a str,
    stamp: &'a str,
    /// A receipt has none.
    file: Option<&'a str>,
}

pub fn uploads(store: &Store, nodes: &[Node]) -> Vec<Option<Upload>> {
    let names: Vec<Option<Name>> = nodes.iter().map(|node| Name::parse(node.name())).collect();
    let (mut people, mut originals) = (HashMap::new(), HashMap::new());
    let mut typed = HashSet::new();
    for (node, name) in nodes.iter().zip(&names) {
        // The names alone are enough to go on with, should a receipt be unreadable.
        if let Some(Name { owner, stamp, file: None }) = name
            && let Ok(receipt) = store.head(node, LONGEST_RECEIPT)
        {
            let receipt = decode(&receipt);
            people.extend(person(&receipt, owner).map(|person| (*owner, person)));
            typed.extend(has_typed_text(&receipt).then_some(node.name()));
            // A receipt quotes its student, so it may speak for the files of its own attempt only.
            for (stored, original) in uploaded_files(&receipt) {
                originals
                    .insert((*owner, *stamp, stored.to_owned()), file_name(original).to_owned());
            }
        }
    }
    let mut titles: BTreeSet<&str> =
        people.iter().filter_map(|(owner, person)| owner.strip_suffix(&person.id)).collect();
    if titles.is_empty() {
        titles.insert(shared_title(names.iter().flatten().map(|name| name.owner)));
    }
    let upload = |(node, name): (&Node, Option<Name>)| {
        let Name { owner, stamp, file } = name?;
        let person = people.get(owner).cloned().unwrap_or_else(|| {
            let mut titles = titles.iter().rev().filter(|title| !title.is_empty());
            let known = titles.find_map(|title| owner.strip_prefix(title));
            let id = known.or(owner.rsplit('_').next()).filter(|id| !id.is_empty());
            Person::new(Kind::Username, id.unwrap_or(owner), "")
        });
        let original = originals.get(&(owner, stamp, node.name().to_owned()));
        let is_typed = typed.contains(node.name());
        let file = file.or(is_typed.then_some(TYPED_TEXT));
        Some(Upload {
            is_typed,
            assignment: owner.into(),
            person,
            attempt: stamp.into(),
            time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", stamp).ok().map(Time::Local),
            part: file.map(|file| Part::named(node, original.map_or(file, String::as_str))),
            ..Upload::default()
        })
    };
    nodes.iter().zip(names).map(upload).collect()
}

impl<'a> Name<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        // The word between is "attempt" in the language of whoever downloads.
        let found = pattern!(r"(?s)^(.+?_.+?)_\p{L}+_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$")
            .captures(name)?;
        let field = |index| found.get(index).map(|field| field.as_str());
        Some(Self { owner: field(1)?, stamp: field(2)?, file: field(3) })
    }
}

/// From the first line, `Name: Mia Example (mexample)`, whose label varies with the language.
fn person(receipt: &str, owner: &str) -> Option<Person> {
    let line = receipt.lines().find(|line| !line.trim().is_empty())?;
    let found = pattern!(r"^[^:：]*[:：](.*)\(([^()]+)\)\s*$").captures(line)?;
    let person = Person::new(Kind::Username, &found[2], &found[1]);
    owner.ends_with(&format!("_{}", person.id)).then_some(person)
}

/// Whether the text box, or the comments of an attempt with no files, may hold the work.
fn has_typed_text(receipt: &str) -> bool {
    let has_files = uploaded_files(receipt).next().is_some();
    let boxes = pattern!(r"(?ms)^Submission(?: Field)?:(.*?)^Comments:(.*?)(?:^Files:|\z)");
    let Some(boxes) = boxes.captures(receipt) else {
        // In another language, only the labels' shape is known. With no file, something was typed.
        return !has_files && pattern!(r"(?m)^[^:：\n]+[:：][ \t]*$").is_match(receipt);
    };
    let is_filled = |text: &str| {
        let nothing = pattern!(r"There (is|are) no student [a-z ]+\.|</?(p|br|div)\s*/?>|&nbsp;");
        !nothing.replace_all(text, "").trim().is_empty()
    };
    is_filled(&boxes[1]) || (!has_files && is_filled(&boxes[2]))
}

/// Each file's name in the download, and the name that it was uploaded by on the line before.
fn uploaded_files(receipt: &str) -> impl Iterator<Item = (&str, &str)> {
    fn value(line: &str) -> Option<&str> {
        let (_, value) = line.strip_prefix(['\t', ' '])?.split_once([':', '：'])?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }
    let pairs = receipt.lines().skip(1).zip(receipt.lines());
    pairs.filter_map(|(stored, original)| Some((value(stored)?, value(original)?)))
}

/// What all the owners start with, up to and including a `_`.
fn shared_title<'a>(mut owners: impl Iterator<Item = &'a str>) -> &'a str {
    let to_underscore = |text: &'a str| &text[..text.rfind('_').map_or(0, |at| at + 1)];
    let mut title = to_underscore(owners.next().unwrap_or_default());
    for owner in owners {
        while !owner.starts_with(title) {
            title = to_underscore(&title[..title.len() - 1]);
        }
    }
    title
}
