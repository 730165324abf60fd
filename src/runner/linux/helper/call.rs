//! A system call that the filter has held for the broker, and the answer to it.

use std::ffi::{CStr, OsStr, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use super::seccomp::Abi;

pub struct Call<'a> {
    pub name: &'static str,
    pub arguments: [u64; 6],
    pub thread: i32,
    id: u64,
    listener: BorrowedFd<'a>,
}

pub enum Answer {
    /// The kernel goes on with the call. The program may have changed its memory by then, so this
    /// answer must be safe whatever was read there.
    Proceed,
    /// The call ends with this error, or with success for 0.
    Error(c_int),
    File {
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

impl Answer {
    pub const DONE: Self = Self::Error(0);

    pub fn failure(error: io::Error) -> Self {
        Self::Error(error.raw_os_error().unwrap_or(libc::EACCES))
    }
}

impl<'a> Call<'a> {
    /// `None` if the caller has given up in the meantime.
    pub fn receive(listener: BorrowedFd<'a>) -> Option<Self> {
        // SAFETY: the kernel wants this structure zeroed, which is valid, and fills it in.
        let (result, libc::seccomp_notif { id, pid, data, .. }) = unsafe {
            let mut held: libc::seccomp_notif = std::mem::zeroed();
            (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut held), held)
        };
        let abi = *Abi::ALLOWED.iter().find(|&&abi| result == 0 && abi as u32 == data.arch)?;
        let width = if abi == Abi::X86 { u32::MAX.into() } else { u64::MAX };
        let (name, arguments) = (abi.name(data.nr as usize)?, data.args.map(|it| it & width));
        Some(Self { name, arguments, thread: pid as i32, id, listener })
    }

    pub fn answer(self, answer: Answer) {
        let mut reply = libc::seccomp_notif_resp { id: self.id, val: 0, error: 0, flags: 0 };
        match answer {
            Answer::Proceed => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Answer::Error(errno) => reply.error = -errno,
            Answer::File { file, closes_on_exec } => match self.give(&file, closes_on_exec) {
                -1 => reply.error = -libc::EMFILE,
                descriptor => reply.val = descriptor.into(),
            },
        }
        // SAFETY: the kernel only reads the reply, which has the type that this request takes.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
    }

    /// Returns the number that the file has in the caller, or -1.
    fn give(&self, file: &OwnedFd, closes_on_exec: bool) -> c_int {
        let gift = libc::seccomp_notif_addfd {
            id: self.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the kernel only reads the structure, which has the type that this request takes.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift) }
    }

    /// An entry of the caller's folder in `/proc`.
    pub fn entry(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.thread).into()
    }

    /// The caller's memory, with zeros where it ends.
    pub fn memory<const SIZE: usize>(&self, address: u64) -> io::Result<[u8; SIZE]> {
        let mut bytes = [0; SIZE];
        std::fs::File::open(self.entry("mem"))?.read_at(&mut bytes, address)?;
        Ok(bytes)
    }

    pub fn path(&self, address: u64) -> io::Result<PathBuf> {
        let bytes = self.memory::<{ libc::PATH_MAX as usize }>(address)?;
        let path = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
        Ok(OsStr::from_bytes(path.to_bytes()).into())
    }
}
