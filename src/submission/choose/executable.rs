//! Finds work that is run as it is: a binary, a jar, or a script that has no ending.

use super::{Search, Work};
use crate::files::File;
use crate::paths::extension;
use crate::submission::claims::{Claim, best_claim};
use crate::submission::intake::is_runnable_jar;
use crate::submission::kinds::{is_binary, language_of_script};
use crate::submission::programs::is_handed_out;
use crate::suite::{AssignmentSigns, Source};

impl<'a> Search<'a, '_> {
    pub(super) fn executable(&self) -> Option<Work<'a>> {
        let is_source = |file: &File| self.assignment.languages.of(&file.path).is_some();
        let is_runnable = |file: &&File| {
            let is_library = matches!(extension(&file.path), Some("so" | "dll" | "dylib"));
            // A jar without its source is most often a slip in exporting it, so a person looks.
            let is_jar = || self.assignment.source != Source::Required && is_runnable_jar(file);
            !is_source(file)
                && !is_library
                && (is_binary(file) || file.bytes.starts_with(b"#!") || is_jar())
                && !is_handed_out(file, self.assignment)
                && self.allows(file)
        };
        let claim = |file: &File, signs: &AssignmentSigns| Claim::new(signs, &file.path, false, "");
        let runnable = self.submission.files.iter().filter(is_runnable).collect();
        let mut found = self.meant_for_assignment(runnable, |file, signs| Some(claim(file, signs)));
        found.items.dedup_by(|a, b| a.bytes == b.bytes);
        // Beside source, a binary of no telling name is what was left from building that source.
        if self.submission.files.iter().any(is_source) {
            let signs = &self.suite.signs;
            found.items.retain(|file| best_claim(signs, |signs| claim(file, signs)).is_some());
        }
        match self.only_one(found, |file| &file.path, Work::Executable)? {
            Work::Executable(file) => Some(self.as_source(file).unwrap_or(Work::Executable(file))),
            unclear => Some(unclear),
        }
    }

    /// Where only some languages are allowed, it must show that it is in one. A binary cannot.
    pub(super) fn allows(&self, file: &File) -> bool {
        let by_script = language_of_script(file, self.assignment);
        let language = by_script.or_else(|| is_runnable_jar(file).then_some("java"));
        self.assignment.accepted_languages.is_empty()
            || self.submission.is_instructors
            || language.is_some_and(|language| self.accepts(language))
    }

    /// Rules and harnesses need source, which a script is once it has its language's ending.
    fn as_source(&self, script: &File) -> Option<Work<'a>> {
        let name = language_of_script(script, self.assignment)?;
        if self.assignment.source != Source::Required && !self.assignment.is_called_in(name) {
            return None;
        }
        let ending = self.assignment.languages.0[name].extensions.as_ref()?.first()?;
        let path = format!("{}.{}", script.path, ending.trim_start_matches('.'));
        let mut files = self.submission.files.clone();
        files.retain(|file| file.path != path);
        files.push(File { path: path.clone(), ..script.clone() });
        self.programs_in(&files).into_iter().find(|it| it.entry().path == path).map(Work::Source)
    }
}
