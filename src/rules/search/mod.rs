//! Tells in what order a puzzle program's solver searches.
//!
//! Every search in the source is listed first: recursive ones, and loops around a `worklist`, a `level` or a position
//! that moves back (`in_place`). Those that only make the puzzle are set aside (`phase`), and the rest must agree.

mod in_place;
mod level;
mod nodes;
mod phase;
mod round;
mod states;
mod worklist;

use std::cell::LazyCell;

use super::branching::{Branching, Flow};
use super::effects::{Effect, grows, joins_values, reads_input};
use super::flaws;
use crate::place::Place;
use crate::syntax::cycles::{self, Cycle};
use crate::syntax::facts::{Certainty, ELEMENT, FunctionId, Operation, Span};
use crate::syntax::{Outline, is_in};
use crate::text::pattern;
use phase::Phases;
use states::States;

/// The order in which a solver visits its states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchOrder {
    /// By recursion, a stack, or a position that moves back.
    DepthFirst,
    /// By a queue, or a level at a time.
    BreadthFirst,
    /// Nothing that runs searches for a solution.
    NoSearch,
    /// The source does not show.
    Unclear,
}

/// What the source shows of a solver.
#[derive(Clone, Debug)]
pub struct SearchShape {
    /// How it searches.
    pub order: SearchOrder,
    /// Whether it builds nodes linked to their parent or children. `None` means doubtful.
    pub explicit_nodes: Option<bool>,
    /// Where the search is.
    pub place: Option<Place>,
}

/// Code that has the form of a search.
pub(super) struct Search {
    order: SearchOrder,
    function: FunctionId,
    pub(super) span: Span,
    /// Whether the form leaves little room for another purpose.
    pub(super) is_plain: bool,
}

/// Reads how a whole program searches.
/// `puzzle` is what students call the puzzle in the names of their functions.
pub fn search_shape(outline: &Outline, puzzle: &str) -> SearchShape {
    let unclear = SearchShape { order: SearchOrder::Unclear, explicit_nodes: None, place: None };
    let starts = outline.entries(None);
    if starts.is_empty() || flaws::hiding_blocks(outline).is_some() {
        return unclear;
    }
    let reached = outline.reach(starts.iter().copied());
    let Some(mut searches) = in_loops(outline, &reached, true) else { return unclear };
    let states = States::new(outline);
    searches.extend(by_recursion(outline, &reached, &states));
    let phases = Phases::new(outline, &starts, puzzle);
    let (solvers, others): (Vec<&Search>, Vec<&Search>) =
        searches.iter().partition(|search| phases.solves(search));
    let (order, search) = match decide(&solvers, &phases, &states) {
        // This order costs marks, so it must not rest on what the student's functions are called.
        Some((SearchOrder::BreadthFirst, Some(broad))) => {
            let unnamed = in_loops(outline, &reached, false).unwrap_or_default();
            let is_proved = unnamed
                .iter()
                .any(|search| search.span == broad.span && search.order == broad.order)
                && !others
                    .iter()
                    .any(|search| search.order == SearchOrder::DepthFirst && phases.shows(search));
            (if is_proved { SearchOrder::BreadthFirst } else { SearchOrder::Unclear }, Some(broad))
        }
        Some(decided) => decided,
        // One function may both make the puzzle and hold the search that is shown.
        None if let [only] = others[..]
            && only.order == SearchOrder::DepthFirst
            && only.is_plain
            && phases.shows_only(only) =>
        {
            (SearchOrder::DepthFirst, Some(only))
        }
        None if others.iter().all(|search| phases.generates(search) && !phases.shows(search))
            && !phases.solving().any(|id| checks_cells(outline, id)) =>
        {
            let is_hidden = flaws::hiding_calls(outline, None).is_some();
            (if is_hidden { SearchOrder::Unclear } else { SearchOrder::NoSearch }, None)
        }
        None => (SearchOrder::Unclear, others.first().copied()),
    };
    let place = search.map(|search| outline.place(search.span.start));
    SearchShape { order, explicit_nodes: nodes::are_explicit(outline, &reached), place }
}

