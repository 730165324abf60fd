//! Sudoku: a program that is `given` a puzzle, or an `interactive` one that makes its own.

pub mod boards;
pub mod generate;
pub mod given;
mod grid;
pub mod interactive;
mod trailing_grid;

use super::Variant;
use super::variant::possible_boxes;
use crate::error::{Result, bail};
use crate::reference::sudoku::BoxSize;
use crate::text;

const LARGEST_BOARD: usize = 64;

/// The box and the cells of a puzzle given as N lines of N numbers.
pub fn given_board(input: &[u8], variant: &Variant) -> Result<(BoxSize, Vec<u8>)> {
    let text = text::decode(input);
    let cells: Vec<u8> =
        text.split_whitespace().map(|word| word.parse().unwrap_or(u8::MAX)).collect();
    let size = cells.len().isqrt();
    if size * size == cells.len()
        && (4..=LARGEST_BOARD).contains(&size)
        && cells.iter().all(|&cell| usize::from(cell) <= size)
    {
        if let Some(box_size) = variant.box_of(size) {
            return Ok((box_size, cells));
        }
        check_needs_no_boxes(size)?;
    }
    bail!(Suite, "a puzzle is N lines of N numbers from 0 to N, where N is a square from 4 to 64")
}

/// For a size that has no box: says which it could be given.
fn check_needs_no_boxes(size: usize) -> Result<()> {
    match possible_boxes(size).first() {
        Some(box_size) => bail!(
            Suite,
            "a {size}x{size} board has no square boxes: give its judge `boxes = \"{box_size}\"`, in rows and columns"
        ),
        None => Ok(()),
    }
}

pub fn is_valid(board: &boards::Board, box_size: BoxSize) -> bool {
    grid::conflict(board, box_size, "").is_none()
}

/// The reverse of [`given_board`].
fn board_text(size: usize, cells: &[u8]) -> String {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n";
    cells.chunks(size).map(row).collect()
}

/// Whether two cells share a row, a column or a box.
fn are_peers(box_size: BoxSize, a: usize, b: usize) -> bool {
    box_size.place_of(a).iter().zip(box_size.place_of(b)).any(|(a, b)| *a == b)
}
