//! The bundled puzzles. The rest of the grader knows them only by what this file offers.

mod cryptarithm;
mod random;
mod reference;
mod silence;
mod sudoku;

use std::ops::RangeInclusive;

pub use reference::{Builtin, ReferenceArguments, SOURCE as REFERENCE_SOURCE};
pub use sudoku::interactive::{Aspect, Driver};

use crate::error::{Result, bail};
use crate::outcome::Judgement;
use crate::reason::Reason;

/// Takes any answer that obeys a puzzle's rules.
#[derive(Clone, Copy, Debug)]
pub enum Check {
    Cryptarithm,
    SudokuSolve,
}

impl Check {
    pub fn check_input(self, input: &[u8]) -> Result<()> {
        match self {
            Self::Cryptarithm => cryptarithm::words(input).map(drop),
            Self::SudokuSolve => sudoku::given_board(input).map(drop),
        }
    }

    pub fn judge(self, input: &[u8], printed: &[u8]) -> Result<Judgement> {
        Ok(match self {
            Self::Cryptarithm => cryptarithm::answer::judge(&cryptarithm::words(input)?, printed),
            Self::SudokuSolve => sudoku::given::judge(sudoku::given_board(input)?, printed),
        })
    }

    /// Inputs that are smaller than this one, in the order in which they are worth trying.
    pub fn smaller(self, input: &[u8]) -> Vec<String> {
        match self {
            Self::Cryptarithm => cryptarithm::smaller::candidates(input),
            Self::SudokuSolve => sudoku::generate::smaller(input),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Cryptarithm { solvable: bool },
    Sudoku { solvable: bool },
}

impl Generator {
    /// The generator that a suite names, with its usual size and the sizes that it takes.
    pub fn named(
        name: Option<Builtin>,
        solvable: bool,
    ) -> Result<(Self, u32, RangeInclusive<u32>)> {
        match name {
            Some(Builtin::Cryptarithm) => Ok((Self::Cryptarithm { solvable }, 5, 2..=10)),
            Some(Builtin::SudokuSolve) => {
                Ok((Self::Sudoku { solvable }, 30, if solvable { 0..=81 } else { 20..=50 }))
            }
            _ => bail!(
                Suite,
                "`generate` takes a `program`, or a `builtin` of \"cryptarithm\" or \"sudoku-solve\""
            ),
        }
    }

    pub fn generate(self, seed: u64, size: usize) -> String {
        match self {
            Self::Cryptarithm { solvable } => cryptarithm::generate::puzzle(seed, size, solvable),
            Self::Sudoku { solvable } => sudoku::generate::puzzle(seed, 9, size, solvable),
        }
    }
}

/// Whether the program showed no answer, so that it would help to see one.
pub fn wants_example(judgement: &Judgement) -> bool {
    matches!(judgement.reason, Some(Reason::NoOutput | Reason::NoAnswer | Reason::RejectedValid))
}

/// An input as it would stand in a sentence, if it can: "A + B = AB".
pub fn in_words(input: &str) -> Option<String> {
    let [op1, op2, sum] = cryptarithm::words(input.as_bytes()).ok()?;
    (!input.contains('\n')).then(|| format!("{op1} + {op2} = {sum}"))
}
