//! Decides from measurements how a run ended.

use std::process::ExitStatus;
use std::time::Duration;

use super::{Ending, Limits, Refusal, Resource, signals};

/// What a process tree has used so far. Sizes and counts are peaks.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Usage {
    pub cpu: Option<Duration>,
    pub memory: Option<u64>,
    /// Writable memory that it has asked for, touched or not, while it had only one thread.
    pub reserved: u64,
    /// Processes and threads.
    pub tasks: u32,
    /// Time spent ready to run, waiting for a processor.
    pub queued: Duration,
    /// Some thread is ready to run now. A wait shows in `queued` only when it is over.
    pub is_ready: bool,
}

impl Usage {
    /// Joins two lower bounds.
    pub fn merge(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            memory: self.memory.max(other.memory),
            reserved: self.reserved.max(other.reserved),
            tasks: self.tasks.max(other.tasks),
            queued: self.queued.max(other.queued),
            is_ready: other.is_ready,
        }
    }

    pub fn passed_limit(&self, limits: &Limits) -> Option<Ending> {
        if self.memory > Some(limits.memory) {
            Some(Ending::MemoryLimit)
        } else {
            (self.cpu > Some(limits.cpu)).then_some(Ending::CpuLimit)
        }
    }
}

/// The main process's status, and the system's own account of the run.
pub struct Exit {
    pub status: ExitStatus,
    pub usage: Usage,
    /// How many processes and threads a failed run had in all, where that is known.
    pub tasks_started: Option<u32>,
    pub refusals: Vec<Refusal>,
}

/// The main thread's stack. It leaves room for the rest, so that an overflow is not a memory limit.
pub fn stack_size(limits: &Limits) -> u64 {
    // The C library reserves this much for every thread too, which a host may refuse if it is huge.
    (limits.memory / 8 * 7).clamp(1 << 20, 1 << 30)
}

/// `interrupted` is the reason for which the run was cut short, if it was.
pub fn decide(interrupted: Option<Ending>, exit: &Exit, usage: &Usage, limits: &Limits) -> Ending {
    let by_itself = || match signals::that_ended(exit.status) {
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(exit.status.code().unwrap_or(-1)),
    };
    // On a crowded machine, word that a program has finished may come after its deadline.
    let has_finished = |ending: &Ending| *ending == Ending::WallLimit && exit.status.success();
    let interrupted = interrupted.filter(|ending| !has_finished(ending));
    match interrupted {
        None | Some(Ending::Stopped | Ending::WallLimit) => {
            usage.passed_limit(limits).or(interrupted).unwrap_or_else(by_itself)
        }
        Some(limit) => limit,
    }
}

/// The stack or the supply of processes, if it seems to have run out.
pub fn exhausted(exit: &Exit, usage: &Usage, limits: &Limits) -> Option<Resource> {
    let stack = stack_size(limits);
    let overflowed = match signals::that_ended(exit.status) {
        Some(signals::SIGSEGV) => usage.memory >= Some(stack / 4 * 3),
        // Rust catches the fault and aborts.
        Some(signals::SIGABRT) => usage.memory >= Some(stack),
        _ => false,
    };
    // A burst up to the limit can be over before the first sample.
    let limit = limits.processes.max(2);
    let burst = exit.tasks_started.is_some_and(|started| started / limit == 1);
    if overflowed {
        Some(Resource::Stack)
    } else {
        (burst || usage.tasks >= limit).then_some(Resource::Processes)
    }
}
