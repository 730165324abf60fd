//! The `forbid` and `require` rules, for calls, imports and loops.

use std::collections::BTreeSet;

use super::{Constructs, Evidence, Finding, flaws, quoted_names};
use crate::reason::Reason;
use crate::syntax::facts::{FunctionId, FunctionKind, RESULT, RegionKind, Use};
use crate::syntax::{Grammar, Outline, is_in, words};

/// The most `import x.*` lines that a bare name is tried against.
const MAX_WILDCARDS: usize = 32;

pub fn forbid(code: &Code, listed: &Constructs) -> Finding {
    let outline = code.outline;
    let broken = |reason, deed: &str, places: Vec<usize>| {
        let message = format!("Your solution {deed}, which this assignment does not allow.");
        Finding::Broken(Evidence::new(outline, reason, message, places))
    };
    // A student's own `sort` is not the library's.
    let library_calls = |name: &str, is_doubtful: bool| {
        let calls = code.calls(name).filter(|call| !outline.is_own(call));
        calls
            .filter(|call| may_be_own(outline, call) == is_doubtful)
            .map(|call| call.span.start)
            .collect()
    };
    if let Some((names, places)) = present(&listed.calls, |name| library_calls(name, false)) {
        return broken(Reason::ForbiddenCall, &format!("calls {names}"), places);
    }
    if let Some((names, places)) = present(&listed.imports, |name| code.imports(name)) {
        return broken(Reason::ForbiddenImport, &format!("imports {names}"), places);
    }
    if listed.loops && !code.loops().is_empty() {
        return broken(Reason::ForbiddenLoop, "has a loop", code.loops());
    }
    if let Some((names, places)) = present(&listed.calls, |name| library_calls(name, true)) {
        let message = format!(
            "The source leaves doubt. A person will check: is {names} here the library's, or your own?"
        );
        return Finding::Doubtful(Evidence::new(outline, Reason::ForbiddenCall, message, places));
    }
    hidden(outline, listed).unwrap_or(Finding::Kept)
}

/// Whether a call is on an object of unknown type, and one of the submission's classes has such a method.
fn may_be_own(outline: &Outline, call: &Use) -> bool {
    outline.edges_at(call).any(|edge| outline.functions[edge.callee].name == call.term.last())
        && call.term.receiver().is_some_and(|receiver| outline.type_of(&receiver).is_empty())
}

pub fn require(code: &Code, starts: &[FunctionId], listed: &Constructs) -> Finding {
    let outline = code.outline;
    let calls = listed.calls.iter().filter(|name| code.calls(name).next().is_none());
    let calls = quoted_names(calls.map(String::as_str));
    let imports = listed.imports.iter().filter(|name| code.imports(name).is_empty());
    let imports = quoted_names(imports.map(String::as_str));
    let (reason, message) = if !calls.is_empty() {
        (Reason::MissingCall, format!("Your solution must call {calls}."))
    } else if !imports.is_empty() {
        (Reason::MissingImport, format!("Your solution must import {imports}."))
    } else if listed.loops && code.loops().is_empty() {
        (Reason::MissingLoop, "Your solution must use a loop.".to_owned())
    } else {
        return Finding::Kept;
    };
    let start = starts.first().map(|start| outline.span_of(*start).start);
    hidden(outline, listed)
        .unwrap_or_else(|| Finding::Broken(Evidence::new(outline, reason, message, start)))
}

/// The names that are found, and where.
fn present(names: &[String], find: impl Fn(&str) -> Vec<usize>) -> Option<(String, Vec<usize>)> {
    let (names, places): (Vec<&str>, Vec<Vec<usize>>) = names
        .iter()
        .map(|name| (name.as_str(), find(name)))
        .filter(|(_, places)| !places.is_empty())
        .unzip();
    (!names.is_empty()).then(|| (quoted_names(names), places.concat()))
}

fn hidden(outline: &Outline, listed: &Constructs) -> Option<Finding> {
    let names = listed.calls.iter().chain(&listed.imports).flat_map(|name| words(name));
    let loops = ["for", "while", "loop"].into_iter().filter(|_| listed.loops);
    flaws::hiding_calls(outline, names.chain(loops))
}

/// The part of a submission that may run.
pub struct Code<'a> {
    outline: &'a Outline,
    reached: Vec<bool>,
    /// What gives their values to the globals which that code uses, where the rest of the top level is left out.
    initialisers: Vec<&'a Use>,
    /// The modules of which every name is imported.
    wildcards: Vec<&'a [String]>,
}

