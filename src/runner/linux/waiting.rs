//! Tells whether a program on a terminal waits for input.

use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use super::procfs::Procfs;
use super::terminal::Terminal;
use super::tree::{Thread, Tree};
use crate::runner::watch::Waits;

/// A program that wakes at least this often, and prints nothing, may be checking for a key.
const LONGEST_NAP: Duration = Duration::from_millis(300);
const MOST_DESCRIPTORS: u64 = 64;

/// What earlier looks have seen.
#[derive(Default)]
pub struct Observer {
    turns: u64,
    empty_reads: (u64, u64),
    last_stirred: Option<Instant>,
    busy_looks: u32,
}

impl Observer {
    pub fn look(&mut self, tree: &Tree, terminal: &Terminal) -> Waits {
        if terminal.has_unread_input() {
            return Waits::No;
        }
        let threads = tree.threads();
        if threads.iter().any(|thread| thread.status.busy) {
            // One that sleeps briefly is now and then caught awake.
            self.busy_looks += 1;
            let polls = self.read_nothing(&tree.procfs, &threads)
                || self.busy_looks < 4 && self.ran_recently();
            return if polls { Waits::Perhaps } else { Waits::No };
        }
        self.busy_looks = 0;
        if terminal.has_blocked_reader() {
            return Waits::Yes;
        }
        let inspect = |thread| Call { procfs: &tree.procfs, thread, terminal }.waits();
        let waits = threads.iter().map(inspect).max().unwrap_or(Waits::No);
        let is_polling = self.sleeps_briefly(&tree.procfs, &threads);
        waits.max(if is_polling { Waits::Perhaps } else { Waits::No })
    }

    fn sleeps_briefly(&mut self, procfs: &Procfs, threads: &[Thread]) -> bool {
        // A runtime gives its housekeeping threads, which always nap, names of their own.
        let turns = (threads.chunk_by(|a, b| a.process == b.process))
            .flat_map(|all| all.iter().filter(|thread| thread.status.name == all[0].status.name))
            .filter_map(|thread| Some(procfs.schedule(&thread.path)?.turns))
            .sum();
        if std::mem::replace(&mut self.turns, turns) != turns {
            self.last_stirred = Some(Instant::now());
        }
        self.ran_recently()
    }

    fn ran_recently(&self) -> bool {
        self.last_stirred.is_some_and(|then| then.elapsed() < LONGEST_NAP)
    }

    /// Whether it has called `read` since the last look and got nothing.
    fn read_nothing(&mut self, procfs: &Procfs, threads: &[Thread]) -> bool {
        let total = |label| {
            let figure = |thread: &Thread| procfs.figure(&format!("{}/io", thread.path), label);
            threads.iter().filter(|thread| thread.status.busy).filter_map(figure).sum()
        };
        let now = (total("syscr:"), total("rchar:"));
        let (calls, bytes) = std::mem::replace(&mut self.empty_reads, now);
        now.0 > calls && now.1 == bytes
    }
}

/// The system call in which a thread sleeps.
struct Call<'a> {
    procfs: &'a Procfs,
    thread: &'a Thread,
    terminal: &'a Terminal,
}

impl Call<'_> {
    fn waits(&self) -> Waits {
        // Some security modules do not let us see the call.
        let Some(text) = self.procfs.text(&self.path("syscall")) else { return Waits::Perhaps };
        let mut words = text.split_whitespace();
        let number = words.next().and_then(|word| word.parse::<libc::c_long>().ok());
        let arguments: Vec<u64> =
            words.filter_map(|word| u64::from_str_radix(word.get(2..)?, 16).ok()).collect();
        let (Some(number), &[first, second, third, fourth, fifth, ..]) = (number, &arguments[..])
        else {
            return Waits::No;
        };
        let is_negative = |milliseconds: u64| (milliseconds as i32) < 0;
        let (on_terminal, for_ever) = match number {
            libc::SYS_read | libc::SYS_readv => (self.is_terminal(first), true),
            libc::SYS_ppoll => (self.polls(first, second), third == 0),
            libc::SYS_pselect6 => (self.selects(first, second), fifth == 0),
            libc::SYS_epoll_pwait => (self.epolls(first), is_negative(fourth)),
            libc::SYS_epoll_pwait2 => (self.epolls(first), fourth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (self.polls(first, second), is_negative(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (self.selects(first, second), fifth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.epolls(first), is_negative(fourth)),
            _ => (false, false),
        };
        match (on_terminal, for_ever) {
            (true, true) => Waits::Yes,
            (true, false) => Waits::Perhaps,
            (false, _) => Waits::No,
        }
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.thread.path)
    }

    fn is_terminal(&self, descriptor: u64) -> bool {
        let devices = [self.terminal.identity.st_rdev, rustix::fs::makedev(5, 0)];
        let file = self.procfs.stat(&self.path(&format!("fd/{descriptor}")));
        file.is_some_and(|file| devices.contains(&file.st_rdev))
    }

    fn memory<const SIZE: usize>(&self, address: u64) -> Option<[u8; SIZE]> {
        let mut bytes = [0; SIZE];
        self.procfs.file(&self.path("mem"))?.read_exact_at(&mut bytes, address).ok()?;
        Some(bytes)
    }

    fn polls(&self, list: u64, length: u64) -> bool {
        (0..length.min(MOST_DESCRIPTORS))
            .map_while(|index| self.memory(list.checked_add(index * 8)?))
            .any(|[a, b, c, d, low, high]| {
                i16::from_ne_bytes([low, high]) & libc::POLLIN != 0
                    && self.is_terminal(u32::from_ne_bytes([a, b, c, d]).into())
            })
    }

    fn selects(&self, count: u64, read_set: u64) -> bool {
        let set = self.memory(read_set).map_or(0, u64::from_ne_bytes);
        (0..count.min(MOST_DESCRIPTORS)).any(|bit| set >> bit & 1 == 1 && self.is_terminal(bit))
    }

    fn epolls(&self, instance: u64) -> bool {
        let watches_terminal = |line: &str| {
            let mut words = line.strip_prefix("tfd:")?.split_whitespace();
            let descriptor = words.next()?.parse().ok()?;
            let events = i32::from_str_radix(words.nth(1)?, 16).unwrap_or(libc::EPOLLIN);
            Some(events & libc::EPOLLIN != 0 && self.is_terminal(descriptor))
        };
        let listing = self.procfs.text(&self.path(&format!("fdinfo/{instance}")));
        listing.is_some_and(|text| text.lines().any(|line| watches_terminal(line) == Some(true)))
    }
}
