//! Takes one case from its input to its outcome.

mod memory;

use std::borrow::Cow;
use std::mem::take;
use std::sync::PoisonError;

use super::Grader;
use super::memcheck::MemoryChecker;
use super::program::BuiltProgram;
use super::session::ProgramRunner;
use super::test_runs::TestRunner;
use super::tools::ToolRunner;
use crate::call::Reply;
use crate::case::{Case, Data, Driver, ExpectedOutput, Generated, Keyboard};
use crate::diagnosis::{Diagnoser, Seen};
use crate::error::{Result, bail, error};
use crate::framework::{Ended, TestRun};
use crate::hash::Fingerprint;
use crate::outcome::{self, Judgement, Observation, Outcome, Session, Usage};
use crate::reason::Reason;
use crate::runner::{Ending, Limits, RunResult};
use crate::suite::Assignment;
use crate::text::clip_ends;
use crate::verdict::Verdict;

const LONGEST_COMPLAINT: usize = 4096;

/// One thread's means of running one program, and the instructor's programs beside it.
pub struct CaseRunner<'a> {
    grader: &'a Grader<'a>,
    pub assignment: &'a Assignment,
    student: Option<&'a str>,
    /// The reference has shown that the machine lacks nothing and that the harness is sound.
    pub is_host_proven: bool,
    /// The program is the reference, for whose failures there is no excuse.
    pub is_reference: bool,
    pub diagnoser: Option<&'a Diagnoser<'a>>,
    own: ProgramRunner<'a>,
    reference: Option<ProgramRunner<'a>>,
    tools: ToolRunner<'a>,
}

impl<'a> CaseRunner<'a> {
    pub fn new(
        grader: &'a Grader,
        assignment: &'a Assignment,
        program: &'a BuiltProgram,
        student: Option<&'a str>,
    ) -> Self {
        let own = ProgramRunner::new(grader, assignment, program);
        Self {
            grader,
            assignment,
            student,
            is_host_proven: false,
            is_reference: true,
            diagnoser: None,
            own,
            reference: None,
            tools: ToolRunner::new(grader, assignment),
        }
    }

    pub fn of_reference(grader: &'a Grader, assignment: &'a Assignment) -> Result<Self> {
        Ok(Self::new(
            grader,
            assignment,
            grader.reference(assignment)?.require("the reference")?,
            None,
        ))
    }

    /// Runs and judges a case, again and alone if something outside it may have decided it.
    pub fn run(&mut self, case: &Case) -> Outcome {
        let _span = tracing::debug_span!("case", name = case.name).entered();
        let machine = &self.grader.machine;
        let share = machine.read().unwrap_or_else(PoisonError::into_inner);
        self.take_disturbance();
        let mut tried = self.try_in_full(case);
        drop(share);
        if self.take_disturbance() {
            tracing::debug!("disturbed, so run again alone");
            let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
            tried = self.try_in_full(case);
        }
        let outcome = tried.unwrap_or_else(|error| match &self.own.met.cannot_start {
            Some(cause) if self.own.program.language.is_none() && case.line().is_none() => {
                foreign_executable(cause).into()
            }
            _ => {
                tracing::debug!(fault = ?error.fault, %error);
                Judgement::of_error(&error).into()
            }
        });
        let Judgement { verdict, reason, message, .. } = &outcome.judgement;
        tracing::debug!(
            reason = reason.as_ref().map(ToString::to_string),
            "{} {message}",
            verdict.name()
        );
        outcome
    }

    fn take_disturbance(&mut self) -> bool {
        let reference =
            self.reference.as_mut().is_some_and(|each| take(&mut each.met).was_disturbed);
        reference | take(&mut self.own.met.was_disturbed) | take(self.tools.was_disturbed.get_mut())
    }

    fn try_in_full(&mut self, case: &Case) -> Result<Outcome> {
        self.own.met = Default::default();
        if let Some((run, index)) = case.unit_test() {
            let mut outcome = self.unit_test(case, run, index)?;
            self.diagnose(case, &mut outcome.judgement, None);
            return Ok(outcome);
        }
        let case = &*self.with_input(case)?;
        if let Some(mut obstacle) = self.own.turn_to(case)? {
            self.add_call(case, &mut obstacle, None);
            self.diagnose(case, &mut obstacle, None);
            return Ok(obstacle.into());
        }
        let plain = self.try_at_both_paces(case)?;
        self.check_memory(case, plain)
    }

