//! Settles the names that a harness and a student both define, which the student could not foresee.

use std::collections::{BTreeMap, BTreeSet};

use super::linker::{Name, duplicates};
use super::supplied::{Supplied, is_harness};
use super::symbols::{self, Change};
use crate::files::File;
use crate::paths::is_header;
use crate::submission::{Program, SourceFile};
use crate::suite::Harness;
use crate::syntax::words;
use crate::text::pattern;

pub type Changes = BTreeMap<String, Change>;

pub struct Sides<'a> {
    pub harness: &'a Harness,
    pub supplied: &'a Supplied,
    pub program: &'a Program,
}

impl Sides<'_> {
    fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        let code = self.supplied.code.iter().map(|file| &**file);
        code.filter(|file| is_harness(&file.path) && !is_header(&file.path))
    }

    /// Whether the name is the assignment's own, and so not the student's to choose.
    fn is_public(&self, name: &str) -> bool {
        let mut headers = self.supplied.public_headers(self.program, Some(self.harness));
        name == "main"
            || name == self.harness.function
            || headers.any(|file| words(&outer_code(file)).any(|word| word == name))
    }

    /// The harness's own names that a header of the student's has too, by a compiler's log.
    pub fn redefined(&self, log: &str) -> Vec<String> {
        let complaint = pattern!(concat!(
            r"(?m)^\S*harness/.*error: .*",
            r"(redefinition|conflicting|redeclar|ambiguating|follows non-static).*"
        ));
        let names = complaint.find_iter(log).filter_map(|line| line.as_str().split_once("error: "));
        let is_defined = |name: &&str| {
            self.sources().any(|file| {
                let declarator = |it: String| {
                    let head = it.split(['=', '[', '(', '{']).next().unwrap_or_default();
                    words(head).last() == Some(*name)
                };
                file.definitions.iter().any(|it| it.name == *name)
                    || definition(file, name, false).is_some_and(declarator)
            })
        };
        let names = names.flat_map(|line| words(line.1)).filter(|it| self.program.mentions(it));
        names.filter(is_defined).filter(|it| !self.is_public(it)).map(String::from).collect()
    }

    /// Separates the inline code of a class or a function that each side has written for itself.
    pub fn namesakes(&self, objects: &[File]) -> Changes {
        let own = Vec::from_iter(self.program.files.iter().flat_map(|file| &file.definitions));
        let names = self.sources().flat_map(|file| &file.definitions).map(|it| &it.name);
        let names = names.filter(|name| own.iter().any(|it| it.name == **name));
        let names = names.filter(|name| !self.is_public(name));
        let mangled = Vec::from_iter(names.map(|name| format!("{}{name}", name.len())));
        let objects = objects.iter().filter(|it| self.supplied.is_harness_object(&it.path));
        let weak = objects.filter_map(symbols::weak_names).flatten();
        let weak = weak.filter(|symbol| mangled.iter().any(|name| symbol.contains(name)));
        weak.map(|symbol| (symbol, Change::Separate)).collect()
    }

    /// From the logs of one link, with names as they are in the source and as they are in objects.
    pub fn settle(&self, log: &str, mangled_log: &str) -> Changes {
        let pairs = duplicates(log).zip(duplicates(mangled_log));
        let changes =
            pairs.filter_map(|(name, symbol)| Some((symbol.whole.into(), self.change(&name)?)));
        changes.collect()
    }

    fn change(&self, name: &Name) -> Option<Change> {
        // In C++ `int name(1);` is a variable, and a function's name comes with its parameters.
        let is_cpp_variable = self.supplied.is_cpp && !name.whole.contains('(');
        let definition = |file: &SourceFile| definition(file, name.last, is_cpp_variable);
        let is_in = |file: &SourceFile| {
            (name.scope == name.last && file.defines(name.last)) || definition(file).is_some()
        };
        let files = &self.program.files;
        let is_included = |file: &SourceFile| {
            is_header(&file.path)
                || self.supplied.includes(&file.path)
                || files.iter().any(|it| it.includes_file(&file.path))
        };
        let header = files.iter().find(|file| is_included(file) && is_in(file));
        let Some(header) = header.filter(|_| !self.sources().any(is_in)) else {
            let is_own = self.program.mentions(name.last) && !self.is_public(name.scope);
            return is_own.then_some(Change::Separate);
        };
        // The harness has it only from the student's header. An object that is shared would be
        // constructed and destroyed once for each source.
        let plain = pattern!(r"\b(int|long|short|char|bool|float|double|unsigned|\w+_t)\b|\*");
        let is_object = is_cpp_variable
            && !header.defines(name.last)
            && definition(header).is_some_and(|it| it.contains('<') || !plain.is_match(&it));
        Some(if is_object { Change::SeparateEach } else { Change::Share })
    }

    pub fn apply(&self, changes: &Changes, files: &mut [File]) {
        let is_wanted = |it: &&mut File| self.supplied.is_harness_object(&it.path);
        for object in files.iter_mut().filter(|it| !changes.is_empty() && is_wanted(it)) {
            if let Some(changed) = symbols::change(object, &|name| changes.get(name).copied()) {
                *object = changed;
            }
        }
    }
}

/// A source of the harness's, with other names in place of these.
pub fn rename(source: &SourceFile, names: &BTreeSet<String>) -> File {
    let mut text = source.text.clone();
    let found = Vec::from_iter(
        pattern!(r"(?m)^\s*#\s*include.*|(\.|->|std::)?\w+").find_iter(&source.code),
    );
    for name in found.iter().rev().filter(|it| names.contains(it.as_str())) {
        text.insert_str(name.end(), "_of_the_harness");
    }
    File::new(&source.path, text)
}

/// The statement outside all functions and classes that defines the name.
fn definition(file: &SourceFile, name: &str, is_variable: bool) -> Option<String> {
    let code = outer_code(file);
    let mut statements = code.split_inclusive([';', '}']);
    let found = statements.find(|it| {
        words(it).any(|word| word == name)
            && (is_variable || !pattern!(r"\A[^=]*\(\)\s*;").is_match(it))
            && !pattern!(r"\A\s*(extern\s+\w|(class|struct)\s+\w+\s*[:{;])").is_match(it)
    });
    found.map(String::from)
}

/// The code without its directives, and without what is in brackets other than a namespace's.
fn outer_code(file: &SourceFile) -> String {
    let code =
        pattern!(r"(?m)^\s*#.*|\b(namespace[\s\w:]*|extern\s*)\{").replace_all(&file.code, "");
    let mut depth = 0_usize;
    let outer = code.chars().filter(|symbol| {
        depth = depth.saturating_sub(usize::from(matches!(symbol, '}' | ')')));
        let is_outer = depth == 0;
        depth += usize::from(matches!(symbol, '{' | '('));
        is_outer
    });
    outer.collect()
}
