//! Runs a framework on a file's tests at once, and again on those that a loop, a crash or an exit left.

use std::collections::{BTreeSet, HashMap};
use std::mem::take;

use super::session::ProgramRunner;
use super::tools::ToolRunner;
use crate::case::{Case, Data, unit_test};
use crate::error::{Result, bail, error};
use crate::framework::{Ended, Events, TestFiles, TestRun, WANTED_FILE};
use crate::outcome::{self, Judgement, Outcome, Session};
use crate::reason::Reason;
use crate::runner::{Ending, Limits, RunResult, Streams};
use crate::text::clip;
use crate::verdict::Verdict;

/// By the tests' ids.
pub type Outcomes = HashMap<String, Outcome>;

const SEALED: &str =
    "This test did not pass. Its file also holds hidden tests, so only staff can see more.";

/// One program's runs of a framework. `case` has the limits of each test.
pub struct TestRunner<'r, 'a> {
    pub runner: &'r mut ProgramRunner<'a>,
    pub tools: &'r ToolRunner<'a>,
    pub case: &'r Case,
    pub run: &'r TestRun,
    /// The reference has shown that the machine lacks nothing.
    pub is_host_proven: bool,
}

impl TestRunner<'_, '_> {
    /// Every test is run, whichever were selected, so that no verdict depends on the selection.
    pub fn outcomes(&mut self) -> Result<Outcomes> {
        let TestRun { tests, listed, is_sealed, .. } = self.run;
        let files = BTreeSet::from_iter(listed.iter().map(|test| test.file.as_str()));
        let ids = |file: Option<&str>| {
            let wanted = listed.iter().filter(|test| file.is_none_or(|file| test.file == file));
            Vec::from_iter(wanted.map(|test| test.id.as_str()))
        };
        let mut outcomes = Outcomes::new();
        if self.run.table.command.is_some() {
            outcomes = self.by_command(&ids(None))?;
        } else if self.runner.turn_to_tests(tests)?.is_none()
            || files.len() == 1
            || files.contains("")
        {
            self.run_all(tests, ids(None), &mut outcomes)?;
        } else {
            // A method that one file needs should not cost the tests of another.
            for file in &files {
                self.run_all(
                    &tests.part(&BTreeSet::from([*file]), &files),
                    ids(Some(file)),
                    &mut outcomes,
                )?;
            }
        }
        for test in listed {
            let failure = outcomes.get_mut(&test.id).map(|it| &mut it.judgement);
            let Some(failure) = failure.filter(|it| !it.is_passed()) else { continue };
            let lack = || {
                outcome::review_of_dependency(&described(failure)).filter(|_| !self.is_host_proven)
            };
            if let Some(review) = self
                .runner
                .program
                .notes
                .review()
                .or_else(lack)
                .filter(|_| failure.verdict.is_failure())
            {
                *failure = Judgement { evidence: take(&mut failure.evidence), ..review };
            }
            if *is_sealed && !test.hidden && !self.run.table.is_hidden {
                unit_test::seal(failure, SEALED);
            }
            failure.evidence.test =
                (!test.title.is_empty() && test.title != test.name).then(|| clip(&test.title, 1));
        }
        Ok(outcomes)
    }

    /// What the framework says of every test that it finds.
    pub fn list(&mut self) -> Result<Vec<Ended>> {
        if self.run.table.command.is_some() {
            return self.report("", 0)?.map_err(|failure| error!(Suite, "{}", described(&failure)));
        } else if let Some(obstacle) = self.runner.turn_to_tests(&self.run.tests)? {
            bail!(Suite, "{}", described(&obstacle));
        }
        let (run, limits) = self.launch(&self.run.tests, None)?;
        let events = self.events(&run)?;
        if !events.is_done || events.is_unloaded || events.unfinished.is_some() {
            let place =
                events.unfinished.as_ref().map(|id| format!("In `{id}`: ")).unwrap_or_default();
            bail!(Suite, "{place}{}", described(&stopped(&run, &limits, &events)));
        } else if events.is_forged {
            bail!(
                Suite,
                "a test of the grader's that must fail passed, so the tests or the reference change the framework"
            );
        }
        Ok(events.ended)
    }

