//! A class's work, as an LMS or a folder holds it.
//!
//! Opening a download only lists it. Each LMS's file turns names into uploads, `attempts` sorts
//! those into an entry for each student, and files are read when that student's turn comes.

mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod delivery;
mod git;
mod gradescope;
mod kept;
mod layout;
mod lone;
mod moodle;
mod originals;
mod plain;
mod store;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Fault, Result, bail, error};
use crate::identity::{Id, Identity, Kind};
use crate::submission::{Intake, Submission};
pub use delivery::{Delivery, Time};
pub use kept::{Kept, Past, Version};
use store::{Node, Store};

pub struct Download {
    /// "Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope" or "folder".
    pub layout: &'static str,
    /// Sorted by id, and no two have the same.
    pub entries: Vec<Entry>,
    pub unplaced: Vec<Unplaced>,
    store: Store,
}

/// Something in the download that was given to no student.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Unplaced {
    pub path: String,
    pub why: String,
    /// Nothing shows that it is the staff's, or no program.
    pub may_be_work: bool,
}

impl Unplaced {
    pub fn new(path: &str, why: &str) -> Self {
        Self { path: path.into(), why: why.into(), may_be_work: false }
    }

    fn work(path: &str, why: &str) -> Self {
        Self { may_be_work: true, ..Self::new(path, why) }
    }

    fn of(node: &Node, why: &str) -> Self {
        Self { may_be_work: plain::may_be_work(node), ..Self::new(&node.path, why) }
    }
}

impl fmt::Display for Unplaced {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.path, self.why)
    }
}

/// One student's latest attempt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// The LMS's id, else the folder's name or the file's stem.
    pub id: String,
    /// May be empty.
    pub name: String,
    /// Other ids that the download gives.
    pub aliases: Vec<String>,
    /// The id and the aliases, with their kinds.
    pub ids: Vec<Id>,
    /// Other submitters of the same work.
    pub partners: Vec<Person>,
    /// These five are as in a [`Delivery`].
    pub submitted: Option<Time>,
    pub is_zone_known: bool,
    pub commit: Option<String>,
    pub serial: Option<u64>,
    pub flagged_late: bool,
    pub attempts: usize,
    /// Where in a zip the LMS takes back feedback on it.
    pub return_path: Option<String>,
    /// It is a loose document, which may as well be a handout.
    pub is_document: bool,
    /// If the download has little else: its path, and how many unrelated programs it holds.
    #[serde(skip)]
    pub may_be_class: Option<(String, usize)>,
    #[serde(skip)]
    parts: Vec<Part>,
    /// The attempts before it, newest first.
    #[serde(skip)]
    earlier: Vec<Vec<Part>>,
    /// All of its attempts' uploads, if there are several attempts.
    #[serde(skip)]
    uploads: Vec<attempts::Upload>,
    /// What the download has in its place, if the folder has kept newer work.
    #[serde(skip)]
    pub older: Option<Box<Self>>,
    #[serde(skip)]
    warnings: Vec<String>,
    #[serde(skip)]
    refusal: Option<String>,
    /// Where it is kept, if an earlier download brought it.
    #[serde(skip)]
    pub kept: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub ids: Vec<Id>,
}

impl Entry {
    pub fn of(id: &str, name: &str, aliases: &[String], ids: &[Id]) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            aliases: aliases.into(),
            ids: ids.into(),
            attempts: 1,
            ..Self::default()
        }
    }

    pub fn kept_at(path: PathBuf, entry: Self) -> Self {
        Self { kept: Some(path), ..entry }
    }

    pub fn has_id(&self, kind: Kind) -> bool {
        self.ids.iter().any(|id| id.kind == kind)
    }

    /// Whether everyone who shares this work shares the other too.
    pub fn is_within(&self, other: &Self) -> bool {
        self.submitters().all(|own| other.submitters().any(|it| it.id == own.id))
    }

    /// The entry as it was after each earlier attempt that the download has, oldest first.
    pub fn formers(&self) -> Vec<Self> {
        match self.older.as_deref() {
            Some(older) if !self.is_within(older) => Vec::new(),
            Some(older) => [older.formers(), vec![older.clone()]].concat(),
            None => attempts::formers(&self.uploads),
        }
    }

    pub fn submitters(&self) -> impl Iterator<Item = Person> {
        let (id, name) = (self.id.clone(), self.name.clone());
        let first = Person { id, name, aliases: self.aliases.clone(), ids: self.ids.clone() };
        [first].into_iter().chain(self.partners.iter().cloned())
    }
}

