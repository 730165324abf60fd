//! Tells a recursive search from a recursive helper.
//!
//! Branching alone is not enough, since a merge sort branches too, and so does a function that lists permutations
//! for a loop to try. A search also judges its candidates, or stops when one of its calls succeeds.

use std::collections::HashSet;

use super::branching::{Branching, Flow};
use super::cycles::{self, Cycle};
use super::effects::{Effect, grows, is_number, joins_values, prints, reads_input};
use crate::syntax::facts::{
    Certainty, FunctionId, Operation, Region, RegionKind, Storage, Term, Use,
};
use crate::syntax::{Outline, contains_any, is_in, reachable, words};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It never branches.
    Linear,
    /// It branches, but shows no sign of searching.
    Helper,
    Unsure,
    Search,
}

/// The evidence by which cycles are told apart.
pub struct RoleEvidence<'a> {
    outline: &'a Outline,
    flow: Flow<'a>,
    compares_sum: Effect<'a>,
    /// Prints, or hands a candidate to a function that it was given.
    reports: Effect<'a>,
    /// Takes a remainder, as column arithmetic does.
    carries: Effect<'a>,
    multiplies: Effect<'a>,
    compares_to_zero: Effect<'a>,
    /// For each function, whether some loop that is not reading input runs it.
    in_loop: Vec<bool>,
    /// The same, for loops that may well run through every candidate.
    in_long_loop: Vec<bool>,
}

impl<'a> RoleEvidence<'a> {
    pub fn new(outline: &'a Outline, reached: &[bool]) -> Self {
        let operands = |wanted: &dyn Fn(&Operation) -> bool| -> Vec<&Term> {
            let operations = outline.operations.iter().filter(|operation| wanted(operation));
            operations.map(|operation| &operation.left).collect()
        };
        let effect = |wanted: &dyn Fn(&Operation) -> bool| {
            Effect::of_terms(outline, operands(wanted).into_iter())
        };
        let remainders = operands(&|operation| {
            operation.operator == "%" && outline.excerpt(&operation.right.span) != "2"
        });
        let divisions =
            outline.uses.iter().map(|mention| &mention.term).filter(|term| term.last() == "divmod");
        Self {
            outline,
            flow: Flow::new(outline),
            compares_sum: effect(&|operation| {
                operation.is_equality()
                    && (is_sum(outline, &operation.left) || is_sum(outline, &operation.right))
            }),
            reports: Effect::of_uses(outline, |mention| {
                prints(mention) || calls_back(outline, mention)
            }),
            carries: Effect::of_terms(outline, remainders.into_iter().chain(divisions)),
            multiplies: effect(&|operation| operation.operator == "*"),
            compares_to_zero: effect(&|operation| {
                operation.is_equality()
                    && is_number(outline, &operation.right)
                    && !contains_any(outline.excerpt(&operation.left.span), "len size")
            }),
            in_loop: run_by_loops(outline, reached, |_| true),
            in_long_loop: run_by_loops(outline, reached, |region| is_long(outline, region)),
        }
    }

    pub fn role(&self, cycle: &Cycle) -> Role {
        let function = cycle.functions[0];
        let (compares, reports) = (self.compares_sum.by(function), self.reports.by(function));
        let judges = compares || reports;
        let computes = self.carries.by(function)
            || (self.multiplies.by(function) && self.compares_to_zero.by(function));
        let stops = self.flow.stops_early(cycle);
        let is_lazy = cycle.functions.iter().any(|id| self.outline.functions[*id].yields);
        let is_repeated = self.in_loop[function];
        let signs = [compares, reports, computes, stops].into_iter().filter(|sign| *sign).count();
        match self.flow.branching(cycle) {
            Branching::Never if is_lazy || self.may_repeat_unseen(cycle) => Role::Unsure,
            Branching::Never => Role::Linear,
            Branching::BySeveralCalls if signs > 1 && !is_repeated => Role::Search,
            Branching::BySeveralCalls if signs > 0 || is_lazy => Role::Unsure,
            Branching::BySeveralCalls => Role::Helper,
            Branching::ByLoop if self.in_long_loop[function] && signs > 0 => Role::Unsure,
            Branching::ByLoop
                if judges || (computes && (stops || is_lazy)) || (stops && !is_repeated) =>
            {
                Role::Search
            }
            Branching::ByLoop => {
                match (self.collects(cycle), computes || self.consults_helper(cycle)) {
                    _ if is_lazy || stops => Role::Unsure,
                    (true, false) => Role::Helper,
                    (false, true) if !is_repeated => Role::Search,
                    _ => Role::Unsure,
                }
            }
        }
    }

