//! Fills, measures and empties a scratch folder. Links in it are never followed.

use std::fs;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use super::{Request, TemporaryFolder, clock};
use crate::files::{File, is_executable, set_mode};

/// Every file counts as a whole number of these, so that empty files are not free.
pub const BLOCK: u64 = 4096;

/// What the folder may hold: the files that it starts with, and the disk limit on top.
pub fn capacity(request: &Request) -> u64 {
    let given: u64 = request.files.iter().map(|file| in_blocks(file.bytes.len() as u64)).sum();
    let others = request.tree.map_or(0, |tree| tree.folders.len() + tree.links.len());
    in_blocks(request.limits.disk.min(1 << 50)) + given + others as u64 * BLOCK
}

fn in_blocks(bytes: u64) -> u64 {
    bytes.max(1).div_ceil(BLOCK).saturating_mul(BLOCK)
}

/// Writes the files, as the property of `owner` if the program is to run as another user.
pub fn fill(folder: &Path, files: &[File], owner: Option<u32>) -> io::Result<()> {
    for file in files {
        let mut path = folder.to_owned();
        let mut parts = Path::new(&file.path).components().peekable();
        while let Some(part) = parts.next() {
            match part {
                Component::Normal(name) => path.push(name),
                Component::CurDir => continue,
                _ => return Err(io::Error::other(format!("{} leaves the folder", file.path))),
            }
            if parts.peek().is_some() {
                fs::create_dir_all(&path)?;
                set_access(&path, 0o755, owner)?;
            } else {
                fs::File::create(&path)?.write_all(&file.bytes)?;
                set_access(&path, if file.executable { 0o755 } else { 0o644 }, owner)?;
            }
        }
    }
    Ok(())
}

/// Makes the request's folders and links, once its files are there.
pub fn arrange(folder: &Path, request: &Request, owner: Option<u32>) -> io::Result<()> {
    let Some(tree) = request.tree else { return Ok(()) };
    for path in tree.folders.iter().map(|path| folder.join(path)) {
        fs::create_dir_all(&path)?;
        set_access(&path, 0o755, owner)?;
    }
    for (path, target) in &tree.links {
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, folder.join(path))?;
        #[cfg(not(unix))]
        copy_all(&folder.join(path).with_file_name(target), &folder.join(path))?;
    }
    Ok(())
}

/// Windows lets few users make links.
#[cfg(not(unix))]
fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.flatten().try_for_each(|it| copy_all(&it.path(), &to.join(it.file_name())))
}

/// Reads the wanted regular files, in order of path, as far as they fit in `budget` bytes.
pub fn collect(
    folder: &Path,
    wanted: &dyn Fn(&str) -> bool,
    mut budget: u64,
) -> io::Result<Vec<File>> {
    let mut found = Vec::new();
    let _ = walk(folder, &mut |path, metadata| {
        let name = path.strip_prefix(folder).ok().and_then(Path::to_str);
        let name = name.map(|name| name.replace(std::path::MAIN_SEPARATOR, "/"));
        if let Some(name) = name.filter(|name| metadata.is_file() && wanted(name)) {
            found.push((name, metadata.len(), is_executable(metadata)));
        }
        ControlFlow::Continue(())
    });
    found.sort();
    let mut files = Vec::new();
    for (path, size, executable) in found {
        let Some(left) = budget.checked_sub(size) else { continue };
        let mut bytes = Vec::new();
        match open_plainly(&folder.join(&path)) {
            Ok(file) => file.take(size).read_to_end(&mut bytes)?,
            // The program made it unreadable, or its path too long.
            Err(error) if is_programs_doing(&error) => continue,
            Err(error) => return Err(error),
        };
        budget = left;
        files.push(File { path, bytes: bytes.into(), executable });
    }
    Ok(files)
}

fn is_programs_doing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename)
}

