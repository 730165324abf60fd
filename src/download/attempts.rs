//! Sorts an LMS's uploads by student, and keeps each student's latest attempt.

use std::collections::{BTreeMap, BTreeSet};

use super::store::Node;
use super::{Entry, Part, Person, Time};
use crate::text::{composed, list};

/// One file or folder of an LMS's download, and what its name tells.
#[derive(Clone, Debug, Default)]
pub struct Upload {
    pub person: Person,
    /// Downloads of several assignments may share a folder, and each has its own latest attempt.
    pub assignment: String,
    /// The time as it was written, which the uploads of one attempt share.
    pub attempt: String,
    pub time: Option<Time>,
    /// A number that grows with each upload.
    pub serial: Option<u64>,
    pub is_late: bool,
    pub return_path: Option<String>,
    /// A receipt has none, unless the student typed something into it.
    pub part: Option<Part>,
    /// It is text or a link that was typed into the LMS.
    pub is_typed: bool,
}

impl Part {
    /// The name that a student gave an upload is only ever a name, never a path.
    pub fn named(node: &Node, name: &str) -> Self {
        let path = match name {
            "" if node.is_folder() => String::new(),
            "" | "." | ".." => "unnamed".into(),
            _ => name.replace(['/', '\\', '\0'], "_"),
        };
        Self { node: node.clone(), path }
    }
}

pub fn latest(uploads: impl Iterator<Item = Upload>) -> Vec<Entry> {
    let mut students: BTreeMap<String, BTreeMap<String, Vec<Upload>>> = BTreeMap::new();
    for upload in uploads {
        let assignments = students.entry(composed(&upload.person.id)).or_default();
        assignments.entry(upload.assignment.clone()).or_default().push(upload);
    }
    let entries = students.into_iter().map(|(id, assignments)| {
        let mut entry = Entry { id, ..Entry::default() };
        let all = || assignments.values().flatten();
        if all().any(|upload| Some(upload.time) != all().next().map(|first| first.time)) {
            entry.uploads = all().cloned().collect();
        }
        assignments.into_values().for_each(|uploads| add_latest(&mut entry, uploads));
        entry
    });
    entries.collect()
}

/// One student's entry as it was at each time of theirs but the last.
pub fn formers(uploads: &[Upload]) -> Vec<Entry> {
    let mut times = BTreeSet::from_iter(uploads.iter().filter_map(|upload| upload.time));
    times.pop_last();
    let until =
        |time| uploads.iter().filter(move |it| it.time.is_some_and(|own| own <= time)).cloned();
    times.into_iter().flat_map(|time| latest(until(time))).collect()
}

fn add_latest(entry: &mut Entry, uploads: Vec<Upload>) {
    let attempts: BTreeSet<&str> = uploads.iter().map(|upload| upload.attempt.as_str()).collect();
    if attempts.len() > 1 && uploads.iter().any(|upload| upload.time.is_none()) {
        let attempts = list(attempts.iter().map(|attempt| format!("{attempt:?}")));
        entry.refusal = Some(format!("it is not clear which of {attempts} is the latest attempt"));
    }
    entry.attempts = entry.attempts.max(attempts.len());
    let time = uploads.iter().filter_map(|upload| upload.time).max();
    entry.submitted = entry.submitted.max(time);
    let (latest, earlier): (Vec<_>, Vec<_>) =
        uploads.into_iter().partition(|upload| upload.time == time);

    let mut by_time: BTreeMap<Option<Time>, Vec<Part>> = BTreeMap::new();
    for upload in earlier.into_iter().filter(|upload| !upload.is_typed) {
        by_time.entry(upload.time).or_default().extend(upload.part);
    }
    entry.earlier.extend(by_time.into_values().rev().filter(|parts| !parts.is_empty()));
    if latest.iter().all(|upload| upload.is_typed || upload.part.is_none()) {
        let warning =
            "no file was uploaded, and a person must read any text or link typed into the LMS";
        entry.warnings.push(warning.into());
    }
    if latest.windows(2).any(|pair| pair[0].person.name != pair[1].person.name) {
        entry.refusal = Some("its files have one id, but more than one student's name".into());
    }
    for upload in latest {
        if entry.name.is_empty() {
            entry.name = composed(upload.person.name.trim());
            entry.aliases = upload.person.aliases;
            entry.ids = upload.person.ids;
        }
        entry.serial = entry.serial.max(upload.serial);
        entry.flagged_late |= upload.is_late;
        entry.return_path = entry.return_path.take().or(upload.return_path);
        entry.parts.extend(upload.part);
    }
}
