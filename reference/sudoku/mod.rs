//! Generates a random Sudoku puzzle and solves it by depth-first search over a tree.
//!
//! A board is a list of cells, row by row, with 0 for an empty cell.

mod board;
mod generate;
mod input;
mod screen;
mod search;
mod shape;

use std::io::{self, BufRead, Write};

use screen::Screen;
use shape::Shape;
pub use shape::{BoxSize, LARGEST_SIZE};

/// How to run the program.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Boxes that are not square, for sizes such as 6.
    pub boxes: &'a [BoxSize],
    /// Makes the run repeatable. Without it every run has a new puzzle.
    pub seed: Option<u64>,
    /// How to show the search.
    pub display: Display,
}

/// How the boards between the puzzle and its solution are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Display {
    /// Each over the last, for a terminal that is taller than the board.
    Redraw,
    /// One after another, as plain text.
    Frames,
    /// Not at all.
    Off,
}

/// Asks for a size and a number of empty cells, then makes, shows and solves such a puzzle.
pub fn run(input: impl BufRead, mut output: impl Write, options: Options) -> io::Result<()> {
    let (shape, empty_cells) = input::ask_for_puzzle(input, &mut output, options.boxes)?;
    let puzzle = generate::puzzle(&shape, empty_cells, options.seed.unwrap_or_else(rand::random));

    let mut screen = Screen::new(output, &shape, options.display);
    screen.show_puzzle(&puzzle)?;
    let solution = search::solve(&shape, &puzzle, &mut |cells| screen.show_step(cells))
        .ok_or_else(|| io::Error::other("the generated puzzle has no solution"))?;
    screen.show_solution(&solution)
}

/// Makes a puzzle that has a solution, or returns `None` if the size or the count is not valid.
pub fn generate(box_size: BoxSize, empty_cells: usize, seed: u64) -> Option<Vec<u8>> {
    let shape = Shape::new(box_size.board_size(), &[box_size])
        .ok()
        .filter(|shape| empty_cells <= shape.cell_count())?;
    Some(generate::puzzle(&shape, empty_cells, seed))
}

/// Completes a board, or returns `None` if nothing does.
///
/// What is not a board has no solution either: a size above 64, the wrong number of cells, or a
/// value above the size.
pub fn solve(box_size: BoxSize, cells: &[u8]) -> Option<Vec<u8>> {
    let shape = Shape::new(box_size.board_size(), &[box_size]).ok()?;
    if cells.len() != shape.cell_count()
        || cells.iter().any(|&value| usize::from(value) > shape.size)
    {
        return None;
    }
    search::solve(&shape, cells, &mut |_| {})
}

/// Reads N lines of N numbers and prints the solution in the same form, or nothing if it has none.
pub fn run_solver(
    input: impl BufRead,
    mut output: impl Write,
    boxes: &[BoxSize],
) -> io::Result<()> {
    let (shape, puzzle) = input::read_board(input, boxes)?;
    if let Some(solution) = solve(shape.box_size, &puzzle) {
        for row in solution.chunks(shape.size) {
            let numbers: Vec<String> = row.iter().map(u8::to_string).collect();
            writeln!(output, "{}", numbers.join(" "))?;
        }
    }
    output.flush()
}
