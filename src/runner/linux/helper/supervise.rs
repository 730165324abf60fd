//! Waits for a program, then kills and reaps all that it left, and adds up what they used.

use std::io;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::Helper;
use super::chmod::Requests;
use super::spawn::Started;
use crate::runner::ending::Usage;
use crate::runner::linux::program::{cpu_time, peak_memory};
use crate::runner::linux::wire::Reply;

/// What holds all of a program's processes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The pid namespace whose init this is.
    Namespace,
    Group,
}

/// A descriptor that is readable when a child has ended.
pub fn child_signals() -> io::Result<OwnedFd> {
    // SAFETY: all zeros is the empty set of signals, and the new descriptor has no other owner.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
        match libc::signalfd(-1, &signals, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(OwnedFd::from_raw_fd(descriptor)),
        }
    }
}

impl Helper<'_> {
    pub(super) fn supervise(
        &self,
        started: Started,
        scope: Scope,
        mounts: &[BorrowedFd],
        requests: Option<Requests>,
    ) -> io::Result<()> {
        let main = match started {
            Started::Running(main) => main,
            Started::NotExecutable { errno } => {
                return self.wire.send(&Reply::NotExecutable { errno }, &[]);
            }
        };
        let mut totals = Totals { main, status: None, reaped: 0, usage: Usage::default() };
        let waited = (self.wire.send(&Reply::Started, mounts))
            .and_then(|()| self.await_end(&mut totals, requests));
        match scope {
            // SAFETY: it takes numbers only. From an init, -1 means the rest of its namespace.
            Scope::Namespace => drop(unsafe { libc::kill(-1, libc::SIGKILL) }),
            Scope::Group => drop(kill_process_group(main, Signal::KILL)),
        }
        totals.reap(0);
        waited?;
        let status = totals.status.ok_or_else(|| io::Error::other("the program was lost"))?;
        let tasks_started = match scope {
            _ if status == 0 => None,
            Scope::Namespace => tasks_started(),
            Scope::Group => Some(totals.reaped),
        };
        self.wire.send(&Reply::Finished { status, usage: totals.usage, tasks_started }, &[])
    }

    /// Returns when the main process has ended, or the grader has spoken or gone.
    fn await_end(&self, totals: &mut Totals, requests: Option<Requests>) -> io::Result<()> {
        while totals.status.is_none() {
            let mut watched = vec![
                PollFd::new(&self.wire.0, PollFlags::IN),
                PollFd::new(&self.child_signals, PollFlags::IN),
            ];
            watched.extend(requests.iter().map(|from| PollFd::new(&from.listener, PollFlags::IN)));
            rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
            if !watched[0].revents().is_empty() {
                break;
            }
            if let Some(requests) = &requests
                && watched[2].revents().contains(PollFlags::IN)
            {
                requests.serve_one();
            }
            let _ = rustix::io::read(&self.child_signals, &mut [0; 128]);
            totals.reap(libc::WNOHANG);
        }
        Ok(())
    }
}

struct Totals {
    main: Pid,
    status: Option<i32>,
    reaped: u32,
    usage: Usage,
}

impl Totals {
    fn reap(&mut self, flags: i32) {
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and the call only fills in the two values.
            let (child, used) = unsafe {
                let mut used = std::mem::zeroed();
                (libc::wait4(-1, &mut status, flags | libc::__WALL, &mut used), used)
            };
            if child <= 0 {
                return;
            }
            // A child that asks to be traced reports its stops as well.
            if libc::WIFSTOPPED(status) {
                continue;
            }
            if child == self.main.as_raw_pid() {
                self.status.get_or_insert(status);
            }
            self.reaped = self.reaped.saturating_add(1);
            *self.usage.cpu.get_or_insert(Duration::ZERO) += cpu_time(&used);
            self.usage.memory = self.usage.memory.max(Some(peak_memory(&used)));
        }
    }
}

/// How many processes and threads this pid namespace has had, besides its init.
fn tasks_started() -> Option<u32> {
    let load = std::fs::read_to_string("/proc/loadavg").ok()?;
    load.split_whitespace().last()?.parse::<u32>().ok()?.checked_sub(1)
}