    /// A hurried clock makes a program that watches a deadline give up early, so it decides no failure alone.
    fn try_at_both_paces(&mut self, case: &Case) -> Result<Outcome> {
        let hurried = self.try_case(case)?;
        if hurried.judgement.is_passed() || !self.own.met.was_hurried {
            return Ok(hurried);
        }
        self.own.may_hurry = false;
        let unhurried = self.try_case(case);
        self.own.may_hurry = true;
        let unhurried = unhurried?;
        // A timeout now may be the work of true delays, and says less than the first failure.
        Ok(if unhurried.judgement.verdict.is_timeout() { hurried } else { unhurried })
    }

    fn unit_test(&mut self, case: &Case, run: &TestRun, index: usize) -> Result<Outcome> {
        let slot = self
            .own
            .first
            .test_outcomes
            .insert((run.table.name.clone(), run.is_sealed), Box::default());
        let mut tests = TestRunner {
            runner: &mut self.own,
            tools: &self.tools,
            case,
            run,
            is_host_proven: self.is_host_proven,
        };
        let outcomes = slot.get_or_init(|| tests.outcomes()).as_ref().map_err(Clone::clone)?;
        let outcome = run.listed.get(index).and_then(|test| outcomes.get(&test.id));
        outcome.cloned().ok_or_else(|| error!(Grader, "a test has no outcome"))
    }

    /// What a framework says of every test that it finds in this run's files.
    pub fn list_tests(&mut self, case: &Case, run: &TestRun) -> Result<Vec<Ended>> {
        TestRunner { runner: &mut self.own, tools: &self.tools, case, run, is_host_proven: true }
            .list()
    }

    /// Where it cannot be told how a program is meant to be run, a pass in any of the ways counts.
    fn try_case(&mut self, case: &Case) -> Result<Outcome> {
        let mut telling: Option<Outcome> = None;
        for way in self.own.ways(case) {
            self.own.way = Some(way);
            let outcome = self.try_once(case);
            self.own.way = None;
            let outcome = outcome?;
            if outcome.judgement.is_passed() {
                return Ok(outcome);
            }
            let is_final = outcome.judgement.verdict.is_timeout() && !way.is_stopgap;
            let has_more = |known: &Outcome| outcome.judgement.share() > known.judgement.share();
            if !way.is_stopgap && telling.as_ref().is_none_or(has_more) {
                telling = Some(outcome);
            }
            if is_final {
                break;
            }
        }
        telling.map_or_else(|| self.try_once(case), Ok)
    }

    fn try_once(&mut self, case: &Case) -> Result<Outcome> {
        let (mut seen, limits) = self.observe(case)?;
        let mut judgement = case.judge(&seen, &limits, &self.tools)?;
        if !judgement.is_passed() {
            let other_cause = self.own.program.lacks_file_of(case);
            let other_cause = other_cause.or_else(|| self.cause_outside(&seen, &judgement));
            let other_cause = other_cause.or_else(|| self.inexpressible(case, &seen));
            let other_cause = other_cause.or_else(|| self.at_keyboard(case, &seen));
            let other_cause = other_cause.or_else(|| self.own.program.notes.review());
            let other_cause = other_cause.or_else(|| self.cause_in_suite(&seen, &judgement));
            let quoted = self.own.program.notes.authorship.redact(&mut seen);
            if let Some(cause) = other_cause {
                judgement = cause;
            } else if !quoted.is_empty() {
                // The verdict stands, but its words must come from what may be shown.
                let Judgement { message, evidence, .. } =
                    case.judge(&seen, &limits, &self.tools)?;
                (judgement.message, judgement.evidence) = (message, evidence);
            }
            if !quoted.is_empty() && judgement.evidence.for_staff.is_none() {
                judgement.evidence.for_staff = outcome::shown(quoted.join("\n").as_bytes());
            }
        }
        if !judgement.is_passed() {
            case.add_context(&mut judgement, &seen)?;
            self.add_call(case, &mut judgement, seen.reply.as_ref());
            self.diagnose(case, &mut judgement, Some(&seen));
        }
        Ok(Outcome { judgement, usage: Usage::of(&seen.run, &limits) })
    }

    fn diagnose(&self, case: &Case, failure: &mut Judgement, seen: Option<&Observation>) {
        self.diagnoser.iter().for_each(|diagnoser| diagnoser.diagnose(case, failure, seen));
    }

    /// A run that judges nothing, in the likeliest way. The log is the checker's.
    pub fn observe_again(
        &mut self,
        case: &Case,
        checker: Option<MemoryChecker<'a>>,
    ) -> Option<Seen> {
        self.own.turn_to(case).ok()?.is_none().then_some(())?;
        self.own.way = self.own.ways(case).into_iter().find(|way| !way.is_stopgap);
        self.own.checker = checker;
        let seen = self.observe(case);
        let (checker, _) = (self.own.checker.take(), self.own.way.take());
        Some(Seen { observation: seen.ok()?.0, log: checker.unwrap_or_default().log })
    }

