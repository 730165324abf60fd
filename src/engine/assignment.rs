//! Runs one submission for one assignment. Nothing is built or run whose result is in the cache.

use std::collections::{BTreeMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

use super::cache::{CacheScope, case_key};
use super::case_runner::CaseRunner;
use super::diagnosis::Rerunner;
use super::program::{self, Prepared};
use super::{Grader, Task, findings, replay, schedule, shrink};
use crate::case::Case;
use crate::diagnosis::Diagnoser;
use crate::error::Result;
use crate::outcome::{Judgement, Outcome, review_of_dependency};
use crate::reason::Reason;
use crate::report::{BuildReport, BuildStatus};
use crate::score::{AssignmentRecord, RuleFinding};
use crate::suite::{Assignment, Reference, files_of_program};
use crate::verdict::Verdict;

/// How many kinds of failure get a search for a smaller input.
const MOST_SHRUNK: usize = 2;
/// How many failed cases are run again to find their cause, the smallest first.
const MOST_RERUN: usize = 24;

pub struct AssignmentRun<'a> {
    grader: &'a Grader<'a>,
    assignment: &'a Assignment,
    task: Task<'a>,
    cache: CacheScope<'a>,
    prepared: OnceLock<Result<Prepared>>,
}

/// What is known before any case runs.
#[derive(Serialize, Deserialize)]
struct Overview {
    build: BuildReport,
    /// What every case gets, if there is nothing to run.
    obstacle: Option<Judgement>,
    rules: BTreeMap<String, RuleFinding>,
}

impl Overview {
    fn new(assignment: &Assignment, Prepared { build, program }: &Prepared) -> Self {
        let rules = findings::check(assignment, program);
        Self { build: build.clone(), obstacle: program.as_ref().err().cloned(), rules }
    }
}

impl<'a> AssignmentRun<'a> {
    pub fn new(grader: &'a Grader, assignment: &'a Assignment, task: Task<'a>) -> Self {
        let cache = CacheScope::new(grader, assignment, task);
        Self { grader, assignment, task, cache, prepared: OnceLock::new() }
    }

    /// A bug of ours that one submission meets is that submission's `grader-error`, and stops no other.
    pub fn record(&self) -> AssignmentRecord {
        let record = panic::catch_unwind(AssertUnwindSafe(|| self.run_cases(self.overview())));
        record.unwrap_or_else(|_| self.stop(Judgement::error("it has a bug")))
    }

    /// Runs nothing, and gives every case and rule this error.
    pub fn stop(&self, error: Judgement) -> AssignmentRecord {
        let mut build = BuildReport::new(BuildStatus::GraderError, error.message.clone());
        build.for_staff.clone_from(&error.evidence.for_staff);
        self.run_cases(Overview::new(self.assignment, &Prepared { build, program: Err(error) }))
    }

    fn run_cases(&self, Overview { build, obstacle, rules }: Overview) -> AssignmentRecord {
        let Self { grader, assignment, task, .. } = *self;
        let cases: Vec<&Case> =
            assignment.cases.iter().filter(|case| grader.settings.selects(case)).collect();
        // It is cheap until it runs a program, so cached outcomes have it whoever asks for them.
        let diagnoser = task.submission.map(|work| Diagnoser::new(assignment, work, &build));
        let diagnoser = diagnoser.as_ref();
        let mut outcomes = match obstacle {
            None => schedule::run(assignment, &cases, task, |runner, case| {
                self.outcome(runner, diagnoser, case)
            }),
            Some(mut obstacle) => {
                if build.status == BuildStatus::Failed && obstacle.verdict.is_failure() {
                    obstacle.evidence.mistake = diagnoser.and_then(Diagnoser::of_build);
                }
                cases.iter().for_each(|_| (task.progress)());
                vec![obstacle.into(); cases.len()]
            }
        };
        if task.shrinks {
            self.shrink(&cases, &mut outcomes);
        }
        match diagnoser.filter(|_| task.diagnoses) {
            Some(diagnoser) => self.find_causes(diagnoser, &cases, &mut outcomes),
            None => outcomes.iter_mut().for_each(|it| it.judgement.evidence.mistake = None),
        }
        let cases = cases.iter().map(|case| case.name.clone()).zip(outcomes).collect();
        AssignmentRecord { build, rules, cases, replay: replay::command(grader, assignment, task) }
    }

    /// Says in the debug log whose commands follow.
    fn span(&self) -> tracing::Span {
        let work = self.task.student.or(self.task.submission.map(|work| work.name.as_str()));
        tracing::debug_span!(
            "work",
            of = work.unwrap_or("reference"),
            assignment = self.assignment.name
        )
    }

    fn prepared(&self) -> &Result<Prepared> {
        self.prepared.get_or_init(|| {
            let _share = self.grader.machine.read().unwrap_or_else(PoisonError::into_inner);
            let mut prepared =
                program::prepare(self.grader, self.assignment, self.task.submission)?;
            if prepared.build.status == BuildStatus::Failed
                && !self.is_host_proven(&prepared)
                && let Some(review) = review_of_dependency(&prepared.build.log)
            {
                prepared.build.message.clone_from(&review.message);
                prepared.program = Err(review);
            }
            Ok(prepared)
        })
    }

