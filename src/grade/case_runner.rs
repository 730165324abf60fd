//! Runs one case, and has it judged.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};

use super::stage::{Setup, Stage};
use super::{Entrant, Grader, checker, generate, interactor, sudoku};
use crate::error::{Error, Result, error};
use crate::files::File;
use crate::hash::Fingerprint;
use crate::judge::dialogue::{self, Script};
use crate::judge::{self, Judgement};
use crate::reason::Reason;
use crate::report::Usage;
use crate::runner::{Level, Limits, RunError, RunResult, Streams, VirtualClock};
use crate::suite::{Assignment, Case, Data, Judge};
use crate::text;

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

/// Why a case cannot be judged.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error(transparent)]
    Runner(#[from] RunError),
    #[error("{0}")]
    Suite(#[from] Error),
}

/// One thread's means of running one program, and the instructor's programs beside it.
pub struct CaseRunner<'a> {
    pub(super) grader: &'a Grader<'a>,
    pub(super) assignment: &'a Assignment,
    pub(super) entrant: &'a Entrant,
    pub(super) student: Option<&'a str>,
    stage: Stage<'a>,
    tools: HashMap<PathBuf, Stage<'a>>,
    reference: Option<Box<Self>>,
    /// Some run of the present case may have been kept waiting, or ended from outside.
    was_disturbed: bool,
    /// The virtual clock may shorten loops, and has done so in some run of the present case.
    may_hurry: bool,
    was_hurried: bool,
}

impl<'a> CaseRunner<'a> {
    pub fn new(
        grader: &'a Grader,
        assignment: &'a Assignment,
        entrant: &'a Entrant,
        student: Option<&'a str>,
    ) -> Self {
        let stage = Stage::new(&entrant.runnable, grader.settings.level);
        Self {
            grader,
            assignment,
            entrant,
            student,
            stage,
            tools: HashMap::new(),
            reference: None,
            was_disturbed: false,
            may_hurry: true,
            was_hurried: false,
        }
    }

    /// Runs and judges a case, again and alone if something outside it may have decided it.
    pub fn settle(&mut self, case: &Case) -> Outcome {
        let machine = &self.grader.machine;
        let share = machine.read().unwrap_or_else(PoisonError::into_inner);
        self.was_disturbed = false;
        let mut tried = self.try_at_both_paces(case);
        drop(share);
        if self.was_disturbed || matches!(tried, Err(Trouble::Runner(RunError::Sandbox(_)))) {
            let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
            tried = self.try_at_both_paces(case);
        }
        tried.unwrap_or_else(|trouble| match trouble {
            Trouble::Runner(RunError::Start { cause, .. }) if self.entrant.language.is_none() => {
                foreign_executable(&cause).into()
            }
            trouble => Judgement::error(trouble).into(),
        })
    }

    /// A hurried clock makes a program that watches a deadline give up early, so it decides no failure alone.
    fn try_at_both_paces(&mut self, case: &Case) -> Result<Outcome, Trouble> {
        self.was_hurried = false;
        let hurried = self.try_case(case)?;
        if hurried.judgement.is_passed() || !self.was_hurried {
            return Ok(hurried);
        }
        self.may_hurry = false;
        let unhurried = self.try_case(case);
        self.may_hurry = true;
        let unhurried = unhurried?;
        // A timeout now may be the work of true delays, and says less than the first failure.
        Ok(if unhurried.judgement.verdict.is_timeout() { hurried } else { unhurried })
    }

    fn try_case(&mut self, case: &Case) -> Result<Outcome, Trouble> {
        let case = &*self.drawn(case)?;
        let input = read(case, &case.stdin)?;
        let (mut judgement, facts) = match &*case.judge {
            Judge::Sudoku(judge) => sudoku::try_case(self, case, judge, &input)?,
            Judge::Interactor(judge) => interactor::try_case(self, case, judge, &input)?,
            Judge::Steps(steps) => {
                let mut script = Script::new(steps, case.stderr.is_none());
                let mut facts = self.run(case, &[], 0, Streams::Terminal(&mut script))?;
                let judgement = script.finish(&mut facts);
                (self.judge(case, &facts, |_| Ok(judgement))?, facts)
            }
            judge => {
                let facts = self.feed(case, &input)?;
                let expected = case.stdout.data().map(|data| read(case, data)).transpose()?;
                let judge_output = |runner: &mut Self| match judge {
                    Judge::Checker(judge) => {
                        checker::judge(runner, judge, &input, expected.as_deref(), &facts.stdout)
                    }
                    _ => Ok(judge::output(judge, &input, expected.as_deref(), &facts.stdout)),
                };
                (self.judge(case, &facts, judge_output)?, facts)
            }
        };
        if !judgement.is_passed() {
            if self.entrant.language.is_none() && judge::lacks_library(&facts) {
                judgement = foreign_executable("it needs a library that is not installed");
            } else if self.grader.settings.level == Level::Landlock
                && judge::lacks_shared_memory(&facts)
            {
                judgement = refused_shared_memory();
            }
            judge::add_context(&mut judgement, case, &input, &facts);
        }
        Ok(Outcome { judgement, usage: Usage::of(&facts, &self.limits(case)) })
    }

