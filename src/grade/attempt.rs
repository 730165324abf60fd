//! One submission's attempt at one assignment. Nothing is built or run whose result is remembered.

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

use super::case_runner::{CaseRunner, Outcome};
use super::entrant::{self, Prepared};
use super::memory::{Recall, case_key};
use super::{Grader, Task, findings, replay, schedule, score, shrink};
use crate::judge::Judgement;
use crate::report::{AssignmentReport, BuildReport, BuildStatus, RuleReport};
use crate::suite::{Assignment, Case};
use crate::verdict::Verdict;

/// How many kinds of failure get a search for a smaller input.
const MOST_SHRUNK: usize = 2;

pub struct Attempt<'a> {
    grader: &'a Grader<'a>,
    pub assignment: &'a Assignment,
    pub task: Task<'a>,
    recall: Recall<'a>,
    prepared: OnceLock<Prepared>,
}

/// What is known before any case runs.
#[derive(Serialize, Deserialize)]
struct Overview {
    build: BuildReport,
    obstacle: Option<Judgement>,
    rules: Vec<RuleReport>,
}

impl<'a> Attempt<'a> {
    pub fn new(grader: &'a Grader, assignment: &'a Assignment, task: Task<'a>) -> Self {
        Self {
            grader,
            assignment,
            task,
            recall: Recall::new(grader, assignment, task),
            prepared: OnceLock::new(),
        }
    }

    /// A bug of ours that one submission meets is that submission's `grader-error`, and stops no other.
    pub fn grade(&self) -> AssignmentReport {
        panic::catch_unwind(AssertUnwindSafe(|| self.report(self.overview()))).unwrap_or_else(
            |_| {
                let error = Judgement::error("it has a bug");
                let rules = findings::check(self.assignment, &Err(error.clone()));
                self.report(Overview {
                    build: BuildReport::new(BuildStatus::GraderError, error.message.clone()),
                    obstacle: Some(error),
                    rules,
                })
            },
        )
    }

    fn report(&self, Overview { build, obstacle, mut rules }: Overview) -> AssignmentReport {
        let Self { grader, assignment, task, .. } = *self;
        let cases: Vec<&Case> =
            assignment.cases.iter().filter(|case| grader.settings.selects(case)).collect();
        let outcomes = match obstacle {
            None => schedule::run(self, &cases),
            Some(obstacle) => cases
                .iter()
                .inspect(|_| (task.progress)())
                .map(|_| obstacle.clone().into())
                .collect(),
        };
        let mut settled: Vec<(&Case, Outcome)> = cases.into_iter().zip(outcomes).collect();
        if task.shrinks {
            self.shrink(&mut settled);
        }
        if !grader.settings.cases.is_empty() {
            rules.clear();
        }
        let applied =
            task.rulings.iter().filter(|ruling| ruling.apply(assignment, &mut settled, &mut rules));
        let decisions = applied.map(|ruling| ruling.reason.clone()).collect();
        let replay = |case: &Case| replay::command(grader, assignment, case, task);
        AssignmentReport {
            decisions,
            ..score::assignment(assignment, build, rules, settled, replay)
        }
    }

    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| {
            let _share = self.grader.machine.read().unwrap_or_else(PoisonError::into_inner);
            entrant::prepare(self.grader, self.assignment, self.task.submission)
        })
    }

    fn overview(&self) -> Overview {
        let key = || {
            format!("{:?}", self.assignment.rules.iter().map(|rule| &rule.rule).collect::<Vec<_>>())
        };
        self.recall.or_else(
            key,
            |overview: &Overview| overview.build.status != BuildStatus::GraderError,
            || {
                let Prepared { build, entrant } = self.prepared();
                Overview {
                    build: build.clone(),
                    obstacle: entrant.as_ref().err().cloned(),
                    rules: findings::check(self.assignment, entrant),
                }
            },
        )
    }

    /// The thread's runner, made when it is first needed.
    fn runner<'s, 'b>(
        &'s self,
        slot: &'b mut Option<CaseRunner<'s>>,
    ) -> Result<&'b mut CaseRunner<'s>, Judgement> {
        // Only a build that worked before and fails now can be an obstacle here.
        let entrant = self
            .prepared()
            .entrant
            .as_ref()
            .map_err(|obstacle| Judgement::error(obstacle.cause()))?;
        Ok(slot.get_or_insert_with(|| {
            CaseRunner::new(self.grader, self.assignment, entrant, self.task.student)
        }))
    }

    pub fn settle<'s>(&'s self, slot: &mut Option<CaseRunner<'s>>, case: &Case) -> Outcome {
        let is_sound = |outcome: &Outcome| outcome.judgement.verdict != Verdict::GraderError;
        self.recall.or_else(
            || case_key(self.grader, case, self.task.student),
            is_sound,
            || self.runner(slot).map_or_else(Outcome::from, |runner| runner.settle(case)),
        )
    }

    fn shrink(&self, settled: &mut [(&Case, Outcome)]) {
        let (mut slot, mut kinds) = (None, HashSet::new());
        for (case, Outcome { judgement, .. }) in settled {
            if kinds.len() < MOST_SHRUNK
                && shrink::is_worth_trying(case, judgement)
                && kinds.insert(judgement.reason.clone())
            {
                let key =
                    || format!("smaller than {}", case_key(self.grader, case, self.task.student));
                let search = || shrink::search(self.runner(&mut slot).ok()?, case, judgement);
                judgement.evidence.smaller = self.recall.or_else(key, |_| true, search);
            }
        }
    }
}
