//! Finds the loops that may do the searching in a recursion's place.

use super::call::{MAX_READ, holder};
use super::roles::Recursion;
use crate::rules::effects::{Effect, reads_input};
use crate::rules::search;
use crate::syntax::facts::{Region, RegionKind, SELF, Span, Storage, Use};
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
                let picks = match &region.kind {
                    RegionKind::Callback { passed_to, .. } => {
                        is_in(passed_to, "find find_if find_map")
                    }
                    _ => mention.is_tested && ends_early(outline, region),
                };
                let span = region.source().map_or(&region.span, |source| &source.span);
                (picks && reads_result(span)).then_some(region.span.start)
            },
        )
    };
    entrances(outline, marked, recursion).into_iter().take(16).find_map(sifts)
}

/// A loop that counts through every string of digits or bits until one will do, and never runs the recursion.
pub fn counting(outline: &Outline, marked: &[bool], recursion: &Recursion) -> Option<usize> {
    let calls = entrances(outline, marked, recursion);
    let is_power = |text: &str| {
        pattern!(r"\b(2|10)\s*\*\*|pow\((2|10)\b|\b1\w*\s*<<\s*\w|\b10{5}").is_match(text)
    };
    let counts = |region: &&Region| {
        let header = outline.header(region).split(';').take(2).map(str::len).sum::<usize>() + 1;
        let header = region.span.start..region.span.start + header;
        let bounds = outline
            .uses_in(&header)
            .iter()
            .filter_map(|mention| outline.initial_value(&mention.term));
        let mut spans = bounds.map(|value| &value.span).chain([&header]);
        spans.any(|span| is_power(outline.excerpt(span)))
            && outline.source(&region.span).starts_with("for")
            && ends_early(outline, region)
            && !calls.iter().any(|call| region.span.contains(&call.span.start))
    };
    let loops = outline.regions.iter().filter(|region| marked[region.function] && region.repeats());
    loops.take(MAX_READ).find(counts).map(|region| region.span.start)
}

/// Where a program reads its input, if none of that can reach the recursion.
pub fn unseen_input(outline: &Outline, marked: &[bool], recursion: &Recursion) -> Option<usize> {
    let serving = outline.reach(recursion.cycle.functions.iter().copied());
    let is_open = |mention: &Use| {
        let is_outer = outline.variable_of(&mention.term).is_some_and(|(id, _)| {
            let variable = &outline.variables[id];
            variable.storage == Storage::Field
                || !serving[outline.regions[variable.region].function]
        });
        is_outer || mention.term.root() == SELF || reads_input(outline, mention)
    };
    let is_given_nothing = |call: &&Use| {
        let is_direct = outline.edges_at(call).any(|edge| serving[edge.callee]);
        !is_direct
            || outline.uses_in(&call.span).iter().take(MAX_READ).all(|mention| {
                mention.is_call()
                    && outline.variable_of(&mention.term).is_none()
                    && (std::ptr::eq(mention, *call) || !outline.is_own(mention))
                    && !reads_input(outline, mention)
            })
    };
    let is_closed = entrances(outline, marked, recursion).iter().all(is_given_nothing)
        && !outline.uses_by(&serving).any(is_open);
    let mut reads = outline
        .uses_by(marked)
        .filter(|mention| reads_input(outline, mention) && !outline.is_own(mention));
    reads.next().filter(|_| is_closed).map(|mention| mention.span.start)
}

fn ends_early(outline: &Outline, region: &Region) -> bool {
    let mut jumps = outline.jumps_in(&region.span).iter().take(MAX_READ);
    jumps.any(|jump| !outline.source(&(jump.start..jump.end)).starts_with("continue"))
}
