//! Finds the option under which an instructor's own answer would be right.

use super::sudoku::{self, boards::Board};
use super::variant::possible_boxes;
use super::{Check, Variant, cryptarithm};
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::reference;

/// A sentence that names it, if there is one. `check` is `None` for an interactive Sudoku.
pub fn option_that_agrees(
    check: Option<Check>,
    variant: &Variant,
    input: &[u8],
    failure: &Judgement,
) -> Option<String> {
    let option = match check {
        Some(Check::Cryptarithm) => leading_zeros(variant, input, failure)?,
        _ => boxes(variant, input, failure)?,
    };
    Some(format!("They agree if the judge has `{option}`."))
}

/// Whether the answer was silent on a solvable puzzle (`false`), or the reverse (`true`).
fn takes_for_solvable(failure: &Judgement) -> Option<bool> {
    match failure.reason.as_ref()? {
        Reason::NoOutput => Some(false),
        Reason::OutputWhenUnsolvable | Reason::LeadingZero => Some(true),
        _ => None,
    }
}

fn leading_zeros(variant: &Variant, input: &[u8], failure: &Judgement) -> Option<String> {
    let words = cryptarithm::words(input, variant.sums).ok()?;
    let other = !variant.sums.leading_zeros;
    let is_solvable = reference::cryptarithm::solve(&words, other).is_some();
    (is_solvable == takes_for_solvable(failure)?).then(|| format!("leading_zeros = {other}"))
}

fn boxes(variant: &Variant, input: &[u8], failure: &Judgement) -> Option<String> {
    let others =
        |size| possible_boxes(size).into_iter().filter(move |&it| Some(it) != variant.box_of(size));
    let found = match (&failure.reason, &failure.evidence.board) {
        (Some(Reason::Conflict | Reason::AcceptedInvalid), Some(shown)) => {
            let board = Board { size: shown.size, cells: shown.cells.clone() };
            others(board.size).find(|&other| sudoku::is_valid(&board, other))
        }
        _ => {
            let wanted = takes_for_solvable(failure)?;
            let (own, cells) = sudoku::given_board(input, variant).ok()?;
            others(own.board_size())
                .find(|&other| reference::sudoku::solve(other, &cells).is_some() == wanted)
        }
    };
    found.map(|other| format!("boxes = \"{other}\""))
}

impl Check {
    /// An input that shows which rules a solver follows, though the suite's own cases may not.
    /// `like` is one of theirs.
    pub fn probe(self, variant: &Variant, like: &[u8]) -> Option<String> {
        match self {
            // Every solution has A = 0.
            Self::Cryptarithm => {
                let further = cryptarithm::words(like, variant.sums).ok()?.len() - 3;
                Some(format!("AB AB {}AC\n", "A ".repeat(further)))
            }
            // Nearly any board shows the shape of the boxes.
            Self::SudokuSolve => None,
        }
    }
}