    fn body<'c>(&'c self, cycle: &'c Cycle) -> impl Iterator<Item = &'c Use> {
        cycle.functions.iter().flat_map(|function| self.outline.body(*function))
    }

    /// Whether it is passed by name to something that may call it often, or has a loop made of `goto`.
    fn may_repeat_unseen(&self, cycle: &Cycle) -> bool {
        let jumps = |function: &FunctionId| {
            self.outline.source(self.outline.span_of(*function)).contains("goto ")
        };
        cycle.sites.iter().any(|site| !self.outline.uses[*site].is_call())
            || cycle.functions.iter().any(jumps)
    }

    /// Whether it piles up results, rather than adding a choice and taking it back.
    fn collects(&self, cycle: &Cycle) -> bool {
        let outline = self.outline;
        let shrinks =
            |mention: &&Use| contains_any(mention.term.last(), "pop remove erase delete discard");
        let shrunk: HashSet<&str> =
            self.body(cycle).filter(shrinks).map(|mention| mention.term.root()).collect();
        let piles = |mention: &Use| {
            (grows(mention) && !shrunk.contains(mention.term.root()))
                || is_in(mention.term.last(), "flatMap flat_map memcpy")
        };
        let in_list = |site: &usize| {
            outline
                .loops_around(outline.uses[*site].term.region)
                .any(|id| outline.source(&outline.regions[id].span).starts_with('['))
        };
        self.body(cycle).any(piles) || cycle.sites.iter().any(in_list)
    }

    /// Whether it asks another function of the submission before going on, as in `if is_safe(..)`.
    fn consults_helper(&self, cycle: &Cycle) -> bool {
        self.body(cycle).any(|mention| mention.is_tested && self.outline.is_own(mention))
    }
}

/// Whether a term is a sum of two unknowns, or a variable that starts as one.
fn is_sum(outline: &Outline, term: &Term) -> bool {
    [term].into_iter().chain(outline.initial_value(term)).any(|term| {
        let spans_term = |inner: &&Operation| {
            inner.span().end <= term.span.end && inner.span().len() + 2 >= term.span.len()
        };
        let leading = outline.operations_in(&term.span).iter().take(4);
        let adds = |inner: &Operation| {
            inner.operator == "+"
                && inner.span().end <= term.span.end
                && joins_values(outline, inner)
        };
        // The middle of a range is a sum too, but a halved one.
        let halves = outline.excerpt(&term.span).contains("/ 2")
            || outline.excerpt(&term.span).contains("/2");
        leading.clone().find(spans_term).is_some_and(|whole| is_in(whole.operator, "+ -"))
            && leading.clone().any(adds)
            && !halves
    })
}

/// Whether a call runs a function that was passed in, such as a test or a visitor.
fn calls_back(outline: &Outline, mention: &Use) -> bool {
    let is_given = |(id, rest): (usize, &[String])| {
        let is_invoked = rest.iter().all(|step| is_in(step, "[] test apply accept"));
        is_invoked && matches!(outline.variables[id].storage, Storage::Parameter | Storage::Field)
    };
    mention.is_call()
        && !outline.is_own(mention)
        && outline.variable_of(&mention.term).is_some_and(is_given)
}

/// Whether a loop is neither over a collection nor over the ten digits.
fn is_long(outline: &Outline, region: &Region) -> bool {
    let header = outline.header(region);
    let is_over_digits = words(header).take(12).any(|word| is_in(word, "9 10"));
    contains_any(header, "** pow factorial")
        || (matches!(region.kind, RegionKind::Loop { source: None }) && !is_over_digits)
}

/// For each function, whether a loop that `counts`, outside every cycle, leads to it.
fn run_by_loops(
    outline: &Outline,
    reached: &[bool],
    counts: impl Fn(&Region) -> bool,
) -> Vec<bool> {
    let input = Effect::of_uses(outline, |mention| reads_input(outline, mention));
    let mut outside = reached.to_vec();
    for cycle in cycles::find(outline, reached, Certainty::Possible) {
        cycle.functions.iter().for_each(|function| outside[*function] = false);
    }
    let edges = (0..outside.len()).filter(|id| outside[*id]).flat_map(|id| &outline.edges[id]);
    let repeated = edges.filter(|edge| {
        outline
            .loops_around(outline.uses[edge.site].term.region)
            .map(|id| &outline.regions[id])
            .any(|region| counts(region) && !input.within(&region.span))
    });
    reachable(reached.len(), repeated.map(|edge| edge.callee), |function| {
        outline.edges[function].iter().filter(|edge| edge.is_likely()).map(|edge| edge.callee)
    })
}
