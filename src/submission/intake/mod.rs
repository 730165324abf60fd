//! Gathers files within limits, whether they come from a folder or an archive.

mod archive;
pub(super) mod folder;

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Submission;
use crate::error::{Result, bail, error};
use crate::files::{File, is_executable};
use crate::paths::{extension, file_name, folder_of};
use crate::units::show_size;
pub use archive::{entry_name, is_zip};

const MOST_BYTES: u64 = 128 << 20;
const MOST_FILES: usize = 10_000;
pub const DEEPEST_FOLDER: usize = 32;
const DEEPEST_ARCHIVE: usize = 3;
const MOST_WARNINGS: usize = 20;

/// Left by editors, compilers and archivers. Names that start with a dot are litter too.
const LITTER_FOLDERS: &str = "__macosx __pycache__ node_modules site-packages venv x64 x86 ipch \
    cmakefiles cmake-build-debug cmake-build-release";
const LITTER_ENDINGS: &str = "o obj pdb ilk idb ipch pch gch sdf opensdf suo ncb tlog class pyc \
    mp4 mov mkv avi swp";

#[derive(Default)]
pub struct Intake {
    files: BTreeMap<String, File>,
    warnings: Vec<String>,
    bytes_read: u64,
    entries_seen: usize,
    archive_depth: usize,
}

pub fn is_litter_folder(name: &str) -> bool {
    name.starts_with('.')
        || LITTER_FOLDERS.split(' ').any(|litter| name.eq_ignore_ascii_case(litter))
}

pub fn is_litter(path: &str) -> bool {
    let (name, ending) = (file_name(path), extension(path).unwrap_or_default());
    let folders: Vec<&str> = folder_of(path).split('/').collect();
    name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with(".VC.db")
        || LITTER_ENDINGS.split(' ').any(|litter| ending.eq_ignore_ascii_case(litter))
        || folders.iter().any(|folder| is_litter_folder(folder))
        || folders.windows(2).any(|pair| matches!(pair, ["target", "debug" | "release"]))
}

impl Intake {
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Adds a file, or what is in it if it is a zip. Sizes are counted as they are read, since an
    /// archive's own word for them means nothing.
    pub fn add(&mut self, path: &str, content: impl Read, executable: bool) -> Result<()> {
        self.entries_seen += 1;
        if self.entries_seen > MOST_FILES {
            bail!(Student, "it has more than {MOST_FILES} files");
        }
        if path.split('/').count() > DEEPEST_FOLDER {
            bail!(Student, "its folders are more than {DEEPEST_FOLDER} deep");
        }
        let mut bytes = Vec::new();
        let read = content.take(MOST_BYTES - self.bytes_read + 1).read_to_end(&mut bytes);
        read.map_err(|error| error!(Student, "{path} cannot be read").caused_by(error))?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MOST_BYTES {
            bail!(Student, "it holds more than {}", show_size(MOST_BYTES));
        }
        if is_zip(path) {
            return self.unpack(path, &bytes);
        }
        if self.files.get(path).is_some_and(|known| known.bytes != bytes) {
            bail!(Student, "it has two files named {path}");
        }
        self.files.insert(path.into(), File { path: path.into(), bytes: bytes.into(), executable });
        Ok(())
    }

    /// Adds the regular file at `real`.
    pub fn add_file(&mut self, path: &str, real: &Path) -> Result<()> {
        let unreadable = |error| error!(Student, "{path} cannot be read").caused_by(error);
        let file = fs::File::open(real).map_err(unreadable)?;
        let executable = is_executable(&file.metadata().map_err(unreadable)?);
        self.add(path, file, executable)
    }

    /// Adds all but the litter and the `excluded` real paths, with `prefix` before each path.
    pub fn add_folder(&mut self, prefix: &str, real: &Path, excluded: &[PathBuf]) -> Result<()> {
        folder::read(prefix, real, excluded, is_litter, self)
    }

    fn unpack(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        if self.archive_depth == DEEPEST_ARCHIVE {
            bail!(Student, "it has zips more than {DEEPEST_ARCHIVE} deep within zips");
        }
        self.archive_depth += 1;
        let result = archive::read(path, bytes, self);
        self.archive_depth -= 1;
        result
    }

    pub fn finish(self, name: String, result: Result<()>) -> Submission {
        let mut files: Vec<File> = self.files.into_values().collect();
        let refusal = result.err().map(|why| why.to_string());
        if refusal.is_some() {
            files.clear();
        }
        // The name of a zip that holds everything is no part of the work.
        let outermost = files.first().and_then(|file| file.path.split_inclusive('/').next());
        if let Some(zip) = outermost.filter(|part| is_zip(part.trim_end_matches('/')))
            && files.iter().all(|file| file.path.starts_with(zip))
        {
            let length = zip.len();
            files.iter_mut().for_each(|file| drop(file.path.drain(..length)));
        }
        Submission { name, files, warnings: self.warnings, refusal, ..Submission::default() }
    }
}
