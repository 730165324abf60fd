//! Judges what a program does with a bad size or a bad count.

use super::Run;
use super::dialogue::REPLACEMENT;
use crate::outcome::{Judgement, failure};
use crate::puzzles::sudoku::boards::Board;
use crate::puzzles::sudoku::grid;
use crate::reason::Reason;
use crate::runner::{Ending, SIGABRT};
use crate::verdict::Verdict;

pub fn judge(run: &Run) -> Judgement {
    let (request, transcript) = (run.request, &run.transcript);
    let fault = match request.valid_size() {
        None if request.has_other_sizes => format!("Size {} is not a valid size", request.size),
        None => format!("Size {} is not a positive perfect square", request.size),
        Some(size) => format!("A {size}x{size} board cannot have {} empty cells", request.empty),
    };
    let whole = &transcript.reading;
    let early = transcript.before_replacement.as_ref().unwrap_or(whole);
    let has_size = |board: &&Board| board.size as u64 == request.size.unsigned_abs();
    let is_own_size = request.size > 0 || transcript.before_replacement.is_none();
    let mut at_once = early.frames.iter().map(|frame| &frame.board).filter(|_| is_own_size);
    // After a good value, a board of a good size may answer that, and a bare grid is easily misread.
    let has_bad_size = request.size > 0 && request.valid_size().is_none();
    let is_telling = |board: &&Board| has_bad_size && board.cells.iter().any(|&value| value != 0);
    let mut later = whole.frames.iter().map(|frame| &frame.board).filter(is_telling);
    if let Some(board) = at_once.find(has_size).or_else(|| later.find(has_size)) {
        let message = format!("{fault}, but the program showed a board.");
        return grid::wrong(Reason::AcceptedInvalid, message, board, Vec::new());
    }

    let has_gone_on = transcript.before_replacement.is_some()
        && (!whole.frames.is_empty() || whole.other_size.is_some());
    let is_rejection = match run.result.ending {
        Ending::Exited(_) | Ending::Signalled(SIGABRT) | Ending::Stopped => true,
        Ending::OutputLimit => transcript.input_has_ended,
        _ => false,
    };
    if let Some(ending) =
        failure(&run.result, &run.limits, 0).filter(|_| !is_rejection && !has_gone_on)
    {
        if ending.verdict == Verdict::GraderError {
            return ending;
        }
        let message = format!("{fault}, and must be rejected. {}", ending.message);
        return Judgement::new(ending.verdict, Reason::AcceptedInvalid, message);
    }
    let other = early.frames.first().map(|frame| &frame.board).or(early.other_size.as_ref());
    match other {
        // Falling back on the usual size is a way of saying no. Rounding the size is not, quite.
        Some(board) if board.size != REPLACEMENT => {
            let message = format!("{fault}, and the program showed a board of another size.");
            grid::showing(Judgement::review(Reason::UnclearRejection, message), board, Vec::new())
        }
        None if early.unread_after && transcript.had_room_for_board => Judgement::review(
            Reason::UnclearRejection,
            format!("{fault}, and the program printed something that may be a board."),
        ),
        _ => Judgement::passed(),
    }
}
