//! Reads a folder without following a link or opening anything but a regular file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::litter::ENVIRONMENT_MARK;
use super::{DEEPEST_FOLDER, Intake, bounds};
use crate::error::{Result, error};

/// Each file's path is `prefix` and then its path under `root`.
pub fn read(prefix: &str, root: &Path, excluded: &[PathBuf], intake: &mut Intake) -> Result<()> {
    // A sample, a starter or a reference lies within the suite, and is wanted whole.
    let is_within_suite = excluded.iter().any(|path| root.starts_with(path));
    if root.join(ENVIRONMENT_MARK).exists() {
        intake.wants(&format!("{prefix}{ENVIRONMENT_MARK}"));
    }
    let walk = WalkDir::new(root).min_depth(1).max_depth(DEEPEST_FOLDER + 1).sort_by_file_name();
    let mut walk = walk.into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).display().to_string();
            // Only a loop of links has no such cause, and links are not followed.
            let cause = error.into_io_error().unwrap_or_else(|| ErrorKind::Other.into());
            error!(Student, "the folder {path} cannot be read").caused_by(cause)
        })?;
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
        let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let (path, kind) = (format!("{prefix}{path}"), entry.file_type());
        let is_excluded = !is_within_suite
            && excluded.binary_search_by(|path| path.as_path().cmp(entry.path())).is_ok();
        if kind.is_dir() {
            if is_excluded || !enters(&format!("{path}/"), entry.path(), intake) {
                walk.skip_current_dir();
            } else if entry.depth() > DEEPEST_FOLDER {
                return Err(bounds::too_deep());
            }
        } else if is_excluded || !intake.wants(&path) {
            continue;
        } else if kind.is_symlink() {
            intake.skip(&path, "is a symbolic link, and was not followed");
        } else if !kind.is_file() {
            intake.skip(&path, "is not a regular file, and was not opened");
        } else {
            intake.add_file(&path, entry.path())?;
        }
    }
    Ok(())
}

fn enters(folder: &str, real: &Path, intake: &mut Intake) -> bool {
    // `python3 -m venv .` makes an environment of the folder that holds the work.
    let is_environment = real.join(ENVIRONMENT_MARK).exists();
    let is_generated =
        if is_environment { intake.keeps_all } else { real.join("CACHEDIR.TAG").exists() };
    if is_generated {
        intake.pass_over(folder);
        return false;
    }
    if is_environment {
        intake.wants(&format!("{folder}{ENVIRONMENT_MARK}"));
    }
    intake.wants(folder)
}
