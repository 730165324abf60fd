//! Holds a program's source to the assignment's rules.

use std::collections::BTreeMap;

use super::program::BuiltProgram;
use crate::call::Calls;
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::rules::{self, Finding, Rule};
use crate::score::RuleFinding;
use crate::suite::Assignment;
use crate::verdict::Verdict;

pub fn check(
    assignment: &Assignment,
    program: &Result<BuiltProgram, Judgement>,
) -> BTreeMap<String, RuleFinding> {
    let finding = |rule| match program {
        Ok(program) => judge(rule, program, assignment.calls.as_ref()),
        Err(obstacle) => obstacle.clone().into(),
    };
    assignment.rules.iter().map(|each| (each.name.into(), finding(&each.rule))).collect()
}

fn judge(rule: &Rule, program: &BuiltProgram, calls: Option<&Calls>) -> RuleFinding {
    let outline = match (&program.outline, &program.language) {
        (Some(outline), _) => outline,
        (None, Some(language)) => {
            let message = format!("The grader cannot read {language} source.");
            return Judgement::review(Reason::UnreadableSource, message).into();
        }
        (None, None) => {
            let message = "This rule was not checked, because there is no source.";
            return Judgement::new(Verdict::NotRun, Reason::NoSource, message).into();
        }
    };
    let finding = match calls {
        Some(calls) => rules::check_called(rule, outline, calls),
        None => rules::check(rule, outline, program.notes.entry_function.as_deref()),
    };
    let (verdict, found) = match finding {
        Finding::Kept if !program.notes.objects.is_empty() => {
            let objects = crate::text::short_list(&program.notes.objects, 4);
            let message = format!("The program was built with {objects}, which has no source.");
            return Judgement::review(Reason::UnreadableSource, message).into();
        }
        Finding::Kept => return Judgement::passed().into(),
        Finding::Broken(found) => (Verdict::WrongAnswer, found),
        Finding::Doubtful(found) => (Verdict::NeedsReview, found),
    };
    RuleFinding {
        judgement: Judgement::new(verdict, found.reason, found.message),
        places: found.places,
    }
}