    fn add_call(&self, case: &Case, failure: &mut Judgement, reply: Option<&Reply>) {
        let BuiltProgram { others: Some(builds), outline: Some(source), .. } = self.own.first
        else {
            return;
        };
        let function = case.input.call.as_ref().and_then(|call| call.function());
        case.add_call(
            failure,
            source.grammar,
            function.map_or("", |it| builds.spelling(it)),
            reply,
        );
    }

    /// The review to ask for, if the student's language has no way to pass this call.
    fn inexpressible(&self, Case { input, .. }: &Case, seen: &Observation) -> Option<Judgement> {
        let (calls, language) = (self.assignment.calls.as_ref()?, seen.language?);
        let what =
            calls.inexpressible(input.call.as_ref()?, input.expected.result.as_deref(), language);
        let message = format!(
            "A person must judge this call. It needs {}, which {} cannot express.",
            what.filter(|_| !self.is_host_proven && !self.is_reference)?,
            language.title()
        );
        Some(Judgement::review(Reason::CannotExpress, message))
    }

    /// The review to ask for, if the machine or the sandbox may have caused a failure.
    fn cause_outside(
        &self,
        Observation { run, .. }: &Observation,
        failure: &Judgement,
    ) -> Option<Judgement> {
        if failure.verdict == Verdict::GraderError {
            return None;
        } else if self.own.program.language.is_none() && outcome::lacks_library(run) {
            return Some(foreign_executable("it needs a library that is not installed"));
        }
        let caught = &self.own.program.notes.caught_import;
        let lack = || outcome::review_of_dependency(&(complaint(run, failure) + "\n" + caught));
        let lack = if self.is_host_proven { None } else { lack() };
        let source = self.own.program.outline.as_ref();
        lack.or_else(|| outcome::refusal(run, self.grader.settings.level, source))
    }

    /// The error or the review to give, if the program stopped in the instructor's code.
    fn cause_in_suite(
        &self,
        Observation { run, .. }: &Observation,
        failure: &Judgement,
    ) -> Option<Judgement> {
        let has_stopped = matches!(run.ending, Ending::Exited(1..)) && run.exhausted.is_none();
        let is_reported = matches!(failure.reason, Some(Reason::Harness(_) | Reason::GraderError));
        if !has_stopped || is_reported {
            return None;
        }
        self.own.program.notes.authorship.judge(&complaint(run, failure), self.is_host_proven)
    }

    /// What a program earns that fails only because its input came all at once, and then ended.
    fn at_keyboard(&mut self, case: &Case, piped: &Observation) -> Option<Judgement> {
        for keyboard in Keyboard::worth_trying(case, &piped.run, self.own.program.outline.as_ref())
        {
            let case = Case { driver: Driver::Keyboard(keyboard), ..case.clone() };
            let (seen, limits) = self.observe(&case).ok()?;
            if case.judge(&seen, &limits, &self.tools).ok()?.is_passed() {
                return Some(keyboard.verdict());
            }
        }
        None
    }

    pub fn observe(&mut self, case: &Case) -> Result<(Observation, Limits)> {
        if let Some(obstacle) = self.own.turn_to(case)? {
            bail!(
                Suite,
                "{}\n{}",
                obstacle.message,
                obstacle.evidence.compiler.unwrap_or_default()
            );
        }
        let mut session = self.own.session(case);
        Ok((case.driver.observe(&case.input, &mut session, &self.tools)?, session.limits()))
    }

    /// What this program makes of a call, as `bless` stores it. `None` if the call fails.
    pub fn answer(&mut self, case: &Case) -> Result<Option<String>> {
        Ok(answer(&mut self.own, case, &self.tools)?.ok())
    }

