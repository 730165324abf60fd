//! The `no-wasted-search` rule: a search passes over choices that are taken, and stops at its first solution.
//!
//! Source can raise a suspicion of either fault but cannot prove it, so this rule never deducts by itself.

use std::collections::HashSet;

use super::call::{Call, Changes, MAX_READ, SHARED, holder, in_header};
use super::roles::{Recursion, Role};
use crate::reason::Reason;
use crate::rules::effects::Effect;
use crate::rules::{Evidence, Finding};
use crate::syntax::facts::{
    ELEMENT, FunctionId, Operation, Region, RegionKind, SELF, Span, Storage, Term, Use,
};
use crate::syntax::{Outline, is_in};
use crate::text::pattern;

/// Library names by which code asks whether a value is among others.
const MEMBERSHIP: &str = "set Set HashSet BTreeSet TreeSet distinct dedup unique contains containsValue includes has \
    count indexOf find strchr memchr any some all every insert add";
/// Library functions that do not return.
const EXITS: &str =
    "exit _exit _Exit quick_exit quit halt abort longjmp panic panic_any resume_unwind";

pub fn check(outline: &Outline, starts: &[FunctionId]) -> Finding {
    let changes = Changes::new(outline);
    let reached = outline.reach(starts.iter().copied());
    // Whether there is a search at all is a question for `backtracking`.
    let mut searches = super::recursions(&changes, &reached).unwrap_or_default();
    searches.retain(|recursion| recursion.role >= Role::Tries);
    let Some(first) = searches.first() else { return Finding::Kept };
    let (name, at) = (first.cycle.name(outline), first.cycle.at(outline));
    let compares = comparisons(outline);
    let (reason, message, start) = if searches
        .iter()
        .all(|search| tries_everything(&changes, &compares, search))
    {
        let message = format!(
            "`{name}` seems to go deeper with every value, taken or not. A person will check: does it try a value that an earlier choice holds?"
        );
        let tried = first.calls.iter().find_map(|call| call.loops.first());
        (Reason::UncheckedChoice, message, tried.map(|region| region.span.start))
    } else if searches.iter().all(|search| never_stops(&changes, search)) {
        let message = format!(
            "Nothing seems to end `{name}` when it finds a solution. A person will check: does it go on searching after the first?"
        );
        (Reason::UnstoppedSearch, message, None)
    } else {
        return Finding::Kept;
    };
    Finding::Doubtful(Evidence::new(outline, reason, message, start.into_iter().chain([at])))
}

/// Code that may be asking whether two choices are the same.
fn comparisons(outline: &Outline) -> Effect<'_> {
    let compares = |operation: &&Operation| {
        let is_read = |term: &Term| outline.variable_of(term).is_some();
        operation.operator.ends_with("in")
            || (operation.is_equality() && is_read(&operation.left) && is_read(&operation.right))
    };
    let asks = |mention: &&Use| {
        let is_mark = mention.term.last() == ELEMENT && mention.write().is_some();
        let is_mask = mention.write().is_some_and(|(operator, _)| is_in(operator, "|= ^="));
        is_mark
            || is_mask
            || (is_in(mention.term.last(), MEMBERSHIP)
                && mention.is_call()
                && !outline.is_own(mention))
    };
    let operands = outline.operations.iter().filter(compares).map(|operation| &operation.left);
    Effect::of_terms(
        outline,
        operands.chain(outline.uses.iter().filter(asks).map(|mention| &mention.term)),
    )
}

