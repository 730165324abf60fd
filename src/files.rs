//! Writes files so that a reader finds the old one or the new one, and never half of either.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Replaces a file, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), String> {
    replace(path, bytes.as_ref()).map_err(|error| unwritable(path, &error))
}

/// Finds out before slow work whether [`write`] can succeed.
pub fn check_writable(path: &Path) -> Result<(), String> {
    let tried = match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_special(path) => Ok(()),
        _ => draft_beside(path).map(drop),
    };
    tried.map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_special(path) {
        return fs::write(path, bytes);
    }
    let mut draft = draft_beside(path)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}

/// A link, a pipe or a device such as `/dev/stdout` is written through, not replaced.
fn is_special(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // The umask decides, as it does for any new file.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(".draft-").tempfile_in(folder)
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
