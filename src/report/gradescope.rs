//! Gradescope's `results.json`.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::feedback::{self, Feedback, Item, Mark};
use super::text::plain;
use super::{AssignmentReport, Audience, BuildStatus, CriterionReport, Report};
use crate::verdict::Verdict;

/// All that students can see is made from their view, whoever `audience` is.
pub fn results(report: &Report, audience: Audience) -> Value {
    let public = report.seen_by(Audience::Student).without_replays();
    let feedback = Feedback::new(&public);
    let mut tests: Vec<Value> = public.assignments.iter().flat_map(visible_tests).collect();
    for assignment in &report.seen_by(audience).assignments {
        tests.extend(hidden_tests(assignment, audience));
    }

    let mut lines = vec![feedback.heading, format!("Score: {}", feedback.total), feedback.summary];
    if report.total.is_undecided {
        lines.push("The number that Gradescope shows is not your grade. It counts only the points that are certain.".into());
    }
    let by_hand = report.assignments.iter().map(|it| it.manual_points).filter(|it| !it.is_zero());
    lines.extend(by_hand.map(|points| format!("{}.", super::marked_by_hand(points))));
    lines.extend(feedback.warnings);
    lines.retain(|line| !line.is_empty());
    for section in &feedback.sections {
        let mistakes = section.items.iter().filter(|item| item.is_mistake);
        lines.extend(
            mistakes.map(|item| {
                format!("\n{}: {}\n{}", section.title, item.title, plain(&item.blocks))
            }),
        );
    }
    json!({
        "score": report.total.score_certain(),
        "output": lines.join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {
            "status": feedback.standing.name(),
            "undecided": report.total.is_undecided,
            "max_score": report.total.max_score(),
            "suite_hash": report.suite_hash,
            "isolation": report.isolation,
        },
        "tests": tests,
    })
}

fn visible_tests(assignment: &AssignmentReport) -> Vec<Value> {
    let test = |item: &Item| {
        let remark = if item.mark == Mark::Undecided { " (undecided)" } else { "" };
        json!({
            "name": format!("{}: {}{remark}", assignment.name, item.title),
            "status": if matches!(item.mark, Mark::Passed | Mark::Remark) { "passed" } else { "failed" },
            "output": format!("{}\n\n{}", item.tally, plain(&item.blocks)).trim(),
            "visibility": "visible",
        })
    };
    let scored = |mut test: Value, score: Value, maximum: Value| {
        (test["score"], test["max_score"]) = (score, maximum);
        test
    };
    let mut tests: Vec<Value> = feedback::build(assignment).iter().map(test).collect();
    let mut mistakes = HashMap::new();
    for case in assignment.cases.iter().rev() {
        mistakes.extend(case.mistake.as_ref().map(|mistake| (&case.criterion, mistake)));
    }
    for (CriterionReport { name, total, extra, .. }, mut item) in
        feedback::every_criterion(assignment)
    {
        // A test is opened by itself, far from the mistakes at the top.
        item.blocks.splice(..0, mistakes.get(name).map(|mistake| feedback::mistake(mistake)));
        item.blocks.retain(|_| assignment.build.status == BuildStatus::Ok);
        let maximum = if *extra { json!(0) } else { json!(total.max_score()) };
        tests.push(scored(test(&item), json!(total.score_certain()), maximum));
    }
    for rule in assignment.rules.iter().filter(|_| assignment.build.status == BuildStatus::Ok) {
        let score = 0.0 - rule.deducted.to_f64();
        tests.push(scored(test(&feedback::rule(rule)), json!(score), json!(0)));
    }
    tests
}

/// Rows with no points of their own, since their criteria hold those.
fn hidden_tests(assignment: &AssignmentReport, audience: Audience) -> Vec<Value> {
    let tests = assignment.cases.iter().filter(|case| case.hidden).map(|case| {
        json!({
            "name": format!("{}: {}: {}", assignment.name, case.criterion, case.name),
            "status": if case.verdict == Verdict::Passed { "passed" } else { "failed" },
            "output": if case.message.is_empty() { case.verdict.name().into() } else { plain([&feedback::explain(case, None)]) },
            "visibility": if audience == Audience::Staff { "hidden" } else { "after_published" },
        })
    });
    tests.collect()
}
