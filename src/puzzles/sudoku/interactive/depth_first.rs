//! Judges the order of a search, from its boards and its source together.

use super::search_order::{self, Seen};
use super::shown::ShownSearch;
use super::{Driver, Run, solves::solves};
use crate::outcome::Judgement;
use crate::reason::Reason;
use crate::rules::{self, SearchShape};

/// A search that guesses this often, and never has to take a guess back, may know the answer.
const GUESSES_BEYOND_LUCK: usize = 6;

pub fn depth_first(
    driver: &Driver,
    run: &Run,
    search: &ShownSearch,
    source: Option<&SearchShape>,
) -> Judgement {
    use rules::SearchOrder::*;
    let seen = search_order::observe(search);
    let written = source.map(|source| source.order);
    let place = source.and_then(|source| source.place.as_ref());
    let at = place.map(|place| format!(" at {}:{}", place.file, place.line)).unwrap_or_default();
    let solved = solves(run, search);
    let doubt = |message: &str| {
        if solved.is_passed() {
            Judgement::review(Reason::UnclearSearch, message)
        } else {
            solved.clone()
        }
    };
    // Guesses that end in no solution were not all right.
    let is_beyond_luck =
        || solved.is_passed() && search_order::guesses(search) >= GUESSES_BEYOND_LUCK;
    match (seen, written) {
        _ if !run.transcript.reading.unread_between && search_order::starts_over(search) => {
            Judgement::wrong(
                Reason::NotDepthFirst,
                "At a dead end the search starts again from the puzzle. A depth-first search goes back only to its last choice, and tries the next value there.",
            )
        }
        (Seen::Sweeps, Some(DepthFirst)) => {
            doubt("The source looks depth-first, but the boards move a level at a time.")
        }
        (Seen::Sweeps, Some(Unclear | NoSearch) | None)
            if run.transcript.reading.unread_between =>
        {
            doubt("The boards seem to move a level at a time, but some could not be read.")
        }
        (Seen::Sweeps, _) => Judgement::wrong(
            Reason::NotDepthFirst,
            "The boards go back and forth between branches at every level. A depth-first search finishes one branch before it tries the next.",
        ),
        (Seen::Backtracks, Some(BreadthFirst)) if solved.is_passed() => {
            doubt("The boards look depth-first, but the source does not.")
        }
        (_, Some(BreadthFirst)) => Judgement::wrong(
            Reason::NotDepthFirst,
            format!("The search{at} takes its oldest states first, which is breadth-first."),
        ),
        (Seen::Advances, _) if is_beyond_luck() => doubt(
            "Every one of many guesses was right at once, so the boards may replay a solution that was found earlier.",
        ),
        (_, Some(DepthFirst)) => tree(driver, source),
        (Seen::Backtracks, Some(Unclear) | None) => tree(driver, source),
        (Seen::Backtracks, Some(NoSearch)) if search.is_planted && solved.is_passed() => {
            tree(driver, source)
        }
        (_, Some(NoSearch)) => doubt(
            "No search was found in the source, so the boards may be a replay of a saved solution.",
        ),
        (Seen::Advances, None) if solved.is_passed() => tree(driver, source),
        _ => doubt("Neither the boards nor the source show whether the search is depth-first."),
    }
}

fn tree(driver: &Driver, source: Option<&SearchShape>) -> Judgement {
    match source.and_then(|source| source.explicit_nodes) {
        _ if !driver.explicit_nodes => Judgement::passed(),
        Some(true) => Judgement::passed(),
        Some(false) => Judgement::wrong(
            Reason::NoTree,
            "The search must build a tree of nodes, and the source has none.",
        ),
        None => Judgement::review(
            Reason::UnclearSearch,
            "The grader cannot tell whether the search builds a tree of nodes.",
        ),
    }
}
