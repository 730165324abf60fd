//! A run's own temporary folders at the `namespaces` level.
//!
//! One file system, mounted on `/tmp`, holds them and the scratch folder, so they share the disk limit.

use std::ffi::{CString, OsString};
use std::fs;
use std::io;
use std::os::unix::fs::{lchown, symlink};
use std::path::{Path, PathBuf};

use rustix::mount::{self, UnmountFlags};

use super::namespaces::{SAFE, make_link};
use crate::files::set_mode;
use crate::runner::linux::wire::{Context, SCRATCH};
use crate::runner::scratch::BLOCK;

const TMP: &str = "/tmp";
/// The other temporary folders, and where their files are.
const OTHERS: [(&str, &str); 2] =
    [("/var/tmp", "/tmp/.grader-var"), ("/dev/shm", "/tmp/.grader-shm")];
const SPARE_FILES: usize = 19;

/// The temporary folders that runs must mount over, and what is exposed in each.
pub struct Temporary(Vec<Covered>);

struct Covered {
    folder: &'static str,
    source: &'static str,
    entries: Vec<OsString>,
}

impl Temporary {
    /// Called in the new root, once all that is exposed is in place.
    pub fn prepare() -> io::Result<Self> {
        fs::create_dir_all(TMP)?;
        let mut covered = Vec::new();
        for (folder, source) in [(TMP, TMP)].into_iter().chain(OTHERS) {
            match fs::read_dir(folder) {
                Ok(entries) => {
                    let entries = entries.flatten().map(|entry| entry.file_name()).collect();
                    covered.push(Covered { folder, source, entries });
                }
                // Where nothing is exposed, a link saves each run a mount.
                Err(_) => make_link(Path::new(folder), Path::new(source))?,
            }
        }
        Ok(Self(covered))
    }

    /// Mounts new folders, and moves into the scratch folder, which it returns.
    pub fn enter(&self, capacity: u64, owner: Option<u32>) -> io::Result<fs::File> {
        self.mount(capacity, owner).to("mount a scratch folder")?;
        std::env::set_current_dir(SCRATCH)?;
        fs::File::open(SCRATCH)
    }

    pub fn leave(&self) -> io::Result<()> {
        let mut folders = self.0.iter().rev().map(|covered| covered.folder);
        folders
            .try_for_each(|it| mount::unmount(it, UnmountFlags::DETACH))
            .to("detach a scratch folder")
    }

    fn mount(&self, capacity: u64, owner: Option<u32>) -> io::Result<()> {
        for Covered { folder, source, entries } in &self.0 {
            // Relative paths still lead to what the new mount covers.
            std::env::set_current_dir(folder)?;
            if *folder == TMP {
                self.mount_tmp(capacity, owner)?;
            } else {
                mount::mount_bind(*source, *folder)?;
            }
            for entry in entries {
                uncover(Path::new(entry), Path::new(folder).join(entry))?;
            }
        }
        Ok(())
    }

    fn mount_tmp(&self, capacity: u64, owner: Option<u32>) -> io::Result<()> {
        let exposed: usize = self.0.iter().map(|covered| covered.entries.len()).sum();
        let files = capacity / BLOCK + (SPARE_FILES + exposed) as u64;
        let options = CString::new(format!("size={capacity},nr_inodes={files},mode=1777"))?;
        mount::mount("tmpfs", TMP, "tmpfs", SAFE, &*options)?;
        for (folder, mode) in [(SCRATCH, 0o700), (OTHERS[0].1, 0o1777), (OTHERS[1].1, 0o1777)] {
            fs::create_dir(folder)?;
            set_mode(Path::new(folder), mode)?;
        }
        lchown(SCRATCH, owner, owner)
    }
}

/// Shows a covered file again, read-only as before.
fn uncover(covered: &Path, place: PathBuf) -> io::Result<()> {
    let Ok(metadata) = covered.symlink_metadata() else { return Ok(()) };
    if metadata.is_symlink() {
        return symlink(covered.read_link()?, place);
    } else if metadata.is_dir() {
        fs::create_dir_all(&place)?;
    } else {
        fs::File::create_new(&place)?;
    }
    Ok(mount::mount_bind_recursive(covered, place)?)
}