impl<'a> Code<'a> {
    /// Without `runs_top_level`, a script's top level is only its author's trial of the functions.
    pub fn new(outline: &'a Outline, starts: &[FunctionId], runs_top_level: bool) -> Self {
        let runs_unseen = |id: &FunctionId| {
            let function = &outline.functions[*id];
            (function.kind == FunctionKind::TopLevel && runs_top_level)
                || (function.owner.is_none() && function.name.starts_with("operator"))
        };
        let reached = outline
            .reach((0..outline.functions.len()).filter(runs_unseen).chain(starts.iter().copied()));
        let used =
            outline.uses_by(&reached).filter_map(|it| Some(outline.variable_of(&it.term)?.0));
        let globals = BTreeSet::from_iter(used).into_iter().map(|id| &outline.variables[id]);
        let globals = globals.filter(|it| !reached[outline.regions[it.region].function]);
        let values = globals.filter_map(|variable| variable.value.as_ref());
        let initialisers = Vec::from_iter(values.flat_map(|value| outline.uses_in(&value.span)));
        let helpers =
            initialisers.iter().flat_map(|it| outline.edges_at(it)).map(|edge| edge.callee);
        let reached = outline.reach((0..reached.len()).filter(|id| reached[*id]).chain(helpers));
        let split = outline.imports.iter().filter_map(|import| import.path.split_last());
        let wildcards = split.filter(|(last, _)| *last == "*").take(MAX_WILDCARDS);
        let wildcards = wildcards.map(|(_, module)| module).collect();
        Self { outline, reached, initialisers, wildcards }
    }

    /// The full paths that a use may stand for.
    fn spellings(&self, mention: &'a Use) -> impl Iterator<Item = Vec<&'a str>> {
        let mut path = self.outline.full_path(&mention.term);
        path.retain(|step| *step != RESULT);
        let prefixes = [&[][..]].into_iter().chain(self.wildcards.iter().copied());
        prefixes.map(move |prefix| {
            prefix.iter().map(String::as_str).chain(path.iter().copied()).collect()
        })
    }

    /// Calls of a function, and mentions that hand it to something else to call.
    fn calls(&self, name: &str) -> impl Iterator<Item = &Use> {
        let wanted: Vec<&str> = words(name).filter(|word| *word != "std").collect();
        let outline = self.outline;
        outline.uses_by(&self.reached).chain(self.initialisers.iter().copied()).filter(
            move |mention| {
                let is_handed = || {
                    mention.write().is_none()
                        && mention.term.is_storage()
                        && mention.term.root() != "self"
                        && outline.variable_of(&mention.term).is_none()
                };
                !wanted.is_empty()
                    && outline.full_path(&mention.term).last() == wanted.last()
                    && self.spellings(mention).any(|path| path.ends_with(&wanted))
                    && (mention.is_call() || is_handed())
            },
        )
    }

    fn imports(&self, name: &str) -> Vec<usize> {
        let outline = self.outline;
        let is_decoration =
            |word: &str| outline.grammar == Grammar::JavaScript && is_in(word, "node js mjs cjs");
        let wanted: Vec<&str> = words(name).filter(|word| !is_decoration(word)).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        // Java and Rust can use a package by its full name, without importing it.
        let needs_no_import = matches!(outline.grammar, Grammar::Java | Grammar::Rust);
        let fits = |path: &[&str]| {
            path.starts_with(&wanted)
                || (needs_no_import && path.windows(wanted.len()).any(|part| part == wanted))
        };
        let written = outline
            .imports
            .iter()
            .filter(|import| fits(&import.path.iter().map(String::as_str).collect::<Vec<_>>()));
        let implied = outline.uses_by(&self.reached).filter(|mention| {
            needs_no_import
                && mention.term.path.iter().any(|step| wanted.last() == Some(&step.as_str()))
                && outline.variable_of(&mention.term).is_none()
                && !outline.is_own(mention)
                && self.spellings(mention).any(|path| fits(&path))
        });
        written.map(|import| import.at).chain(implied.map(|mention| mention.span.start)).collect()
    }

    fn loops(&self) -> Vec<usize> {
        let regions = self.outline.regions.iter().filter(|region| self.reached[region.function]);
        regions
            .filter(|region| matches!(region.kind, RegionKind::Loop { .. }))
            .map(|region| region.span.start)
            .collect()
    }
}
