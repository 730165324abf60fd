//! Judges the puzzle that a program made.

use super::shown::ShownSearch;
use crate::outcome::Judgement;
use crate::puzzles::sudoku::are_peers;
use crate::puzzles::sudoku::boards::Board;
use crate::puzzles::sudoku::grid::{self, empty_cells, is_full};
use crate::reason::Reason;
use crate::text::plural;

pub fn judge(search: &ShownSearch) -> Judgement {
    let judgement = judge_puzzle(search);
    let is_recorded = search.generated.as_ref().is_some_and(|it| empty_cells(it) == search.empty);
    if judgement.verdict.is_failure() && search.start_is_doubtful && !is_recorded {
        return super::unreadable();
    }
    judgement
}

fn judge_puzzle(search: &ShownSearch) -> Judgement {
    let first = search.first();
    // The program may erase cells itself after its generator has returned.
    if let Some(generated) = &search.generated
        && (empty_cells(generated) == search.empty || empty_cells(first) != search.empty)
    {
        return match empty_cells(generated) == search.empty {
            true => without_conflict(search, generated),
            false => wrong_count(search, generated),
        };
    }
    match search.empty.checked_sub(empty_cells(first)) {
        Some(0) => without_conflict(search, first),
        Some(1) => with_one_placement(search),
        None => wrong_count(search, first),
        Some(_) if search.start_is_doubtful => super::unreadable(),
        Some(_) if search.frames.iter().all(|frame| is_full(&frame.board)) => Judgement::review(
            Reason::PuzzleNotShown,
            "Only a finished board was shown, so the puzzle cannot be checked.",
        ),
        Some(_) if takes_long_strides(search) => {
            let message = "The first board has too few empty cells, but it may already hold several steps of the search.";
            grid::showing(Judgement::review(Reason::PuzzleNotShown, message), first, Vec::new())
        }
        Some(_) => wrong_count(search, first),
    }
}

fn without_conflict(search: &ShownSearch, puzzle: &Board) -> Judgement {
    grid::conflict(puzzle, search.box_size, "the puzzle")
        .map_or_else(Judgement::passed, |(judgement, _)| judgement)
}

fn wrong_count(search: &ShownSearch, puzzle: &Board) -> Judgement {
    let subject = match search.generated {
        Some(_) => "The puzzle",
        None => "The first board, which may hold one step of the search,",
    };
    let found = plural(empty_cells(puzzle), "empty cell");
    let message = format!("{subject} has {found}, not {}.", search.empty);
    grid::wrong(Reason::WrongBlankCount, message, puzzle, Vec::new())
}

/// Whether the boards that follow show a search that is sampled, or that fills several cells at once.
fn takes_long_strides(search: &ShownSearch) -> bool {
    let mut strides = search.frames.windows(2).take(50).map(|pair| {
        let cells = pair[0].board.cells.iter().zip(&pair[1].board.cells);
        cells.filter(|(before, after)| **before == 0 && **after != 0).count()
    });
    let shows_puzzle_and_answer =
        search.frames.iter().all(|frame| frame.board == *search.first() || is_full(&frame.board));
    !shows_puzzle_and_answer && strides.any(|count| count > 1)
}

/// One cell too few is empty: either the search has begun, or the generator is off by one.
fn with_one_placement(search: &ShownSearch) -> Judgement {
    let first = search.first();
    if let Some((judgement, cells)) = grid::conflict(first, search.box_size, "the puzzle") {
        // The placement may be a candidate that is about to be refused.
        let is_cured_without = |&cell: &usize| {
            let mut board = first.clone();
            board.cells[cell] = 0;
            grid::conflict(&board, search.box_size, "").is_none()
        };
        if !cells.iter().any(is_cured_without) {
            return judgement;
        }
    }
    if search.empty < first.cells.len() { Judgement::passed() } else { on_an_empty_board(search) }
}

/// Here the one filled cell is plain to see. A search starts in a corner, and a generator that
/// erases too few leaves a cell anywhere, which the search then ignores.
fn on_an_empty_board(search: &ShownSearch) -> Judgement {
    let (first, size) = (search.first(), search.first().size);
    let mut filled: Vec<usize> = Vec::new();
    for frame in search.frames.iter().take(200) {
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
                && are_peers(search.box_size, lone, next)
                && (!is_corner(next) || lone == 0) =>
        {
            Judgement::passed()
        }
        [lone, next, after, ..]
            if is_corner(next) && (is_next(next, after) || is_next(next, lone)) =>
        {
            wrong_count(search, first)
        }
        _ => {
            let message = "The first board has one cell filled, which may be the search's first step or a cell that was not erased.";
            filled.truncate(1);
            grid::showing(Judgement::review(Reason::PuzzleNotShown, message), first, filled)
        }
    }
}
