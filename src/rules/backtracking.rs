//! The `backtracking` rule: a cycle of calls that branches does the searching, and no loop beside it does.

use super::cycles::{self, Cycle};
use super::roles::{Role, RoleEvidence};
use super::{Evidence, Finding, flaws, recursive, search};
use crate::reason::Reason;
use crate::syntax::facts::{Certainty, FunctionId, Use};
use crate::syntax::{Outline, contains_any};

/// So many loops inside one another can only be trying a value for each of several unknowns.
const SEARCHING_NEST: usize = 6;

pub fn check(outline: &Outline, starts: &[FunctionId]) -> Finding {
    let reached = outline.reach(starts.iter().copied());
    let cycles = cycles::find(outline, &reached, Certainty::Possible);
    let role_evidence = RoleEvidence::new(outline, &reached);
    let roles: Vec<(Role, &Cycle)> =
        cycles.iter().map(|cycle| (role_evidence.role(cycle), cycle)).collect();
    let Some(&(role, cycle)) = roles.iter().max_by_key(|(role, _)| *role) else {
        return recursive::absent(outline, starts);
    };
    let searches = roles.iter().filter(|(role, _)| *role == Role::Search);
    let serving = outline.reach(searches.flat_map(|(_, cycle)| cycle.functions.iter().copied()));
    let beside: Vec<bool> =
        reached.iter().zip(serving).map(|(reached, serving)| *reached && !serving).collect();
    let Some(rivals) = iterative_searches(outline, &beside) else {
        return flaws::too_intricate(outline);
    };
    let name = cycle.name(outline);
    let evidence = |reason, message: String| {
        Evidence::new(outline, reason, message, rivals.iter().copied().chain([cycle.at(outline)]))
    };
    let message = match (role, rivals.is_empty()) {
        (Role::Search, true) => return flaws::hiding_blocks(outline).unwrap_or(Finding::Kept),
        (Role::Search, false) | (Role::Unsure, true) => {
            let message = format!(
                "The grader cannot tell whether `{name}` or a loop does the searching, so a person will check."
            );
            return Finding::Doubtful(evidence(Reason::UnclearSearch, message));
        }
        (_, false) => {
            format!("A loop does the searching, and the recursion in `{name}` only helps it.")
        }
        (Role::Linear, true) => format!(
            "`{name}` is recursive, but it never comes back from one choice to try another."
        ),
        (_, true) => format!(
            "`{name}` is recursive, but it neither tests a candidate nor stops at a solution, so it is not the search."
        ),
    };
    flaws::hiding_calls(outline, None)
        .unwrap_or_else(|| Finding::Broken(evidence(Reason::NotBacktracking, message)))
}

/// Where the marked functions search without recursion. `None` if there is too much to look through.
fn iterative_searches(outline: &Outline, marked: &[bool]) -> Option<Vec<usize>> {
    let enumerates = |mention: &&Use| {
        let name = outline.full_path(&mention.term).last().copied().unwrap_or_default();
        let is_library = name == "permutations"
            || (name == "product" && outline.excerpt(&mention.span).contains("repeat"));
        let steps = contains_any(name, "next_perm nextperm prev_perm");
        mention.is_call() && (steps || (is_library && !outline.is_own(mention)))
    };
    let is_deep =
        |mention: &&Use| outline.loops_around(mention.term.region).count() >= SEARCHING_NEST;
    let uses = outline.uses_by(marked);
    let found = uses.clone().filter(enumerates).chain(uses.filter(is_deep).take(1));
    let loops = search::in_loops(outline, marked)?;
    let plain = loops.iter().filter(|search| search.is_plain).map(|search| search.span.start);
    Some(found.map(|mention| mention.span.start).chain(plain).collect())
}
