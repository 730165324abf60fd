//! A pseudo-terminal, and what it can tell about the program that reads it.

use std::io;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, Stat};
use rustix::io::Errno;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::runner::{TERMINAL_COLUMNS, TERMINAL_ROWS};

pub const ENTER: u8 = b'\r';
pub const CTRL_D: u8 = 4;

pub struct Terminal {
    /// The program's side, opened a second time so that it never blocks.
    device: OwnedFd,
    pub identity: Stat,
}

impl Terminal {
    /// Also returns the master and the program's side.
    pub fn open() -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&master)?;
        rustix::fs::fcntl_setfl(&master, OFlags::NONBLOCK)?;
        let (ws_row, ws_col) = (TERMINAL_ROWS, TERMINAL_COLUMNS);
        tcsetwinsize(&master, Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 })?;
        let name = pty::ptsname(&master, Vec::new())?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let for_program = rustix::fs::open(&name, flags, Mode::empty())?;
        let device = rustix::fs::open(&name, flags | OFlags::NONBLOCK, Mode::empty())?;
        let identity = rustix::fs::fstat(&device)?;
        Ok((Self { device, identity }, master, for_program))
    }

    pub fn has_unread_input(&self) -> bool {
        let mut device = [PollFd::new(&self.device, PollFlags::IN)];
        poll(&mut device, Some(&Timespec::default())).is_err()
            || device[0].revents().contains(PollFlags::IN)
    }

    /// The kernel lets one reader in at a time, so a read of nothing fails while another waits.
    pub fn has_blocked_reader(&self) -> bool {
        rustix::io::read(&self.device, &mut [0_u8; 0]) == Err(Errno::AGAIN)
    }
}
