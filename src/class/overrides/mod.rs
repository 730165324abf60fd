//! The staff's decisions, as they are written in files of overrides.

mod effects;
mod table;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use effects::{check_seen, warnings};

use super::Folder;
use super::people::Student;
use super::summary::{Class, Row};
use crate::error::{Result, bail};
use crate::hash::Fingerprint;
use crate::question::Question;
use crate::score::{Action, Decisions, Override, Rubric};
use crate::suite::{At, Document, Problems};
use crate::text;
use table::Table;

const FORMAT: u32 = 1;
pub const BLANK: &str = include_str!("blank.toml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OverridesFile {
    format: Option<At<u32>>,
    #[serde(default, rename = "override")]
    tables: Vec<At<Table>>,
}

/// What an override may name.
pub struct Scope<'a> {
    pub rubric: &'a Rubric,
    /// All of the suite's, whether they are being graded or not.
    pub assignments: &'a [String],
    pub students: Vec<&'a Student>,
}

/// Every file of overrides that a command applies.
#[derive(Default)]
pub struct Overrides {
    pub decisions: Decisions,
    /// The real paths of the files, but for the results folder's own.
    pub files: Vec<String>,
    /// What each file held when it was read.
    seen: Vec<(PathBuf, Option<Vec<u8>>)>,
}

/// A folder's own file, if it has more than comments and its format.
pub fn decided_in(folder: &Folder) -> Option<Vec<u8>> {
    let is_idle =
        |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("format");
    let bytes = fs::read(folder.overrides_path()).ok()?;
    (!text::decode(&bytes).lines().map(str::trim).all(is_idle)).then_some(bytes)
}

/// A hash of each of a class's files of overrides that is still there.
pub fn hashes(folder: &Folder, class: &Class) -> BTreeMap<String, String> {
    let files =
        class.origin.overrides.iter().filter_map(|path| Some((path.clone(), fs::read(path).ok()?)));
    let all = files.chain([(String::new(), decided_in(folder).unwrap_or_default())]);
    all.map(|(path, bytes)| (path, Fingerprint::of([bytes]).to_hex())).collect()
}

/// Whether a file has changed since the class was graded.
pub fn has_new_overrides(folder: &Folder, class: &Class) -> bool {
    let is_new = |(path, hash): (String, String)| {
        class.origin.applied.get(&path).is_some_and(|old| *old != hash)
    };
    hashes(folder, class).into_iter().any(is_new)
}

pub fn real_path(path: &Path) -> String {
    path.canonicalize().unwrap_or_else(|_| path.to_owned()).to_string_lossy().into_owned()
}

impl Overrides {
    /// Reads `files`, and then the results folder's `own` if it is there.
    pub fn read(files: &[PathBuf], own: &Path, scope: &Scope) -> Result<Self> {
        let (mut read, mut problems) = (Self::default(), Problems::default());
        for path in files {
            let real = real_path(path);
            if real != real_path(own) && !read.files.contains(&real) {
                read.add(path, Some(&real), scope, &mut problems)?;
                read.files.push(real);
            }
        }
        match own.exists() {
            true => read.add(own, None, scope, &mut problems)?,
            false => read.seen.push((own.to_owned(), None)),
        }
        let lines = problems.into_lines();
        if !lines.is_empty() {
            let count = text::plural(lines.len(), "problem");
            bail!(Usage, "the overrides have {count}\n  {}", lines.join("\n  "));
        }
        Ok(read)
    }

    fn add(
        &mut self,
        path: &Path,
        name: Option<&String>,
        scope: &Scope,
        problems: &mut Problems,
    ) -> Result<()> {
        self.seen.push((path.to_owned(), fs::read(path).ok()));
        let document = Document::read(path)?;
        let Some(file) = document.parse::<OverridesFile>(problems) else { return Ok(()) };
        if let Some(format) = file.format.filter(|format| **format != FORMAT) {
            let message = format!("this grader reads format {FORMAT}, not {}", *format);
            problems.add(document.place(&format).problem(message));
        }
        let mut elsewhere = self.decisions.0.clone();
        for table in &file.tables {
            let place = document.place(table);
            if !problems.is_whole(&place) {
                problems.take(&place, table.student(&scope.students));
            } else if let Some(new) = problems.take(&place, table.check(scope)).flatten() {
                let new = Override { file: name.cloned(), ..new };
                problems.take(&place, self.push(new, &mut elsewhere));
            }
        }
        Ok(())
    }

    /// Adds those of a file that cannot be read again.
    pub fn add_stored(&mut self, stored: impl IntoIterator<Item = Override>) -> Result<()> {
        let mut elsewhere = self.decisions.0.clone();
        for each in stored {
            self.files.extend(each.file.clone().filter(|file| !self.files.contains(file)));
            let context = format!("an override for {} in a shard", each.student);
            self.push(each, &mut elsewhere).map_err(|why| why.context(context))?;
        }
        Ok(())
    }

    /// Each entry of another file stands for one that is the same in this.
    fn push(&mut self, new: Override, elsewhere: &mut Vec<Override>) -> Result<()> {
        let is_same = |old: &Override| {
            (&old.student, &old.assignment, &old.reason, &old.action)
                == (&new.student, &new.assignment, &new.reason, &new.action)
        };
        if let Some(twin) = elsewhere.iter().position(is_same) {
            elsewhere.swap_remove(twin);
            return Ok(());
        }
        let contradicts = |old: &&Override| {
            (&old.student, &old.assignment) == (&new.student, &new.assignment)
                && old.rivals(&new)
                && !new.is_extension()
                && old.action != new.action
                // Within a file, the order says which holds.
                && (old.file != new.file || matches!(new.action, Action::Score(_)))
        };
        match self.decisions.0.iter().find(contradicts) {
            Some(old) if old.file == new.file => {
                bail!(Usage, "an earlier override sets the same score")
            }
            Some(old) => {
                let file = old.file.as_deref().unwrap_or("the results' overrides.toml");
                bail!(Usage, "an override in {file} decides this otherwise: delete one of them")
            }
            None => self.decisions.0.push(new),
        }
        Ok(())
    }

    /// Asks for another run if a file is no longer as it was read.
    pub fn changed_since(&self, rows: &[Row]) -> Option<Question> {
        let (path, _) = self.seen.iter().find(|(path, then)| fs::read(path).ok() != *then)?;
        let what = format!(
            "{} changed during the run, and these scores lack that change.",
            path.display()
        );
        Some(
            Question::new(what, "Run the same command again.")
                .holding(rows.iter().map(|row| &row.id)),
        )
    }
}
