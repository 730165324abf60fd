//! Tells the code that solves a puzzle from the code that makes it, which may search too.

use super::Search;
use crate::rules::effects::{Effect, draws_at_random, prints, reads_input};
use crate::syntax::facts::{Edge, FunctionId};
use crate::syntax::{Outline, contains_any, reachable};

const MAKING: &str = "generat generar genere gerar erzeug creat make new build init random";
const PUZZLE: &str = "puzzle board grid game full complete solved";
const TREE: &str = "child node tree succ move cand next state step option neighb solver";

pub struct Phases<'a> {
    outline: &'a Outline,
    output: Effect<'a>,
    random: Effect<'a>,
    /// For each function, whether it is reached other than through one that is named as a generator.
    outside_generator: Vec<bool>,
    /// For each function, whether it is reached after the last random choice, when the puzzle is surely made.
    after_random: Vec<bool>,
    /// For each function, whether it runs under a call whose steps something else prints.
    is_watched: Vec<bool>,
    /// For each function, where it makes its last random choice.
    last_random: Vec<Option<usize>>,
}

impl<'a> Phases<'a> {
    pub fn new(outline: &'a Outline, starts: &[FunctionId], puzzle: &str) -> Self {
        let count = outline.functions.len();
        let output = Effect::of_uses(outline, prints);
        let random = Effect::of_uses(outline, |mention| draws_at_random(outline, mention));
        let last_random: Vec<Option<usize>> = (0..count).map(|id| random.last_in(id)).collect();
        let input = Effect::of_uses(outline, |mention| reads_input(outline, mention));
        let runs_game =
            |id: FunctionId| input.by(id) && !contains_any(&outline.functions[id].name, "generat");
        let is_generator: Vec<bool> = (0..count)
            .map(|id| is_named_generator(&outline.functions[id].name, puzzle) && !runs_game(id))
            .collect();
        let onward = |function: FunctionId| {
            outline.edges[function].iter().filter(|edge| !is_generator[edge.callee])
        };
        let outside_generator =
            reachable(count, starts.iter().copied(), |id| onward(id).map(|edge| edge.callee));
        let is_late = |caller: FunctionId, edge: &Edge| {
            let only_makes = random.by(edge.callee) && !output.by(edge.callee);
            !only_makes
                && last_random[caller].is_none_or(|at| at < outline.uses[edge.site].span.end)
        };
        let after_random = reachable(count, starts.iter().copied(), |id| {
            onward(id).filter(|edge| is_late(id, edge)).map(|edge| edge.callee).collect::<Vec<_>>()
        });
        let is_given_printer =
            |edge: &&Edge| !output.by(edge.callee) && output.within(&outline.uses[edge.site].span);
        // In `for step in search(): print(board)`, it is the loop that watches.
        let printing = outline.regions.iter().filter(|region| output.within(&region.span));
        let iterated = printing
            .filter_map(|region| Some(outline.edges_in(region.function, &region.source()?.span)));
        let iterated = iterated.flatten().filter(|edge| outline.functions[edge.callee].yields);
        let watched = outline.edges.iter().flatten().filter(is_given_printer).chain(iterated);
        let is_watched = reachable(count, watched.map(|edge| edge.callee), |id| {
            onward(id).map(|edge| edge.callee)
        });
        Self { outline, output, random, outside_generator, after_random, is_watched, last_random }
    }

    /// Whether a search prints as it goes, or hands its steps to a caller that may.
    pub fn shows(&self, search: &Search) -> bool {
        self.output.within(&search.span)
            || self.is_watched[search.function]
            || (self.outline.functions[search.function].yields && !self.random.within(&search.span))
    }

    /// Whether a search shows its steps and draws nothing at random, as a generator's would.
    pub fn shows_only(&self, search: &Search) -> bool {
        self.shows(search) && !self.random.within(&search.span)
    }

    pub fn solves(&self, search: &Search) -> bool {
        let is_late = self.after_random[search.function]
            && self.last_random[search.function].is_none_or(|at| at < search.span.start);
        !self.generates(search) && (is_late || self.shows(search))
    }

    pub fn generates(&self, search: &Search) -> bool {
        !self.outside_generator[search.function]
    }

    /// The functions that may be part of a solver.
    pub fn solving(&self) -> impl Iterator<Item = FunctionId> {
        (0..self.outside_generator.len()).filter(|id| self.outside_generator[*id])
    }
}

fn is_named_generator(name: &str, puzzle: &str) -> bool {
    let is_bare = ["generate", "generator", "gen"].contains(&name.to_ascii_lowercase().as_str());
    let also_solves = contains_any(&name.to_ascii_lowercase().replace("solved", ""), "solve play");
    is_bare
        || (contains_any(name, MAKING)
            && (contains_any(name, PUZZLE) || contains_any(name, puzzle))
            && !contains_any(name, TREE)
            && !also_solves)
}
