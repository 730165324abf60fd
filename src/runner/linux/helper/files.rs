//! Changes files for a program at the `landlock` level, inside its scratch folder only.
//!
//! Landlock does not govern `chmod`, which a linker needs. Its early versions do not govern
//! `truncate`, and refuse moves between folders. Nor can it give a program a `/tmp` of its own, so a
//! file that is meant for a temporary folder is kept in the scratch folder, under another name.

use std::ffi::{OsString, c_int};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::call::{Answer, Call};
use super::layout::{Layout, Visibility};

const SHARED_MEMORY: &str = "/dev/shm";
/// Each temporary folder, and how the names of its files start in the scratch folder.
const TEMPORARY: [(&str, &str); 3] =
    [("/tmp", ".grader-tmp-"), ("/var/tmp", ".grader-var-"), (SHARED_MEMORY, ".grader-shm-")];
const SEMAPHORE: &[u8] = b".grader-shm-sem.";
/// Every Java machine tries to keep its statistics in a folder whose name starts so.
const JAVA_STATISTICS: &[u8] = b"/tmp/hsperfdata_";
const WORKING_FOLDER: u64 = libc::AT_FDCWD as u64;

pub struct Files<'a> {
    pub scratch: &'a Path,
    pub layout: &'a Layout,
    /// The user that the program runs as, if not ours.
    pub owner: Option<u32>,
    pub largest_file: u64,
    pub landlock_version: u32,
}

