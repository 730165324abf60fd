//! Runs one case, and has it judged.

use std::borrow::Cow;
use std::sync::PoisonError;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Entrant, Grader, sudoku};
use crate::judge::{self, Judgement};
use crate::report::Usage;
use crate::runner::{Ending, Facts, Fault, File, Limits, Request, Sandbox, Streams};
use crate::suite::{Assignment, Case, Data, Judge};
use crate::text;

/// Programs that skip sleeps start in the two years from this second, which end before 2038.
const VIRTUAL_EPOCH: u64 = 2_060_000_000;
const VIRTUAL_SPAN: u64 = 60_000_000;

/// What came of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub judgement: Judgement,
    pub usage: Usage,
}

impl From<Judgement> for Outcome {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, usage: Usage::default() }
    }
}

/// Why a case has no facts to judge.
pub enum Trouble {
    Runner(Fault),
    Suite(String),
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Runner(fault)
    }
}

impl From<String> for Trouble {
    fn from(why: String) -> Self {
        Self::Suite(why)
    }
}

impl std::fmt::Display for Trouble {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Runner(fault) => fault.fmt(formatter),
            Self::Suite(why) => why.fmt(formatter),
        }
    }
}

/// One thread's means of running one program.
pub struct Bench<'a> {
    grader: &'a Grader<'a>,
    assignment: &'a Assignment,
    pub entrant: &'a Entrant,
    sandbox: Option<Sandbox>,
    /// Some run of the present case timed out for want of a processor.
    was_starved: bool,
}

impl<'a> Bench<'a> {
    pub fn new(grader: &'a Grader, assignment: &'a Assignment, entrant: &'a Entrant) -> Self {
        Self { grader, assignment, entrant, sandbox: None, was_starved: false }
    }

    /// Runs and judges a case, again and alone if the machine's load may have decided it.
    pub fn settle(&mut self, case: &Case) -> Outcome {
        let machine = &self.grader.machine;
        let share = machine.read().unwrap_or_else(PoisonError::into_inner);
        self.was_starved = false;
        let mut tried = self.try_case(case);
        drop(share);
        if self.was_starved || matches!(tried, Err(Trouble::Runner(Fault::Sandbox(_)))) {
            let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
            tried = self.try_case(case);
        }
        tried.unwrap_or_else(|trouble| match trouble {
            Trouble::Runner(Fault::Start { cause, .. }) if self.entrant.language.is_none() => {
                foreign_executable(&cause).into()
            }
            trouble => Judgement::error(trouble).into(),
        })
    }

    fn try_case(&mut self, case: &Case) -> Result<Outcome, Trouble> {
        let input = read(case, &case.stdin)?;
        let (mut judgement, facts) = match &*case.judge {
            Judge::Sudoku(judge) => sudoku::try_case(self, case, judge, &input)?,
            _ => {
                let facts = self.run(case, &[], 0, Streams::Batch(&input))?;
                (self.judge(case, &input, &facts)?, facts)
            }
        };
        if !judgement.is_passed() {
            if self.entrant.language.is_none() && judge::lacks_library(&facts) {
                judgement = foreign_executable("it needs a library that is not installed");
            }
            judge::add_context(&mut judgement, case, &input, &facts);
        }
        Ok(Outcome { judgement, usage: Usage::of(&facts, &self.limits(case)) })
    }

    /// What the program prints when it is given a case's input all at once.
    pub fn output(&mut self, case: &Case) -> Result<Vec<u8>, String> {
        let facts = self.run(case, &[], 0, Streams::Batch(&read(case, &case.stdin)?));
        facts.map(|facts| facts.stdout).map_err(|trouble| trouble.to_string())
    }

