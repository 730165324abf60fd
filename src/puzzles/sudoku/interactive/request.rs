//! What an interactive program is asked for.

use crate::error::{Result, error};
use crate::text;

/// The size and the number of empty cells that a Sudoku program is asked for.
#[derive(Clone, Copy, Debug)]
pub struct BoardRequest {
    pub size: i64,
    pub empty: i64,
}

impl BoardRequest {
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
