//! Decides what the facts of a run mean. Nothing here runs a program or touches a file.

mod boards;
pub mod checker;
mod compare;
mod cryptarithm;
pub mod dialogue;
mod difference;
mod ending;
mod grid;
mod judgement;
mod patterns;
mod postscript;
pub mod sudoku;
mod sudoku_solve;

pub use ending::{failure, is_out_of_time, lacks_library, lacks_shared_memory};
pub use judgement::{Evidence, Judgement, MarkedBoard, Smaller};

use crate::reason::Reason;
use crate::runner::{Excerpt, RunResult};
use crate::suite::{Case, Judge};
use crate::text;
use crate::units::show_size;
use crate::verdict::Verdict;

const LINES_SHOWN: usize = 20;

/// Judges what a program printed for this input.
pub fn output(judge: &Judge, input: &[u8], expected: Option<&[u8]>, printed: &[u8]) -> Judgement {
    let mut judgement = match judge {
        Judge::Compare(comparison) => {
            compare::judge(comparison, input, expected.unwrap_or_default(), printed)
        }
        Judge::Regex(pattern) => patterns::regex(pattern, printed),
        Judge::Contains { texts, wanted, ignore_case } => {
            patterns::contains(texts, *wanted, *ignore_case, printed)
        }
        Judge::NoOutput => patterns::silence(printed),
        Judge::AnyOutput => Judgement::passed(),
        Judge::All(judges) => {
            let mut judgements = judges.iter().map(|judge| output(judge, input, expected, printed));
            judgements.find(|judgement| !judgement.is_passed()).unwrap_or_else(Judgement::passed)
        }
        Judge::Cryptarithm => cryptarithm::judge(input, printed),
        Judge::SudokuSolve => sudoku_solve::judge(input, printed),
        Judge::Sudoku(_) | Judge::Steps(_) | Judge::Checker(_) | Judge::Interactor(_) => {
            Judgement::error("this judge needs more than the output")
        }
    };
    let evidence = &mut judgement.evidence;
    if judgement.verdict != Verdict::Passed
        && evidence.difference.is_none()
        && evidence.board.is_none()
    {
        evidence.printed = shown(printed);
    }
    judgement
}

/// Judges something besides stdout, such as "stderr" or a file, as the case compares its output.
pub fn side_output(
    judge: &Judge,
    what: &str,
    reason: Reason,
    expected: &[u8],
    actual: &[u8],
) -> Judgement {
    let comparison = judge.comparison().unwrap_or_default();
    let judgement = compare::judge(&comparison, b"", expected, actual);
    if judgement.is_passed() {
        return judgement;
    }
    Judgement {
        reason: Some(reason),
        message: format!("In {what}: {}", judgement.message),
        ..judgement
    }
}

/// The fault that a harness reported on its channel: a line of a reason and a sentence.
pub fn harness_report(facts: &RunResult) -> Option<Judgement> {
    let text = String::from_utf8_lossy(&facts.channel);
    let found = text::pattern!(r"(?m)^([a-z][a-z0-9-]{0,60}) (.+)$").captures(&text)?;
    Some(Judgement::wrong(Reason::Harness(found[1].into()), text::clip(&found[2], 1)))
}

/// Output as evidence. `None` if there is none.
pub fn shown(output: &[u8]) -> Option<String> {
    (!output.is_empty()).then(|| text::clip_ends(output, LINES_SHOWN, LINES_SHOWN / 4))
}

/// Adds to a failure what the program was given, and what it complained of.
pub fn add_context(judgement: &mut Judgement, case: &Case, input: &[u8], facts: &RunResult) {
    let showed_nothing = [Reason::NoOutput, Reason::NoAnswer, Reason::RejectedValid]
        .into_iter()
        .any(|reason| judgement.has_reason(reason));
    let evidence = &mut judgement.evidence;
    evidence.arguments =
        (!case.arguments.is_empty()).then(|| text::clip(text::shell_line(&case.arguments), 3));
    evidence.input = shown(input);
    if showed_nothing && case.judge.is_puzzle() {
        let example = case.stdout.data().and_then(|data| data.read().ok());
        evidence.example =
            example.map(|example| text::clip(text::normalise(&example), LINES_SHOWN));
    }
    let Excerpt { head, omitted, tail } = &facts.stderr;
    evidence.stderr = match omitted {
        0 if head.is_empty() => None,
        0 => Some(text::clip_ends([&head[..], tail].concat(), 8, 8)),
        _ => {
            let total = show_size(*omitted + (head.len() + tail.len()) as u64);
            Some(format!(
                "{}\n… {total} in all\n{}",
                text::first_lines(head, 8),
                text::last_lines(tail, 8)
            ))
        }
    };
}
