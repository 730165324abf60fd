//! Reads a zip into memory. Nothing in it is ever written under a name that it chose.

use std::io::Cursor;

use zip::ZipArchive;
use zip::read::ZipFileEntry;

use super::{Intake, is_litter};
use crate::error::{Result, bail, error};
use crate::paths::extension;

pub fn is_zip(path: &str) -> bool {
    extension(path).is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// An entry's path, with `/` between its parts. Many archivers write UTF-8 without saying so, and
/// any other name is read as code page 437, which at least keeps different names different.
pub fn entry_name(entry: &ZipFileEntry) -> String {
    let raw = entry.name_raw();
    let name = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(raw));
    // In Shift JIS, GBK and Big5, the byte of a backslash may be the second half of a character.
    let is_half = str::from_utf8(raw).is_err() && raw.contains(&b'/');
    name.replace('\\', if is_half { "_" } else { "/" })
}

/// Adds the entries under `path`, as if the zip were a folder.
pub fn read(path: &str, bytes: &[u8], intake: &mut Intake) -> Result<()> {
    let broken = |error| error!(Student, "{path} cannot be read as a zip").caused_by(error);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    if archive.has_duplicate_names() {
        intake.warn(format!("{path} has entries of the same name, of which the last was read"));
    }
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(broken)?;
        let name = entry_name(&entry);
        let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        if parts.contains(&"..") || name.contains('\0') {
            bail!(Student, "{path} has an entry, {name}, that leads out of it");
        }
        let inner = parts.join("/");
        if name.ends_with('/') || inner.is_empty() || is_litter(&inner) {
            continue;
        }
        if entry.is_symlink() {
            intake.warn(format!("{inner} is a symbolic link, and was not followed"));
            continue;
        }
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut entry = archive.by_index(index).map_err(broken)?;
        intake.add(&format!("{path}/{inner}"), &mut entry as &mut dyn std::io::Read, executable)?;
    }
    Ok(())
}
