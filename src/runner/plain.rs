//! The `none` level: an ordinary child process, in a fresh folder and a clean environment.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::scratch::{self, HostFolder};
use super::watch::{Folder, watch};
use super::{Request, RunError, RunResult, Streams, View, environment, host};

/// How long a killed process may take to go.
pub const KILL_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Plain {
    host_folder: HostFolder,
    launcher: host::Launcher,
}

impl Plain {
    pub fn open(view: &View) -> io::Result<Self> {
        let host_folder = HostFolder::create()?;
        let launcher = host::Launcher::new(view, &host_folder.scratch())?;
        Ok(Self { host_folder, launcher })
    }

    pub fn run(&mut self, request: &Request, streams: Streams) -> Result<RunResult, RunError> {
        let folder = self.host_folder.reset_scratch(request.files, self.launcher.owner())?;
        scratch::arrange(&folder, request, self.launcher.owner())?;
        let start = request.working_folder(&folder);
        let on_terminal = matches!(streams, Streams::Terminal(_));
        let mut command = Command::new(start.join(request.program()?));
        command.args(&request.command[1..]).current_dir(&start).env_clear();
        let clock_folder = self.host_folder.clock_folder();
        command.envs(environment::variables(request, &folder, &clock_folder, on_terminal));

        let launched = Instant::now();
        let (mut program, partner) = self.launcher.start(command, request, streams)?;
        let result =
            watch(&mut program, request, partner, &Folder { path: &folder, mount: None }, launched);
        // Should this fail, the next run will say so.
        let _ = scratch::empty(&folder);
        Ok(result?)
    }
}

/// Kills a child if it still runs, and waits for it, but not for ever.
pub fn reap(child: &mut Child) -> io::Result<ExitStatus> {
    let _ = child.kill();
    let status = child.wait_timeout(KILL_TIMEOUT)?;
    status.ok_or_else(|| io::Error::other("a killed process did not end"))
}