    fn judge(&self, case: &Case, input: &[u8], facts: &Facts) -> Result<Judgement, String> {
        let early = judge::harness_report(facts)
            .or_else(|| judge::failure(facts, &self.limits(case), case.exit_code));
        if let Some(mut judgement) = early {
            judgement.evidence.printed = judge::shown(&facts.stdout);
            return Ok(judgement);
        }
        let expected = case.stdout.data().map(|data| read(case, data)).transpose()?;
        let mut judgements =
            vec![judge::output(&case.judge, input, expected.as_deref(), &facts.stdout)];
        if let Some(expected) = &case.stderr {
            let printed = [&facts.stderr.head[..], &facts.stderr.tail].concat();
            judgements.push(judge::side_output(
                &case.judge,
                "stderr",
                "wrong-stderr",
                &read(case, expected)?,
                &printed,
            ));
        }
        for (name, expected) in &case.expected_files {
            judgements.push(match facts.files.iter().find(|file| file.path == *name) {
                Some(file) => judge::side_output(
                    &case.judge,
                    name,
                    "wrong-file",
                    &read(case, expected)?,
                    &file.bytes,
                ),
                None => Judgement::wrong(
                    "missing-file",
                    format!("The program did not write the file {name}."),
                ),
            });
        }
        Ok(judgements
            .into_iter()
            .find(|judgement| !judgement.is_passed())
            .unwrap_or_else(Judgement::passed))
    }

    pub fn limits(&self, case: &Case) -> Limits {
        let by_command = || self.assignment.languages.that_runs(self.entrant.runnable.program());
        let language = self.entrant.language.as_deref().or_else(by_command);
        let factor = language.and_then(|language| case.time_factors.get(language)).unwrap_or(&1.0);
        let factor = factor * self.grader.settings.time_factor;
        Limits {
            cpu: case.limits.cpu.mul_f64(factor),
            wall: case.limits.wall.mul_f64(factor),
            ..case.limits
        }
    }

    /// A number that depends on the seed, the case and the attempt alone.
    pub fn draw(&self, case: &Case, attempt: u32) -> u64 {
        crate::seeds::derive(&[
            &self.grader.settings.seed.to_string(),
            &case.name,
            &attempt.to_string(),
        ])
    }

    /// One run of a case. Each `attempt` starts at its own time by a virtual clock.
    pub fn run(
        &mut self,
        case: &Case,
        variables: &[(String, String)],
        attempt: u32,
        streams: Streams,
    ) -> Result<Facts, Trouble> {
        let runnable = &self.entrant.runnable;
        let limits = self.limits(case);
        let files = case.files.iter().map(|(path, data)| {
            Ok(File {
                path: path.clone(),
                bytes: read(case, data)?.into_owned(),
                executable: false,
            })
        });
        let is_expected = |path: &str| case.expected_files.iter().any(|(name, _)| name == path);
        let request = Request {
            command: &runnable.command(&limits, &case.arguments),
            environment: &[&runnable.environment[..], &case.environment, variables].concat(),
            limits,
            files: &files.collect::<Result<Vec<_>, String>>()?,
            collect: if case.expected_files.is_empty() { None } else { Some(&is_expected) },
            virtual_clock: self
                .assignment
                .skip_sleeps
                .then(|| clock_offset(self.draw(case, attempt))),
            channel: self.entrant.notes.has_harness,
        };
        let mut sandbox = match self.sandbox.take() {
            Some(sandbox) => sandbox,
            None => Sandbox::open(self.grader.settings.level, &runnable.view)?,
        };
        let facts = sandbox.run(&request, streams)?;
        self.sandbox = Some(sandbox);
        self.was_starved |= facts.starved && facts.ending == Ending::WallLimit;
        Ok(facts)
    }
}

/// A case's data, as if saved as plain UTF-8, unless every byte counts.
pub fn read<'a>(case: &Case, data: &'a Data) -> Result<Cow<'a, [u8]>, String> {
    let bytes = data.read()?;
    if case.judge.counts_every_byte() {
        return Ok(bytes);
    }
    Ok(match text::tidy(&bytes) {
        Cow::Owned(tidied) => Cow::Owned(tidied),
        Cow::Borrowed(_) => bytes,
    })
}

/// Starts the clock at a second that the draw decides, so `srand(time(0))` can be replayed.
fn clock_offset(draw: u64) -> Duration {
    let extra = Duration::from_secs(draw % VIRTUAL_SPAN);
    let epoch = SystemTime::UNIX_EPOCH + Duration::from_secs(VIRTUAL_EPOCH);
    epoch.duration_since(SystemTime::now()).unwrap_or_default() + extra
}

fn foreign_executable(cause: &str) -> Judgement {
    Judgement::review(
        "cannot-start",
        format!(
            "The executable does not start on this machine, and may be built for another: {cause}."
        ),
    )
}
