//! Runs cases in three waves, so that a program that never ends is not given them all.
//!
//! What is left out depends only on cases that come earlier, so it is the same at any `--jobs`.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Task;
use crate::case::Case;
use crate::outcome::{Judgement, Outcome};
use crate::parallel;
use crate::reason::Reason;
use crate::suite::{Assignment, Credit};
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

/// An outcome for each case, in their order. Each thread keeps a state `S` from case to case.
pub fn run<S: Default>(
    assignment: &Assignment,
    cases: &[&Case],
    task: Task,
    run_case: impl Fn(&mut S, &Case) -> Outcome + Sync,
) -> Vec<Outcome> {
    let mut outcomes: Vec<Option<Outcome>> = vec![None; cases.len()];
    let mut is_hanging = false;
    for wave in [Wave::First, Wave::Dependent, Wave::Large] {
        // Once dependent cases have been skipped, the large ones must be too.
        is_hanging |= mostly_timed_out(&outcomes);
        let is_lost = lost_criteria(assignment, cases, &outcomes);
        let members: Vec<usize> =
            (0..cases.len()).filter(|&at| Wave::of(cases[at], assignment) == wave).collect();
        // For each all-or-nothing criterion: the first of its cases to time out, after which it is lost.
        let lost_at: Vec<AtomicUsize> =
            assignment.criteria.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let is_too_late = |at: usize| lost_at[cases[at].criterion].load(Ordering::Relaxed) < at;
        let done = parallel::map_with(task.jobs, &members, S::default, |runner, &at| {
            let (case, criterion) = (cases[at], &assignment.criteria[cases[at].criterion]);
            let cannot_count = criterion.requires.iter().any(|&required| is_lost[required]);
            let is_skipped =
                is_too_late(at) || (is_hanging && (wave == Wave::Large || cannot_count));
            let outcome = if is_skipped { skipped() } else { run_case(runner, case) };
            if criterion.credit == Credit::AllOrNothing && outcome.judgement.verdict.is_timeout() {
                lost_at[case.criterion].fetch_min(at, Ordering::Relaxed);
            }
            (task.progress)();
            outcome
        });
        for (at, outcome) in members.into_iter().zip(done) {
            outcomes[at] = Some(if is_too_late(at) { skipped() } else { outcome });
        }
    }
    outcomes.into_iter().flatten().collect()
}

fn mostly_timed_out(outcomes: &[Option<Outcome>]) -> bool {
    let verdicts = outcomes.iter().flatten().map(|outcome| outcome.judgement.verdict);
    let ran = verdicts.filter(|&verdict| verdict != Verdict::NotRun);
    ran.clone().filter(|verdict| verdict.is_timeout()).count() * 2 > ran.count()
}

/// For each criterion, whether it has cases that have run, and they have all failed.
fn lost_criteria(
    assignment: &Assignment,
    cases: &[&Case],
    outcomes: &[Option<Outcome>],
) -> Vec<bool> {
    let mut is_lost = vec![None; assignment.criteria.len()];
    for (case, outcome) in cases.iter().zip(outcomes) {
        // A large case that is still to come will be skipped, where this is asked at all.
        let has_failed =
            outcome.as_ref().map_or(Wave::of(case, assignment) == Wave::Large, |outcome| {
                outcome.judgement.has_earned_nothing()
            });
        *is_lost[case.criterion].get_or_insert(true) &= has_failed;
    }
    is_lost.into_iter().map(|is_lost| is_lost == Some(true)).collect()
}

fn skipped() -> Outcome {
    let message = "This case was not run, because earlier ones ran out of time.";
    Judgement::new(Verdict::NotRun, Reason::EarlierTimeouts, message).into()
}
