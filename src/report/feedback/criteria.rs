//! An item for each criterion, with the cases that it failed.

use std::collections::{HashMap, HashSet};

use super::{Field, Item, Mark, explain};
use crate::report::{AssignmentReport, CaseReport, CriterionReport, Standing};
use crate::text::{list, plural, short_list};
use crate::verdict::Verdict;

/// Past this many failures in an assignment, the rest are only named.
const MOST_EXPLAINED: usize = 40;

const MOST_NAMED: usize = 12;

/// Past this many, passed cases that are criteria of their own share one line.
const MOST_LISTED: usize = 30;

/// Each criterion with its item, in their order.
pub fn every_criterion(assignment: &AssignmentReport) -> Vec<(&CriterionReport, Item)> {
    let mut members: HashMap<&str, Vec<&CaseReport>> = HashMap::new();
    assignment.cases.iter().for_each(|case| members.entry(&case.criterion).or_default().push(case));
    let mut room = MOST_EXPLAINED;
    let items = assignment.criteria.iter().map(|each| {
        let cases = members.get(each.name.as_str()).map_or(&[][..], Vec::as_slice);
        (each, criterion(assignment, each, cases, &mut room))
    });
    items.collect()
}

pub fn criteria(assignment: &AssignmentReport) -> Vec<Item> {
    let items = every_criterion(assignment).into_iter();
    let mut items: Vec<_> = items.map(|(criterion, item)| (criterion.implied, item)).collect();
    for (mark, outcome) in
        [(Mark::Passed, "passed"), (Mark::Failed, "failed"), (Mark::Undecided, "undecided")]
    {
        let is_bare = |(implied, item): &(bool, Item)| {
            *implied && item.mark == mark && item.blocks.is_empty()
        };
        let count = items.iter().filter(|item| is_bare(item)).count();
        if count > MOST_LISTED {
            items.retain(|item| !is_bare(item));
            items.push((false, Item::new(mark, format!("{count} cases {outcome}"), Vec::new())));
        }
    }
    items.into_iter().map(|(_, item)| item).collect()
}

fn criterion(
    assignment: &AssignmentReport,
    criterion: &CriterionReport,
    cases: &[&CaseReport],
    room: &mut usize,
) -> Item {
    let (mut blocks, mut unexplained, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for case in cases.iter().filter(|case| case.verdict != Verdict::Passed) {
        if case.message.is_empty()
            || *room == 0
            || (case.verdict == Verdict::NotRun && seen.contains(&case.reason))
        {
            unexplained.push(format!("{} ({})", case.name, case.verdict.name()));
            continue;
        }
        *room -= 1;
        let hint = criterion.hint.as_deref().filter(|_| {
            blocks.is_empty()
                && case.verdict.is_failure()
                && ![Verdict::IdleLimit, Verdict::NotRun].contains(&case.verdict)
        });
        let mut fields = explain(case, hint);
        // The same fault again needs no second picture.
        if !seen.insert(&case.reason) {
            fields
                .retain(|field| !["board", "compiler", "example", "stderr"].contains(&field.label));
        }
        blocks.push(fields);
    }
    let mut closing = Vec::new();
    if !unexplained.is_empty() && !criterion.implied {
        let label = if blocks.is_empty() { "cases" } else { "also" };
        closing.push(Field::prose(label, short_list(unexplained, MOST_NAMED)));
        let ran_and_failed =
            |case: &&CaseReport| ![Verdict::Passed, Verdict::NotRun].contains(&case.verdict);
        if blocks.is_empty() && cases.iter().any(ran_and_failed) {
            closing.extend(criterion.hint.iter().map(|hint| Field::prose("hint", hint)));
        }
    }
    if !criterion.unmet.is_empty() {
        let required =
            assignment.criteria.iter().filter(|other| criterion.unmet.contains(&other.name));
        let titles = list(required.map(|other| format!("\"{}\"", other.title)));
        let is_begun = |case: &CaseReport| {
            case.verdict == Verdict::Passed && criterion.unmet.contains(&case.criterion)
        };
        // Passing some of its cases was not enough.
        let goal = if assignment.cases.iter().any(is_begun) {
            "is met in full"
        } else {
            "earns something"
        };
        let note = format!("This earns nothing until {titles} {goal}.");
        closing.push(Field::prose("note", note));
    }
    blocks.extend((!closing.is_empty()).then_some(closing));

    let passed = cases.iter().filter(|case| case.verdict == Verdict::Passed).count();
    let undecided = cases.iter().filter(|case| case.verdict.is_undecided()).count();
    let tally = match cases {
        [only] if criterion.implied => only.verdict.name().to_owned(),
        _ if undecided > 0 => format!("{passed} passed, {undecided} undecided"),
        _ => format!("{passed} of {}", plural(cases.len(), "case")),
    };
    let total = &criterion.total;
    let mark = match Standing::of(cases.iter().map(|case| case.verdict)) {
        _ if total.is_undecided => Mark::Undecided,
        _ if !criterion.unmet.is_empty() => Mark::Failed,
        standing => Mark::of(standing),
    };
    let earned = total.score().map_or("?".into(), |score| score.to_string());
    let score = format!("{earned}/{}", total.max_score());
    let remark = if criterion.extra { " (extra credit)" } else { "" };
    Item { tally, score, ..Item::new(mark, format!("{}{remark}", criterion.title), blocks) }
}