pub fn holds_more_than(folder: &Path, mut bytes: u64) -> bool {
    let mut count = |_: &Path, metadata: &fs::Metadata| {
        let size = if metadata.is_dir() { 1 } else { in_blocks(metadata.len()) };
        bytes.checked_sub(size).map_or(ControlFlow::Break(()), |left| {
            bytes = left;
            ControlFlow::Continue(())
        })
    };
    walk(folder, &mut count).is_break()
}

/// Whether the folder has reached its capacity.
pub fn is_full(folder: &Path, mount: Option<&fs::File>, capacity: u64) -> bool {
    match mount {
        #[cfg(unix)]
        Some(mount) => {
            rustix::fs::fstatvfs(mount).is_ok_and(|free| free.f_bfree.min(free.f_ffree) == 0)
        }
        _ => holds_more_than(folder, capacity - 1),
    }
}

/// Visits whatever can be read, however deep it lies.
fn walk(
    folder: &Path,
    visit: &mut dyn FnMut(&Path, &fs::Metadata) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            visit(&entry.path(), &metadata)?;
            if metadata.is_dir() {
                pending.push(entry.path());
            }
        }
    }
    ControlFlow::Continue(())
}

/// Removes all that the folder holds, whatever its permissions and depth.
pub fn empty(folder: &Path) -> io::Result<()> {
    set_mode(folder, 0o700)?;
    let mut unused_names = (0_u64..).map(|number| folder.join(number.to_string()));
    let mut pending = vec![folder.to_owned()];
    while let Some(current) = pending.pop() {
        for entry in fs::read_dir(&current)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            set_mode(&path, 0o700)?;
            // Lifting each folder to the top keeps every path short.
            if current != folder
                && let Some(top) = unused_names.find(|name| name.symlink_metadata().is_err())
            {
                fs::rename(&path, &top)?;
                path = top;
            }
            pending.push(path);
        }
        if current != folder {
            fs::remove_dir(current)?;
        }
    }
    Ok(())
}

/// A folder on the host that holds a sandbox's scratch folder and its copy of the virtual clock.
pub struct HostFolder(TemporaryFolder);

impl HostFolder {
    pub fn create() -> io::Result<Self> {
        let host_folder = Self(TemporaryFolder::create()?);
        fs::create_dir(host_folder.scratch())?;
        // The scratch folder is closed before anything is put in it.
        host_folder.0.admit_all()?;
        set_mode(&host_folder.scratch(), 0o755)?;
        clock::install(&host_folder.clock_folder())?;
        Ok(host_folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn scratch(&self) -> PathBuf {
        self.path().join("scratch")
    }

    pub fn clock_folder(&self) -> PathBuf {
        self.path().join("clock")
    }

    /// Leaves exactly these files in the scratch folder, and returns its path.
    pub fn reset_scratch(&self, files: &[File], owner: Option<u32>) -> io::Result<PathBuf> {
        let scratch = self.scratch();
        empty(&scratch)?;
        set_access(&scratch, 0o700, owner)?;
        fill(&scratch, files, owner)?;
        Ok(scratch)
    }
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has owners"))]
fn set_access(path: &Path, mode: u32, owner: Option<u32>) -> io::Result<()> {
    set_mode(path, mode)?;
    #[cfg(unix)]
    owner.map_or(Ok(()), |owner| std::os::unix::fs::lchown(path, Some(owner), Some(owner)))?;
    Ok(())
}

fn open_plainly(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
    options.read(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(path: &str) -> File {
        File::new(path, "text")
    }

    #[test]
    fn files_come_back_as_they_went_in_and_then_are_gone() {
        let host_folder = HostFolder::create().unwrap();
        let files = [file("0/1/0/deep"), file("top")];
        let folder = host_folder.reset_scratch(&files, None).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink("top", folder.join("link")).unwrap();
        assert_eq!(collect(&folder, &|_| true, 100).unwrap(), files);
        empty(&folder).unwrap();
        assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    }

    #[test]
    fn a_file_cannot_be_put_outside() {
        let host_folder = HostFolder::create().unwrap();
        assert!(host_folder.reset_scratch(&[file("../outside")], None).is_err());
    }
}
