//! The `recursive` rule: the entry point reaches a cycle of calls.

use super::{Evidence, Finding, flaws};
use crate::reason::Reason;
use crate::syntax::Outline;
use crate::syntax::cycles::{self, Cycle};
use crate::syntax::facts::{Certainty, FunctionId, SELF, Storage, Term};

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
        Some(cycle) => unclear(outline, cycle),
    }
}

pub fn unclear(outline: &Outline, cycle: &Cycle) -> Finding {
    let (name, at) = (cycle.name(outline), cycle.at(outline));
    let message = format!(
        "The source leaves doubt. A person will check: does `{name}` call itself, or another function of that name?"
    );
    Finding::Doubtful(Evidence::new(outline, Reason::UnclearSearch, message, [at]))
}

/// The cycles that there are if a method such as `fill`, on an object of unknown type, is the submission's own.
pub fn among_namesakes(outline: &Outline, reached: &[bool]) -> Vec<Cycle> {
    let may_be_own = |site: &usize| {
        let call = &outline.uses[*site];
        let is_unknown = |receiver: Term| {
            // A class that wraps a collection hands its work to a field.
            let is_field = receiver.root() == SELF && receiver.path.len() == 2
                || outline.variable_of(&receiver).is_some_and(|(id, rest)| {
                    rest.is_empty() && outline.variables[id].storage == Storage::Field
                });
            !is_field && outline.type_of(&receiver).is_empty()
        };
        outline.is_own(call) || (call.is_call() && call.term.receiver().is_some_and(is_unknown))
    };
    let mut cycles = cycles::find(outline, reached, Certainty::Remote);
    cycles.retain(|cycle| cycle.sites.iter().all(may_be_own));
    cycles
}

/// The finding for source in which no cycle is reached.
pub fn absent(outline: &Outline, starts: &[FunctionId]) -> Finding {
    if let Some(doubt) = flaws::hiding_calls(outline, None) {
        return doubt;
    }
    if let Some(cycle) = among_namesakes(outline, &outline.reach(starts.iter().copied())).first() {
        return unclear(outline, cycle);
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
