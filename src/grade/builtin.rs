//! The built-in references, as programs and as source.

use include_dir::{Dir, include_dir};

use crate::suite::Builtin;
use crate::syntax::{Grammar, Outline};

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/reference");

/// The grader's arguments that run it.
pub fn arguments(builtin: Builtin) -> [&'static str; 2] {
    let name = match builtin {
        Builtin::Cryptarithm => "cryptarithm",
        Builtin::Sudoku => "sudoku",
        Builtin::SudokuSolve => "sudoku-solve",
    };
    ["reference", name]
}

/// Its source, under a `main` that calls what the command calls.
pub fn outline(builtin: Builtin) -> Outline {
    let (module, main) = match builtin {
        Builtin::Cryptarithm => {
            ("cryptarithm", "mod cryptarithm; fn main() { cryptarithm::run(input, output); }")
        }
        Builtin::Sudoku => {
            ("sudoku", "mod sudoku; fn main() { sudoku::run(input, output, options); }")
        }
        Builtin::SudokuSolve => {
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
