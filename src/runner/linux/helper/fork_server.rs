//! An interpreter that is started once, and forks a new process for each run.
//!
//! It is confined as a program is, and loads none of the program's code itself. Each run gets new
//! temporary folders, and the policy keeps a run from reaching into the server. The server is dropped
//! after a run that started another process or thread, or used IPC or the network.

use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::spawn::{Stack, Started};
use super::{Helper, supervise};
use crate::runner::linux::wire::{Context, Job, Wire};

/// It is the first child of its namespace's init.
pub const SERVER_PID: u32 = 2;
/// Goes after the command of a program that is to serve.
const FLAG: &std::ffi::CStr = c"--serve";
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub struct ForkServer {
    pub process: Pid,
    /// A request is the start pipe and the streams. The answer is one byte, once the new process is init's child.
    socket: Wire,
    /// Its processes can run only what it was started for.
    job: Job,
}

/// A new process, which waits to be told its working folder.
pub struct Forked(PipeWriter);

impl Helper<'_> {
    /// The scratch folder must be empty, so that the interpreter can load nothing from it.
    pub(super) fn start_server(
        &self,
        stack: &mut Stack,
        job: &Job,
    ) -> io::Result<Option<ForkServer>> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(LONGEST_WAIT))?;
        // The interpreter's stream objects remember whether they can seek, which a case's pipes cannot.
        let nowhere = || UnixStream::pair().map(|(end, _)| OwnedFd::from(end));
        let serving = as_server(job);
        let streams = vec![theirs.into(), nowhere()?, nowhere()?];
        Ok(
            match self
                .start(stack, &serving, streams, || Ok(rustix::process::setpgid(None, None)?))?
            {
                Started::Running(process) => {
                    Some(ForkServer { process, socket: Wire(ours), job: serving })
                }
                Started::NotExecutable { .. } => None,
            },
        )
    }
}

/// The job, less all that may differ between the runs of one server.
fn as_server(job: &Job) -> Job {
    let command = job.command.iter().cloned().chain([FLAG.into()]).collect();
    let (rlimits, working_folder) = (job.rlimits.for_server(), c".".into());
    Job { command, rlimits, working_folder, capacity: 0, awaits_files: false, ..job.clone() }
}

impl ForkServer {
    pub fn can_serve(&self, job: &Job) -> bool {
        as_server(job) == self.job
    }

    /// Asks for a process with these streams.
    pub fn request(&self, streams: &[OwnedFd]) -> io::Result<Forked> {
        let (waiting, start) = io::pipe()?;
        // The last run may have stopped it.
        kill_process(self.process, Signal::CONT)?;
        let descriptors = [waiting.as_fd()].into_iter().chain(streams.iter().map(AsFd::as_fd));
        self.socket.send(&(), &Vec::from_iter(descriptors))?;
        Ok(Forked(start))
    }

    /// Waits for the process that was asked for. Nothing else in the namespace can have made one since.
    pub fn await_process(&self) -> Option<Pid> {
        (&self.socket.0).read_exact(&mut [0]).ok()?;
        supervise::last_pid()
    }
}

impl Forked {
    pub fn start(mut self, process: Pid, job: &Job) -> io::Result<Started> {
        job.rlimits.apply_to(process).to("set limits")?;
        self.0.write_all(job.working_folder.as_bytes()).map(|()| Started::Running(process))
    }
}
