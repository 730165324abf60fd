//! Runs one program as a case asks: with its arguments, its files, its limits and its clock.

use super::Grader;
use super::program::BuiltProgram;
use super::sandboxed::{Sandboxed, is_disturbed};
use crate::case::Case;
use crate::error::Result;
use crate::files::File;
use crate::hash::Fingerprint;
use crate::outcome::Session;
use crate::runner::{Limits, Request, RunError, RunResult, Streams, VirtualClock};
use crate::suite::Assignment;
use crate::syntax::Outline;

/// One thread's means of running one build. It lasts from case to case.
pub struct ProgramRunner<'a> {
    grader: &'a Grader<'a>,
    assignment: &'a Assignment,
    pub program: &'a BuiltProgram,
    sandboxed: Sandboxed<'a>,
    /// The virtual clock may shorten loops.
    pub may_hurry: bool,
    /// What some run met, since this was last cleared.
    pub met: Incidents,
}

#[derive(Default)]
pub struct Incidents {
    pub was_disturbed: bool,
    pub was_hurried: bool,
    /// Why the program did not start.
    pub cannot_start: Option<String>,
}

impl<'a> ProgramRunner<'a> {
    pub fn new(grader: &'a Grader, assignment: &'a Assignment, program: &'a BuiltProgram) -> Self {
        let sandboxed = Sandboxed::new(&program.runnable, grader.settings.level);
        Self { grader, assignment, program, sandboxed, may_hurry: true, met: Incidents::default() }
    }

    pub fn session<'s>(&'s mut self, case: &'s Case) -> CaseSession<'s, 'a> {
        CaseSession { runner: self, case }
    }
}

pub struct CaseSession<'s, 'a> {
    runner: &'s mut ProgramRunner<'a>,
    case: &'s Case,
}

impl Session for CaseSession<'_, '_> {
    fn limits(&self) -> Limits {
        let ProgramRunner { grader, assignment, program, .. } = &*self.runner;
        let Case { limits, time_factors, .. } = self.case;
        let by_command = || assignment.languages.that_runs(program.runnable.program());
        let language = program.language.as_deref().or_else(by_command);
        let factor = language.and_then(|language| time_factors.get(language)).unwrap_or(&1.0);
        let factor = factor * grader.settings.time_factor;
        Limits { cpu: limits.cpu.mul_f64(factor), wall: limits.wall.mul_f64(factor), ..*limits }
    }

    fn run(
        &mut self,
        attempt: u32,
        variables: &[(String, String)],
        streams: Streams,
    ) -> Result<RunResult> {
        let input = &self.case.input;
        let files = input
            .files
            .iter()
            .map(|(path, data)| Ok(File::new(path, input.read_file(path, data)?)));
        let (hook, hook_variable) = self.case.driver.prompt_hook(input).unzip();
        let is_expected = |path: &str| input.expected.files.iter().any(|(name, _)| name == path);
        let clock =
            || VirtualClock { seed: self.seed(attempt), hurries_loops: self.runner.may_hurry };
        let request = Request {
            command: &[],
            environment: &[hook_variable.as_slice(), &input.environment, variables].concat(),
            limits: self.limits(),
            files: &files.chain(hook.map(Ok)).collect::<Result<Vec<_>>>()?,
            collect: if input.expected.files.is_empty() { None } else { Some(&is_expected) },
            virtual_clock: self.runner.assignment.skip_sleeps.then(clock),
            channel: self.has_harness(),
        };
        let run = self.runner.sandboxed.run(&input.arguments, request, streams);
        let met = &mut self.runner.met;
        met.was_disturbed |= is_disturbed(&run);
        met.was_hurried |= run.as_ref().is_ok_and(|run| run.hurried);
        if let Err(RunError::Start { cause, .. }) = &run {
            met.cannot_start = Some(cause.clone());
        }
        Ok(run?)
    }

    fn seed(&self, attempt: u32) -> u64 {
        let seed = self.runner.grader.settings.seed.to_string();
        Fingerprint::of([&seed, &self.case.name, &attempt.to_string()]).to_seed()
    }

    fn has_harness(&self) -> bool {
        self.runner.program.notes.has_harness
    }

    fn source(&self) -> Option<&Outline> {
        self.runner.program.outline.as_ref()
    }
}
