//! Arranges a report for a person to read, whatever the format.

use std::collections::{HashMap, HashSet};

use super::{
    Adjustment, AssignmentReport, BuildStatus, CaseReport, CriterionReport, Report, RuleReport,
    Standing, Subject,
};
use crate::judge::{MarkedBoard, Smaller};
use crate::puzzles;
use crate::text::{clip_ends, list, one_line, plural, short_list, visible};
use crate::verdict::Verdict;

/// Past this many failures in an assignment, the rest are only named.
const MOST_EXPLAINED: usize = 40;
const MOST_NAMED: usize = 12;
/// Past this many, passed cases that are criteria of their own share one line.
const MOST_LISTED: usize = 30;

pub struct Feedback {
    pub heading: String,
    pub warnings: Vec<String>,
    pub sections: Vec<Section>,
    /// What was done to the total.
    pub adjustments: Vec<Item>,
    pub total: String,
    /// One sentence on the whole.
    pub summary: String,
    pub standing: Standing,
}

/// One assignment.
pub struct Section {
    pub title: String,
    pub score: String,
    pub items: Vec<Item>,
}

/// A criterion, a rule or a remark on the build.
pub struct Item {
    pub mark: Mark,
    pub title: String,
    pub tally: String,
    pub score: String,
    pub blocks: Vec<Vec<Field>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Passed,
    Failed,
    Undecided,
    Remark,
}

pub struct Field {
    pub label: &'static str,
    pub style: Style,
    /// Holds no control character but line feeds.
    pub text: String,
}

#[derive(Clone, PartialEq)]
pub enum Style {
    Prose,
    Verbatim,
    Difference,
    Board(MarkedBoard),
}

impl Mark {
    pub fn of(standing: Standing) -> Self {
        match standing {
            Standing::Passed => Self::Passed,
            Standing::Failed => Self::Failed,
            Standing::NeedsReview | Standing::GraderError => Self::Undecided,
        }
    }

    pub fn symbol(self) -> char {
        match self {
            Self::Passed => '✓',
            Self::Failed => '✗',
            Self::Undecided => '?',
            Self::Remark => '·',
        }
    }
}

impl Item {
    fn new(mark: Mark, title: impl AsRef<str>, blocks: Vec<Vec<Field>>) -> Self {
        Self {
            mark,
            title: one_line(title.as_ref()),
            tally: String::new(),
            score: String::new(),
            blocks,
        }
    }
}

impl Field {
    fn new(label: &'static str, style: Style, text: impl AsRef<str>) -> Self {
        Self { label, style, text: visible(text.as_ref().trim_end_matches('\n')) }
    }

    fn prose(label: &'static str, text: impl AsRef<str>) -> Self {
        Self::new(label, Style::Prose, text)
    }
}

impl Feedback {
    pub fn new(report: &Report) -> Self {
        let subject = match report.subject {
            Subject::Reference => "the reference solution, not a student's work".to_owned(),
            Subject::Submission => one_line(&report.submission),
        };
        Self {
            heading: format!("Graded {subject} (isolation: {})", report.isolation.name()),
            warnings: report.warnings.iter().map(one_line).collect(),
            sections: report.assignments.iter().map(section).collect(),
            adjustments: report.adjustments.iter().map(adjustment).collect(),
            total: report.total.to_string(),
            summary: summary(report),
            standing: report.standing(),
        }
    }
}

fn summary(report: &Report) -> String {
    let mut sentences = vec![match report.standing() {
        Standing::GraderError if report.total.is_undecided => {
            "The grader failed, so there is no score. That is no fault of the submission."
        }
        _ if report.total.is_undecided => {
            "A person must review what is marked ? before there is a score."
        }
        Standing::Passed if report.partial => "The selected cases passed.",
        Standing::Passed => "Every case passed.",
        _ if report.partial => "Only the selected cases were run.",
        _ => "",
    }];
    if report.assignments.iter().any(AssignmentReport::has_unchecked_rules) {
        sentences.push("The rules on source were not checked, because there is no source.");
    }
    sentences.join(" ").trim().to_owned()
}

fn section(assignment: &AssignmentReport) -> Section {
    // A compiler's warning often explains all that follows.
    let mut items = build(assignment);
    let help = items.pop_if(|_| !assignment.build.accommodations.is_empty());
    if assignment.build.status == BuildStatus::Ok {
        items.extend(criteria(assignment));
        items.extend(assignment.rules.iter().map(rule));
    }
    items.extend(help);
    items.extend(assignment.adjustments.iter().map(adjustment));
    Section { title: one_line(&assignment.name), score: assignment.total.to_string(), items }
}

/// Why there was nothing to run, or else whatever is worth knowing of the build.
pub fn build(assignment: &AssignmentReport) -> Vec<Item> {
    let build = &assignment.build;
    let log = || vec![vec![Field::new("compiler", Style::Verbatim, clip_ends(&build.log, 50, 10))]];
    let problem = || vec![vec![Field::prose("problem", &build.message)]];
    let stopped = |mark, title: &str, blocks| {
        Some(Item {
            tally: format!("{} not run", plural(assignment.cases.len(), "case")),
            ..Item::new(mark, title, blocks)
        })
    };
    let has = |is_of_kind: fn(Verdict) -> bool| {
        assignment.cases.iter().any(|case| is_of_kind(case.verdict))
    };
    let outcome = match build.status {
        BuildStatus::Ok if build.log.trim().is_empty() || !has(Verdict::is_failure) => None,
        BuildStatus::Ok => {
            Some(Item::new(Mark::Remark, "the compiler's warnings may explain a failure", log()))
        }
        BuildStatus::Failed => stopped(Mark::Failed, "does not build", log()),
        _ if has(Verdict::is_undecided) => stopped(Mark::Undecided, "was not graded", problem()),
        _ => stopped(Mark::Failed, "is missing", problem()),
    };
    let allowed = || vec![vec![Field::prose("allowed", build.accommodations.join("\n"))]];
    let help = (!build.accommodations.is_empty())
        .then(|| Item::new(Mark::Remark, "needed help to build, at no cost", allowed()));
    outcome.into_iter().chain(help).collect()
}

