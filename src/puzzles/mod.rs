//! The bundled puzzles. The rest of the grader knows them only by what this file offers.

mod cryptarithm;
mod disagreement;
mod random;
mod reference;
mod silence;
mod solutions;
mod sudoku;
mod variant;

use std::ops::RangeInclusive;

pub use disagreement::option_that_agrees;
pub use reference::{Builtin, ReferenceArguments, SOURCE as REFERENCE_SOURCE};
pub use solutions::Solutions;
pub use sudoku::interactive::{Aspect, Driver};
pub use variant::Variant;

use crate::error::{Result, bail};
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::reference::cryptarithm::Rules;
use crate::reference::sudoku::BoxSize;

/// Takes any answer that obeys a puzzle's rules.
#[derive(Clone, Copy, Debug)]
pub enum Check {
    Cryptarithm,
    SudokuSolve,
}

impl Check {
    pub fn puzzle(self) -> Builtin {
        match self {
            Self::Cryptarithm => Builtin::Cryptarithm,
            Self::SudokuSolve => Builtin::SudokuSolve,
        }
    }

    pub fn check_input(self, variant: &Variant, input: &[u8]) -> Result<()> {
        match self {
            Self::Cryptarithm => cryptarithm::words(input, variant.sums).map(drop),
            Self::SudokuSolve => sudoku::given_board(input, variant).map(drop),
        }
    }

    pub fn judge(self, variant: &Variant, input: &[u8], printed: &[u8]) -> Result<Judgement> {
        Ok(match self {
            Self::Cryptarithm => {
                let words = cryptarithm::words(input, variant.sums)?;
                cryptarithm::answer::judge(&words, variant.sums, printed)
            }
            Self::SudokuSolve => {
                sudoku::given::judge(sudoku::given_board(input, variant)?, printed)
            }
        })
    }

    /// Inputs that are smaller than this one, in the order in which they are worth trying.
    pub fn smaller(self, variant: &Variant, input: &[u8]) -> Vec<String> {
        match self {
            Self::Cryptarithm => cryptarithm::smaller::candidates(input, variant.sums),
            Self::SudokuSolve => sudoku::generate::smaller(input, variant),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Cryptarithm { rules: Rules, solutions: Solutions },
    Sudoku { box_size: BoxSize, solvable: bool },
}

impl Generator {
    /// The generator that a suite names, with its usual size and the sizes that it takes.
    pub fn named(
        name: Option<Builtin>,
        variant: &Variant,
        solutions: Solutions,
    ) -> Result<(Self, u32, RangeInclusive<u32>)> {
        use cryptarithm::generate::MOST_ADDENDS;
        use sudoku::generate::LARGEST_BOARD;
        let (rules, box_size) = (variant.sums, variant.generated_box());
        match name {
            Some(Builtin::Cryptarithm) if rules.most_addends > MOST_ADDENDS => bail!(
                Suite,
                "a generated puzzle has at most {MOST_ADDENDS} addends: give this case a smaller `addends`"
            ),
            Some(Builtin::Cryptarithm) => {
                let fewest = if solutions == Solutions::One { 4 } else { 2 };
                Ok((Self::Cryptarithm { rules, solutions }, 5, fewest..=10))
            }
            Some(Builtin::SudokuSolve) if solutions == Solutions::One => {
                bail!(Suite, "`one_solution` is for `builtin = \"cryptarithm\"`")
            }
            Some(Builtin::SudokuSolve) if box_size.board_size() > LARGEST_BOARD => bail!(
                Suite,
                "a generated board is at most {LARGEST_BOARD} cells wide, and the first of `boxes` is {box_size}"
            ),
            Some(Builtin::SudokuSolve) => {
                let solvable = solutions != Solutions::None;
                // The counts are for 81 cells, and other boards take the same share.
                let count = |of_81: usize| (of_81 * box_size.board_size().pow(2) / 81) as u32;
                let sizes = if solvable { 0..=count(81) } else { count(20)..=count(50) };
                Ok((Self::Sudoku { box_size, solvable }, count(30), sizes))
            }
            _ => bail!(
                Suite,
                "`generate` takes a `program`, or a `builtin` of \"cryptarithm\" or \"sudoku-solve\""
            ),
        }
    }

    pub fn puzzle(self) -> Builtin {
        match self {
            Self::Cryptarithm { .. } => Builtin::Cryptarithm,
            Self::Sudoku { .. } => Builtin::SudokuSolve,
        }
    }

    pub fn generate(self, seed: u64, size: usize) -> String {
        match self {
            Self::Cryptarithm { rules, solutions } => {
                cryptarithm::generate::puzzle(seed, rules, size, solutions)
            }
            Self::Sudoku { box_size, solvable } => {
                sudoku::generate::puzzle(seed, box_size, size, solvable)
            }
        }
    }
}

/// Whether the program showed no answer, so that it would help to see one.
pub fn wants_example(judgement: &Judgement) -> bool {
    matches!(judgement.reason, Some(Reason::NoOutput | Reason::NoAnswer | Reason::RejectedValid))
}

/// An input as it would stand in a sentence, if it can: "A + B = AB".
pub fn in_words(input: &str) -> Option<String> {
    let words = cryptarithm::words(input.as_bytes(), Rules::default()).ok()?;
    (!input.contains('\n')).then(|| format!("{} + {} = {}", words[0], words[1], words[2]))
}