    /// Whether a reference in the same language has shown that this machine has all that the work needs.
    fn is_host_proven(&self, prepared: &Prepared) -> bool {
        let Some(Reference::Path(path)) = &self.assignment.reference else { return false };
        let language_of = |file: &PathBuf| Some(self.assignment.languages.of(file.to_str()?)?.0);
        let is_same = |language| prepared.build.language.as_deref() == Some(language);
        let has_no_program = self.assignment.lines.as_ref().is_some_and(|it| !it.needs_program);
        self.task.submission.is_some()
            && (has_no_program
                || files_of_program(path).iter().filter_map(language_of).any(is_same))
    }

    fn overview(&self) -> Overview {
        let _span = self.span().entered();
        self.cache.or_else(
            || format!("{:?}", Vec::from_iter(self.assignment.rules.iter().map(|each| &each.rule))),
            |overview: &Overview| overview.obstacle.as_ref().is_none_or(is_lasting),
            || match self.prepared() {
                Ok(prepared) => Overview::new(self.assignment, prepared),
                Err(error) => Overview::new(self.assignment, &Prepared::error(error)),
            },
        )
    }

    /// The thread's runner, made when it is first needed.
    fn runner<'s, 'b>(
        &'s self,
        slot: &'b mut Option<CaseRunner<'s>>,
    ) -> Result<&'b mut CaseRunner<'s>> {
        // Only a build that worked before and fails now can be an error here.
        let prepared = self.prepared().as_ref().map_err(Clone::clone)?;
        let program = prepared.require("the program")?;
        let Self { grader, assignment, task, .. } = self;
        Ok(slot.get_or_insert_with(|| {
            let mut runner = CaseRunner::new(grader, assignment, program, task.student);
            runner.is_host_proven = self.is_host_proven(prepared);
            runner.is_reference = task.submission.is_none();
            runner
        }))
    }

    fn outcome<'s>(
        &'s self,
        slot: &mut Option<CaseRunner<'s>>,
        diagnoser: Option<&'s Diagnoser>,
        case: &Case,
    ) -> Outcome {
        let _span = self.span().entered();
        self.cache.or_else(
            || case_key(self.grader, case, self.task.student),
            |outcome: &Outcome| is_lasting(&outcome.judgement),
            || match self.runner(slot) {
                Ok(runner) => {
                    runner.diagnoser = diagnoser;
                    runner.run(case)
                }
                Err(error) => Judgement::of_error(&error).into(),
            },
        )
    }

    /// Hidden cases have an allowance of their own, so that nothing a student sees depends on them.
    fn find_causes(&self, diagnoser: &Diagnoser, cases: &[&Case], outcomes: &mut [Outcome]) {
        let _spans = (self.span().entered(), tracing::debug_span!("diagnosis").entered());
        let (builds, mut slot) = (OnceLock::new(), None);
        for is_hidden in [false, true] {
            let mut rerunner = Rerunner::new(self.grader, diagnoser, &builds);
            let mut failed = Vec::from_iter(cases.iter().zip(&mut *outcomes));
            failed.retain(|(case, it)| {
                case.hidden == is_hidden && diagnoser.is_worth_a_rerun(case, &it.judgement)
            });
            failed
                .sort_by_key(|(case, _)| (case.input.generated.is_some(), case.input.stdin.size()));
            for (case, outcome) in failed.into_iter().take(MOST_RERUN) {
                let key = || format!("cause of {}", case_key(self.grader, case, self.task.student));
                let search = || rerunner.cause(self.runner(&mut slot).ok()?, case, outcome);
                let cause = self.cache.or_else(key, |_| true, search);
                let known = &mut outcome.judgement.evidence.mistake;
                *known = cause.or(known.take());
            }
        }
    }

    fn shrink(&self, cases: &[&Case], outcomes: &mut [Outcome]) {
        let _spans = (self.span().entered(), tracing::debug_span!("smaller").entered());
        let (mut slot, mut kinds) = (None, HashSet::new());
        for (case, Outcome { judgement, .. }) in cases.iter().zip(outcomes) {
            if kinds.len() < MOST_SHRUNK
                && shrink::is_worth_trying(case, judgement)
                && kinds.insert(judgement.reason.as_ref().map(ToString::to_string))
            {
                let key =
                    || format!("smaller than {}", case_key(self.grader, case, self.task.student));
                let search = || shrink::search(self.runner(&mut slot).ok()?, case, judgement);
                judgement.evidence.smaller = self.cache.or_else(key, |_| true, search);
            }
        }
    }
}

/// What the machine may have caused is tried again at the next run.
fn is_lasting(judgement: &Judgement) -> bool {
    judgement.verdict != Verdict::GraderError && !judgement.has_reason(Reason::MissingDependency)
}
