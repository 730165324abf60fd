//! The `no-globals` rule: no state outlives the calls that use it.

use std::collections::BTreeSet;

use super::changes::{self, Change};
use super::effects::{Effect, reads_input};
use super::{Evidence, Finding, flaws, quoted_names};
use crate::reason::Reason;
use crate::syntax::facts::{
    Binding, FunctionKind, RESULT, RegionKind, Span, Storage, Term, Use, Variable, VariableId,
};
use crate::syntax::{Grammar, Outline, contains_any, is_in, words};

/// The types of input and output handles, and the calls that make one.
const HANDLES: &str = "Scanner BufferedReader InputStreamReader StreamTokenizer StringTokenizer Reader InputStream \
    Console PrintWriter PrintStream BufferedWriter OutputStream Writer Logger getLogger istream ostream ifstream \
    ofstream fstream FILE HANDLE WINDOW Stdin Stdout StdinLock StdoutLock BufReader BufWriter createInterface open \
    TextIOWrapper stdin stdout stderr";
/// The words of a value that holds nothing yet.
const BLANK: &str = "0 false null nullptr NULL";

pub fn check(outline: &Outline, static_locals: bool) -> Finding {
    if let Some(doubt) = flaws::hiding_blocks(outline) {
        return doubt;
    }
    let counts = |variable: &Variable| match variable.storage {
        Storage::Global | Storage::StaticMember => true,
        Storage::StaticLocal => static_locals,
        _ => false,
    };
    let usages = usages(outline);
    let select = |wanted: State| -> Vec<&Variable> {
        let variables = outline.variables.iter().zip(&usages);
        variables
            .filter(|(variable, usage)| {
                counts(variable) && state(outline, variable, usage) == wanted
            })
            .map(|(variable, _)| variable)
            .collect()
    };
    let offending = select(State::Variable);
    let Some(first) = offending.first() else {
        let unclear = select(State::Unclear);
        if unclear.is_empty() {
            return flaws::hiding_globals(outline).unwrap_or(Finding::Kept);
        }
        let names = quoted_names(unclear.iter().map(|variable| variable.name.as_str()));
        let message = format!(
            "No function is seen to change {names}. A person will check: is that a constant, or a global variable?"
        );
        let offsets = unclear.iter().map(|variable| variable.at);
        return Finding::Doubtful(Evidence::new(outline, Reason::GlobalVariable, message, offsets));
    };
    let names = quoted_names(offending.iter().map(|variable| variable.name.as_str()));
    let message = if offending.iter().all(|variable| variable.name == first.name) {
        format!(
            "{names} is a global variable: pass it as a parameter, or make it a constant if it never changes."
        )
    } else {
        format!(
            "{names} are global variables: pass them as parameters, or make constants of those that never change."
        )
    };
    let offsets = offending.iter().map(|variable| variable.at);
    Finding::Broken(Evidence::new(outline, Reason::GlobalVariable, message, offsets))
}

/// What happens to one variable.
#[derive(Clone, Default)]
struct Usage {
    used_by_function: bool,
    changed_by_function: bool,
    /// Changed by a script's own statements or a static initialiser, as a table is when a loop fills it.
    set_up: bool,
    holds_input: bool,
    /// Changed by an event's handler, or by a function that the script hands it to.
    changed_by_run: bool,
    given_handle: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Constant,
    /// Only its author's intent, which a name hints at but does not prove, would tell.
    Unclear,
    Variable,
}

fn state(outline: &Outline, variable: &Variable, usage: &Usage) -> State {
    let is_handle = usage.given_handle
        || words(&variable.declared).any(|word| is_in(word, HANDLES))
        || variable.value.as_ref().is_some_and(|value| makes_handle(outline, value));
    match variable.binding {
        _ if is_handle => State::Constant,
        Binding::Constant => State::Constant,
        Binding::Mutable => State::Variable,
        _ if usage.changed_by_function => State::Variable,
        _ if outline.grammar.is_script() => match variable.binding {
            _ if !usage.used_by_function || !usage.holds_input => State::Constant,
            Binding::Final if !usage.set_up => State::Constant,
            _ if usage.changed_by_run => State::Variable,
            // Python cannot say `const`.
            Binding::Assignable if outline.grammar != Grammar::Python => State::Variable,
            _ => State::Unclear,
        },
        Binding::Final => State::Constant,
        // Every draw changes an engine, though no assignment shows it.
        Binding::Assignable if contains_any(&variable.declared, "mt19937 random_engine") => {
            State::Variable
        }
        Binding::Assignable if usage.set_up => State::Constant,
        // These languages can say `const`, so one that does not must at least start with a value worth keeping.
        Binding::Assignable => match &variable.value {
            None => State::Variable,
            Some(value) if !is_blank(outline, value) => State::Constant,
            Some(value) if usage.used_by_function && outline.source(&value.span) == "0" => {
                State::Constant
            }
            Some(_) => State::Unclear,
        },
    }
}

