//! Starts a program at the `none` level on Linux, as the grader's own child.
#![allow(unsafe_code)]

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver};

use rustix::process::{self, Signal};

use super::identity::{self, SandboxUser};
use super::ports::Connection;
use super::procfs::Procfs;
use super::program::{Parent, Program, cpu_time, peak_memory};
use super::tree::{Members, Tree};
use crate::runner::ending::{Exit, Usage};
use crate::runner::groups::Group;
use crate::runner::rlimits::Rlimits;
use crate::runner::{Partner, Request, RunError, Streams, View, plain};

pub struct Launcher {
    run_as: Option<SandboxUser>,
}

impl Launcher {
    pub fn new(view: &View, scratch: &Path) -> io::Result<Self> {
        static LAUNCHERS: AtomicU32 = AtomicU32::new(0);
        let serial = std::process::id().wrapping_add(LAUNCHERS.fetch_add(1, Ordering::Relaxed));
        let needed = [&view.exposed[..], &[scratch.to_owned()]].concat();
        let run_as = SandboxUser::choose(serial, &needed, true);
        identity::check_unprivileged(run_as, view)?;
        Ok(Self { run_as })
    }

    pub fn owner(&self) -> Option<u32> {
        self.run_as.map(|run_as| run_as.id)
    }

    pub fn start<'a>(
        &self,
        mut command: Command,
        request: &Request,
        streams: Streams<'a>,
    ) -> Result<(Program<'a, DirectParent>, Option<&'a mut dyn Partner>), RunError> {
        let Connection { ports, descriptors, partner } =
            Connection::open(streams, request.channel, self.owner())?;
        let procfs = Procfs::open()?;
        let (run_as, on_terminal) = (self.run_as, partner.is_some());
        let rlimits = Rlimits::new(request, identity::tasks_of_others());
        // SAFETY: the closure makes system calls only, and neither allocates nor locks.
        unsafe {
            command.pre_exec(move || {
                process::setsid()?;
                take_streams(&descriptors, on_terminal)?;
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                rlimits.apply()?;
                identity::drop_privileges(run_as)?;
                // This thread stays in the run until the child is gone.
                Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
            })
        };
        let (child, group) =
            Group::spawn(&mut command).map_err(|error| request.cannot_start(&error))?;
        let tree = Tree::new(procfs, Members::Session(child.id() as i32));
        Ok((Program::new(DirectParent::of(child, group)?, ports, tree, self.owner()), partner))
    }
}

/// Makes these a session leader's descriptors from 0 up. None of them may be below 3 now.
pub fn take_streams(descriptors: &[OwnedFd], on_terminal: bool) -> io::Result<()> {
    for (target, source) in (0..).zip(descriptors) {
        // SAFETY: whatever this replaces is not used again before exec. The second call is for a
        // source that already has its number, and so would still be closed on exec.
        let failed = unsafe {
            libc::dup2(source.as_raw_fd(), target) < 0 || libc::fcntl(target, libc::F_SETFD, 0) < 0
        };
        if failed {
            return Err(io::Error::last_os_error());
        }
    }
    if on_terminal {
        process::ioctl_tiocsctty(rustix::stdio::stdin())?;
    }
    Ok(())
}

pub struct DirectParent {
    child: Child,
    group: Option<Group>,
    exit_fd: PipeReader,
    totals: Receiver<Usage>,
}

impl DirectParent {
    fn of(child: Child, group: Group) -> io::Result<Self> {
        let (exit_fd, closed_at_exit) = io::pipe()?;
        let (sender, totals) = mpsc::channel();
        let id = child.id();
        std::thread::Builder::new().spawn(move || {
            let _ = sender.send(await_exit(id));
            drop(closed_at_exit);
        })?;
        Ok(Self { child, group: Some(group), exit_fd, totals })
    }
}

impl Parent for DirectParent {
    fn exit_fd(&self) -> BorrowedFd<'_> {
        self.exit_fd.as_fd()
    }

    fn finish(&mut self) -> io::Result<Exit> {
        drop(self.group.take());
        let usage = self.totals.recv_timeout(plain::KILL_TIMEOUT).unwrap_or_default();
        Ok(Exit {
            status: plain::reap(&mut self.child)?,
            usage,
            tasks_started: None,
            refusals: Vec::new(),
        })
    }
}

/// Leaves the child unreaped, so that its id cannot pass to another group before ours is killed.
fn await_exit(child: u32) -> Usage {
    // SAFETY: all zeros is valid for these structures, which the calls only fill in. The raw
    // system call is the only form of `waitid` that gives an account.
    let (totals, own) = unsafe {
        let mut details: libc::siginfo_t = std::mem::zeroed();
        let [mut totals, mut own]: [libc::rusage; 2] = std::mem::zeroed();
        let flags = libc::WEXITED | libc::WNOWAIT;
        while libc::syscall(libc::SYS_waitid, libc::P_PID, child, &mut details, flags, &mut totals)
            < 0
        {
            if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
                return Usage::default();
            }
        }
        libc::getrusage(libc::RUSAGE_SELF, &mut own);
        (totals, own)
    };
    // A child starts with its parent's peak, so only a clearly higher one is its own.
    let memory = Some(peak_memory(&totals)).filter(|&peak| peak > peak_memory(&own) + (1 << 20));
    Usage { cpu: Some(cpu_time(&totals)), memory, ..Usage::default() }
}
