//! The built-in references, as programs and as source.

use std::io::{self, BufRead, Write};

use include_dir::{Dir, include_dir};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::reference::sudoku::{Display, Options};
use crate::reference::{cryptarithm, sudoku};
use crate::syntax::{Grammar, Outline};

pub static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/reference");

/// A reference solver that is part of the grader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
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
}

impl ReferenceArguments {
    pub fn run(self, input: impl BufRead, output: impl Write, is_terminal: bool) -> io::Result<()> {
        let display = match is_terminal {
            _ if self.no_display => Display::Off,
            true => Display::Redraw,
            false => Display::Frames,
        };
        match self.name {
            Builtin::Cryptarithm => cryptarithm::run(input, output),
            Builtin::Sudoku => sudoku::run(input, output, Options { seed: self.seed, display }),
            Builtin::SudokuSolve => sudoku::run_solver(input, output),
        }
    }
}

impl Builtin {
    pub const LANGUAGE: &str = "rust";

    /// The grader's arguments that run it.
    pub fn command(self) -> [&'static str; 2] {
        match self {
            Self::Cryptarithm => ["reference", "cryptarithm"],
            Self::Sudoku => ["reference", "sudoku"],
            Self::SudokuSolve => ["reference", "sudoku-solve"],
        }
    }

    /// The further arguments that it needs to print the same every time.
    pub fn seed_arguments(self) -> &'static [&'static str] {
        if self == Self::Sudoku { &["--seed", "1"] } else { &[] }
    }

    /// Its source, under a `main` that calls what the command calls.
    pub fn outline(self) -> Outline {
        let (module, main) = match self {
            Self::Cryptarithm => {
                ("cryptarithm", "mod cryptarithm; fn main() { cryptarithm::run(input, output); }")
            }
            Self::Sudoku => {
                ("sudoku", "mod sudoku; fn main() { sudoku::run(input, output, options); }")
            }
            Self::SudokuSolve => {
                ("sudoku", "mod sudoku; fn main() { sudoku::run_solver(input, output); }")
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
