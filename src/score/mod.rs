//! Turns a record into a report. Nothing here runs a program or touches a file.

mod assignment;
mod criteria;
mod decisions;
mod record;
mod rubric;
#[cfg(test)]
mod tests;

use num_traits::Zero;

pub use assignment::score_assignment;
pub use decisions::{Action, Decisions, Override, Target};
pub use record::{AssignmentRecord, Attempt, RECORD_FORMAT, Record, Replay, RuleFinding, Versions};
pub use rubric::{AssignmentRubric, Rubric};

use crate::points::{Points, Score, Total};
use crate::report::{self, Adjustment, AdjustmentKind, AssignmentReport, BuildStatus, Report};
use crate::text::plural;

/// Verdicts, then points, then rules, then lateness, all for the team. Then the student's own adjustments.
pub fn score(record: &Record, rubric: &Rubric, decisions: &Decisions) -> Report {
    let for_team = |attempt: &Attempt| score_attempt(attempt, &record.team, rubric, decisions);
    let attempts = record.attempts.iter().map(for_team).enumerate();
    // An attempt that is undecided may turn out to be the best.
    let best = attempts.max_by_key(|(_, assignments)| sum(assignments).possible);
    let (counted, mut assignments) = best.unwrap_or_else(|| (0, for_team(&Attempt::default())));

    let own = decisions.0.iter().filter(|each| each.student == record.student);
    for graded in &mut assignments {
        let own = own.clone().filter(|each| each.assignment.as_ref() == Some(&graded.name));
        graded.adjustments.extend(own.filter_map(|each| adjust(each, &mut graded.total)));
    }
    let mut total = sum(&assignments);
    let of_total = own.filter(|each| each.assignment.is_none());
    Report {
        format: report::FORMAT,
        grader_version: record.grader_version.clone(),
        suite_hash: rubric.suite_hash.clone(),
        subject: record.subject,
        submission: record.student.clone(),
        isolation: record.isolation,
        seed: record.seed,
        partial: rubric.partial,
        adjustments: of_total.filter_map(|each| adjust(each, &mut total)).collect(),
        total,
        warnings: record
            .attempts
            .get(counted)
            .map(|each| each.warnings.clone())
            .unwrap_or_default(),
        assignments,
        attempt: counted,
    }
}

fn sum(assignments: &[AssignmentReport]) -> Total {
    assignments.iter().map(|assignment| &assignment.total).sum()
}

fn score_attempt(
    attempt: &Attempt,
    team: &[String],
    rubric: &Rubric,
    decisions: &Decisions,
) -> Vec<AssignmentReport> {
    let scored = rubric.assignments.iter().map(|rubric| {
        let own: Vec<&Override> = decisions.for_team(team, &rubric.name).collect();
        let mut graded = score_assignment(attempt.assignments.get(&rubric.name), rubric, &own);
        let lateness = lateness(attempt, team, rubric, decisions);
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
            Some(Adjustment { kind: AdjustmentKind::Score, points: total.score_certain(), reason })
        }
        _ => None,
    }
}

fn add(total: &mut Total, kind: AdjustmentKind, points: &Points, reason: String) -> Adjustment {
    total.add(points);
    Adjustment { kind, points: Score::change(points), reason }
}