fn decide<'a>(
    solvers: &[&'a Search],
    phases: &Phases,
    states: &States,
) -> Option<(SearchOrder, Option<&'a Search>)> {
    let best = |wanted: &dyn Fn(&Search) -> bool| {
        let candidates = solvers.iter().copied().filter(|search| wanted(search));
        candidates.max_by_key(|search| (phases.shows(search), search.is_plain))
    };
    let deep = best(&|search| search.order == SearchOrder::DepthFirst);
    // A queue of cells whose values are forced is no search; a queue of boards is.
    let broad = best(&|search| {
        search.order == SearchOrder::BreadthFirst && states.are_copied_in(&search.span)
    });
    let (order, search) = match (deep, broad) {
        (Some(deep), None) => (SearchOrder::DepthFirst, deep),
        (None, Some(broad)) => (SearchOrder::BreadthFirst, broad),
        (Some(deep), Some(broad)) => match (phases.shows(deep), phases.shows(broad)) {
            _ if deep.is_plain
                && (deep.span.contains(&broad.span.start) || states.shares_board(broad)) =>
            {
                (SearchOrder::DepthFirst, deep)
            }
            (true, false) => (SearchOrder::DepthFirst, deep),
            (false, true) if !deep.is_plain => (SearchOrder::BreadthFirst, broad),
            _ => (SearchOrder::Unclear, broad),
        },
        _ => (SearchOrder::Unclear, *solvers.first()?),
    };
    Some((order, Some(search)))
}

/// The searches that the marked functions drive by repetition. `None` if there is too much to look through.
/// With `trusts_names`, a student's own `pop` or `parent` is taken to be what it is called.
pub(super) fn in_loops(
    outline: &Outline,
    marked: &[bool],
    trusts_names: bool,
) -> Option<Vec<Search>> {
    let mut found: Vec<Search> = Vec::new();
    let states = LazyCell::new(|| States::new(outline));
    round::each(outline, marked, trusts_names, |round| {
        let in_place = in_place::order(round);
        // On one shared board, a list that is filled and read in order holds a cell's candidates.
        let is_frontier = |(order, _): &(SearchOrder, bool)| {
            *order == SearchOrder::DepthFirst
                || in_place.is_none()
                || states.are_copied_in(&round.span)
        };
        let forms = [worklist::order(round).filter(is_frontier), level::order(round), in_place];
        let best = forms.into_iter().flatten().rev().max_by_key(|(_, is_plain)| *is_plain);
        // Inner loops come first, and a loop that merely holds a search is not another.
        let inner =
            found.last().filter(|inner| inner.is_plain && round.span.contains(&inner.span.start));
        let best = best.filter(|(order, _)| inner.is_none_or(|inner| inner.order != *order));
        let (function, span) = (round.function, round.span.clone());
        found.extend(best.map(|(order, is_plain)| Search { order, function, span, is_plain }));
    })?;
    Some(found)
}

fn by_recursion(outline: &Outline, reached: &[bool], states: &States) -> Vec<Search> {
    let flow = Flow::new(outline);
    let input = Effect::of_uses(outline, |mention| reads_input(outline, mention));
    let places = Effect::of_uses(outline, |mention| {
        mention.writes_element() || grows(mention) || is_in(mention.term.last(), "set insert")
    });
    let search = |cycle: &Cycle| {
        let sites = || cycle.sites.iter().map(|site| &outline.uses[*site]);
        let looped = sites().find(|site| outline.is_in_loop(site));
        let function = outline.function_of(looped.or_else(|| sites().next())?);
        let span = outline.span_of(function).clone();
        let (advances, stops) =
            (places.by(function) || states.are_copied_in(&span), flow.stops_early(cycle));
        // Freeing or printing a tree, sorting, and asking again for input are recursive too.
        let is_search = match looped {
            Some(_) => advances || stops,
            None => {
                let branches = flow.branching(cycle) != Branching::Never;
                branches && advances && stops && !input.by(function)
            }
        };
        let order = SearchOrder::DepthFirst;
        is_search.then_some(Search { order, function, span, is_plain: advances })
    };
    cycles::find(outline, reached, Certainty::Possible).iter().filter_map(search).collect()
}

/// Whether a function compares cells with values, or looks them up in a table, as a solver of some form unknown here would have to.
fn checks_cells(outline: &Outline, function: FunctionId) -> bool {
    let compares = |operation: &Operation| {
        let on_cell = operation.left.has_step(ELEMENT) || operation.right.has_step(ELEMENT);
        operation.operator.ends_with("in")
            || (operation.is_equality() && on_cell && joins_values(outline, operation))
    };
    outline.body(function).any(|mention| {
        let here = outline.operations_in(&(mention.span.start..mention.span.start + 1));
        let is_looked_up = pattern!(r"^[\w.>-]+\[[\w.>-]+\[.*\]\[.*\]\]$");
        here.iter().any(compares)
            || is_looked_up.is_match(&outline.excerpt(&mention.term.span).replace(' ', ""))
            || (mention.is_tested && is_in(mention.term.last(), "contains includes has count"))
    })
}
