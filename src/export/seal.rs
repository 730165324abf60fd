//! A last line by which an export knows a file as its own, and as not edited since.

use std::path::Path;

use crate::error::{Result, bail};
use crate::files;
use crate::hash::Fingerprint;

const WORDS: &str = "# `grader export` replaces this file only while it is unedited: ";
const DIGITS: usize = 16;
pub const LENGTH: usize = WORDS.len() + DIGITS + 1;

fn line(bytes: &[u8]) -> String {
    format!("{WORDS}{}\n", &Fingerprint::of([bytes]).to_hex()[..DIGITS])
}

pub fn add(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(line(&bytes).into_bytes());
    bytes
}

/// Nothing is lost with an empty file, or by writing to a device such as `/dev/stdout`.
pub fn check_may_replace(path: &Path) -> Result<()> {
    if path.is_dir() {
        bail!(
            Usage,
            "{} is a folder, so nothing was written: choose another --out",
            path.display()
        );
    }
    let bytes = if path.is_file() { files::read(path)? } else { Vec::new() };
    let (body, last) = bytes.split_at(bytes.len().saturating_sub(LENGTH));
    if !bytes.is_empty() && last != line(body).as_bytes() {
        bail!(
            Usage,
            "{} exists, and is not an unedited export, so nothing was written: move it away, or choose another --out",
            path.display()
        );
    }
    Ok(())
}
