//! A person's verdict, in place of the grader's.

use super::case_runner::Outcome;
use crate::judge::Judgement;
use crate::reason::Reason;
use crate::report::RuleReport;
use crate::suite::{Assignment, Case};
use crate::text::visible;
use crate::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Ruling {
    /// Every assignment by default.
    pub assignment: Option<String>,
    pub target: Target,
    pub passes: bool,
    pub reason: String,
}

/// A case, a criterion and a rule may all have one name.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    AwaitingReview,
    Case(String),
    Criterion(String),
    Rule(String),
}

impl Target {
    fn covers_case(&self, case: &Case, assignment: &Assignment, verdict: Verdict) -> bool {
        match self {
            Self::AwaitingReview => verdict == Verdict::NeedsReview,
            Self::Case(name) => *name == case.name,
            Self::Criterion(name) => *name == assignment.criteria[case.criterion].name,
            Self::Rule(_) => false,
        }
    }

    fn covers_rule(&self, rule: &RuleReport) -> bool {
        match self {
            Self::AwaitingReview => rule.verdict == Verdict::NeedsReview,
            Self::Rule(name) => *name == rule.name,
            Self::Case(_) | Self::Criterion(_) => false,
        }
    }
}

impl Ruling {
    /// False if it found nothing to decide.
    pub(super) fn apply(
        &self,
        assignment: &Assignment,
        cases: &mut [(&Case, Outcome)],
        rules: &mut [RuleReport],
    ) -> bool {
        if self.assignment.as_ref().is_some_and(|name| *name != assignment.name) {
            return false;
        }

        let verdict = if self.passes { Verdict::Passed } else { Verdict::WrongAnswer };
        let ruled = Judgement::new(
            verdict,
            Reason::RuledByStaff,
            format!("Staff decided this: {}", visible(&self.reason)),
        );
        let mut has_decided = false;
        for (case, Outcome { judgement, .. }) in cases {
            if self.target.covers_case(case, assignment, judgement.verdict) {
                let evidence = if self.passes {
                    Box::default()
                } else {
                    std::mem::take(&mut judgement.evidence)
                };
                *judgement = Judgement { evidence, ..ruled.clone() };
                has_decided = true;
            }
        }
        for rule in rules.iter_mut().filter(|rule| self.target.covers_rule(rule)) {
            (rule.verdict, rule.reason, rule.message) =
                (verdict, ruled.reason.clone(), ruled.message.clone());
            has_decided = true;
        }
        has_decided
    }
}
