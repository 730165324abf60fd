//! Measures what a program says beyond the starter. Comments, spacing and imports say nothing.

use std::collections::HashMap;

use super::claims::is_named;
use super::programs::{LARGEST_SOURCE, Program};
use super::{SourceFile, Submission};
use crate::files::File;
use crate::suite::{Assignment, Harness};
use crate::text::pattern;

/// In words and symbols: a name in a variable, a greeting, or the first line of an attempt.
const LARGEST_SLIGHT_CHANGE: usize = 25;

pub struct Starter {
    pub files: Vec<File>,
    /// The tokens of each source file.
    sources: Vec<Vec<String>>,
    /// The names and tokens of the harness's files, which students may have been given too.
    shared: Vec<(String, Vec<String>)>,
    harnesses: Vec<Harness>,
}

impl Starter {
    /// It has no files if the assignment has no starter.
    pub fn read(assignment: &Assignment) -> Self {
        let starter = assignment.starter.as_ref().and_then(|path| Submission::read(path, &[]).ok());
        let files = starter.unwrap_or_default().files;
        let read = |file: &File| {
            let script = super::notebook::as_source(file, assignment);
            let file = Some(script.as_ref().unwrap_or(file));
            let file = file.filter(|file| file.bytes.len() <= LARGEST_SOURCE)?;
            Some(tokens(&SourceFile::for_assignment(file, assignment)?))
        };
        let harnesses = assignment.harnesses.values().filter(|_| !files.is_empty());
        let harnesses = Vec::from_iter(harnesses.cloned());
        let shared = harnesses.iter().flat_map(Harness::files);
        let shared = shared.filter_map(|file| Some((file.path.clone(), read(file)?))).collect();
        Self { sources: files.iter().filter_map(read).collect(), files, shared, harnesses }
    }

    /// Whether the file says what one of the starter's does.
    pub fn has(&self, file: &SourceFile) -> bool {
        self.sources.contains(&tokens(file))
    }

    /// Whether the program is the starter's and no more.
    pub fn covers(&self, program: &Program) -> bool {
        // No change to a header can be the work while the function that is called does nothing.
        let is_stub = |file: &SourceFile| {
            let functions = self.harnesses.iter().filter_map(|it| file.definition_for(it));
            let mut bodies = functions.filter_map(|it| file.code.get(it.span.clone()));
            bodies.any(|body| pattern!(r"\A[^{]*\{\s*\}\z").is_match(body))
        };
        let has_stub = program.files.iter().any(|file| is_stub(file) && self.has(file));
        let is_given = |file: &SourceFile| {
            self.has(file) || self.original(file).is_some_and(|it| has_stub || *it == tokens(file))
        };
        !self.sources.is_empty() && program.files.iter().all(|file| is_given(file))
    }

    /// How many of the program's tokens the starter does not account for.
    pub fn added_in(&self, program: &Program) -> usize {
        let mut unused: HashMap<&str, usize> = HashMap::new();
        self.sources.iter().flatten().for_each(|token| *unused.entry(token).or_default() += 1);
        let is_new = |token: &String| {
            let left = unused.get_mut(token.as_str()).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        };
        let own = program.files.iter().filter(|it| self.names(it) || self.original(it).is_none());
        own.flat_map(|file| tokens(file)).filter(is_new).count()
    }

    /// Whether the program is in a file of the starter's name, and adds next to nothing to it.
    pub fn is_barely_changed_in(&self, program: &Program) -> bool {
        self.names(program.entry()) && self.added_in(program) <= LARGEST_SLIGHT_CHANGE
    }

    fn names(&self, file: &SourceFile) -> bool {
        self.files.iter().any(|own| is_named(&file.path, &own.path))
    }

    /// The tokens of the harness's file of that name.
    fn original(&self, file: &SourceFile) -> Option<&Vec<String>> {
        self.shared.iter().find(|(path, _)| is_named(&file.path, path)).map(|it| &it.1)
    }
}

/// Without the lines that only bring in names, which editors add unasked.
fn tokens(file: &SourceFile) -> Vec<String> {
    let imports = pattern!(concat!(
        r#"(?m)^[ \t]*(#[ \t]*(include[ \t]*[<"][^>"\n]*[>"]|pragma once)|using namespace \w+;"#,
        r"|(from [\w.]+ )?import [\w., *]+;?)"
    ));
    let text = imports.replace_all(&file.text, "").into_owned();
    SourceFile { text, ..file.clone() }.tokens()
}
