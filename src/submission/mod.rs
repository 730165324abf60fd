//! A student's files: read safely, then sorted into the work for each assignment.

mod choose;
mod claims;
mod intake;
mod kinds;
mod programs;
mod source;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Fault, Result, bail, error};
use crate::files::{File, is_executable};

pub use choose::{SELECTION_ADVICE, Work, find_work};
pub use claims::claimant;
pub use intake::{Intake, entry_name, is_litter, is_litter_folder, is_zip};
pub use programs::Program;
pub use source::SourceFile;

/// What was handed in.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub name: String,
    /// Sorted by path.
    pub files: Vec<File>,
    /// A command line to grade in place of files.
    pub command: Vec<OsString>,
    /// It is one file or command, and not a folder or an archive.
    pub is_lone: bool,
    /// What was passed over, and why.
    pub warnings: Vec<String>,
    /// Why it could not be read in full. Such work is for a person to look at.
    pub refusal: Option<String>,
    /// The student handed in other things besides, so what is missing here may be among them.
    pub has_rivals: bool,
    /// By assignment, the file that staff say is the work.
    pub chosen: BTreeMap<String, String>,
}

impl Submission {
    /// Reads a file, a folder or a zip. Within a folder, the `excluded` real paths are passed over.
    pub fn read(path: &Path, excluded: &[PathBuf]) -> Result<Self> {
        let unreadable =
            |error| error!(Usage, "cannot read the submission {}", path.display()).caused_by(error);
        let real = path.canonicalize().map_err(unreadable)?;
        let metadata = fs::metadata(&real).map_err(unreadable)?;
        let name = path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
        let mut intake = Intake::default();
        let result = if metadata.is_dir() {
            intake.add_folder("", &real, excluded)
        } else if metadata.is_file() {
            intake.add(&name, fs::File::open(&real).map_err(unreadable)?, is_executable(&metadata))
        } else {
            bail!(Usage, "the submission {} is not a file or a folder", path.display());
        };
        let is_lone = metadata.is_file() && !is_zip(&name);
        Ok(Self { is_lone, ..intake.finish(name.into_owned(), result) })
    }

    /// Reads a reference, a starter or a sample, of which it is known which assignment it is for.
    pub fn read_for_one(path: &Path) -> Result<Self> {
        let submission = Self::read(path, &[]).map_err(|error| error.blame(Fault::Suite))?;
        Ok(Self { is_lone: true, ..submission })
    }

    /// The files of a folder that a command names. Compiled files are wanted here.
    pub fn read_whole(path: &Path, excluded: &[PathBuf]) -> Result<Vec<File>> {
        let mut intake = Intake::default();
        let real = path.canonicalize().map_err(|error| Error::wrap(Fault::Usage, error));
        let result =
            real.and_then(|real| intake::folder::read("", &real, excluded, |_| false, &mut intake));
        result.map_err(|why| why.context(format!("cannot copy {}", path.display())))?;
        Ok(intake.finish(String::new(), Ok(())).files)
    }

    pub fn from_command(command: Vec<OsString>) -> Self {
        let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
        Self { name: words.join(" "), command, is_lone: true, ..Self::default() }
    }
}
