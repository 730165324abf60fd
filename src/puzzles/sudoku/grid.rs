//! The rules of Sudoku, and what to say when a board breaks one.

use super::boards::Board;
use crate::outcome::{Judgement, MarkedBoard};
use crate::reason::Reason;
use crate::reference::sudoku::BoxSize;
use crate::text::plural;

pub fn empty_cells(board: &Board) -> usize {
    board.cells.iter().filter(|&&value| value == 0).count()
}

pub fn is_full(board: &Board) -> bool {
    !board.cells.contains(&0)
}

/// The givens of `puzzle` that `board` does not have.
pub fn changed_givens(puzzle: &Board, board: &Board) -> Vec<usize> {
    let pairs = puzzle.cells.iter().zip(&board.cells).enumerate();
    pairs
        .filter(|(_, (given, value))| **given != 0 && given != value)
        .map(|(cell, _)| cell)
        .collect()
}

pub fn wrong(reason: Reason, message: String, board: &Board, marked: Vec<usize>) -> Judgement {
    showing(Judgement::wrong(reason, message), board, marked)
}

pub fn showing(mut judgement: Judgement, board: &Board, marked: Vec<usize>) -> Judgement {
    judgement.evidence.board =
        Some(MarkedBoard { size: board.size, cells: board.cells.clone(), marked });
    judgement
}

/// The first value that is out of range or repeated, with its cells. `which` names the board.
pub fn conflict(board: &Board, box_size: BoxSize, which: &str) -> Option<(Judgement, Vec<usize>)> {
    let size = board.size;
    let found = |message: String, cells: Vec<usize>| {
        Some((wrong(Reason::Conflict, message, board, cells.clone()), cells))
    };
    let mut holders = vec![[None; 3]; size * (size + 1)];
    for (cell, &value) in board.cells.iter().enumerate().filter(|(_, value)| **value != 0) {
        if usize::from(value) > size {
            let place = place(size, cell);
            let message = format!("In {which}, {place} holds {value}, which is above {size}.");
            return found(message, vec![cell]);
        }
        for (kind, unit) in box_size.place_of(cell).into_iter().enumerate() {
            if let Some(other) = holders[unit * (size + 1) + usize::from(value)][kind].replace(cell)
            {
                let name = ["row", "column", "box"][kind];
                let message = format!("In {which}, {name} {} has {value} twice.", unit + 1);
                return found(message, vec![other, cell]);
            }
        }
    }
    None
}

/// Judges a last board. `allowance` of the puzzle's filled cells may be placements, not givens.
pub fn solution(puzzle: &Board, allowance: usize, last: &Board, box_size: BoxSize) -> Judgement {
    if !is_full(last) {
        let empty: Vec<usize> =
            (0..last.cells.len()).filter(|&cell| last.cells[cell] == 0).collect();
        let message = format!("The last board still has {}.", plural(empty.len(), "empty cell"));
        return wrong(Reason::Incomplete, message, last, empty);
    }
    if let Some((judgement, _)) = conflict(last, box_size, "the last board") {
        return judgement;
    }
    let changed = changed_givens(puzzle, last);
    if changed.len() > allowance {
        let cell = changed[0];
        let (given, value) = (puzzle.cells[cell], last.cells[cell]);
        let message = format!(
            "The puzzle has {given} in {}, but the last board has {value} there.",
            place(last.size, cell)
        );
        return wrong(Reason::ChangedGiven, message, last, changed);
    }
    Judgement::passed()
}

fn place(size: usize, cell: usize) -> String {
    format!("row {}, column {}", cell / size + 1, cell % size + 1)
}
