//! Gathers what one pass of a loop, or one call of a function that is run again and again, does.

use std::collections::HashSet;

use crate::syntax::facts::{FunctionId, FunctionKind, RegionId, RegionKind, SELF, Span, Term, Use};
use crate::syntax::{Outline, is_in};

/// The most uses that are looked at in all, since a helper is read once for each loop that calls it.
const MAX_WORK: usize = 200_000;

pub struct Round<'a> {
    pub outline: &'a Outline,
    pub function: FunctionId,
    pub region: RegionId,
    pub span: Span,
    /// Its own uses, then those of the functions that it calls directly.
    pub steps: Vec<Step<'a>>,
    /// Whether the names that the student chose count as evidence.
    pub trusts_names: bool,
}

pub struct Step<'a> {
    pub mention: &'a Use,
    /// The call through which it is reached, with the function called.
    via: Option<(&'a Use, FunctionId)>,
    /// Whether a loop inside the round repeats it.
    pub is_repeated: bool,
}

impl Step<'_> {
    /// Whether it belongs to the round itself, rather than to a loop of some helper's own.
    pub fn is_near(&self) -> bool {
        self.via.is_none() || !self.is_repeated
    }

    /// The call through which it is reached.
    pub fn call(&self) -> Option<&Use> {
        self.via.map(|(call, _)| call)
    }
}

impl Round<'_> {
    /// Whether a loop inside the round repeats a use of its own. Regions are numbered as they open.
    pub fn repeats(&self, mention: &Use) -> bool {
        self.outline.loops_around(mention.term.region).next().is_some_and(|id| id > self.region)
    }

    /// The round's own name for what a path in a step names: a helper's parameter is spelt as its argument.
    pub fn key(&self, step: &Step, path: &[String]) -> String {
        let argument = step.via.and_then(|(call, callee)| {
            let mut parameters = self.outline.functions[callee].parameters.iter().take(32);
            let position = parameters
                .position(|id| path.first() == Some(&self.outline.variables[*id].name))?;
            call.arguments()?.get(position)
        });
        let (front, rest) = match argument {
            Some(Term { path: front, .. }) => (&front[..], &path[1..]),
            None => (&[][..], path),
        };
        let names = front.iter().chain(rest).map(String::as_str);
        names.filter(|name| *name != SELF).collect::<Vec<_>>().join(".")
    }
}

/// Visits the rounds of the marked functions, inner ones first. `None` if that is too much work.
pub fn each<'a>(
    outline: &'a Outline,
    marked: &[bool],
    trusts_names: bool,
    mut visit: impl FnMut(&Round<'a>),
) -> Option<()> {
    let mut budget = MAX_WORK;
    let regions = outline.regions.iter().enumerate().rev();
    for (id, region) in regions.filter(|(_, region)| marked[region.function]) {
        let function = region.function;
        let is_own_loop = || {
            let mut again = outline.edges[function]
                .iter()
                .filter(|edge| edge.callee == function && edge.is_likely())
                .peekable();
            again.peek().is_some()
                && again.all(|edge| !outline.is_in_loop(&outline.uses[edge.site]))
        };
        // An iterator's method is run once for each item.
        let is_iterator = || {
            is_in(&outline.functions[function].name, "next __next__")
                && outline.functions[function].kind == FunctionKind::Implicit
        };
        if region.repeats()
            || (matches!(region.kind, RegionKind::Function) && (is_own_loop() || is_iterator()))
        {
            let span = region.span.clone();
            let mut round =
                Round { outline, function, region: id, span, steps: Vec::new(), trusts_names };
            round.steps = steps(&round, &mut budget)?;
            visit(&round);
        }
    }
    Some(())
}

fn steps<'a>(round: &Round<'a>, budget: &mut usize) -> Option<Vec<Step<'a>>> {
    let outline = round.outline;
    let own = outline.uses_in(&round.span);
    *budget = budget.checked_sub(own.len())?;
    let mut steps: Vec<Step> = own
        .iter()
        .map(|mention| Step { mention, via: None, is_repeated: round.repeats(mention) })
        .collect();
    let mut seen = HashSet::from([round.function]);
    for edge in outline.edges_in(round.function, &round.span).iter().filter(|edge| edge.is_likely())
    {
        let call = &outline.uses[edge.site];
        for mention in
            seen.insert(edge.callee).then(|| outline.body(edge.callee)).into_iter().flatten()
        {
            *budget = budget.checked_sub(1)?;
            let is_repeated = outline.is_in_loop(mention);
            steps.push(Step { mention, via: Some((call, edge.callee)), is_repeated });
        }
    }
    Some(steps)
}
