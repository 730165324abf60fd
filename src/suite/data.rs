//! Inputs and expected outputs. Files are read when they are needed, so a big suite stays small.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Result, bail};
use crate::files::{self, unreadable};
use crate::units::show_size;

const LARGEST_FILE: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub enum Data {
    Inline(Arc<[u8]>),
    File(PathBuf),
}

impl Data {
    pub fn inline(bytes: impl AsRef<[u8]>) -> Self {
        Self::Inline(bytes.as_ref().into())
    }

    /// Makes sure now that the file can be read later.
    pub fn file(path: PathBuf) -> Result<Self> {
        check_file(&path, LARGEST_FILE)?;
        Ok(Self::File(path))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Inline(_) => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Inline(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(path) => read_file(path, LARGEST_FILE).map(Cow::Owned),
        }
    }
}

pub fn read_file(path: &Path, largest: u64) -> Result<Vec<u8>> {
    check_file(path, largest)?;
    files::read(path)
}

fn check_file(path: &Path, largest: u64) -> Result<()> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, error))?;
    if !metadata.is_file() {
        bail!(Suite, "{} is not a regular file", path.display());
    }
    if metadata.len() > largest {
        bail!(Suite, "{} is over the limit of {}", path.display(), show_size(largest));
    }
    Ok(())
}

pub fn existing(path: PathBuf) -> Result<PathBuf> {
    path.metadata().map_err(|error| unreadable(&path, error))?;
    Ok(path)
}
