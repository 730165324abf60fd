//! Judges a program that generates a Sudoku puzzle, shows its search and prints the solution.

mod dialogue;
mod generates;
mod order;
mod plant;
mod rejects;
mod story;

pub use dialogue::{Dialogue, Transcript};
pub use plant::puzzle_to_plant;

use std::collections::HashSet;

use super::boards::{Board, Recorder};
use super::{Judgement, failure, grid};
use crate::puzzles::Order;
use crate::rules::{self, SearchShape};
use crate::runner::{Ending, Facts, Limits, SIGABRT, TERMINAL_COLUMNS, TERMINAL_ROWS};
use crate::suite::{SudokuCheck, SudokuJudge};
use crate::verdict::Verdict;
use story::Story;

/// A search that has shown this many boards and is still moving has met a hard puzzle.
const FRAMES_OF_A_LONG_SEARCH: usize = 500;

/// A search that guesses this often, and never has to take a guess back, may know the answer.
const GUESSES_BEYOND_LUCK: usize = 6;

/// One run of the program, with all that is known of it.
pub struct Run {
    pub order: Order,
    pub transcript: Transcript,
    pub facts: Facts,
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
            ..Judgement::review("extra-question", message)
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
        "same-puzzle",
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
        grid::wrong("wrong-size", message, other, Vec::new())
    } else if let Some(ending) = ending.filter(|_| !is_refusal) {
        ending
    } else if reading.unread_after
        || reading.unread_before
        || !boards_on_stderr(run, size).is_empty()
    {
        unreadable()
    } else {
        Judgement::wrong(
            "rejected-valid",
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
        "unreadable-board",
        "The output seems to have a board that the grader cannot read.",
    )
}

fn solves(run: &Run, story: &Story) -> Judgement {
    let judgement = story.judge_last_board();
    let is_forgiven = match run.facts.ending {
        // No exit status is asked for, and giving up is better told by the board.
        Ending::Exited(_) => judgement.is_passed() || run.facts.stderr.head.is_empty(),
        // A closing prompt that met the end of the input is no fault.
        Ending::OutputLimit | Ending::Signalled(SIGABRT) => {
            judgement.is_passed() && run.transcript.input_has_ended
        }
        _ => false,
    };
    match failure(&run.facts, &run.limits, 0).filter(|_| !is_forgiven) {
        Some(ending) => ending,
        None if !judgement.is_passed() && run.transcript.reading.unread_after => unreadable(),
        None => judgement,
    }
}

fn displays(run: &Run, story: &Story) -> Judgement {
    let reading = &run.transcript.reading;
    let moves_on_stderr = || {
        let aside = boards_on_stderr(run, story.first().size);
        aside.iter().filter(|board| !grid::is_full(board)).collect::<HashSet<_>>().len() > 1
    };
    if story.empty < 2 || story.shows_progress() || moves_on_stderr() {
        Judgement::passed()
    } else if let ending @ Judgement {
        verdict:
            Verdict::Crashed
            | Verdict::TimeLimit
            | Verdict::IdleLimit
            | Verdict::MemoryLimit
            | Verdict::GraderError,
        ..
    } = solves(run, story)
    {
        ending
    } else if reading.unread_before || reading.unread_between || reading.unread_after {
        unreadable()
    } else {
        Judgement::wrong(
            "no-progress",
            "No board between the puzzle and the answer shows the search at work.",
        )
    }
}

fn depth_first(
    judge: &SudokuJudge,
    run: &Run,
    story: &Story,
    source: Option<&SearchShape>,
) -> Judgement {
    use rules::Order::*;
    let seen = order::observe(story);
    let written = source.map(|source| source.order);
    let place = source.and_then(|source| source.place.as_ref());
    let at = place.map(|place| format!(" at {}:{}", place.file, place.line)).unwrap_or_default();
    let solved = solves(run, story);
    let doubt = |message: &str| {
        if solved.is_passed() {
            Judgement::review("unclear-search", message)
        } else {
            solved.clone()
        }
    };
    match (seen, written) {
        (order::Seen::Sweeps, Some(DepthFirst)) => {
            doubt("The source looks depth-first, but the boards move a level at a time.")
        }
        (order::Seen::Sweeps, _) => Judgement::wrong(
            "not-depth-first",
            "The boards go back and forth between branches at every level. A depth-first search finishes one branch before it tries the next.",
        ),
        (order::Seen::Backtracks, Some(BreadthFirst)) if solved.is_passed() => {
            doubt("The boards look depth-first, but the source does not.")
        }
        (_, Some(BreadthFirst)) => Judgement::wrong(
            "not-depth-first",
            format!("The search{at} takes its oldest states first, which is breadth-first."),
        ),
        (order::Seen::Advances, _)
            if !story.is_planted && order::guesses(story) >= GUESSES_BEYOND_LUCK =>
        {
            doubt(
                "Every one of many guesses was right at once, so the boards may be a replay of a saved solution.",
            )
        }
        (_, Some(DepthFirst)) => tree(judge, source),
        (order::Seen::Backtracks, Some(Unclear) | None) => tree(judge, source),
        (order::Seen::Backtracks, Some(NoSearch)) if story.is_planted && solved.is_passed() => {
            tree(judge, source)
        }
        (_, Some(NoSearch)) => doubt(
            "No search was found in the source, so the boards may be a replay of a saved solution.",
        ),
        (order::Seen::Advances, None) if solved.is_passed() => tree(judge, source),
        _ => doubt("Neither the boards nor the source show whether the search is depth-first."),
    }
}

fn tree(judge: &SudokuJudge, source: Option<&SearchShape>) -> Judgement {
    match source.and_then(|source| source.explicit_nodes) {
        _ if !judge.explicit_nodes => Judgement::passed(),
        Some(true) => Judgement::passed(),
        Some(false) => Judgement::wrong(
            "no-tree",
            "The search must build a tree of nodes, and the source has none.",
        ),
        None => Judgement::review(
            "unclear-search",
            "The grader cannot tell whether the search builds a tree of nodes.",
        ),
    }
}
