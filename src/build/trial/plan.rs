//! Says of each top-level statement which calls need it, and which it is only a trial of.
//!
//! The driver decides at run time, from the names in the call. So one build serves every call, and holds none.

mod graph;

use std::collections::BTreeMap;
use std::ops::Range;

use super::{MOST_STATEMENTS, Script};
use crate::call::is_same_name;
use crate::submission::SourceFile;
use crate::syntax::top_level::{Names, Statement, statements};
use crate::syntax::{Grammar, words};
use crate::text::pattern;
use graph::Graph;

/// Every call is taken to ask for this name.
const ALWAYS: &str = "*";
/// Stands for all that a JavaScript file exports.
const EXPORTS: &str = "exports";

/// What is done with a statement that the call does not need.
#[derive(Clone, Copy, Default, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    #[default]
    Run,
    /// It may set something up in a way that we cannot follow, so it is run, but not for long.
    Spare,
    Skip,
}

#[derive(Default)]
pub struct Step {
    pub span: Range<usize>,
    pub action: Action,
    pub is_definition: bool,
    pub binds: Names,
    /// It is run for a call that uses one of these names.
    pub needed_by: Names,
    /// Those of them that need a name which it binds, and not only a value which it may alter.
    pub bound_for: Names,
    /// The functions and classes that it calls. It is skipped for a call of one that does not need it.
    pub trial_of: Names,
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// False if we cannot parse the file, which is then one step.
    pub is_split: bool,
    pub defined: Names,
    pub imported: Names,
    /// By a method's name, the classes and objects that have it.
    pub owners: BTreeMap<String, Names>,
    /// Names that top-level code gives a value, though the file also calls them.
    pub called: Names,
    /// Names that a function assigns.
    pub reassigned: Names,
    /// A global that a graded function needs, and that is given its value from the input.
    pub lost: Option<String>,
}

/// `taken` are the names that other files take from this one, and `functions` those that the suite calls.
/// `own_modules` are the stems of all the program's files.
pub fn plan(source: &SourceFile, taken: &Names, functions: &[&str], own_modules: &Names) -> Plan {
    let Some(mut all) = source.grammar.and_then(|grammar| statements(grammar, &source.text)) else {
        let defined = Names::from_iter(source.defined_names().into_iter().map(String::from));
        let whole = Step { span: 0..source.text.len(), binds: defined.clone(), ..Step::default() };
        return Plan { steps: vec![whole], defined, ..Plan::default() };
    };
    let mut plan = Plan { is_split: true, ..Plan::default() };
    let alone = Script { source, all: &[] };
    all.iter_mut().for_each(|statement| plan.add(&alone, statement));
    // A long list of assertions is common, and needs no thought.
    let (places, open): (Vec<usize>, Vec<Statement>) =
        all.into_iter().enumerate().filter(|(_, it)| !alone.is_bare(it)).unzip();
    if open.len() > MOST_STATEMENTS {
        return plan;
    }
    let script = Script { source, all: &open };
    let graph = Graph::new(&script, own_modules);
    let is_graded = |name: &String| functions.iter().any(|it| is_same_name(it, name));
    let owners = plan.owners.iter().filter(|it| is_graded(it.0)).flat_map(|it| it.1.clone());
    let graded: Names =
        plan.defined.iter().filter(|it| is_graded(it)).cloned().chain(owners).collect();
    let mut always = taken.clone();
    for (index, statement) in open.iter().enumerate() {
        let step = &mut plan.steps[places[index]];
        step.action = graph.action(index, &graded);
        if !graph.sets_up(statement) {
            step.trial_of = graph.trials[index].clone();
        } else if !statement.binds.contains(EXPORTS) && step.action == Action::Run {
            always.extend(statement.uses.iter().cloned());
        }
    }
    let bound = Names::from_iter(open.iter().flat_map(|it| it.binds.iter().cloned()));
    let own = bound.iter().map(|name| (name.as_str(), name));
    for (label, name) in own.chain(always.intersection(&bound).map(|name| (ALWAYS, name))) {
        for (index, given) in graph.needs(name) {
            let (step, is_bound) =
                (&mut plan.steps[places[index]], open[index].binds.contains(given));
            if graph.is_lost(index) {
                let is_needed =
                    graded.contains(name) && given != name && !graph.definitions.contains(given);
                plan.lost = plan.lost.take().or(is_needed.then(|| given.to_owned()));
                continue;
            }
            step.needed_by.insert(label.into());
            step.bound_for.extend(is_bound.then(|| label.into()));
        }
    }
    let guarded =
        open.iter().filter(|it| script.is_guarded(it) && source.grammar == Some(Grammar::Python));
    plan.steps.extend(guarded.flat_map(|it| imports_within(source, &it.span)));
    plan.steps.sort_by_key(|step| step.span.start);
    plan
}

