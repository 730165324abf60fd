//! Sets aside a student's own trial of their function: the code at the top level that reads, prints or exits.
//!
//! Each statement that may be part of one is wrapped, on its own lines, in a call to `trial.py` or `trial.cjs`.

pub mod plan;

use std::collections::BTreeSet;

use crate::files::File;
use crate::submission::SourceFile;
use crate::syntax::top_level::{Names, Statement, statements};
use crate::syntax::{Grammar, words};
use crate::text::pattern;

/// `prints` lets a trial that reads nothing run, and `all` lets any.
pub const TRIAL_VARIABLE: &str = "GRADER_TOP_LEVEL";

/// Following names takes time that grows fast with their number.
const MOST_STATEMENTS: usize = 500;

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    /// It takes input, or depends on a statement that does.
    Reads,
    /// It prints or exits, and the function needs nothing of it.
    Prints,
    /// It prints or exits, and also makes something that the function needs. It is run in silence.
    Needed,
    /// The function seems to need nothing of it, so it is run in silence, and may fail.
    Spare,
}

pub struct Guarded {
    pub text: String,
    /// Some of it does not run, or is not heard.
    pub has_trial: bool,
    /// A global that the function needs, and that is given its value from the input.
    pub lost: Option<String>,
}

/// What the wrapped statements call. `watches` says that the harness may judge what an import prints.
pub fn support(grammar: Grammar, watches: bool, may_not_exit: &[String]) -> File {
    match grammar {
        Grammar::Python => {
            let flag = format!("IS_WATCHED = {}", if watches { "True" } else { "False" });
            File::new(
                "_grader_trial.py",
                include_str!("trial.py").replace("IS_WATCHED = False", &flag),
            )
        }
        _ => {
            let list = format!("mayNotExit = {}", serde_json::json!(may_not_exit));
            File::new(
                ".grader-trial.cjs",
                include_str!("trial.cjs").replace("mayNotExit = []", &list),
            )
        }
    }
}

/// The names that this file may take from a module.
pub fn taken_by(user: &SourceFile) -> Names {
    let takes_all = pattern!(r"import\s*\*|\beval\s*\(").is_match(&user.code);
    let places =
        pattern!(r#"\.\s*\w+|\bimport\s*(\([^)]*\)|\{[^}]*\}|.*)|\{[^{}]*\}\s*=|['"]\w+['"]"#);
    let found = places.find_iter(&user.text).flat_map(|found| words(found.as_str()));
    let all = user.words.iter().map(String::as_str).filter(|_| takes_all);
    found.chain(all).map(String::from).collect()
}

/// Whether a script does anything when it is run.
pub fn acts(source: &SourceFile) -> bool {
    let Some(grammar) = source.grammar.filter(|grammar| grammar.is_script()) else { return false };
    let Some(all) = statements(grammar, &source.text) else { return false };
    let script = Script { source, all: &all };
    let is_heard = |it: &Statement| script.reach(it, None).iter().any(|it| script.is_noisy(it));
    all.len() > MOST_STATEMENTS || all.iter().any(|it| !script.is_inert(it) && is_heard(it))
}

/// `wanted` are the names that other files take from this one. `None` if nothing needs wrapping.
pub fn guard(source: &SourceFile, wanted: &Names, function: Option<&str>) -> Option<Guarded> {
    let grammar = source.grammar?;
    let all = statements(grammar, &source.text)?;
    let script = Script { source, all: Some(&all[..]).filter(|all| all.len() <= MOST_STATEMENTS)? };
    let (kinds, lost) = script.sort(wanted, function);
    let (mut text, mut done) = (String::new(), 0);
    for (statement, kind) in all.iter().zip(&kinds) {
        let Some(kind) = kind else { continue };
        text += source.text.get(done..statement.span.start)?;
        let code = source.text.get(statement.span.clone())?;
        let line = source.text[..statement.span.start].matches('\n').count();
        text += &wrap(grammar, *kind, code, line);
        done = statement.span.end;
    }
    text += &source.text[done..];
    let has_trial = kinds.iter().flatten().any(|kind| *kind != Kind::Spare);
    (done > 0).then_some(Guarded { text, has_trial, lost })
}

fn wrap(grammar: Grammar, kind: Kind, code: &str, line: usize) -> String {
    if grammar == Grammar::Python {
        let (quoted, lines) = (serde_json::json!(code), "\n".repeat(code.matches('\n').count()));
        return format!("__import__('_grader_trial').run('{kind}', {line}, {quoted}{lines})");
    }
    // Only a `var` is seen outside the block.
    let code = pattern!(r"\A(const|let)\b").replace(code, "var");
    let trial = "globalThis.graderTrial?";
    format!(
        ";if ({trial}.enter('{kind}') ?? true) try {{ {code} }} \
         catch (error) {{ if (!{trial}.forgives(error)) throw error; }} finally {{ {trial}.leave(); }}"
    )
}

struct Script<'a> {
    source: &'a SourceFile,
    all: &'a [Statement],
}

