//! Runs one program as a case asks: with its arguments, its files, its limits and its clock.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Grader;
use super::program::BuiltProgram;
use super::sandboxed::{Sandboxed, is_disturbed};
use crate::build::{CaseFiles, Way};
use crate::call::{self, Expectation, REPLY_FILE, REQUEST_FILE};
use crate::case::Case;
use crate::error::Result;
use crate::files::File;
use crate::framework::{MOST_TESTS, TestFiles};
use crate::hash::Fingerprint;
use crate::outcome::{Judgement, Session};
use crate::runner::{Laps, Limits, Request, RunError, RunResult, Streams, VirtualClock};
use crate::suite::Assignment;
use crate::syntax::Outline;

/// What a test framework may take to start and to load the code, beyond one test's limit.
pub const FRAMEWORK_START: Duration = Duration::from_secs(10);

/// One thread's means of running one build. It lasts from case to case.
pub struct ProgramRunner<'a> {
    grader: &'a Grader<'a>,
    assignment: &'a Assignment,
    /// The submission's first build, and the one in use, which is another for some calls.
    pub first: &'a BuiltProgram,
    pub program: &'a BuiltProgram,
    sandboxed: Sandboxed<'a>,
    /// The files that any case of the assignment supplies or expects.
    reserved: BTreeSet<&'a str>,
    /// How to run the program, if not in the first of its ways.
    pub way: Option<Way>,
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
        let reserved = assignment.cases.iter().flat_map(file_names).collect();
        let (way, met) = Default::default();
        let first = program;
        Self { grader, assignment, first, program, sandboxed, reserved, way, may_hurry: true, met }
    }

    /// Takes up the build for this case. Returns what the case gets if there is none.
    pub fn turn_to(&mut self, case: &Case) -> Result<Option<Judgement>> {
        let program = match self.first.if_enough_for(case) {
            Ok(first) if case.needs_program() => {
                first.for_case(self.grader, self.assignment, case)?
            }
            first => first,
        };
        Ok(self.take_up(program.and_then(|program| program.if_enough_for(case))))
    }

    pub fn turn_to_tests(&mut self, tests: &TestFiles) -> Result<Option<Judgement>> {
        Ok(self.take_up(self.first.for_tests(self.grader, self.assignment, tests)?))
    }

    fn take_up(&mut self, built: Result<&'a BuiltProgram, Judgement>) -> Option<Judgement> {
        match built {
            Ok(program) if std::ptr::eq(program, self.program) => {}
            Ok(program) => {
                self.sandboxed = Sandboxed::new(&program.runnable, self.grader.settings.level);
                self.program = program;
            }
            Err(obstacle) => return Some(obstacle),
        }
        None
    }

    /// The ways to run the program on this case, the likeliest first.
    pub fn ways(&self, case: &Case) -> Vec<Way> {
        match case.line() {
            Some(_) => vec![Way::default()],
            None => self.program.runnable.ways(file_names(case).next().is_some()),
        }
    }

    pub fn session<'s>(&'s mut self, case: &'s Case) -> CaseSession<'s, 'a> {
        CaseSession { runner: self, case }
    }
}

fn file_names(case: &Case) -> impl Iterator<Item = &str> {
    let files = case.input.files.iter().chain(&case.input.expected.files);
    files.map(|(name, _)| name.as_str())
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
        let way = self.runner.way.or_else(|| self.runner.ways(self.case).first().copied());
        let files = CaseFiles {
            given: files.chain(hook.map(Ok)).collect::<Result<_>>()?,
            expected: input.expected.files.iter().map(|(name, _)| name.as_str()).collect(),
            reserved: &self.runner.reserved,
        };
        let program = self.runner.program;
        let shell = program.lines.as_ref().map(|lines| &lines.shell).zip(self.case.line());
        let mut place = match shell {
            Some((shell, _)) => shell.place(files),
            None => program.runnable.place(way.unwrap_or_default(), files),
        };
        let mut limits = self.limits();
        if let Some(call) = &input.call {
            let request = File::new(REQUEST_FILE, call.request());
            // Our own two files are not charged to a small limit.
            let reply =
                input.expected.result.as_deref().map_or(call::LARGEST_VALUE, Expectation::room);
            limits.disk += (request.bytes.len() + reply) as u64;
            place.exchange(request, REPLY_FILE);
        }
        let is_expected = |path: &str| place.is_expected(path);
        let mut ours = [hook_variable.as_slice(), place.variable.as_slice()].concat();
        let flags = program.builtin.map(|builtin| builtin.flags(&input.variant));
        let arguments = [input.arguments.clone(), flags.unwrap_or_default()].concat();
        let folder = place.program_folder.as_deref();
        let mut command = program.runnable.command(folder, &limits, &arguments);
        let mut companions = Vec::new();
        if let Some((shell, line)) = shell {
            let (words, variable) = shell.command(line, &command, &input.expected);
            command = words;
            ours.push(variable);
            companions.push(&shell.runnable);
        }
        self.runner.sandboxed.set_companions(companions);
        let clock =
            || VirtualClock { seed: self.seed(attempt), hurries_loops: self.runner.may_hurry };
        let laps = self.case.unit_test().map_or_else(Laps::default, |(run, _)| {
            let tests = if run.listed.is_empty() { MOST_TESTS } else { run.listed.len() };
            // A line for each start and each end, and a few on the run itself.
            Laps {
                count: 3 * tests as u32 + 8,
                start_up: FRAMEWORK_START.mul_f64(self.runner.grader.settings.time_factor),
            }
        });
        let request = Request {
            command: &command,
            environment: &[&ours, &input.environment, variables].concat(),
            limits,
            files: &place.files,
            tree: place.tree.as_ref(),
            collect: if place.expects_files() { Some(&is_expected) } else { None },
            virtual_clock: self.runner.assignment.skip_sleeps.then(clock),
            channel: self.has_harness() || shell.is_some() || laps.count > 0,
            laps,
            // A copy of the program lies in the scratch folder, and a virtual clock is seeded at its start.
            forks: program.runnable.forks
                && shell.is_none()
                && place.program_folder.is_none()
                && !self.runner.assignment.skip_sleeps,
        };
        let run = self.runner.sandboxed.run_command(request, streams);
        let met = &mut self.runner.met;
        met.was_disturbed |= is_disturbed(&run);
        met.was_hurried |= run.as_ref().is_ok_and(|run| run.hurried);
        if let Err(RunError::Start { cause, .. }) = &run {
            met.cannot_start = Some(cause.clone());
        }
        let run = run?;
        Ok(RunResult { files: place.written(&run.files), ..run })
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
