//! Unit tests that a command of the instructor's runs, and reports in JUnit XML.

use std::sync::Arc;

use super::session::FRAMEWORK_START;
use super::test_runs::{Outcomes, TestRunner};
use crate::case::{Data, Driver, unit_test};
use crate::error::{Result, error};
use crate::framework::{Ended, read_report};
use crate::outcome::{self, Judgement, Session};
use crate::reason::Reason;
use crate::runner::Ending;
use crate::text::{clip, pattern};
use crate::verdict::Verdict;

/// Names the one test to run. It is empty for them all.
const SELECTION: &str = "GRADER_TEST";
/// A command has at least this many tests' time, as it may have to build them.
const FEWEST_TESTS: usize = 10;

impl TestRunner<'_, '_> {
    pub fn by_command(&mut self, ids: &[&str]) -> Result<Outcomes> {
        let can_select = self.case.line().is_some_and(|line| line.text.contains(SELECTION));
        let all = self.report("", ids.len())?;
        let is_cut_short = matches!(&all, Err(it) if ![Verdict::NotRun, Verdict::NeedsReview].contains(&it.verdict));
        let mut outcomes = Outcomes::new();
        for test in &self.run.listed {
            let alone =
                (is_cut_short && can_select).then(|| self.report(&test.title, 1)).transpose()?;
            let outcome = match alone.as_ref().unwrap_or(&all) {
                Ok(ended) => ended
                    .iter()
                    .find(|it| it.id == test.id)
                    .map_or_else(|| unit_test::missing().into(), unit_test::judge),
                Err(failure) if is_cut_short && !can_select && ids.len() > 1 => {
                    let message = format!(
                        "{} A person must find out which tests were to blame.",
                        failure.message
                    );
                    Judgement {
                        evidence: failure.evidence.clone(),
                        ..Judgement::review(Reason::TestMissing, message)
                    }
                    .into()
                }
                Err(failure) => failure.clone().into(),
            };
            outcomes.insert(test.id.clone(), outcome);
        }
        Ok(outcomes)
    }

    /// Runs the command, with time for `count` tests. The inner error is how the work kept it from reporting.
    pub fn report(
        &mut self,
        selected: &str,
        count: usize,
    ) -> Result<Result<Vec<Ended>, Judgement>> {
        let (Some(line), Some((_, path))) = (self.case.line(), &self.run.table.command) else {
            return Ok(Ok(Vec::new()));
        };
        let mut case = self.case.clone();
        case.driver = Driver::Shell(Arc::new(line.clone()));
        case.input.files = self
            .run
            .tests
            .files
            .iter()
            .map(|file| (file.path.clone(), Data::inline(&file.bytes)))
            .collect();
        case.input.environment.push((SELECTION.into(), selected.into()));
        case.input.expected.files = vec![(path.clone(), Data::default())];
        let count = if selected.is_empty() { count.max(FEWEST_TESTS) } else { count } as u32;
        case.limits.cpu = case.limits.cpu * count + FRAMEWORK_START;
        case.limits.wall = case.limits.wall * count + FRAMEWORK_START;
        if let Some(obstacle) = self.runner.turn_to(&case)? {
            return Ok(Err(obstacle));
        }
        let mut session = self.runner.session(&case);
        let run = case.driver.observe(&case.input, &mut session, self.tools)?.run;
        let limits = session.limits();
        let said = [&run.stdout[..], &run.stderr.head, &run.stderr.tail].concat();
        let report = run.files.first().filter(|file| !file.bytes.is_empty());
        let mut failure = match (report, run.ending) {
            (Some(report), Ending::Exited(_)) => {
                let unreadable = |why| {
                    error!(Suite, "the tests' report {path} cannot be read: {why}")
                        .told_as("the tests' report cannot be read")
                };
                return read_report(&report.bytes).map(Ok).map_err(unreadable);
            }
            // The reference has shown that the tests themselves compile.
            (None, Ending::Exited(1..))
                if pattern!(r"(?m)\berror(\[E\d+\])?: |^\w*SyntaxError|undefined reference")
                    .is_match(&String::from_utf8_lossy(&said)) =>
            {
                Judgement::new(
                    Verdict::NotRun,
                    Reason::BuildFailed,
                    "The tests do not build with this code.",
                )
            }
            (_, Ending::Exited(status)) => match self.runner.first.lacks_file_of(&case) {
                Some(lack) => lack,
                None => {
                    let error = error!(
                        Suite,
                        "the tests' command exited with status {status}, and wrote no {path}"
                    );
                    return Err(error.public_before(clip(said, 12)));
                }
            },
            _ => outcome::failure(&run, &limits, 0).unwrap_or_else(unit_test::missing),
        };
        failure.evidence.stderr = outcome::shown(&said);
        Ok(Err(failure))
    }
}
