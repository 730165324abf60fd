//! Makes Sudoku puzzles: from a seed, or smaller than a given one.

use super::{are_peers, board_text, given_board};
use crate::puzzles::random::Random;
use crate::reference;

/// Rows of numbers. One that has no solution shows no conflict, unless it is too full to hide one.
pub fn puzzle(seed: u64, size: usize, empty: usize, solvable: bool) -> String {
    const TRIES: usize = 2000;
    let mut random = Random::new(seed);
    let mut cells = reference::sudoku::generate(size, empty, seed).unwrap_or_default();
    for tried in (0..2 * TRIES).take_while(|_| !solvable && !cells.is_empty()) {
        let (cell, value) = (random.below(cells.len()), 1 + random.below(size) as u8);
        let is_plain =
            (0..cells.len()).any(|other| cells[other] == value && are_peers(size, cell, other));
        let mut spoilt = cells.clone();
        spoilt[cell] = value;
        if cells[cell] != 0
            && (!is_plain || tried > TRIES)
            && reference::sudoku::solve(size, &spoilt).is_none()
        {
            cells = spoilt;
            break;
        }
    }
    board_text(size, &cells)
}

/// Boards of size 4, then the same board with some of its empty cells filled in.
pub fn smaller(input: &[u8]) -> Vec<String> {
    let Ok((size, cells)) = given_board(input) else { return Vec::new() };
    let solution = reference::sudoku::solve(size, &cells);
    let empty: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
    let counts = [0, 1, 2, 4, 6, 8, 8, 10, 10, 11, 12, 12]
        .into_iter()
        .zip(0..)
        .filter(|(count, _)| size > 4 || *count < empty.len());
    let mut candidates: Vec<String> =
        counts.map(|(count, seed)| puzzle(seed, 4, count, solution.is_some())).collect();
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
        for (seed, solvable) in (0..8).flat_map(|seed| [(seed, true), (seed, false)]) {
            for empty in [20, 35, 50] {
                let (size, cells) =
                    given_board(puzzle(seed, 9, empty, solvable).as_bytes()).unwrap();
                assert_eq!(cells.iter().filter(|&&value| value == 0).count(), empty);
                assert_eq!(reference::sudoku::solve(size, &cells).is_some(), solvable);
            }
        }
    }
}
