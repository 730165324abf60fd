//! One program in a sandbox of its own.

use crate::build::Runnable;
use crate::runner::{Level, Request, RunError, RunResult, Sandbox, Streams};

pub struct Sandboxed<'a> {
    runnable: &'a Runnable,
    level: Level,
    /// Opened at first use, and again after an error.
    sandbox: Option<Sandbox>,
}

impl<'a> Sandboxed<'a> {
    pub fn new(runnable: &'a Runnable, level: Level) -> Self {
        Self { runnable, level, sandbox: None }
    }

    /// Fills in the request's command, and adds to its environment what the program needs.
    pub fn run(
        &mut self,
        arguments: &[String],
        request: Request,
        streams: Streams,
    ) -> Result<RunResult, RunError> {
        self.run_from(None, arguments, request, streams)
    }

    /// `folder` leads from the working folder to a copy of the program, if that is the one to run.
    pub fn run_from(
        &mut self,
        folder: Option<&str>,
        arguments: &[String],
        request: Request,
        streams: Streams,
    ) -> Result<RunResult, RunError> {
        let request = Request {
            command: &self.runnable.command(folder, &request.limits, arguments),
            environment: &[&self.runnable.environment, request.environment].concat(),
            ..request
        };
        let mut sandbox = match self.sandbox.take() {
            Some(sandbox) => sandbox,
            None => Sandbox::open(self.level, &self.runnable.view)?,
        };
        let run = sandbox.run(&request, streams)?;
        self.sandbox = Some(sandbox);
        Ok(run)
    }
}

/// Whether a run may have been kept waiting, or ended from outside, or failed by a passing want of ours.
pub fn is_disturbed(run: &Result<RunResult, RunError>) -> bool {
    match run {
        Ok(run) => run.starved || run.ending.outside_signal().is_some(),
        Err(error) => matches!(error, RunError::Sandbox(_)),
    }
}
