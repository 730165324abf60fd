//! Which judge a case has, and with what options.

use std::path::PathBuf;
use std::time::Duration;

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Step;

#[derive(Clone, Debug)]
pub enum Judge {
    Compare(Comparison),
    Regex(Pattern),
    Contains { texts: Vec<String>, wanted: bool, ignore_case: bool },
    NoOutput,
    AnyOutput,
    All(Vec<Judge>),
    Steps(Vec<Step>),
    Checker(Checker),
    Interactor(Checker),
    Cryptarithm,
    Sudoku(SudokuJudge),
    SudokuSolve,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub written: String,
    pub regex: Regex,
}

/// How output is held against the expected text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub any_order: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// How much of the white space counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    Exact,
    #[default]
    Lines,
    Tokens,
    /// Tokens, with the very same white space between them.
    SpacedTokens,
}

/// The instructor's own judge.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: PathBuf,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
    pub scoring: Scoring,
    pub cpu: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Icpc,
    Testlib,
}

/// How to read a score that a checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    Ignored,
    /// Out of 1, or of 100 for testlib's "partially correct".
    Usual,
    OutOf(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct SudokuJudge {
    pub check: Option<SudokuCheck>,
    pub plant: bool,
    pub explicit_nodes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SudokuCheck {
    Rejects,
    Generates,
    Varies,
    Solves,
    Displays,
    DepthFirst,
}

impl Judge {
    /// The comparison that it makes with the expected output, if it makes one.
    pub fn comparison(&self) -> Option<Comparison> {
        match self {
            Self::Compare(comparison) => Some(*comparison),
            Self::All(judges) => judges.iter().find_map(Self::comparison),
            _ => None,
        }
    }

    pub fn counts_every_byte(&self) -> bool {
        self.comparison().is_some_and(|comparison| {
            matches!(comparison.layout, Layout::Exact | Layout::SpacedTokens)
        })
    }

    /// Whether the reference's output is of use, to compare with or as an example.
    pub fn keeps_reference_output(&self) -> bool {
        self.is_puzzle() || self.reads_expected_output()
    }

    pub fn reads_expected_output(&self) -> bool {
        self.comparison().is_some() || matches!(self, Self::Checker(_))
    }

    pub fn checker(&self) -> Option<&Checker> {
        match self {
            Self::Checker(checker) | Self::Interactor(checker) => Some(checker),
            _ => None,
        }
    }

    /// Whether it takes any answer that obeys a puzzle's rules. The reference's is an example.
    pub fn is_puzzle(&self) -> bool {
        matches!(self, Self::Cryptarithm | Self::Sudoku(_) | Self::SudokuSolve)
    }
}
