//! Turns a record into a report. Nothing here runs a program or touches a file.

mod assignment;
mod basis;
mod criteria;
mod decisions;
mod record;
mod rubric;
#[cfg(test)]
mod tests;

use num_traits::Zero;

pub use assignment::{passes_unseen, score_assignment};
pub use basis::{Basis, WorkVersion};
pub use decisions::{Action, Decisions, EVERYONE, Override, Target};
pub use record::{
    AssignmentRecord, Attempt, RECORD_FORMAT, Record, Replay, RuleFinding, Setup, Versions,
};
pub use rubric::{AssignmentRubric, Rubric};

use crate::points::{Points, Score, Total};
use crate::report::{self, Adjustment, AdjustmentKind, AssignmentReport, BuildStatus, Report};
use crate::text::plural;

/// Verdicts, then points, then rules, then lateness, all for the team. Then the student's own adjustments.
pub fn score(record: &Record, rubric: &Rubric, decisions: &Decisions) -> Report {
    let for_team = |attempt: &Attempt| score_attempt(attempt, record, rubric, decisions);
    let attempts = record.attempts.iter().map(for_team).enumerate();
    // An attempt that is undecided may turn out to be the best.
    let best = attempts.max_by_key(|(_, assignments)| sum(assignments).possible);
    let (counted, mut assignments) = best.unwrap_or_else(|| (0, for_team(&Attempt::default())));
    let none = Attempt::default();
    let attempt = record.attempts.get(counted).unwrap_or(&none);

    let is_own = |each: &&Override| !each.is_adjustment() || each.student == record.student;
    let outdated = decisions.concerning(&record.team).filter(is_own);
    let outdated: Vec<&Override> = outdated.filter(|each| record.basis.is_outdated(each)).collect();
    let mut own = decisions.adjustments(&record.student);
    own.retain(|each| applies(each, record, attempt, each.assignment.as_ref()));
    for graded in &mut assignments {
        if outdated.iter().any(|each| each.covers(&graded.name)) {
            (graded.total.certain, graded.total.is_undecided) = (Points::zero(), true);
        }
        let own = own.iter().filter(|each| each.assignment.as_ref() == Some(&graded.name));
        graded.adjustments.extend(own.filter_map(|each| adjust(each, &mut graded.total)));
    }
    let mut total = sum(&assignments);
    let of_total = own.iter().filter(|each| each.assignment.is_none());
    let adjustments = of_total.filter_map(|each| adjust(each, &mut total)).collect();
    let outdated = if total.is_undecided { outdated } else { Vec::new() };
    Report {
        format: report::FORMAT,
        grader_version: record.grader_version.clone(),
        suite_hash: rubric.suite_hash.clone(),
        subject: record.subject,
        submission: record.student.clone(),
        isolation: record.isolation,
        seed: record.seed,
        partial: rubric.partial,
        adjustments,
        total,
        warnings: attempt.warnings.clone(),
        assignments,
        outdated: outdated.iter().map(|each| each.reason.clone()).collect(),
        attempt: counted,
    }
}

/// One for everyone needs work to apply to, and any other the work that it was made for.
fn applies(
    decision: &Override,
    record: &Record,
    attempt: &Attempt,
    assignment: Option<&String>,
) -> bool {
    let mut meant =
        attempt.assignments.iter().filter(|(name, _)| assignment.is_none_or(|it| it == *name));
    match decision.is_for_everyone() {
        true => meant.any(|(_, facts)| !facts.is_missing()),
        false => !record.basis.is_outdated(decision),
    }
}

fn sum(assignments: &[AssignmentReport]) -> Total {
    assignments.iter().map(|assignment| &assignment.total).sum()
}

fn score_attempt(
    attempt: &Attempt,
    record: &Record,
    rubric: &Rubric,
    decisions: &Decisions,
) -> Vec<AssignmentReport> {
    let scored = rubric.assignments.iter().map(|rubric| {
        let mut own = decisions.for_team(&record.team, &rubric.name);
        own.retain(|each| applies(each, record, attempt, Some(&rubric.name)));
        let facts = attempt.assignments.get(&rubric.name);
        let mut graded = score_assignment(facts, rubric, &own, &record.student);
        let lateness = lateness(attempt, &record.team, rubric, decisions);
        if let Some((share, reason)) =
            lateness.filter(|_| graded.build.status != BuildStatus::Missing)
        {
            let penalty = (share * &graded.total.maximum).min(graded.total.possible.clone());
            if !penalty.is_zero() {
                let late = add(&mut graded.total, AdjustmentKind::Late, &-penalty, reason);
                graded.adjustments.push(late);
            }
        }
        graded
    });
    scored.collect()
}

/// The share of the maximum that lateness costs, and why.
fn lateness(
    attempt: &Attempt,
    team: &[String],
    rubric: &AssignmentRubric,
    decisions: &Decisions,
) -> Option<(Points, String)> {
    let policy = rubric.late.as_ref()?;
    let extension = decisions.extension(team, rubric);
    let deadline = extension.as_ref().unwrap_or(&policy.deadline);
    let submitted = attempt.submitted.and_then(|time| time.in_zone(policy.deadline.time_zone()));
    let days = submitted.map(|time| policy.days_late(deadline, time));
    let reason = match days {
        Some(days @ 1..) => format!(
            "It was due on {}, and is late by {} or part of one.",
            deadline.strftime("%Y-%m-%d at %H:%M %Z"),
            plural(days, "day")
        ),
        // A flag cannot show that an extension was overrun.
        None if attempt.flagged_late && extension.is_none() => "The LMS marks it as late.".into(),
        _ => return None,
    };
    Some((policy.penalty(days), reason))
}

fn adjust(each: &Override, total: &mut Total) -> Option<Adjustment> {
    let reason = each.reason.clone();
    match &each.action {
        Action::Adjust(points) => Some(add(total, AdjustmentKind::Adjust, points, reason)),
        Action::Score(points) => {
            (total.certain, total.possible, total.is_undecided) =
                (points.clone(), points.clone(), false);
            total.extra = (points - &total.maximum).max(Points::zero());
            Some(Adjustment { kind: AdjustmentKind::Score, points: total.score_certain(), reason })
        }
        _ => None,
    }
}

fn add(total: &mut Total, kind: AdjustmentKind, points: &Points, reason: String) -> Adjustment {
    total.add(points);
    Adjustment { kind, points: Score::change(points), reason }
}
