//! What the student's files and the provided ones declare, and which functions a call may mean.

use super::quoted;
use crate::build::native::edits::Edits;
use crate::call::is_same_name;
use crate::submission::SourceFile;
use crate::syntax::declarations::{Declarations, Function};
use crate::syntax::{Grammar, is_in};
use crate::text::pattern;

pub struct Source<'a> {
    pub file: &'a SourceFile,
    pub declared: Declarations,
}

pub struct Sources<'a> {
    /// In the order of the files that are edited.
    pub own: Vec<Source<'a>>,
    pub provided: Vec<Source<'a>>,
}

/// A function of the student's that has a target's name.
pub struct Candidate<'a> {
    pub target: &'a str,
    pub file: usize,
    pub function: &'a Function,
    /// The first of [`Self::NUMBERS`] that no other has.
    pub number: usize,
    /// If it is `static`, it gives way to those of other files. Within its own it is one overload.
    has_public_rival: bool,
}

impl Candidate<'_> {
    /// One for each instance of a template.
    pub const NUMBERS: usize = 100;

    /// The statement that adds it to the runtime's list. The runtime adds 4 to the rank of a method.
    pub fn announcement(&self, instance: usize) -> String {
        let Function { head, scopes, is_in_class, is_in_unnamed_type, .. } = self.function;
        let rank = 8 * usize::from(head.name != self.target)
            + 4 * usize::from(*is_in_unnamed_type || head.qualifiers.iter().any(|it| it == ">"))
            + 2 * usize::from(!scopes.is_empty() || !head.qualifiers.is_empty())
            + usize::from(!is_in_class && head.has("static") && self.has_public_rival);
        format!(
            "grader_add_function({}, {}, {rank});\n",
            quoted(self.target),
            self.number + instance
        )
    }
}

impl Source<'_> {
    pub fn macros(&self) -> impl Iterator<Item = &str> {
        let found = pattern!(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)").captures_iter(&self.file.code);
        found.filter_map(|found| Some(found.get(1)?.as_str()))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.declared.names.contains(name)
            || (self.file.words.contains(name) && self.macros().any(|own| own == name))
    }
}

impl<'a> Sources<'a> {
    pub fn read(grammar: Grammar, own: &[&'a SourceFile], provided: &[&'a SourceFile]) -> Self {
        let read = |&file: &&'a SourceFile| Source {
            file,
            declared: Declarations::read(grammar, &file.text),
        };
        Self { own: own.iter().map(read).collect(), provided: provided.iter().map(read).collect() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Source<'a>> {
        self.own.iter().chain(&self.provided)
    }

    /// Whether a function or a type outside all namespaces has this name.
    pub fn defines(&self, name: &str) -> bool {
        self.all().any(|source| source.file.definitions.iter().any(|own| own.name == name))
    }

    /// `number` is the last that was given out.
    pub fn candidates<'s>(&'s self, target: &'s str, number: &mut usize) -> Vec<Candidate<'s>> {
        let mut found = Vec::new();
        for (file, source) in self.own.iter().enumerate() {
            for function in &source.declared.functions {
                let Function { head, scopes, is_in_class, .. } = function;
                let class = head.qualifiers.last().or(scopes.last().filter(|_| *is_in_class));
                if is_same_name(&head.name, target)
                    && class != Some(&head.name)
                    && !is_main(function)
                {
                    *number += Candidate::NUMBERS;
                    found.push(Candidate {
                        target,
                        file,
                        function,
                        number: *number,
                        has_public_rival: false,
                    });
                }
            }
        }
        let public = found.iter().filter(|it| !it.function.head.has("static"));
        let public = Vec::from_iter(public.map(|it| it.file));
        for candidate in &mut found {
            candidate.has_public_rival = !public.contains(&candidate.file);
        }
        found
    }

    /// Whether the function may be there after all, in a form that was not understood.
    pub fn may_hide(&self, target: &str, candidates: &[Candidate]) -> bool {
        let is_target = |name: &str| is_same_name(name, target);
        let hides = |source: &Source| {
            let Declarations { doubtful, is_broken, .. } = &source.declared;
            let names = if *is_broken { &source.file.words } else { doubtful };
            let defined = pattern!(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(|[ \t]+[A-Za-z_])");
            names.iter().any(|name| is_target(name))
                || defined.captures_iter(&source.file.code).any(|found| is_target(&found[1]))
        };
        candidates.is_empty() && self.own.iter().any(hides)
    }

    /// Returns whether there was one.
    pub fn erase_main(&self, edits: &mut Edits) -> bool {
        let mut is_erased = false;
        for (index, Source { file, declared }) in self.own.iter().enumerate() {
            let last_mention = pattern!(r"\bmain\b").find_iter(&file.code).last();
            for main in declared.functions.iter().filter(|function| is_main(function)) {
                edits.erase(index, main.span.clone());
                is_erased = true;
                // A function below it may call it.
                if last_mention.is_some_and(|it| it.start() >= main.span.end) {
                    let head =
                        if main.head.has("void") { "signed main()" } else { &main.head.text };
                    edits.replace(index, main.span.end..main.span.end, format!("{head};"));
                }
            }
        }
        is_erased
    }
}

fn is_main(Function { head, scopes, .. }: &Function) -> bool {
    is_in(&head.name, "main _tmain wmain") && scopes.is_empty() && head.qualifiers.is_empty()
}
