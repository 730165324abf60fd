//! Runs cases in three waves, so that a program that never ends is not given them all.
//!
//! What a wave leaves out depends only on whole waves before it, so it is the same at any `--jobs`.

use super::trial::{Bench, Outcome};
use super::{Entrant, Grader, Task};
use crate::judge::Judgement;
use crate::parallel;
use crate::suite::{Assignment, Case};
use crate::verdict::Verdict;

#[derive(Clone, Copy, PartialEq)]
enum Wave {
    /// Small cases that count whatever else happens.
    First,
    /// Small cases of criteria that require others.
    Dependent,
    /// Cases with more time than the assignment's own limit.
    Large,
}

impl Wave {
    fn of(case: &Case, assignment: &Assignment) -> Self {
        if case.limits.cpu > assignment.limits.cpu {
            Self::Large
        } else if assignment.criteria[case.criterion].requires.is_empty() {
            Self::First
        } else {
            Self::Dependent
        }
    }
}

/// An outcome for each case, in their order.
pub fn run(
    grader: &Grader,
    assignment: &Assignment,
    entrant: &Entrant,
    cases: &[&Case],
    task: Task,
) -> Vec<Outcome> {
    let mut outcomes: Vec<Option<Outcome>> = vec![None; cases.len()];
    for wave in [Wave::First, Wave::Dependent, Wave::Large] {
        let is_hanging = mostly_timed_out(&outcomes);
        let is_lost = lost_criteria(assignment, cases, &outcomes);
        let members: Vec<usize> =
            (0..cases.len()).filter(|&at| Wave::of(cases[at], assignment) == wave).collect();
        let bench = || Bench::new(grader, assignment, entrant);
        let settled = parallel::map_with(task.jobs, &members, bench, |bench, &at| {
            let case = cases[at];
            let cannot_count = assignment.criteria[case.criterion]
                .requires
                .iter()
                .any(|&required| is_lost[required]);
            let outcome = if is_hanging && (wave == Wave::Large || cannot_count) {
                skipped()
            } else {
                bench.settle(case)
            };
            (task.progress)();
            outcome
        });
        for (at, outcome) in members.into_iter().zip(settled) {
            outcomes[at] = Some(outcome);
        }
    }
    outcomes.into_iter().flatten().collect()
}

fn mostly_timed_out(outcomes: &[Option<Outcome>]) -> bool {
    let verdicts = outcomes.iter().flatten().map(|outcome| outcome.judgement.verdict);
    let ran = verdicts.filter(|&verdict| verdict != Verdict::NotRun);
    ran.clone().filter(|verdict| verdict.is_timeout()).count() * 2 > ran.count()
}

/// For each criterion, whether it has cases and they have all failed.
fn lost_criteria(
    assignment: &Assignment,
    cases: &[&Case],
    outcomes: &[Option<Outcome>],
) -> Vec<bool> {
    let mut is_lost = vec![None; assignment.criteria.len()];
    for (case, outcome) in cases.iter().zip(outcomes) {
        let has_failed =
            outcome.as_ref().is_some_and(|outcome| outcome.judgement.verdict.is_failure());
        *is_lost[case.criterion].get_or_insert(true) &= has_failed;
    }
    is_lost.into_iter().map(|is_lost| is_lost == Some(true)).collect()
}

fn skipped() -> Outcome {
    let message = "This case was not run, because most of the smaller ones ran out of time.";
    Judgement::new(Verdict::NotRun, "earlier-timeouts", message).into()
}
