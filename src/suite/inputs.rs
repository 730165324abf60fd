//! The inputs that the puzzles' judges can read.

use super::{Judge, SudokuCheck};
use crate::error::{Result, error};
use crate::puzzles::{LARGEST_BOARD, Order, given_board, words};

/// Refuses, while the suite loads, an input that its judge could not read.
pub fn check_input(judge: &Judge, input: &[u8]) -> Result<()> {
    match judge {
        Judge::Cryptarithm => words(input).map(drop),
        Judge::SudokuSolve => given_board(input).map(drop),
        Judge::Sudoku(judge) => {
            let order = Order::read(input)?;
            match (judge.check, order.valid()) {
                (Some(SudokuCheck::Rejects), Some(_)) => {
                    Err(error!(Suite, "there is nothing to reject in this input"))
                }
                (None | Some(SudokuCheck::Rejects), None) => Ok(()),
                (_, None) => Err(error!(
                    Suite,
                    "only `check = \"rejects\"` can be asked of a bad size or count"
                )),
                (_, Some((size, _))) if !(4..=LARGEST_BOARD).contains(&size) => {
                    Err(error!(Suite, "boards from 4 to 64 cells wide can be graded"))
                }
                (Some(SudokuCheck::Displays), Some((_, ..2))) => {
                    Err(error!(Suite, "there is no search to show with fewer than 2 empty cells"))
                }
                (Some(SudokuCheck::Varies), Some((size, empty))) if empty == size * size => {
                    Err(error!(Suite, "empty boards do not differ"))
                }
                _ => Ok(()),
            }
        }
        _ => Ok(()),
    }
}
