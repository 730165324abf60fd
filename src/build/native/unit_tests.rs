//! Compiles the instructor's unit tests, which see the student's headers.

use std::collections::BTreeSet;

use super::super::Product;
use super::provided::is_c;
use super::{Native, OWN_FOLDER, dependencies};
use crate::error::Result;
use crate::files::File;
use crate::paths::file_name;
use crate::text::{self, pattern};

/// The listener knows a test of the instructor's by this in its file's path.
pub const TESTS_FOLDER: &str = ".grader/grader-tests";

pub fn is_test(path: &str) -> bool {
    path.starts_with(TESTS_FOLDER)
}

impl Native<'_, '_, '_> {
    /// The compiler is given only the files that the test may include, so the object serves every
    /// student who has the same ones. It is kept on disk, as most may have their own.
    pub(super) fn compile_test(
        &mut self,
        mut command: Vec<String>,
        source: &str,
        object: &str,
        files: &[File],
    ) -> Result<Product> {
        // A test's warnings depend on the student's types, and optimising it takes seconds.
        command.push("-Wno-error".into());
        command.extend((!self.job.is_optimised_by_suite()).then(|| "-O0".into()));
        if !self.job.language.is_cpp() && !is_c(source) {
            command.push("-fpermissive".into());
        }
        let files = reachable(&command, files);
        let compiler = &mut *self.job.compiler;
        let mut key = compiler.key();
        key.add(command.join("\0"));
        key.add_files(&files);
        let collect = |path: &str| path == object || dependencies::is_list(path);
        let builder = compiler.builder;
        builder
            .cache
            .remember(key, || compiler.run(&command, &dependencies::VARIABLES, &files, &collect))
    }
}

/// The files that a command names, and those that they include. Names are enough to go by.
fn reachable(command: &[String], files: &[File]) -> Vec<File> {
    let name = |path: &str| file_name(path).to_lowercase();
    let mut names = BTreeSet::from_iter(command.iter().map(|word| name(word)));
    let (mut found, mut rest) = (Vec::new(), Vec::from_iter(files));
    while let Some(index) = rest.iter().position(|file| names.contains(&name(&file.path))) {
        let file = rest.remove(index);
        let text = text::decode(&file.bytes);
        let includes = pattern!(r#"(?m)^[^\n#"]*#\s*include\w*\s*(?:[<"]([^>"\n]+))?"#);
        for include in includes.captures_iter(&text) {
            match include.get(1) {
                Some(spelt) => drop(names.insert(name(spelt.as_str()))),
                None if file.path.starts_with(OWN_FOLDER) && !is_test(&file.path) => {}
                // A macro gives the name.
                None => return files.to_vec(),
            }
        }
        found.push(file.clone());
    }
    found
}
