//! The files, links and folders of one scratch folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::files::File;
use crate::paths::folder_of;

/// What is copied for every case, smallest first. The rest is linked, and is read-only.
pub const MOST_BYTES_COPIED: usize = 1 << 20;
pub const MOST_FILES_COPIED: usize = 64;

/// A scratch folder's contents. The first to claim a path keeps it.
#[derive(Default)]
pub struct Plan {
    pub files: BTreeMap<String, File>,
    pub links: BTreeMap<String, PathBuf>,
    /// With no last `/`.
    pub folders: BTreeSet<String>,
}

impl Plan {
    fn is_leaf(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.links.contains_key(path)
    }

    pub fn is_free(&self, path: &str) -> bool {
        !self.folders.contains(path) && !steps_to(path).any(|step| self.is_leaf(step))
    }

    pub fn add_folders(&mut self, path: &str) {
        let folders = folders_above(path).chain([folder_of(path)]).filter(|it| !it.is_empty());
        self.folders.extend(folders.map(|folder| folder.trim_end_matches('/').to_owned()));
    }

    pub fn copy(&mut self, file: File) {
        if self.is_free(&file.path) {
            self.add_folders(&file.path);
            self.files.insert(file.path.clone(), file);
        }
    }

    fn link(&mut self, path: &str, target: PathBuf) {
        if self.is_free(path) {
            self.add_folders(path);
            self.links.insert(path.into(), target);
        }
    }

    pub fn link_inside(&mut self, path: &str, target: &str) {
        self.link(path, ("../".repeat(path.matches('/').count()) + target).into());
    }

    /// Whether a link may stand here: nothing else does, and no expected file is to be written here.
    fn may_link(&self, path: &str, pinned: &[&str]) -> bool {
        self.is_free(path) && !pinned.iter().any(|own| steps_to(own).any(|step| step == path))
    }

    pub fn lay(&mut self, files: &[&File], copies_all: bool, pinned: &[&str], staged: &Path) {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for step in files.iter().flat_map(|file| steps_to(&file.path)) {
            *counts.entry(step).or_default() += 1;
        }
        for (folder, _) in counts.iter().filter(|it| *it.1 > MOST_FILES_COPIED && !copies_all) {
            if self.may_link(folder, pinned) {
                self.link(folder, staged.join(folder));
            }
        }
        let mut files = Vec::from_iter(files.iter().filter(|file| self.is_free(&file.path)));
        files.sort_by_key(|file| file.bytes.len());
        let mut bytes = 0;
        for (index, &file) in files.into_iter().enumerate() {
            bytes += file.bytes.len();
            let fits = index < MOST_FILES_COPIED && bytes <= MOST_BYTES_COPIED;
            if fits || copies_all || pinned.contains(&file.path.as_str()) {
                self.copy(File::clone(file));
            } else {
                self.link(&file.path, staged.join(&file.path));
            }
        }
    }

    /// Makes `name`, which lies in `base`, be found from `start` too, by one link as high up as can be.
    pub fn alias(&mut self, start: &str, base: &str, name: &str, pinned: &[&str]) {
        let is_fit = |step: &&str| {
            let is_loop = start.starts_with(&format!("{base}{step}/"));
            !is_loop && self.may_link(&format!("{start}{step}"), pinned)
        };
        let (path, source) = (format!("{start}{name}"), format!("{base}{name}"));
        if let Some(step) = steps_to(name).find(is_fit) {
            self.link_inside(&format!("{start}{step}"), &format!("{base}{step}"));
        } else if let Some(file) = self.files.get(&source).filter(|_| pinned.contains(&&*path)) {
            self.copy(File { path, ..file.clone() });
        }
    }
}

/// `a`, `a/b` and `a/b/c`.
pub fn steps_to(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path])
}

/// The empty path and `a/`, for `a/b/` or `a/b`.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let inner = path.trim_end_matches('/');
    let ends = inner.match_indices('/').map(|(at, _)| &inner[..=at]);
    (!inner.is_empty()).then_some("").into_iter().chain(ends)
}
