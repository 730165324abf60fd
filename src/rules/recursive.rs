//! The `recursive` rule: the entry point reaches a cycle of calls.

use super::{Evidence, Finding, cycles, flaws};
use crate::reason::Reason;
use crate::syntax::Outline;
use crate::syntax::facts::{Certainty, FunctionId};

pub fn check(outline: &Outline, starts: &[FunctionId]) -> Finding {
    let reached = outline.reach(starts.iter().copied());
    if !cycles::find(outline, &reached, Certainty::Sure).is_empty() {
        // A lost brace can join a function to its caller.
        return flaws::hiding_blocks(outline).unwrap_or(Finding::Kept);
    }
    let possible = cycles::find(outline, &reached, Certainty::Possible);
    // A function that only hands its work to a namesake does so once, and not in a loop.
    let repeats = |site: &usize| outline.is_in_loop(&outline.uses[*site]);
    match possible.first() {
        None => absent(outline, starts),
        Some(_) if possible.iter().any(|cycle| cycle.sites.iter().any(repeats)) => Finding::Kept,
        Some(cycle) => {
            let name = cycle.name(outline);
            let message = format!(
                "The grader cannot tell whether `{name}` calls itself or a namesake, so a person will check."
            );
            let at = cycle.at(outline);
            Finding::Doubtful(Evidence::new(outline, Reason::UnclearSearch, message, [at]))
        }
    }
}

/// The finding for source in which no cycle is reached.
pub fn absent(outline: &Outline, starts: &[FunctionId]) -> Finding {
    if let Some(doubt) = flaws::hiding_calls(outline, None) {
        return doubt;
    }
    let everything = vec![true; outline.functions.len()];
    let (message, at) = match cycles::find(outline, &everything, Certainty::Sure).first() {
        Some(unused) => {
            let (name, at) = (unused.name(outline), unused.at(outline));
            (format!("`{name}` is recursive, but your solution never calls it."), Some(at))
        }
        None => (
            "No function in your solution calls itself, directly or through another.".to_owned(),
            starts.first().map(|start| outline.span_of(*start).start),
        ),
    };
    Finding::Broken(Evidence::new(outline, Reason::NotRecursive, message, at))
}
