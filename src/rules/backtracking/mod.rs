//! The `backtracking` rule: a cycle of calls tries one choice after another, and no loop beside it does the searching.
//!
//! Nothing here reads a name that the student chose, nor asks what is printed.

mod call;
mod rivals;
mod roles;
mod state;
pub mod waste;

use super::branching::{Branching, Flow};
use super::{Evidence, Finding, flaws, recursive};
use crate::reason::Reason;
use crate::syntax::Outline;
use crate::syntax::cycles;
use crate::syntax::facts::{Certainty, FunctionId};
use call::Changes;
use roles::{Recursion, Role};

/// The most separate recursions that are weighed.
const MAX_CYCLES: usize = 64;

pub fn check(outline: &Outline, starts: &[FunctionId]) -> Finding {
    let reached = outline.reach(starts.iter().copied());
    let changes = Changes::new(outline);
    let Some(recursions) = recursions(&changes, &reached) else {
        return flaws::too_intricate(outline);
    };
    let Some(best) = recursions.iter().max_by_key(|recursion| (recursion.role, recursion.stops))
    else {
        return recursive::absent(outline, starts);
    };
    let searches = recursions.iter().filter(|recursion| recursion.role >= Role::Tries);
    let serving = outline.reach(searches.flat_map(|search| search.cycle.functions.iter().copied()));
    let beside: Vec<bool> =
        reached.iter().zip(serving).map(|(reached, serving)| *reached && !serving).collect();
    let Some(mut rivals) = rivals::iterative_searches(outline, &beside) else {
        return flaws::too_intricate(outline);
    };
    match best.role {
        Role::Search => rivals.extend(rivals::sifting(outline, &beside, best)),
        Role::Tries => rivals.extend(rivals::repeating(outline, &beside, best)),
        _ => {}
    }
    if best.role >= Role::Tries {
        rivals.extend(rivals::counting(outline, &beside, best));
        rivals.extend(rivals::unseen_input(outline, &beside, best));
    }
    let (name, at) = (best.cycle.name(outline), best.cycle.at(outline));
    let evidence = |reason, message: String| {
        Evidence::new(outline, reason, message, [at].into_iter().chain(rivals.iter().copied()))
    };
    let ask = |question: String| {
        let message = format!("The source leaves doubt. A person will check: {question}");
        Finding::Doubtful(evidence(Reason::UnclearSearch, message))
    };
    let message = match best.role {
        Role::Search | Role::Tries if rivals.is_empty() => {
            return flaws::hiding_blocks(outline).unwrap_or(Finding::Kept);
        }
        Role::Search | Role::Tries => {
            return ask(format!("does `{name}` find the answer, or does the code beside it?"));
        }
        Role::Unsure => {
            return ask(format!(
                "does `{name}` find the answer by making a choice, and coming back to try another?"
            ));
        }
        Role::Divides => format!(
            "`{name}` is recursive, but it only combines the results for smaller inputs, and tries no choice."
        ),
        Role::Linear => format!(
            "`{name}` is recursive, but it never comes back from one choice to try another."
        ),
    };
    let flow = Flow::new(outline);
    let unlinked = recursive::among_namesakes(outline, &reached).into_iter().find(|cycle| {
        flow.branching(cycle) != Branching::Never
            && recursions.iter().all(|known| known.cycle.sites != cycle.sites)
    });
    unlinked
        .map(|cycle| recursive::unclear(outline, &cycle))
        .or_else(|| flaws::hiding_calls(outline, None))
        .unwrap_or_else(|| Finding::Broken(evidence(Reason::NotBacktracking, message)))
}

/// The recursions among the `reached` functions. `None` if there are too many.
fn recursions<'a>(changes: &Changes<'a>, reached: &[bool]) -> Option<Vec<Recursion<'a>>> {
    let cycles = cycles::find(changes.outline, reached, Certainty::Possible);
    let flow = Flow::new(changes.outline);
    (cycles.len() <= MAX_CYCLES)
        .then(|| cycles.into_iter().map(|cycle| Recursion::new(changes, &flow, cycle)).collect())
}
