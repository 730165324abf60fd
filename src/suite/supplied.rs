//! Reads the files that an instructor supplies to students' programs.

use std::path::Path;

use super::programs::files_of_program;
use crate::error::{Result, bail};
use crate::files::{self, File};
use crate::units::show_size;

const MOST_BYTES: u64 = 128 << 20;
const MOST_FILES: usize = 10_000;

/// A file under its own name, or a folder's files under the folder's, byte for byte.
pub fn read(path: &Path) -> Result<Vec<File>> {
    let real = path.canonicalize().map_err(|error| files::unreadable(path, error))?;
    let name = Path::new(path.file_name().or(real.file_name()).unwrap_or_default());
    let paths = if real.is_dir() { files_of_program(&real) } else { vec![real.clone()] };
    let sizes = paths.iter().filter_map(|path| Some(path.metadata().ok()?.len()));
    if paths.len() > MOST_FILES || sizes.sum::<u64>() > MOST_BYTES {
        let (path, size) = (path.display(), show_size(MOST_BYTES));
        bail!(Suite, "{path} is over the limit of {size} or {MOST_FILES} files");
    }
    let read = |file: &Path| {
        let parts = name.iter().chain(file.strip_prefix(&real).unwrap_or(file));
        let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
        let executable = file.metadata().is_ok_and(|metadata| files::is_executable(&metadata));
        Ok(File {
            executable,
            ..File::new(parts.join("/"), files::read_at_most(file, MOST_BYTES)?)
        })
    };
    paths.iter().map(|file| read(file)).collect()
}
