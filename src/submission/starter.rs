//! Measures what a program says beyond the starter. Comments, docstrings and spacing say nothing.

use std::collections::HashMap;

use super::programs::{LARGEST_SOURCE, Program};
use super::{SourceFile, Submission};
use crate::files::File;
use crate::paths::is_header;
use crate::suite::Assignment;

/// In words and symbols: a name in a variable, a greeting, or the first line of an attempt.
const LARGEST_SLIGHT_CHANGE: usize = 25;

pub struct Starter {
    pub files: Vec<File>,
    /// The tokens of each source file.
    sources: Vec<Vec<String>>,
}

impl Starter {
    /// It has no files if the assignment has no starter.
    pub fn read(assignment: &Assignment) -> Self {
        let starter = assignment.starter.as_ref().and_then(|path| Submission::read(path, &[]).ok());
        let files = starter.unwrap_or_default().files;
        let tokens = |file: &File| {
            let script = super::notebook::as_script(file);
            let file = script.as_ref().unwrap_or(file);
            let header = assignment.languages.0.get("cpp").filter(|_| is_header(&file.path));
            let language = assignment.languages.of(&file.path).map(|(_, it)| it).or(header)?;
            (file.bytes.len() <= LARGEST_SOURCE).then(|| SourceFile::new(file, language).tokens())
        };
        Self { sources: files.iter().filter_map(tokens).collect(), files }
    }

    /// Whether the program is the starter's and no more.
    pub fn covers(&self, program: &Program) -> bool {
        !self.sources.is_empty()
            && program.files.iter().all(|file| self.sources.contains(&file.tokens()))
    }

    /// How many of the program's tokens the starter does not account for.
    pub fn added_in(&self, program: &Program) -> usize {
        let mut unused: HashMap<&str, usize> = HashMap::new();
        self.sources.iter().flatten().for_each(|token| *unused.entry(token).or_default() += 1);
        let is_new = |token: &String| {
            let left = unused.get_mut(token.as_str()).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        };
        program.files.iter().flat_map(|file| file.tokens()).filter(is_new).count()
    }

    /// Whether the program is in a file of the starter's name, and adds next to nothing to it.
    pub fn is_barely_changed_in(&self, program: &Program) -> bool {
        let is_named = |file: &File| super::claims::is_named(&program.entry().path, &file.path);
        self.files.iter().any(is_named) && self.added_in(program) <= LARGEST_SLIGHT_CHANGE
    }
}
