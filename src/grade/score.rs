//! Turns verdicts into points.
//!
//! Everything is reckoned twice: with whatever is undecided lost, and with it won.

use num_traits::{One, Zero};

use super::case_runner::Outcome;
use crate::judge::Judgement;
use crate::points::{Points, Score, Total, whole};
use crate::reason::Reason;
use crate::report::{AssignmentReport, BuildReport, CaseReport, CriterionReport, RuleReport};
use crate::suite::{Assignment, Case, Credit, Criterion};
use crate::text::visible;
use crate::verdict::Verdict;

/// The share of a criterion that is earned.
#[derive(Clone)]
struct Share {
    least: Points,
    most: Points,
}

pub fn assignment(
    assignment: &Assignment,
    build: BuildReport,
    mut rules: Vec<RuleReport>,
    mut settled: Vec<(&Case, Outcome)>,
    replay: impl Fn(&Case) -> String,
) -> AssignmentReport {
    let criteria = criteria(assignment, &mut settled);
    let mut total: Total = criteria.iter().map(|criterion| &criterion.total).sum();
    deduct(assignment, &mut rules, &mut total);
    let cases = settled.into_iter().map(|(case, Outcome { judgement, usage })| CaseReport {
        name: case.name.clone(),
        criterion: assignment.criteria[case.criterion].name.clone(),
        hidden: case.hidden,
        verdict: judgement.verdict,
        replay: (!judgement.is_passed()).then(|| replay(case)),
        reason: judgement.reason,
        message: visible(judgement.message),
        usage,
        evidence: judgement.evidence,
    });
    let (name, title) = (assignment.name.clone(), assignment.title.clone());
    AssignmentReport {
        name,
        title,
        total,
        adjustments: Vec::new(),
        decisions: Vec::new(),
        build,
        rules,
        criteria,
        cases: cases.collect(),
    }
}

/// The criteria that have a selected case, in the suite's order.
fn criteria(assignment: &Assignment, settled: &mut [(&Case, Outcome)]) -> Vec<CriterionReport> {
    let all = &assignment.criteria;
    let mut members = vec![Vec::new(); all.len()];
    settled.iter().enumerate().for_each(|(at, (case, _))| members[case.criterion].push(at));
    let mut weights = vec![Points::zero(); all.len()];
    assignment.cases.iter().for_each(|case| weights[case.criterion] += &case.points);

    let mut shares: Vec<Option<Share>> = vec![None; all.len()];
    let mut reports: Vec<Option<CriterionReport>> = vec![None; all.len()];
    for index in
        Criterion::in_order_of_need(all).into_iter().filter(|&index| !members[index].is_empty())
    {
        let criterion = &all[index];
        let required = || {
            criterion
                .requires
                .iter()
                .filter_map(|&other| Some((&all[other], shares[other].as_ref()?)))
        };
        let unmet: Vec<String> = required()
            .filter(|(_, share)| share.most.is_zero())
            .map(|(other, _)| other.name.clone())
            .collect();
        let is_surely_met = required().all(|(_, share)| !share.least.is_zero());
        let is_failed = |&at: &usize| settled[at].1.judgement.verdict.is_failure();
        let is_lost =
            criterion.credit == Credit::AllOrNothing && members[index].iter().any(is_failed);
        if is_lost || !unmet.is_empty() {
            members[index].iter().for_each(|&at| drop_review(&mut settled[at].1.judgement));
        }
        let own: Vec<_> = members[index]
            .iter()
            .map(|&at| (&settled[at].0.points, &settled[at].1.judgement))
            .collect();
        let share = Share {
            least: if is_surely_met { share(criterion, &own, false) } else { Points::zero() },
            most: if unmet.is_empty() { share(criterion, &own, true) } else { Points::zero() },
        };
        let selected: Points = own.iter().map(|(weight, _)| *weight).sum();
        let maximum = if weights[index].is_zero() {
            Points::zero()
        } else {
            &criterion.points * selected / &weights[index]
        };
        let is_undecided = share.least != share.most
            || own.iter().any(|(_, judgement)| judgement.verdict.is_undecided());
        reports[index] = Some(CriterionReport {
            name: criterion.name.clone(),
            title: criterion.title.clone(),
            total: Total {
                certain: &maximum * &share.least,
                possible: &maximum * &share.most,
                maximum,
                is_undecided,
            },
            hint: criterion.hint.clone(),
            unmet,
            implied: criterion.implied,
        });
        shares[index] = Some(share);
    }
    reports.into_iter().flatten().collect()
}

fn share(criterion: &Criterion, cases: &[(&Points, &Judgement)], undecided_wins: bool) -> Points {
    let credit = |judgement: &Judgement| match judgement.verdict.is_undecided() {
        true => whole(undecided_wins.into()),
        false => judgement.share(),
    };
    let weight: Points = cases.iter().map(|(weight, _)| *weight).sum();
    if criterion.credit == Credit::AllOrNothing || weight.is_zero() {
        return whole(cases.iter().all(|(_, judgement)| credit(judgement).is_one()).into());
    }
    cases.iter().map(|(weight, judgement)| *weight * credit(judgement)).sum::<Points>() / weight
}

/// Nobody need look at what cannot change the score.
fn drop_review(judgement: &mut Judgement) {
    if judgement.verdict == Verdict::NeedsReview {
        *judgement = nothing_at_stake();
    }
}

fn nothing_at_stake() -> Judgement {
    Judgement::new(
        Verdict::NotRun,
        Reason::NothingAtStake,
        "This was left undecided, because it cannot change the score.",
    )
}

fn deduct(assignment: &Assignment, reports: &mut [RuleReport], total: &mut Total) {
    let take = |points: &mut Points, penalty: &Points| {
        let taken = penalty.min(points).clone();
        *points -= &taken;
        taken
    };
    for (rule, report) in assignment.rules.iter().zip(&mut *reports) {
        if report.verdict == Verdict::WrongAnswer {
            take(&mut total.certain, &rule.penalty);
            report.deducted = Score::of(&take(&mut total.possible, &rule.penalty));
        }
    }
    for (rule, report) in assignment.rules.iter().zip(reports) {
        if report.verdict == Verdict::NeedsReview
            && total.possible.is_zero()
            && !total.maximum.is_zero()
        {
            let Judgement { verdict, reason, message, .. } = nothing_at_stake();
            (report.verdict, report.reason, report.message) = (verdict, reason, message);
        } else if report.verdict.is_undecided() {
            take(&mut total.certain, &rule.penalty);
            total.is_undecided = true;
        }
    }
}
