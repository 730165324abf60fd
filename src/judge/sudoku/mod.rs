//! Judges a program that generates a Sudoku puzzle, shows its search and prints the solution.

mod depth_first;
mod dialogue;
mod generates;
mod order;
mod plant;
mod rejects;
mod solves;
mod story;

pub use dialogue::{Dialogue, Transcript};
pub use plant::puzzle_to_plant;

use super::boards::{Board, Recorder};
use super::{Judgement, failure, grid};
use crate::puzzles::Order;
use crate::reason::Reason;
use crate::rules::SearchShape;
use crate::runner::{Ending, Limits, RunResult, SIGABRT, TERMINAL_COLUMNS, TERMINAL_ROWS};
use crate::suite::{SudokuCheck, SudokuJudge};
use depth_first::depth_first;
use solves::{displays, solves};
use story::Story;

/// A search that has shown this many boards and is still moving has met a hard puzzle.
const FRAMES_OF_A_LONG_SEARCH: usize = 500;

/// One run of the program, with all that is known of it.
pub struct Run {
    pub order: Order,
    pub transcript: Transcript,
    pub facts: RunResult,
    pub limits: Limits,
}

/// Judges one run. `source` is what the source shows, where there is any.
pub fn judge(judge: &SudokuJudge, run: &Run, source: Option<&SearchShape>) -> Judgement {
    let mut judgement = match run.order.valid() {
        None => rejects::judge(run),
        Some((size, empty)) => match Story::read(run, size, empty) {
            Some(story) => judge_story(judge, run, &story, source),
            None => no_board(run, size, empty),
        },
    };
    if judgement.verdict.is_failure() && run.transcript.was_guessing {
        let message = format!(
            "The program asked a question of its own, and the grader guessed the answer. {}",
            judgement.message
        );
        judgement = Judgement {
            evidence: judgement.evidence,
            ..Judgement::review(Reason::ExtraQuestion, message)
        };
    }
    if !judgement.is_passed() && judgement.evidence.board.is_none() {
        judgement.evidence.printed = super::shown(run.transcript.final_text.as_bytes());
    }
    judgement
}

fn judge_story(
    judge: &SudokuJudge,
    run: &Run,
    story: &Story,
    source: Option<&SearchShape>,
) -> Judgement {
    let check = |check| match check {
        SudokuCheck::Generates | SudokuCheck::Varies | SudokuCheck::Rejects => {
            generates::judge(story)
        }
        SudokuCheck::Solves => solves(run, story),
        SudokuCheck::Displays => displays(run, story),
        SudokuCheck::DepthFirst => depth_first(judge, run, story, source),
    };
    match judge.check {
        Some(only) => check(only),
        None => {
            let all = [
                SudokuCheck::Generates,
                SudokuCheck::Solves,
                SudokuCheck::Displays,
                SudokuCheck::DepthFirst,
            ]
            .map(check);
            let worst = all
                .iter()
                .find(|each| each.verdict.is_failure())
                .or(all.iter().find(|each| !each.is_passed()));
            worst.cloned().unwrap_or_else(Judgement::passed)
        }
    }
}

/// Whether two runs on one valid order had the same puzzle.
pub fn is_same_puzzle(a: &Run, b: &Run) -> bool {
    let Some((size, empty)) = a.order.valid() else { return false };
    Story::read(a, size, empty)
        .zip(Story::read(b, size, empty))
        .is_some_and(|(a, b)| a.has_puzzle_of(&b))
}

pub fn same_puzzle(run: &Run) -> Judgement {
    let judgement = Judgement::wrong(
        Reason::SamePuzzle,
        "Three runs, at different times, all made the same puzzle.",
    );
    match run.order.valid().and_then(|(size, empty)| Story::read(run, size, empty)) {
        Some(story) => grid::showing(judgement, story.first(), Vec::new()),
        None => judgement,
    }
}

/// Whether a limit stopped a search that was getting on, so that another puzzle deserves a try.
pub fn was_unlucky(run: &Run) -> bool {
    let frames = &run.transcript.reading.frames;
    let latest = &frames[frames.len().saturating_sub(4)..];
    let is_moving = latest.iter().any(|frame| frame.board != latest[0].board);
    let has_other_puzzles = run.order.valid().is_some_and(|(size, empty)| empty < size * size);
    let is_long = frames.len() >= FRAMES_OF_A_LONG_SEARCH || run.transcript.reading.gap.is_some();
    matches!(run.facts.ending, Ending::CpuLimit | Ending::OutputLimit | Ending::WallLimit)
        && has_other_puzzles
        && is_long
        && is_moving
}

fn no_board(run: &Run, size: usize, empty: usize) -> Judgement {
    let reading = &run.transcript.reading;
    let is_refusal = match run.facts.ending {
        Ending::Exited(_) | Ending::Signalled(SIGABRT) | Ending::Stopped => true,
        // A program that asks again never stops asking once its input has ended.
        _ => run.transcript.was_asked_again,
    };
    let ending = failure(&run.facts, &run.limits, 0);
    if let Some(other) = &reading.other_size {
        let message = format!("Size {size} was asked for, but the board is {0}x{0}.", other.size);
        grid::wrong(Reason::WrongSize, message, other, Vec::new())
    } else if let Some(ending) = ending.filter(|_| !is_refusal) {
        ending
    } else if reading.unread_after
        || reading.unread_before
        || !boards_on_stderr(run, size).is_empty()
    {
        unreadable()
    } else {
        Judgement::wrong(
            Reason::RejectedValid,
            format!(
                "Size {size} with {empty} empty cells is valid, but the program showed no board."
            ),
        )
    }
}

/// A terminal shows these too.
fn boards_on_stderr(run: &Run, size: usize) -> Vec<Board> {
    let mut recorder = Recorder::new(size, TERMINAL_ROWS, TERMINAL_COLUMNS);
    recorder.feed(&run.facts.stderr.head);
    recorder.reading().frames.into_iter().map(|frame| frame.board).collect()
}

fn unreadable() -> Judgement {
    Judgement::review(
        Reason::UnreadableBoard,
        "The output seems to have a board that the grader cannot read.",
    )
}
