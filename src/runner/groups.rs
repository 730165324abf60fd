//! Kills the process groups of the `none` level: after a run, and when the grader is interrupted.
#![allow(unsafe_code)]

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::iterator::Signals;

/// The signals by which a person or a system asks the grader to end.
pub const ENDINGS: [i32; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

struct Registry {
    listening: bool,
    leaders: Vec<Pid>,
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry { listening: false, leaders: vec![] });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A process group, which is killed when this is dropped.
pub struct Group(Pid);

impl Group {
    /// The command must make its process the leader of a group.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // The lock is held across the spawn so that an interrupt cannot miss the new group.
        let mut registry = registry();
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
        registry.leaders.push(leader);
        Ok((child, Self(leader)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.0, Signal::KILL);
        registry().leaders.retain(|leader| *leader != self.0);
    }
}

/// Sees to it that a signal which ends the grader ends every group first.
pub fn kill_on_interrupt() -> io::Result<()> {
    let mut state = registry();
    if state.listening {
        return Ok(());
    }
    let mut signals = Signals::new(ENDINGS.into_iter().filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().name("interrupts".into()).spawn(move || {
        for signal in signals.forever() {
            let registry = registry();
            for &leader in &registry.leaders {
                let _ = kill_process_group(leader, Signal::KILL);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    state.listening = true;
    Ok(())
}

/// A parent can leave SIGCHLD ignored, and then there is no waiting for a child.
pub fn make_children_waitable() {
    if is_ignored(libc::SIGCHLD) {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
