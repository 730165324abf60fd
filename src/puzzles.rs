//! What the cases of the built-in puzzles ask, read from their input.

use crate::suite::{Judge, SudokuCheck};
use crate::text;

pub const LARGEST_BOARD: usize = 64;

/// Refuses, while the suite loads, an input that its judge could not read.
pub fn check_input(judge: &Judge, input: &[u8]) -> Result<(), String> {
    match judge {
        Judge::Cryptarithm => words(input).map(drop),
        Judge::SudokuSolve => given_board(input).map(drop),
        Judge::Sudoku(judge) => {
            let order = Order::read(input)?;
            match (judge.check, order.valid()) {
                (Some(SudokuCheck::Rejects), Some(_)) => {
                    Err("there is nothing to reject in this input")
                }
                (None | Some(SudokuCheck::Rejects), None) => Ok(()),
                (_, None) => Err("only `check = \"rejects\"` can be asked of a bad size or count"),
                (_, Some((size, _))) if !(4..=LARGEST_BOARD).contains(&size) => {
                    Err("boards from 4 to 64 cells wide can be graded")
                }
                (Some(SudokuCheck::Displays), Some((_, ..2))) => {
                    Err("there is no search to show with fewer than 2 empty cells")
                }
                (Some(SudokuCheck::Varies), Some((size, empty))) if empty == size * size => {
                    Err("empty boards do not differ")
                }
                _ => Ok(()),
            }
            .map_err(String::from)
        }
        _ => Ok(()),
    }
}

/// The operands and the sum of a cryptarithm.
pub fn words(input: &[u8]) -> Result<[String; 3], String> {
    let words: Vec<String> = text::decode(input).split_whitespace().map(String::from).collect();
    let words: Option<[String; 3]> = words.try_into().ok();
    words
        .filter(|words| words.concat().bytes().all(|letter| letter.is_ascii_uppercase()))
        .ok_or("a cryptarithm's input is three upper-case words, such as SEND MORE MONEY".into())
}

/// The size and the number of empty cells that a Sudoku program is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub size: i64,
    pub empty: i64,
}

impl Order {
    pub fn read(input: &[u8]) -> Result<Self, String> {
        let text = text::decode(input);
        let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[size, empty]) => Ok(Self { size, empty }),
            _ => Err("a Sudoku case's input is two whole numbers: a size and a count".into()),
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
pub fn given_board(input: &[u8]) -> Result<(usize, Vec<u8>), String> {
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
    Err("a puzzle is N lines of N numbers from 0 to N, where N is a square from 4 to 64".into())
}
