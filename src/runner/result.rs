//! What happened in a run.

use std::time::{Duration, Instant};

use super::signals::SENT_BY_OTHERS;
use crate::error::{Error, Fault};
use crate::files::File;

/// Everything measured and captured in one run.
#[derive(Clone, Debug)]
pub struct RunResult {
    pub ending: Ending,
    /// Empty unless the streams were a batch. Never longer than the output limit.
    pub stdout: Vec<u8>,
    pub stderr: Excerpt,
    /// What a harness wrote to descriptor 3, up to 4 MiB.
    pub channel: Vec<u8>,
    pub files: Vec<File>,
    /// `None` where the system cannot tell.
    pub cpu: Option<Duration>,
    pub wall: Duration,
    /// The peak, in bytes.
    pub memory: Option<u64>,
    /// The most that it asked for, touched or not, as one thread. 0 where the system cannot tell.
    pub reserved: u64,
    /// A limit that refuses rather than kills was reached, which may explain a failure.
    pub exhausted: Option<Resource>,
    /// The program was kept waiting, for a processor or for the grader, for long enough to have caused a wall timeout.
    pub starved: bool,
    /// It waited for a processor over twice as long as it had one.
    pub crowded: bool,
    /// The virtual clock took a loop for a delay and sped up, which may explain a failure.
    pub hurried: bool,
    /// What the sandbox refused, each call once, which may explain a failure.
    pub refusals: Vec<Refusal>,
    pub ended_at: Instant,
}

/// Something that a program asked for, and that the sandbox refused or gave only in part.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Refusal {
    /// Such as `memfd_create`, or `mkdir in /tmp`. It holds no text of the program's.
    pub call: String,
    /// The `namespaces` level would have allowed it.
    pub needs_namespaces: bool,
}

impl RunResult {
    /// The refused calls, for a message.
    pub fn refused_calls(&self) -> String {
        Vec::from_iter(self.refusals.iter().map(|it| format!("`{}`", it.call))).join(", ")
    }
}

/// How a run ended. A limit that was passed comes before the signal or status that followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// The partner at the terminal ended it.
    Stopped,
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

impl Ending {
    /// The signal, if this is how a program ends when a person, a scheduler or a host that is short
    /// of memory ends it. Java and shells turn such a signal into a status.
    pub fn outside_signal(self) -> Option<i32> {
        let signal = match self {
            Self::Signalled(signal) => signal,
            Self::Exited(status) => status.checked_sub(128)?,
            _ => return None,
        };
        SENT_BY_OTHERS.contains(&signal).then_some(signal)
    }
}

/// Something that a program can run out of and live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Processes,
    Disk,
    Stack,
}

/// The start and the end of a stream, up to 64 KiB of each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub head: Vec<u8>,
    /// How many bytes between the two were dropped.
    pub omitted: u64,
    pub tail: Vec<u8>,
}

/// A run that could not be made. It says nothing about the student's work.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RunError {
    /// The program is absent, or is not something that this system can execute.
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: String },
    #[error("the sandbox failed: {0}")]
    Sandbox(String),
}

impl From<std::io::Error> for RunError {
    fn from(error: std::io::Error) -> Self {
        Self::Sandbox(error.to_string())
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        Self::wrap(Fault::Host, error)
    }
}
