//! Refuses work that is too large, or that no disk can hold, once its archives have been opened.

use super::{DEEPEST_FOLDER, Intake, MOST_BYTES, MOST_FILES, MOST_PACKED_BYTES, has_ending};
use crate::error::{Error, Result, bail, error};
use crate::files::File;
use crate::submission::Submission;
use crate::units::show_size;

const LONGEST_NAME: usize = 255;
/// Python adds to the name when it compiles a file.
const LONGEST_PYTHON_NAME: usize = 215;
/// Three quarters of the system's limit, which leaves room for the folder that the work is put in.
const LONGEST_PATH: usize = if cfg!(target_os = "linux") { 3072 } else { 768 };

pub fn too_many_files() -> Error {
    error!(Student, "it has more than {MOST_FILES} files")
}

pub fn too_many_bytes() -> Error {
    error!(Student, "it holds more than {}", show_size(MOST_BYTES))
}

pub fn too_much_packed() -> Error {
    error!(
        Student,
        "{}: its archives alone take over {}",
        too_many_bytes(),
        show_size(MOST_PACKED_BYTES)
    )
}

pub fn too_deep() -> Error {
    error!(Student, "its folders are more than {DEEPEST_FOLDER} deep")
}

impl Intake {
    /// An archive that was opened does not count, and one that stays whole is a file like any other.
    pub(super) fn check_totals(&self) -> Result<()> {
        let archives_around =
            |path: &str| self.opened.iter().filter(|archive| path.starts_with(*archive)).count();
        let is_too_deep = |path: &String| {
            path.matches('/').count().saturating_sub(DEEPEST_FOLDER) > archives_around(path)
        };
        if self.files.len() > MOST_FILES {
            Err(too_many_files())
        } else if self.files.values().map(|file| file.bytes.len() as u64).sum::<u64>() > MOST_BYTES
        {
            Err(too_many_bytes())
        } else if self.files.keys().any(is_too_deep) {
            Err(too_deep())
        } else {
            Ok(())
        }
    }
}

pub fn check_names(Submission { files, support, .. }: &Submission) -> Result<()> {
    let is_in = |files: &[File], path: &str| {
        files.binary_search_by(|file| file.path.as_str().cmp(path)).is_ok()
    };
    for File { path, .. } in files.iter().chain(support) {
        let start = |text: &str| text.chars().take(40).collect::<String>();
        let most = |name| {
            if has_ending(name, "py pyw ipynb") { LONGEST_PYTHON_NAME } else { LONGEST_NAME }
        };
        if let Some(name) = path.split('/').find(|name| name.len() > most(name)) {
            bail!(Student, "it has a name of more than {} bytes, {}…", most(name), start(name));
        } else if path.len() > LONGEST_PATH {
            bail!(Student, "it has a path of more than {LONGEST_PATH} bytes, {}…", start(path));
        }
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        if let Some(both) = folders.find(|folder| is_in(files, folder) || is_in(support, folder)) {
            bail!(Student, "it has both a file and a folder named {both}");
        }
    }
    Ok(())
}
