//! Judges the last board, and the boards on the way to it.

use std::collections::HashSet;

use super::shown::ShownSearch;
use super::unfinished::was_unlucky;
use super::{Run, boards_on_stderr, unreadable};
use crate::outcome::{Judgement, failure};
use crate::puzzles::sudoku::grid;
use crate::reason::Reason;
use crate::runner::{Ending, SIGABRT};
use crate::verdict::Verdict;

pub fn solves(run: &Run, search: &ShownSearch) -> Judgement {
    let judgement = search.judge_last_board();
    let is_forgiven = match run.result.ending {
        // No exit status is asked for, and giving up is better told by the board.
        Ending::Exited(_) => judgement.is_passed() || run.result.stderr.head.is_empty(),
        // A closing prompt that met the end of the input is no fault.
        Ending::OutputLimit | Ending::Signalled(SIGABRT) => {
            judgement.is_passed() && run.transcript.input_has_ended
        }
        _ => false,
    };
    match failure(&run.result, &run.limits, 0).filter(|_| !is_forgiven) {
        Some(mut ending) => {
            if was_unlucky(run) {
                ending.message +=
                    " The search was still going: does it miss a conflict, or try a value twice?";
            }
            ending
        }
        None if !judgement.is_passed() && run.transcript.reading.unread_after => unreadable(),
        None => judgement,
    }
}

pub fn displays(run: &Run, search: &ShownSearch) -> Judgement {
    let reading = &run.transcript.reading;
    let moves_on_stderr = || {
        let aside = boards_on_stderr(run, search.first().size);
        aside.iter().filter(|board| !grid::is_full(board)).collect::<HashSet<_>>().len() > 1
    };
    if search.empty < 2 || search.shows_progress() || moves_on_stderr() {
        Judgement::passed()
    } else if let ending @ Judgement {
        verdict:
            Verdict::Crashed
            | Verdict::TimeLimit
            | Verdict::IdleLimit
            | Verdict::MemoryLimit
            | Verdict::GraderError,
        ..
    } = solves(run, search)
    {
        ending
    } else if reading.has_doubt() {
        unreadable()
    } else {
        Judgement::wrong(
            Reason::NoProgress,
            "No board between the puzzle and the answer shows the search at work.",
        )
    }
}
