//! Holds a submission's source to the rules that its output cannot show.
//!
//! A rule is kept or broken only on evidence. Whatever falls between is doubtful, and goes to a person.

mod backtracking;
mod branching;
mod changes;
mod constructs;
mod effects;
mod flaws;
mod globals;
mod recursive;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::call::Calls;
use crate::place::Place;
use crate::reason::Reason;
use crate::syntax::Outline;
use crate::syntax::facts::{FunctionId, FunctionKind};
use crate::text::short_list;
pub use search::{SearchOrder, SearchShape, search_shape};

/// The most places that one finding lists.
const MAX_PLACES: usize = 20;

/// A demand on source.
#[derive(Clone, Debug)]
pub enum Rule {
    /// No mutable state at file, namespace, module or static-member level.
    NoGlobals {
        /// Whether a function's `static` variables count too.
        static_locals: bool,
    },
    /// The entry point reaches a cycle of calls.
    Recursive,
    /// Such a cycle tries one choice after another, and is what does the searching.
    Backtracking,
    /// Such a search passes over choices that are taken, and stops at its first solution.
    NoWastedSearch,
    /// None of the constructs is used.
    Forbid(Constructs),
    /// Each of the constructs is used.
    Require(Constructs),
}

/// What a [`Rule`] forbids or requires.
#[derive(Clone, Debug, Default)]
pub struct Constructs {
    /// Functions or methods, bare or qualified: `sort`, `Arrays.sort`.
    pub calls: Vec<String>,
    /// Modules, packages or headers.
    pub imports: Vec<String>,
    /// Whether loops are among them.
    pub loops: bool,
}

/// How source stands to a rule.
#[derive(Clone, Debug)]
pub enum Finding {
    /// It keeps the rule.
    Kept,
    /// It breaks the rule.
    Broken(Evidence),
    /// A person must decide.
    Doubtful(Evidence),
}

/// Why a rule was not found kept.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub reason: Reason,
    /// One sentence for the student.
    pub message: String,
    /// Where to look. It may be empty when the fault is that something is absent.
    pub places: Vec<Place>,
}

/// Holds source to one rule. `entry` is the function that a harness calls; `None` means the program's own start.
pub fn check(rule: &Rule, outline: &Outline, entry: Option<&str>) -> Finding {
    check_from(rule, outline, outline.entries(entry), entry, true)
}

/// The same from every function that an assignment's calls may run.
pub fn check_called(rule: &Rule, outline: &Outline, calls: &Calls) -> Finding {
    let is_called = |id: &FunctionId| {
        let function = &outline.functions[*id];
        function.kind != FunctionKind::TopLevel && calls.may_start_at(&function.name)
    };
    let mut starts = Vec::from_iter((0..outline.functions.len()).filter(is_called));
    if calls.has_others {
        starts.extend(outline.entries(None));
    }
    check_from(
        rule,
        outline,
        starts,
        calls.functions().next(),
        calls.has_others || !outline.grammar.is_script(),
    )
}

fn check_from(
    rule: &Rule,
    outline: &Outline,
    starts: Vec<FunctionId>,
    entry: Option<&str>,
    runs_top_level: bool,
) -> Finding {
    let code = || constructs::Code::new(outline, &starts, runs_top_level);
    match rule {
        Rule::NoGlobals { static_locals } => globals::check(outline, *static_locals),
        Rule::NoWastedSearch => backtracking::waste::check(outline, &starts),
        _ if starts.is_empty() => flaws::no_entry(outline, entry),
        Rule::Recursive => recursive::check(outline, &starts),
        Rule::Backtracking => backtracking::check(outline, &starts),
        Rule::Forbid(listed) => constructs::forbid(&code(), listed),
        Rule::Require(listed) => constructs::require(&code(), &starts, listed),
    }
}

impl Evidence {
    fn new(
        outline: &Outline,
        reason: Reason,
        message: impl Into<String>,
        offsets: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut places = Vec::new();
        for place in offsets.into_iter().take(10 * MAX_PLACES).map(|at| outline.place(at)) {
            if places.len() < MAX_PLACES && !places.contains(&place) {
                places.push(place);
            }
        }
        Self { reason, message: message.into(), places }
    }
}

/// Names for a sentence, each once: "`a`, `b` and `c`".
fn quoted_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = HashSet::new();
    let distinct = names.into_iter().filter(|name| seen.insert(*name));
    short_list(distinct.map(|name| format!("`{name}`")), 4)
}
