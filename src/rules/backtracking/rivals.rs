//! Finds the loops that may do the searching in a recursion's place.

use super::call::{MAX_READ, holder};
use super::roles::Recursion;
use crate::rules::effects::{Effect, reads_input};
use crate::rules::search;
use crate::syntax::facts::{RegionKind, Span, Use};
use crate::syntax::{Outline, is_in};
use crate::text::pattern;

/// So many loops inside one another can only be trying a value for each of several unknowns.
const SEARCHING_NEST: usize = 6;

/// Where the marked functions search without recursion. `None` if there is too much to look through.
pub fn iterative_searches(outline: &Outline, marked: &[bool]) -> Option<Vec<usize>> {
    // A product of two or three ranges only lists the cells of a grid.
    let is_long_product = |call: &str| pattern!(r"repeat\s*=\s*[^\s23]").is_match(call);
    let enumerates = |mention: &&Use| {
        let name = outline.full_path(&mention.term).last().copied().unwrap_or_default();
        let is_library = is_in(name, "permutations next_permutation prev_permutation")
            || (name == "product" && is_long_product(outline.excerpt(&mention.span)));
        mention.is_call() && is_library && !outline.is_own(mention)
    };
    let is_deep =
        |mention: &&Use| outline.loops_around(mention.term.region).count() >= SEARCHING_NEST;
    let uses = outline.uses_by(marked);
    let found = uses.clone().filter(enumerates).chain(uses.filter(is_deep).take(1));
    let loops = search::in_loops(outline, marked, false)?;
    let plain = loops.iter().filter(|search| search.is_plain).map(|search| search.span.start);
    Some(found.map(|mention| mention.span.start).chain(plain).collect())
}

/// The calls from the marked functions that lead to a recursion.
fn entrances<'a>(outline: &'a Outline, marked: &[bool], recursion: &Recursion) -> Vec<&'a Use> {
    let leads = outline.reaching(recursion.cycle.functions.iter().copied());
    let edges = (0..marked.len()).filter(|id| marked[*id]).flat_map(|id| &outline.edges[id]);
    let edges = edges.filter(|edge| edge.is_likely() && leads[edge.callee]);
    edges.map(|edge| &outline.uses[edge.site]).take(MAX_READ).collect()
}

/// A loop that runs the recursion again and again, and not once for each input.
pub fn repeating(outline: &Outline, marked: &[bool], recursion: &Recursion) -> Option<usize> {
    let input = Effect::of_uses(outline, |mention| {
        reads_input(outline, mention) && !outline.is_own(mention)
    });
    let calls = entrances(outline, marked, recursion);
    let loops = calls.iter().flat_map(|call| outline.loops_around(call.term.region));
    loops
        .map(|id| &outline.regions[id].span)
        .find(|span| !input.within(span))
        .map(|span| span.start)
}

/// A loop that goes through what a finished recursion has listed, and stops at the one that it wants.
pub fn sifting(outline: &Outline, marked: &[bool], recursion: &Recursion) -> Option<usize> {
    if recursion.stops || recursion.is_lazy() {
        return None;
    }
    let sifts = |call: &Use| {
        let is_result = |mention: &Use| {
            let is_given =
                call.arguments().into_iter().flatten().take(16).any(|argument| {
                    argument.is_storage() && holder(argument) == holder(&mention.term)
                });
            let value = outline.initial_value(&mention.term);
            is_given || value.is_some_and(|value| value.span.contains(&call.span.start))
        };
        let reads_result = |span: &Span| {
            span.contains(&call.span.start)
                || outline.uses_in(span).iter().take(MAX_READ).any(is_result)
        };
        let function = outline.function_of(call);
        let later =
            outline.uses_in(&(call.span.end..outline.span_of(function).end)).iter().take(MAX_READ);
        let outermost = later.filter_map(|mention| {
            Some((
                mention,
                outline
                    .loops_around(mention.term.region)
                    .find(|id| !outline.enclosing(call.term.region).any(|around| around == *id))?,
            ))
        });
        outermost.map(|(mention, id)| (mention, &outline.regions[id])).find_map(
            |(mention, region)| {
                let ends_early = match &region.kind {
                    RegionKind::Callback { passed_to, .. } => {
                        is_in(passed_to, "find find_if find_map")
                    }
                    _ => {
                        mention.is_tested
                            && outline.jumps_in(&region.span).iter().any(|jump| {
                                !outline.source(&(jump.start..jump.end)).starts_with("continue")
                            })
                    }
                };
                let span = region.source().map_or(&region.span, |source| &source.span);
                (ends_early && reads_result(span)).then_some(region.span.start)
            },
        )
    };
    entrances(outline, marked, recursion).into_iter().take(16).find_map(sifts)
}
