//! Measures all the processes of a run, by sampling `/proc`.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpgid, kill_process_group};

use super::ipc;
use super::procfs::{Procfs, Status};
use super::wire::Earlier;
use crate::runner::ending::Usage;

/// Which of the processes in a `/proc` belong to the run.
#[derive(Clone, Copy)]
pub enum Members {
    /// All of a pid namespace but its init and any fork server.
    After(Earlier),
    Session(i32),
}

pub struct Thread {
    pub process: i32,
    pub id: i32,
    /// Its folder in `/proc`.
    pub path: String,
    pub status: Status,
}

pub struct Tree {
    pub procfs: Procfs,
    /// Those of the run's own IPC namespace, if it has one.
    pub ipc_tables: Vec<std::fs::File>,
    members: Members,
    usage: Usage,
    /// The CPU time of each process when it was last seen.
    cpu_seen: HashMap<i32, Duration>,
    cpu_of_departed: Duration,
    queued_seen: HashMap<i32, Duration>,
    last_shared_memory: u64,
}

impl Tree {
    pub fn new(procfs: Procfs, members: Members) -> Self {
        Self {
            procfs,
            ipc_tables: Vec::new(),
            members,
            usage: Usage::default(),
            cpu_seen: HashMap::new(),
            cpu_of_departed: Duration::ZERO,
            queued_seen: HashMap::new(),
            last_shared_memory: 0,
        }
    }

    /// Every thread, those of one process together.
    pub fn threads(&self) -> Vec<Thread> {
        let belongs = |&process: &i32| match self.members {
            Members::After(earlier) => process > earlier.last_own,
            Members::Session(session) => session_of(process) == Some(session),
        };
        let mut threads = Vec::new();
        for process in self.procfs.ids(".").into_iter().filter(belongs) {
            for id in self.procfs.ids(&format!("{process}/task")) {
                let path = format!("{process}/task/{id}");
                let status = self.procfs.status(&path);
                threads.extend(status.map(|status| Thread { process, id, path, status }));
            }
        }
        threads
    }

    pub fn sample(&mut self, memory_limit: u64) -> Usage {
        let threads = self.threads();
        // One thread stands for each process. It must be a live one, which the first need not be.
        let processes: Vec<&Thread> = (threads.chunk_by(|a, b| a.process == b.process))
            .filter_map(|threads| threads.iter().max_by_key(|thread| thread.status.resident))
            .collect();
        let now = Usage {
            cpu: Some(self.cpu(&processes)),
            memory: Some(self.memory(&processes, memory_limit)).filter(|&bytes| bytes > 0),
            reserved: self.reserved(&threads).unwrap_or(0),
            tasks: u32::try_from(threads.len()).unwrap_or(u32::MAX),
            queued: self.usage.queued + self.newly_queued(&threads),
            is_ready: threads.is_empty() || threads.iter().any(|thread| thread.status.busy),
        };
        self.usage = self.usage.merge(now);
        self.usage
    }

    /// Threads and virtual machines reserve far more than they need, so only a lone thread's counts.
    fn reserved(&self, threads: &[Thread]) -> Option<u64> {
        let ([only], 1) = (threads, self.usage.tasks) else { return None };
        Some(self.procfs.figure(&format!("{}/status", only.path), "VmData:")? << 10)
    }

    /// The greater of two counts: the kernel's misses children that nobody waits for, and ours
    /// misses those that come and go between samples.
    fn cpu(&mut self, processes: &[&Thread]) -> Duration {
        let mut waited_for = match self.members {
            Members::After(earlier) => self
                .procfs
                .status("1")
                .map(|init| init.children_cpu.saturating_sub(earlier.cpu))
                .unwrap_or_default(),
            Members::Session(_) => Duration::ZERO,
        };
        let mut seen = HashMap::new();
        for &&Thread { process, .. } in processes {
            let Some(status) = self.procfs.status(&process.to_string()) else { continue };
            waited_for += status.children_cpu;
            self.cpu_seen.remove(&process);
            seen.insert(process, status.cpu);
        }
        self.cpu_of_departed += self.cpu_seen.values().sum::<Duration>();
        self.cpu_seen = seen;
        self.cpu_seen.values().sum::<Duration>() + waited_for.max(self.cpu_of_departed)
    }

    fn memory(&mut self, processes: &[&Thread], limit: u64) -> u64 {
        let sizes = || processes.iter().map(|process| process.status.resident);
        let largest = sizes().max().unwrap_or(0);
        let sum: u64 = sizes().sum();
        // Far from the limit, as with a compiler under its small driver, the largest is near enough.
        let is_near_enough = sum <= limit / 2 && sum - largest <= largest / 4;
        let in_ipc = ipc::memory(&self.ipc_tables);
        if in_ipc == 0 && (processes.len() < 2 || is_near_enough || Some(sum) <= self.usage.memory)
        {
            self.last_shared_memory = 0;
            return largest;
        }
        // Proportional sizes count a page that forks share once, but are slow to get.
        let share = |process: &&Thread| {
            let kibibytes = self.procfs.figure(&format!("{}/smaps_rollup", process.path), "Pss:");
            let resident = || Some(self.procfs.status(&process.path)?.resident);
            let size = kibibytes.map(|size| size << 10).or_else(resident).unwrap_or(0);
            let maps = (in_ipc > 0).then(|| self.procfs.text(&format!("{}/smaps", process.path)));
            size.saturating_sub(maps.flatten().map_or(0, |maps| ipc::attached(&maps)))
        };
        let total = in_ipc + processes.iter().map(share).sum::<u64>();
        // A child between vfork and exec shows its parent's memory, so a total must be seen twice.
        largest.max(std::mem::replace(&mut self.last_shared_memory, total).min(total))
    }

    /// The longest that any thread has waited for a processor since the last sample.
    fn newly_queued(&mut self, threads: &[Thread]) -> Duration {
        let queued =
            |thread: &Thread| Some((thread.id, self.procfs.schedule(&thread.path)?.queued));
        let seen = threads.iter().filter_map(queued).collect();
        let before = std::mem::replace(&mut self.queued_seen, seen);
        let earlier = |id| before.get(id).copied().unwrap_or_default();
        let waits = self.queued_seen.iter().map(|(id, now)| now.saturating_sub(earlier(id)));
        waits.max().unwrap_or_default()
    }
}

/// `None` if there is no such process or thread.
pub fn session_of(task: i32) -> Option<i32> {
    // SAFETY: it takes a number only. The safe wrapper panics on a kernel thread.
    Some(unsafe { libc::getsid(task) }).filter(|&session| session >= 0)
}

/// Kills each of a session's process groups whole, so that no fork slips through.
pub fn kill_session(session: Pid) {
    let processes = Procfs::open().map(|procfs| procfs.ids(".")).unwrap_or_default();
    let belongs = |&process: &i32| session_of(process) == Some(session.as_raw_pid());
    let members = processes.into_iter().filter(belongs).filter_map(Pid::from_raw);
    for group in members.flat_map(|member| getpgid(Some(member))).chain([session]) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}
