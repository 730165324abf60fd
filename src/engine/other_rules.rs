//! Finds out whether the instructor's own reference follows other rules than a puzzle's judge.

use std::collections::HashSet;

use super::{CaseRunner, Grader};
use crate::case::Case;
use crate::outcome::Judgement;
use crate::suite::{Assignment, Reference};

/// The first sign that it does, with the option that would make them agree. `failed` are the cases
/// that the reference is known to fail.
pub fn of_reference(
    grader: &Grader,
    assignment: &Assignment,
    failed: &[(&Case, &Judgement)],
) -> Option<String> {
    let is_own = matches!(assignment.reference, Some(Reference::Path(_)));
    if !is_own || !assignment.cases.iter().any(Case::is_puzzle) {
        return None;
    }
    let mut runner = CaseRunner::of_reference(grader, assignment).ok()?;
    let on_case = failed.iter().filter(|(case, _)| case.is_puzzle()).find_map(|(case, failure)| {
        let option = case.option_that_agrees(&runner.input(case).ok()?, failure)?;
        Some(format!("{}: case `{}`: {} {option}", case.place, case.name, failure.message))
    });
    on_case.or_else(|| probe(&mut runner))
}

/// It may pass every case by luck, while a student's answer or generated case meets the difference.
fn probe(runner: &mut CaseRunner) -> Option<String> {
    let mut tried = HashSet::new();
    let mut cases: Vec<&Case> = runner.assignment.cases.iter().collect();
    cases.dedup_by_key(|case| case.table);
    cases.into_iter().find_map(|case| {
        let (check, variant) = (case.puzzle_check()?, &case.input.variant);
        tried.insert(format!("{:?}", (check, variant, &case.input.arguments))).then_some(())?;
        let input = check.probe(variant, &runner.input(case).ok()?)?;
        let probe = runner.with_other_input(case, input.as_bytes(), false).ok()?;
        let failure = runner.run(&probe).judgement;
        let option = case.option_that_agrees(input.as_bytes(), &failure)?;
        let (place, name, input) = (&case.place, &case.name, input.trim_end());
        Some(format!(
            "{place}: the judge of case `{name}`, on {input}: {} {option}",
            failure.message
        ))
    })
}
