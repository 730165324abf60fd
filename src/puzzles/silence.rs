//! The rule that the puzzles share.

use crate::outcome::Judgement;
use crate::reason::Reason;

/// A puzzle with no solution wants silence. `None` if there is an answer to check.
pub fn judge_silence(is_solvable: bool, is_silent: bool) -> Option<Judgement> {
    match (is_solvable, is_silent) {
        (false, true) => Some(Judgement::passed()),
        (false, false) => Some(Judgement::wrong(
            Reason::OutputWhenUnsolvable,
            "This puzzle has no solution, so the program must print nothing at all.",
        )),
        (true, true) => Some(Judgement::wrong(
            Reason::NoOutput,
            "The program printed nothing, but this puzzle has a solution.",
        )),
        (true, false) => None,
    }
}
