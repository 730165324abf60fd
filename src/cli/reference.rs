//! `grader reference`

use std::io::{self, BufWriter, IsTerminal};

use clap::Args;

use super::{Exit, console};
use crate::reference::sudoku::{Display, Options};
use crate::reference::{cryptarithm, sudoku};
use crate::suite::Builtin;

#[derive(Args)]
pub struct Arguments {
    #[arg(value_enum)]
    name: Builtin,
    /// Sudoku: make the same puzzle every time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Sudoku: do not show the search
    #[arg(long)]
    no_display: bool,
}

pub fn execute(Arguments { name, seed, no_display }: Arguments) -> Exit {
    let display = match io::stdout().is_terminal() {
        _ if no_display => Display::Off,
        true => Display::Redraw,
        false => Display::Frames,
    };
    let (input, output) = (io::stdin().lock(), BufWriter::new(io::stdout().lock()));
    let result = match name {
        Builtin::Cryptarithm => cryptarithm::run(input, output),
        Builtin::Sudoku => sudoku::run(input, output, Options { seed, display }),
        Builtin::SudokuSolve => sudoku::run_solver(input, output),
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            console::error(&error.to_string());
            Exit::Usage
        }
        _ => Exit::Success,
    }
}