fn adjustment(adjustment: &Adjustment) -> Item {
    let (title, score) = adjustment.label();
    Item {
        score,
        ..Item::new(Mark::Remark, title, vec![vec![Field::prose("reason", &adjustment.reason)]])
    }
}

/// An item for each criterion, in their order.
pub fn every_criterion(assignment: &AssignmentReport) -> Vec<Item> {
    let mut members: HashMap<&str, Vec<&CaseReport>> = HashMap::new();
    assignment.cases.iter().for_each(|case| members.entry(&case.criterion).or_default().push(case));
    let mut room = MOST_EXPLAINED;
    let items = assignment.criteria.iter().map(|each| {
        criterion(
            assignment,
            each,
            members.get(each.name.as_str()).map_or(&[], Vec::as_slice),
            &mut room,
        )
    });
    items.collect()
}

fn criteria(assignment: &AssignmentReport) -> Vec<Item> {
    let implied = assignment.criteria.iter().map(|criterion| criterion.implied);
    let mut items: Vec<(bool, Item)> = implied.zip(every_criterion(assignment)).collect();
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
            blocks.is_empty() && case.verdict.is_failure() && case.verdict != Verdict::IdleLimit
        });
        let mut fields = explain(case, hint);
        // The same fault again needs no second picture.
        if !seen.insert(&case.reason) {
            fields.retain(|field| !["board", "example", "stderr"].contains(&field.label));
        }
        blocks.push(fields);
    }
    let mut closing = Vec::new();
    if !unexplained.is_empty() && !criterion.implied {
        let label = if blocks.is_empty() { "cases" } else { "also" };
        closing.push(Field::prose(label, short_list(unexplained, MOST_NAMED)));
        closing.extend(
            criterion
                .hint
                .iter()
                .filter(|_| blocks.is_empty())
                .map(|hint| Field::prose("hint", hint)),
        );
    }
    if !criterion.unmet.is_empty() {
        let required =
            assignment.criteria.iter().filter(|other| criterion.unmet.contains(&other.name));
        let titles = list(required.map(|other| format!("\"{}\"", other.title)));
        closing.push(Field::prose(
            "note",
            format!("This earns nothing until {titles} earns something."),
        ));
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
    let score = format!(
        "{}/{}",
        total.score().map_or("?".into(), |score| score.to_string()),
        total.max_score()
    );
    Item { tally, score, ..Item::new(mark, &criterion.title, blocks) }
}

/// All that there is to say of a case that did not pass.
pub fn explain(case: &CaseReport, hint: Option<&str>) -> Vec<Field> {
    let evidence = &case.evidence;
    let verbatim = |label, text: &Option<String>| {
        text.as_ref().map(|text| Field::new(label, Style::Verbatim, text))
    };
    let board = evidence
        .board
        .as_ref()
        .map(|board| Field::new("board", Style::Board(board.clone()), super::board::draw(board)));
    let fields = [
        Some(Field::prose("case", &case.name)),
        verbatim("args", &evidence.arguments),
        verbatim("input", &evidence.input),
        verbatim("printed", &evidence.printed),
        evidence.difference.as_ref().map(|text| {
            Field::new("diff", Style::Difference, format!("- expected, + printed\n{text}"))
        }),
        board,
        verbatim("stderr", &evidence.stderr),
        Some(Field::prose(
            "problem",
            if case.message.is_empty() { case.verdict.name() } else { &case.message },
        )),
        verbatim("checker", &evidence.for_staff),
        verbatim("example", &evidence.example),
        evidence.smaller.as_ref().map(smaller),
        hint.map(|hint| Field::prose("hint", hint)),
        verbatim("again", &case.replay),
    ];
    fields.into_iter().flatten().collect()
}

fn smaller(Smaller { input, message }: &Smaller) -> Field {
    match puzzles::words(input.as_bytes()) {
        Ok([op1, op2, sum]) if !input.contains('\n') => {
            Field::prose("smaller", format!("It also fails on {op1} + {op2} = {sum}. {message}"))
        }
        _ => Field::new(
            "smaller",
            Style::Verbatim,
            format!("It also fails on this input:\n{input}\n{message}"),
        ),
    }
}

/// The same for a rule.
pub fn explain_rule(rule: &RuleReport) -> Vec<Field> {
    let places: Vec<String> = rule
        .places
        .iter()
        .map(|place| format!("{}:{}", one_line(&place.file), place.line))
        .collect();
    let places =
        (!places.is_empty()).then(|| Field::new("where", Style::Verbatim, places.join("\n")));
    places.into_iter().chain([Field::prose("problem", &rule.message)]).collect()
}

pub fn rule(rule: &RuleReport) -> Item {
    let (mark, tally, blocks) = match rule.verdict {
        Verdict::Passed => (Mark::Passed, "rule kept", Vec::new()),
        Verdict::NotRun => (Mark::Remark, "not checked", Vec::new()),
        verdict if verdict.is_undecided() => {
            (Mark::Undecided, verdict.name(), vec![explain_rule(rule)])
        }
        _ => (Mark::Failed, "rule broken", vec![explain_rule(rule)]),
    };
    let score = if rule.deducted.is_zero() { String::new() } else { format!("-{}", rule.deducted) };
    Item { tally: tally.into(), score, ..Item::new(mark, &rule.title, blocks) }
}
