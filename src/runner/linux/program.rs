//! A running program on Linux: its streams, its process tree, and whoever can end it.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use super::identity::inspecting;
use super::ports::Ports;
use super::terminal::{CTRL_D, ENTER};
use super::tree::Tree;
use super::waiting::Observer;
use crate::runner::capture::Capture;
use crate::runner::ending::{Exit, Usage};
use crate::runner::watch::{Running, Waits};

/// The parent of a program.
pub trait Parent {
    /// Readable once the main process has ended.
    fn exit_fd(&self) -> BorrowedFd<'_>;
    /// Kills whatever still runs.
    fn finish(&mut self) -> io::Result<Exit>;
}

pub struct Program<'a, K> {
    parent: K,
    ports: Ports<'a>,
    tree: Tree,
    observer: Observer,
    /// The user that it runs as, if not ours.
    owner: Option<u32>,
}

impl<'a, K> Program<'a, K> {
    pub fn new(parent: K, ports: Ports<'a>, tree: Tree, owner: Option<u32>) -> Self {
        Self { parent, ports, tree, observer: Observer::default(), owner }
    }
}

impl<K: Parent> Running for Program<'_, K> {
    fn exchange(&mut self, timeout: Duration, capture: &mut Capture) -> io::Result<bool> {
        self.ports.exchange(self.parent.exit_fd(), timeout, capture)
    }

    fn sample(&mut self, memory_limit: u64) -> Usage {
        inspecting(self.owner, || self.tree.sample(memory_limit))
    }

    fn waits_for_input(&mut self) -> Waits {
        match &self.ports.terminal {
            Some(terminal) if !self.ports.has_unsent_input() => {
                inspecting(self.owner, || self.observer.look(&self.tree, terminal))
            }
            _ => Waits::No,
        }
    }

    fn type_line(&mut self, line: &str) {
        self.ports.type_keys(&[line.as_bytes(), &[ENTER]].concat());
    }

    fn end_input(&mut self) {
        self.ports.type_keys(&[CTRL_D]);
    }

    fn finish(&mut self, capture: &mut Capture) -> io::Result<Exit> {
        let exit = self.parent.finish()?;
        self.ports.drain(capture);
        Ok(exit)
    }
}

/// The user and system time in a kernel's account of a process.
pub fn cpu_time(totals: &libc::rusage) -> Duration {
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    duration(totals.ru_utime) + duration(totals.ru_stime)
}

/// The peak resident size in a kernel's account of a process.
pub fn peak_memory(totals: &libc::rusage) -> u64 {
    (totals.ru_maxrss as u64) << 10
}
