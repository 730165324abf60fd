//! Changes a graded report for lateness and for the staff's decisions.

use jiff::Timestamp;
use num_traits::Zero;

use super::ClassRun;
use super::overrides::{Action, Override};
use super::people::Team;
use crate::download::{Entry, Time};
use crate::points::{Points, Score, Total};
use crate::report::{Adjustment, AdjustmentKind, BuildStatus, Report};
use crate::text::plural;

/// When work was handed in. A time with no zone is in `zone`.
pub fn submitted(entry: &Entry, zone: &jiff::tz::TimeZone) -> Option<Timestamp> {
    match entry.submitted.as_ref()? {
        Time::Exact(time) => Some(*time),
        Time::Local(time) => zone.to_timestamp(*time).ok(),
    }
}

pub fn for_lateness(run: &ClassRun, team: &Team, entry: &Entry, report: &mut Report) {
    for (assignment, graded) in run.grader.assignments().zip(&mut report.assignments) {
        let Some(policy) =
            assignment.late.as_ref().filter(|_| graded.build.status != BuildStatus::Missing)
        else {
            continue;
        };
        let extension = run.overrides.extension(&team.members, assignment);
        let deadline = extension.as_ref().unwrap_or(&policy.deadline);
        let days = submitted(entry, policy.deadline.time_zone())
            .map(|time| policy.days_late(deadline, time));
        let reason = match days {
            Some(days @ 1..) => format!(
                "It was due on {}, and is late by {} or part of one.",
                deadline.strftime("%Y-%m-%d at %H:%M %Z"),
                plural(days, "day")
            ),
            // A flag cannot show that an extension was overrun.
            None if entry.flagged_late && extension.is_none() => {
                "The LMS marks it as late.".to_owned()
            }
            _ => continue,
        };
        let penalty =
            (policy.penalty(days) * &graded.total.maximum).min(graded.total.possible.clone());
        if !penalty.is_zero() {
            change(
                &mut graded.total,
                &mut graded.adjustments,
                AdjustmentKind::Late,
                &-penalty,
                reason,
            );
        }
    }
    report.total = report.assignments.iter().map(|assignment| &assignment.total).sum();
}

/// Tells students why their deadline, or the file that was graded, is not the usual one.
pub fn explain_decisions<'a>(overrides: impl Iterator<Item = &'a Override>, report: &mut Report) {
    let is_untold = |each: &&Override| {
        matches!(each.action, Action::File(_) | Action::Deadline(_) | Action::ExtraDays(_))
    };
    for each in overrides.filter(is_untold) {
        let concerned = report.assignments.iter_mut().filter(|graded| each.concerns(&graded.name));
        concerned.for_each(|graded| graded.decisions.push(each.reason.clone()));
    }
}

/// Applies those for one assignment first, then those for the total, each in the file's order.
pub fn by_staff(overrides: &[&Override], report: &mut Report) {
    for graded in &mut report.assignments {
        for each in overrides.iter().filter(|each| each.assignment.as_ref() == Some(&graded.name)) {
            apply(each, &mut graded.total, &mut graded.adjustments);
        }
    }
    report.total = report.assignments.iter().map(|assignment| &assignment.total).sum();
    for each in overrides.iter().filter(|each| each.assignment.is_none()) {
        apply(each, &mut report.total, &mut report.adjustments);
    }
}

fn apply(each: &Override, total: &mut Total, adjustments: &mut Vec<Adjustment>) {
    let reason = each.reason.clone();
    match &each.action {
        Action::Adjust(points) => {
            change(total, adjustments, AdjustmentKind::Adjust, points, reason)
        }
        Action::Set(points) => {
            (total.certain, total.possible, total.is_undecided) =
                (points.clone(), points.clone(), false);
            adjustments.push(Adjustment {
                kind: AdjustmentKind::Score,
                points: total.score_certain(),
                reason,
            });
        }
        _ => {}
    }
}

fn change(
    total: &mut Total,
    adjustments: &mut Vec<Adjustment>,
    kind: AdjustmentKind,
    points: &Points,
    reason: String,
) {
    total.add(points);
    adjustments.push(Adjustment { kind, points: Score::change(points), reason });
}
