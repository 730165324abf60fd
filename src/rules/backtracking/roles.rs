//! Tells a recursive search from a recursive helper, by what each call is handed.
//!
//! Branching alone is not enough, since a merge sort branches too, and so does a function that prints a tree. A search
//! records a choice in a partial solution, and comes back to that solution to try another.

use super::call::{Call, Changes, MAX_READ, SHARED, holder};
use crate::rules::branching::{Branching, Flow};
use crate::rules::effects::grows;
use crate::syntax::cycles::Cycle;
use crate::syntax::facts::{Certainty, RegionKind, Use};
use crate::syntax::{Grammar, Outline};

/// The most recursive calls of one cycle that are weighed.
const MAX_CALLS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It never branches.
    Linear,
    /// It only combines the results for smaller numbers, or for the halves of its input.
    Divides,
    Unsure,
    /// It tries choices until one succeeds, but where it records them cannot be seen.
    Tries,
    Search,
}

/// A cycle, with what its calls do.
pub struct Recursion<'a> {
    outline: &'a Outline,
    pub cycle: Cycle,
    pub calls: Vec<Call<'a>>,
    /// Whether what one call finds can keep the next from being made.
    pub stops: bool,
    pub role: Role,
}

impl<'a> Recursion<'a> {
    pub fn new(changes: &Changes<'a>, flow: &Flow, cycle: Cycle) -> Self {
        let outline = changes.outline;
        let sites: Vec<&Use> =
            cycle.sites.iter().take(MAX_CALLS).map(|site| &outline.uses[*site]).collect();
        let calls = sites.iter().map(|site| Call::new(changes, site, &sites)).collect();
        let (stops, branching) = (flow.stops_early(&cycle), flow.branching(&cycle));
        let mut recursion = Self { outline, cycle, calls, stops, role: Role::Unsure };
        recursion.role = recursion.decide(branching);
        recursion
    }

