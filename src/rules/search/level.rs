//! Recognises a search that replaces all states of one depth by all of the next.

use std::collections::{HashMap, HashSet};

use super::SearchOrder;
use super::round::Round;
use crate::rules::effects::grows;
use crate::syntax::facts::{RegionKind, Span, Term};
use crate::syntax::{is_in, words};

/// The order, and whether the form is plainly a search.
pub fn order(round: &Round) -> Option<(SearchOrder, bool)> {
    let outline = round.outline;
    // For each collection, those that are walked in order to fill it.
    let mut filled_from: HashMap<&str, HashSet<&str>> = HashMap::new();
    for step in round.steps.iter().filter(|step| round.span.contains(&step.mention.span.start)) {
        let mention = step.mention;
        if grows(mention)
            || mention.term.last() == "insert"
            || mention.write().is_some_and(|(operator, _)| operator == "+=")
        {
            let inner =
                outline.loops_around(mention.term.region).take_while(|id| *id > round.region);
            let is_bulk = mention.write().is_some()
                || is_in(mention.term.last(), "extend addAll insert")
                || outline.excerpt(&mention.span).contains("(...");
            // One new entry for each old one is a copy, not a level.
            if !is_bulk && inner.clone().count() < 2 {
                continue;
            }
            let walked = inner.take(4).flat_map(|id| {
                let region = &outline.regions[id];
                match region.source() {
                    Some(source) => vec![source.root()],
                    None => words(outline.header(region)).collect(),
                }
            });
            filled_from.entry(mention.term.root()).or_default().extend(walked);
        }
    }
    let follows = |level: &str, next: &Term| {
        let start = outline.initial_value(next);
        let is_filled = |name: &str| {
            name != level && filled_from.get(name).is_some_and(|walked| walked.contains(level))
        };
        let is_expanded = |value: &Term| {
            round.span.contains(&value.span.start) && expands(round, level, &value.span)
        };
        words(outline.excerpt(&next.span)).take(4).any(is_filled)
            || [next].into_iter().chain(start).any(is_expanded)
    };
    let is_recursion = matches!(outline.regions[round.region].kind, RegionKind::Function);
    let mut once = round.steps.iter().filter(|step| !step.is_repeated).map(|step| step.mention);
    let descends = once.any(|mention| {
        if let Some((_, Some(value))) = mention.write() {
            return mention.term.path.len() == 1 && follows(mention.term.root(), value);
        }
        let arguments = mention.arguments().unwrap_or_default();
        if mention.term.last() == "swap" {
            let operands = mention.term.receiver().into_iter().chain(arguments.iter().cloned());
            let pair: Vec<Term> = operands.rev().take(2).collect();
            let [one, other] = &pair[..] else { return false };
            return follows(one.root(), other) || follows(other.root(), one);
        }
        let mut given = outline.functions[round.function].parameters.iter().zip(arguments);
        is_recursion
            && outline.edges_at(mention).any(|edge| edge.callee == round.function)
            && given
                .any(|(parameter, argument)| follows(&outline.variables[*parameter].name, argument))
    });
    descends.then_some((SearchOrder::BreadthFirst, true))
}

/// Whether an expression makes several states from each one in `level`.
fn expands(round: &Round, level: &str, value: &Span) -> bool {
    let outline = round.outline;
    outline.uses_in(value).iter().take(64).any(|mention| {
        let flattens =
            mention.term.root() == level && is_in(mention.term.last(), "flatMap flat_map");
        let loops: Vec<_> = outline
            .loops_around(mention.term.region)
            .take_while(|id| value.contains(&outline.regions[*id].span.start))
            .collect();
        let walks_level =
            |id: &usize| outline.regions[*id].source().is_some_and(|source| source.path == [level]);
        flattens
            || (loops.len() > 1 && loops.last().is_some_and(walks_level) && is_flat(round, &loops))
    })
}

/// The clauses of one comprehension share its span, unlike those of a table's rows and columns.
fn is_flat(round: &Round, loops: &[usize]) -> bool {
    matches!(loops, [.., inner, outer] if round.outline.regions[*inner].span == round.outline.regions[*outer].span)
}
