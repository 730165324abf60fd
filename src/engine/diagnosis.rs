//! Makes the builds and the runs by which a failure's cause is found. It never changes a score.

use std::sync::{OnceLock, PoisonError};

use super::Grader;
use super::case_runner::CaseRunner;
use super::memcheck::{CheckedBuilds, MemoryChecker};
use super::program::{Prepared, build_work};
use crate::build::MemoryTool;
use crate::case::Case;
use crate::diagnosis::{Diagnoser, Rerun, Seen};
use crate::mistake::Mistake;
use crate::outcome::Outcome;
use crate::submission::Submission;
use crate::suite::Assignment;

/// A run under Valgrind costs as much as ten builds.
const MOST_UNDER_VALGRIND: usize = 2;

/// One submission's other builds, each made when it is first needed.
pub struct Builds {
    probed: OnceLock<Option<(Assignment, Prepared)>>,
    checked: CheckedBuilds,
}

/// Runs a submission's failed cases again, one at a time.
pub struct Rerunner<'a> {
    grader: &'a Grader<'a>,
    diagnoser: &'a Diagnoser<'a>,
    builds: &'a OnceLock<Builds>,
    probed: Option<CaseRunner<'a>>,
    under_valgrind: usize,
}

impl<'a> Rerunner<'a> {
    pub fn new(grader: &'a Grader, diagnoser: &'a Diagnoser, builds: &'a OnceLock<Builds>) -> Self {
        Self { grader, diagnoser, builds, probed: None, under_valgrind: 0 }
    }

    fn builds(&self) -> &'a Builds {
        let checked = || CheckedBuilds::new(self.diagnoser.submission);
        self.builds.get_or_init(|| Builds { probed: OnceLock::new(), checked: checked() })
    }

    /// `plain` is the runner that the case failed on.
    pub fn cause(
        &mut self,
        plain: &mut CaseRunner,
        case: &Case,
        failed: &Outcome,
    ) -> Option<Mistake> {
        let _share = self.grader.machine.read().unwrap_or_else(PoisonError::into_inner);
        let (diagnoser, case) = (self.diagnoser, plain.with_input(case).ok()?);
        diagnoser.by_rerun(&case, failed, &mut |build, case| match build {
            Rerun::Plain => plain.observe_again(case, None),
            Rerun::Probed => self.on_probed(case),
            Rerun::Valgrind => self.on_valgrind(plain.assignment, case),
        })
    }

    fn on_probed(&mut self, case: &Case) -> Option<Seen> {
        let Self { grader, diagnoser, .. } = *self;
        let build = |(assignment, submission): (Assignment, Submission)| {
            let prepared = build_work(grader, &assignment, &submission).ok()?;
            prepared.program.is_ok().then_some((assignment, prepared))
        };
        let made = self
            .builds()
            .probed
            .get_or_init(|| diagnoser.probed_builds().into_iter().find_map(build));
        let (assignment, Prepared { program, build }) = made.as_ref()?;
        let program = program.as_ref().ok()?;
        let runner =
            self.probed.get_or_insert_with(|| CaseRunner::new(grader, assignment, program, None));
        Some(Seen { log: build.log.clone(), ..runner.observe_again(case, None)? })
    }

    fn on_valgrind(&mut self, plain: &Assignment, case: &Case) -> Option<Seen> {
        let checked = &self.builds().checked;
        self.under_valgrind += 1;
        let valgrind =
            checked.valgrind(self.grader).filter(|_| self.under_valgrind <= MOST_UNDER_VALGRIND)?;
        let (assignment, program) = checked.build(self.grader, plain, MemoryTool::Valgrind)?;
        let checker = MemoryChecker {
            valgrind: Some(valgrind),
            seeks_unset_values: true,
            ..MemoryChecker::default()
        };
        let mut case = MemoryChecker::with_room(case);
        (case.limits.cpu, case.limits.wall) = (case.limits.cpu / 20, case.limits.wall / 10);
        CaseRunner::new(self.grader, assignment, program, None).observe_again(&case, Some(checker))
    }
}
