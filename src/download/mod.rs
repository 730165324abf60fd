//! A class's work, as an LMS or a folder holds it.

use std::path::{Path, PathBuf};

use crate::submission::Submission;

pub struct Download {
    pub layout: &'static str,
    pub entries: Vec<Entry>,
    pub unplaced: Vec<String>,
    excluded: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub partners: Vec<Person>,
    pub submitted: Option<Time>,
    pub flagged_late: bool,
    pub attempts: usize,
    path: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Exact(jiff::Timestamp),
    Local(jiff::civil::DateTime),
}

impl Download {
    pub fn open(path: &Path, excluded: &[PathBuf]) -> Result<Self, String> {
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        let mut entries = Vec::new();
        for child in path.canonicalize().and_then(|real| real.read_dir()).map_err(unreadable)? {
            let path = child.map_err(unreadable)?.path();
            let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if !id.starts_with('.') && excluded.binary_search(&path).is_err() {
                entries.push(Entry { id, path, attempts: 1, ..Entry::default() });
            }
        }
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Self { layout: "folder", entries, unplaced: Vec::new(), excluded: excluded.to_vec() })
    }

    pub fn submission(&self, entry: &Entry, _as_of: Option<jiff::Timestamp>) -> Submission {
        let read = Submission::read(&entry.path, &self.excluded)
            .unwrap_or_else(|why| Submission { refusal: Some(why), ..Submission::default() });
        Submission { name: entry.id.clone(), is_lone: false, ..read }
    }
}