/// Where a program's path leads.
enum Target {
    /// A path by which the helper reaches the same file.
    Plain(PathBuf),
    TemporaryFolder,
    /// Directly in that folder. The name is the one in the scratch folder.
    TemporaryFile(&'static str, OsString),
    /// Deeper in that folder, where nothing is kept.
    Unsupported(&'static str),
}

/// The answer, and the temporary folder if the call shows that the program needs a real one.
type Served = (Answer, Option<&'static str>);

impl Files<'_> {
    pub fn serve(&self, call: &Call) -> Served {
        let at = |folder, path| self.target(call, folder, path);
        let here = |path| at(WORKING_FOLDER, path);
        let [a, b, c, d, e, _] = call.arguments;
        let creates = (libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC) as u64;
        let served = match call.name {
            "chmod" => self.chmod(here(a), b),
            "fchmod" => self.chmod(Some(Target::Plain(descriptor(call, a))), b),
            "fchmodat" => self.chmod(at(a, b), c),
            "truncate" => self.truncate(here(a), b),
            "truncate64" => self.truncate(here(a), b | c << 32),
            "creat" => self.open(here(a), creates, b),
            "open" => self.open(here(a), b, c),
            "openat" => self.open(at(a, b), c, d),
            "link" => self.join(here(a), here(b), None),
            "linkat" if e as c_int == 0 => self.join(at(a, b), at(c, d), None),
            "rename" => self.join(here(a), here(b), Some(0)),
            "renameat" => self.join(at(a, b), at(c, d), Some(0)),
            "renameat2" => self.join(at(a, b), at(c, d), Some(e as u32)),
            "unlink" => self.unlink(here(a)),
            "unlinkat" if c as c_int == 0 => self.unlink(at(a, b)),
            "mkdir" | "mknod" => Ok(leave_to_landlock(here(a))),
            "mkdirat" | "mknodat" => Ok(leave_to_landlock(at(a, b))),
            "symlink" => Ok(leave_to_landlock(here(b))),
            "symlinkat" => Ok(leave_to_landlock(at(b, c))),
            _ => Ok(leave_to_landlock(None)),
        };
        served.unwrap_or_else(|error| (Answer::failure(error), None))
    }

    /// `None` if the caller's memory cannot be read.
    fn target(&self, call: &Call, folder: u64, address: u64) -> Option<Target> {
        let (folder, path) = (descriptor(call, folder), call.path(address).ok()?);
        let full =
            if path.is_absolute() { path.clone() } else { folder.read_link().ok()?.join(&path) };
        for (temporary, prefix) in TEMPORARY {
            let Ok(rest) = full.strip_prefix(temporary) else { continue };
            return Some(match Vec::from_iter(rest.components())[..] {
                [] => Target::TemporaryFolder,
                [first, ..] if self.is_taken(&Path::new(temporary).join(first)) => break,
                [Component::Normal(name)] => {
                    Target::TemporaryFile(temporary, OsString::from_iter([prefix.as_ref(), name]))
                }
                _ => Target::Unsupported(temporary),
            });
        }
        // The C library names a descriptor this way, and means the caller's.
        let own = path.strip_prefix("/proc/self").map(|rest| call.entry("").join(rest));
        Some(Target::Plain(own.unwrap_or_else(|_| folder.join(path))))
    }

    /// Whether an entry of a temporary folder is no temporary file of the program's.
    fn is_taken(&self, entry: &Path) -> bool {
        let mut shown = self.layout.borders.iter().filter(|(_, it)| **it == Visibility::Shown);
        self.scratch.starts_with(entry)
            || shown.any(|(path, _)| path.starts_with(entry))
            || entry.as_os_str().as_encoded_bytes().starts_with(JAVA_STATISTICS)
    }

    fn path_of(&self, target: Option<Target>) -> io::Result<PathBuf> {
        match target {
            Some(Target::Plain(path)) => Ok(path),
            Some(Target::TemporaryFile(_, name)) => Ok(self.scratch.join(name)),
            _ => Err(Errno::ACCESS.into()),
        }
    }

    /// Opens what must lie in the scratch folder. It is held from this check to the change, so it
    /// cannot be swapped between them.
    fn hold(&self, path: &Path) -> io::Result<OwnedFd> {
        let file = fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let is_inside = name_of(&file).read_link()?.starts_with(self.scratch);
        if is_inside { Ok(file) } else { Err(Errno::ACCESS.into()) }
    }

    fn chmod(&self, target: Option<Target>, mode: u64) -> io::Result<Served> {
        let file = self.hold(&self.path_of(target)?)?;
        fs::chmod(name_of(&file), permissions(mode))?;
        Ok((Answer::DONE, None))
    }

    fn truncate(&self, target: Option<Target>, length: u64) -> io::Result<Served> {
        let file = self.hold(&self.path_of(target)?)?;
        if length > self.largest_file {
            return Err(Errno::FBIG.into());
        }
        let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        fs::ftruncate(fs::open(name_of(&file), flags, Mode::empty())?, length)?;
        Ok((Answer::DONE, None))
    }

    fn open(&self, target: Option<Target>, flags: u64, mode: u64) -> io::Result<Served> {
        let flags = OFlags::from_bits_retain(flags as u32);
        let (path, shortfall) = match target {
            Some(Target::TemporaryFolder) if flags.contains(OFlags::TMPFILE) => {
                (self.scratch.to_owned(), None)
            }
            // `sem_open` and `shm_open` make no call that is not served here. Other code may go on
            // to read or `stat` the name, and not find it.
            Some(Target::TemporaryFile(folder, name)) => {
                let is_semaphore = name.as_encoded_bytes().starts_with(SEMAPHORE);
                let is_enough =
                    folder == SHARED_MEMORY && (is_semaphore || flags.contains(OFlags::NOFOLLOW));
                (self.scratch.join(name), (!is_enough).then_some(folder))
            }
            other => return Ok(leave_to_landlock(other)),
        };
        let closes_on_exec = flags.contains(OFlags::CLOEXEC);
        let opened = self.open_regular(&path, flags, mode);
        Ok((
            opened.map_or_else(Answer::failure, |file| Answer::File { file, closes_on_exec }),
            shortfall,
        ))
    }

    /// Only the path's last part is the program's to choose. It may be a link, or a FIFO that blocks.
    fn open_regular(&self, path: &Path, flags: OFlags, mode: u64) -> io::Result<OwnedFd> {
        let cautious = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = fs::open(path, cautious, permissions(mode))?;
        if FileType::from_raw_mode(fs::fstat(&file)?.st_mode) != FileType::RegularFile {
            return Err(Errno::ACCESS.into());
        }
        fs::fcntl_setfl(&file, flags)?;
        std::os::unix::fs::fchown(&file, self.owner, self.owner)?;
        Ok(file)
    }

    fn unlink(&self, target: Option<Target>) -> io::Result<Served> {
        let Some(Target::TemporaryFile(_, name)) = target else {
            return Ok((Answer::Proceed, None));
        };
        fs::unlink(self.scratch.join(name))?;
        Ok((Answer::DONE, None))
    }

    /// Renames a file with these flags, or without any links it.
    fn join(
        &self,
        old: Option<Target>,
        new: Option<Target>,
        rename: Option<u32>,
    ) -> io::Result<Served> {
        use Target::{Plain, TemporaryFile};
        let shortfall = match (&old, &new) {
            (Some(Plain(_)), Some(Plain(_))) if self.landlock_version < 2 => None,
            (Some(TemporaryFile(..)), Some(TemporaryFile(..) | Plain(_))) => None,
            (Some(Plain(_)), Some(TemporaryFile(folder, _))) => Some(*folder),
            _ => return Ok(leave_to_landlock(new)),
        };
        let entry = |target| -> io::Result<(OwnedFd, OsString)> {
            let path = self.path_of(target)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::INVAL)?;
            Ok((self.hold(folder)?, name.into()))
        };
        let ((from, old), (to, new)) = (entry(old)?, entry(new)?);
        match rename.map(RenameFlags::from_bits_retain) {
            Some(flags) if flags.contains(RenameFlags::WHITEOUT) => Err(Errno::PERM),
            Some(flags) => fs::renameat_with(from, old, to, new, flags),
            None => fs::linkat(from, old, to, new, AtFlags::empty()),
        }?;
        Ok((Answer::DONE, shortfall))
    }
}

/// Landlock refuses whatever is in a temporary folder.
fn leave_to_landlock(target: Option<Target>) -> Served {
    use Target::{Plain, TemporaryFile, TemporaryFolder, Unsupported};
    match target {
        Some(TemporaryFile(folder, _) | Unsupported(folder)) => (Answer::Proceed, Some(folder)),
        Some(Plain(_) | TemporaryFolder) | None => (Answer::Proceed, None),
    }
}

fn descriptor(call: &Call, number: u64) -> PathBuf {
    match number as c_int {
        libc::AT_FDCWD => call.entry("cwd"),
        number => call.entry(&format!("fd/{number}")),
    }
}

fn name_of(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn permissions(mode: u64) -> Mode {
    Mode::from_raw_mode(mode as u32 & 0o777)
}