impl Person {
    fn new(kind: Kind, id: &str, name: &str) -> Self {
        Self { id: id.into(), name: name.into(), aliases: Vec::new(), ids: vec![Id::new(kind, id)] }
    }

    fn with_alias(mut self, kind: Kind, alias: &str) -> Self {
        if !alias.is_empty() {
            self.aliases.push(alias.into());
            self.ids.push(Id::new(kind, alias));
        }
        self
    }

    pub fn identity(&self) -> Identity {
        Identity::new(&self.id, &self.name, &self.aliases, &self.ids)
    }
}

/// A file or a folder of the download, and its path in the submission.
#[derive(Clone, Debug)]
struct Part {
    node: Node,
    /// Empty for a folder whose files go at the top.
    path: String,
}

/// What a layout makes of a folder.
#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    unplaced: Vec<Unplaced>,
}

impl Download {
    /// Lists a folder or a zip. The `excluded` real paths, which are sorted, are passed over.
    pub fn open(path: &Path, excluded: &[PathBuf]) -> Result<Self> {
        let shown = path.display();
        let mut download = layout::recognise(path, excluded).map_err(|why| {
            why.context(format!("cannot read the submissions in {shown}")).blame(Fault::Usage)
        })?;
        download.entries.sort_by(|a, b| a.id.cmp(&b.id));
        download.unplaced.sort();
        if !download.entries.is_empty() {
            return Ok(download);
        }
        if download.unplaced.is_empty() {
            bail!(Usage, "there are no submissions in {shown}: it is empty");
        }
        let unplaced = Vec::from_iter(download.unplaced.iter().map(Unplaced::to_string));
        let unplaced = crate::text::clip(unplaced.join("\n"), 10);
        bail!(Usage, "there are no submissions in {shown}, only:\n{unplaced}")
    }

    /// Reads an entry's files. With `as_of`, a cloned repository is read as it was at that time.
    pub fn submission(&self, entry: &Entry, as_of: Option<Timestamp>) -> Submission {
        if let Some(path) = &entry.kept {
            let refused =
                |why: Error| Submission { refusal: Some(why.to_string()), ..Default::default() };
            return Kept::read(path).map_or_else(refused, |kept| kept.submission);
        }
        let mut intake = Intake::default();
        entry.warnings.iter().for_each(|warning| intake.warn(warning.clone()));
        // A repository that was uploaded to an LMS has the LMS's time, not its own.
        let as_of = as_of.filter(|_| self.layout == plain::LAYOUT);
        let add = |Part { node, path }: &Part| match as_of {
            Some(as_of) => git::add_as_of(&self.store, node, path, as_of, &mut intake),
            None => self.store.add(node, path, &mut intake),
        };
        let result = match &entry.refusal {
            Some(why) => Err(error!(Student, "{why}")),
            None => entry.parts.iter().try_for_each(add),
        };
        let mut submission = intake.finish(entry.id.clone(), result);
        originals::restore_names(&mut submission);
        submission
    }

    fn clones(&self, entry: &Entry) -> Vec<Node> {
        let parts = entry.parts.iter().filter(|_| self.layout == plain::LAYOUT);
        parts.flat_map(|part| git::clones(&self.store, &part.node)).collect()
    }

    /// Whether what is read of an entry depends on the time that it is read as of.
    pub fn is_repository(&self, entry: &Entry) -> bool {
        !self.clones(entry).is_empty()
    }

    /// Each time at which an entry's repositories changed, oldest first.
    pub fn commits(&self, entry: &Entry) -> Result<Vec<Delivery>> {
        let clones = self.clones(entry).into_iter().map(|git| git::commits(&self.store, &git));
        let commits: BTreeMap<_, _> =
            clones.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let delivery = |(time, commit)| Delivery {
            submitted: Some(Time::Exact(time)),
            commit,
            ..Delivery::of(entry)
        };
        Ok(commits.into_iter().map(delivery).collect())
    }

    /// Reads the attempts before the latest as they are asked for, newest first.
    pub fn earlier(&self, entry: &Entry) -> impl Iterator<Item = Submission> {
        entry
            .earlier
            .iter()
            .map(|parts| self.submission(&Entry { parts: parts.clone(), ..Entry::default() }, None))
    }
}
