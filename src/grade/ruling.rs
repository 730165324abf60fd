//! A person's verdict, in place of the grader's.

use super::case_runner::Outcome;
use crate::judge::Judgement;
use crate::report::RuleReport;
use crate::suite::{Assignment, Case};
use crate::text::visible;
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Ruling {
    /// Every assignment by default.
    pub assignment: Option<String>,
    /// A case, a criterion or a rule. By default, whatever awaits review.
    pub target: Option<String>,
    pub passes: bool,
    pub reason: String,
}

impl Ruling {
    pub(super) fn apply(
        &self,
        assignment: &Assignment,
        cases: &mut [(&Case, Outcome)],
        rules: &mut [RuleReport],
    ) {
        if self.assignment.as_ref().is_some_and(|name| *name != assignment.name) {
            return;
        }
        let covers = |verdict, names: &[&String]| {
            self.target
                .as_ref()
                .map_or(verdict == Verdict::NeedsReview, |target| names.contains(&target))
        };
        let verdict = if self.passes { Verdict::Passed } else { Verdict::WrongAnswer };
        let ruled = Judgement::new(
            verdict,
            "ruled-by-staff",
            format!("Staff decided this: {}", visible(&self.reason)),
        );
        for (case, Outcome { judgement, .. }) in cases {
            if covers(judgement.verdict, &[&case.name, &assignment.criteria[case.criterion].name]) {
                let evidence = if self.passes {
                    Box::default()
                } else {
                    std::mem::take(&mut judgement.evidence)
                };
                *judgement = Judgement { evidence, ..ruled.clone() };
            }
        }
        for rule in rules.iter_mut().filter(|rule| covers(rule.verdict, &[&rule.name])) {
            (rule.verdict, rule.reason, rule.message) =
                (verdict, ruled.reason.clone(), ruled.message.clone());
        }
    }
}
