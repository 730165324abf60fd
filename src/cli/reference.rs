//! `grader reference`

use std::io::{self, BufWriter, IsTerminal};

use super::{Exit, console};
pub use crate::puzzles::ReferenceArguments as Arguments;

pub fn execute(arguments: Arguments) -> Exit {
    let (input, output) = (io::stdin().lock(), BufWriter::new(io::stdout().lock()));
    match arguments.run(input, output, io::stdout().is_terminal()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            console::error(&error.to_string());
            Exit::Usage
        }
        _ => Exit::Success,
    }
}
