//! Holds a program's source to the assignment's rules.

use super::Entrant;
use crate::judge::Judgement;
use crate::points::Score;
use crate::reason::Reason;
use crate::report::{Place, RuleReport};
use crate::rules::{self, Finding, Rule};
use crate::suite::Assignment;
use crate::text::visible;
use crate::verdict::Verdict;

/// A report for each rule, in the assignment's order, with nothing deducted yet.
pub fn check(assignment: &Assignment, entrant: &Result<Entrant, Judgement>) -> Vec<RuleReport> {
    let reports = assignment.rules.iter().map(|rule| {
        let (judgement, places) = match entrant {
            Ok(entrant) => judge(&rule.rule, entrant),
            Err(obstacle) => (obstacle.clone(), Vec::new()),
        };
        RuleReport {
            name: rule.name.into(),
            title: title(&rule.rule).into(),
            verdict: judgement.verdict,
            reason: judgement.reason,
            message: visible(judgement.message),
            deducted: Score::default(),
            places: places
                .into_iter()
                .map(|place| Place { file: place.file, line: place.line })
                .collect(),
        }
    });
    reports.collect()
}

fn judge(rule: &Rule, entrant: &Entrant) -> (Judgement, Vec<rules::Place>) {
    let Some(outline) = &entrant.outline else {
        let judgement = match &entrant.language {
            Some(language) => Judgement::review(
                Reason::UnreadableSource,
                format!("The grader cannot read {language} source."),
            ),
            None => Judgement::new(
                Verdict::NotRun,
                Reason::NoSource,
                "This rule was not checked, because there is no source.",
            ),
        };
        return (judgement, Vec::new());
    };
    match rules::check(rule, outline, entrant.notes.entry_function.as_deref()) {
        Finding::Kept => (Judgement::passed(), Vec::new()),
        Finding::Broken(found) => (Judgement::wrong(found.reason, found.message), found.places),
        Finding::Doubtful(found) => (Judgement::review(found.reason, found.message), found.places),
    }
}

fn title(rule: &Rule) -> &'static str {
    match rule {
        Rule::NoGlobals { .. } => "has no global variables",
        Rule::Recursive => "is recursive",
        Rule::Backtracking => "searches by recursive backtracking",
        Rule::Forbid(_) => "uses nothing that is forbidden",
        Rule::Require(_) => "uses all that is required",
    }
}
