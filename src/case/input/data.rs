//! Inputs and expected outputs. Files are read when they are needed, so a big suite stays small.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::files;

const LARGEST_FILE: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub enum Data {
    Inline(Arc<[u8]>),
    File(PathBuf),
}

impl Default for Data {
    fn default() -> Self {
        Self::inline("")
    }
}

impl Data {
    pub fn inline(bytes: impl AsRef<[u8]>) -> Self {
        Self::Inline(bytes.as_ref().into())
    }

    /// Makes sure now that the file can be read later.
    pub fn file(path: PathBuf) -> Result<Self> {
        files::check_size(&path, LARGEST_FILE)?;
        Ok(Self::File(path))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Inline(_) => None,
            Self::File(path) => Some(path),
        }
    }

    /// 0 for a file that is not there.
    pub fn size(&self) -> u64 {
        match self {
            Self::Inline(bytes) => bytes.len() as u64,
            Self::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    /// Whether it is a file that `bless` has still to write.
    pub fn is_absent(&self) -> bool {
        self.path().is_some_and(|path| !path.exists())
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Inline(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::File(path) => files::read_at_most(path, LARGEST_FILE).map(Cow::Owned),
        }
    }
}
