//! Model answers to the bundled assignments.
//!
//! They use nothing from the grader, so they can be shown to a class as they stand.

pub mod cryptarithm;
pub mod sudoku;

#[cfg(test)]
mod tests;
