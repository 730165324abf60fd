//! The built-in references, as programs and as source.

use std::io::{self, BufRead, Write};

use include_dir::{Dir, include_dir};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Variant;
use super::variant::MOST_ADDENDS;
use crate::reference::sudoku::{BoxSize, Display, Options};
use crate::reference::{cryptarithm, sudoku};
use crate::syntax::{Grammar, Outline};

pub static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/reference");

/// A reference solver that is part of the grader.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Builtin {
    /// Reads three words, and prints a solution or nothing
    Cryptarithm,
    /// Asks for a size and a number of empty cells, then makes and solves a puzzle
    Sudoku,
    /// Reads a puzzle, and prints a solution or nothing
    SudokuSolve,
}

#[derive(clap::Args)]
pub struct ReferenceArguments {
    #[arg(value_enum)]
    name: Builtin,
    /// Sudoku: make the same puzzle every time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Sudoku: do not show the search
    #[arg(long)]
    no_display: bool,
    /// Cryptarithm: let no word of several letters start with 0
    #[arg(long)]
    no_leading_zeros: bool,
    /// Cryptarithm: take up to N words before the sum [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=MOST_ADDENDS as i64))]
    addends: Option<u32>,
    /// Sudoku: also take the boards that have these boxes, such as 2x3,3x4
    #[arg(long, value_name = "ROWSxCOLUMNS", value_delimiter = ',')]
    boxes: Vec<BoxSize>,
}

impl ReferenceArguments {
    pub fn run(self, input: impl BufRead, output: impl Write, is_terminal: bool) -> io::Result<()> {
        let display = match is_terminal {
            _ if self.no_display => Display::Off,
            true => Display::Redraw,
            false => Display::Frames,
        };
        if let Some(flag) = self.ignored_flag() {
            return Err(io::Error::other(format!("`{flag}` is not an option of `{}`", self.name)));
        }
        let rules = cryptarithm::Rules {
            leading_zeros: !self.no_leading_zeros,
            most_addends: self.addends.unwrap_or(2) as usize,
        };
        let (boxes, seed) = (&self.boxes[..], self.seed);
        match self.name {
            Builtin::Cryptarithm => cryptarithm::run(input, output, rules),
            Builtin::Sudoku => sudoku::run(input, output, Options { boxes, seed, display }),
            Builtin::SudokuSolve => sudoku::run_solver(input, output, boxes),
        }
    }

    fn ignored_flag(&self) -> Option<&'static str> {
        match self.name {
            Builtin::Cryptarithm => (!self.boxes.is_empty()).then_some("--boxes"),
            _ if self.no_leading_zeros => Some("--no-leading-zeros"),
            _ => self.addends.map(|_| "--addends"),
        }
    }
}

impl Builtin {
    pub const LANGUAGE: &str = "rust";
    /// The puzzle that `Driver` plays.
    pub const INTERACTIVE: Self = Self::Sudoku;

    /// The grader's arguments that run it.
    pub fn command(self) -> [&'static str; 2] {
        match self {
            Self::Cryptarithm => ["reference", "cryptarithm"],
            Self::Sudoku => ["reference", "sudoku"],
            Self::SudokuSolve => ["reference", "sudoku-solve"],
        }
    }

    /// The further arguments that make it follow these rules.
    pub fn flags(self, Variant { sums, boxes }: &Variant) -> Vec<String> {
        if self != Self::Cryptarithm {
            return boxes.iter().map(|size| format!("--boxes={size}")).collect();
        }
        let zeros = (!sums.leading_zeros).then(|| "--no-leading-zeros".into());
        let addends = (sums.most_addends > 2).then(|| format!("--addends={}", sums.most_addends));
        zeros.into_iter().chain(addends).collect()
    }

    /// The further arguments that it needs to print the same every time.
    pub fn seed_arguments(self) -> &'static [&'static str] {
        if self == Self::Sudoku { &["--seed", "1"] } else { &[] }
    }

    /// Its source, under a `main` that calls what the command calls.
    pub fn outline(self) -> Outline {
        let (module, main) = match self {
            Self::Cryptarithm => (
                "cryptarithm",
                "mod cryptarithm; fn main() { cryptarithm::run(input, output, rules); }",
            ),
            Self::Sudoku => {
                ("sudoku", "mod sudoku; fn main() { sudoku::run(input, output, options); }")
            }
            Self::SudokuSolve => {
                ("sudoku", "mod sudoku; fn main() { sudoku::run_solver(input, output, boxes); }")
            }
        };
        let all = SOURCE.files().chain(SOURCE.dirs().flat_map(Dir::files));
        let all = all.filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
        let files: Vec<_> = [("main.rs", main)]
            .into_iter()
            .chain(all.filter(|(path, _)| path.starts_with(module)))
            .collect();
        Outline::read(Grammar::Rust, &files)
    }
}
