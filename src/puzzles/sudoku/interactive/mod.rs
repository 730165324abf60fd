//! Judges a program that generates a Sudoku puzzle, shows its search and prints the solution.

mod closing;
mod depth_first;
mod dialogue;
mod driver;
mod example;
mod generates;
mod plant;
mod rejects;
mod request;
mod search_order;
mod shown;
mod solves;

use schemars::JsonSchema;
use serde::Deserialize;

use super::boards::{Board, Recorder};
use super::{LARGEST_BOARD, check_needs_no_boxes, grid};
use crate::error::{Result, bail};
use crate::outcome::{Judgement, failure};
use crate::puzzles::Variant;
use crate::reason::Reason;
use crate::rules::SearchShape;
use crate::runner::{Ending, Limits, RunResult, SIGABRT, TERMINAL_COLUMNS, TERMINAL_ROWS};
use depth_first::depth_first;
use dialogue::Transcript;
use request::BoardRequest;
use shown::ShownSearch;
use solves::{displays, solves};

/// A search that has shown this many boards and is still moving has met a hard puzzle.
const FRAMES_OF_A_LONG_SEARCH: usize = 500;

/// Asks a program for a puzzle, and judges what it shows.
#[derive(Clone, Copy, Debug)]
pub struct Driver {
    /// `None` for everything that one run shows.
    pub aspect: Option<Aspect>,
    pub plant: bool,
    pub explicit_nodes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    Rejects,
    Generates,
    Varies,
    Solves,
    Displays,
    DepthFirst,
}

impl Driver {
    pub fn judge_example(
        &self,
        variant: &Variant,
        input: &[u8],
        printed: &[u8],
    ) -> Result<Judgement> {
        example::judge(input, variant, printed)
    }

    pub fn check_input(&self, variant: &Variant, input: &[u8]) -> Result<()> {
        let request = BoardRequest::read(input, variant)?;
        if request.box_size.is_none() && !matches!(self.aspect, None | Some(Aspect::Rejects)) {
            check_needs_no_boxes(usize::try_from(request.size).unwrap_or(0))?;
        }
        let problem = match (self.aspect, request.valid()) {
            (Some(Aspect::Rejects), Some(_)) => "there is nothing to reject in this input",
            (None | Some(Aspect::Rejects), None) => return Ok(()),
            (_, None) => "only `check = \"rejects\"` can be asked of a bad size or count",
            (_, Some((size, _))) if !(4..=LARGEST_BOARD).contains(&size) => {
                "boards from 4 to 64 cells wide can be graded"
            }
            (Some(Aspect::Displays), Some((_, ..2))) => {
                "there is no search to show with fewer than 2 empty cells"
            }
            (Some(Aspect::Varies), Some((size, empty))) if empty == size * size => {
                "empty boards do not differ"
            }
            _ => return Ok(()),
        };
        bail!(Suite, "{problem}")
    }
}

/// One run of the program, with all that is known of it.
struct Run {
    request: BoardRequest,
    transcript: Transcript,
    result: RunResult,
    limits: Limits,
}

/// Judges one run. `source` is what the source shows, where there is any.
fn judge(driver: &Driver, run: &Run, source: Option<&SearchShape>) -> Judgement {
    let mut judgement = match run.request.valid() {
        None => rejects::judge(run),
        Some((size, empty)) => match ShownSearch::read(run, size, empty) {
            Some(search) => judge_search(driver, run, &search, source),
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
    judgement
}

fn judge_search(
    driver: &Driver,
    run: &Run,
    search: &ShownSearch,
    source: Option<&SearchShape>,
) -> Judgement {
    let check = |check| match check {
        Aspect::Generates | Aspect::Varies | Aspect::Rejects => generates::judge(search),
        Aspect::Solves => solves(run, search),
        Aspect::Displays => displays(run, search),
        Aspect::DepthFirst => depth_first(driver, run, search, source),
    };
    match driver.aspect {
        Some(only) => check(only),
        None => {
            let all = [Aspect::Generates, Aspect::Solves, Aspect::Displays, Aspect::DepthFirst]
                .map(check);
            let failed = all.iter().find(|each| each.verdict.is_failure());
            let worst = failed.or(all.iter().find(|each| !each.is_passed()));
            worst.cloned().unwrap_or_else(Judgement::passed)
        }
    }
}

/// Whether two runs on one valid request had the same puzzle.
fn is_same_puzzle(a: &Run, b: &Run) -> bool {
    let Some((size, empty)) = a.request.valid() else { return false };
    ShownSearch::read(a, size, empty)
        .zip(ShownSearch::read(b, size, empty))
        .is_some_and(|(a, b)| a.has_puzzle_of(&b))
}

fn same_puzzle(run: &Run) -> Judgement {
    let judgement = Judgement::wrong(
        Reason::SamePuzzle,
        "Three runs, at different times, all made the same puzzle.",
    );
    match run.request.valid().and_then(|(size, empty)| ShownSearch::read(run, size, empty)) {
        Some(search) => grid::showing(judgement, search.first(), Vec::new()),
        None => judgement,
    }
}

/// Whether a limit stopped a search that was getting on, so that another puzzle deserves a try.
fn was_unlucky(run: &Run) -> bool {
    let frames = &run.transcript.reading.frames;
    let latest = &frames[frames.len().saturating_sub(4)..];
    let is_moving = latest.iter().any(|frame| frame.board != latest[0].board);
    let has_other_puzzles = run.request.valid().is_some_and(|(size, empty)| empty < size * size);
    let is_long = frames.len() >= FRAMES_OF_A_LONG_SEARCH || run.transcript.reading.gap.is_some();
    matches!(run.result.ending, Ending::CpuLimit | Ending::OutputLimit | Ending::WallLimit)
        && has_other_puzzles
        && is_long
        && is_moving
}

fn no_board(run: &Run, size: usize, empty: usize) -> Judgement {
    let reading = &run.transcript.reading;
    let is_refusal = match run.result.ending {
        Ending::Exited(_) | Ending::Signalled(SIGABRT) | Ending::Stopped => true,
        // A program that asks again never stops asking once its input has ended.
        _ => run.transcript.was_asked_again,
    };
    let ending = failure(&run.result, &run.limits, 0);
    if let Some(other) = reading.other_size.as_ref().filter(|_| !reading.has_doubt()) {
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
        let message = format!(
            "Size {size} with {empty} empty cells is valid, but the program showed no board."
        );
        Judgement::wrong(Reason::RejectedValid, message)
    }
}

/// A terminal shows these too.
fn boards_on_stderr(run: &Run, size: usize) -> Vec<Board> {
    let mut recorder = Recorder::new(size, TERMINAL_ROWS, TERMINAL_COLUMNS);
    recorder.feed(&run.result.stderr.head);
    recorder.reading().frames.into_iter().map(|frame| frame.board).collect()
}

fn unreadable() -> Judgement {
    Judgement::review(
        Reason::UnreadableBoard,
        "The output seems to have a board that the grader cannot read.",
    )
}