/// The imports under `if __name__ == "__main__"` that code outside that block relies on.
fn imports_within(source: &SourceFile, block: &Range<usize>) -> Vec<Step> {
    let part = |span: Range<usize>| source.code.get(span).unwrap_or_default();
    let outside = Names::from_iter(words(part(0..block.start)).map(String::from));
    let lines =
        pattern!(r"(?m)^[ \t]+((?:from[ \t]+[\w.]+[ \t]+)?import[ \t]+([\w., \t]+?))[ \t]*\r?$");
    let steps = lines.captures_iter(part(block.clone())).filter_map(|found| {
        let binds = &Names::from_iter(words(&found[2]).filter(|it| *it != "as").map(String::from))
            & &outside;
        let span = found.get(1).map(|it| block.start + it.start()..block.start + it.end())?;
        (!binds.is_empty()).then(|| Step { span, binds, ..Step::default() })
    });
    steps.collect()
}

impl Plan {
    /// Notes what can be told from the statement alone.
    fn add(&mut self, script: &Script, statement: &mut Statement) {
        let (code, is_python) =
            (script.code(statement), script.source.grammar == Some(Grammar::Python));
        let exports = pattern!(r"\bexports\s*(\.\s*[\w$]+\s*=|\[|=|,)|\Aexport\s+(default|\{)");
        if is_import(code) {
            self.imported.extend(statement.binds.iter().cloned());
        } else {
            self.defined.extend(statement.binds.iter().cloned());
        }
        if !is_python && exports.is_match(code) {
            statement.binds.insert(EXPORTS.into());
        }
        let members = match is_python {
            true => pattern!(r"\n[ \t]+(?:async\s+)?def\s+(\w+)"),
            false => pattern!(r"([\w$]+)\s*(?:\([^()]*\)\s*\{|[:=][^=])"),
        };
        let is_function =
            pattern!(r"\A(def|async|function)\b").is_match(code) && !code.contains("this.");
        let patched = pattern!(r"\A([\w$]+)\s*\.").captures(code).map(|found| found[1].to_owned());
        let owners = Vec::from_iter(statement.binds.iter().cloned().chain(patched).take(8));
        for found in members.captures_iter(code).filter(|_| !is_function && !owners.is_empty()) {
            self.owners.entry(found[1].into()).or_default().extend(owners.iter().cloned());
        }
        if statement.is_definition || code.contains("=>") || code.contains("function") {
            self.reassigned.extend(statement.rebinds.iter().cloned());
        }
        if is_python && !statement.is_definition {
            let is_called = |name: &&String| script.source.code.contains(&format!("{name}("));
            self.called.extend(statement.binds.iter().filter(is_called).cloned());
        }
        let mut binds = statement.binds.clone();
        binds.extend(pattern!(r"\Afrom\b.*\*").is_match(code).then(|| ALWAYS.into()));
        let is_trial =
            script.is_bare(statement) || !script.is_inert(statement) && script.reads(statement);
        self.steps.push(Step {
            span: statement.span.clone(),
            action: if is_trial { Action::Skip } else { Action::Run },
            is_definition: statement.is_definition,
            binds,
            ..Step::default()
        });
    }
}

fn is_import(code: &str) -> bool {
    pattern!(r"\A(import|from)\b|\A[^=(]+=\s*require\s*\(").is_match(code)
}
