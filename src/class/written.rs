//! Knows the files that the grader wrote in a results folder, so that it can mend its own and spare
//! any other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Folder;
use crate::error::Result;
use crate::files::{self, File, unwritable};
use crate::hash::Fingerprint;

/// The files that are written together: one student's, or the class's tables.
pub struct Written<'a> {
    folder: &'a Folder,
    path: PathBuf,
    /// `None` if nothing is known of them.
    list: Option<List>,
}

#[derive(Default, Serialize, Deserialize)]
struct List {
    /// A hash of all that the files were made from. It is empty while they are being replaced.
    stamp: String,
    /// By path, the hashes that a file has had from us.
    hashes: BTreeMap<String, BTreeSet<String>>,
}

fn hash(bytes: &[u8]) -> String {
    Fingerprint::of([bytes]).to_hex()
}

impl<'a> Written<'a> {
    pub fn open(folder: &'a Folder, list: &str) -> Self {
        let path = folder.path.join(list);
        let list = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { folder, path, list }
    }

    pub fn is_known(&self) -> bool {
        self.list.is_some()
    }

    /// Takes a file for ours, where there is no list to say so.
    pub fn adopt(&mut self, path: &str, bytes: &[u8]) {
        let hashes = &mut self.list.get_or_insert_default().hashes;
        hashes.entry(path.into()).or_default().insert(hash(bytes));
    }

    pub fn has(&self, path: &str) -> bool {
        self.list.as_ref().is_some_and(|list| list.hashes.contains_key(path))
    }

    pub fn is_ours(&self, path: &str, bytes: &[u8]) -> bool {
        let hashes = self.list.as_ref().and_then(|list| list.hashes.get(path));
        hashes.is_some_and(|hashes| hashes.contains(&hash(bytes)))
    }

    /// What the files were made from, if every one is there as it was written.
    pub fn stamp(&self) -> Option<&str> {
        let is_intact = |path: &String| {
            fs::read(self.folder.path.join(path)).is_ok_and(|bytes| self.is_ours(path, &bytes))
        };
        let list = self.list.as_ref().filter(|list| !list.stamp.is_empty())?;
        list.hashes.keys().all(is_intact).then_some(&list.stamp)
    }

    /// Puts `files` in place of those written before. What somebody else has written there is kept.
    pub fn replace(mut self, stamp: String, files: &[File]) -> Result<()> {
        let new: BTreeMap<&String, &File> = files.iter().map(|file| (&file.path, file)).collect();
        let old = self.list.iter().flat_map(|list| list.hashes.keys());
        let paths: BTreeSet<&String> = old.chain(new.keys().copied()).collect();
        let mut unchanged = BTreeSet::new();
        for path in
            paths.into_iter().filter(|path| !path.split('/').any(|part| ["", ".."].contains(&part)))
        {
            let real = self.folder.path.join(path);
            let Ok(metadata) = real.symlink_metadata() else { continue };
            let wanted = new.get(path).map(|file| &file.bytes);
            let bytes = metadata.is_file().then(|| fs::read(&real).ok()).flatten();
            match (bytes, wanted) {
                (Some(bytes), Some(wanted)) if *wanted == bytes => {
                    _ = unchanged.insert(path.clone())
                }
                // One that was cut short holds nothing to keep.
                (Some(bytes), Some(wanted))
                    if wanted.starts_with(&bytes) || self.is_ours(path, &bytes) => {}
                (Some(bytes), None) if self.is_ours(path, &bytes) => self.folder.remove(path)?,
                // It is cleared with the files that were in it.
                (None, _) if metadata.is_dir() && self.has_within(path) => {}
                _ => self.folder.keep(path)?,
            }
        }
        // Both versions count as ours meanwhile, so that a kill leaves nothing that looks edited.
        if self.is_known() {
            files.iter().for_each(|file| self.adopt(&file.path, &file.bytes));
            self.save(String::new())?;
        }
        self.list = Some(List::default());
        for file in files {
            let real = self.folder.path.join(&file.path);
            if !unchanged.contains(&file.path) {
                files::write_private(&real, &file.bytes)?;
            }
            if file.executable || unchanged.contains(&file.path) {
                let mode = if file.executable { 0o700 } else { 0o600 };
                files::set_mode(&real, mode).map_err(|error| unwritable(&real, error))?;
            }
            self.adopt(&file.path, &file.bytes);
        }
        self.save(stamp)
    }

    fn has_within(&self, folder: &str) -> bool {
        let mut paths = self.list.iter().flat_map(|list| list.hashes.keys());
        paths.any(|path| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
    }

    fn save(&mut self, stamp: String) -> Result<()> {
        let list = self.list.get_or_insert_default();
        list.stamp = stamp;
        files::write_private(&self.path, serde_json::to_vec(list).unwrap_or_default())
    }
}
