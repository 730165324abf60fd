//! Finds the processes that one test started, by a word in their arguments.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    pub id: i32,
    pub name: String,
    parent: i32,
}

impl Process {
    fn with_id(id: i32) -> Option<Self> {
        let status = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let (name, rest) = status.split_once('(')?.1.rsplit_once(") ")?;
        Some(Self { id, name: name.into(), parent: rest.split(' ').nth(1)?.parse().ok()? })
    }

    pub fn parent(&self) -> Option<Self> {
        Self::with_id(self.parent)
    }

    /// Its ancestor whose parent has this id.
    pub fn ancestor_under(&self, parent: u32) -> Option<Self> {
        let mut line = std::iter::successors(Some(self.clone()), Self::parent);
        line.find(|one| one.parent as u32 == parent)
    }

    pub fn signal(&self, signal: Signal) {
        _ = kill_process(Pid::from_raw(self.id).unwrap(), signal);
    }
}

/// Digits that no other process has in its arguments.
pub struct Tag(pub String);

impl Tag {
    pub fn new() -> Self {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        Self(format!("{:09}{serial:05}{:010}", std::process::id(), rand::random::<u32>()))
    }

    pub fn living(&self) -> Vec<Process> {
        let ids = (fs::read_dir("/proc").unwrap().flatten())
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_tagged = |id: &i32| {
            fs::read_to_string(format!("/proc/{id}/cmdline")).is_ok_and(|all| all.contains(&self.0))
        };
        ids.filter(is_tagged).filter_map(Process::with_id).collect()
    }

    pub fn named(&self, name: &str) -> Vec<Process> {
        self.living().into_iter().filter(|process| process.name == name).collect()
    }

    /// Waits for a process of `behave.c` that is ready for SIGUSR1, and is not the one `before`.
    #[track_caller]
    pub fn next_waiter(&self, before: Option<&Process>) -> Process {
        let is_new = |process: &Process| before.is_none_or(|before| before.id != process.id);
        eventually("the program starts", || self.named("waiter").into_iter().find(is_new))
    }

    #[track_caller]
    pub fn all_end(&self) {
        eventually("every process ends", || self.living().is_empty().then_some(()));
    }
}

impl Drop for Tag {
    fn drop(&mut self) {
        self.living().iter().for_each(|process| process.signal(Signal::KILL));
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        sleep(Duration::from_millis(10));
    }
}
