//! Tells a right program that needs longer from a faulty one. The task sets no bound on time.

use std::collections::{HashMap, HashSet};

use super::Run;
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::runner::{Ending, Resource};
use crate::text::pattern;
use crate::units::show_duration;
use crate::verdict::Verdict;

/// From this size on, a generator that fills its board by a search may take any time.
pub const LARGE: i64 = 16;
/// From this size on, digits and letters do not go round, and a call for each cell is too deep for
/// Python.
const HUGE: i64 = 36;
/// A search that has shown this many boards and is still moving has met a hard puzzle.
const FRAMES_OF_A_LONG_SEARCH: usize = 500;
/// A search comes back to a board once or twice for each value that it tries there.
const MOST_RETURNS_A_VALUE: usize = 8;

pub fn met_limit(run: &Run) -> bool {
    use Ending::*;
    matches!(run.result.ending, CpuLimit | OutputLimit | WallLimit | MemoryLimit)
}

/// Whether a limit stopped a search that was getting on, so that another puzzle deserves a try.
pub fn was_unlucky(run: &Run) -> bool {
    let reading = &run.transcript.reading;
    let has_other_puzzles = run.request.valid().is_some_and(|(size, empty)| empty < size * size);
    let is_long = reading.frames.len() >= FRAMES_OF_A_LONG_SEARCH || reading.gap.is_some();
    met_limit(run) && has_other_puzzles && is_long && is_moving(run) && !goes_in_circles(run)
}

/// Whether time ran out before there was any sign of a puzzle.
pub fn was_generating(run: &Run) -> bool {
    let reading = &run.transcript.reading;
    run.result.ending == Ending::CpuLimit
        && !run.transcript.was_asked_again
        && run.result.channel.is_empty()
        && reading.frames.is_empty()
        && reading.other_size.is_none()
}

pub fn slow_generator(run: &Run) -> Judgement {
    let message = format!(
        "The program had shown no puzzle after {} of processor time. Its generator may be slow, or may never end.",
        show_duration(run.limits.cpu)
    );
    Judgement::review(Reason::SlowGenerator, message)
}

/// Whether a right program could have got this judgement, on a puzzle that is too much for it.
pub fn is_allowed(run: &Run, judgement: &Judgement) -> bool {
    let (request, reading) = (run.request, &run.transcript.reading);
    if judgement.verdict == Verdict::GraderError {
        return false;
    }
    if met_limit(run) && !judgement.has_reason(Reason::RejectedValid) {
        let has_long_search = request.empty > request.size;
        let may_be_working = match run.result.ending {
            Ending::MemoryLimit => true,
            Ending::WallLimit => is_moving(run),
            _ => is_moving(run) || has_long_search || reading.frames.is_empty(),
        };
        let is_proved = [Reason::NotDepthFirst, Reason::WrongBlankCount, Reason::Conflict]
            .into_iter()
            .any(|reason| judgement.has_reason(reason));
        return may_be_working && !is_proved && !goes_in_circles(run);
    }
    request.size >= HUGE && (is_too_deep(run) || is_misread(run, judgement))
}

fn is_moving(run: &Run) -> bool {
    let frames = &run.transcript.reading.frames;
    // One board may be shown again for each value that is refused.
    let latest = &frames[frames.len().saturating_sub(4 * run.request.size as usize)..];
    latest.iter().any(|frame| frame.board != latest[0].board)
}

fn goes_in_circles(run: &Run) -> bool {
    let frames = run.transcript.reading.frames.iter().filter(|frame| frame.settled);
    let mut boards: Vec<_> = frames.map(|frame| &frame.board).collect();
    boards.dedup();
    // The puzzle may be shown with every step.
    let puzzle = boards.first().copied();
    boards.retain(|&board| Some(board) != puzzle);
    let mut returns = HashMap::new();
    boards.into_iter().any(|board| {
        let count = returns.entry(board).or_insert(0);
        *count += 1;
        *count > MOST_RETURNS_A_VALUE * board.size
    })
}

fn is_too_deep(run: &Run) -> bool {
    let stderr = [&run.result.stderr.head[..], &run.result.stderr.tail].concat();
    run.result.exhausted == Some(Resource::Stack)
        || pattern!("RecursionError|StackOverflowError|Maximum call stack")
            .is_match(&String::from_utf8_lossy(&stderr))
}

/// Whether the output ends in something like a board, which was not read or is not in numbers.
fn is_misread(run: &Run, judgement: &Judgement) -> bool {
    const ROWS_OF_A_BOARD: usize = 8;
    let (size, text) = (run.request.size as usize, &run.transcript.final_text);
    let is_wide = |line: &&str| line.chars().filter(|each| !each.is_whitespace()).count() >= size;
    let rows: HashSet<_> = text.lines().filter(is_wide).collect();
    let are_as_long = |row: &&str| rows.iter().filter(|other| other.len() == row.len()).count();
    let has_board = rows.iter().map(are_as_long).max() >= Some(ROWS_OF_A_BOARD);
    let is_in_numbers = text.matches(&(size - 1).to_string()).count() >= ROWS_OF_A_BOARD;
    let other_size = run.transcript.reading.other_size.as_ref().map(|board| board.size);
    match judgement.reason {
        Some(Reason::UnreadableBoard | Reason::UnclearLastBoard) => true,
        Some(Reason::WrongSize) => other_size.is_some_and(|size| size.isqrt().pow(2) != size),
        Some(Reason::RejectedValid) => has_board,
        Some(Reason::Conflict | Reason::Incomplete | Reason::ChangedGiven) => {
            has_board && !is_in_numbers
        }
        _ => false,
    }
}
