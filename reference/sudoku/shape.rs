//! The geometry of a board: which cells make up each row, column and box.

use std::fmt;
use std::str::FromStr;

/// The values that a cell may still take are kept as the bits of a `u64`.
pub const LARGEST_SIZE: usize = 64;

/// The rows and columns of one box, written as `2x3`. A box holds each value once, so it also fixes
/// the size of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxSize {
    pub height: usize,
    pub width: usize,
}

impl BoxSize {
    pub fn square(side: usize) -> Self {
        Self { height: side, width: side }
    }

    /// The box for a board of this size: one of `boxes`, or else a square one if that fits.
    pub fn of_board(size: usize, boxes: &[Self]) -> Option<Self> {
        let mut choices = boxes.iter().copied().chain([Self::square(size.isqrt())]);
        choices.find(|choice| size > 0 && choice.board_size() == size)
    }

    pub fn board_size(self) -> usize {
        self.height * self.width
    }

    /// The row, the column and the box that a cell is in, each counted from 0.
    pub fn place_of(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.board_size(), cell % self.board_size());
        // A band has as many boxes side by side as a box has rows.
        [row, column, row / self.height * self.height + column / self.width]
    }
}

impl FromStr for BoxSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| side.parse().ok().filter(|side| (2..=LARGEST_SIZE).contains(side));
        text.split_once('x')
            .and_then(|(height, width)| Some(Self { height: side(height)?, width: side(width)? }))
            .filter(|size| size.board_size() <= LARGEST_SIZE)
            .ok_or_else(|| {
                format!(
                    "a box is its rows and columns, such as \"2x3\", with 2 or more of each and at most {LARGEST_SIZE} cells, not {text:?}"
                )
            })
    }
}

impl fmt::Display for BoxSize {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.height, self.width)
    }
}

/// The geometry of a board of one size. A *unit* is a row, a column or a box.
pub struct Shape {
    /// Cells along a side of the board.
    pub size: usize,
    pub box_size: BoxSize,
    /// The cells of each unit.
    pub units: Vec<Vec<usize>>,
    /// The three units of each cell.
    pub units_of: Vec<[usize; 3]>,
}

impl Shape {
    /// Fails with the reason if no board has this size. `boxes` may be used besides square ones.
    pub fn new(size: usize, boxes: &[BoxSize]) -> Result<Self, String> {
        if size > LARGEST_SIZE {
            return Err(format!("the largest size this program takes is {LARGEST_SIZE}"));
        }
        let Some(box_size) = BoxSize::of_board(size, boxes) else {
            let others = boxes.iter().map(|other| format!(" or {}", other.board_size()));
            let others: String = others.collect();
            return Err(format!("the size must be a positive perfect square{others}"));
        };

        let mut units = vec![Vec::new(); 3 * size];
        let mut units_of = Vec::new();
        for cell in 0..size * size {
            let [row, column, box_index] = box_size.place_of(cell);
            let own_units = [row, size + column, 2 * size + box_index];
            for unit in own_units {
                units[unit].push(cell);
            }
            units_of.push(own_units);
        }
        Ok(Self { size, box_size, units, units_of })
    }

    pub fn cell_count(&self) -> usize {
        self.size * self.size
    }
}