/// Whether every loop of a search runs over the same values at each depth, and tests none before it goes deeper.
fn tries_everything(changes: &Changes, compares: &Effect, search: &Recursion) -> bool {
    let outline = changes.outline;
    let mut varying: HashSet<&str> = HashSet::from([SELF]);
    let reached = outline.reach(search.cycle.functions.iter().copied());
    for function in (0..reached.len()).filter(|id| reached[*id]).take(MAX_READ) {
        let is_stored = |(name, by): &(&str, &Use)| {
            let local = search.calls[0].local(&by.term);
            by.is_call() || local.is_none_or(|local| local.name != *name || by.term.path.len() > 1)
        };
        varying.extend(
            changes
                .within(outline.span_of(function))
                .into_iter()
                .filter(is_stored)
                .map(|(name, _)| name),
        );
    }
    for call in &search.calls {
        let is_relayed = search.cycle.functions.len() > 1;
        let parameters = outline.functions[call.function]
            .parameters
            .iter()
            .map(|id| outline.variables[*id].name.as_str());
        let kept: Vec<&str> = call
            .arguments()
            .filter_map(|(argument, parameter)| {
                parameter.filter(|name| !is_relayed && argument.path == [*name])
            })
            .collect();
        varying.extend(parameters.filter(|name| !kept.contains(name)));
    }
    let mut looped = search.calls.iter().filter(|call| !call.loops.is_empty()).peekable();
    looped.peek().is_some()
        && looped.all(|call| {
            call.loops.iter().all(|region| is_fixed(call, region, &varying))
                && !is_guarded(call, compares)
        })
}

/// Whether a loop's values owe nothing to the choices made so far.
fn is_fixed(call: &Call, region: &Region, varying: &HashSet<&str>) -> bool {
    let outline = call.outline;
    let bounds: Vec<Span> = match (&region.kind, region.source()) {
        (RegionKind::Callback { .. }, Some(source)) => {
            vec![Span { start: source.span.start, end: region.span.start }]
        }
        (_, Some(source)) => vec![source.span.clone()],
        _ => {
            let counts = pattern!(r"^(?:for\s*\([^;=]*=([^;]*);|while)[^<>;]*[<>]=?([^;&:{]*)");
            let Some(found) = counts.captures(outline.header(region)) else { return false };
            // A `while` starts wherever its counter was left.
            let parts = [found.get(1).or(found.get(0)), found.get(2)].into_iter().flatten();
            parts
                .map(|part| region.span.start + part.start()..region.span.start + part.end())
                .collect()
        }
    };
    bounds.iter().flat_map(|span| call.inputs(span)).all(|input| {
        let is_unseen = input.term.path.len() > 1
            && input.is_call()
            && input.arguments().is_some_and(|given| !given.is_empty())
            && outline.variable_of(&input.term).is_some()
            && input.span.end < region.span.end;
        let is_given = input.is_call()
            && input.term.path.len() == 1
            && outline.variable_of(&input.term).is_some();
        let is_filled = call.local(&input.term).is_some_and(|local| local.value.is_none());
        !varying.contains(holder(&input.term))
            && !outline.is_own(input)
            && !is_unseen
            && !is_given
            && !is_filled
    })
}

/// Whether anything that may concern a taken value is tested before the search goes deeper.
fn is_guarded(call: &Call, compares: &Effect) -> bool {
    let outline = call.outline;
    let start = call.loops.last().map_or(0, |region| region.span.start);
    let is_column_sum = |mention: &Use| {
        outline.operations_in(&(start..mention.span.end)).iter().take(MAX_READ).any(|operation| {
            operation.operator == "%"
                && outline.source(&operation.right.span) == "10"
                && operation.left.span.contains(&mention.span.start)
        })
    };
    let guards = |mention: &Use| {
        let is_about_choice = call.has_choice(&mention.span) && !is_column_sum(mention);
        let is_header = call.loops.iter().any(|region| in_header(outline, region, mention));
        let may_throw = outline
            .enclosing(mention.term.region)
            .any(|id| matches!(outline.regions[id].kind, RegionKind::Try));
        if outline.is_own(mention) {
            (mention.is_tested && is_about_choice)
                || compares.within(&mention.span) && (mention.is_tested || may_throw)
        } else {
            (mention.is_tested || may_throw) && !is_header && is_about_choice
        }
    };
    // The choice may be handed over as it is, for the callee to test first.
    let is_handed = call.arguments().any(|(argument, parameter)| {
        argument.path.len() == 1
            && call.choices.contains(argument.root())
            && parameter.is_none_or(|parameter| !call.depends_on(&argument.span, parameter))
    });
    let is_relayed = outline.edges_at(call.site).any(|edge| edge.callee != call.function);
    is_handed || is_relayed || call.lead_up().any(guards)
}

