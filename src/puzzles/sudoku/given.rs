//! Judges a program that is given a puzzle, and prints a solution or nothing.

use super::boards::{Board, Recorder};
use super::{grid, trailing_grid};
use crate::outcome::Judgement;
use crate::puzzles::silence::judge_silence;
use crate::reason::Reason;
use crate::reference;
use crate::reference::sudoku::BoxSize;
use crate::runner::{TERMINAL_COLUMNS, TERMINAL_ROWS};
use crate::text::is_blank;

pub fn judge((box_size, cells): (BoxSize, Vec<u8>), printed: &[u8]) -> Judgement {
    let size = box_size.board_size();
    let puzzle = Board { size, cells };
    let mut recorder = Recorder::new(size, TERMINAL_ROWS, TERMINAL_COLUMNS);
    recorder.feed(printed);
    recorder.pause();
    let reading = recorder.reading();
    let (frames, doubt) = trailing_grid::set_aside(&reading.frames, box_size);
    let last = frames.last().map(|frame| frame.board.clone()).or_else(|| in_one_row(size, printed));
    let judgement = last.as_ref().map(|last| grid::solution(&puzzle, 0, last, box_size));
    if judgement.as_ref().is_some_and(Judgement::is_passed) {
        return doubt.unwrap_or_else(Judgement::passed);
    }
    let is_solvable = reference::sudoku::solve(box_size, &puzzle.cells).is_some();
    if let Some(judgement) = judge_silence(is_solvable, is_blank(printed)) {
        return judgement;
    }
    if reading.unread_after {
        return Judgement::review(
            Reason::UnreadableBoard,
            "The output looks like a board, but the grader cannot read it.",
        );
    }
    judgement.unwrap_or_else(|| {
        Judgement::wrong(
            Reason::NoAnswer,
            format!("This puzzle has a solution, but the output shows no {size}x{size} board."),
        )
    })
}

/// A board that is printed as nothing but its values, however they are broken into lines.
fn in_one_row(size: usize, printed: &[u8]) -> Option<Board> {
    let text = str::from_utf8(printed).ok()?;
    let digits = || {
        text.split_whitespace()
            .flat_map(str::chars)
            .map(|digit| Some(digit.to_digit(10)? as u8))
            .collect()
    };
    let numbers = || text.split_whitespace().map(|number| number.parse::<u8>().ok()).collect();
    let cells: Option<Vec<u8>> = if size <= 9 { digits() } else { numbers() };
    cells.filter(|cells| cells.len() == size * size).map(|cells| Board { size, cells })
}
