//! Kills the process groups of the `none` level: after a run, and when the grader is interrupted.
#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

fn leaders() -> MutexGuard<'static, Vec<Pid>> {
    static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A process group, which is killed when this is dropped.
pub struct Group(Pid);

impl Group {
    /// The command must make its process the leader of a group.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // The lock is held across the spawn so that an interrupt cannot miss the new group.
        let mut leaders = leaders();
        let mut pauses = (0..10).map(|attempt| Duration::from_millis(1 << attempt));
        let child = loop {
            match (command.spawn(), pauses.next()) {
                // A child forked while this file was being written holds it open for a moment.
                (Err(error), Some(pause)) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(pause);
                }
                (outcome, _) => break outcome?,
            }
        };
        let leader = Pid::from_child(&child);
        leaders.push(leader);
        Ok((child, Self(leader)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.0, Signal::KILL);
        leaders().retain(|leader| *leader != self.0);
    }
}

/// While the result is held, no group starts and no run ends.
pub fn kill_all() -> MutexGuard<'static, Vec<Pid>> {
    let leaders = leaders();
    for &leader in leaders.iter() {
        let _ = kill_process_group(leader, Signal::KILL);
    }
    leaders
}

/// A parent can leave SIGCHLD ignored, and then there is no waiting for a child.
pub fn make_children_waitable() {
    if is_ignored(libc::SIGCHLD) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
