//! A folder or a zip as one kind of tree, which many threads may read at once.

use std::fs;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use sync_file::SyncFile;
use zip::ZipArchive;

use crate::error::{Error, Fault, Result, bail, error};
use crate::paths::file_name;
use crate::submission::{Intake, entry_name, is_litter};
use crate::text::encoding_of;

/// In one zip, or directly in one folder.
const MOST_NAMES: usize = 500_000;

pub struct Store {
    excluded: Vec<PathBuf>,
    archive: Option<ZipArchive<SyncFile>>,
    /// The zip's entries, in an order that keeps each folder's together.
    members: Vec<Member>,
}

struct Member {
    /// A folder's ends in `/`.
    path: String,
    index: usize,
    kind: Kind,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// From the top of the download, whose own is empty.
    pub path: String,
    pub kind: Kind,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Special,
}

#[derive(Clone, Debug)]
enum Place {
    Disk(PathBuf),
    Members(Range<usize>),
}

impl Node {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub fn on_disk(&self) -> Option<&Path> {
        match &self.place {
            Place::Disk(real) => Some(real),
            Place::Members(_) => None,
        }
    }
}

impl Kind {
    /// Why such a thing is never opened.
    pub fn skip_reason(self) -> Option<&'static str> {
        match self {
            Self::File | Self::Folder => None,
            Self::Link => Some("is a symbolic link, and was not followed"),
            Self::Special => Some("is not a regular file, and was not opened"),
        }
    }
}

/// What comes before the paths in a folder.
pub fn as_prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

impl Store {
    /// The store and its top folder.
    pub fn open(path: &Path, excluded: &[PathBuf]) -> Result<(Self, Node)> {
        let real = path.canonicalize().map_err(|error| Error::wrap(Fault::Usage, error))?;
        let mut store = Self { excluded: excluded.to_vec(), archive: None, members: Vec::new() };
        let place = if real.is_dir() {
            Place::Disk(real)
        } else if real.is_file() {
            store.list_zip(&real)?;
            Place::Members(0..store.members.len())
        } else {
            bail!(Usage, "it is not a folder or a zip");
        };
        Ok((store, Node { path: String::new(), kind: Kind::Folder, place }))
    }

