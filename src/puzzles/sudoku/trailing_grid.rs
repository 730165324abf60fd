//! Tells a grid of figures that follows a solution, such as a table of counts, from a last board.

use super::boards::{Board, Frame};
use super::grid::{self, changed_givens, is_full};
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::reference::sudoku::BoxSize;

/// The frames without such a grid. If it may be a board after all, also the doubt that this casts.
pub fn set_aside(frames: &[Frame], box_size: BoxSize) -> (&[Frame], Option<Judgement>) {
    let is_valid = |board: &Board| super::is_valid(board, box_size);
    let is_solved = |board: &Board| is_full(board) && is_valid(board);
    let [.., Frame { board: solution, .. }, Frame { board: last, .. }] = frames else {
        return (frames, None);
    };
    // A search that goes on after a solution empties cells, and changes one at a time.
    let is_unrelated = changed_givens(last, solution).len() > 1;
    if !(is_solved(solution) && is_unrelated && !is_valid(last)) {
        return (frames, None);
    }
    let labels = || last.cells.iter().step_by(last.size).map(|&value| usize::from(value));
    let is_table = (0..=1).any(|first| labels().eq(first..first + last.size));
    let doubt = (!is_table).then(|| {
        let message =
            "A solved board is followed by another grid, which may be a table or a spoilt board.";
        grid::showing(Judgement::review(Reason::UnclearLastBoard, message), last, Vec::new())
    });
    (&frames[..frames.len() - 1], doubt)
}
