//! Scores records that are written here, so nothing runs.

use serde_json::{Value, json};

use super::*;
use crate::outcome::{Judgement, Outcome};
use crate::reason::Reason;
use crate::report::{BuildReport, BuildStatus, Subject};
use crate::runner::Level;
use crate::verdict::Verdict;

/// `basics` (6, all or nothing) has cases a and b. `more` (4) requires it, and has c (1) and d (3).
fn rubric() -> Rubric {
    let criterion = |name, points, credit, requires: &[&str]| json!({"name": name, "title": name, "points": points, "credit": credit, "requires": requires, "implied": false});
    let case = |name, criterion, weight| json!({"name": name, "criterion": criterion, "weight": weight, "hidden": false});
    let late = json!({"deadline": "2027-02-01T23:59:59+01:00[Europe/Paris]", "grace": "PT15M", "per_day": "1/10", "most": "1/2", "flagged": "1/5"});
    let assignment = json!({
        "name": "sum", "title": "Sum", "late": late,
        "rules": [{"name": "no-globals", "title": "has no globals", "penalty": "2"}],
        "criteria": [criterion("more", "4", "proportional", &["basics"]), criterion("basics", "6", "all-or-nothing", &[])],
        "cases": [case("a", "basics", "1"), case("b", "basics", "1"), case("c", "more", "1"), case("d", "more", "3")],
    });
    serde_json::from_value(json!({"suite_hash": "", "partial": false, "assignments": [assignment]}))
        .unwrap()
}

/// A letter for each of the four cases and then for the rule: passed, wrong, half right, review or error.
fn attempt(verdicts: &str) -> Attempt {
    let mut judgements = verdicts.chars().map(|letter| match letter {
        'p' => Judgement::passed(),
        'w' => Judgement::wrong(Reason::DifferentOutput, ""),
        'h' => Judgement { credit: Some(0.5), ..Judgement::wrong(Reason::PartialCredit, "") },
        'r' => Judgement::review(Reason::UnreadableSource, ""),
        _ => Judgement::error("it broke"),
    });
    let cases = ["a", "b", "c", "d"].map(String::from).into_iter().zip(&mut judgements);
    let record = AssignmentRecord {
        build: BuildReport::new(BuildStatus::Ok, String::new()),
        cases: cases.map(|(name, judgement)| (name, Outcome::from(judgement))).collect(),
        rules: judgements.map(|judgement| ("no-globals".into(), judgement.into())).collect(),
        replay: Replay::default(),
    };
    Attempt { assignments: [("sum".into(), record)].into(), ..Attempt::default() }
}

fn handed_in(time: &str, verdicts: &str) -> Attempt {
    Attempt {
        delivery: serde_json::from_value(json!({"submitted": {"local": time}})).unwrap(),
        ..attempt(verdicts)
    }
}

/// Ada's, who is in a team with Bo.
fn record(attempts: Vec<Attempt>) -> Record {
    Record {
        format: RECORD_FORMAT,
        grader_version: String::new(),
        isolation: Level::None,
        seed: 0,
        subject: Subject::Submission,
        student: "ada".into(),
        team: vec!["ada".into(), "bo".into()],
        attempts,
        deliveries: Vec::new(),
        floors: Default::default(),
        versions: Default::default(),
        basis: Default::default(),
        setup: Default::default(),
    }
}

fn report(attempts: Vec<Attempt>, actions: &[(&str, Value)]) -> Report {
    let decisions = actions
        .iter()
        .map(|(student, action)| json!({"student": student, "reason": "So.", "action": action}));
    score(&record(attempts), &rubric(), &serde_json::from_value(decisions.collect()).unwrap())
}

fn total(attempt: Attempt, actions: &[(&str, Value)]) -> String {
    report(vec![attempt], actions).total.to_string()
}

fn verdict(target: Value, passes: bool) -> Value {
    json!({"verdict": {"target": target, "passes": passes}})
}

#[test]
fn points_follow_weights_credit_requirements_and_rules() {
    let rows = [
        ("ppppp", "10/10"),
        ("ppwpp", "9/10"),
        ("ppphp", "8.5/10"),
        ("ppppw", "8/10"),
        ("pwppp", "0/10"),
        ("phppp", "0/10"),
        ("wwwww", "0/10"),
    ];
    for (verdicts, expected) in rows {
        assert_eq!(total(attempt(verdicts), &[]), expected, "{verdicts}");
    }
}

#[test]
fn what_is_undecided_gives_no_score_unless_it_cannot_matter() {
    let rows = [
        ("ppprp", "undecided, at least 7/10"),
        ("ppppr", "undecided, at least 8/10"),
        ("rpppp", "undecided/10"),
        ("pppep", "undecided, at least 7/10"),
        ("wrrrr", "0/10"),
        ("wpepp", "undecided/10"),
    ];
    for (verdicts, expected) in rows {
        assert_eq!(total(attempt(verdicts), &[]), expected, "{verdicts}");
    }
}

