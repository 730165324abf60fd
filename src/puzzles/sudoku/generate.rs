//! Makes Sudoku puzzles: from a seed, or smaller than a given one.

use super::{are_peers, board_text, given_board};
use crate::puzzles::Variant;
use crate::puzzles::random::Random;
use crate::reference;
use crate::reference::sudoku::BoxSize;

/// Above this, proving that a spoilt board has no solution may take very long.
pub const LARGEST_BOARD: usize = 12;

/// Rows of numbers. One that has no solution shows no conflict, unless it is too full to hide one.
pub fn puzzle(seed: u64, box_size: BoxSize, empty: usize, solvable: bool) -> String {
    const TRIES: usize = 2000;
    let size = box_size.board_size();
    let mut random = Random::new(seed);
    let mut cells = reference::sudoku::generate(box_size, empty, seed).unwrap_or_default();
    for tried in (0..2 * TRIES).take_while(|_| !solvable && !cells.is_empty()) {
        let (cell, value) = (random.below(cells.len()), 1 + random.below(size) as u8);
        let is_plain =
            (0..cells.len()).any(|other| cells[other] == value && are_peers(box_size, cell, other));
        let mut spoilt = cells.clone();
        spoilt[cell] = value;
        if cells[cell] != 0
            && (!is_plain || tried > TRIES)
            && reference::sudoku::solve(box_size, &spoilt).is_none()
        {
            cells = spoilt;
            break;
        }
    }
    board_text(size, &cells)
}

/// Boards of size 4, then the same board with some of its empty cells filled in. Where `boxes` names
/// other sizes, a program may not take size 4.
pub fn smaller(input: &[u8], variant: &Variant) -> Vec<String> {
    let Ok((box_size, cells)) = given_board(input, variant) else { return Vec::new() };
    let size = box_size.board_size();
    let solution = reference::sudoku::solve(box_size, &cells);
    let empty: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
    let counts =
        [0, 1, 2, 4, 6, 8, 8, 10, 10, 11, 12, 12].into_iter().zip(0..).filter(|(count, _)| {
            if size > 4 { variant.boxes.is_empty() } else { *count < empty.len() }
        });
    let mut candidates: Vec<String> = counts
        .map(|(count, seed)| puzzle(seed, BoxSize::square(2), count, solution.is_some()))
        .collect();
    let Some(solution) = solution else { return candidates };
    for part in
        [2, 4, 8].into_iter().flat_map(|parts| empty.chunks(empty.len().div_ceil(parts).max(1)))
    {
        let mut fuller = cells.clone();
        part.iter().for_each(|&cell| fuller[cell] = solution[cell]);
        candidates.push(board_text(size, &fuller));
    }
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn puzzles_are_as_ordered() {
        for boxes in ["3x3", "2x2", "2x3", "3x2", "2x4", "3x4"] {
            let variant = Variant::new(None, None, &[boxes.into()]).unwrap();
            let box_size = variant.generated_box();
            for (seed, solvable) in (0..8).flat_map(|seed| [(seed, true), (seed, false)]) {
                for empty in [20, 35, 50].map(|of_81| of_81 * box_size.board_size().pow(2) / 81) {
                    let text = puzzle(seed, box_size, empty, solvable);
                    let (_, cells) = given_board(text.as_bytes(), &variant).unwrap();
                    assert_eq!(cells.iter().filter(|&&value| value == 0).count(), empty);
                    assert_eq!(reference::sudoku::solve(box_size, &cells).is_some(), solvable);
                }
            }
        }
    }
}
