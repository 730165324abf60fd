//! The rules of the puzzles that an instructor may change.

use crate::error::{Result, bail, error};
use crate::reference::cryptarithm::Rules;
use crate::reference::sudoku::{BoxSize, LARGEST_SIZE};

pub const MOST_ADDENDS: usize = 200;

/// One set of them, which a case's judge, generator and built-in reference all follow.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    pub(super) sums: Rules,
    /// Those that are not square, or that are named so that the generator draws their board.
    pub(super) boxes: Vec<BoxSize>,
}

impl Variant {
    pub fn new(
        leading_zeros: Option<bool>,
        addends: Option<u32>,
        boxes: &[String],
    ) -> Result<Self> {
        let usual = Rules::default();
        let most_addends = addends.map_or(usual.most_addends, |count| count as usize);
        if !(2..=MOST_ADDENDS).contains(&most_addends) {
            bail!(Suite, "`addends` is from 2 to {MOST_ADDENDS}");
        }
        let boxes = boxes.iter().map(|text| text.parse::<BoxSize>());
        let boxes: Vec<BoxSize> =
            boxes.collect::<Result<_, _>>().map_err(|why| error!(Suite, "`boxes`: {why}"))?;
        for (index, later) in boxes.iter().enumerate() {
            let size = later.board_size();
            if let Some(earlier) = boxes[..index].iter().find(|each| each.board_size() == size) {
                bail!(Suite, "`boxes`: {earlier} and {later} are both for a {size}x{size} board");
            }
        }
        let leading_zeros = leading_zeros.unwrap_or(usual.leading_zeros);
        Ok(Self { sums: Rules { leading_zeros, most_addends }, boxes })
    }

    /// The box of a board of this size, if there is such a board.
    pub(super) fn box_of(&self, size: usize) -> Option<BoxSize> {
        BoxSize::of_board(size, &self.boxes)
    }

    /// The box of the boards that are generated.
    pub(super) fn generated_box(&self) -> BoxSize {
        self.boxes.first().copied().unwrap_or(BoxSize::square(3))
    }

    /// Refuses a harness with the course's `Cryptarithm` type, if that cannot hold the addends.
    pub fn check_harness(&self, source: &str) -> Result<()> {
        let has_two_addends = ["Cryptarithm", "op2"].iter().all(|name| source.contains(name))
            && !source.contains("op3");
        if self.sums.most_addends > 2 && has_two_addends {
            bail!(
                Suite,
                "the harness's `Cryptarithm` holds two addends, but `addends` is {}: remove the harness to take whole programs only, or rewrite it",
                self.sums.most_addends
            );
        }
        Ok(())
    }
}

/// Every box that a board of this size could have, the squarest first.
pub fn possible_boxes(size: usize) -> Vec<BoxSize> {
    let heights = (2..=size.min(LARGEST_SIZE) / 2).filter(|&height| size.is_multiple_of(height));
    let boxes = heights.map(|height| BoxSize { height, width: size / height });
    let mut boxes: Vec<BoxSize> = boxes.filter(|_| size <= LARGEST_SIZE).collect();
    boxes.sort_by_key(|each| each.height.abs_diff(each.width));
    boxes
}
