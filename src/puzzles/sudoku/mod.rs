//! Sudoku: a program that is `given` a puzzle, or an `interactive` one that makes its own.

pub mod boards;
pub mod generate;
pub mod given;
mod grid;
pub mod interactive;
mod trailing_grid;

use crate::error::{Result, error};
use crate::text;

const LARGEST_BOARD: usize = 64;

/// The size and the cells of a puzzle given as N lines of N numbers.
pub fn given_board(input: &[u8]) -> Result<(usize, Vec<u8>)> {
    let text = text::decode(input);
    let cells: Vec<u8> =
        text.split_whitespace().map(|word| word.parse().unwrap_or(u8::MAX)).collect();
    let size = cells.len().isqrt();
    let is_square = size * size == cells.len() && size.isqrt().pow(2) == size;
    if is_square
        && (4..=LARGEST_BOARD).contains(&size)
        && cells.iter().all(|&cell| usize::from(cell) <= size)
    {
        return Ok((size, cells));
    }
    Err(error!(
        Suite,
        "a puzzle is N lines of N numbers from 0 to N, where N is a square from 4 to 64"
    ))
}

/// The reverse of [`given_board`].
fn board_text(size: usize, cells: &[u8]) -> String {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
    cells.chunks(size).map(row).collect()
}

/// Whether two cells share a row, a column or a box.
fn are_peers(size: usize, a: usize, b: usize) -> bool {
    units_of(size, a).iter().zip(units_of(size, b)).any(|(a, b)| *a == b)
}

/// A cell's row, column and box.
fn units_of(size: usize, cell: usize) -> [usize; 3] {
    let (row, column, side) = (cell / size, cell % size, size.isqrt());
    [row, column, row / side * side + column / side]
}
