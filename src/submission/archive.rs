//! Reads a zip into memory. Nothing in it is ever written under a name that it chose.

use std::io::Cursor;

use zip::ZipArchive;

use super::intake::{Intake, is_litter};
use crate::language::extension;

pub fn is_zip(path: &str) -> bool {
    extension(path).is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// Adds the entries under `path`, as if the zip were a folder.
pub fn read(path: &str, bytes: &[u8], intake: &mut Intake) -> Result<(), String> {
    let broken = |error| format!("{path} cannot be read as a zip: {error}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(broken)?;
        // Many archivers write UTF-8 names without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.replace('\\', "/"),
            Err(_) => entry.name().map_err(broken)?.replace('\\', "/"),
        };
        let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        if parts.contains(&"..") || name.contains('\0') {
            return Err(format!("{path} has an entry, {name}, that leads out of it"));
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
        let mut entry = entry;
        intake.add(&format!("{path}/{inner}"), &mut entry as &mut dyn std::io::Read, executable)?;
    }
    Ok(())
}
