//! Carries out a program's `chmod` calls for it, inside the scratch folder only.
//!
//! Refusing them all would not do: that is how a linker makes its output executable.

use std::ffi::{CStr, OsStr};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::seccomp::Filter;
use crate::runner::linux::wire::Wire;

pub struct ChmodBroker {
    scratch: PathBuf,
    /// A new program's process hands its listener back through these.
    outbox: Wire,
    inbox: Wire,
}

impl ChmodBroker {
    pub fn new(scratch: PathBuf) -> io::Result<Self> {
        let (outbox, inbox) = UnixStream::pair()?;
        inbox.set_nonblocking(true)?;
        Ok(Self { scratch, outbox: Wire(outbox), inbox: Wire(inbox) })
    }

    /// Called in the program's process.
    pub fn install(&self, filter: &Filter) -> io::Result<()> {
        match filter.install_listening() {
            Ok(listener) => self.outbox.send(&(), &[listener.as_fd()]),
            // A container manager may have taken the one listener allowed. Then chmod just fails.
            Err(_) => filter.install(),
        }
    }

    /// The calls of the program that was started last.
    pub fn requests(&self) -> Option<Requests<'_>> {
        let ((), mut received) = self.inbox.receive().ok()?;
        Some(Requests { listener: received.pop()?, scratch: &self.scratch })
    }
}

pub struct Requests<'a> {
    pub listener: OwnedFd,
    scratch: &'a Path,
}

impl Requests<'_> {
    /// A call whose process has died in the meantime is dropped.
    pub fn serve_one(&self) {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the kernel wants this structure zeroed, which is valid, and fills it in.
        let (received, call) = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            (libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call), call)
        };
        if received == 0 {
            let errno = |error: io::Error| error.raw_os_error().unwrap_or(libc::EPERM);
            let error = -self.change_mode(&call).map_or_else(errno, |()| 0);
            let reply = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags: 0 };
            // SAFETY: the kernel only reads the reply, which has the type that this request takes.
            unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
        }
    }

    fn change_mode(&self, call: &libc::seccomp_notif) -> io::Result<()> {
        let caller = PathBuf::from(format!("/proc/{}", call.pid));
        let descriptor = |number: u64| match number as i32 {
            libc::AT_FDCWD => caller.join("cwd"),
            number => caller.join(format!("fd/{number}")),
        };
        let [first, second, third, ..] = call.data.args;
        let (path, mode) = match libc::c_long::from(call.data.nr) {
            libc::SYS_fchmod => (descriptor(first), second),
            libc::SYS_fchmodat => (descriptor(first).join(read_path(&caller, second)?), third),
            _ => (caller.join("cwd").join(read_path(&caller, first)?), second),
        };
        // The C library names a descriptor this way, and means the caller's.
        let path = path.strip_prefix("/proc/self").map_or(path.clone(), |rest| caller.join(rest));
        // The file is held open from the check to the change, so it cannot be swapped between them.
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let held = format!("/proc/self/fd/{}", file.as_raw_fd());
        if !std::fs::read_link(&held)?.starts_with(self.scratch) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(rustix::fs::chmod(held, Mode::from_raw_mode(mode as u32 & 0o777))?)
    }
}

fn read_path(caller: &Path, address: u64) -> io::Result<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    std::fs::File::open(caller.join("mem"))?.read_at(&mut bytes, address)?;
    let path = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
    Ok(OsStr::from_bytes(path.to_bytes()).into())
}