fn is_blank(outline: &Outline, value: &Term) -> bool {
    let text = outline.excerpt(&value.span);
    let is_allocation = text.starts_with("new ") && (text.ends_with(']') || text.ends_with("()"));
    is_allocation
        || text == "\"\""
        || (words(text).all(|word| is_in(word, BLANK)) && !text.contains(['\'', '"']))
}

fn makes_handle(outline: &Outline, value: &Term) -> bool {
    let made = value.path.iter().rfind(|step| *step != RESULT).map_or("", String::as_str);
    let text = outline.excerpt(&value.span);
    let is_stream_part = value.is_storage() && value.path.iter().any(|step| is_in(step, HANDLES));
    let is_token_stream =
        (made == "iter" && text.contains("stdin")) || text.contains("asyncIterator");
    let is_named = outline.grammar != Grammar::Rust
        && is_in(made, HANDLES)
        && outline.variable_of(value).is_none();
    is_named || is_stream_part || is_token_stream
}

fn usages(outline: &Outline) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); outline.variables.len()];
    for mention in outline.uses.iter().filter(|mention| in_function(outline, mention)) {
        if let Some((id, _)) = outline.variable_of(&mention.term) {
            usages[id].used_by_function = true;
        }
    }
    let mut setting_up = Vec::new();
    for Change { variable, by } in changes::find(outline) {
        let usage = &mut usages[variable];
        let is_plain = outline.variable_of(&by.term).is_some_and(|(_, rest)| rest.is_empty());
        let value = by.write().and_then(|(_, value)| value);
        usage.given_handle |= is_plain && value.is_some_and(|value| makes_handle(outline, value));
        if in_function(outline, by) {
            usage.changed_by_function = true;
        } else if !buffers_input(outline, by) {
            usage.set_up = true;
            setting_up.push((variable, by));
        }
    }
    if outline.grammar.is_script() {
        trace_input(outline, &setting_up, &mut usages);
    }
    usages
}

fn in_function(outline: &Outline, mention: &Use) -> bool {
    let function = &outline.functions[outline.function_of(mention)];
    // A Python lambda under `if __name__ == "__main__":` is a part of the script's own statements.
    let is_inline = || {
        let around = outline.ancestors(function.region).skip(1).map(|id| &outline.regions[id]);
        around.clone().any(|region| matches!(region.kind, RegionKind::Arm { .. }))
            && around
                .clone()
                .all(|region| outline.functions[region.function].kind == FunctionKind::TopLevel)
    };
    match function.kind {
        FunctionKind::TopLevel => false,
        FunctionKind::Lambda => outline.grammar != Grammar::Python || !is_inline(),
        _ => true,
    }
}

/// Node delivers input to event handlers, which have nowhere but a variable outside them to keep it.
fn buffers_input(outline: &Outline, mention: &Use) -> bool {
    let is_handler = |id: usize| match &outline.regions[id].kind {
        RegionKind::Callback { passed_to, .. } => passed_to == "on",
        _ => false,
    };
    let appends = mention.term.last() == "push"
        || mention.write().is_some_and(|(operator, _)| operator == "+=");
    appends && outline.enclosing(mention.term.region).any(is_handler)
}

/// Marks the variables of a script whose values depend on the run, which no constant's does.
fn trace_input(outline: &Outline, setting_up: &[(VariableId, &Use)], usages: &mut [Usage]) {
    let input = Effect::of_uses(outline, |mention| reads_input(outline, mention));
    let mut mentions = vec![Vec::new(); usages.len()];
    for mention in &outline.uses {
        if let Some((id, _)) = outline.variable_of(&mention.term) {
            mentions[id].push(mention.span.start);
        }
    }
    let variables = outline.variables.iter().enumerate();
    let values =
        variables.filter_map(|(id, variable)| Some((id, variable.value.as_ref()?.span.clone())));
    let mut steps: Vec<(VariableId, Span)> = values.collect();
    for (id, by) in setting_up {
        let around = outline.enclosing(by.term.region).map(|region| &outline.regions[region]);
        let is_event = around
            .clone()
            .any(|region| matches!(region.kind, RegionKind::Callback { repeats: false, .. }));
        // A function that is handed the variable changes it as the run goes, not as a table is filled.
        usages[*id].changed_by_run |= is_event || outline.is_own(by);
        usages[*id].holds_input |= usages[*id].changed_by_run;
        steps.push((*id, by.span.clone()));
        steps.extend(around.filter_map(|region| Some((*id, region.source()?.span.clone()))));
    }
    steps.sort_by_key(|(_, span)| span.end);
    let mut tainted = BTreeSet::new();
    for (id, span) in steps {
        if usages[id].holds_input || input.within(&span) || tainted.range(span).next().is_some() {
            usages[id].holds_input = true;
            tainted.extend(std::mem::take(&mut mentions[id]));
        }
    }
}