/// Whether a search records its solutions, and neither it nor its helpers ever look at the record.
fn never_stops(changes: &Changes, search: &Recursion) -> bool {
    let outline = changes.outline;
    let is_in_callback = |call: &Call| {
        call.loops.iter().any(|region| matches!(&region.kind, RegionKind::Callback { passed_to, .. } if !is_in(passed_to, "forEach for_each")))
    };
    let is_propagated =
        |call: &Call| outline.source(&(call.site.span.end..call.site.span.end + 1)) == "?";
    // A `return` in the body of a `forEach` ends one pass, so only a flag that it sets can end the rest.
    let cannot_leave = |call: &Call| {
        call.loops.first().is_some_and(|region| {
            let sets_flag = |mention: &Use| {
                mention.write().is_some()
                    && !mention.writes_element()
                    && mention.span.end >= call.site.span.end
            };
            matches!(region.kind, RegionKind::Callback { .. })
                && !outline.uses_in(&region.span).iter().take(MAX_READ).any(sets_flag)
        })
    };
    if (search.stops && !search.calls.iter().all(cannot_leave))
        || search.is_lazy()
        || search.calls.iter().any(|call| is_in_callback(call) || is_propagated(call))
    {
        return false;
    }
    let reached = outline.reach(search.cycle.functions.iter().copied());
    let throws = outline.jumps.iter().any(|jump| {
        let text = outline.source(&(jump.start..jump.end));
        reached[outline.regions[jump.region].function]
            && (text.starts_with("throw") || text.starts_with("raise"))
    });
    let may_leave = |mention: &Use| {
        let is_callback = outline
            .variable_of(&mention.term)
            .is_some_and(|(_, rest)| rest.iter().all(|step| is_in(step, "accept test apply run")));
        mention.is_call()
            && !outline.is_own(mention)
            && (is_callback || is_in(mention.term.last(), EXITS))
    };
    if throws || outline.uses_by(&reached).any(may_leave) {
        return false;
    }
    let is_site = |mention: &Use| {
        search.calls.iter().any(|call| call.site.span.contains(&mention.span.start))
    };
    let spans =
        search.cycle.functions.iter().take(MAX_READ).map(|function| outline.span_of(*function));
    let mut records: Vec<(&str, &Use)> = spans.flat_map(|span| changes.within(span)).collect();
    records.retain(|(_, by)| {
        !outline.is_in_loop(by) && !is_site(by) && search.calls[0].local(&by.term).is_none()
    });
    let is_looked_at = |(name, by): &(&str, &Use)| {
        let steps = &by.term.path[..by.term.path.len().saturating_sub(usize::from(by.is_call()))];
        let field = steps.iter().rfind(|step| *step != ELEMENT);
        // In `best.rows = rows`, the parameter is not the field.
        let names = |term: &Term, field: &str| {
            let variable = outline.variable_of(term).map(|(id, _)| outline.variables[id].storage);
            let is_local = matches!(variable, Some(Storage::Local | Storage::Parameter));
            term.path
                .iter()
                .skip(usize::from(is_local && field != by.term.root()))
                .any(|it| it == field)
        };
        *name == SHARED
            || outline.is_own(by)
            || outline.uses_by(&reached).any(|mention| {
                !by.span.contains(&mention.span.start)
                    && !is_site(mention)
                    && field.is_none_or(|field| names(&mention.term, field))
            })
    };
    !records.is_empty() && records.len() < 16 && !records.iter().any(is_looked_at)
}