impl Script<'_> {
    fn code(&self, statement: &Statement) -> &str {
        self.source.code.get(statement.span.clone()).unwrap_or_default()
    }

    fn reads(&self, statement: &Statement) -> bool {
        let text = self.source.text.get(statement.span.clone()).unwrap_or_default();
        let signs = match self.source.grammar {
            Some(Grammar::Python) => pattern!(
                r"(^|[^.\w])(raw_)?input\s*\(|\bstdin\s*(\.\s*(buffer|read)|[:)\]])|\bfileinput\s*\.|\bgetpass\s*\(|\bopen\s*\(\s*0\b|\bparse_args\b|\bargv\s*\["
            ),
            _ => {
                pattern!(r"\bstdin\b|\bread(File)?Sync\s*\(\s*0\b|\bprompt\s*\(|\.question\w*\s*\(")
            }
        };
        signs.is_match(self.code(statement))
            || pattern!(r"/dev/stdin|\{\s*(\w+\()?input\(").is_match(text)
    }

    fn is_noisy(&self, statement: &Statement) -> bool {
        let signs = pattern!(
            r"\b(p?print|_?exit|quit|sleep|mainloop|testmod)\s*\(|\b(console|stdout|stderr)\s*\.|\bSystemExit\b|\b(unittest|pytest)\.main\b"
        );
        signs.is_match(self.code(statement))
    }

    /// Whether reaching it does nothing but give names to things.
    fn is_inert(&self, statement: &Statement) -> bool {
        let code = self.code(statement);
        let only_names =
            pattern!(r"\A(module\s*\.\s*)?exports\b|\A[^=(]+=\s*require\s*\(\s*\)[\s\w.;]*\z");
        let acts = || pattern!(r"\A(raise|throw|assert|if|for|while)\b").is_match(code);
        statement.is_definition || only_names.is_match(code) || !(statement.calls || acts())
    }

    /// The statement, and the definitions that it may run, but for that of `except`.
    fn reach<'s>(&'s self, start: &'s Statement, except: Option<&str>) -> Vec<&'s Statement> {
        let (mut reached, mut seen, mut next) = (vec![start], BTreeSet::from_iter(except), 0);
        while let Some(statement) = reached.get(next) {
            let names =
                Vec::from_iter(statement.uses.iter().filter(|name| seen.insert(name.as_str())));
            let defines = |other: &&Statement| names.iter().any(|name| other.binds.contains(*name));
            reached.extend(self.all.iter().filter(defines).filter(|other| self.is_inert(other)));
            next += 1;
        }
        reached
    }

    fn is_guarded(&self, statement: &Statement) -> bool {
        pattern!(r"\Aif\b[^:{]*(__name__|require\.main|module\.parent|import\.meta)")
            .is_match(self.code(statement))
    }

    fn is_bare(&self, statement: &Statement) -> bool {
        pattern!(r"\A(print|assert|console|exit|quit|sys\.exit|process\.exit)\b")
            .is_match(self.code(statement))
    }

    fn variables(&self) -> Names {
        // To call a module's function, or to pass a function, alters nothing that we follow.
        let definitions =
            self.all.iter().filter(|it| it.is_definition || self.code(it).contains("require"));
        let fixed = Names::from_iter(definitions.flat_map(|it| it.binds.iter().cloned()));
        Names::from_iter(
            self.all
                .iter()
                .flat_map(|it| it.binds.iter().chain(&it.rebinds))
                .filter(|name| !fixed.contains(*name))
                .cloned(),
        )
    }

    /// Marks the statements that take input, or depend on one that does.
    fn readers(&self) -> Vec<Option<Kind>> {
        let (mut tainted, mut kinds) = (Names::new(), vec![None; self.all.len()]);
        let mut valued = Names::new();
        for (statement, kind) in self.all.iter().zip(&mut kinds).filter(|it| !self.is_guarded(it.0))
        {
            let is_inert = self.is_inert(statement);
            let defers = statement.is_definition
                || is_inert
                    && pattern!(r"\b(lambda|function|class|exports)\b|=>")
                        .is_match(self.code(statement));
            let reached = if is_inert { vec![statement] } else { self.reach(statement, None) };
            let reads = !is_inert && reached.iter().any(|it| self.reads(it));
            if reads || !defers && reached.iter().any(|it| !it.uses.is_disjoint(&tainted)) {
                *kind = Some(Kind::Reads);
                tainted.extend(statement.binds.difference(&valued).cloned());
            } else {
                tainted.retain(|name| !statement.binds.contains(name));
                valued.extend(statement.binds.iter().cloned());
            }
        }
        kinds
    }

    fn sort(&self, wanted: &Names, function: Option<&str>) -> (Vec<Option<Kind>>, Option<String>) {
        let changes = Vec::from_iter(self.all.iter().map(|statement| {
            let mut names = statement.binds.clone();
            if !self.is_inert(statement) {
                let reached = self.reach(statement, function).into_iter();
                names.extend(reached.flat_map(|it| it.alters.iter().chain(&it.rebinds)).cloned());
            } else if !statement.is_definition {
                names.extend(statement.alters.iter().cloned());
            }
            names
        }));
        let (variables, mut kinds) = (self.variables(), self.readers());

        let (mut needed, mut is_needed) = (wanted.clone(), vec![false; self.all.len()]);
        let gives = |index: usize, needed: &Names| {
            let statement = &self.all[index];
            let mut names = changes[index].intersection(needed);
            names.find(|name| variables.contains(*name) || statement.binds.contains(*name)).cloned()
        };
        let is_open = |index: usize| {
            kinds[index].is_none()
                && !self.is_guarded(&self.all[index])
                && !self.is_bare(&self.all[index])
        };
        while let Some(index) = (0..self.all.len())
            .find(|&index| !is_needed[index] && gives(index, &needed).is_some() && is_open(index))
        {
            is_needed[index] = true;
            needed.extend(self.all[index].uses.iter().cloned());
        }
        let mut unread = (0..self.all.len()).filter(|&index| kinds[index] == Some(Kind::Reads));
        let lost = unread.find_map(|index| gives(index, &needed));

        for ((statement, kind), is_needed) in self.all.iter().zip(&mut kinds).zip(is_needed) {
            let is_inert = self.is_inert(statement);
            if kind.is_some() || self.is_guarded(statement) || statement.is_definition {
                continue;
            }
            let is_noisy = !is_inert
                && (self.is_bare(statement)
                    || self.reach(statement, None).iter().any(|it| self.is_noisy(it)));
            // What defines a function, or sets something up in passing, is run though it prints.
            let sets_up = pattern!(r"\b(def|class|function|import|exports|setrecursionlimit)\b");
            *kind = match (is_noisy, is_needed || sets_up.is_match(self.code(statement))) {
                (true, true) if !self.is_bare(statement) => Some(Kind::Needed),
                (true, _) => Some(Kind::Prints),
                (false, false) if !is_inert || !statement.uses.is_disjoint(&variables) => {
                    Some(Kind::Spare)
                }
                (false, _) => None,
            };
        }
        (kinds, lost)
    }
}
