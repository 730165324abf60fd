//! The summary of a submission, and the questions about place and reach that every rule asks of it.

pub(super) mod names;

use std::iter::successors;

use super::facts::*;
use super::{Grammar, is_in, reachable};
use crate::place::Place;
use names::Names;

/// How much of an expression is looked at when its wording matters.
const MAX_EXCERPT: usize = 240;

/// A language-neutral summary of a submission: its functions, calls, loops, variables and imports.
#[derive(Debug, Default)]
pub struct Outline {
    pub grammar: Grammar,
    /// Every file as parsed, end to end.
    pub(super) text: String,
    /// Each file's path and the offset at which it starts.
    pub(super) files: Vec<(String, usize)>,
    pub(super) line_starts: Vec<usize>,
    pub(super) names: Names,
    pub regions: Vec<Region>,
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    /// In order of their start.
    pub uses: Vec<Use>,
    /// In order of their end.
    pub jumps: Vec<Jump>,
    /// In order of their start.
    pub operations: Vec<Operation>,
    pub imports: Vec<Import>,
    pub flaws: Vec<Flaw>,
    /// For each function, the edges that leave it, in order of their site.
    pub edges: Vec<Vec<Edge>>,
    /// For each function, its own uses: not those of named functions nested in it.
    pub(super) bodies: Vec<Vec<UseId>>,
}

impl Outline {
    pub(super) fn add_file(&mut self, path: &str, text: &str) -> usize {
        let base = self.text.len();
        self.files.push((path.to_owned(), base));
        self.line_starts.push(base);
        self.line_starts.extend(text.match_indices('\n').map(|(index, _)| base + index + 1));
        self.text.push_str(text);
        self.text.push('\n');
        base
    }

    /// The file that holds an offset, and the line in it, counted from 1.
    pub fn locate(&self, at: usize) -> (&str, usize) {
        let index = self.files.partition_point(|(_, base)| *base <= at).saturating_sub(1);
        let Some((path, base)) = self.files.get(index) else { return ("", 1) };
        let lines_to = |offset: usize| self.line_starts.partition_point(|start| *start <= offset);
        (path, lines_to(at) - lines_to(*base) + 1)
    }

    pub fn place(&self, at: usize) -> Place {
        let (file, line) = self.locate(at);
        Place { file: file.to_owned(), line }
    }

    pub fn source(&self, span: &Span) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// The start of a span's text.
    pub fn excerpt(&self, span: &Span) -> &str {
        let text = self.source(span);
        &text[..text.floor_char_boundary(MAX_EXCERPT)]
    }

    /// The start of a region's text, up to its first brace or line break.
    pub fn header(&self, region: &Region) -> &str {
        self.excerpt(&region.span).split(['{', '\n']).next().unwrap_or_default()
    }

    /// The start of a term's text, without white space.
    pub fn spelling(&self, term: &Term) -> String {
        self.excerpt(&term.span).split_whitespace().collect()
    }

    pub fn span_of(&self, function: FunctionId) -> &Span {
        &self.regions[self.functions[function].region].span
    }

    pub fn function_of(&self, mention: &Use) -> FunctionId {
        self.regions[mention.term.region].function
    }

    pub fn body(&self, function: FunctionId) -> impl Iterator<Item = &Use> + Clone {
        self.bodies[function].iter().map(|id| &self.uses[*id])
    }

    /// The uses that start in a span.
    pub fn uses_in(&self, span: &Span) -> &[Use] {
        let before = |at: usize| self.uses.partition_point(|mention| mention.span.start < at);
        self.uses.get(before(span.start)..before(span.end)).unwrap_or_default()
    }

    /// The operations that start in a span.
    pub fn operations_in(&self, span: &Span) -> &[Operation] {
        let before =
            |at: usize| self.operations.partition_point(|operation| operation.left.span.start < at);
        self.operations.get(before(span.start)..before(span.end)).unwrap_or_default()
    }

