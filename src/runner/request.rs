//! What to run, what it may see, and how much it may use.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{RunError, VirtualClock};
use crate::files::File;

/// The files of the host that concern one program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// Readable and executable at their own paths, beside the system: the toolchain and the program.
    pub exposed: Vec<PathBuf>,
    /// Out of reach even where they lie under the system or an exposed folder.
    pub masked: Vec<PathBuf>,
}

/// What one run may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Summed over every process and thread.
    pub cpu: Duration,
    pub wall: Duration,
    /// Resident bytes of the whole process tree.
    pub memory: u64,
    /// Bytes written to stdout and stderr together.
    pub output: u64,
    /// Processes and threads at one time.
    pub processes: u32,
    /// Bytes written to the scratch folder and the temporary folders.
    pub disk: u64,
}

/// One run of one program, in a fresh scratch folder.
pub struct Request<'a> {
    /// The program, by its absolute path or relative to the working folder, and its arguments.
    pub command: &'a [OsString],
    /// Set on top of a minimal `PATH`, `HOME`, `TMPDIR`, `LANG` and `TERM`.
    pub environment: &'a [(String, String)],
    pub limits: Limits,
    /// What the scratch folder holds at the start.
    pub files: &'a [File],
    pub tree: Option<&'a FolderTree>,
    /// Chooses, by path, the regular files to bring back from the scratch folder.
    pub collect: Option<&'a dyn Fn(&str) -> bool>,
    /// Skips sleeps, and makes random numbers repeat.
    pub virtual_clock: Option<VirtualClock>,
    /// Opens descriptor 3, on which a harness reports.
    pub channel: bool,
    pub laps: Laps,
    /// The program can fork a process for each run, when it is started with `--serve`.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "it takes a pid namespace"))]
    pub forks: bool,
}

/// Lets a program that runs several tests give each the whole time limit, by a line on its channel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Laps {
    /// How many lines count.
    pub count: u32,
    /// The time that it has besides, until its first line.
    pub start_up: Duration,
}

/// What a scratch folder holds besides files. Its paths are relative, and none lies under a link.
#[derive(Debug, Default)]
pub struct FolderTree {
    /// The working folder, with its last `/`. It is one of the `folders`, or empty.
    pub start: String,
    pub folders: Vec<String>,
    /// Symbolic links, and their targets.
    pub links: Vec<(String, PathBuf)>,
}

impl Request<'_> {
    pub(super) fn working_folder(&self, scratch: &Path) -> PathBuf {
        let start = self.tree.map(|tree| tree.start.trim_end_matches('/'));
        start.filter(|start| !start.is_empty()).map_or(scratch.into(), |start| scratch.join(start))
    }

    pub(super) fn program(&self) -> Result<&OsString, RunError> {
        self.command.first().ok_or_else(|| RunError::Sandbox("the command is empty".into()))
    }

    /// Tells a program that cannot be executed from a host that is short of something.
    pub(super) fn cannot_start(&self, error: &io::Error) -> RunError {
        use io::ErrorKind::{OutOfMemory, WouldBlock};
        match self.program() {
            Ok(program) if !matches!(error.kind(), OutOfMemory | WouldBlock) => {
                RunError::Start { program: program.display().to_string(), cause: error.to_string() }
            }
            _ => RunError::Sandbox(format!("cannot start a process: {error}")),
        }
    }
}

/// How a program's stdin and stdout are connected.
pub enum Streams<'a> {
    /// This input, then the end of input. Stdout comes back in the result.
    Batch(&'a [u8]),
    /// A terminal. Stdout, with the echo of what was typed, goes to the partner alone.
    Terminal(&'a mut dyn Partner),
    /// Pipes whose other ends belong to another run.
    Joined { stdin: PipeReader, stdout: PipeWriter },
}

/// The terminal's size. It is large so that a big drawing neither wraps nor scrolls.
pub const TERMINAL_ROWS: u16 = 200;
pub const TERMINAL_COLUMNS: u16 = 320;

/// The person at the terminal.
pub trait Partner {
    /// Takes the next piece of output.
    fn hear(&mut self, output: &[u8]) -> Heard;
    /// Whether stderr is to be the terminal too, where there is a real one.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has a real one"))]
    fn shows_stderr(&self) -> bool;
    /// Takes a piece of stderr that did not go to the terminal. Python's prompts come this way.
    fn overhear(&mut self, output: &[u8]);
    /// Called when the program waits for input, and all that it printed has been heard.
    fn answer(&mut self) -> Answer;
}

/// What a piece of output amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heard {
    Nothing,
    /// The work is moving, so the time spent asleep so far is not held against the wall limit.
    Progress,
    /// There is no need to run on.
    Enough,
}

/// What to do about a program that waits for input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Types this, then Enter.
    Line(String),
    /// Types Ctrl-D.
    EndOfInput,
    /// Ends the run.
    Stop,
}