#[test]
fn what_a_record_lacks_is_an_error_and_no_zero() {
    assert_eq!(total(attempt("ppp"), &[]), "undecided, at least 5/10");
    let empty = report(Vec::new(), &[]);
    assert_eq!(
        (empty.total.score(), empty.assignments[0].cases[0].verdict),
        (None, Verdict::GraderError)
    );
}

#[test]
fn a_criterion_with_no_cases_is_undecided() {
    let mut rubric = rubric();
    rubric.assignments[0].cases.truncate(2);
    let report = score(&record(vec![attempt("ppppp")]), &rubric, &Decisions::default());
    assert_eq!(report.total.to_string(), "undecided, at least 6/10");
}

#[test]
fn a_verdict_decides_what_it_names_for_the_whole_team() {
    let rows = [
        ("pwppp", verdict(json!({"case": "b"}), true), "10/10"),
        ("ppppp", verdict(json!({"criterion": "more"}), false), "6/10"),
        ("ppppw", verdict(json!({"rule": "no-globals"}), true), "10/10"),
        ("ppwrr", verdict(json!("awaiting-review"), true), "9/10"),
        ("ppwrr", verdict(json!("awaiting-review"), false), "4/10"),
        ("pppep", verdict(json!("awaiting-review"), true), "undecided, at least 7/10"),
    ];
    for (verdicts, action, expected) in rows {
        assert_eq!(total(attempt(verdicts), &[("bo", action.clone())]), expected, "{action}");
        assert_eq!(total(attempt(verdicts), &[("cy", action)]), total(attempt(verdicts), &[]));
    }
}

#[test]
fn a_score_or_an_adjustment_is_one_members_and_comes_last() {
    let (set, bonus) = (json!({"score": "15/2"}), json!({"adjust": "1/4"}));
    let late = || handed_in("2027-02-03T12:00", "pppep");
    assert_eq!(total(late(), &[("ada", set.clone()), ("ada", bonus.clone())]), "7.75/10");
    assert_eq!(total(attempt("ppppp"), &[("bo", set), ("bo", bonus)]), "10/10");
    assert_eq!(total(attempt("ppwww"), &[("ada", json!({"adjust": "-9"}))]), "0/10");
}

#[test]
fn lateness_costs_a_share_of_the_maximum_for_each_day() {
    let rows = [
        ("2027-02-02T00:14", "10/10"),
        ("2027-02-02T00:16", "9/10"),
        ("2027-02-03T00:00", "8/10"),
        ("2027-03-01T00:00", "5/10"),
    ];
    for (time, expected) in rows {
        assert_eq!(total(handed_in(time, "ppppp"), &[]), expected, "{time}");
    }
    assert_eq!(total(handed_in("2027-03-01T00:00", "ppwww"), &[]), "0/10");
}

#[test]
fn an_extension_holds_for_the_team_and_clears_a_flag() {
    let day = [("bo", json!({"extra-days": 1}))];
    assert_eq!(total(handed_in("2027-02-03T12:00", "ppppp"), &day), "9/10");
    let delivery = || serde_json::from_value(json!({"flagged_late": true})).unwrap();
    let flagged = || Attempt { delivery: delivery(), ..attempt("ppppp") };
    assert_eq!([total(flagged(), &[]), total(flagged(), &day)], ["8/10", "10/10"]);
}

#[test]
fn a_stored_deadline_keeps_its_instant_if_its_zone_has_new_rules() {
    let later = [("ada", json!({"deadline": "2027-02-03T12:00:00+05:00[Europe/Paris]"}))];
    assert_eq!(total(handed_in("2027-02-03T08:00", "ppppp"), &later), "10/10");
    assert_eq!(total(handed_in("2027-02-03T09:00", "ppppp"), &later), "9/10");
}

#[test]
fn the_attempt_that_may_earn_most_counts() {
    let counted = |all: [&str; 3], actions| report(all.map(attempt).into(), actions).attempt;
    assert_eq!(counted(["ppwww", "ppwpp", "ppwwp"], &[]), 1);
    assert_eq!(counted(["rpppp", "ppwpp", "ppwwp"], &[]), 0);
    let failed = [("bo", verdict(json!("awaiting-review"), false))];
    assert_eq!(counted(["rpppp", "ppwpp", "ppwwp"], &failed), 1);
}

#[test]
fn a_wasted_search_is_asked_about_only_if_the_cases_missed_it() {
    for (verdicts, expected) in [("pppp", "undecided, at least 8/10"), ("ppwp", "9/10")] {
        let mut attempt = attempt(verdicts);
        let finding = Judgement::review(Reason::UncheckedChoice, "").into();
        attempt.assignments.get_mut("sum").unwrap().rules.insert("no-globals".into(), finding);
        assert_eq!(total(attempt, &[]), expected);
    }
}
