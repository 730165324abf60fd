//! Runs cases in an order that lets a program that never ends be spared those that cannot count.
//!
//! No case is skipped that could change the score. What is skipped depends only on cases that come
//! earlier, so it is the same at any `--jobs`.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Task;
use crate::case::Case;
use crate::outcome::{Judgement, Outcome};
use crate::parallel;
use crate::reason::Reason;
use crate::suite::{Assignment, Credit};
use crate::verdict::Verdict;

/// An outcome for each case, in their order. Each thread keeps a state `S` from case to case.
pub fn run<S: Default>(
    assignment: &Assignment,
    cases: &[&Case],
    task: Task,
    run_case: impl Fn(&mut S, &Case) -> Outcome + Sync,
) -> Vec<Outcome> {
    let criteria = &assignment.criteria;
    // What requires nothing comes first, and small cases before those with more time than the assignment's.
    let wave_of = |case: &Case| {
        (!criteria[case.criterion].requires.is_empty(), case.limits.cpu > assignment.limits.cpu)
    };
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_key(|&at| wave_of(cases[at]));
    let order: Vec<(usize, usize)> = order.into_iter().enumerate().collect();

    let mut outcomes: Vec<Option<Outcome>> = vec![None; cases.len()];
    // For each all-or-nothing criterion: the turn of the first of its cases to time out.
    let lost_at: Vec<AtomicUsize> = criteria.iter().map(|_| usize::MAX.into()).collect();
    for wave in order.chunk_by(|a, b| wave_of(cases[a.1]) == wave_of(cases[b.1])) {
        let is_hanging = mostly_timed_out(&outcomes);
        let is_lost = lost_criteria(assignment, cases, &outcomes);
        let is_skipped = |turn: usize, case: &Case| {
            let cannot_count =
                criteria[case.criterion].requires.iter().any(|&other| is_lost[other]);
            let is_too_late = lost_at[case.criterion].load(Ordering::Relaxed) < turn;
            !task.skips_nothing && (is_too_late || (is_hanging && cannot_count))
        };
        let done = parallel::map_with(task.jobs, wave, S::default, |state, &(turn, at)| {
            let case = cases[at];
            let outcome = if is_skipped(turn, case) { skipped() } else { run_case(state, case) };
            if criteria[case.criterion].credit == Credit::AllOrNothing
                && outcome.judgement.verdict.is_timeout()
            {
                lost_at[case.criterion].fetch_min(turn, Ordering::Relaxed);
            }
            (task.progress)();
            outcome
        });
        for (&(turn, at), outcome) in wave.iter().zip(done) {
            outcomes[at] = Some(if is_skipped(turn, cases[at]) { skipped() } else { outcome });
        }
    }
    outcomes.into_iter().flatten().collect()
}

fn mostly_timed_out(outcomes: &[Option<Outcome>]) -> bool {
    let verdicts = outcomes.iter().flatten().map(|outcome| outcome.judgement.verdict);
    let ran = verdicts.filter(|&verdict| verdict != Verdict::NotRun);
    ran.clone().filter(|verdict| verdict.is_timeout()).count() * 2 > ran.count()
}

/// For each criterion, whether it has cases, and they have all been tried and have earned nothing.
fn lost_criteria(
    assignment: &Assignment,
    cases: &[&Case],
    outcomes: &[Option<Outcome>],
) -> Vec<bool> {
    let mut is_lost = vec![None; assignment.criteria.len()];
    for (case, outcome) in cases.iter().zip(outcomes) {
        let has_failed =
            outcome.as_ref().is_some_and(|outcome| outcome.judgement.has_earned_nothing());
        *is_lost[case.criterion].get_or_insert(true) &= has_failed;
    }
    is_lost.into_iter().map(|is_lost| is_lost == Some(true)).collect()
}

fn skipped() -> Outcome {
    let message =
        "This case was not run, because earlier ones ran out of time and it can no longer count.";
    Judgement::new(Verdict::NotRun, Reason::EarlierTimeouts, message).into()
}