    /// The case with its input and expected output in it, if it is a generated one.
    pub fn with_input<'c>(&mut self, case: &'c Case) -> Result<Cow<'c, Case>> {
        let Some(generated) = &case.input.generated else { return Ok(Cow::Borrowed(case)) };
        let input = self.input(case)?;
        self.with_other_input(case, &input, self.is_shared(generated)).map(Cow::Owned)
    }

    /// The case's stdin, or its call.
    pub fn input(&self, case: &Case) -> Result<Vec<u8>> {
        let Some(generated) = &case.input.generated else {
            return Ok(case.input.as_generated()?.into());
        };
        let seed = generated.seed(
            self.grader.settings.seed,
            &self.assignment.name,
            &case.name,
            self.student,
        );
        self.generate(generated, seed, generated.size, self.is_shared(generated))
    }

    /// What is one student's alone is not worth keeping.
    fn is_shared(&self, generated: &Generated) -> bool {
        !generated.per_student || self.student.is_none()
    }

    pub fn generate(
        &self,
        generated: &Generated,
        seed: u64,
        size: u32,
        is_shared: bool,
    ) -> Result<Vec<u8>> {
        let generate = || generated.generator.generate(seed, size, &self.tools);
        let key = Fingerprint::of([format!(
            "{:?}",
            (&self.assignment.name, &generated.generator, seed, size)
        )]);
        if is_shared { self.grader.inputs.get_or_make(&key, generate) } else { generate() }
    }

    /// The case with another input, and the reference's output for it where that is of use.
    pub fn with_other_input(&mut self, case: &Case, input: &[u8], is_shared: bool) -> Result<Case> {
        let mut case = case.clone();
        case.take_generated(input, self.assignment.sole_grammar())?;
        case.input.expected.stdout = ExpectedOutput::None;
        if (case.reads_expected_output() || case.is_call()) && self.assignment.reference.is_some() {
            let key =
                Fingerprint::of([self.assignment.name.as_bytes(), case.name.as_bytes(), input]);
            let inputs = &self.grader.inputs;
            let mut answer = || self.reference_output(&case.with_room_for_any_output());
            let output = if is_shared { inputs.get_or_make(&key, answer) } else { answer() };
            match case.is_call() {
                true => case.input.expected.take_answer(&output?)?,
                false => {
                    case.input.expected.stdout = ExpectedOutput::Written(Data::inline(output?))
                }
            }
            case.make_room()?;
        }
        Ok(case)
    }

    fn reference_output(&mut self, case: &Case) -> Result<Vec<u8>> {
        let _span = tracing::debug_span!("reference").entered();
        let Self { grader, assignment, .. } = *self;
        let program = grader.reference(assignment)?.require("the reference")?;
        let reference =
            self.reference.get_or_insert_with(|| ProgramRunner::new(grader, assignment, program));
        let output = if case.is_call() {
            answer(reference, case, &self.tools).map(|answer| answer.map(Vec::from))
        } else {
            output(reference, case, &self.tools)
        };
        output.map_err(|error| error.context("the reference"))?.map_err(|failure| {
            error!(Suite, "the reference failed on a generated case. {}", failure.trim_end())
                .told_as("the reference failed on a generated case")
        })
    }
}

/// What the whole program prints, or how it fails.
fn output(
    runner: &mut ProgramRunner,
    case: &Case,
    tools: &ToolRunner,
) -> Result<Result<Vec<u8>, String>> {
    if let Some(obstacle) = runner.turn_to(case)? {
        return Ok(Err(obstacle.message));
    }
    let mut session = runner.session(case);
    let run = case.driver.observe(&case.input, &mut session, tools)?.run;
    Ok(match case.input.expected.failure(&run, &session.limits()) {
        Some(failure) => Err(format!("{}\n{}", failure.message, clip_ends(&run.stderr.head, 8, 8))),
        None => Ok(run.stdout),
    })
}

/// The same for a call.
fn answer(
    runner: &mut ProgramRunner,
    case: &Case,
    tools: &ToolRunner,
) -> Result<Result<String, String>> {
    if let Some(Judgement { message, evidence, .. }) = runner.turn_to(case)? {
        return Ok(Err(format!("{message}\n{}", evidence.compiler.unwrap_or_default())));
    }
    let mut session = runner.session(case);
    let seen = case.driver.observe(&case.input, &mut session, tools)?;
    match case.input.expected.answer(&seen)? {
        Some(answer) => Ok(Ok(answer)),
        None => Ok(Err(case.judge(&seen, &session.limits(), tools)?.message)),
    }
}

/// What a program said as it failed. At a terminal, stderr is part of what was shown.
fn complaint(run: &RunResult, failure: &Judgement) -> String {
    let shown = &run.stdout[run.stdout.len().saturating_sub(LONGEST_COMPLAINT)..];
    let shown = if failure.verdict == Verdict::Crashed { shown } else { b"" };
    String::from_utf8_lossy(&[&run.stderr.head[..], &run.stderr.tail, b"\n", shown].concat()).into()
}

fn foreign_executable(cause: &str) -> Judgement {
    Judgement::review(
        Reason::CannotStart,
        format!(
            "The executable does not start on this machine, and may be built for another: {cause}."
        ),
    )
}
