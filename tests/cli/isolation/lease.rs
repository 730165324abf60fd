//! Holds up whoever opens or executes a file, so that a test can act at that very moment.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use super::census::eventually;
use crate::support::skip;

pub struct Lease(File);

impl Lease {
    /// Waits until nobody uses the file. If the host gives no lease, the test is reported as skipped.
    pub fn take(path: &Path) -> Option<Self> {
        let lease = Self(File::open(path).unwrap());
        let taken = eventually("the file is unused", || {
            match lease.control(libc::F_SETLEASE, libc::F_WRLCK) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => None,
                outcome => Some(outcome),
            }
        });
        taken.inspect_err(|error| skip(&format!("no file lease: {error}"))).ok()?;
        // The owner is sent SIGIO, which would end the tests.
        lease.control(libc::F_SETOWN, 0).unwrap();
        Some(lease)
    }

    pub fn await_caller(&self) {
        let is_wanted = || self.control(libc::F_GETLEASE, 0).unwrap() != libc::F_WRLCK;
        eventually("the file is wanted", || is_wanted().then_some(()));
    }

    fn control(&self, command: i32, argument: i32) -> io::Result<i32> {
        // SAFETY: these commands take a number only.
        match unsafe { libc::fcntl(self.0.as_raw_fd(), command, argument) } {
            -1 => Err(io::Error::last_os_error()),
            answer => Ok(answer),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Closing is not enough while another test's child has the descriptor.
        _ = self.control(libc::F_SETLEASE, libc::F_UNLCK);
    }
}