    fn list_zip(&mut self, real: &Path) -> Result<()> {
        let file = SyncFile::open(real).map_err(|error| Error::wrap(Fault::Usage, error))?;
        let broken = |error| {
            error!(
                Usage,
                "it is not a folder or a whole zip ({error}). Download it again, or unpack it \
                 and give the folder"
            )
        };

        let archive = ZipArchive::new(file).map_err(broken)?;
        if archive.len() > MOST_NAMES {
            bail!(Usage, "it has more than {MOST_NAMES} entries");
        }
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(broken)?;
            let name = entry_name(&entry);
            let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
            let (kind, end) = match name.ends_with('/') {
                true => (Kind::Folder, "/"),
                false => (if entry.is_symlink() { Kind::Link } else { Kind::File }, ""),
            };
            if !parts.is_empty() {
                self.members.push(Member { path: parts.join("/") + end, index, kind });
            }
        }
        self.members.sort_by(|a, b| a.path.cmp(&b.path));
        self.archive = Some(archive);
        Ok(())
    }

    /// Whether the zip has entries that later ones of the same name hide.
    pub fn has_hidden_entries(&self) -> bool {
        self.archive.as_ref().is_some_and(ZipArchive::has_duplicate_names)
    }

    /// What is directly in a folder, sorted by name.
    pub fn children(&self, folder: &Node) -> Result<Vec<Node>> {
        let prefix = as_prefix(&folder.path);
        let mut children = match &folder.place {
            _ if !folder.is_folder() => Vec::new(),
            Place::Disk(real) => {
                self.on_disk(real, &prefix).map_err(|error| Error::wrap(Fault::Student, error))?
            }
            Place::Members(range) => self.in_zip(range.clone(), &prefix),
        };
        children.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(children)
    }

    pub fn child(&self, folder: &Node, name: &str) -> Option<Node> {
        self.children(folder).ok()?.into_iter().find(|child| child.name() == name)
    }

    fn on_disk(&self, folder: &Path, prefix: &str) -> io::Result<Vec<Node>> {
        let mut children = Vec::new();
        for (count, child) in fs::read_dir(folder)?.enumerate() {
            if count == MOST_NAMES {
                return Err(io::Error::other(format!("it has more than {MOST_NAMES} entries")));
            }
            let child = child?;
            let (name, kind) = (child.file_name(), child.file_type()?);
            if self.is_excluded(&child.path()) {
                continue;
            }
            // Replacement characters would give two students one name.
            let name = name.as_encoded_bytes();
            let (name, _) = encoding_of(name).decode_without_bom_handling(name);
            let kind = match kind {
                _ if kind.is_dir() => Kind::Folder,
                _ if kind.is_file() => Kind::File,
                _ if kind.is_symlink() => Kind::Link,
                _ => Kind::Special,
            };
            let place = Place::Disk(child.path());
            children.push(Node { path: format!("{prefix}{name}"), kind, place });
        }
        Ok(children)
    }

    /// A folder that holds nothing but what is excluded, as `results/` may, goes with it.
    fn is_excluded(&self, real: &Path) -> bool {
        let next = self.excluded.get(self.excluded.partition_point(|path| path.as_path() < real));
        next.is_some_and(|next| {
            next == real
                || (next.starts_with(real)
                    && fs::read_dir(real).is_ok_and(|children| {
                        children.flatten().all(|child| self.is_excluded(&child.path()))
                    }))
        })
    }

    fn in_zip(&self, Range { mut start, end }: Range<usize>, prefix: &str) -> Vec<Node> {
        let mut children = Vec::new();
        while start < end {
            let Member { path, kind, .. } = &self.members[start];
            let (path, kind, count) = match path[prefix.len()..].find('/') {
                None => (path.as_str(), *kind, 1),
                Some(slash) => {
                    let inner = &path[..=prefix.len() + slash];
                    let rest = &self.members[start..end];
                    let count = rest.partition_point(|member| member.path.starts_with(inner));
                    (&inner[..inner.len() - 1], Kind::Folder, count)
                }
            };
            // The folder may have an entry of its own.
            if path != prefix {
                let place = Place::Members(start..start + count);
                children.push(Node { path: path.into(), kind, place });
            }
            start += count;
        }
        children
    }

    /// Hands the bytes of a regular file to `take`, which must bound what it reads.
    pub fn read<T>(
        &self,
        file: &Node,
        take: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T> {
        let result = match &file.place {
            _ if file.kind != Kind::File => Err(io::Error::other("it is not a regular file")),
            Place::Disk(real) => fs::File::open(real).and_then(|mut file| take(&mut file)),
            Place::Members(range) => {
                self.unzip(&self.members[range.start], |file, _| take(file)).flatten()
            }
        };
        result.map_err(|error| error!(Student, "{} cannot be read", file.name()).caused_by(error))
    }

    /// The start of a regular file.
    pub fn head(&self, file: &Node, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read(file, |file| file.take(most).read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    fn unzip<T>(
        &self,
        member: &Member,
        take: impl FnOnce(&mut dyn Read, bool) -> T,
    ) -> io::Result<T> {
        // A copy shares the list of entries, and has a position of its own.
        let mut archive = self.archive.clone().ok_or(io::ErrorKind::NotFound)?;
        let mut entry = archive.by_index(member.index).map_err(io::Error::other)?;
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        Ok(take(&mut entry, executable))
    }

    /// Adds a file as `path`, or a folder's files under it.
    pub fn add(&self, node: &Node, path: &str, intake: &mut Intake) -> Result<()> {
        if let Some(skip_reason) = node.kind.skip_reason() {
            intake.warn(format!("{path} {skip_reason}"));
            return Ok(());
        }
        if !node.is_folder() && is_litter(file_name(path)) {
            intake.warn(format!("{path} is not source code, and was passed over"));
        }
        if !node.is_folder() && !intake.wants(path) {
            return Ok(());
        }
        let prefix = as_prefix(path);
        match (&node.place, node.is_folder()) {
            (Place::Disk(real), false) => intake.add_file(path, real),
            (Place::Disk(real), true) => intake.add_folder(&prefix, real, &self.excluded),
            (Place::Members(range), false) => {
                self.add_member(&self.members[range.start], path, intake)
            }
            (Place::Members(range), true) => {
                for member in &self.members[range.clone()] {
                    intake.foresee(&format!("{prefix}{}", &member.path[node.path.len() + 1..]));
                }
                for member in &self.members[range.clone()] {
                    let inner = &member.path[node.path.len() + 1..];
                    if inner.split('/').any(|part| part == "..") {
                        bail!(Student, "it has an entry, {inner}, that leads out of it");
                    }
                    let path = format!("{prefix}{inner}");
                    if path.contains('\0') {
                        bail!(Student, "it has an entry, {path:?}, that no file could be named");
                    }
                    if intake.wants(&path) && member.kind != Kind::Folder {
                        self.add_member(member, &path, intake)?;
                    }
                }
                Ok(())
            }
        }
    }

    fn add_member(&self, member: &Member, path: &str, intake: &mut Intake) -> Result<()> {
        if let Some(skip_reason) = member.kind.skip_reason() {
            intake.skip(path, skip_reason);
            return Ok(());
        }
        self.unzip(member, |file, executable| intake.add(path, file, executable))
            .map_err(|error| error!(Student, "{path} cannot be read").caused_by(error))?
    }
}
