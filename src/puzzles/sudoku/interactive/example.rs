//! Judges the output that a suite gives as an example of a right run.

use super::request::BoardRequest;
use crate::error::Result;
use crate::outcome::Judgement;
use crate::puzzles::Variant;
use crate::puzzles::sudoku::boards::Recorder;
use crate::puzzles::sudoku::{LARGEST_BOARD, grid, trailing_grid};
use crate::reason::Reason;
use crate::runner::{TERMINAL_COLUMNS, TERMINAL_ROWS};

/// Only its last board counts, since an example need not show the search.
pub fn judge(input: &[u8], variant: &Variant, printed: &[u8]) -> Result<Judgement> {
    let request = BoardRequest::read(input, variant)?;
    let size = usize::try_from(request.size).ok().filter(|size| (4..=LARGEST_BOARD).contains(size));
    let Some(size) = size else { return Ok(Judgement::passed()) };
    let mut recorder = Recorder::new(size, TERMINAL_ROWS, TERMINAL_COLUMNS);
    recorder.feed(printed);
    recorder.pause();
    let reading = recorder.reading();
    Ok(match (request.box_size, reading.frames.last()) {
        (None, Some(last)) => {
            let message = format!("Size {size} must be rejected, but a board is shown.");
            grid::wrong(Reason::AcceptedInvalid, message, &last.board, Vec::new())
        }
        (Some(box_size), _) if request.valid().is_some() && !reading.has_doubt() => {
            match trailing_grid::set_aside(&reading.frames, box_size).0.last() {
                Some(last) => grid::solution(&last.board, 0, &last.board, box_size),
                None => Judgement::wrong(Reason::RejectedValid, "No board is shown."),
            }
        }
        _ => Judgement::passed(),
    })
}