    /// The case with its input and expected output in it, if it is a generated one.
    pub fn drawn<'c>(&mut self, case: &'c Case) -> Result<Cow<'c, Case>, Trouble> {
        let Some(generated) = &case.generated else { return Ok(Cow::Borrowed(case)) };
        let seed = generated.seed(
            self.grader.settings.seed,
            &self.assignment.name,
            &case.name,
            self.student,
        );
        let input = generate::input(self, &generated.generator, seed, generated.size)?;
        generate::with_input(self, case, &input).map(Cow::Owned)
    }

    /// Judges how a run ended, then its output, then whatever else the case expects.
    fn judge(
        &mut self,
        case: &Case,
        facts: &RunResult,
        output: impl FnOnce(&mut Self) -> Result<Judgement, Trouble>,
    ) -> Result<Judgement, Trouble> {
        let early = judge::harness_report(facts)
            .or_else(|| judge::failure(facts, &self.limits(case), case.exit_code));
        if let Some(mut judgement) = early {
            judgement.evidence.printed = judge::shown(&facts.stdout);
            return Ok(judgement);
        }
        let mut judgements = vec![output(self)?];
        if let Some(expected) = &case.stderr {
            let printed = [&facts.stderr.head[..], &facts.stderr.tail].concat();
            judgements.push(judge::side_output(
                &case.judge,
                "stderr",
                Reason::WrongStderr,
                &read(case, expected)?,
                &printed,
            ));
        }
        for (name, expected) in &case.expected_files {
            judgements.push(match facts.files.iter().find(|file| file.path == *name) {
                Some(file) => judge::side_output(
                    &case.judge,
                    name,
                    Reason::WrongFile,
                    &read(case, expected)?,
                    &file.bytes,
                ),
                None => Judgement::wrong(
                    Reason::MissingFile,
                    format!("The program did not write the file {name}."),
                ),
            });
        }
        Ok(judgements.into_iter().min_by_key(Judgement::share).unwrap_or_else(Judgement::passed))
    }

    /// Gives the program a case's input, at once or a line at a time. What it showed is in `stdout`.
    pub fn feed(&mut self, case: &Case, input: &[u8]) -> Result<RunResult, Trouble> {
        if !case.is_transcript {
            return self.run(case, &[], 0, Streams::Batch(input));
        }
        let steps = dialogue::typing(input);
        let mut typist = Script::new(&steps, case.stderr.is_none());
        let mut facts = self.run(case, &[], 0, Streams::Terminal(&mut typist))?;
        typist.transcribe(&mut facts);
        Ok(facts)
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
    pub(super) fn draw(&self, case: &Case, attempt: u32) -> u64 {
        Fingerprint::of([&self.grader.settings.seed.to_string(), &case.name, &attempt.to_string()])
            .to_seed()
    }

    /// One run of a case. On a virtual clock each `attempt` has its own time and random numbers.
    pub(super) fn run(
        &mut self,
        case: &Case,
        variables: &[(String, String)],
        attempt: u32,
        streams: Streams,
    ) -> Result<RunResult, Trouble> {
        let files = case.files.iter().map(|(path, data)| Ok(File::new(path, read(case, data)?)));
        let is_expected = |path: &str| case.expected_files.iter().any(|(name, _)| name == path);
        let setup = Setup {
            variables: &[&case.environment, variables].concat(),
            files: &files.collect::<Result<Vec<_>>>()?,
            collect: if case.expected_files.is_empty() { None } else { Some(&is_expected) },
            virtual_clock: self.assignment.skip_sleeps.then(|| VirtualClock {
                seed: self.draw(case, attempt),
                hurries_loops: self.may_hurry,
            }),
            channel: self.entrant.notes.has_harness,
            ..Setup::new(&case.arguments, self.limits(case))
        };
        let facts = self.stage.run(&setup, streams)?;
        self.note_disturbance(&facts);
        self.was_hurried |= facts.hurried;
        Ok(facts)
    }

    pub(super) fn note_disturbance(&mut self, facts: &RunResult) {
        self.was_disturbed |= facts.starved || facts.ending.outside_signal().is_some();
    }

    /// Runs one of the instructor's programs.
    pub(super) fn run_tool(
        &mut self,
        path: &Path,
        setup: &Setup,
        input: &[u8],
    ) -> Result<RunResult, Trouble> {
        let mut stage = match self.tools.remove(path) {
            Some(stage) => stage,
            None => self.tool(path)?,
        };
        let facts = stage
            .run(setup, Streams::Batch(input))
            .map_err(|fault| error!(Suite, "{}: {fault}", path.display()))?;
        self.tools.insert(path.to_owned(), stage);
        self.note_disturbance(&facts);
        Ok(facts)
    }

    pub(super) fn tool(&self, path: &Path) -> Result<Stage<'a>> {
        let tool = self.grader.tools.program(self.grader, self.assignment, path)?;
        Ok(Stage::new(&tool.runnable, self.grader.settings.level))
    }

    pub(super) fn reference(&mut self) -> Result<&mut Self> {
        let entrant = self
            .grader
            .tools
            .reference(self.grader, self.assignment)
            .map_err(|obstacle| error!(Suite, "{}", obstacle.message))?;
        Ok(self.reference.get_or_insert_with(|| {
            Box::new(Self::new(self.grader, self.assignment, entrant, None))
        }))
    }
}

/// A case's data, as if saved as plain UTF-8, unless every byte counts.
pub fn read<'a>(case: &Case, data: &'a Data) -> Result<Cow<'a, [u8]>> {
    let bytes = data.read()?;
    if case.judge.counts_every_byte() {
        return Ok(bytes);
    }
    Ok(match text::normalise(&bytes) {
        Cow::Owned(text) => Cow::Owned(text),
        Cow::Borrowed(_) => bytes,
    })
}

fn foreign_executable(cause: &str) -> Judgement {
    Judgement::review(
        Reason::CannotStart,
        format!(
            "The executable does not start on this machine, and may be built for another: {cause}."
        ),
    )
}

fn refused_shared_memory() -> Judgement {
    Judgement::review(
        Reason::NeedsNamespaces,
        "The program asked for named shared memory or a semaphore, which `landlock` isolation \
         refuses. It must be graded at `namespaces`.",
    )
}
