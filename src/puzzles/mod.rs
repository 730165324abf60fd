//! What the cases of the built-in puzzles ask, read from their input.

pub mod random;
pub mod smaller;

use std::collections::HashSet;

use crate::error::{Result, error};
use crate::{reference, text};

pub const LARGEST_BOARD: usize = 64;

/// The operands and the sum of a cryptarithm.
pub fn words(input: &[u8]) -> Result<[String; 3]> {
    let words: Vec<String> = text::decode(input).split_whitespace().map(String::from).collect();
    let words: Option<[String; 3]> = words.try_into().ok();
    words
        .filter(|words| words.concat().bytes().all(|letter| letter.is_ascii_uppercase()))
        .ok_or_else(|| {
            error!(
                Suite,
                "a cryptarithm's input is three upper-case words, such as SEND MORE MONEY"
            )
        })
}

/// The size and the number of empty cells that a Sudoku program is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub size: i64,
    pub empty: i64,
}

impl Order {
    pub fn read(input: &[u8]) -> Result<Self> {
        let text = text::decode(input);
        let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[size, empty]) => Ok(Self { size, empty }),
            _ => {
                Err(error!(Suite, "a Sudoku case's input is two whole numbers: a size and a count"))
            }
        }
    }

    pub fn valid_size(self) -> Option<usize> {
        usize::try_from(self.size).ok().filter(|&size| size > 0 && size.isqrt().pow(2) == size)
    }

    pub fn valid(self) -> Option<(usize, usize)> {
        let (size, empty) = (self.valid_size()?, usize::try_from(self.empty).ok()?);
        (empty <= size.saturating_mul(size)).then_some((size, empty))
    }
}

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

pub fn letter_count(words: &[String; 3]) -> usize {
    words.concat().bytes().collect::<HashSet<u8>>().len()
}

pub fn is_solvable([op1, op2, sum]: &[String; 3]) -> bool {
    reference::cryptarithm::solve(op1, op2, sum).is_some()
}

/// The reverse of [`given_board`].
pub fn board_text(size: usize, cells: &[u8]) -> String {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
    cells.chunks(size).map(row).collect()
}

/// Whether two cells share a row, a column or a box.
pub fn are_peers(size: usize, a: usize, b: usize) -> bool {
    units_of(size, a).iter().zip(units_of(size, b)).any(|(a, b)| *a == b)
}

/// A cell's row, column and box.
pub fn units_of(size: usize, cell: usize) -> [usize; 3] {
    let (row, column, side) = (cell / size, cell % size, size.isqrt());
    [row, column, row / side * side + column / side]
}
