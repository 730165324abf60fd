//! The folder of results. Every file in it is replaced whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::people::Student;
use super::summary::{Class, FORMAT, Row};
use super::{index, overrides, tables};
use crate::engine::Results;
use crate::error::{Fault, Result, bail, error};
use crate::files::{self, unwritable};
use crate::hash::Fingerprint;
use crate::score::{RECORD_FORMAT, Record};

/// What the grader keeps for itself.
const STATE: &str = ".grader";
const CLASS: &str = ".grader/class.json";
/// It is there from the start of a run to its end.
const UNFINISHED: &str = ".grader/unfinished";
const OUTPUTS: [&str; 6] =
    ["grades.csv", "index.html", "staff", "feedback", "submissions", "removed"];

/// The cached results of one team's work.
#[derive(Default, Serialize, Deserialize)]
pub struct Stored {
    format: u32,
    /// A hash of all that its pages were made from.
    pub stamp: String,
    pub results: Results,
}

impl Stored {
    pub fn new(stamp: String, results: Results) -> Self {
        Self { format: FORMAT, stamp, results }
    }
}

/// A folder that no other grader is using.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let foreign = OUTPUTS.iter().map(|name| path.join(name)).find(|output| output.exists());
        if let Some(output) = foreign.filter(|_| !path.join(STATE).join("lock").exists()) {
            bail!(
                Usage,
                "{} was not written by the grader, and would be replaced: choose another --out",
                output.display()
            );
        }
        let lock = fs::create_dir_all(path.join(STATE))
            .and_then(|()| File::create(path.join(STATE).join("lock")));
        let lock = lock.map_err(|error| unwritable(path, error).blame(Fault::Usage))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(error!(Usage, "another grader is using {}", path.display()))
            }
            // Some network disks have no locks. Files are still replaced whole.
            _ => Ok(Self { path: path.to_owned(), _lock: lock }),
        }
    }

    /// The results of a run that has finished.
    pub fn open_finished(path: &Path) -> Result<(Self, Class)> {
        let unfinished =
            || error!(Usage, "{} does not hold the results of a run that finished", path.display());
        if !path.join(CLASS).exists() {
            return Err(unfinished());
        }
        let folder = Self::open(path)?;
        let class =
            folder.class()?.filter(|_| !path.join(UNFINISHED).exists()).ok_or_else(unfinished)?;
        Ok((folder, class))
    }

    pub fn overrides_path(&self) -> PathBuf {
        self.path.join("overrides.toml")
    }

    /// Whether `path` is, or lies in, something that a run replaces.
    pub fn would_replace(&self, path: &Path) -> bool {
        let outputs = OUTPUTS.iter().filter_map(|name| self.path.join(name).canonicalize().ok());
        path.canonicalize().is_ok_and(|real| {
            outputs
                .chain(self.path.canonicalize().ok().filter(|own| *own == real))
                .any(|output| real.starts_with(output))
        })
    }

    /// The class as the last finished run left it. A damaged record counts as none.
    pub fn class(&self) -> Result<Option<Class>> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes = fs::read(self.path.join(CLASS)).unwrap_or_default();
        match serde_json::from_slice(&bytes) {
            Ok(Version { format }) if format != FORMAT => Err(error!(
                Usage,
                "{} is in format {format}, and this grader reads format {FORMAT}",
                self.path.display()
            )),
            _ => Ok(serde_json::from_slice(&bytes).ok()),
        }
    }

    pub fn begin(&self) -> Result<()> {
        files::write(&self.path.join(UNFINISHED), "")
    }

    pub fn finish(&self, class: &Class) -> Result<()> {
        if !self.overrides_path().exists() {
            files::write(&self.overrides_path(), overrides::BLANK)?;
        }
        files::write(&self.path.join("grades.csv"), tables::grades(class))?;
        files::write(&self.path.join("index.html"), index::render(class))?;
        files::write(&self.path.join(CLASS), serde_json::to_vec(class).unwrap_or_default())?;
        fs::remove_file(self.path.join(UNFINISHED)).map_err(|error| unwritable(&self.path, error))
    }

    /// Moves the folders of students who have left to `removed`, where nobody hands them back.
    pub fn set_aside_leavers(&self, before: &Class, after: &Class) -> Result<()> {
        let staying: HashSet<&String> = after.rows.iter().map(|row| &row.folder).collect();
        let leavers = before.rows.iter().filter(|row| !staying.contains(&row.folder));
        for path in leavers.flat_map(|row| Self::paths_of(&row.folder).into_iter().skip(2)) {
            let (from, to) = (self.path.join(&path), self.path.join("removed").join(&path));
            if from.exists() {
                _ = fs::remove_dir_all(&to);
                let moved = fs::create_dir_all(to.parent().unwrap_or(&to))
                    .and_then(|()| fs::rename(&from, &to));
                moved.map_err(|error| unwritable(&to, error))?;
            }
        }
        Ok(())
    }

    /// All that belongs to the student with this folder name, relative to the results.
    pub(super) fn paths_of(folder: &str) -> [String; 5] {
        [
            format!("{STATE}/results/{folder}.json"),
            format!("{STATE}/records/{folder}.json"),
            format!("staff/{folder}"),
            format!("feedback/{folder}"),
            format!("submissions/{folder}"),
        ]
    }

    fn cache_path(&self, student: &Student) -> PathBuf {
        self.path.join(&Self::paths_of(&student.folder)[0])
    }

    pub(super) fn stored(&self, student: &Student) -> Stored {
        let stored =
            serde_json::from_slice(&fs::read(self.cache_path(student)).unwrap_or_default());
        stored.ok().filter(|stored: &Stored| stored.format == FORMAT).unwrap_or_default()
    }

    pub(super) fn store(&self, student: &Student, stored: &Stored) -> Result<()> {
        files::write(&self.cache_path(student), serde_json::to_vec(stored).unwrap_or_default())
    }

    /// The record that a row was scored from, and its hash, if the folder has that very one.
    pub(super) fn record(&self, row: &Row) -> Option<(Record, String)> {
        let bytes = fs::read(self.path.join(&Self::paths_of(&row.folder)[1])).ok()?;
        let hash = row.record.clone().filter(|hash| *hash == Fingerprint::of([&bytes]).to_hex())?;
        let record: Record = serde_json::from_slice(&bytes).ok()?;
        (record.format == RECORD_FORMAT).then_some((record, hash))
    }

    fn pages(&self, student: &Student) -> [PathBuf; 5] {
        let [_, record, staff, own, _] =
            Self::paths_of(&student.folder).map(|path| self.path.join(path));
        let (report, text) = (staff.join("report.json"), own.join("feedback.txt"));
        [record, report, staff.join("index.html"), own.join("index.html"), text]
    }

    pub(super) fn has_pages(&self, student: &Student) -> bool {
        self.pages(student).iter().all(|page| page.exists())
    }

    /// The record, the staff's report and page, then the student's page and text.
    pub(super) fn write_pages(&self, student: &Student, pages: [&str; 5]) -> Result<()> {
        self.pages(student).iter().zip(pages).try_for_each(|(path, text)| files::write(path, text))
    }

    pub(super) fn write_submission(
        &self,
        student: &Student,
        submitted: &[files::File],
    ) -> Result<()> {
        let folder = self.path.join("submissions").join(&student.folder);
        _ = fs::remove_dir_all(&folder);
        for file in submitted {
            let path = folder.join(&file.path);
            let written = fs::create_dir_all(path.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(&path, &file.bytes));
            // A name that this disk cannot hold is no reason to stop a class.
            let bad_names = [InvalidFilename, AlreadyExists, NotADirectory, IsADirectory];
            if let Some(error) = written.err().filter(|error| !bad_names.contains(&error.kind())) {
                return Err(unwritable(&path, error));
            }
        }
        Ok(())
    }
}
