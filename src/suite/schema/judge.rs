//! A `judge` table exactly as it is written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::OneOrMany;
use crate::case::Protocol;
use crate::puzzles::Aspect;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"exact\" }")]
pub struct JudgeTable {
    pub kind: Option<JudgeKind>,
    /// Takes capital and small letters for the same.
    pub ignore_case: Option<bool>,
    /// Takes the lines, or the tokens, in any order.
    pub any_order: Option<bool>,
    /// Sets both the absolute and the relative tolerance.
    pub tolerance: Option<f64>,
    /// How far a number may be from the expected one.
    pub absolute_tolerance: Option<f64>,
    /// The same, as a share of the expected number.
    pub relative_tolerance: Option<f64>,
    /// For `regex`: the expression to find in the output.
    pub pattern: Option<String>,
    /// For `regex`: what it matches, such as "a line that gives the total". Students see this in its place.
    pub description: Option<String>,
    /// For `contains` and `not-contains`: the pieces of text to look for.
    pub text: Option<OneOrMany>,
    /// For `all`: the judges that must each pass.
    pub judges: Option<Vec<JudgeTable>>,
    /// For `cryptarithm`: whether a word of several letters may start with 0. True by default.
    pub leading_zeros: Option<bool>,
    /// For `cryptarithm`: the most words that a puzzle adds, and how many a generated one does. 2 by default.
    pub addends: Option<u32>,
    /// For `sudoku` and `sudoku-solve`: boxes besides square ones, in rows and columns. "2x3" allows a 6x6 board.
    pub boxes: Option<OneOrMany>,
    /// For `sudoku`: what the case tests. Everything that one run shows, by default.
    pub check: Option<Aspect>,
    /// For `sudoku`: swaps the generated puzzle for one of the grader's, where a harness can.
    pub plant: Option<bool>,
    /// For `sudoku`: asks for a tree of node objects, where by default recursion will do.
    pub explicit_nodes: Option<bool>,
    /// For `sudoku`: how many puzzles must all pass, from 1 to 1000. One by default.
    pub puzzles: Option<u32>,
    /// For `sudoku`: passes a run that also fails one of these checks, which other cases charge for.
    pub excused_by: Option<Vec<Aspect>>,
    /// For `sudoku`: passes a program that is still at work at a limit.
    pub allow_unfinished: Option<bool>,
    /// For `checker` and `interactor`: its source file or folder.
    pub program: Option<String>,
    /// For `checker` and `interactor`: the convention that it follows.
    pub protocol: Option<Protocol>,
    /// For `checker` and `interactor`: arguments after the convention's own.
    pub args: Option<Vec<String>>,
    /// For `checker` and `interactor`: the score that stands for full credit.
    pub out_of: Option<f64>,
    /// For `checker` and `interactor`: its own processor time, "10s" by default.
    pub cpu: Option<String>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum JudgeKind {
    #[default]
    Lines,
    Exact,
    Tokens,
    Regex,
    Contains,
    NotContains,
    NoOutput,
    AnyOutput,
    All,
    Checker,
    Interactor,
    Cryptarithm,
    Sudoku,
    SudokuSolve,
}
