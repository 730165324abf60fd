//! Judges the puzzle that a program made.

use super::story::Story;
use crate::judge::Judgement;
use crate::judge::boards::Board;
use crate::judge::grid::{self, empty_cells, is_full};
use crate::reason::Reason;
use crate::text::plural;

pub fn judge(story: &Story) -> Judgement {
    let first = story.first();
    // The program may erase cells itself after its generator has returned.
    if let Some(generated) = story
        .generated
        .as_ref()
        .filter(|board| empty_cells(board) == story.empty || empty_cells(first) != story.empty)
    {
        return match empty_cells(generated) == story.empty {
            true => without_conflict(generated),
            false => wrong_count(story, generated),
        };
    }
    match story.empty.checked_sub(empty_cells(first)) {
        Some(0) => without_conflict(first),
        Some(1) => with_one_placement(story),
        None => wrong_count(story, first),
        Some(_) if story.start_is_doubtful => super::unreadable(),
        Some(_) if story.frames.iter().all(|frame| is_full(&frame.board)) => Judgement::review(
            Reason::PuzzleNotShown,
            "Only a finished board was shown, so the puzzle cannot be checked.",
        ),
        Some(_) if takes_long_strides(story) => {
            let message = "The first board has too few empty cells, but it may already hold several steps of the search.";
            grid::showing(Judgement::review(Reason::PuzzleNotShown, message), first, Vec::new())
        }
        Some(_) => wrong_count(story, first),
    }
}

fn without_conflict(puzzle: &Board) -> Judgement {
    grid::conflict(puzzle, "the puzzle").map_or_else(Judgement::passed, |(judgement, _)| judgement)
}

fn wrong_count(story: &Story, puzzle: &Board) -> Judgement {
    let message = format!(
        "{} has {}, not {}.",
        if story.generated.is_some() {
            "The puzzle"
        } else {
            "The first board, which may hold one step of the search,"
        },
        plural(empty_cells(puzzle), "empty cell"),
        story.empty
    );
    grid::wrong(Reason::WrongBlankCount, message, puzzle, Vec::new())
}

/// Whether the boards that follow show a search that is sampled, or that fills several cells at once.
fn takes_long_strides(story: &Story) -> bool {
    let placed = story.frames.windows(2).take(50).map(|pair| {
        pair[0]
            .board
            .cells
            .iter()
            .zip(&pair[1].board.cells)
            .filter(|(before, after)| **before == 0 && **after != 0)
            .count()
    });
    let strides: Vec<usize> = placed.filter(|&count| count > 0).collect();
    let shows_puzzle_and_answer =
        story.frames.iter().all(|frame| frame.board == *story.first() || is_full(&frame.board));
    !shows_puzzle_and_answer && strides.iter().any(|&count| count > 1)
}

/// One cell too few is empty: either the search has begun, or the generator is off by one.
fn with_one_placement(story: &Story) -> Judgement {
    let first = story.first();
    if let Some((judgement, cells)) = grid::conflict(first, "the puzzle") {
        // The placement may be a candidate that is about to be refused.
        let is_cured_without = |&cell: &usize| {
            let mut board = first.clone();
            board.cells[cell] = 0;
            grid::conflict(&board, "").is_none()
        };
        if !cells.iter().any(is_cured_without) {
            return judgement;
        }
    }
    if story.empty < first.cells.len() { Judgement::passed() } else { on_an_empty_board(story) }
}

/// Here the one filled cell is plain to see. A search starts in a corner, and a generator that
/// erases too few leaves a cell anywhere, which the search then ignores.
fn on_an_empty_board(story: &Story) -> Judgement {
    let (first, size) = (story.first(), story.first().size);
    let mut filled: Vec<usize> = Vec::new();
    for frame in story.frames.iter().take(200) {
        let new: Vec<usize> = (0..size * size)
            .filter(|cell| frame.board.cells[*cell] != 0 && !filled.contains(cell))
            .collect();
        filled.extend(new);
        if filled.len() >= 3 {
            break;
        }
    }
    let is_corner = |cell: usize| {
        [0, size - 1].contains(&(cell / size)) && [0, size - 1].contains(&(cell % size))
    };
    let is_next = |a: usize, b: usize| [1, size].contains(&a.abs_diff(b));
    match filled[..] {
        [lone, next, ..]
            if is_corner(lone)
                && crate::puzzles::are_peers(size, lone, next)
                && (!is_corner(next) || lone == 0) =>
        {
            Judgement::passed()
        }
        [lone, next, after, ..]
            if is_corner(next) && (is_next(next, after) || is_next(next, lone)) =>
        {
            wrong_count(story, first)
        }
        _ => {
            let message = "The first board has one cell filled, which may be the search's first step or a cell that was not erased.";
            grid::showing(
                Judgement::review(Reason::PuzzleNotShown, message),
                first,
                filled.into_iter().take(1).collect(),
            )
        }
    }
}