    fn run_all(
        &mut self,
        tests: &TestFiles,
        mut left: Vec<&str>,
        outcomes: &mut Outcomes,
    ) -> Result<()> {
        let (all, mut is_forged, mut may_retry) = (left.clone(), false, true);
        let mut obstacle = self.runner.turn_to_tests(tests)?;
        while obstacle.is_none() && !left.is_empty() {
            let (run, limits) = self.launch(tests, Some(&left))?;
            let events = self.events(&run)?;
            is_forged |= events.is_forged;
            let count = left.len();
            for test in &events.ended {
                if let Some(at) = left.iter().position(|id| *id == test.id) {
                    let mut outcome = unit_test::judge(test);
                    if run.crowded && test.has_timed_out() {
                        outcome.judgement =
                            Judgement::error("the machine was too busy for the test's own timeout");
                    }
                    outcome.usage.cpu_limit_ms = Some(limits.cpu.as_millis() as u64);
                    outcomes.insert(left.remove(at).into(), outcome);
                }
            }
            let at = events.unfinished.as_ref().and_then(|id| left.iter().position(|it| it == id));
            // Memory, output and the heap are shared, so an earlier test may be to blame.
            let is_shared =
                !matches!(run.ending, Ending::CpuLimit | Ending::WallLimit | Ending::Exited(_));
            if (take(&mut self.runner.met.was_disturbed) && take(&mut may_retry))
                || (left.len() < count && !events.is_done && (is_shared || at.is_none()))
            {
                continue;
            }
            let failure = stopped(&run, &limits, &events);
            match at {
                Some(at) => drop(outcomes.insert(left.remove(at).into(), failure.into())),
                None if events.is_ready && !events.is_done && !left.is_empty() => {
                    outcomes.insert(left.remove(0).into(), failure.into());
                }
                None => obstacle = Some(failure),
            }
        }
        outcomes.extend(left.iter().filter_map(|&id| Some((id.into(), obstacle.clone()?.into()))));
        for id in all.into_iter().filter(|_| is_forged) {
            let message = "This test passed, but so did a test of the grader's that must fail. A person must check whether the code changes the test framework.";
            let passed = outcomes.get_mut(id).filter(|it| !it.judgement.has_earned_nothing());
            passed
                .into_iter()
                .for_each(|it| it.judgement = Judgement::review(Reason::ForgedTests, message));
        }
        Ok(())
    }

    /// Without `wanted`, it runs every test.
    fn launch(
        &mut self,
        tests: &TestFiles,
        wanted: Option<&[&str]>,
    ) -> Result<(RunResult, Limits)> {
        let mut case = self.case.clone();
        let laid = tests.files.iter().filter(|file| !tests.framework.compiles(&file.path));
        case.input.files =
            laid.map(|file| (file.path.clone(), Data::inline(&file.bytes))).collect();
        if tests.framework.takes_files_as_arguments() {
            case.input.arguments = case.input.files.iter().map(|(path, _)| path.clone()).collect();
        }
        case.input
            .files
            .extend(wanted.map(|ids| (WANTED_FILE.into(), Data::inline(ids.join("\n") + "\n"))));
        self.runner.way = self.runner.ways(&case).into_iter().find(|way| !way.is_stopgap);
        let mut session = self.runner.session(&case);
        let ran = session.run(0, &[], Streams::Batch(b"")).map(|run| (run, session.limits()));
        self.runner.way = None;
        ran
    }

    fn events(&self, run: &RunResult) -> Result<Events> {
        let events = Events::read(&run.channel);
        let Some(fault) = &events.fault else { return Ok(events) };
        let error = error!(Host, "{} failed: {}", self.run.tests.framework, clip(fault, 6));
        Err(if self.run.is_sealed {
            error.told_as("the test framework failed")
        } else {
            error.public()
        })
    }
}

/// What a test gets that has no verdict from its framework.
fn stopped(run: &RunResult, limits: &Limits, events: &Events) -> Judgement {
    let mut failure = outcome::failure(run, limits, 0).unwrap_or_else(|| match events {
        Events { is_unloaded: true, .. } => Judgement::new(
            Verdict::Crashed,
            Reason::Exception,
            "The tests could not be loaded with this code.",
        ),
        Events { is_done: true, unfinished: None, .. } => unit_test::missing(),
        _ => Judgement::new(
            Verdict::Crashed,
            Reason::EndedEarly,
            "The program exited before the test had ended.",
        ),
    });
    failure.evidence.stderr = outcome::shown(&[&run.stderr.head[..], &run.stderr.tail].concat());
    failure
}

pub fn described(Judgement { message, evidence, .. }: &Judgement) -> String {
    let details = [&evidence.compiler, &evidence.stderr].into_iter().flatten();
    Vec::from_iter([message].into_iter().chain(details).map(String::as_str)).join("\n")
}
