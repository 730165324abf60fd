//! One program in a sandbox of its own.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::build::Runnable;
use crate::runner::{Level, Request, RunError, RunResult, Sandbox, Streams, View};

pub struct Sandboxed<'a> {
    runnable: &'a Runnable,
    /// What runs with it, or runs it, such as a shell.
    companions: Vec<&'a Runnable>,
    level: Level,
    /// Opened at first use, and again after an error.
    sandbox: Option<Sandbox>,
}

impl<'a> Sandboxed<'a> {
    pub fn new(runnable: &'a Runnable, level: Level) -> Self {
        Self { runnable, companions: Vec::new(), level, sandbox: None }
    }

    pub fn set_companions(&mut self, companions: Vec<&'a Runnable>) {
        let addresses = |all: &[&Runnable]| Vec::from_iter(all.iter().map(|&it| &raw const *it));
        if addresses(&companions) != addresses(&self.companions) {
            (self.companions, self.sandbox) = (companions, None);
        }
    }

    /// Fills in the request's command, and adds to its environment what the program needs.
    pub fn run(
        &mut self,
        arguments: &[String],
        request: Request,
        streams: Streams,
    ) -> Result<RunResult, RunError> {
        let command = &self.runnable.command(None, &request.limits, arguments);
        self.run_command(Request { command, ..request }, streams)
    }

    /// The same for a request that has its command.
    pub fn run_command(
        &mut self,
        request: Request,
        streams: Streams,
    ) -> Result<RunResult, RunError> {
        let environment = &[&self.environment(), request.environment].concat();
        let request = Request { environment, ..request };
        let mut sandbox = match self.sandbox.take() {
            Some(sandbox) => sandbox,
            None => Sandbox::open(self.level, &self.view())?,
        };
        let run = sandbox.run(&request, streams)?;
        self.sandbox = Some(sandbox);
        Ok(run)
    }

    fn all(&self) -> impl Iterator<Item = &Runnable> {
        self.companions.iter().copied().chain([self.runnable])
    }

    fn view(&self) -> View {
        let joined = |part: fn(&View) -> &Vec<PathBuf>| {
            Vec::from_iter(BTreeSet::from_iter(self.all().flat_map(|it| part(&it.view).clone())))
        };
        View { exposed: joined(|view| &view.exposed), masked: joined(|view| &view.masked) }
    }

    /// The `PATH` has everyone's own folders, and then the system's.
    fn environment(&self) -> Vec<(String, String)> {
        let mut variables = Vec::from_iter(self.all().flat_map(|it| it.environment.clone()));
        let paths = variables.iter().filter(|(name, _)| name == "PATH");
        if paths.clone().count() > 1 {
            let mut folders = Vec::from_iter(paths.flat_map(|(_, list)| list.split(':')));
            folders.sort_by_key(|it| ["/usr/local/bin", "/usr/bin", "/bin"].contains(it));
            let path = folders.join(":");
            variables.push(("PATH".into(), path));
        }
        variables
    }
}

/// Whether a run may have been kept waiting, or ended from outside, or failed by a passing want of ours.
pub fn is_disturbed(run: &Result<RunResult, RunError>) -> bool {
    match run {
        Ok(run) => run.starved || run.ending.outside_signal().is_some(),
        Err(error) => matches!(error, RunError::Sandbox(_)),
    }
}
