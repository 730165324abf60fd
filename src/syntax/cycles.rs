//! Finds the groups of functions that call one another.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Outline;
use super::facts::{Certainty, FunctionId, UseId};

/// Functions that all reach each other.
pub struct Cycle {
    pub functions: Vec<FunctionId>,
    /// The calls that stay within the group, in source order. Never empty.
    pub sites: Vec<UseId>,
}

impl Cycle {
    /// Where the first recursive call is.
    pub fn at(&self, outline: &Outline) -> usize {
        outline.uses[self.sites[0]].span.start
    }

    /// The function that makes it.
    pub fn name<'a>(&self, outline: &'a Outline) -> &'a str {
        &outline.functions[outline.function_of(&outline.uses[self.sites[0]])].name
    }
}

/// The cycles among the `reached` functions, by calls that are at least as certain as `least`.
pub fn find(outline: &Outline, reached: &[bool], least: Certainty) -> Vec<Cycle> {
    let edges = |function: FunctionId| {
        outline.edges[function].iter().filter(move |edge| edge.certainty >= least)
    };
    let calls = (0..reached.len())
        .filter(|&caller| reached[caller])
        .flat_map(|caller| edges(caller).map(move |edge| (caller, edge.callee)));
    let cycle = |component: Vec<NodeIndex<FunctionId>>| {
        let mut functions: Vec<FunctionId> = component.into_iter().map(NodeIndex::index).collect();
        functions.retain(|&function| reached[function]);
        functions.sort_unstable();
        let within = functions.iter().flat_map(|&function| edges(function));
        let within = within.filter(|edge| functions.binary_search(&edge.callee).is_ok());
        let sites: BTreeSet<UseId> = within.map(|edge| edge.site).collect();
        (!sites.is_empty()).then(|| Cycle { functions, sites: sites.into_iter().collect() })
    };
    // Unlike Tarjan's, this one does not recurse, so a long chain of calls is no danger.
    let components = kosaraju_scc(&DiGraph::<(), (), FunctionId>::from_edges(calls));
    let mut cycles: Vec<Cycle> = components.into_iter().filter_map(cycle).collect();
    cycles.sort_by_key(|cycle| cycle.functions[0]);
    cycles
}
