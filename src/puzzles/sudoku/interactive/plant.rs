//! Chooses a puzzle to swap for the one that a student's generator made.

use crate::puzzles::sudoku::are_peers;
use crate::reference;
use crate::reference::sudoku::BoxSize;

const TRIES: u64 = 40;
/// Far inside any fair limit, even for a program that shows every candidate.
const MOST_PLACEMENTS: usize = 600;

/// A puzzle that a plain search solves soon, and if possible not without backing up.
pub fn puzzle_to_plant(box_size: BoxSize, empty: usize, seed: u64) -> Option<Vec<u8>> {
    let puzzles = (0..TRIES).filter_map(|attempt| {
        reference::sudoku::generate(box_size, empty, seed.wrapping_add(attempt))
    });
    let mut easy = puzzles.filter_map(|puzzle| {
        let mut placements = 0;
        fill(box_size, &mut puzzle.clone(), &mut placements).then_some((puzzle, placements))
    });
    let first = easy.next()?;
    let needs_backing_up = |(_, placements): &(Vec<u8>, usize)| *placements > empty + 10;
    let (puzzle, _) =
        if needs_backing_up(&first) { first } else { easy.find(needs_backing_up).unwrap_or(first) };
    Some(puzzle)
}

/// The search that most students write: the first empty cell, the smallest value.
fn fill(box_size: BoxSize, cells: &mut [u8], placements: &mut usize) -> bool {
    let Some(cell) = cells.iter().position(|&value| value == 0) else { return true };
    let peers = (0..cells.len()).filter(|&other| are_peers(box_size, cell, other));
    let taken: Vec<u8> = peers.map(|other| cells[other]).collect();
    for value in (1..=box_size.board_size() as u8).filter(|value| !taken.contains(value)) {
        *placements += 1;
        cells[cell] = value;
        if *placements <= MOST_PLACEMENTS && fill(box_size, cells, placements) {
            return true;
        }
    }
    cells[cell] = 0;
    false
}