    pub fn body(&self) -> impl Iterator<Item = &'a Use> + Clone {
        self.cycle.functions.iter().flat_map(|function| self.outline.body(*function))
    }

    pub fn is_lazy(&self) -> bool {
        self.cycle.functions.iter().any(|id| self.outline.functions[*id].yields)
    }

    fn decide(&self, branching: Branching) -> Role {
        let any = |holds: &dyn Fn(&Call<'a>) -> bool| self.calls.iter().any(holds);
        if branching == Branching::Never {
            return if self.is_lazy() || self.may_repeat_unseen() {
                Role::Unsure
            } else {
                Role::Linear
            };
        }
        let mut looped = self.calls.iter().filter(|call| !call.loops.is_empty()).peekable();
        if looped.peek().is_some() && looped.all(|call| self.is_last_pass(call)) {
            return Role::Unsure;
        }
        let mut states: Vec<&str> = self.calls.iter().flat_map(Call::states).collect();
        let pairs = self.calls.iter().zip(&self.calls[1..]);
        states.extend(pairs.filter_map(|(earlier, call)| call.takes_or_leaves(earlier)));
        // A way through a maze needs no undoing: a cell that led nowhere stays marked.
        let marks = self
            .calls
            .iter()
            .flat_map(Call::marked)
            .filter(|(_, by)| by.term.path.len() > 1 || by.is_call());
        states.extend(marks.map(|(name, _)| name).filter(|name| self.stops && self.consults(name)));
        let by_loop = branching == Branching::ByLoop;
        if any(&|call| call.descends() && call.loops.is_empty() != by_loop)
            && !self.builds_its_tree()
        {
            states.retain(|name| self.consults(name));
            return if states.is_empty() { Role::Unsure } else { Role::Search };
        }
        if !by_loop && !self.stops {
            let all = |holds: fn(&Call<'a>) -> bool| self.calls.iter().all(holds);
            if all(Call::halves) || all(Call::is_recurrence) {
                let is_plain =
                    states.is_empty() && !self.is_lazy() && self.cycle.functions.len() == 1;
                return if is_plain { Role::Divides } else { Role::Unsure };
            }
        }
        let tries = |call: &Call| {
            call.has_choice(&call.site.span)
                || call.lead_up().any(|step| {
                    (step.is_call() || (step.write().is_some() && step.term.path.len() > 1))
                        && call.has_choice(&step.span)
                })
        };
        let is_relayed = self.cycle.functions.len() > 1;
        match states.is_empty() {
            false => Role::Search,
            true if (self.stops || self.is_lazy() || is_relayed)
                && any(&tries)
                && !any(&Call::is_recurrence) =>
            {
                Role::Tries
            }
            true => Role::Unsure,
        }
    }

    /// Whether a variable decides where the recursion goes.
    fn consults(&self, name: &str) -> bool {
        let is_site = |mention: &Use| {
            self.calls.iter().any(|call| call.site.span.contains(&mention.span.start))
        };
        let mut tested =
            self.body().filter(|mention| mention.is_tested && !is_site(mention)).take(MAX_READ);
        tested.any(|mention| {
            name == SHARED || holder(&mention.term) == name || self.outline.is_own(mention)
        })
    }

    /// Whether it makes the children that it then visits.
    fn builds_its_tree(&self) -> bool {
        let outline = self.outline;
        let sources =
            self.calls.iter().flat_map(|call| &call.loops).filter_map(|region| region.source());
        let lists: Vec<&str> = sources
            .flat_map(|source| {
                source
                    .path
                    .iter()
                    .filter(|step| step.starts_with(char::is_alphabetic) || step.starts_with('_'))
                    .rev()
                    .take(2)
            })
            .map(String::as_str)
            .collect();
        let reached = outline.reach(self.cycle.functions.iter().copied());
        outline.uses_by(&reached).any(|mention| {
            let filled = match &mention.term.path[..] {
                [.., list, _] if grows(mention) => list,
                [_, .., list] if mention.write().is_some() => list,
                _ => return false,
            };
            lists.contains(&filled.as_str())
        })
    }

    /// Whether a `break` follows the call whatever it finds, so that its loop takes one choice only.
    fn is_last_pass(&self, call: &Call) -> bool {
        let outline = self.outline;
        let [only] = call.loops[..] else { return false };
        let around: Vec<usize> = outline.enclosing(call.site.term.region).collect();
        let in_switch = around.iter().any(|id| {
            let header = outline.header(&outline.regions[*id]);
            header.starts_with("case ") || header.starts_with("default")
        });
        let later = outline.jumps_in(&(call.site.span.end..only.span.end));
        !in_switch
            && later.first().is_some_and(|jump| {
                around.contains(&jump.region)
                    && outline.source(&(jump.start..jump.end)).starts_with("break")
            })
    }

    /// Whether something out of sight may repeat a call, or may ask it for one result after another.
    fn may_repeat_unseen(&self) -> bool {
        let outline = self.outline;
        let has_goto =
            |function: &usize| outline.source(outline.span_of(*function)).contains("goto ");
        let is_deferred = |call: &Call| {
            let mut around =
                outline.enclosing(call.site.term.region).map(|id| &outline.regions[id].kind);
            !call.site.is_call() || around.any(|kind| matches!(kind, RegionKind::Callback { .. }))
        };
        let is_iterated = |call: &Call| {
            let at = call.site.span.start;
            outline.body(call.function).take(MAX_READ).any(|mention| {
                let mut sources = outline
                    .loops_around(mention.term.region)
                    .filter_map(|id| outline.regions[id].source());
                sources.any(|source| source.span.contains(&at))
            })
        };
        // A method of an object whose type is unknown may be this one.
        let calls_namesake = |function: &usize| {
            outline.edges[*function].iter().any(|edge| {
                edge.certainty == Certainty::Remote
                    && self.cycle.functions.contains(&edge.callee)
                    && outline.is_in_loop(&outline.uses[edge.site])
            })
        };
        // Python's `a if condition else b` runs its parts out of their written order.
        let steers_another = |call: &Call| {
            outline.grammar == Grammar::Python && call.site.is_tested && self.calls.len() > 1
        };
        self.calls.iter().any(|call| is_deferred(call) || is_iterated(call) || steers_another(call))
            || self
                .cycle
                .functions
                .iter()
                .any(|function| has_goto(function) || calls_namesake(function))
    }
}
