//! Finds a search that goes on from a value which a given forbids.
//!
//! On a nearly full board such a search soon meets a dead end, backs up and ends right, so the last
//! board does not show that its check is faulty.

use super::shown::ShownSearch;
use crate::outcome::Judgement;
use crate::puzzles::sudoku::boards::Board;
use crate::puzzles::sudoku::{are_peers, grid};
use crate::reference::sudoku::BoxSize;

/// One might be a misread board.
pub const ENOUGH: usize = 2;

pub struct MissedConflict<'a> {
    board: &'a Board,
    box_size: BoxSize,
    placed: usize,
    given: usize,
}

/// Up to [`ENOUGH`] of them. A candidate that is shown and then refused is not one.
pub fn find<'a>(search: &ShownSearch<'a>) -> Vec<MissedConflict<'a>> {
    let (first, last) = (search.first(), search.last());
    let mut found: Vec<MissedConflict> = Vec::new();
    let frames = &search.frames[..search.gap.unwrap_or(search.frames.len())];
    let settled = frames.iter().filter(|frame| frame.settled);
    let mut boards: Vec<&Board> = settled.map(|frame| &frame.board).collect();
    boards.dedup();
    for steps in boards.windows(3) {
        let [before, board, after] = *steps else { continue };
        if !grid::changed_givens(board, after).is_empty() {
            continue;
        }
        let cells = || 0..board.cells.len();
        let is_given =
            |cell: usize, value| [first, board, last].iter().all(|b| b.cells[cell] == value);
        for placed in cells().filter(|&cell| first.cells[cell] == 0) {
            let value = board.cells[placed];
            let is_known = |each: &MissedConflict| each.placed == placed;
            if value == 0 || value == before.cells[placed] || found.iter().any(is_known) {
                continue;
            }
            let given = cells()
                .find(|&cell| is_given(cell, value) && are_peers(search.box_size, placed, cell));
            found.extend(given.map(|given| MissedConflict {
                board,
                box_size: search.box_size,
                placed,
                given,
            }));
            if found.len() == ENOUGH {
                return found;
            }
        }
    }
    found
}

impl MissedConflict<'_> {
    pub fn judgement(&self) -> Judgement {
        let mut pair = Board { cells: vec![0; self.board.cells.len()], ..self.board.clone() };
        for cell in [self.placed, self.given] {
            pair.cells[cell] = self.board.cells[cell];
        }
        let Some((mut judgement, cells)) =
            grid::conflict(&pair, self.box_size, "a board of the search")
        else {
            return Judgement::passed();
        };
        judgement.message += " The search went on from there, so it misses conflicts at this size that it sees at size 9.";
        grid::showing(judgement, self.board, cells)
    }
}
