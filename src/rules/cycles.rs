//! Finds the groups of functions that call one another.

use crate::syntax::Outline;
use crate::syntax::facts::{Certainty, FunctionId, UseId};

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
    let callees: Vec<Vec<FunctionId>> = (0..reached.len())
        .map(|id| edges(id).filter(|_| reached[id]).map(|edge| edge.callee).collect())
        .collect();
    let leaders = components(&callees);
    let mut groups: Vec<Cycle> =
        leaders.iter().map(|_| Cycle { functions: Vec::new(), sites: Vec::new() }).collect();
    for (function, &leader) in leaders.iter().enumerate().filter(|(function, _)| reached[*function])
    {
        groups[leader].functions.push(function);
        groups[leader].sites.extend(
            edges(function).filter(|edge| leaders[edge.callee] == leader).map(|edge| edge.site),
        );
    }
    groups.retain(|group| !group.sites.is_empty());
    for group in &mut groups {
        group.sites.sort_unstable();
        group.sites.dedup();
    }
    groups
}

/// Kosaraju's algorithm, without recursion: for each node, the leader of its strongly connected component.
fn components(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (from, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|to| predecessors[*to].push(from));
    }
    let mut leaders = vec![None; successors.len()];
    for leader in finishing_order(successors).into_iter().rev() {
        let mut pending = vec![leader];
        while let Some(node) = pending.pop() {
            if leaders[node].is_none() {
                leaders[node] = Some(leader);
                pending.extend(&predecessors[node]);
            }
        }
    }
    leaders.into_iter().flatten().collect()
}

fn finishing_order(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut seen, mut finished) = (vec![false; successors.len()], Vec::new());
    for root in 0..successors.len() {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        let mut path = vec![(root, successors[root].iter())];
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|next| !seen[**next]) {
                Some(&next) => {
                    seen[next] = true;
                    path.push((next, successors[next].iter()));
                }
                None => {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
    }
    finished
}
