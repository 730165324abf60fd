//! Reads a folder without following a link or opening anything but a regular file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{DEEPEST_FOLDER, Intake, is_litter_folder};
use crate::error::{Result, bail, error};

/// Each file's path is `prefix` and then its path under `root`.
pub fn read(
    prefix: &str,
    root: &Path,
    excluded: &[PathBuf],
    is_litter: fn(&str) -> bool,
    intake: &mut Intake,
) -> Result<()> {
    // A sample, a starter or a reference lies within the suite, and is wanted whole.
    let is_within_suite = excluded.iter().any(|path| root.starts_with(path));
    let is_wanted = |entry: &DirEntry| {
        let is_excluded =
            excluded.binary_search_by(|path| path.as_path().cmp(entry.path())).is_ok();
        let has_tag = |tag: &&str| entry.path().join(tag).exists();
        let is_generated = entry.file_type().is_dir()
            && (is_litter_folder(&entry.file_name().to_string_lossy())
                || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(has_tag));
        (is_within_suite || !is_excluded) && !is_generated
    };
    let walk = WalkDir::new(root).min_depth(1).max_depth(DEEPEST_FOLDER + 1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).display().to_string();
            // Only a loop of links has no such cause, and links are not followed.
            let cause = error.into_io_error().unwrap_or_else(|| ErrorKind::Other.into());
            error!(Student, "the folder {path} cannot be read").caused_by(cause)
        })?;
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
        let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let kind = entry.file_type();
        if is_litter(&path) || (kind.is_dir() && entry.depth() <= DEEPEST_FOLDER) {
            continue;
        } else if kind.is_dir() {
            bail!(Student, "its folders are more than {DEEPEST_FOLDER} deep");
        } else if kind.is_symlink() {
            intake.warn(format!("{path} is a symbolic link, and was not followed"));
        } else if !kind.is_file() {
            intake.warn(format!("{path} is not a regular file, and was not opened"));
        } else {
            intake.add_file(&format!("{prefix}{path}"), entry.path())?;
        }
    }
    Ok(())
}