    /// Whether a use runs, or names, a function of the submission.
    pub fn is_own(&self, mention: &Use) -> bool {
        self.edges_at(mention).any(Edge::is_likely)
    }

    /// The jumps that end in a span, or with it.
    pub fn jumps_in(&self, span: &Span) -> &[Jump] {
        let until = |at: usize| self.jumps.partition_point(|jump| jump.end <= at);
        self.jumps.get(until(span.start.saturating_sub(1))..until(span.end)).unwrap_or_default()
    }

    /// The edges of a function whose sites start in a span.
    pub fn edges_in(&self, function: FunctionId, span: &Span) -> &[Edge] {
        let edges = &self.edges[function];
        let before = |at: usize| edges.partition_point(|edge| self.uses[edge.site].span.start < at);
        edges.get(before(span.start)..before(span.end)).unwrap_or_default()
    }

    /// The edges that leave one use.
    pub fn edges_at<'a>(&'a self, mention: &'a Use) -> impl Iterator<Item = &'a Edge> {
        let start = mention.span.start;
        let edges = self.edges_in(self.function_of(mention), &(start..start + 1));
        edges.iter().filter(move |edge| std::ptr::eq(&self.uses[edge.site], mention))
    }

    /// A region and those around it, innermost first.
    pub fn ancestors(&self, region: RegionId) -> impl Iterator<Item = RegionId> + Clone {
        successors(Some(region), |id| self.regions[*id].parent)
    }

    /// The ancestors that belong to the same function.
    pub fn enclosing(&self, region: RegionId) -> impl Iterator<Item = RegionId> + Clone {
        let function = self.regions[region].function;
        self.ancestors(region).take_while(move |id| self.regions[*id].function == function)
    }

    /// The loops and repeated callbacks around a region in its function, innermost first.
    pub fn loops_around(&self, region: RegionId) -> impl Iterator<Item = RegionId> + Clone {
        self.enclosing(region).filter(|id| self.regions[*id].repeats())
    }

    /// Whether a loop or a repeated callback in its own function holds a use.
    pub fn is_in_loop(&self, mention: &Use) -> bool {
        self.loops_around(mention.term.region).next().is_some()
    }

    /// Where running starts: at the function named, or else where the program itself does. Empty if there is no such place.
    pub fn entries(&self, entry: Option<&str>) -> Vec<FunctionId> {
        let select = |wanted: &dyn Fn(&Function) -> bool| -> Vec<FunctionId> {
            (0..self.functions.len()).filter(|id| wanted(&self.functions[*id])).collect()
        };
        let top_levels = || select(&|function| function.kind == FunctionKind::TopLevel);
        match entry {
            Some(name) => select(&|function| function.name == name),
            None if self.grammar.is_script() => top_levels(),
            None => {
                let mains = select(&|function| is_in(&function.name, "main wmain _tmain WinMain"));
                if mains.is_empty() { mains } else { [mains, top_levels()].concat() }
            }
        }
    }

    /// For each function, whether it may run once `starts` do.
    pub fn reach(&self, starts: impl IntoIterator<Item = FunctionId>) -> Vec<bool> {
        reachable(self.functions.len(), starts, |function| {
            self.edges[function].iter().map(|edge| edge.callee)
        })
    }

    /// For each function, whether it is one of `targets` or may call one.
    pub fn reaching(&self, targets: impl IntoIterator<Item = FunctionId>) -> Vec<bool> {
        let mut callers = vec![Vec::new(); self.functions.len()];
        for (caller, edges) in self.edges.iter().enumerate() {
            for edge in edges.iter().filter(|edge| edge.is_likely()) {
                callers[edge.callee].push(caller);
            }
        }
        reachable(self.functions.len(), targets, |function| callers[function].iter().copied())
    }

    /// The uses in the functions that are marked.
    pub fn uses_by<'a>(&'a self, marked: &'a [bool]) -> impl Iterator<Item = &'a Use> + Clone {
        self.uses.iter().filter(|mention| marked[self.function_of(mention)])
    }
}
