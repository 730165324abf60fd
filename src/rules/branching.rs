//! Whether one call of a recursive function can make several more, and whether it heeds what they return.

use std::collections::{HashMap, HashSet};

use crate::syntax::cycles::Cycle;
use crate::syntax::facts::{Region, RegionId, RegionKind, Use};
use crate::syntax::{Outline, is_in};

/// Library functions that stop at the first callback that succeeds.
const SHORT_CIRCUITS: &str = "any all some every find findIndex find_map find_if position any_of all_of none_of \
    anyMatch allMatch noneMatch try_for_each";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Branching {
    /// Each call makes at most one more.
    Never,
    /// One recursive call can follow another.
    BySeveralCalls,
    /// A recursive call is repeated by a loop or an iterator.
    ByLoop,
}

pub struct Flow<'a> {
    outline: &'a Outline,
    /// The ends of the `return`s that stand directly in each region, in order.
    returns: HashMap<RegionId, Vec<usize>>,
    /// Where the last arm of each choice ends.
    choice_ends: HashMap<usize, usize>,
}

impl<'a> Flow<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let mut flow = Self { outline, returns: HashMap::new(), choice_ends: HashMap::new() };
        for jump in outline.jumps.iter().filter(|jump| jump.leaves_function) {
            flow.returns.entry(jump.region).or_default().push(jump.end);
        }
        for region in &outline.regions {
            if let RegionKind::Arm { choice } = region.kind {
                flow.choice_ends.insert(choice, region.span.end);
            }
        }
        flow
    }

    pub fn branching(&self, cycle: &Cycle) -> Branching {
        let sites = cycle.sites.iter().map(|site| &self.outline.uses[*site]);
        let starts: Vec<usize> = sites.clone().map(|site| site.span.start).collect();
        sites.map(|site| self.after(site, &starts)).max().unwrap_or(Branching::Never)
    }

    /// Follows control outwards from a recursive call until it must leave the function.
    fn after(&self, site: &Use, starts: &[usize]) -> Branching {
        let regions = &self.outline.regions;
        let around = self.outline.enclosing(site.term.region);
        let is_callback = |id: RegionId| matches!(regions[id].kind, RegionKind::Callback { .. });
        // A `return` in a callback leaves only that, and one under `try` may be cut short by a throw.
        let outermost_shield = around
            .clone()
            .filter(|id| is_callback(*id) || matches!(regions[*id].kind, RegionKind::Try))
            .last();
        let (mut at, mut found) = (site.span.end, Branching::Never);
        // One call may be an argument of another.
        let inner = starts.get(starts.partition_point(|start| *start <= site.span.start));
        if inner.is_some_and(|start| *start < at) {
            found = Branching::BySeveralCalls;
        }
        for id in around {
            let region = &regions[id];
            let returns =
                self.returns.get(&id).filter(|_| outermost_shield.is_none_or(|shield| id < shield));
            let exit = returns.and_then(|ends| ends.get(ends.partition_point(|end| *end < at)));
            let next = starts.get(starts.partition_point(|start| *start < at));
            if next.is_some_and(|next| next < exit.unwrap_or(&region.span.end)) {
                found = Branching::BySeveralCalls;
            }
            if exit.is_some() {
                break;
            }
            if region.repeats() {
                return Branching::ByLoop;
            }
            at = match region.kind {
                RegionKind::Arm { choice } => self.choice_ends[&choice],
                _ => region.span.end,
            };
        }
        found
    }

    /// Whether what a recursive call finds can keep the next from being made.
    pub fn stops_early(&self, cycle: &Cycle) -> bool {
        let outline = self.outline;
        let body = || cycle.functions.iter().flat_map(|function| outline.body(*function));
        let tested: HashSet<&[String]> = body()
            .filter(|mention| mention.is_tested)
            .map(|mention| &mention.term.path[..])
            .collect();
        let stored_and_tested: HashSet<usize> = body()
            .filter(|mention| tested.contains(&mention.term.path[..]))
            .filter_map(|mention| match mention.write() {
                Some((_, value)) => value,
                None => outline.initial_value(&mention.term),
            })
            .map(|value| value.span.end)
            .collect();
        cycle.sites.iter().map(|site| &outline.uses[*site]).any(|site| {
            let innermost =
                outline.loops_around(site.term.region).next().map(|id| &outline.regions[id]);
            site.is_tested
                || stored_and_tested.contains(&site.span.end)
                || innermost.is_some_and(|region| self.is_cut_short(region, site))
        })
    }

    fn is_cut_short(&self, repeated: &Region, site: &Use) -> bool {
        match &repeated.kind {
            RegionKind::Callback { passed_to, .. } => is_in(passed_to, SHORT_CIRCUITS),
            _ => {
                let before = repeated.span.start.saturating_sub(3)..repeated.span.start;
                self.outline.source(&before) == "any"
                    || !self.outline.jumps_in(&(site.span.end + 2..repeated.span.end)).is_empty()
            }
        }
    }
}
