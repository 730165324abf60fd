//! Waits for a program, then kills and reaps all that it left, and adds up what they used.

use std::io;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};

use super::Helper;
use super::broker::Broker;
use super::queues;
use super::renewable::Network;
use super::spawn::Started;
use crate::runner::ending::Usage;
use crate::runner::linux::program::{cpu_time, peak_memory};
use crate::runner::linux::tree::kill_session;
use crate::runner::linux::wire::{Earlier, Reply};

/// What holds all of a program's processes.
pub enum Scope<'a> {
    /// The pid namespace whose init this is, with its network.
    Namespace(&'a mut Network),
    Session,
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
        shown: &[BorrowedFd],
        broker: &mut Broker,
    ) -> io::Result<()> {
        let main = match started {
            Started::Running(main) => main,
            Started::NotExecutable { errno } => {
                return self.wire.send(&Reply::NotExecutable { errno }, &[]);
            }
        };
        let server = broker.server;
        let mut totals = Totals {
            main,
            server,
            is_alone: true,
            status: None,
            reaped: 0,
            usage: Usage::default(),
        };
        let earlier = Earlier { last_own: server.map_or(1, Pid::as_raw_pid), cpu: cpu_of_reaped() };
        let waited = (self.wire.send(&Reply::Started(earlier), shown))
            .and_then(|()| self.await_end(&mut totals, broker));
        if server.is_some() && !totals.end_alone() {
            broker.server = None;
        }
        match scope {
            Scope::Namespace(_) if broker.server.is_some() => {}
            Scope::Namespace(_) => kill_all(),
            // No process changes its group now, for the broker has stopped answering.
            Scope::Session if broker.made_group => loop {
                kill_session(main);
                if !totals.reap(libc::WNOHANG) {
                    break;
                }
            },
            Scope::Session => drop(kill_process_group(main, Signal::KILL)),
        }
        if broker.server.is_none() {
            totals.reap(0);
        }
        waited?;
        let status = totals.status.ok_or_else(|| io::Error::other("the program was lost"))?;
        let tasks_started = match scope {
            Scope::Namespace(network) => {
                if network.lacked_route() {
                    broker.note("connect to another host", false);
                }
                if broker.may_have_used_ipc {
                    queues::remove_all();
                }
                let last = (status != 0).then(last_pid).flatten();
                last.and_then(|last| u32::try_from(last.as_raw_pid() - main.as_raw_pid() + 1).ok())
            }
            Scope::Session => (status != 0).then_some(totals.reaped),
        };
        let (usage, refusals) = (totals.usage, std::mem::take(&mut broker.refusals));
        self.wire.send(&Reply::Finished { status, usage, tasks_started, refusals }, &[])
    }

    /// Returns when the main process has ended, or the grader has spoken or gone.
    fn await_end(&self, totals: &mut Totals, broker: &mut Broker) -> io::Result<()> {
        while totals.status.is_none() {
            let mut watched = vec![
                PollFd::new(&self.wire.0, PollFlags::IN),
                PollFd::new(&self.child_signals, PollFlags::IN),
            ];
            watched.extend(broker.listener.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
            rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
            if !watched[0].revents().is_empty() {
                break;
            }
            match watched.get(2).map(PollFd::revents) {
                Some(events) if events.contains(PollFlags::IN) => broker.serve_one(totals.main),
                // The last process is on its way out, and `poll` would not wait for it.
                Some(events) if events.contains(PollFlags::HUP) => broker.listener = None,
                _ => {}
            }
            if !watched[1].revents().is_empty() {
                let _ = rustix::io::read(&self.child_signals, &mut [0; 128]);
                totals.reap(libc::WNOHANG);
            }
        }
        Ok(())
    }
}

struct Totals {
    main: Pid,
    server: Option<Pid>,
    /// Under a server: no process or thread has been started since the main one.
    is_alone: bool,
    status: Option<i32>,
    reaped: u32,
    usage: Usage,
}

impl Totals {
    /// Ends the main process. Returns whether the server is now all that is left.
    fn end_alone(&mut self) -> bool {
        if self.status.is_none() {
            // No fork is completed once this is pending.
            let _ = kill_process(self.main, Signal::KILL);
        }
        self.is_alone &= last_pid() == Some(self.main);
        while self.is_alone && self.status.is_none() && self.reap_one(0) > 0 {}
        self.is_alone && self.status.is_some()
    }

    /// Returns whether any child is left.
    fn reap(&mut self, flags: i32) -> bool {
        // Until the main process is reaped its id is taken, so the count cannot have come round to it.
        self.is_alone &= self.server.is_some() && last_pid() == Some(self.main);
        loop {
            let child = self.reap_one(flags);
            if child <= 0 {
                return child == 0;
            }
        }
    }

    /// Returns what `wait4` does.
    fn reap_one(&mut self, flags: i32) -> i32 {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and the call only fills in the two values.
        let (child, used) = unsafe {
            let mut used = std::mem::zeroed();
            (libc::wait4(-1, &mut status, flags | libc::__WALL, &mut used), used)
        };
        // A child that asks to be traced reports its stops as well.
        if child <= 0 || libc::WIFSTOPPED(status) {
            return child;
        } else if self.server.map(Pid::as_raw_pid) == Some(child) {
            self.is_alone = false;
            return child;
        } else if child == self.main.as_raw_pid() {
            self.status.get_or_insert(status);
        }
        self.reaped = self.reaped.saturating_add(1);
        *self.usage.cpu.get_or_insert(Duration::ZERO) += cpu_time(&used);
        self.usage.memory = self.usage.memory.max(Some(peak_memory(&used)));
        child
    }
}

/// Only for the init of a pid namespace.
fn kill_all() {
    // SAFETY: it takes numbers only. From an init, -1 means the rest of its namespace.
    unsafe { libc::kill(-1, libc::SIGKILL) };
}

/// The same, and reaps them.
pub fn end_all() {
    kill_all();
    while wait(WaitOptions::empty()).is_ok() {}
}

fn cpu_of_reaped() -> Duration {
    // SAFETY: all zeros is a valid `rusage`, and the call only fills it in.
    unsafe {
        let mut used = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut used);
        cpu_time(&used)
    }
}

/// The id of the latest process or thread in this pid namespace.
pub fn last_pid() -> Option<Pid> {
    let load = std::fs::read_to_string("/proc/loadavg").ok()?;
    Pid::from_raw(load.split_whitespace().last()?.parse().ok()?)
}
