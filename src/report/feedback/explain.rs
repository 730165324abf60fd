//! What there is to say of one case or rule.

use super::{Field, Item, Mark, Style};
use crate::outcome::Smaller;
use crate::puzzles;
use crate::report::{CaseReport, RuleReport};
use crate::rules::Place;
use crate::text::one_line;
use crate::verdict::Verdict;

/// All that there is to say of a case that did not pass.
pub fn explain(case: &CaseReport, hint: Option<&str>) -> Vec<Field> {
    let evidence = &case.evidence;
    let verbatim = |label, text: &Option<String>| {
        text.as_ref().map(|text| Field::new(label, Style::Verbatim, text))
    };
    let board = evidence.board.as_ref().map(|board| {
        Field::new("board", Style::Board(board.clone()), crate::report::board::draw(board))
    });
    let problem = if case.message.is_empty() { case.verdict.name() } else { &case.message };
    let fields = [
        Some(Field::prose("case", &case.name)),
        verbatim("command", &evidence.command),
        verbatim("args", &evidence.arguments),
        verbatim("test", &evidence.test),
        verbatim("call", &evidence.call),
        verbatim("input", &evidence.input),
        verbatim("expected", &evidence.expected),
        verbatim("returned", &evidence.returned),
        verbatim("compiler", &evidence.compiler),
        verbatim("printed", &evidence.printed),
        evidence.difference.as_ref().map(|text| {
            Field::new("diff", Style::Difference, format!("- expected, + printed\n{text}"))
        }),
        board,
        verbatim("stderr", &evidence.stderr),
        Some(Field::prose("problem", problem)),
        verbatim("trace", &evidence.trace),
        verbatim("for staff", &evidence.for_staff),
        verbatim("example", &evidence.example),
        evidence.smaller.as_ref().map(smaller),
        hint.map(|hint| Field::prose("hint", hint)),
        verbatim("again", &case.replay),
    ];
    fields.into_iter().flatten().collect()
}

fn smaller(Smaller { input, message }: &Smaller) -> Field {
    match puzzles::in_words(input) {
        Some(words) => Field::prose("smaller", format!("It also fails on {words}. {message}")),
        None => {
            let text = format!("It also fails on this input:\n{input}\n{message}");
            Field::new("smaller", Style::Verbatim, text)
        }
    }
}

/// The same for a rule.
pub fn explain_rule(rule: &RuleReport) -> Vec<Field> {
    let show = |place: &Place| format!("{}:{}", one_line(&place.file), place.line);
    let places: Vec<String> = rule.places.iter().map(show).collect();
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
