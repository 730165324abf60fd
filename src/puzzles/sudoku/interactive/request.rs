//! What an interactive program is asked for.

use crate::error::{Result, error};
use crate::puzzles::Variant;
use crate::reference::sudoku::BoxSize;
use crate::text;

/// The size and the number of empty cells that a Sudoku program is asked for.
#[derive(Clone, Copy, Debug)]
pub struct BoardRequest {
    pub size: i64,
    pub empty: i64,
    /// `None` if no board has that size.
    pub box_size: Option<BoxSize>,
    /// Whether some sizes that are not square are valid.
    pub has_other_sizes: bool,
}

impl BoardRequest {
    pub fn read(input: &[u8], variant: &Variant) -> Result<Self> {
        let text = text::decode(input);
        let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[size, empty]) => {
                let box_size = usize::try_from(size).ok().and_then(|size| variant.box_of(size));
                let has_other_sizes = variant.boxes.iter().any(|each| each.height != each.width);
                Ok(Self { size, empty, box_size, has_other_sizes })
            }
            _ => {
                Err(error!(Suite, "a Sudoku case's input is two whole numbers: a size and a count"))
            }
        }
    }

    pub fn valid_size(self) -> Option<usize> {
        self.box_size.map(BoxSize::board_size)
    }

    pub fn valid(self) -> Option<(usize, usize)> {
        let (size, empty) = (self.valid_size()?, usize::try_from(self.empty).ok()?);
        (empty <= size.saturating_mul(size)).then_some((size, empty))
    }
}
