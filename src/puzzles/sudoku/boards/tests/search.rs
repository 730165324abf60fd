//! The boards that a right or a faulty solver shows, from the puzzle on.

use super::Board;
use super::dice::Dice;

/// Each board differs from the one before, and all but the last do so in one cell.
pub fn boards(dice: &mut Dice, size: usize) -> Vec<Board> {
    let solution = solution(dice, size);
    let cells = size * size;
    let empty = match dice.below(12) {
        0 => dice.below(3),
        1 if size <= 9 => cells,
        2 if size <= 9 => cells * 3 / 4,
        _ => 1 + dice.below((cells / 2).min(150)),
    };
    let mut holes = dice.shuffled(cells)[..empty].to_vec();
    holes.sort_unstable();
    let mut board = solution.clone();
    holes.iter().for_each(|&hole| board.cells[hole] = 0);

    let mut boards = vec![board.clone()];
    let steps = if size <= 9 && dice.one_in(12) { empty } else { dice.pick(&[0, 1, 3, 6]) };
    // A board painted straight onto an empty grid would be taken for the puzzle.
    let steps = steps.max(usize::from(empty == cells));
    for &hole in holes.iter().take(steps) {
        let refused = [1 + dice.below(size) as u8, 0];
        let tries = if dice.one_in(3) { &refused[..] } else { &[] };
        for &value in tries.iter().chain([&solution.cells[hole]]) {
            board.cells[hole] = value;
            boards.push(board.clone());
        }
    }
    let mut last = solution;
    match dice.below(10) {
        // Next to nothing would be on the screen if empty cells are spaces.
        0 if 2 * empty <= cells => last = board,
        1 if empty < cells => last.cells[dice.below(cells)] = 0,
        2 => last.cells[dice.below(cells)] = 1 + dice.below(size) as u8,
        3 => holes.iter().for_each(|&hole| last.cells[hole] = 1 + dice.below(size) as u8),
        _ => {}
    }
    boards.push(last);
    boards.dedup();
    boards
}

/// Made by shifting one row. Left in order, its first row looks just like a header.
pub fn solution(dice: &mut Dice, size: usize) -> Board {
    let (height, width) = box_of(size);
    let values = if dice.one_in(5) { (0..size).collect() } else { dice.shuffled(size) };
    let value = |row: usize, column: usize| values[(row * width + row / height + column) % size];
    let cells = (0..size * size).map(|cell| value(cell / size, cell % size) as u8 + 1).collect();
    Board { size, cells }
}

/// The rows and the columns of a box.
pub fn box_of(size: usize) -> (usize, usize) {
    let height = (1..=size.isqrt()).rfind(|&height| size.is_multiple_of(height)).unwrap();
    (height, size / height)
}
