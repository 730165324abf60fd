//! Says why there is no work to grade.

use super::{SELECTION_ADVICE, Search, Work};
use crate::files::File;
use crate::reason::Reason;
use crate::submission::kinds::language_of_script;
use crate::suite::accepts;
use crate::text::{list, short_list};

impl<'a> Search<'a, '_> {
    pub(super) fn wanted(&self) -> String {
        let accepted = &self.assignment.accepted_languages;
        let languages =
            self.assignment.languages.0.iter().filter(|(name, _)| accepts(accepted, name));
        let endings = languages.filter_map(|(_, language)| language.extensions.as_ref()?.first());
        let endings: Vec<String> = endings.map(|ending| format!(".{ending}")).collect();
        format!("a source file ({})", endings.join(" "))
    }

    /// The files, with source first, and a word on any that is in a language that is not taken.
    pub(super) fn found(&self) -> String {
        let Self { submission, assignment, .. } = self;
        let language = |file: &File| {
            let by_ending = assignment.languages.of(&file.path).map(|(name, _)| name);
            by_ending.or_else(|| language_of_script(file, assignment))
        };
        let mut files: Vec<&File> = submission.files.iter().collect();
        files.sort_by_key(|file| language(file).is_none());
        let described = files.iter().map(|&file @ File { path, .. }| match language(file) {
            Some(name) if !accepts(&assignment.accepted_languages, name) => {
                format!("{path} (in {name}, which is not allowed)")
            }
            _ => path.to_string(),
        });
        if files.is_empty() { "no files".to_owned() } else { short_list(described, 5) }
    }

    pub(super) fn not_as_chosen(&self, path: &str) -> Work<'a> {
        let (wanted, found) = (self.wanted(), self.found());
        let message = format!(
            "Staff chose {path}, but that is no program here: wanted {wanted}, found {found}."
        );
        Work::Unclear { reason: Reason::AmbiguousSubmission, message }
    }

    pub(super) fn missing(&self, wanted: &str) -> Work<'a> {
        let (files, name, found) = (&self.submission.files, &self.assignment.name, self.found());
        if let Some(review) = self.ungraded(wanted) {
            return review;
        }
        // With no file asked for by name, a program is passed over only for another assignment.
        let has_other_work =
            self.assignment.files.is_empty() && !self.programs_in(files).is_empty();
        let aside =
            if has_other_work { " That looks like work for another assignment." } else { "" };
        Work::Missing(format!(
            "There is no work for {name}: wanted {wanted}, found {found}.{aside} {SELECTION_ADVICE}"
        ))
    }

    pub(super) fn unclear<'p>(&self, paths: impl ExactSizeIterator<Item = &'p str>) -> Work<'a> {
        let name = &self.assignment.name;
        let message = match paths.len() {
            1 => format!(
                "Nothing shows which assignment {} is for. Name it or its folder after one.",
                list(paths)
            ),
            _ => format!("{} could each be the work for {name}. Keep one.", short_list(paths, 8)),
        };
        Work::Unclear { reason: Reason::AmbiguousSubmission, message }
    }
}
