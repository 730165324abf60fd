//! Holds an ICPC package's submission to what its label, or `submissions.yaml`, requires.

use num_traits::ToPrimitive;

use crate::points::Total;
use crate::reason::Reason;
use crate::report::{AssignmentReport, CaseReport};
use crate::suite::{ContestVerdict, Requirement};
use crate::verdict::Verdict;

/// A score in `submissions.yaml` is often rounded.
const SCORE_TOLERANCE: f64 = 0.005;

/// The verdicts that juries give for this outcome, since their limits differ.
fn verdicts(case: &CaseReport) -> Vec<Verdict> {
    match case.reason {
        Some(Reason::HugeAllocation) => vec![Verdict::MemoryLimit, Verdict::TimeLimit],
        Some(Reason::PartialCredit) => vec![Verdict::Passed],
        _ => vec![case.verdict],
    }
}

/// Whether some case has a verdict that is needed, and those before it only what is allowed.
pub fn has_label(report: &AssignmentReport, needs: &[Verdict], allows: &[Verdict]) -> bool {
    let is_needed = |case: &CaseReport| verdicts(case).iter().any(|it| needs.contains(it));
    let is_harmless = |case: &CaseReport| {
        let harmless = [&[Verdict::Passed, Verdict::NotRun], allows].concat();
        verdicts(case).iter().any(|it| harmless.contains(it))
    };
    report.cases.iter().find(|case| is_needed(case) || !is_harmless(case)).is_some_and(is_needed)
}

fn is_among(case: &CaseReport, wanted: &[ContestVerdict]) -> bool {
    use ContestVerdict::*;
    let contest = |verdict| match verdict {
        Verdict::Passed => &[Ac][..],
        Verdict::WrongAnswer => &[Wa],
        Verdict::TimeLimit | Verdict::IdleLimit => &[Tle],
        Verdict::Crashed | Verdict::MemoryLimit => &[Rte],
        Verdict::OutputLimit => &[Wa, Rte],
        Verdict::NotRun | Verdict::NeedsReview | Verdict::GraderError => &[],
    };
    verdicts(case).into_iter().flat_map(contest).any(|verdict| wanted.contains(verdict))
}

/// Whether cases must be run even after a timeout has decided the score.
pub fn needs_every_case(requirements: &[Requirement]) -> bool {
    requirements.iter().any(|it| it.scope.is_some() || !it.required.contains(&ContestVerdict::Tle))
}

/// What the submission should have got, if it did not.
pub fn unmet(requirement: &Requirement, report: &AssignmentReport) -> Option<String> {
    let Requirement { scope, permitted, required, score, message, .. } = requirement;
    let cases = Vec::from_iter(report.cases.iter().filter(|case| requirement.covers(&case.name)));
    let names =
        |all: &[ContestVerdict]| Vec::from_iter(all.iter().map(|it| it.to_string())).join(" or ");
    let was_spared = |case: &CaseReport| case.reason == Some(Reason::EarlierTimeouts);
    // Only what the validator says of a rejected case is kept.
    let message = message.as_ref().filter(|_| !required.contains(&ContestVerdict::Ac));
    let is_said = |text: &&String| {
        cases
            .iter()
            .filter_map(|case| case.evidence.for_staff.as_ref())
            .any(|it| it.contains(*text))
    };
    let wanted = if let Some(case) =
        cases.iter().find(|it| !is_among(it, permitted) && !was_spared(it))
    {
        return Some(format!("{} on `{}`", names(permitted), case.name));
    } else if !cases.is_empty() && !cases.iter().any(|case| is_among(case, required)) {
        format!("{} on some case", names(required))
    } else if let Some(text) = message.filter(|text| !is_said(text)) {
        format!("the message `{text}`")
    } else {
        let (least, most) = (*score)?;
        let range = least - SCORE_TOLERANCE..=most + SCORE_TOLERANCE;
        let is_out = |total: &Total| !total.certain.to_f64().is_some_and(|it| range.contains(&it));
        let is_missed = match scope {
            Some((pattern, _)) if pattern != "secret" => (report.criteria.iter())
                .any(|it| cases.iter().any(|case| case.criterion == it.name) && is_out(&it.total)),
            _ => is_out(&report.total),
        };
        is_missed.then(|| format!("a score from {least} to {most}"))?
    };
    Some(wanted + &scope.as_ref().map_or_else(String::new, |scope| format!(" in `{}`", scope.0)))
}
