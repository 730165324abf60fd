//! One program in a sandbox of its own.

use crate::build::Runnable;
use crate::files::File;
use crate::runner::{Level, Limits, Request, RunError, RunResult, Sandbox, Streams, VirtualClock};

/// What one run is given, besides its input.
pub struct Setup<'a> {
    pub arguments: &'a [String],
    pub variables: &'a [(String, String)],
    pub limits: Limits,
    pub files: &'a [File],
    pub collect: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
    pub virtual_clock: Option<VirtualClock>,
    pub channel: bool,
}

impl<'a> Setup<'a> {
    pub fn new(arguments: &'a [String], limits: Limits) -> Self {
        Self {
            arguments,
            variables: &[],
            limits,
            files: &[],
            collect: None,
            virtual_clock: None,
            channel: false,
        }
    }
}

pub struct Stage<'a> {
    runnable: &'a Runnable,
    level: Level,
    /// Opened at first use, and again after a fault.
    sandbox: Option<Sandbox>,
}

impl<'a> Stage<'a> {
    pub fn new(runnable: &'a Runnable, level: Level) -> Self {
        Self { runnable, level, sandbox: None }
    }

    pub fn run(&mut self, setup: &Setup, streams: Streams) -> Result<RunResult, RunError> {
        let request = Request {
            command: &self.runnable.command(&setup.limits, setup.arguments),
            environment: &[&self.runnable.environment, setup.variables].concat(),
            limits: setup.limits,
            files: setup.files,
            collect: setup.collect.map(|collect| collect as &dyn Fn(&str) -> bool),
            virtual_clock: setup.virtual_clock,
            channel: setup.channel,
        };
        let mut sandbox = match self.sandbox.take() {
            Some(sandbox) => sandbox,
            None => Sandbox::open(self.level, &self.runnable.view)?,
        };
        let facts = sandbox.run(&request, streams)?;
        self.sandbox = Some(sandbox);
        Ok(facts)
    }
}
