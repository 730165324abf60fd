//! The limits that a Unix kernel enforces on each process by itself.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Request, ending, scratch};

const OPEN_FILES: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rlimits {
    cpu_seconds: u64,
    stack: u64,
    file_size: u64,
    tasks: u64,
}

impl Rlimits {
    /// `other_tasks` is how many processes the kernel may count that are not the program's.
    pub fn new(request: &Request, other_tasks: u64) -> Self {
        Self {
            // Only a second line of defence. It counts clock ticks, which on a busy virtual machine
            // run ahead of the time that is measured, so it needs plenty of room.
            cpu_seconds: (2
                * (request.limits.cpu + request.laps.start_up).as_secs().min(u32::MAX.into())
                + 2)
                * (u64::from(request.laps.count) + 1),
            stack: ending::stack_size(&request.limits),
            file_size: scratch::capacity(request),
            tasks: u64::from(request.limits.processes) + other_tasks,
        }
    }

    /// Lowers this process's limits. It is safe to call between fork and exec.
    pub fn apply(&self) -> io::Result<()> {
        self.lower(setrlimit)
    }

    fn lower(&self, set: impl Fn(Resource, Rlimit) -> rustix::io::Result<()>) -> io::Result<()> {
        let lower = |resource, wanted: u64| {
            let value =
                Some(getrlimit(resource).maximum.map_or(wanted, |ceiling| ceiling.min(wanted)));
            set(resource, Rlimit { current: value, maximum: value })
        };
        lower(Resource::Core, 0)?;
        lower(Resource::Cpu, self.cpu_seconds)?;
        lower(Resource::Fsize, self.file_size)?;
        lower(Resource::Nofile, OPEN_FILES)?;
        lower(Resource::Nproc, self.tasks)?;
        // macOS refuses some sizes, and the usual stack is better than no run.
        let _ = lower(Resource::Stack, self.stack);
        Ok(())
    }
}

#[cfg(target_os = "linux")]
impl Rlimits {
    /// For a fork server, whose processes get theirs later. Only the stack must be settled at the start.
    pub fn for_server(self) -> Self {
        Self { cpu_seconds: u64::MAX, file_size: u64::MAX, tasks: u64::MAX, ..self }
    }

    pub fn apply_to(&self, process: rustix::process::Pid) -> io::Result<()> {
        self.lower(|resource, limit| {
            rustix::process::prlimit(Some(process), resource, limit).map(drop)
        })
    }
}
